"""Profile intervals (Bates and Watts, 1988, chapter 6), for any function q of the weights w.

With the deviance D(w) = 2 (ln L(ŵ) − ln L(w)), which is (SSE(w) − SSE(ŵ)) / s² for squared error, the
profile of q is τ(v) = √min{D(w) : q(w) = v}. Its interval reaches out from q(ŵ) until τ is the critical t.

Every end is one row of the arrays here. Each aims at a v, refits the weights there by Levenberg-Marquardt
steps that hold q = v, and chooses its next v by the secant through its last two values of τ.
"""

from collections.abc import Callable

import numpy as np

from ..budget import Budget, charge
from ..models.formula import FormulaModel, named_inputs
from ..models.rows import Rows
from ..numerics.arrays import OVERFLOW, Array, Flags, Indices, finite, length
from ..solvers.search.polish import active_bounds
from ..solvers.search.projection import EXACT, Projection
from .deviance import Deviance, in_blocks, row_work
from .estimate import Estimate

Functions = Callable[[Array, Indices], tuple[Array, Array]]
"""From a stack of weights, and which function is meant at each, to their values and gradients."""

_TOLERANCE = 1e-5
"""How near τ must come to t. A last secant step gains about as many digits again."""
_NARROWEST = 1e-7
"""In standard errors. An end that can take no longer step has met a bound, or the edge of the domain."""
_FAR, _FURTHEST = 30, 1e9
"""There is no limit if τ has levelled off beyond so many standard errors, or powers of ten in a weight; or if
it is still short of t at the furthest."""
_RAN_OFF = 3
"""At an end with no limit, a weight that has grown by this factor is on its way to infinity."""
_STEPS_AT_ONE_VALUE, _MOST_STEPS, _USUAL_STEPS, _FEWEST_STEPS = 8, 300, 12, 4
_FEWEST_ROWS = 200
_MOST_WEIGHTS_AT_ONCE = 360
"""A large model's ends take turns, so that a budget finishes some of them."""


def _without_mirror_images(deviance: Deviance, errors: Array) -> Array | None:
    """The model's limits, and 0 for a weight whose sign changes nothing, as that of a peak's width."""
    w, model = deviance.fit.working, deviance.fit.model
    if not isinstance(model, FormulaModel):
        return model.limits
    even = ~model.multiples & (np.abs(w) > 0.01 * errors)  # The sign of next to nothing says nothing.
    if model.curve.waves and model.limits is None and not model.groups:
        # A frequency's sign is made up for by its phase and amplitude, which a projection solves for.
        rows = Rows(named_inputs(deviance.x, model.columns, 0), model.values(w, deviance.x))
        projection, misses = Projection(model.curve), np.full(len(w), np.inf)
        flipped = model.parameters(w - 2 * np.diag(w))[np.ix_(projection.places, projection.places)]
        misses[projection.places] = projection.errors(flipped, rows) if len(flipped) else []
        even &= misses <= EXACT * rows.rounding
    elif even.any():
        even[even] = np.abs(deviance(w - 2 * np.diag(w)[even])) < _TOLERANCE**2
    if not even.any():
        return model.limits
    limits = np.outer([-np.inf, np.inf], np.ones(len(w))) if model.limits is None else model.limits.copy()
    limits[1 * (w[even] < 0), even] = 0
    return limits


