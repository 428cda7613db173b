"""A best fit, with its predictions and statistics."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from .budget import Budget
from .data import error_bars
from .errors import InputError
from .formula.names import MAX_PARAMETERS
from .inference.fit_statistics import FitStatistics
from .inference.inverse import BandedCurve, Crossing, Unknown
from .inference.prediction import error_bar_trend
from .inference.profile import profile
from .inference.quantities import (
    CoefficientFunctions,
    Quantity,
    aliases_of,
    as_html,
    as_text,
    read_derived,
    table_of,
)
from .lazy import lazy
from .link_functions import LINKS
from .numerics.arrays import EPS, Array, blocks, finite, length, numbers
from .numerics.distributions import chi_squared_tail, critical_t, t_tails
from .solvers.corner_solver import has_ties

if TYPE_CHECKING:
    from .inference.posterior import Posterior

_TIED = (
    "Other coefficients have exactly the same absolute error, so this fit is one of many. "
    "Squared error would choose one."
)
_FEW_TO_SPARE, _FEW_EVENTS = 18, 10
"""Rows beyond the rank for a robust loss, and events for each coefficient: see docs/accuracy.md."""
_ROUGH = 0.45
"""A rule's bar above this share of the curve, as for counts below 5, is itself too uncertain."""


@dataclass(frozen=True, eq=False, repr=False)
class Fit(FitStatistics):
    """To its statistics it adds how sure the coefficients and the curve are. It prints as a table."""

    @property
    def warnings(self) -> tuple[str, ...]:
        """What a reader of the coefficients must know, in whole sentences."""
        if self.loss.corner and not self.penalised and self._is_tied:
            return (_TIED,)
        excess = self.dispersion
        if not (excess > 1.5 and chi_squared_tail(excess * self.freedom, self.freedom) < 0.001):
            return ()
        return (
            f"The counts scatter about the curve {math.sqrt(excess):.3g} times as much as chance alone would "
            "make them. The errors are too small by about that factor, or the model misses something.",
        )

    @lazy
    def _is_tied(self) -> bool:
        if self.fault or self.rank < self.size:  # That is said elsewhere.
            return False
        weights = self.data.weighted(np.ones(self.rows))
        met = np.abs(self.residuals) <= 1e-9 * np.ptp(self.y) + 64 * EPS * np.abs(self.y)
        signs = np.where(met, 0, np.sign(self.residuals)) * weights
        pull = sum(
            signs[at] @ finite(self.model.slopes(self.working, self.x[at])) for at in blocks(self.rows)
        )
        corners = finite(self.model.slopes(self.working, self.x[met])) * weights[met, None]
        whiten = np.linalg.pinv(self.triangle, rcond=0)
        return has_ties(corners @ whiten, pull @ whiten)

    def _summary(self) -> tuple[str, list[list[str]], list[str]]:
        """A title, a table and notes."""
        title = f"Fit to {self.rows:,} {'point' if self.rows == 1 else 'points'} ({self.loss.name})"
        if not self.why_not("r_squared"):
            title += f", R² = {self.r_squared:.6g}"
        lacking = [f"No standard errors: {self.no_errors_because}."] if self.no_errors_because else []
        return title, table_of(self.quantities(), self.is_approximate()), [*lacking, *self.warnings]

    def __repr__(self) -> str:
        return as_text(*self._summary())

    def _repr_html_(self) -> str:
        return as_html(*self._summary())

    @property
    def posterior(self) -> "Posterior | None":
        """With ridge alone on a basis, and a smooth likelihood: the same fit, with ridge read as a prior."""
        return self._posterior

    @lazy
    def _posterior(self) -> "Posterior | None":
        from .inference.posterior import Posterior  # It is a Fit itself.

        return None if self.prior is None else Posterior.of(self, self.prior)

    # How sure the coefficients are

    @property
    def _to_user(self) -> Array:
        return self.model.to_user if self.to_user is None else self.to_user

    @lazy
    def _user_uncertainty(self) -> Array:
        return self._to_user @ self._uncertainty

    @lazy
    def standard_errors(self) -> Array:
        return length(self._user_uncertainty)

    @property
    @np.errstate(over="ignore")
    def covariance(self) -> Array:
        return self._user_uncertainty @ self._user_uncertainty.T

    def error_of(self, gradient: ArrayLike) -> float:
        """The standard error of a function of the coefficients that has this gradient in them."""
        if np.shape(gradient) != self.coefficients.shape:
            raise InputError(
                f"The gradient needs {len(self.coefficients)} numbers, one for each coefficient."
            )
        return float(length(np.asarray(gradient, dtype=np.float64) @ self._user_uncertainty))

    @property
    def _t_freedom(self) -> float:
        return math.inf if self.noise_is_known else max(self.freedom, 1)

    @property
    def statistic_name(self) -> str:
        """What `t_values` are called: "z" where the size of the noise need not be measured."""
        return "z" if math.isinf(self._t_freedom) else "t"

    def critical_value(self, level: float = 0.95) -> float:
        """How many standard errors an interval reaches to each side."""
        return critical_t(level, self._t_freedom)

    @lazy
    def t_values(self) -> Array:
        """Each coefficient over its standard error. NaN for a fixed one."""
        usable = (self.standard_errors > 0) & (not self.why_not("t_values"))
        return self.coefficients / np.where(usable, self.standard_errors, np.nan)

    @lazy
    def p_values(self) -> Array:
        return np.array([t_tails(t, self._t_freedom) for t in self.t_values.tolist()])

    def intervals(self, level: float = 0.95) -> Array:
        """A confidence interval (low, high) for each coefficient. For a formula it is the profile's."""
        return np.array([(each.low, each.high) for each in self.quantities(level)[: len(self.labels)]])

    def is_approximate(self, statistic: str = "intervals") -> bool:
        """Whether "intervals", the curve's "bands" or "inverse" (and a new point's band) may not be 95%."""
        if statistic not in ("intervals", "bands", "inverse"):
            raise InputError("Ask about intervals, bands or inverse.")
        if self.loss.noise.limits_pull:
            return bool(self.loss.corner) or statistic == "inverse" or self.freedom < _FEW_TO_SPARE
        if self.loss.link:
            share = float(np.average(self.y, weights=self.data.totals))
            rarer = min(share, 1 - share) if self.loss.gives_probability else share
            return rarer * self.rows * self.data.mean_total < _FEW_EVENTS * self.rank
        if statistic == "bands" and self.data.rule and self.data.rule.form.along == "y":
            sizes = np.ones(1) if self.data.logged else np.abs(self.fitted)
            return bool((self._scatter * np.asarray(self.data.sigma) > _ROUGH * sizes).any())
        return False

    def __getitem__(self, name: str) -> Quantity:
        """A coefficient, or one of the `derived` values."""
        names = [*self.labels, *self._derivations]
        if name not in names:
            raise InputError(f"There is no coefficient called {name}. This fit has {', '.join(names)}.")
        if not self.linear and self.size > MAX_PARAMETERS and name in self.labels:
            # With so many, as of groups, all the intervals would take long.
            return self.derive(f"`{name}`", name)._replace(formula=name)
        return self.quantities()[names.index(name)]

    def __contains__(self, name: object) -> bool:
        return name in (*self.labels, *self._derivations)

    def __iter__(self) -> Iterator[str]:
        return iter((*self.labels, *self._derivations))

    def derive(self, formula: str, name: str = "", level: float = 0.95) -> Quantity:
        """A formula in the coefficients, such as "tau*ln(2)", with the delta method's standard error."""
        return self.derive_all({name or formula: formula}, level)[0]

    def derive_all(
        self, formulas: Mapping[str, str], level: float = 0.95, budget: Budget | None = None
    ) -> tuple[Quantity, ...]:
        """Several, by name. An end that the budget does not reach is NaN."""
        return self._measured(formulas, len(self.labels), level, budget)

    @property
    def derived(self) -> tuple[Quantity, ...]:
        """The derived values of the named curve that this is a fit of, if any."""
        return self.quantities()[len(self.labels) :]

    def quantities(self, level: float = 0.95, budget: Budget | None = None) -> tuple[Quantity, ...]:
        """The coefficients and then the `derived` values. An end that the budget does not reach is NaN."""
        if level == 0.95 and budget is None:
            return self._quantities
        return self._measured(self._derivations, 0, level, budget)

    @lazy
    def _quantities(self) -> tuple[Quantity, ...]:
        return self._measured(self._derivations, 0, 0.95)

    @property
    def _derivations(self) -> Mapping[str, str]:
        """The formulas of the `derived` values, by name."""
        return {}

    @np.errstate(all="ignore")
    def _measured(
        self, formulas: Mapping[str, str], first: int, level: float, budget: Budget | None = None
    ) -> tuple[Quantity, ...]:
        """The coefficients from the `first` on, and then these formulas in them."""
        size, critical = len(self.labels), self.critical_value(level)
        aliases = aliases_of(self.model) if self.linear else {}
        nodes = read_derived(formulas, self.labels, aliases, self._derivations if first else {})
        functions = CoefficientFunctions(self.labels, self.coefficients, self.working, self._to_user, nodes)
        values, gradients = functions(np.tile(self.working, (functions.count, 1)), np.arange(functions.count))
        values[:size], errors = self.coefficients, length(gradients @ self._uncertainty)
        ends = values[:, None] + critical * errors[:, None] * [-1, 1]
        # The symmetric interval is the profile's for a weight of a basis, or where the error is slight.
        curved = np.arange(len(values)) >= (size if self.linear and not self.nearest else first)
        curved &= errors > 1e-9 * np.abs(values)
        curved &= np.isfinite(errors + values) & (not self.passes_through_all or self.noise_is_known)
        if len(which := np.flatnonzero(curved)):
            ends[which] = profile(self, self._information, functions, which, errors[which], critical, budget)
        names, texts = [*self.labels, *formulas], [*self.labels, *formulas.values()]
        rows = zip(names, texts, np.column_stack([values, errors, ends]).tolist(), strict=True)
        return tuple(Quantity(name, text, *numbers) for name, text, numbers in rows)[first:]

    @property
    @np.errstate(over="ignore")
    def odds_ratios(self) -> Array:
        if self.why_not("odds_ratios"):
            return np.full(len(self.coefficients), np.nan)
        return np.asarray(np.exp(self.coefficients))

    # How sure the curve is

    @lazy
    def _error_bar_trend(self) -> Callable[[Array, Array], Array | float]:
        if self.data.rule and not self.nearest:
            return self.data.bars_by_rule
        return (lambda *_: 1.0) if self.sigma is None else error_bar_trend(self, self.sigma)

    @np.errstate(all="ignore")
    def _output_margins(self, inputs: Array, level: float, check: bool, sigma: ArrayLike | None) -> Array:
        """Shape (2, rows): the curve's own, and that of a new point's noise."""
        curve = length(self.model.slopes(self.working, inputs, check) @ self._uncertainty)
        if sigma is None:
            outputs = inputs if self.sigma is None else self.model.predict(self.working, inputs)
            point = self._scatter * self._error_bar_trend(inputs, outputs)
        else:  # A fit without error bars has no scale for one, so it is taken as it is.
            point = (1.0 if self.sigma is None else self._scatter) * error_bars(sigma, len(inputs))
        both = np.broadcast_arrays(curve, math.nan if self.loss.link else point)
        return np.asarray(self.critical_value(level) * np.array(both))

    def margins(
        self,
        x: ArrayLike,
        level: float = 0.95,
        groups: ArrayLike | None = None,
        check: bool = True,
        sigma: ArrayLike | None = None,
    ) -> tuple[Array, Array]:
        """Half the width of the confidence band (for the curve) and the prediction band (for a point).

        `sigma` is the new point's error bar. By default it follows the trend of the rows' bars.
        """
        inputs, shape = self.places(x, groups)
        both = np.hypot.accumulate(self._output_margins(inputs, level, check, sigma))
        both *= math.nan if self.why_not("margins") else 1
        curve, point = both.reshape((2, *shape))
        return curve, point

    @np.errstate(all="ignore")
    def bands(
        self,
        x: ArrayLike,
        level: float = 0.95,
        groups: ArrayLike | None = None,
        sigma: ArrayLike | None = None,
    ) -> tuple[Array, Array]:
        """The (low, high) edges of those two bands. A probability or a mean count has only the first."""
        inputs, shape = self.places(x, groups)
        middle, slope = self.loss.linked(self.model.predict(self.working, inputs))
        margins = slope * np.hypot.accumulate(self._output_margins(inputs, level, False, sigma))
        edges = self.loss.family.predict(np.stack([middle - margins, middle + margins], axis=1))
        curve, point = edges.reshape((2, 2, *shape))
        return curve, point

    def inverse(
        self,
        y: float,
        level: float = 0.95,
        group: ArrayLike | None = None,
        measured: bool = True,
        sigma: float | None = None,
    ) -> list[Crossing]:
        """Each x at which the curve is y. A `measured` y has a point's noise, which widens the interval."""
        if (given := numbers(y, "y")).size != 1:
            raise InputError("x is read from one y at a time. For several, use inverses or unknowns.")
        self.loss.output_for(given.item())  # It says why no x can give this y.
        return self.inverses(given, level, group, measured, sigma)[0]

    def inverses(
        self,
        y: ArrayLike,
        level: float = 0.95,
        group: ArrayLike | None = None,
        measured: bool = True,
        sigma: float | None = None,
    ) -> list[list[Crossing]]:
        """`inverse` for each y of a list."""
        outputs = self._outputs_for(y)
        noise = np.full(len(outputs), float(measured and not self.loss.link))
        return self._banded(level, group, sigma).crossings(outputs, noise)

    @np.errstate(all="ignore")
    def unknowns(
        self,
        y: ArrayLike,
        level: float = 0.95,
        group: ArrayLike | None = None,
        repeats: ArrayLike = 1,
        sigma: ArrayLike | None = None,
    ) -> list[Unknown]:
        """One x for each sample, whose y is the mean of `repeats` measurements, or a share of so many trials.

        `sigma` is the error bar of one measurement. By default it follows the trend of the standards' bars.
        """
        outputs = self._outputs_for(y)
        if np.shape(repeats) not in ((), outputs.shape) or not np.all(numbers(repeats, "repeats") > 0):
            raise InputError("repeats must be one number above 0, or one for each y.")
        noise = (np.ones(len(outputs)) if sigma is None else error_bars(sigma, len(outputs))) / np.sqrt(
            repeats
        )
        if self.loss.link:  # The variance of η is one over its information.
            noise /= np.sqrt(self.loss.family.irls_weights(outputs, np.ravel(y)))
        return self._banded(level, group, None if sigma is None else 1.0).unknowns(outputs, noise)

    @np.errstate(all="ignore")
    def _outputs_for(self, y: ArrayLike) -> Array:
        """One that the link cannot give lies infinitely far off."""
        if reason := self.why_not("inverse"):
            raise InputError(f"x cannot be read from y: {reason}.")
        if not len(given := numbers(y, "y").ravel()):
            raise InputError("There is no y to read x from.")
        link = LINKS[self.loss.family.link]
        return np.select([given <= link.low, given >= link.high], [-np.inf, np.inf], link.apply(given)[0])

    def _banded(self, level: float, group: ArrayLike | None, sigma: float | None) -> BandedCurve:
        """On the scale of the link."""

        def linked(x: Array) -> tuple[Array, Array | float]:
            return self.loss.linked(self.model.predict(self.working, self.places(x, group)[0]))

        def margins(x: Array) -> Array:
            both = self._output_margins(self.places(x, group)[0], level, False, sigma)
            if self.loss.link:
                both[0], both[1] = both[0] * linked(x)[1], self.critical_value(level)
            return both

        return BandedCurve(lambda x: linked(x)[0], margins, *self.extremes[:, 0].tolist())

    def error_of_x(self, x: float, group: ArrayLike | None = None) -> float:
        """The standard error of an x that `inverse` found: the error of the curve there, over its slope."""
        step = 1e-6 * (abs(x) or float(np.ptp(self.extremes)))
        inputs = self.places([x - step, x, x + step], group)[0]
        before, _, after = self.model.predict(self.working, inputs)
        error = length(self.model.slopes(self.working, inputs)[1] @ self._uncertainty)
        return float(error * 2 * step / abs(after - before)) if after != before else math.nan
