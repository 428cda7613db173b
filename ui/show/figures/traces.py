"""Traces in plotly's schema, and the styles that charts share.

A colour such as "$ink" names a variable of the stage's style sheet, so it follows light and dark, and
"$ink/0.2" is that colour at an opacity of 0.2. A trace's `meta` may hold:

    motion   the function in web/charts that gives its x and y at each moment, from the rest of `meta`
    answer   whether it stays hidden while a lesson's question waits
    rows     the point of the scene that each of its markers stands for
"""

from typing import Any

import numpy as np

Spec = dict[str, Any]
"""A description for the browser: JSON, in which numpy arrays may stand."""

DASHES = {
    "solid": "solid",
    "dash": "8px,6px",
    "dot": "2px,3px",
    "dashdot": "9px,3px,2px,3px",
    "longdash": "13px,4px",
}
# Runners and groups differ in shape and dash as well as colour.
SYMBOLS = ("circle", "square", "triangle-up", "diamond", "triangle-down", "pentagon")
RUNNER_DASHES = ("solid", "10px,3px", "3px,3px", "9px,3px,2px,3px", "13px,4px", "13px,3px,2px,3px,2px,3px")
NOWHERE = np.array([np.nan])
"""The places of a trace that has none yet. plotly would drop one that is empty."""
_ENTITIES = {ord(each): f"&#{ord(each)};" for each in "&<>%$"}


def plain(text: str) -> str:
    """Text that plotly shows as it is: it reads tags, entities, %{templates} and $TeX$."""
    return text.translate(_ENTITIES)


def scatter(mode: str, x: Any = NOWHERE, y: Any = NOWHERE, z: Any = None, **more: Any) -> Spec:
    kind = {"type": "scatter"} if z is None else {"type": "scatter3d", "z": z}
    return {**kind, "mode": mode, "x": x, "y": y, "hoverinfo": "skip", **more}


def stroke(colour: str, dash: str = "solid", width: float = 2) -> Spec:
    return {"color": colour, "dash": DASHES.get(dash, dash), "width": width}


def runner_stroke(runner: int, width: float = 2, style: int | None = None) -> Spec:
    return stroke(f"$runner{runner % 6}", RUNNER_DASHES[(runner if style is None else style) % 6], width)


def marker(colour: str, symbol: str, size: float, edge: str = "$paper", width: float = 1) -> Spec:
    """A symbol such as "x-thin", which has no inside, is drawn by its edge."""
    return {"color": colour, "symbol": symbol, "size": size, "line": {"color": edge, "width": width}}


def line(x: Any, y: Any, colour: str, dash: str = "solid", width: float = 2, **more: Any) -> Spec:
    group = f"line {colour[1:]} {dash}"
    own = {"line": stroke(colour, dash, width), "legendgroup": group, "hoverinfo": "x+y"}
    return scatter("lines", x, y) | own | more


def dots(x: Any, y: Any, colour: str, symbol: str = "circle", size: float = 6, **more: Any) -> Spec:
    look = marker(colour, symbol, size + 1, colour, 1.2 if symbol.endswith("open") else 0)
    group = {"circle-open": "hollow", "x-thin-open": "cross"}.get(symbol, "dot")
    return scatter("markers", x, y, marker=look, legendgroup=group, hoverinfo="x+y") | more


def broken(*ends: Any) -> Any:
    """One coordinate of many short lines, each through its entry in every one of `ends`."""
    return np.column_stack([*ends, np.full(len(ends[0]), np.nan)]).ravel()