class _Refit:
    """Steps that lower D while they bring q to a target."""

    def __init__(self, deviance: Deviance, functions: Functions, sizes: Array) -> None:
        self.deviance, self.functions, self.sizes = deviance, functions, sizes
        self.limits = _without_mirror_images(deviance, sizes)

    def step(self, w: Array, which: Indices, target: Array, now: Array) -> tuple[Array, Array]:
        """The best weights found from `w`, where D is `now`, and D at those. Infinite if none reach it."""
        (value, gradient), (lengths, steps) = self.functions(w, which), self.deviance.steps_at(w)
        # Damping is relative to each column's length, and keeps a weight with no effect near its own size.
        unit = 1 / np.maximum(lengths, 1 / (np.abs(w) + self.sizes))
        moves, across, rise = steps(finite(gradient), target - value, unit)
        if self.limits is not None:
            low, high = self.limits + np.outer([1, -1], 5 * _NARROWEST * self.sizes)  # As good as on it.
            outward = ((w <= low) & (moves[:, 0] < 0)) | ((w >= high) & (moves[:, 0] > 0))
            if outward.any():
                unit = unit * ~outward
                moves, across, rise = steps(finite(gradient), target - value, unit)
        best, costs = self._best(w[:, None] + moves[:, :1], across[:, :1], which, target)
        # The Gauss-Newton step will do where D changes much as its model says.
        again = ~(costs - now - rise <= np.abs(rise) / 2 + _TOLERANCE**2)
        if again.any():
            start, moves, across = w[again, None], moves[again], across[again]
            # Valleys such as that of A and k in A·exp(k·x) are straighter in the logarithms of the weights.
            shares = finite(moves / start)
            scaled = start * np.exp(shares) + moves * (start == 0)
            largest = np.abs(shares) == np.abs(shares).max(axis=-1, keepdims=True)
            tried = np.hstack([start + moves, scaled, np.where(largest, scaled, start + moves)])
            best[again], costs[again] = self._best(
                tried, np.tile(across, (3, 1)), which[again], target[again]
            )
        return best, costs

    def _best(self, tried: Array, across: Array, which: Indices, target: Array) -> tuple[Array, Array]:
        """Each end's best candidate, once Newton's method has moved them all `across` to q = target."""
        ends, count, size = tried.shape
        w, across = tried.reshape(-1, size), across.reshape(-1, size)
        which, target = np.repeat(which, count), np.repeat(target, count)
        for left in range(5, -1, -1):
            w = w if self.limits is None else np.clip(w, *self.limits)
            value, gradient = self.functions(w, which)
            slack = finite(np.abs(gradient)) @ self.sizes * _NARROWEST / 100 + 1e-14 * np.abs(target)
            off = np.abs(target - value) > np.minimum(slack, 1e-7 * np.abs(target) + slack / 1e4)
            if not (left and off.any()):
                break
            way = across
            if self.limits is not None:  # A weight that has met its bound leaves the rest to the others.
                move = across * ((target - value) * np.vecdot(gradient, across))[:, None]
                way = across * ~active_bounds(w, move, *self.limits)
            w = w + way * finite((target - value) / np.vecdot(gradient, way))[:, None]
        costs = np.where(off | np.isnan(value), np.inf, self.deviance(w)).reshape(ends, count)
        at = np.arange(ends), costs.argmin(axis=1)
        return w.reshape(tried.shape)[at], costs[at]


class _End:
    """The search for one end. A distance is measured from q(ŵ) toward that end, in standard errors."""

    def __init__(self, w: Array, critical: float, to_zero: float) -> None:
        self.waypoint = 0.9 * to_zero if to_zero > 0.05 else np.inf
        """No step passes this untried: beyond q = 0 may lie the same curves again, as with a Hill slope."""
        self.critical, self.distance, self.stride = critical, min(critical, self.waypoint), critical
        self.inside = w, 0.0, 0.0
        """The furthest weights known to be in the interval, with their distance and their τ."""
        self.best, self.last = w, (0.0, 0.0)
        self.found, self.blocked = np.nan, False

    def aim(self, w: Array, deviance: float) -> Array:
        """Take the refit at `distance`. Choose the next distance, and the weights to start from."""
        t, here, (before, tau_before) = self.critical, self.distance, self.last
        tau = min(max(deviance, 0) ** 0.5, 3 * t)
        slope = (tau - tau_before) / (here - before) if here != before else 0.0
        secant = here + (t - tau) / slope if slope > 0 else np.inf
        self.last, step = (here, tau), here - self.inside[1]
        if abs(tau - t) <= _TOLERANCE * t:
            self.found = secant if abs(secant - here) < 1e-2 * here else here
        elif tau < t:
            level = step > here / 2 and slope * here < (t - tau) / 50
            far = here > _FAR or finite(np.abs(np.log10(np.abs(w / self.best)))).max() > _FAR
            if here > _FURTHEST or (far and level):
                self.found = np.inf
            if tau_before < t:  # A failure further out may have come from too long a step.
                self.stride = max(self.stride, 3 * step)
            self.inside = w, here, tau
            self.distance = min(secant, here + self.stride, self.waypoint if here < self.waypoint else np.inf)
        else:
            self.stride = step / (3 if tau > 2 * t else 1.5)
            near = self.inside[1] < secant < here and tau <= 2 * t
            self.distance = secant if near else self.inside[1] + step / (3 if tau > 2 * t else 2)
            if step < _NARROWEST:
                self.found, self.blocked = self.inside[1], True
            if near:
                return w
        return self.inside[0]


