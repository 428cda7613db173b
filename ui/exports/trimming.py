"""Cuts out of a function's source what a reader of the script has no use for.

It cuts the text, since unparsing the tree would lose the comments.
"""

import ast
import inspect
import re
import textwrap
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate
from typing import Any


def trimmed(function: Callable[..., Any], member_of: Callable[[str], Any]) -> str:
    """Its source, without type hints, the count of work, and the branches that its object rules out."""
    return _without_dead_branches(_plain_source(function), member_of).rstrip()


@lru_cache(256)
def definition(source: str) -> ast.FunctionDef:
    """The tree is shared, so it must not be changed."""
    (function,) = ast.parse(source).body
    assert isinstance(function, ast.FunctionDef)
    return function


@lru_cache(256)
def _plain_source(function: Callable[..., Any]) -> str:
    source = _without_hints(textwrap.dedent(inspect.getsource(function)))
    return re.sub(r" *(self\.passes \+= |charge\().*\n", "", source)


def _without_hints(source: str) -> str:
    text = source.encode()  # The tree counts columns in bytes.
    line_starts = [0, *accumulate(map(len, text.splitlines(keepends=True)))]
    cuts = []
    for node in ast.walk(ast.parse(source)):
        hint, mark = (
            (node.returns, b"->")
            if isinstance(node, ast.FunctionDef)
            else (getattr(node, "annotation", None), b":")
        )
        if hint is not None:
            before = text[: text.rindex(mark, 0, line_starts[hint.lineno - 1] + hint.col_offset)].rstrip()
            cuts.append((len(before), line_starts[(hint.end_lineno or 1) - 1] + (hint.end_col_offset or 0)))
    for start, end in sorted(cuts, reverse=True):
        text = text[:start] + text[end:]
    plain = re.sub(r"^ *def .*", lambda line: line[0].replace(" = ", "="), text.decode(), flags=re.MULTILINE)
    return re.sub(r"  # (type: ignore|noqa).*", "", plain)


def _without_dead_branches(source: str, member_of: Callable[[str], Any]) -> str:
    """Settles each outermost `if` that depends only on switches of `self`, and has no `else`."""
    lines = dict(enumerate(source.splitlines(), 1))
    for statement in definition(source).body:
        if not isinstance(statement, ast.If) or statement.orelse:
            continue
        taken = _truth(statement.test, member_of)
        if taken is None:
            continue
        first, last = statement.lineno, statement.end_lineno or statement.lineno
        _, mark, comment = lines[first].partition("  # ")
        body = {at: lines.pop(at).removeprefix("    ") for at in range(first, last + 1)}
        if not taken:
            continue
        lines |= {at: line for at, line in body.items() if at > (statement.test.end_lineno or first)}
        if mark:
            lines[first] = f"    # {comment}"
        if isinstance(statement.body[-1], ast.Return):
            lines = {at: line for at, line in lines.items() if at <= last}
            break
    return "\n".join(lines[at] for at in sorted(lines))


def _truth(test: ast.expr, member_of: Callable[[str], Any]) -> bool | None:
    """None if it cannot be known beforehand."""
    match test:
        case ast.Attribute(value=ast.Name(id="self"), attr=name):
            return bool(value) if isinstance(value := member_of(name), bool | str | float) else None
        case ast.Compare(left=ast.Attribute(value=ast.Name(id="self"), attr=name), ops=[ast.IsNot()]):
            return member_of(name) is not None
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return None if (inner := _truth(operand, member_of)) is None else not inner
        case ast.BoolOp(op=ast.And(), values=parts):
            truths = {_truth(part, member_of) for part in parts}
            return False if False in truths else (True if truths == {True} else None)
    return None
