"""The sidebar's controls, as data. Each shows only where it applies."""

from ui.experiment.experiment import Experiment
from ui.show.controls import Refusal, holder, with_refusal
from ui.show.figures.chart import Spec
from ui.show.sidebar.data import data_controls
from ui.show.sidebar.descent import descent_controls
from ui.show.sidebar.model import model_controls


def sidebar(
    experiment: Experiment,
    refusal: Refusal | None = None,
    table_elsewhere: bool = False,
    in_lesson: bool = False,
) -> list[Spec]:
    """`table_elsewhere` says that the visitor has points of their own, which are not on show."""
    scene = experiment.scene
    sections = {"Data": data_controls(scene, table_elsewhere, in_lesson), "Model": model_controls(experiment)}
    if experiment.mode == "descent":
        sections["Descent"] = descent_controls(scene)
    items = [holder("section", title, own) for title, own in sections.items() if own]
    return with_refusal(items, refusal) if refusal else items
