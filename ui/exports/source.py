"""Copies functions and methods into a script, with whatever they refer to.

Short methods are written out where they are called, so that the script reads like the textbook's formula:
`objective.gradient(w)` becomes `phi.T @ (phi @ w - y)`, from the very methods that the page runs.
"""

import ast
import inspect
import re
import sys
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

import numpy as np

from ui.exports.trimming import definition, trimmed

_LONGEST = 90
"""A longer expression is better left as a call."""
_INDENT = " " * 4


@dataclass(frozen=True)
class Alias:
    """A member that is written as this expression of the script's own variables."""

    text: str


@dataclass(frozen=True)
class Instance(Alias):
    """An object of the script, whose variable is `text`. It has the members of `owner`, or those `given`."""

    title: str
    owner: object
    given: Mapping[str, Any] = field(default_factory=dict)

    def member(self, name: str) -> Any:
        found = self.given[name] if name in self.given else getattr(self.owner, name)
        return getattr(found, "__func__", found)


@dataclass
class Inliner:
    """For the methods of `home`. It gathers the global `names` of all that it writes out."""

    home: Instance
    names: dict[str, Any]
    _instances: dict[str, Instance] = field(default_factory=dict)

    def method(self, function: Callable[..., Any]) -> str:
        """Its source as one expression if that is short, or else line by line."""
        source, self._instances["self"] = trimmed(function, self.home.member), self.home
        lines, tree = source.splitlines(), definition(source)
        statements = tree.body[bool(ast.get_docstring(tree)) :]
        if "#" not in source and (whole := self._reduced(statements, {})):
            return "\n".join([*lines[: statements[0].lineno - 1], f"    return {ast.unparse(whole)}"])
        for each in statements:
            if isinstance(each, ast.Assign | ast.AugAssign | ast.Return) and each.value:
                value = self._expression(each.value, {})
                if each.lineno == each.end_lineno and len(ast.unparse(value)) <= _LONGEST:
                    line, comment = copy(each), "".join(lines[each.lineno - 1].partition("  # ")[1:])
                    line.value = value
                    lines[each.lineno - 1] = f"    {ast.unparse(line)}{comment}"
        return re.sub(r"\bself\.(\w+)", self._unaliased, "\n".join(lines))

    def _unaliased(self, found: re.Match[str]) -> str:
        return member.text if isinstance(member := self.home.member(found[1]), Alias) else found[0]

    def _reduced(self, statements: list[ast.stmt], known: dict[str, ast.expr]) -> ast.expr | None:
        """What some assignments and a return come to, unless that is long or would repeat a calculation."""
        uses: Counter[int] = Counter()
        for each in statements:
            if not (isinstance(each, ast.Assign | ast.AnnAssign | ast.Return) and each.value):
                return None
            read = [known[n.id] for n in ast.walk(each.value) if isinstance(n, ast.Name) and n.id in known]
            uses.update(id(value) for value in read if not _is_trivial(value))
            value = self._expression(each.value, known)
            if isinstance(each, ast.Return):
                return value if max([0, *uses.values()]) < 2 and len(ast.unparse(value)) <= _LONGEST else None
            match each, value:
                case ast.Assign(targets=[ast.Name(id=name)]), _:
                    known = known | {name: value}
                case ast.Assign(targets=[ast.Tuple(elts=targets)]), ast.Tuple(elts=values):
                    known = known | dict(zip(map(ast.unparse, targets), values, strict=True))
                case _:
                    return None
        return None

    def _expression(self, node: ast.expr, known: Mapping[str, ast.expr]) -> ast.expr:
        """A copy with the `known` variables put in, calls written out, and what is then plain worked out."""

        def rewritten(node: Any) -> Any:
            if isinstance(node, list):
                return list(map(rewritten, node))
            if isinstance(node, ast.Name) and node.id in known:
                return copy(known[node.id])  # Its uses are counted by its identity.
            if not isinstance(node, ast.expr | ast.keyword | ast.comprehension) or isinstance(node, ast.Name):
                return node
            return self._simplified(
                type(node)(**{name: rewritten(old) for name, old in ast.iter_fields(node)})
            )

        result: ast.expr = rewritten(node)
        return result

    def _simplified(self, node: ast.AST) -> ast.AST:
        match node:
            case ast.Attribute(value=ast.Name(id=owner), attr=name) if owner in self._instances:
                member = self._instances[owner].member(name)
                if isinstance(member, Instance):
                    self._instances[member.text] = member
                if isinstance(member, Alias) or member is None:
                    return ast.parse(member.text if member else "None", mode="eval").body
            case ast.Call(func=ast.Attribute(value=ast.Name(id=owner), attr=name), args=args, keywords=[]):
                if owner in self._instances:
                    return self._called(self._instances[owner], owner, name, args) or node
            case ast.IfExp(test=ast.Compare(left=ast.Constant(None), ops=[ast.Is()]), body=body):
                return body
            case ast.Subscript(value=whole, slice=rows) if _is_all_rows(rows):
                return whole
            case ast.BinOp(left=kept, op=ast.Mult(), right=ast.Constant(1.0)):
                return kept
            case ast.BinOp(left=ast.Constant(1.0), op=ast.Mult(), right=kept):
                return kept
        return node

    def _called(self, instance: Instance, owner: str, name: str, args: list[ast.expr]) -> ast.expr | None:
        if not inspect.isfunction(function := instance.member(name)):
            return None
        tree = definition(trimmed(function, instance.member))
        values = [ast.Name(owner), *args] if "." in function.__qualname__ else args
        parameters = [each.arg for each in tree.args.args]
        known = dict(zip(parameters[::-1], tree.args.defaults[::-1], strict=False))
        self.names |= function.__globals__
        return self._reduced(
            tree.body[bool(ast.get_docstring(tree)) :], known | dict(zip(parameters, values, strict=False))
        )


def _is_trivial(value: ast.expr) -> bool:
    return isinstance(value, ast.Name | ast.Constant | ast.Attribute) or _is_all_rows(value)


def _is_all_rows(index: ast.expr) -> bool:
    match index:
        case ast.Call(func=ast.Name(id="slice"), args=[ast.Constant(None)]):
            return True
    return False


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
        names = {node.id for node in ast.walk(definition(source)) if isinstance(node, ast.Name)}
        for name in sorted(names & known.keys()):
            self.need(name, known[name])
        return source


def attributes_used(source: str, variable: str) -> list[str]:
    """The names that follow `variable.` or `_variable.` in the source, each once."""
    return sorted(set(re.findall(rf"\b_?{variable}\.([a-z_]\w*)", source)))


def _is_standard(function: Callable[..., Any]) -> bool:
    return function.__module__.partition(".")[0] in {*sys.stdlib_module_names, "numpy"}
