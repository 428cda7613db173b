"""Copies functions and methods into a script, with whatever they refer to."""

import ast
import inspect
import re
import sys
import textwrap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

from ui.exports.trimming import without_dead_branches, without_hints

_INDENT = " " * 4


@dataclass(frozen=True)
class Code:
    """A member's value as it is to stand in the script."""

    text: str


class Copier:
    """Gathers the imports and helpers that the copies need."""

    def __init__(self) -> None:
        self.imports: set[str] = set()
        self.helpers: dict[str, str] = {}

    def need(self, name: str, value: Any) -> None:
        """Make `value` available to the script as `name`."""
        if value is np or name in self.helpers:
            return
        if isinstance(value, ModuleType):
            self.imports.add(
                f"import {name}" if name == value.__name__ else f"import {value.__name__} as {name}"
            )
        elif not callable(value):
            self.helpers[name] = f"{name} = {value!r}"
        elif inspect.isfunction(value) and not _is_standard(value):
            self.helpers[name] = ""  # Holds its place, in case it calls itself.
            self.helpers[name] = self._copy(value, lambda _: None)
        else:
            self.imports.add(f"from {value.__module__} import {name}")

    def as_class(
        self, owner: object, wanted: Iterable[str], summary: str, given: Mapping[str, Any] | None = None
    ) -> str:
        """A class with the `wanted` members of an object or a class, and only those others that they read.

        `given` has members that it lacks, or that are to differ.
        """

        def member_of(name: str) -> Any:
            return given[name] if given and name in given else getattr(owner, name)

        values: dict[str, str] = {}
        methods: dict[str, str] = {}
        names = list(dict.fromkeys(wanted))
        for name in names:
            member = getattr(member_of(name), "__func__", member_of(name))
            if inspect.isfunction(member) and "." in member.__qualname__:
                methods[name] = self._copy(member, member_of).replace(member.__name__, name, 1)
                names += [used for used in attributes_used(methods[name], "self") if used not in names]
            else:
                values[name] = f"{name} = {self._spelled(member)}"
        members = [f'"""{summary}"""', "\n".join(values.values()), *methods.values()]
        title = (owner if isinstance(owner, type) else type(owner)).__name__
        return f"class {title}:\n" + textwrap.indent("\n\n".join(filter(None, members)), _INDENT)

    def _spelled(self, value: Any) -> str:
        if inspect.isfunction(value):
            self.need(value.__name__, value)
            return f"staticmethod({value.__name__})"
        if isinstance(value, np.ufunc):
            return f"np.{value.__name__}"
        if isinstance(value, np.ndarray):
            return "np.array({})".format(re.sub(r"\b(inf|nan)\b", r"np.\1", repr(value.tolist())))
        return value.text if isinstance(value, Code) else repr(value)

    def _copy(self, function: Callable[..., Any], member_of: Callable[[str], Any]) -> str:
        source = without_hints(textwrap.dedent(inspect.getsource(function)))
        source = without_dead_branches(source, member_of).rstrip()
        names = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
        for name in sorted(names & function.__globals__.keys()):
            self.need(name, function.__globals__[name])
        return source


def attributes_used(source: str, variable: str) -> list[str]:
    """The names that follow `variable.` or `_variable.` in the source, each once."""
    return sorted(set(re.findall(rf"\b_?{variable}\.([a-z_]\w*)", source)))


def _is_standard(function: Callable[..., Any]) -> bool:
    return function.__module__.partition(".")[0] in {*sys.stdlib_module_names, "numpy"}
