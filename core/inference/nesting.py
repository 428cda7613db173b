"""Whether one model is a special case of another, and whether the larger one earns its extra weights."""

from dataclasses import dataclass

import numpy as np

from ..budget import all_or_nothing
from ..errors import InputError
from ..fit import Fit
from ..numerics.arrays import Array, length
from ..numerics.distributions import chi_squared_tail, f_tail
from ..problem import Problem
from .candidate import Candidate

_ROWS = 2000
"""Enough to tell two families of curves apart."""
_SAME = 1e-7
_NOT_NESTED = "neither model is a special case of the other"


@dataclass(frozen=True)
class NestedTest:
    name: str
    """The statistic: F for squared error, and for classes or counts χ², of the likelihood ratio."""
    value: float
    freedom: tuple[int, ...]
    p_value: float
    exact: bool


def same_points(one: Fit, other: Fit) -> bool:
    """Whether they were fitted to the same y with the same error bars. Their inputs may differ."""
    these, those = one.data.columns, other.data.columns
    free = ("x", "sigma") if one.data.rule and one.data.rule == other.data.rule else ("x",)
    return these.keys() == those.keys() and all(
        np.array_equal(these[n], those[n]) for n in these if n not in free
    )


def nested_test(small: Candidate, large: Candidate) -> NestedTest:
    """Raises InputError, with the reason, where the test does not hold."""
    few, many = small.fit, large.fit
    if many.data.rule and many.data.sigma is not None and same_points(few, many):
        few = small.with_sigma(many.data.sigma).fit  # Sums of squares compare only under the same weights.
    test = _ratio_test(few, many)
    if not is_nested(small, large):
        raise InputError(_NOT_NESTED)
    return test


def shared_test(problem: Problem, name: str) -> NestedTest:
    """Whether a parameter that groups share is the same in them all. A small p says that it differs."""
    return _ratio_test(problem.solve(), problem.with_separate(name).solve())


def _ratio_test(few: Fit, many: Fit) -> NestedTest:
    """For fits that are known to be nested. F = (SSE₀ − SSE₁)/(k₁ − k₀) ÷ SSE₁/(n − k₁)."""
    if reason := _objection(few, many):
        raise InputError(reason)
    extra = many.rank - few.rank
    if not many.loss.noise.is_additive:
        ratio = max(2 * (many.log_likelihood - few.log_likelihood), 0)
        return NestedTest("χ²", ratio, (extra,), chi_squared_tail(ratio, extra), exact=False)
    if many.sse > few.sse * (1 + _SAME):
        raise InputError(_NOT_NESTED)
    f = max(few.sse / many.sse - 1, 0) * many.freedom / extra
    return NestedTest(
        "F",
        f,
        (extra, many.freedom),
        f_tail(f, extra, many.freedom),
        few.linear and many.linear and not many.nearest,
    )


def _objection(few: Fit, many: Fit) -> str:
    if not same_points(few, many):
        return "they were fitted to different points"
    if few.loss.noise.is_robust or many.loss.noise.is_robust:
        return "it rests on squared error"
    if few.loss.family != many.loss.family:
        return "their losses differ"
    if few.rank >= many.rank:
        return "they have equally many weights" if few.rank == many.rank else "the first model is the larger"
    if many.freedom <= 0 or many.passes_through_all:
        return "the larger model passes through every point"
    return few.why_not("aic") or many.why_not("aic") or many.fault


@all_or_nothing()
@np.errstate(all="ignore")
def is_nested(small: Candidate, large: Candidate) -> bool:
    """Whether `large` can draw whatever `small` can. It is tried on curves, so names do not matter."""
    few, many = small.fit, large.fit
    if many.linear:
        rows = np.random.default_rng(0).choice(few.rows, min(few.rows, _ROWS), replace=False)
        outputs, factors = few.loss.linked(few.model.predict(few.working, few.x[rows]))
        curves = np.column_stack([(few.model.slopes(few.working, few.x[rows]).T * factors).T, outputs])
        return _spans(many.model.slopes(many.working, many.x[rows]), curves)
    small, large = small.thinned(_ROWS), large.thinned(_ROWS)
    try:
        # The best curve alone could lie in the larger family by chance, so a second is tried.
        y, rng = small.fit.y, np.random.default_rng(0)
        jolt = 0.1 * (rng.permutation(y) - y)  # Which keeps y in its range.
        for curve in (small.fit.fitted, small.with_y(y + jolt).fit.fitted):
            if not length(large.with_y(curve).fit.fitted - curve) <= _SAME * length(y - y.mean()):
                return False
    except InputError:
        return False
    return True


def _spans(columns: Array, curves: Array) -> bool:
    if not np.isfinite(curves).all():
        return False
    left, values, _ = np.linalg.svd(
        columns / np.maximum(length(columns, axis=0), 1e-300), full_matrices=False
    )
    span = left[:, values > 1e-13]
    return bool(np.all(length(curves - span @ (span.T @ curves), axis=0) <= _SAME * length(curves, axis=0)))
