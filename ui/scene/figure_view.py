"""How the figure for a report differs from the chart on the page."""

from dataclasses import dataclass
from typing import Any

from core.settings import Configurable, setting


def _label(axis: str) -> Any:
    return setting("", f"{axis} label", "In place of the column's name.", high=120)


def _limit(label: str) -> Any:
    """Text, since it may be a date."""
    return setting("", label, "Where the axis ends. Blank leaves it as on the page.", high=40)


@dataclass(frozen=True)
class FigureView(Configurable):
    x_label: str = _label("x")
    y_label: str = _label("y")
    x_from: str = _limit("x from")
    x_to: str = _limit("x to")
    y_from: str = _limit("y from")
    y_to: str = _limit("y to")
    width: int = setting(170, "Width (mm)", "One column of a journal is about 85.", low=60, high=400)
    height: int | None = setting(
        None, "Height (mm)", "Of the whole figure. Blank suits it to the width.", int, low=40, high=400
    )
    titled: bool = setting(True, "Show the title", "A journal prints it in the caption instead.")
    annotated: bool = setting(True, "Show the statistics", "The equation and its values, under the chart.")
