"""A best fit, with its predictions and statistics."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import wraps

import numpy as np
from numpy.typing import ArrayLike

from .budget import Budget
from .data import error_bars
from .errors import InputError
from .inference import influence
from .inference.estimate import Estimate
from .inference.prediction import Crossing, crossings, error_bar_trend
from .inference.profile import profile
from .inference.quantities import CoefficientFunctions, Quantity, as_html, as_text, read_derived, table_of
from .inference.scores import MEAN_ABSOLUTE, ROOT_MEAN_SQUARE, score_for
from .inference.validity import NEED_COVARIANCE, first_objection
from .lazy import lazy
from .numerics.arrays import EPS, Array, length, numbers
from .numerics.distributions import chi_squared_tail, critical_t, f_tail, t_tails


def _where_valid(work: Callable[["Fit"], float]) -> Callable[["Fit"], float]:
    @wraps(work)
    def statistic(fit: "Fit") -> float:
        return math.nan if fit.why_not(work.__name__) else work(fit)

    return statistic


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Estimate):
    """A statistic that does not apply to this fit is NaN, and `why_not` gives the reason."""

    def why_not(self, statistic: str) -> str:
        """Why the statistic of this name, such as "aic", does not hold here. Empty if it does."""
        reason = first_objection(self, statistic)
        if not reason and statistic in NEED_COVARIANCE and not np.isfinite(self._uncertainty).all():
            return "the residuals are too few, or too much alike, to measure the noise"
        return reason

    @property
    def warnings(self) -> tuple[str, ...]:
        """What a reader of the coefficients must know, in whole sentences."""
        excess = self.dispersion
        if not (excess > 1.5 and chi_squared_tail(excess * self.freedom, self.freedom) < 0.001):
            return ()
        return (
            f"The counts scatter about the curve {math.sqrt(excess):.3g} times as much as chance alone would "
            "make them. The errors are too small by about that factor, or the model misses something.",
        )

    @property
    def no_errors_because(self) -> str:
        """Why standard errors, intervals and bands do not hold for this fit. Empty if they do."""
        return self.why_not("standard_errors")

    def _summary(self) -> tuple[str, list[list[str]], list[str]]:
        """A title, a table and notes."""
        title = f"Fit to {self.rows:,} {'point' if self.rows == 1 else 'points'} ({self.loss.name})"
        if not self.why_not("r_squared"):
            title += f", R² = {self.r_squared:.6g}"
        lacking = [f"No standard errors: {self.no_errors_because}."] if self.no_errors_because else []
        return title, table_of(self.quantities()), [*lacking, *self.warnings]

    def __repr__(self) -> str:
        return as_text(*self._summary())

    def _repr_html_(self) -> str:
        return as_html(*self._summary())

    # How well it fits

    @property
    @_where_valid
    def rmse(self) -> float:
        """In the units of y. With error bars, the mean is weighted by them."""
        return ROOT_MEAN_SQUARE.of(self)

    @property
    @_where_valid
    def mean_absolute_error(self) -> float:
        return MEAN_ABSOLUTE.of(self)

    @property
    @_where_valid
    def residual_sd(self) -> float:
        return math.sqrt(self.sse / self.freedom)

    @property
    @_where_valid
    def r_squared(self) -> float:
        """Measured from the mean of y or, without an intercept, from 0."""
        explained = 1 - (math.sqrt(self.sse) / self.total) ** 2
        return explained if abs(explained) > 8 * EPS else 0.0

    @property
    @_where_valid
    def adjusted_r_squared(self) -> float:
        return 1 - (1 - self.r_squared) * (self.rows - self.centred) / self.freedom

    @property
    @_where_valid
    def f_value(self) -> float:
        """Against the mean of y or, without an intercept, against 0."""
        gain = (self.total / math.sqrt(self.sse)) ** 2 - 1 if self.sse else math.inf
        return max(gain, 0) * self.freedom / (self.rank - self.centred)

    @property
    @_where_valid
    def f_p_value(self) -> float:
        return f_tail(self.f_value, self.rank - self.centred, self.freedom)

    @property
    @_where_valid
    def log_likelihood(self) -> float:
        return self.loss.noise.log_likelihood(self)

    @property
    def aic(self) -> float:
        """As in statsmodels, the size of the noise does not count as a parameter."""
        return 2 * self.rank - 2 * self.log_likelihood

    @property
    @_where_valid
    def aicc(self) -> float:
        return self.aic + 2 * self.rank * (self.rank + 1) / (self.freedom - 1)

    @property
    @_where_valid
    def chi_squared(self) -> float:
        return self.sse

    @property
    @_where_valid
    def reduced_chi_squared(self) -> float:
        return self.sse / self.freedom

    @property
    @_where_valid
    def chi_squared_p_value(self) -> float:
        return chi_squared_tail(self.sse, self.freedom)

    @property
    @_where_valid
    def accuracy(self) -> float:
        right = np.where(self.loss.linked(self.outputs)[0] > 0, self.y, 1 - self.y)
        return float(np.average(right, weights=self.data.totals))

    @property
    @_where_valid
    def deviance(self) -> float:
        """2·(the log-likelihood of a perfect fit − that of this one)."""
        each = self.loss.deviance(self.outputs, self.y)
        return float(np.average(each, weights=self.data.totals)) * self.rows * self.data.mean_total

    @property
    @_where_valid
    def dispersion(self) -> float:
        """Pearson's χ² over `freedom`. Well above 1, the counts scatter more than the errors allow for."""
        return float(length(self.loss.noise.scaled_residuals(self))) ** 2 / self.freedom

    @property
    @_where_valid
    def log_loss(self) -> float:
        return score_for([self.loss]).of(self)

    # How sure the coefficients are

    @lazy
    def _information(self) -> Array:
        return self.loss.noise.information(self)

    @lazy
    def _scatter(self) -> float:
        return self.loss.noise.scatter(self)

    @lazy
    def _uncertainty(self) -> Array:
        """Times its own transpose, the covariance of the working weights."""
        if first_objection(self, "covariance") or not np.diag(self._information).all():
            return np.full((self.size, 1), np.nan)
        return np.asarray(np.linalg.inv(self._information) * self.loss.noise.error_scale(self))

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

    def __getitem__(self, name: str) -> Quantity:
        """A coefficient, or one of the `derived` values."""
        names = [*self.labels, *self._derivations]
        if name not in names:
            raise InputError(f"There is no coefficient called {name}. This fit has {', '.join(names)}.")
        return self.quantities()[names.index(name)]

    def __contains__(self, name: object) -> bool:
        return name in (*self.labels, *self._derivations)

    def __iter__(self) -> Iterator[str]:
        return iter((*self.labels, *self._derivations))

    def derive(self, formula: str, name: str = "", level: float = 0.95) -> Quantity:
        """A formula in the coefficients, such as "tau*ln(2)", with the delta method's standard error."""
        return self._measured({name or formula: formula}, len(self.labels), level)[0]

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
        other_names = self.model.weight_names if self.linear else ()
        nodes = [read_derived(formula, self.labels, other_names) for formula in formulas.values()]
        functions = CoefficientFunctions(self.labels, self.coefficients, self.working, self._to_user, nodes)
        values, gradients = functions(np.tile(self.working, (functions.count, 1)), np.arange(functions.count))
        values[:size], errors = self.coefficients, length(gradients @ self._uncertainty)
        ends = values[:, None] + critical * errors[:, None] * [-1, 1]
        # The symmetric interval is the profile's for a weight of a basis, or where the error is slight.
        curved = (np.arange(len(values)) >= (size if self.linear else first)) & (
            errors > 1e-7 * np.abs(values)
        )
        curved &= np.isfinite(errors + values) & (not self.passes_through_all or self.noise_is_known)
        if len(which := np.flatnonzero(curved)):
            budget = budget or Budget.of("intervals")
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
        return (lambda *_: 1.0) if self.data.sigma is None else error_bar_trend(self, self.data.sigma)

    @np.errstate(all="ignore")
    def _output_margins(self, inputs: Array, level: float, check: bool, sigma: ArrayLike | None) -> Array:
        """Shape (2, rows): for the curve, and for a new point."""
        curve = length(self.model.slopes(self.working, inputs, check) @ self._uncertainty)
        if sigma is None:
            outputs = inputs if self.data.sigma is None else self.model.predict(self.working, inputs)
            point = self._scatter * self._error_bar_trend(inputs, outputs)
        else:  # A fit without error bars has no scale for one, so it is taken as it is.
            point = (1.0 if self.data.sigma is None else self._scatter) * error_bars(sigma, len(inputs))
        both = [curve, np.hypot(curve, math.nan if self.loss.link else point)]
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
        both = self._output_margins(inputs, level, check, sigma) * (
            math.nan if self.why_not("margins") else 1
        )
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
        margins = slope * self._output_margins(inputs, level, False, sigma)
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
        if reason := self.why_not("inverse"):
            raise InputError(f"x cannot be read from y: {reason}.")
        if (given := numbers(y, "y")).size != 1:
            raise InputError("x is read from one y at a time.")

        def linked(x: Array) -> tuple[Array, Array | float]:
            return self.loss.linked(self.model.predict(self.working, self.places(x, group)[0]))

        def margin(x: Array) -> Array:
            curve, point = self._output_margins(self.places(x, group)[0], level, False, sigma)
            return np.asarray(curve * linked(x)[1] if self.loss.link else point if measured else curve)

        return crossings(
            lambda x: linked(x)[0],
            margin,
            self.loss.output_for(float(given.item())),
            *self.extremes[:, 0].tolist(),
        )

    def error_of_x(self, x: float, group: ArrayLike | None = None) -> float:
        """The standard error of an x that `inverse` found: the error of the curve there, over its slope."""
        step = 1e-6 * (abs(x) or float(np.ptp(self.extremes)))
        inputs = self.places([x - step, x, x + step], group)[0]
        before, _, after = self.model.predict(self.working, inputs)
        error = length(self.model.slopes(self.working, inputs)[1] @ self._uncertainty)
        return float(error * 2 * step / abs(after - before)) if after != before else math.nan

    # How much each row matters

    @lazy
    def leverage(self) -> Array:
        if self.why_not("leverage"):
            return np.full(self.rows, np.nan)
        return influence.leverages(self, self._information, self.loss.noise.row_factors(self))

    @lazy
    def standardized_residuals(self) -> Array:
        """Each over its own standard deviation. NaN for a row that alone sets its fitted value."""
        if self.why_not("standardized_residuals") or not self._scatter:
            return np.full(self.rows, np.nan)
        return influence.standardized(self.loss.noise.scaled_residuals(self) / self._scatter, self.leverage)

    @lazy
    def cooks_distance(self) -> Array:
        if self.why_not("cooks_distance"):
            return np.full(self.rows, np.nan)
        return influence.cooks_distances(self.standardized_residuals, self.leverage, self.rank)
