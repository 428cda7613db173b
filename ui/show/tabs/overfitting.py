"""The Overfitting tab: the size or the penalty that cross-validation chooses."""

from core import InputError
from core.inference.cross_validation import Validation
from core.inference.posterior import ridge_by_evidence
from core.inference.scores import score_for
from core.inference.variants import ErrorSweep, sweep_errors
from core.numerics.arrays import LARGEST
from ui.experiment.budgets import budget_for
from ui.experiment.experiment import Experiment
from ui.experiment.judging import all_but_the_varied, can_vary, cross_validated, judged
from ui.show.controls import actions, button, choice, control, controls, setting, text
from ui.show.figures.chart import Chart, Spec
from ui.show.figures.variants import Varied, error_chart, shrinkage_chart, swept_model
from ui.text.writing import number


def overfitting(experiment: Experiment) -> list[Spec | Chart]:
    scene = experiment.scene
    shares = {share: f"{share:.0%}" if share else "None" for share in sorted({0, 0.2, 0.3, 0.5, scene.test})}
    test_share = control(scene, "test", shares, help="")
    if not can_vary(experiment):
        alone = experiment.memo.latest(
            "validated", (judged(experiment), scene.seed), lambda: _one_model(experiment), experiment.dragging
        )
        return [controls(test_share), *alone]
    experiment, varied = swept_model(experiment)
    blocks: list[Spec | Chart] = [controls(vary_control(experiment, varied), test_share)]
    try:
        sweep = _sweep(experiment, varied)
    except InputError as error:
        return [*blocks, text(str(error))]
    score = score_for([scene.loss]).name + (" of ln y" if experiment.rows.log_y else "")
    blocks += [_choice(varied, sweep), *_evidence(experiment, varied), error_chart(varied, sweep, score)]
    if varied.penalty and experiment.grouping != "separate":
        blocks.append(shrinkage_chart(experiment, varied, sweep))
    return [*blocks, text(" ".join(_notes(experiment, varied, sweep)), "muted")]


def vary_control(experiment: Experiment, varied: Varied) -> Spec:
    basis, choices = experiment.scene.basis, {"ridge": "Ridge", "lasso": "Lasso"}
    if basis.size_setting:
        choices = {"none": basis.settings()[basis.size_setting].label} | choices
    return choice("view.penalty", "Vary", varied.penalty or "none", choices, kind="segments")


def _sweep(experiment: Experiment, varied: Varied) -> ErrorSweep:
    budget = budget_for(experiment, "refits")

    def work() -> ErrorSweep:
        # The test rows of groups that are fitted separately belong to no one fit.
        holdout = None if experiment.grouping == "separate" else experiment.holdout
        progress = experiment.report("Cross-validating")
        test, seed = holdout.error_of if holdout else None, experiment.scene.seed
        return sweep_errors(judged(experiment).candidate, varied.penalty, test, seed, progress, budget)

    key = all_but_the_varied(experiment), budget.total
    return experiment.memo.latest(("sweep of errors", varied.field), key, work, experiment.dragging)


def with_spread(found: Validation) -> str:
    return f"{number(found.error)} ± {number(found.spread, 2)}"


def _choice(varied: Varied, sweep: ErrorSweep) -> Spec:
    if sweep.chosen is None or sweep.lowest is None:
        return actions("There are too few points to cross-validate.", [])
    chosen, lowest = sweep.validations[sweep.chosen], sweep.validations[sweep.lowest]
    assert chosen and lowest
    if sweep.chosen == sweep.lowest:
        detail = f"Its error is the lowest: {with_spread(lowest)}."
    else:
        simplest = "strongest" if varied.penalty else "simplest"
        detail = (
            f"It is the {simplest} whose error, {number(chosen.error)}, is within the spread of the "
            f"lowest, {with_spread(lowest)} at {varied.named(sweep.settings[sweep.lowest])}."
        )
    use = varied.button_for(sweep.settings[sweep.chosen]) | {"primary": True}
    return actions(f"Cross-validation chooses {varied.named(sweep.settings[sweep.chosen])}.", [use], detail)


def _evidence(experiment: Experiment, varied: Varied) -> list[Spec]:
    """Ridge read as a prior has a best strength that needs no points held out."""
    if varied.penalty != "ridge" or experiment.scene.lasso or experiment.grouping == "separate":
        return []
    try:
        found = float(f"{ridge_by_evidence(experiment.problem):.2g}")
    except InputError:
        return []
    if not 0 < found < LARGEST:
        words = "an endless ridge: it sees no trend" if found else "no ridge: it sees no noise"
        return [actions(f"The evidence prefers {words}.", [], "It reads ridge as a prior on the weights.")]
    use = varied.button_for(found, ("view.bands", True))
    detail = "As a prior on the weights, it makes the points most probable."
    return [actions(f"The evidence prefers {varied.named(found)}.", [use], detail)]


def _notes(experiment: Experiment, varied: Varied, sweep: ErrorSweep) -> list[str]:
    lines = []
    if sweep.chosen is not None and (found := sweep.validations[sweep.chosen]):
        lines.append(_method(found))
        if not all(sweep.validations):
            lines.append("Where the line stops, the points that are left cannot fix a fit.")
    if sweep.rows < len(experiment.rows.train):
        lines.append(
            f"This is limited to a random {sweep.rows:,} rows. All of them may support a larger model."
        )
    last = varied.named(sweep.settings[-1])
    if sweep.cut_short:
        lines.append(f"Beyond {last} this would take too long.")
    elif not varied.penalty and sweep.lowest == len(sweep.settings) - 1:
        lines.append(f"The error is lowest at the end. Raise the {varied.label} to look further.")
    return lines


def _method(found: Validation) -> str:
    how = f"deals the points into {found.folds} folds"
    if found.blocked:
        how = f"finds that neighbouring points miss alike, so it cuts x into {found.folds} stretches"
    elif found.replicates:
        how += ", keeping those of equal x together"
    return (
        "Training error always favours the freer model. "
        f"Cross-validation {how}, and predicts each from a fit to the others."
    )


def _one_model(experiment: Experiment) -> list[Spec]:
    fit = judged(experiment).candidate.fit
    score = score_for([fit.loss])
    try:
        found, rows = cross_validated(experiment, score)
    except InputError as error:
        return [text(str(error))]
    detail = f"On the points that it was fitted to, it is {number(score.of(fit))}."
    if experiment.holdout and experiment.grouping != "separate":
        detail += f" On the test points it is {number(experiment.holdout.error_of(fit))}."
    has_size = experiment.scene.kind == "basis" and experiment.rows.x_errors
    fixed = "Errors in x allow no sweep" if has_size else "This model has no size to vary"
    notes = f"{_method(found)} {fixed}: choose between models under Compare."
    if rows < fit.rows:
        notes += f" This is limited to a random {rows:,} of the rows."
    compare = button("Compare fits", setting("view.panel", "compare"))
    return [
        actions(f"The cross-validated {score.name} is {with_spread(found)}.", [compare], detail),
        text(notes, "muted"),
    ]
