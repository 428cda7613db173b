"""How sure a fit's coefficients are, and any formulas in them."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ..budget import Budget
from ..errors import InputError
from ..formula.names import MAX_PARAMETERS
from ..lazy import lazy
from ..numerics.arrays import Array, Flags, Indices, length
from ..numerics.distributions import critical_t, t_tails
from .diagnostics import least_signal
from .fit_statistics import FitStatistics
from .profile import Functions, profile
from .quantities import CoefficientFunctions, Quantity, aliases_of, read_derived

_FAINT = 3
"""A signal below this many critical values can be mimicked by noise, which no profile allows for."""


@dataclass(frozen=True, eq=False, repr=False)
class CoefficientEstimates(FitStatistics):
    """Errors, tests and intervals, by position and by name."""

    @property
    def _to_user(self) -> Array:
        return self.model.to_user if self.to_user is None else self.to_user

    @lazy
    def _user_uncertainty(self) -> Array:
        lost = np.array([label in self.undetermined_labels for label in self.labels])
        return np.where(lost[:, None], np.nan, self._to_user @ self._uncertainty)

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
        return self.loss.noise.is_approximate(self, statistic) or self._is_faint

    @lazy
    def _is_faint(self) -> bool:
        if self.linear or self.no_errors_because or not (scale := self.loss.noise.error_scale(self)):
            return False
        return least_signal(self, self._information / scale) < _FAINT * self.critical_value()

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

    def _other_minima(self, below: float) -> list[tuple[Array, float]]:
        """The working weights and the deviance of those that an interval must hold too."""
        return []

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
        lost = [label in self.undetermined_labels for label in self.labels]
        lost += [not self.undetermined_labels.isdisjoint(node.variables) for node in nodes]
        values[lost], errors[lost] = values[lost] if self.only_bounded else np.nan, np.nan
        ends = values[:, None] + critical * errors[:, None] * [-1, 1]
        # The symmetric interval is the profile's for a weight of a basis, or where the error is slight.
        curved = np.arange(len(values)) >= (size if self.linear and not self.nearest else first)
        curved &= errors > 1e-9 * np.abs(values)
        curved &= np.isfinite(errors + values) & (not self.passes_through_all or self.noise_is_known)
        if len(which := np.flatnonzero(curved)):
            information, budget = self._information, budget and budget.share()
            about = partial(profile, information, functions, which, errors[which], budget)
            ends[which] = about(self, critical)
            if len(rays := which[(which >= size) & (np.isinf(ends[which]).sum(axis=1) == 1)]):
                both = self._returns_from_infinity(functions, values, errors, ends, rays, budget, critical)
                ends[rays[both]] = -np.inf, np.inf
            for other, deviance in self._other_minima(critical**2):
                found = about(replace(self, working=other), math.sqrt(critical**2 - deviance))
                there = functions(np.tile(other, (len(which), 1)), which)[0]
                low, high = np.where(np.isnan(found), there[:, None], found).T  # At least the minimum itself.
                ends[which] = np.column_stack(
                    [np.minimum(ends[which, 0], low), np.maximum(ends[which, 1], high)]
                )
        names, texts = [*self.labels, *formulas], [*self.labels, *formulas.values()]
        rows = zip(names, texts, np.column_stack([values, errors, ends]).tolist(), strict=True)
        return tuple(Quantity(name, text, *numbers) for name, text, numbers in rows)[first:]

    def _returns_from_infinity(
        self,
        functions: Functions,
        values: Array,
        errors: Array,
        ends: Array,
        rays: Indices,
        budget: Budget | None,
        critical: float,
    ) -> Flags:
        """Whether each q with one infinite end has a second ray, as a ratio has if its divisor may be 0.

        With c just outside the first ray, 1/(q − c) then passes through 0.
        """
        side = np.where(ends[:, 1] == np.inf, 1, -1)
        outside = np.where(side > 0, ends[:, 0], ends[:, 1]) - side * errors

        def reciprocals(w: Array, which: Indices) -> tuple[Array, Array]:
            value, gradient = functions(w, which)
            inverse = side[which] / (value - outside[which])
            return inverse, -gradient * (side[which] * inverse**2)[:, None]

        scaled = (errors / (values - outside) ** 2)[rays]
        lows = profile(self._information, reciprocals, rays, scaled, budget, self, critical)[:, 0]
        return np.asarray(lows < -1e-4 * scaled)

    @property
    @np.errstate(over="ignore")
    def odds_ratios(self) -> Array:
        if self.why_not("odds_ratios"):
            return np.full(len(self.coefficients), np.nan)
        return np.asarray(np.exp(self.coefficients))
