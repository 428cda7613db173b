"""The browser's files, joined into one, so that a first visit waits for no chain of requests."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

WEB = Path(__file__).resolve().parents[1] / "web"
ICON = WEB / "icon.svg"
_FIRST_STYLES, _LAST_STYLES = ("theme", "elements"), ("presenter", "phone")
_IMPORT = re.compile(r'^import (?:(\{[^}]*\})|\* as (\w+)) from "([^"]+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function\*?|class|const) (\w+))", re.MULTILINE)
_COMMENT = re.compile(r"^ *(?://[^\n]*|/\*\*(?:[^*]|\*(?!/))*\*/)\n", re.MULTILINE)

_plotly = find_spec("plotly")
assert _plotly and _plotly.origin, "Fitscape needs the plotly package."
PLOTLY = Path(_plotly.origin).parent / "package_data" / "plotly.min.js"


@cache
def style_sheet() -> str:
    """Every file in web/styles, each after those whose rules it may override."""
    found = {file.stem: file.read_text("utf-8") for file in sorted((WEB / "styles").glob("*.css"))}
    between = [name for name in found if name not in _FIRST_STYLES + _LAST_STYLES]
    return "\n".join(found[name] for name in (*_FIRST_STYLES, *between, *_LAST_STYLES))


@cache
def script(entry: str) -> str:
    """One expression whose value is what the module `entry` exports, with every module that this needs."""
    bodies: dict[Path, str] = {}
    order: list[Path] = []

    def include(file: Path) -> str:
        file = file.resolve()
        if file not in bodies:
            bodies[file] = ""
            source = _COMMENT.sub("", file.read_text("utf-8"))
            source = _IMPORT.sub(lambda line: _binding(line, include(file.parent / line[3])), source)
            names = ", ".join(name for _, name in _EXPORT.findall(source))
            source = _EXPORT.sub(r"\1", source)
            bodies[file] = f"const module{len(order)} = (() => {{\n{source}\nreturn {{ {names} }};\n}})();"
            order.append(file)
        if file not in order:
            raise ImportError(f"{file} imports itself, by way of other modules.")
        return f"module{order.index(file)}"

    last = include(WEB / entry)
    return "\n".join(['(() => {\n"use strict";', *(bodies[file] for file in order), f"return {last};\n}})()"])


def _binding(line: re.Match[str], module: str) -> str:
    return f"const {line[2] or line[1].replace(' as ', ': ')} = {module};"
