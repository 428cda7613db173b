"""How the fit is shown, on the page and in the figure for a report."""

from dataclasses import dataclass
from typing import Any

from core.bases import MAX_WEIGHTS
from core.settings import Configurable, setting

FIT_TABS = {
    "result": "Results",
    "points": "Points",
    "check": "Check",
    "compare": "Compare",
    "overfitting": "Overfitting",
    "variance": "Variance",
}


@dataclass(frozen=True)
class FitView(Configurable):
    """A setting whose default is None is in the data's units, and is reset with its column."""

    residuals: str = setting(
        "none",
        "Residuals",
        "How far each point is from the curve. The fit makes the squares' total area least.",
        choices={"none": "Hidden", "lines": "Lines", "squares": "Squares"},
    )
    parts: bool = setting(False, "Basis functions", "Each term times its weight. They add up to the curve.")
    bands: bool = setting(
        False, "95% bands", "Where the true curve (inner band) and a new point (outer) should lie."
    )
    versus: bool = setting(False, "Predicted against actual", "A flat view in place of the 3D plane.")
    penalty: str = setting(
        "none",
        "Penalty",
        "The penalty that the charts vary. With none, they vary the size of the basis.",
        choices={"none": "None", "ridge": "Ridge", "lasso": "Lasso"},
    )
    predict: tuple[float, ...] | None = setting(
        None, "Predict at", "Each x at which to read the best fit, input by input.", tuple, low=1, high=200
    )
    inverse: tuple[float, ...] | None = setting(
        None, "Find x at", "Each y for which to read x off the best fit.", tuple, low=1, high=200
    )
    derived: str | None = setting(
        None, "Work out", "Formulas in the coefficients, with ; between them.", str, high=600
    )
    averaged: bool = setting(
        False, "Average rows of one name", "They are taken as repeated measurements of one sample."
    )
    statistics: bool = setting(
        False, "Statistics: t, p, F, AIC and all digits", "The tests behind the values."
    )
    regions: bool = setting(
        False, "Confidence regions", "Where two values may lie together, at 68% and at 95%."
    )
    region_across: int | None = setting(None, "Across", "A value of the regions.", int, high=MAX_WEIGHTS)
    region_up: int | None = setting(None, "Up", "The other value of the regions.", int, high=MAX_WEIGHTS)
    suggest: bool = setting(False, "Best curves", "The three curves that suit the points best.")
    same: str = setting(
        "", "Is it the same?", "The parameter that is tested for differing by group.", high=80
    )
    all_digits: bool = setting(False, "All digits", "Without this, each number is rounded to suit its error.")
    log_across: bool | None = setting(
        None, "Log x", "Each decade of x gets the same room. The fit is the same.", bool
    )
    log_up: bool | None = setting(
        None, "Log y", "Each decade of y gets the same room. The fit is the same.", bool
    )
    replicates: str = setting(
        "each",
        "Replicates",
        "How points with the same x are drawn. The fit is the same.",
        choices={"each": "Each point", "sd": "Mean ± SD", "sem": "Mean ± SEM"},
    )
    ranging: bool = setting(False, "Drag a range", "Drag across the chart to choose the x that are fitted.")
    editing: bool = setting(False, "Edit points", "Lets clicks, drags and typing change measured data.")
    adding: str = setting(
        "first",
        "Add",
        "The class of a point that a click adds.",
        choices={"first": "First", "second": "Second"},
    )
    zoom: tuple[float, ...] | None = setting(
        None,
        "Zoom",
        "The fit chart's ranges: low and high across, then low and high up.",
        tuple,
        low=4,
        high=4,
    )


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
