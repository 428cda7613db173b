"""All that the stage shows of an experiment, apart from its tabs."""

from ui.experiment.experiment import Experiment
from ui.scene.scene import Scene
from ui.show.conditions import conditions
from ui.show.controls import holder
from ui.show.descent import descent_show
from ui.show.figures.chart import Spec
from ui.show.fit import fit_show, formula_boxes
from ui.show.formula_box import ambiguity
from ui.show.picker import model_card
from ui.show.sidebar.data import axis_columns, is_guessed


def stage_show(experiment: Experiment, advised: bool = True) -> Spec:
    """It has a "fault" if the scene cannot be run."""
    scene, mode = experiment.scene, experiment.mode
    show = fit_show(experiment) if mode == "fit" else descent_show(experiment, advised)
    show |= {"mode": mode, "modes": scene.has_fit, "conditions": conditions(experiment)}
    if "fault" in show:
        show |= ambiguity(scene)
    if not scene.uses_points:
        return show
    if mode == "descent" and experiment.grouping == "separate":
        show["remarks"].append("Descent pools the groups. The Fit view fits each by itself.")
    if mode == "fit":
        show["choices"] = [*formula_boxes(scene), *_column_and_model_choices(scene)]
    if is_guessed(scene.points):
        x, y = scene.points.names
        show["guess"] = (
            f"The table does not say what depends on what. “{x}” was taken for x, and “{y}” for y."
        )
    rows = experiment.rows.in_range
    drawn = {"rows": rows.astype("int32"), "ids": scene.points.ids(rows).astype(float)}
    return show | {"drawn": drawn | {"columns": scene.points.pick.listed}}


def _column_and_model_choices(scene: Scene) -> list[Spec]:
    """For one's own table, where the sidebar is out of sight."""
    if not scene.points.uploaded:
        return []
    columns = [each | {"label": each["label"][0]} for each in axis_columns(scene.points)]
    return [holder("row", "", columns), model_card(scene)]
