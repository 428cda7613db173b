"""Copies functions and methods into a script, with whatever they refer to."""

import ast
import inspect
import re
import sys
import textwrap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

import numpy as np

from ui.exports.inlining import Inliner, Instance
from ui.exports.trimming import trimmed

_INDENT = " " * 4


@dataclass(frozen=True)
class Code:
    """A member's value as it is to stand in the script."""

    text: str


@dataclass
class Copier:
    """Gathers the imports and helpers that the copies need."""

    imports: set[str] = field(default_factory=set)
    helpers: dict[str, str] = field(default_factory=dict)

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
            self.helpers[name] = self._with_needs(trimmed(value, lambda _: None), value.__globals__)
        else:
            self.imports.add(f"from {value.__module__} import {name}")

    def as_class(self, instance: Instance, wanted: Iterable[str], summary: str, inline: bool = True) -> str:
        """A class with the `wanted` members of an object, and only those others that they read."""
        values: dict[str, str] = {}
        methods: dict[str, str] = {}
        names = list(dict.fromkeys(wanted))
        for name in names:
            member = instance.member(name)
            if inspect.isfunction(member) and "." in member.__qualname__:
                inliner = Inliner(instance, dict(member.__globals__))
                source = inliner.method(member) if inline else trimmed(member, instance.member)
                methods[name] = self._with_needs(source, inliner.names).replace(member.__name__, name, 1)
                names += [used for used in attributes_used(methods[name], "self") if used not in names]
            else:
                values[name] = f"{name} = {self._spelled(member)}"
        members = [f'"""{summary}"""', "\n".join(values.values()), *methods.values()]
        return f"class {instance.title}:\n" + textwrap.indent("\n\n".join(filter(None, members)), _INDENT)

    def _spelled(self, value: Any) -> str:
        if inspect.isfunction(value):
            self.need(value.__name__, value)
            return f"staticmethod({value.__name__})"
        if isinstance(value, np.ndarray):
            return "np.array({})".format(re.sub(r"\b(inf|nan)\b", r"np.\1", repr(value.tolist())))
        return value.text if isinstance(value, Code) else repr(value)

    def _with_needs(self, source: str, known: Mapping[str, Any]) -> str:
        names = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
        for name in sorted(names & known.keys()):
            self.need(name, known[name])
        return source


def attributes_used(source: str, variable: str) -> list[str]:
    """The names that follow `variable.` or `_variable.` in the source, each once."""
    return sorted(set(re.findall(rf"\b_?{variable}\.([a-z_]\w*)", source)))


def _is_standard(function: Callable[..., Any]) -> bool:
    return function.__module__.partition(".")[0] in {*sys.stdlib_module_names, "numpy"}
