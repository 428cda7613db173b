"""One budget for a scene: its fit spends first, then its pins or its runs, and other jobs share the rest.

All of it follows from the scene alone, and never from what happens to be cached.
"""

import math
from contextlib import suppress

from core import InputError
from core.budget import ALLOWED, Budget, Job, columns_work, fit_work, search_work
from core.models.named_curves import read_model
from ui.experiment.curves import solved_groups, work_on
from ui.experiment.experiment import Experiment
from ui.experiment.runs import after_fitting
from ui.scene.curves import shared_names
from ui.scene.scene import Scene

_BESIDE_THE_RUNS: tuple[Job, ...] = ("surface", "cures")
"""What the Descent view does whichever tab is open, in the order in which it is provided for."""
_MOST_PINNED_ROWS = 2_000_000
"""A limit on memory: each pin holds its own rows."""
_PIN_SHARE = 0.4
"""Of the work that the exact minimum of the fit on show may take."""
_LIVE_ROWS, _LIVE_WEIGHTS = 3000, 20
"""Up to this size, every drag refits as it goes."""
_OF_ROWS = {"points", "basis"}
_OF_LOSS = {"loss", "ridge", "lasso"}


def budget_for(experiment: Experiment, job: Job) -> Budget:
    """A job's part of what is left. Its result is to be keyed by the `total`."""
    if experiment.mode == "fit":
        pins = pinned(experiment) if experiment.scene.view.panel == "compare" else []
        return Budget.of(job, _after_pins(experiment, pins)[0])
    left = after_fitting(experiment.scene, experiment.problem)
    with suppress(InputError):  # Without a run there is still a surface.
        left -= sum(run.work for run in experiment.runs)
    for earlier in _BESIDE_THE_RUNS[: (*_BESIDE_THE_RUNS, job).index(job)]:
        left -= Budget.of(earlier, left).total
    return Budget.of(job, left)


def interval_budget(experiment: Experiment, share: float = 1.0) -> Budget:
    """For each of its fits, or a `share` of that. Groups that share parameters have what all would apart."""
    fits = len(solved_groups(experiment)[0])
    if experiment.dragging:
        return experiment.drag_budget.share(
            (0.2 if experiment.scene.view.regions else 0.4) * min(4 / fits, 1)
        )
    work = share * Budget.of("groups", _after_the_fits(experiment)).total
    return Budget(work if experiment.grouping == "shared" else min(work / fits, ALLOWED["intervals"]))


def affords_a_joint_fit(experiment: Experiment, sharing: Experiment) -> bool:
    """For the test of a shared parameter, which fits `sharing` and then the same with that one set free."""
    left = ALLOWED["scene"] - _work_of(experiment)
    if sharing is not experiment:
        if left < ALLOWED["scene"] / 2:
            return False
        left -= work_on(sharing)
    return 1.5 * work_on(sharing) < left


def budget_for_suggestions(experiment: Experiment) -> Budget:
    left = _after_the_fits(experiment)
    if experiment.scene.kind == "model":  # Its intervals come first.
        left -= Budget.of("intervals" if experiment.grouping == "pooled" else "groups", left).total
    return Budget.of("suggestions", left)


def validation_work(experiment: Experiment, fits: int) -> float:
    """For each of so many fits that are compared."""
    left = _after_pins(experiment, pinned(experiment))[0]
    return max(Budget.of("refits", left / max(fits, 1)).total, ALLOWED["refits"] / 4)


def _after_the_fits(experiment: Experiment) -> float:
    """A test of whether groups are the same makes two more."""
    fits = 3 if experiment.scene.view.same and experiment.grouping != "pooled" else 1
    return ALLOWED["scene"] - (fits * _work_of(experiment) if experiment.scene.has_fit else 0)


def pinned(experiment: Experiment) -> list[Experiment]:
    """One for each pin. A pin of the fit on show is that experiment itself."""
    scene, now = experiment.scene, experiment.scene.as_pin()
    return [
        experiment if pin == now else experiment.beside(("pin", at), scene.pinned(at), share=_PIN_SHARE)
        for at, pin in enumerate(scene.pins)
    ]


def past_the_limit(experiment: Experiment, pins: list[Experiment]) -> list[Experiment]:
    """The pins that there is no work or memory left for, once those before them are fitted.

    Enough is kept back to cross-validate those that are.
    """
    return _after_pins(experiment, pins)[1]


