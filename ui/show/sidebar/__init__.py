"""The sidebar's controls, as data. Each shows only where it applies."""

from core import InputError
from core.budget import limit
from ui.experiment.experiment import Experiment
from ui.show.controls import Refusal, holder, text, with_refusal
from ui.show.descent import descent_sliders
from ui.show.figures.chart import Spec
from ui.show.fit import fit_controls
from ui.show.sidebar.data import data_controls
from ui.show.sidebar.model import descent_controls, model_controls
from ui.text.writing import counted


def sidebar(
    experiment: Experiment,
    refusal: Refusal | None = None,
    table_elsewhere: bool = False,
    in_lesson: bool = False,
) -> list[Spec]:
    """`table_elsewhere` says that the visitor has points of their own, which are not on show."""
    items = _sections(experiment, table_elsewhere, in_lesson)
    return with_refusal(_without(items, _on_the_stage(experiment)), refusal)


@limit()
def _sections(experiment: Experiment, table_elsewhere: bool, in_lesson: bool) -> list[Spec]:
    """These fit nothing, and are the way out of a scene that is too much work."""
    scene = experiment.scene
    data = data_controls(scene, table_elsewhere, in_lesson)
    if scene.uses_points and not data:  # Or all below would move up when an example is first changed.
        data = [text(f"{counted(len(scene.points), 'point')}.", "muted")]
    sections = {"Data": data, "Model": model_controls(scene)}
    if experiment.mode == "descent":
        sections["Descent"] = descent_controls(scene)
    return [holder("section", title, own) for title, own in sections.items() if own]


def _on_the_stage(experiment: Experiment) -> set[str]:
    """The fields that have a control beside the charts, and so none here."""
    try:
        found = fit_controls(experiment) if experiment.mode == "fit" else descent_sliders(experiment)
    except InputError:
        return set()
    return {each["field"] for each in found}


def _without(items: list[Spec], fields: set[str]) -> list[Spec]:
    kept = [item for item in items if item.get("field") not in fields]
    return [item | {"items": _without(item["items"], fields)} if "items" in item else item for item in kept]
