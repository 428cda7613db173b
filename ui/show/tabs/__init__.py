"""The tabs beside the charts. Only the open one is worked out."""

from collections.abc import Callable

from core import InputError
from ui.experiment.experiment import Experiment
from ui.scene.scene import View
from ui.show.controls import text
from ui.show.figures.chart import Chart, Spec
from ui.show.tabs.bias_variance import bias_and_variance, has_true_curve
from ui.show.tabs.check import check
from ui.show.tabs.compare import compare
from ui.show.tabs.descent import descent_tabs
from ui.show.tabs.overfitting import overfitting
from ui.show.tabs.points import points_table
from ui.show.tabs.result import results_tab
from ui.show.tabs.suggest import suggest_tab

Tab = Callable[[Experiment], list[Spec | Chart]]


def _fit_tabs(experiment: Experiment, solved: bool) -> dict[str, Tab]:
    """Those that apply."""
    # Another curve is most wanted where the one chosen cannot be fitted.
    suggesting = (
        experiment.scene.points.inputs == 1
        and not experiment.scene.loss.link
        and len(experiment.rows.train) > 0
    )
    tabs: dict[str, Tab] = {"suggest": suggest_tab} if suggesting else {}
    if not solved:
        return tabs
    if has_true_curve(experiment):
        tabs["variance"] = bias_and_variance
    return tabs | {"result": results_tab, "check": check, "compare": compare, "overfitting": overfitting}


def details(experiment: Experiment, solved: bool, table_page: int) -> Spec:
    """In the Fit view one tab is always open."""
    scene, fitting = experiment.scene, experiment.mode == "fit"
    tabs: dict[str, Tab] = {}
    if fitting:
        tabs |= _fit_tabs(experiment, solved)
    elif solved:
        tabs |= descent_tabs(experiment)
    if scene.uses_points:
        tabs["points"] = lambda _: [points_table(scene.points, table_page)]
    names = View.settings()["panel"].choices or {}
    keys = [key for key in names if key in tabs]
    chosen = scene.view.panel if scene.view.panel in tabs else keys[0] if fitting else "none"
    try:
        blocks = tabs[chosen](experiment) if chosen in tabs else []
    except InputError as error:
        blocks = [text(str(error))]
    return {"tabs": [[key, names[key]] for key in keys], "open": chosen, "blocks": blocks}
