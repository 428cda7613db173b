"""A scene's model, fitted again to fresh samples from the curve that its points were generated from."""

from dataclasses import dataclass

import numpy as np

from core import InputError, Problem
from core.budget import Budget
from core.inference.bias_variance import SAMPLES, FreshFits, fit_afresh, fresh_samples
from core.inference.refits import reducible
from core.inference.variants import variants_of
from core.numerics.arrays import Array
from core.samples import Sample
from ui.experiment.budgets import budget_for
from ui.experiment.experiment import Experiment
from ui.experiment.judging import all_but_the_varied, judged, varied_penalty


def generator_of(experiment: Experiment) -> Sample | None:
    """The sample that the points are, if y is fitted against x as they were generated."""
    points = experiment.scene.points
    return points.preset if isinstance(points.preset, Sample) and points.pick.columns == (0, 1) else None


def _checked_generator(experiment: Experiment) -> Sample:
    sample, problem = generator_of(experiment), experiment.problem
    if sample is None:
        raise InputError(
            "Bias is measured from the true curve, which only generated points have, until they are edited."
        )
    if problem.data.logged or not problem.row_loss.noise.is_additive:
        raise InputError("Fresh samples are fitted as they are: not as classes, and not as ln y.")
    row_work = SAMPLES * (4 if reducible(problem) else 40)
    if problem.rows > (most := Budget.of("refits").count(row_work)):
        raise InputError(f"Fitting this model to {SAMPLES} fresh samples is limited to {most:,} points.")
    return sample


def _afresh(problem: Problem, sample: Sample) -> FreshFits:
    return fit_afresh(
        problem, sample.truth, fresh_samples(sample.truth(problem.x[:, 0]), sample.noise, sample.seed)
    )


def fresh_fits(experiment: Experiment) -> FreshFits:
    sample, problem = _checked_generator(experiment), experiment.problem
    return experiment.memo.get("fresh fits", problem, lambda: _afresh(problem, sample))


@dataclass(frozen=True, eq=False)
class TradeOff:
    settings: Array
    bias_squared: Array
    variance: Array


def trade_off(experiment: Experiment) -> TradeOff:
    """At every size or penalty."""
    sample = _checked_generator(experiment)

    def work() -> TradeOff:
        candidate, progress = judged(experiment).candidate, experiment.report("Fitting fresh samples")
        table = []
        makers = variants_of(
            candidate, varied_penalty(experiment), SAMPLES, budget_for(experiment, "refits"), thin=False
        ).makers
        for setting, make in makers.items():
            found = _afresh(make().parts[0], sample)
            table.append((setting, found.bias_squared, found.variance))
            progress(len(table) / len(makers))
        return TradeOff(*np.array(table).T)

    return experiment.memo.latest(
        ("trade-off", varied_penalty(experiment)), all_but_the_varied(experiment), work, experiment.dragging
    )
