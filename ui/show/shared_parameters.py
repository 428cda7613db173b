"""Groups that are fitted by one formula: which parameters they share, and whether they should."""

from core import InputError, shared_test
from core.models.formula_fit import FormulaFit
from ui.experiment.budgets import affords_a_joint_fit
from ui.experiment.curves import first_solved
from ui.experiment.experiment import Experiment
from ui.scene import edits
from ui.show.controls import actions, button, choice, control, controls, setting, text
from ui.show.figures.chart import Spec
from ui.text.writing import stated_test

_MOST_BUTTONS = 5


def shareable(experiment: Experiment) -> list[str]:
    """The free parameters of a formula whose groups each have their own curve."""
    if experiment.grouping not in ("separate", "shared"):
        return []
    fit = first_solved(experiment).fit
    return [n for n in fit.parsed.parameters if n not in fit.fixed] if isinstance(fit, FormulaFit) else []


def switch(experiment: Experiment, name: str) -> Spec:
    return control(experiment.scene, f"parameter.{name}.shared", help="", spoken=f"{name} is shared")


def _in_all(experiment: Experiment) -> str:
    count = len(experiment.scene.points.group_names)
    return "both" if count == 2 else f"all {count}"


def sameness(experiment: Experiment) -> str:
    """Whether the parameter in `view.same` differs between the groups. Empty if none is asked about."""
    scene, name = experiment.scene, experiment.scene.view.same
    if name not in shareable(experiment):
        return ""
    sharing = experiment
    if name not in experiment.shared:
        sharing = experiment.beside("same", edits.with_parameter(scene, name, shared=True))

    def answer() -> str:
        try:
            if not affords_a_joint_fit(experiment, sharing):
                raise InputError("with so many rows or parameters, that would take too long")
            test = shared_test(sharing.problem, name)
        except InputError as error:
            return f"{name} cannot be tested for a difference: {str(error).rstrip('.')}."
        figures = stated_test(test.name, test.freedom, test.value, test.p_value)
        if test.p_value < 0.05:
            return f"{name} differs between the groups: {figures}."
        return f"These points show no difference in {name}: {figures}. A small one may still exist."

    key = name, experiment.rows, sharing.scene.as_pin(), scene.absolute
    return experiment.memo.latest("same", key, answer, stale=experiment.dragging)


def sameness_blocks(experiment: Experiment) -> list[Spec]:
    names, asked = shareable(experiment), experiment.scene.view.same
    if not names:
        return []
    answer, whom = sameness(experiment), _in_all(experiment)
    if len(names) > _MOST_BUTTONS:
        choices = {"": "Choose a parameter"} | {name: name for name in names}
        picker = choice("view.same", f"Is it the same in {whom}?", asked * bool(answer), choices, inline=True)
        return [controls(picker), text(answer)]
    buttons = [
        button(f"Is {name} the same in {whom}?", setting("view.same", name))
        for name in names
        if name != asked
    ]
    how = answer and f"The fit with {asked} shared is tested against the fit with it separate."
    return [actions(answer, buttons, how)]
