"""How a scene is shown: the view, the tab, and the settings of the charts."""

from dataclasses import dataclass
from typing import Any

from core.bases import MAX_WEIGHTS
from core.settings import Configurable, setting

MAX_RUNNERS = 6
MAX_STEPS = 20_000
EXPLORE = {
    "sweep": "Step size",
    "axes": "Curvature",
    "weights": "Weights",
    "hand": "By hand",
    "points": "Points",
}
"""The parts of the Explore tab."""
DESCENT_TABS = {"rule": "Formulas"} | EXPLORE
FIT_TABS = {
    "result": "Results",
    "points": "Points",
    "check": "Check",
    "compare": "Compare",
    "overfitting": "Overfitting",
    "variance": "Variance",
}


def _label(axis: str) -> Any:
    return setting("", f"{axis} label", "In place of the column's name.", high=120)


def _limit(label: str) -> Any:
    """Text, since it may be a date."""
    return setting("", label, "Where the axis ends. Blank leaves it as on the page.", high=40)


@dataclass(frozen=True)
class FigureView(Configurable):
    """The figure for a report."""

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


@dataclass(frozen=True)
class DescentView(Configurable):
    focus: int = setting(
        0, "Runner", "The runner that the controls and the equation are for.", high=MAX_RUNNERS - 1
    )
    pause: int | None = setting(
        None, "Paused at", "The step at which the scene opens, paused.", int, high=MAX_STEPS
    )
    surface_zoom: tuple[float, ...] | None = setting(
        None, "Zoom", "The surface's ranges: low and high across, then low and high up.", tuple, low=4, high=4
    )
    relief: bool = setting(False, "3D", "The loss as a surface that you can turn.")
    equal: bool = setting(
        False, "Equal scale", "One unit is as long across as up, so right angles look right."
    )
    plane: str = setting(
        "path",
        "Cut",
        "With more than two weights, the surface is a flat cut through the minimum.",
        choices={
            "path": "Plane that holds most of the path",
            "curvature": "Flattest and steepest directions",
            "pair": "A pair of weights",
        },
    )
    across: int = setting(0, "Across", "The weight on the horizontal axis.", high=MAX_WEIGHTS - 1)
    up: int = setting(1, "Up", "The weight on the vertical axis.", high=MAX_WEIGHTS - 1)
    basins: bool = setting(False, "Basin map", "Colours each start by where this runner ends up from it.")
    penalty_shape: bool = setting(
        True, "Penalty’s shape", "Where it touches the data’s contour, and the best weights at each strength."
    )
    arrows: bool = setting(False, "Downhill arrows", "The way that plain descent would step from each place.")
    formulas: bool = setting(False, "Keep in sight", "The formulas stay under the charts, in every tab.")
    apart: bool = setting(False, "Side by side", "Each runner of a race has a surface of its own.")
    count: str = setting(
        "steps",
        "Count",
        "Cost is in passes over the data, which is fair to methods with cheap steps.",
        choices={"steps": "Steps", "cost": "Cost"},
    )
    above: bool = setting(
        False, "Above the minimum", "Subtracts the lowest loss, which shows the last digits arriving."
    )
    code: bool = setting(False, "Show the code", "The optimizer's own source.")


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


@dataclass(frozen=True)
class View(FitView, DescentView, FigureView):
    """None of it changes a fit or a run."""

    mode: str = setting(
        "descent",
        "View",
        "Fit shows the answer. Descent shows the way to it.",
        choices={"fit": "Fit", "descent": "Descent"},
    )
    panel: str = setting(
        "none", "Details", "The tab that is open.", choices={"none": "Nothing"} | FIT_TABS | DESCENT_TABS
    )
