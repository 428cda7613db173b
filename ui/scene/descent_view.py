"""How the Descent view is shown."""

from dataclasses import dataclass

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
