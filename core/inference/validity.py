"""When each statistic holds. A rule returns the reason why it does not, or nothing."""

from collections.abc import Callable

import numpy as np

from ..errors import InputError
from .estimate import Estimate

Rule = Callable[[Estimate], str]


def _unpenalised(fit: Estimate) -> str:
    return "a penalty pulls the weights toward zero on purpose" if fit.penalised else ""


def _unique(fit: Estimate) -> str:
    return fit.fault or ("the coefficients are not unique" if fit.rank < fit.size else "")


def _rows_to_spare(fit: Estimate) -> str:
    return "there are no more points than weights" if fit.freedom <= 0 else ""


def _noise_measurable(fit: Estimate) -> str:
    return "" if fit.noise_is_known else _rows_to_spare(fit)


def _some_noise(fit: Estimate) -> str:
    return "the curve passes through every point" if fit.passes_through_all and not fit.noise_is_known else ""


def _of_numbers(fit: Estimate) -> str:
    return "y holds classes, not amounts" if fit.loss.gives_probability else ""


def _of_classes(fit: Estimate) -> str:
    return "" if fit.loss.gives_probability else "y holds amounts, not classes"


def _least_squares(fit: Estimate) -> str:
    return _of_numbers(fit) or ("" if fit.loss.least_squares else "it rests on squared error")


def _y_varies(fit: Estimate) -> str:
    return "" if fit.total else "y never varies"


def _more_than_a_mean(fit: Estimate) -> str:
    if not fit.linear:
        return "it compares with a flat line, which a formula need not include"
    if fit.nearest:
        return "it compares with a flat line, on which errors in x have no effect"
    return "" if fit.rank > fit.centred else "the model is only a constant"


def _has_likelihood(fit: Estimate) -> str:
    return fit.loss.noise.no_likelihood_because(fit.data)


def _two_rows_to_spare(fit: Estimate) -> str:
    return "it needs two more points than weights" if fit.freedom < 2 else ""


def _error_bars(fit: Estimate) -> str:
    return "" if fit.data.has_bars else "the points have no error bars"


def _pull_unlimited(fit: Estimate) -> str:
    return "this loss already limits how hard a point can pull" if fit.loss.noise.is_robust else ""


def _symmetric(fit: Estimate) -> str:
    return "" if fit.loss.noise.is_additive else "the band of a mean count is wider above than below"


def _has_deviance(fit: Estimate) -> str:
    if fit.loss.noise.is_additive:
        return "it is for counts and classes"
    return "" if fit.data.sigma is None else "classes or counts with error bars have no likelihood"


def _of_counts(fit: Estimate) -> str:
    return "y holds classes, not counts" if fit.data.classes else ""


def _sum_of_terms(fit: Estimate) -> str:
    return "" if fit.linear else "a formula's parameters do not multiply the odds"


def _one_input(fit: Estimate) -> str:
    return "" if fit.inputs == 1 else "there are several inputs"


def _replicated(fit: Estimate) -> str:
    sets = fit.data.replicate_sets
    if (count := int(sets.max()) + 1) == fit.rows:
        return "no x is repeated"
    if fit.nearest:
        return "with errors in x, points at one x are no true replicates"
    if count <= fit.rank:
        return "the curve has a weight for each different x"
    one_of_each = np.empty(count)
    one_of_each[sets] = fit.y
    return "the replicates are all alike" if np.array_equal(one_of_each[sets], fit.y) else ""


_ERRORS = (_unpenalised, _unique, _noise_measurable)
_AIC = (_unpenalised, _has_likelihood, _noise_measurable, _some_noise)
_F = (_unpenalised, _least_squares, _more_than_a_mean, _y_varies, _rows_to_spare, _some_noise)
_CHI = (_error_bars, _least_squares)

_RULES: dict[str, tuple[Rule, ...]] = {
    **dict.fromkeys(["standard_errors", "covariance", "intervals", "bands"], _ERRORS),
    **dict.fromkeys(["t_values", "p_values"], (*_ERRORS, _some_noise)),
    **dict.fromkeys(["f_value", "f_p_value"], _F),
    **dict.fromkeys(["aic", "log_likelihood"], _AIC),
    **dict.fromkeys(["reduced_chi_squared", "chi_squared_p_value"], (*_CHI, _unpenalised, _rows_to_spare)),
    **dict.fromkeys(["accuracy", "log_loss"], (_of_classes,)),
    **dict.fromkeys(["sse", "rmse", "mean_absolute_error"], (_of_numbers,)),
    "lack_of_fit": (_replicated, _least_squares, _unpenalised),
    "margins": (_of_numbers, _symmetric, *_ERRORS),
    "deviance": (_has_deviance,),
    "dispersion": (_has_deviance, _of_counts, _unpenalised, _rows_to_spare),
    "aicc": (*_AIC, _two_rows_to_spare),
    "chi_squared": _CHI,
    "r_squared": (_of_numbers, _y_varies),
    "adjusted_r_squared": (_least_squares, _y_varies, _unpenalised, _rows_to_spare),
    "residual_sd": (_of_numbers, _unpenalised, _rows_to_spare),
    "odds_ratios": (_of_classes, _sum_of_terms),
    "leverage": (_unpenalised,),
    "standardized_residuals": (_unpenalised, _noise_measurable, _some_noise),
    "cooks_distance": (_unpenalised, _pull_unlimited, _noise_measurable, _some_noise),
    "inverse": (_one_input,),
}

NEED_COVARIANCE = frozenset(name for name, rules in _RULES.items() if _unique in rules)


def first_objection(fit: Estimate, statistic: str) -> str:
    if statistic not in _RULES:
        raise InputError(f"There is no statistic called {statistic}.")
    return next(filter(None, (rule(fit) for rule in _RULES[statistic])), "")
