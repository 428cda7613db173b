"""The browser's files, joined into one, so that a first visit waits for no chain of requests."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path

WEB = Path(__file__).resolve().parents[1] / "web"
ICON = WEB / "icon.svg"
_FIRST_STYLES, _LAST_STYLES = ("theme", "elements"), ("screens",)
_IMPORT = re.compile(r'import (?:(\{[\w\s,]*\})|\* as (\w+)) from "(\.[^"]+)";')
_EXPORT = re.compile(r"export (?=(?:(?:async )?function\*?|class|(const)) (\w+)[ (])")
# A slash opens a regular expression only where no value has just ended.
_TOKEN = re.compile(
    r"""//.* | /\*[\s\S]*?\*/ | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*'
    | (?:(?<=[(\[!])|(?<=[,=:?&|>{;\s]\s)|(?<=return\s)) /(?!\s)(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n\[])+/
    | (?<![\w$.])(?:import|export)\b(?!:|\([^"'`]) | [][(){},;`"']""",
    re.VERBOSE,
)
_TEMPLATE_TEXT = re.compile(r"(?:\\.|[^`\\$]|\$(?!\{))*(`|\$\{)", re.DOTALL)
_OPENED_BY = {")": ("(",), "]": ("[",), "}": ("{", "${")}


@cache
def plotly_file() -> Path:
    """On the static site, looking for it starts its download."""
    found = find_spec("plotly")
    assert found and found.origin, "Fitscape needs the plotly package."
    return Path(found.origin).parent / "package_data" / "plotly.min.js"


@cache
def style_sheet() -> str:
    """Every file in web/styles, each after those whose rules it may override."""
    found = {file.stem: file.read_text("utf-8") for file in sorted((WEB / "styles").glob("*.css"))}
    between = [name for name in found if name not in _FIRST_STYLES + _LAST_STYLES]
    return "\n".join(found[name] for name in (*_FIRST_STYLES, *between, *_LAST_STYLES))


@cache
def script(entry: str | Path) -> str:
    """One expression whose value is what the module `entry` exports, with every module that this needs.

    It takes named imports, and one name to each exported function, class or constant. Any other use of
    `import` or `export` raises ImportError, but for an `import()` of an address that is worked out.
    """
    bodies: dict[Path, str] = {}
    order: list[Path] = []

    def include(file: Path) -> str:
        file = file.resolve()
        if file not in bodies:
            bodies[file] = ""
            source, pieces, names, done, in_constant = file.read_text("utf-8"), [], [], 0, False
            for token, depth in _tokens(source, file):
                text, (start, end) = token[0], token.span()
                if text.startswith(("//", "/*")):
                    new = "\n" if "\n" in text else " "  # A line break can end a statement.
                elif not depth and (found := _IMPORT.match(source, start)):
                    bound = found[2] or found[1].replace(" as ", ": ")
                    new, end = f"const {bound} = {include(file.parent / found[3])};", found.end()
                elif not depth and (found := _EXPORT.match(source, start)):
                    new, end, in_constant = "", found.end(), bool(found[1])
                    names.append(found[2])
                elif text in ("import", "export") or (text == "," and in_constant and not depth):
                    raise _refusal(file, source, start)
                else:
                    in_constant = in_constant and (text != ";" or depth > 0)
                    continue
                pieces += [source[done:start], new]
                done = end
            body = f"{''.join(pieces)}{source[done:]}\nreturn {{ {', '.join(names)} }};"
            bodies[file] = f"const module{len(order)} = (() => {{\n{body}\n}})();"
            order.append(file)
        if file not in order:
            raise ImportError(f"{file} imports itself, by way of other modules.")
        return f"module{order.index(file)}"

    last = include(WEB / entry)
    return "\n".join(['(() => {\n"use strict";', *(bodies[file] for file in order), f"return {last};\n}})()"])


def _tokens(source: str, file: Path) -> Iterator[tuple[re.Match[str], int]]:
    """Comments, literals, punctuation, `import` and `export`, each with the number of brackets open at it."""
    opened: list[str] = []
    at = 0
    while token := _TOKEN.search(source, at):
        text, at = token[0], token.end()
        yield token, len(opened)
        closed = opened.pop() if text in _OPENED_BY and opened else ""
        if text in ("'", '"') or closed not in _OPENED_BY.get(text, ("",)):
            raise _refusal(file, source, at)
        if text in ("(", "[", "{"):
            opened.append(text)
        elif text == "`" or closed == "${":
            if not (literal := _TEMPLATE_TEXT.match(source, at)):
                raise _refusal(file, source, at)
            at = literal.end()
            opened += ["${"] if literal[1] == "${" else []
    if opened:
        raise _refusal(file, source, len(source))


def _refusal(file: Path, source: str, at: int) -> ImportError:
    line = source.count("\n", 0, at) + 1
    return ImportError(f"{file}, line {line}, cannot be joined to the other modules: see `script`.")
