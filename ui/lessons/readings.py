"""Results of a beat's own run, written out for its text."""

from core import Regression
from core.by_hand import squared_error
from ui.experiment.experiment import Experiment
from ui.text.counts import counted, listed
from ui.text.numbers import number


def regression(shown: Experiment) -> Regression:
    assert shown.regression is not None
    return shown.regression


def steps(shown: Experiment, runner: int = 0) -> str:
    return counted(shown.runs[runner].steps, "step")


def cost(shown: Experiment, runner: int) -> str:
    return number(shown.runs[runner].costs[-1])


def elongation(shown: Experiment) -> str:
    return number(regression(shown).curvature.elongation, 2)


def limit(shown: Experiment) -> str:
    return number(regression(shown).curvature.max_stable_step)


def error_of_slope(shown: Experiment, slope: float) -> str:
    problem = regression(shown)
    return number(squared_error(problem, problem.weights([slope])))


def reached_weights(shown: Experiment) -> str:
    return listed([number(value) for value in regression(shown).coefficients(shown.run.path[-1])])


def best_weights(shown: Experiment) -> str:
    return listed([number(value) for value in regression(shown).solve().coefficients])


def training_rmse(shown: Experiment) -> str:
    return number(regression(shown).solve().rmse)


def held_out_rmse(shown: Experiment) -> str:
    problem = regression(shown)
    assert shown.holdout is not None
    return number(float(shown.holdout.rmse(problem, problem.minimum)))
