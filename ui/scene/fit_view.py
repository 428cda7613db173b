"""How the fit is shown."""

from dataclasses import dataclass

from core.bases import MAX_WEIGHTS
from core.settings import Configurable, setting

FIT_TABS = {"points": "Points", "result": "Exact fit", "overfitting": "Overfitting"}


@dataclass(frozen=True)
class FitView(Configurable):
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
        "ridge", "Penalty", "The penalty that the charts vary.", choices={"ridge": "Ridge", "lasso": "Lasso"}
    )
    predict: tuple[float, ...] | None = setting(
        None, "Predict at", "An x at which to read the exact fit.", tuple, low=1, high=MAX_WEIGHTS
    )
    editing: bool = setting(False, "Edit points", "Lets clicks, drags and typing change measured data.")
    zoom: tuple[float, ...] | None = setting(
        None,
        "Zoom",
        "The fit chart's ranges: low and high across, then low and high up.",
        tuple,
        low=4,
        high=4,
    )
