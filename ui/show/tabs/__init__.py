"""The tabs beside the charts. Only the open one is worked out."""

from collections.abc import Callable

from core import InputError
from ui.experiment.experiment import Experiment
from ui.scene.view import DESCENT_TABS, EXPLORE, FIT_TABS
from ui.show.controls import text
from ui.show.figures.chart import Chart, Spec
from ui.show.suggestions import best_curves_shown
from ui.show.tabs.bias_variance import bias_and_variance, has_true_curve
from ui.show.tabs.check import check
from ui.show.tabs.compare import compare
from ui.show.tabs.descent import descent_tabs
from ui.show.tabs.overfitting import overfitting
from ui.show.tabs.points import points_table
from ui.show.tabs.result import results_tab

Tab = Callable[[Experiment], list[Spec | Chart]]


def _fit_tabs(experiment: Experiment, solved: bool) -> dict[str, Tab]:
    """Those that apply."""
    best: list[Spec | Chart] = [*best_curves_shown(experiment)]
    if not solved:  # Another curve is most wanted where the one chosen cannot be fitted.
        return {"result": lambda _: best} if best else {}
    tabs: dict[str, Tab] = {"result": lambda _: [*best, *results_tab(experiment)]}
    if has_true_curve(experiment):
        tabs["variance"] = bias_and_variance
    return tabs | {"check": check, "compare": compare, "overfitting": overfitting}


def details(experiment: Experiment, solved: bool, table_page: int) -> Spec:
    """One tab is always open. In the Descent view, "none" is the Outcome tab, which the stage fills."""
    scene, fitting = experiment.scene, experiment.mode == "fit"
    tabs: dict[str, Tab] = {}
    if fitting:
        tabs |= _fit_tabs(experiment, solved)
    elif solved:
        tabs |= descent_tabs(experiment)
    if scene.uses_points:
        tabs["points"] = lambda _: [points_table(scene.points, table_page)]
    names = FIT_TABS if fitting else {"none": "Outcome"} | DESCENT_TABS
    row = [[key, name] for key, name in names.items() if key in tabs]
    chosen = scene.view.panel if scene.view.panel in tabs else row[0][0] if row else "none"
    try:
        blocks = tabs[chosen](experiment) if chosen in tabs else []
    except InputError as error:
        blocks = [text(str(error))]
    parts = [tab for tab in row if tab[0] in EXPLORE] if solved and not fitting else []
    if parts:
        row = [tab for tab in row if tab not in parts]
        row.append([chosen if chosen in EXPLORE else parts[0][0], "Explore"])
    return {"tabs": row, "parts": parts, "open": chosen, "blocks": blocks}
