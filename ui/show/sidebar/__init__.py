"""The sidebar's controls, as data. Each shows only where it applies."""

from ui.experiment.experiment import Experiment
from ui.lessons import LESSONS
from ui.show.controls import Refusal, button, holder, with_refusal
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
    lessons = [
        button(each.title, {"type": "lesson", "name": name}, each.summary) for name, each in LESSONS.items()
    ]
    lessons.append(button("Make a lesson", {"type": "edit_lesson"}, "Your own scenes and words."))
    items = [
        holder("gallery", "Lessons", lessons),
        holder("section", "Data", data_controls(scene, table_elsewhere, in_lesson)),
        holder("section", "Model", model_controls(experiment)),
    ]
    if scene.view.mode == "descent":
        items.append(holder("section", "Descent", descent_controls(scene)))
    return with_refusal(items, refusal) if refusal else items
