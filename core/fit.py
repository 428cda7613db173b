"""A best fit, with its predictions and statistics."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from .data import error_bars
from .error_rules import error_bar_trend
from .errors import InputError
from .inference.coefficients import CoefficientEstimates
from .inference.inverse import BandedCurve, Crossing, Unknown
from .inference.quantities import as_html, as_text, table_of
from .lazy import lazy
from .numerics.arrays import Array, length, numbers

if TYPE_CHECKING:
    from .inference.posterior import Posterior


@dataclass(frozen=True, eq=False, repr=False)
class Fit(CoefficientEstimates):
    """To its statistics it adds how sure the curve is. It prints as a table."""

    @property
    def warnings(self) -> tuple[str, ...]:
        """What a reader of the coefficients must know, in whole sentences."""
        return tuple(filter(None, [self.loss.noise.warning(self)]))

    def _summary(self) -> tuple[str, list[list[str]], list[str]]:
        """A title, a table and notes."""
        loss = self.loss.name.partition(" (")[0]
        title = f"Fit to {self.rows:,} {'point' if self.rows == 1 else 'points'} ({loss})"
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
        if self.prior is None:
            return None
        from .inference.posterior import Posterior  # It is a Fit itself.

        return Posterior.of(self, self.prior)

    # How sure the curve is

    @lazy
    def _error_bar_trend(self) -> Callable[[Array, Array], Array | float]:
        if self.data.rule and not self.nearest:
            return self.data.bars_by_rule
        if self.sigma is None:
            return lambda *_: 1.0
        return error_bar_trend(self.x, self.sigma, partial(self.model.predict, self.working))

    @np.errstate(all="ignore")
    def _output_margins(self, inputs: Array, level: float, check: bool, sigma: ArrayLike | None) -> Array:
        """Shape (2, rows): the curve's own, and that of a new point's noise."""
        curve = length(self.model.slopes(self.working, inputs, check) @ self._uncertainty)
        for group in self.undetermined:
            curve[inputs[:, -1] == self.group_labels.index(group)] = math.nan
        if not self.loss.noise.is_additive:  # Then its size goes by the point's own y: see `unknowns`.
            point: Array | float = self._scatter
        elif sigma is None:
            outputs = inputs if self.sigma is None else self.model.predict(self.working, inputs)
            point = self._scatter * self._error_bar_trend(inputs, outputs)
        else:  # A fit without error bars has no scale for one, so it is taken as it is.
            point = (1.0 if self.sigma is None else self._scatter) * error_bars(sigma, len(inputs))
        return np.asarray(self.critical_value(level) * np.array(np.broadcast_arrays(curve, point)))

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
        margins[1] *= 1 if self.loss.noise.is_additive else math.nan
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
        noise = np.full(len(outputs), float(measured and self.loss.noise.is_additive))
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
        noise = error_bars(1 if sigma is None else sigma, len(outputs)) / np.sqrt(repeats)
        noise *= self.loss.noise.of_measurements(self, outputs, np.ravel(y))
        return self._banded(level, group, None if sigma is None else 1.0).unknowns(outputs, noise)

    @np.errstate(all="ignore")
    def _outputs_for(self, y: ArrayLike) -> Array:
        """One that the link cannot give lies infinitely far off."""
        if reason := self.why_not("inverse"):
            raise InputError(f"x cannot be read from y: {reason}.")
        if not len(given := numbers(y, "y").ravel()):
            raise InputError("There is no y to read x from.")
        return self.loss.link_function.outputs_for(given)

    def _banded(self, level: float, group: ArrayLike | None, sigma: float | None) -> BandedCurve:
        """On the scale of the link."""

        def linked(x: Array) -> tuple[Array, Array | float]:
            return self.loss.linked(self.model.predict(self.working, self.places(x, group)[0]))

        def margins(x: Array) -> Array:
            both = self._output_margins(self.places(x, group)[0], level, False, sigma)
            both[0] *= linked(x)[1]
            return both

        return BandedCurve(lambda x: linked(x)[0], margins, *self.extremes[:, 0].tolist())

    @np.errstate(all="ignore")
    def error_of_x(self, x: float, group: ArrayLike | None = None) -> float:
        """The standard error of an x that `inverse` found: the error of the curve there, over its slope."""
        step = 1e-6 * (abs(x) or float(np.ptp(self.extremes)))
        inputs = self.places([x - step, x, x + step], group)[0]
        before, _, after = self.model.predict(self.working, inputs)
        error = length(self.model.slopes(self.working, inputs)[1] @ self._uncertainty)
        return float(error * 2 * step / abs(after - before)) if after != before else math.nan