def _after_pins(experiment: Experiment, pins: list[Experiment]) -> tuple[float, list[Experiment]]:
    left, rows = ALLOWED["scene"] - _work_of(experiment), 0
    others = [pin for pin in pins if pin is not experiment]
    for at, pin in enumerate(others):
        if rows >= _MOST_PINNED_ROWS or _most_for_pin(pin.scene) + ALLOWED["refits"] > left:
            return left, others[at:]
        rows += len(pin.scene.points)
        left -= _work_of(pin)
    return left, []


def _most_for_pin(scene: Scene) -> float:
    try:
        work = expected_work(scene, len(scene.points))
    except InputError:  # The refusal is quick.
        return 0.0
    if scene.kind != "basis":
        searches = (1 if scene.loss.least_squares else 1.5) * (2 if scene.grouping == "separate" else 1)
        return work + searches * search_work(_size(scene))
    return work if scene.loss.least_squares else max(work, ALLOWED["minimum"] * _PIN_SHARE)


def _work_of(experiment: Experiment) -> float:
    try:
        solved, faults = solved_groups(experiment)
        return sum(work_on(part) for _, part in solved) * (1 + len(faults) / len(solved))
    except InputError:
        return _most_for_pin(experiment.scene)


def planned_work(experiment: Experiment, job: Job) -> float:
    """The most that a fit and its runs take. The fit is made only if the job may be allowed that much."""
    scene, work = experiment.scene, 0.0
    with suppress(InputError):
        work = expected_work(scene, len(scene.points))
        if work <= ALLOWED[job] / 2:
            plans = map(experiment.plan_for, scene.runners)
            return work_on(experiment) + sum(plan.steps * plan.effort for plan in plans)
        return math.inf
    return work


def expected_work(scene: Scene, rows: int, reducing: bool = True) -> float:
    """Of one fit, before it is made. A formula's is from a warm start. `reducing` makes the columns anew."""
    if not scene.has_fit:
        return 0.0
    size, quadratic = _size(scene), scene.loss.least_squares
    work = fit_work(size, quadratic=quadratic, formula=scene.kind != "basis", lasso=bool(scene.lasso))
    return 1200 + _rounds(scene) * work.on(rows) + (columns_work(size, rows) if reducing else 0)


def _rounds(scene: Scene) -> int:
    """Roughly how many plain fits it takes to settle error bars that depend on the fit."""
    rule, x_errors = scene.rule_in_use, scene.uses_x_errors
    return (8 if rule and rule.form.along == "y" else 1) * (8 if x_errors else 1)


def _size(scene: Scene) -> int:
    names, offsets = scene.points.names[:-1], len(scene.points.group_names) * (scene.grouping == "offset")
    if scene.kind == "basis":
        return len(scene.basis.on_inputs(names).all_labels(names)) + max(offsets, 1)
    own, shared = len(read_model(scene.model, names).parameters), len(shared_names(scene))
    copies = len(scene.points.group_names) if shared else 1
    return shared + (own - shared) * max(copies, 1) + max(offsets - 1, 0)


def keeps_up(shown: Scene, new: Scene) -> bool:
    """Whether the fit can be redone at each move of a drag. If not, `shown` stays until the drag ends."""
    changed, points = new.differs_in(shown), new.points
    if not (new.has_fit and changed & (_OF_ROWS | _OF_LOSS)):
        return True
    apart = new.grouping == "separate" and new.view.mode == "fit" and not shared_names(new)
    curves = max(len(points.group_names), 1) if apart else 1
    # A point belongs to one group, and the others keep their fits.
    fits, rows = (1, len(points) // curves) if changed == {"points"} else (curves, len(points))
    budget = Budget.of("drag").share(0.9 if new.view.mode == "fit" else 0.8)  # Runs need some too.
    try:
        if len(points) <= _LIVE_ROWS and curves * _size(new) <= _LIVE_WEIGHTS:
            return True
        if new.kind == "basis":
            drawing = 5 * _size(new) ** 2
            return fits <= budget.count(expected_work(new, rows, bool(changed & _OF_ROWS)) + drawing)
    except InputError:  # The refusal is quick.
        return True
    # A formula is only refined, for as long as a drag allows.
    offsets = len(points.group_names) if new.grouping == "offset" or shared_names(new) else 0
    return 4000 * fits + 1500 * offsets + _rounds(new) * rows <= budget.total
