"""The tabs under the charts. Only the open one is worked out."""

from collections.abc import Callable

from core import InputError
from ui.experiment.experiment import Experiment
from ui.scene.scene import View
from ui.show.controls import text
from ui.show.figures.chart import Chart, Spec
from ui.show.tabs.descent import descent_tabs
from ui.show.tabs.points import points_table
from ui.show.tabs.result import exact_fit, overfitting

_PANELS: dict[str, Callable[[Experiment], list[Spec | Chart]]] = {
    "result": exact_fit,
    "overfitting": overfitting,
}


def details(experiment: Experiment, solved: bool, table_page: int) -> Spec:
    scene = experiment.scene
    panels = _PANELS | (descent_tabs(experiment) if solved else {})
    applies = dict.fromkeys(["points", *panels], solved)
    applies["points"] = scene.uses_points
    model = experiment.problem.model if solved else None
    applies["result"] = model is not None
    applies["overfitting"] = model is not None and model.basis is not None
    names = View.settings()["panel"].choices or {}
    chosen = scene.view.panel if applies.get(scene.view.panel) else "none"
    blocks: list[Spec | Chart] = []
    try:
        if chosen != "none":
            blocks = (
                [points_table(scene.points, table_page)] if chosen == "points" else panels[chosen](experiment)
            )
    except InputError as error:
        blocks = [text(str(error))]
    return {"tabs": [[key, names[key]] for key in applies if applies[key]], "open": chosen, "blocks": blocks}