@np.errstate(all="ignore")
def profile(
    information: Array,
    functions: Functions,
    which: Indices,
    errors: Array,
    budget: Budget | None,
    fit: Estimate,
    critical: float,
) -> Array:
    """(low, high) for the functions `which`, given their standard errors.

    An end that does not exist is infinite, and one that is not found is NaN. Without a budget, the
    rows are sampled as under the usual one, but every end is sought.
    """
    for_rows, budget = budget or Budget.of("intervals"), budget or Budget()
    if not budget.left:
        return np.full((len(which), 2), np.nan)
    which, errors = np.repeat(which, 2), np.repeat(errors, 2)
    values, gradients = functions(np.tile(fit.working, (len(which), 1)), which)
    width = len(blocks[1].own.names) if (blocks := in_blocks(fit)) else fit.size
    work = row_work(fit, width)
    most_rows = for_rows.count(2 * _USUAL_STEPS * len(which) * work, max(_FEWEST_ROWS, 8 * fit.size))
    each, at_once = 20 + work * min(fit.rows, most_rows), max(_MOST_WEIGHTS_AT_ONCE // width, 2)
    if not budget.covers(_FEWEST_STEPS * min(len(which), at_once) * each):
        return np.full((len(which) // 2, 2), np.nan)
    with budget.paused():
        deviance = Deviance(fit, information, most_rows)
    uncertainty = np.linalg.pinv(deviance.triangle, rcond=0).astype(np.float64)
    # A sample of the rows has errors of its own. Its t is scaled to give the errors of them all.
    criticals = critical * errors / length(gradients @ uncertainty)
    units = np.tile([-1, 1], len(which) // 2) * errors * critical / criticals
    refit = _Refit(deviance, functions, length(uncertainty))
    ends = [_End(fit.working, *each) for each in np.column_stack([criticals, -values / units]).tolist()]
    w, costs, steps = np.tile(fit.working, (len(ends), 1)), np.zeros(len(ends)), np.zeros(len(ends))
    taken = np.zeros(len(ends))
    while budget.left:
        open_ = np.flatnonzero(np.isnan([end.found for end in ends]) & (taken < _MOST_STEPS))
        if not len(open_ := open_[:at_once]):
            break
        taken[open_] += 1
        charge(400 + 20 * len(open_))
        targets = values[open_] + units[open_] * [ends[at].distance for at in open_]
        moved, lower = refit.step(w[open_], which[open_], targets, costs[open_])
        gain = np.where(steps[open_] > 0, costs[open_] - lower, np.inf)
        w[open_[gain > 0]], costs[open_[gain > 0]] = moved[gain > 0], lower[gain > 0]
        steps[open_] += 1
        # The further D is from t², the less exactly it needs to be known.
        slight = gain < np.abs(costs[open_] - criticals[open_] ** 2) / 100 + _TOLERANCE / 100
        for at in open_[slight | np.isinf(lower) | (steps[open_] == _STEPS_AT_ONE_VALUE)]:
            refitted = w[at].copy()
            w[at], steps[at] = (start := ends[at].aim(refitted, float(costs[at]))), 0
            costs[at] = costs[at] if start is refitted else ends[at].inside[2] ** 2
    found = values + units * [end.found for end in ends]
    furthest, blocked = np.array([end.inside[0] for end in ends]), np.array([end.blocked for end in ends])
    if blocked.any():
        found[blocked] = _at_edge(refit, furthest[blocked], which[blocked], units[blocked])
    if len(at := np.flatnonzero(np.isinf(found))):
        back = at[_comes_back(refit, furthest[at], which[at], criticals[at])]
        found[back ^ 1] = -found[back]  # The other end of the same interval.
        if refit.limits is not None:  # Where q is linear, it can go no further than its weights.
            room = np.where(gradients * units[:, None] > 0, *refit.limits[::-1]) - fit.working
            stop = values + np.where(gradients == 0, 0, gradients * room).sum(axis=1)
            is_linear = (functions(furthest, which)[1] == gradients).all(axis=1)
            found = np.where(np.isinf(found) & is_linear, stop, found)
    return np.asarray(found.reshape(-1, 2))


def _comes_back(refit: _Refit, w: Array, which: Indices, criticals: Array) -> Flags:
    """Whether each interval that runs off through `w` goes on from the opposite infinity.

    Points that are nearly straight allow a Km of +1000 as well as one of −1000. As in `canonical`, a
    nonlinear parameter is taken to be positive rather than negative, so only a negative one is followed.
    """
    fit = refit.deviance.fit
    ran_off = w / fit.working > _RAN_OFF
    back = np.asarray((ran_off & (fit.working < 0) & ~fit.model.multiples).any(axis=1))
    if back.any():
        left, w, which = w[back], np.where(ran_off, -w, w)[back], which[back]
        values, costs = refit.functions(w, which)[0], refit.deviance(w)
        for _ in range(_STEPS_AT_ONE_VALUE // 2):
            w, costs = refit.step(w, which, values, costs)
        back[back] = (costs < criticals[back] ** 2) & (values * refit.functions(left, which)[0] < 0)
    return back


def _at_edge(refit: _Refit, w: Array, which: Indices, units: Array) -> Array:
    """Ends that stopped just short of 0, or of a bound on their weight, are put exactly there.

    One that stopped only because a weight would overflow is no limit.
    """
    near = 10 * _NARROWEST
    for bound in () if refit.limits is None else refit.limits:
        w = np.where(np.abs(w - bound) < near * refit.sizes, bound, w)
    found = refit.functions(w, which)[0]
    overflows = (np.abs(w) > OVERFLOW).any(axis=1)
    return np.where(overflows, units * np.inf, np.where(np.abs(found) < near * np.abs(units), 0.0, found))
