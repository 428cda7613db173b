"""How well a model fits, and how much each row matters."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..lazy import lazy
from ..numerics.arrays import EPS, Array, length
from ..numerics.distributions import chi_squared_tail, f_tail
from .diagnostics import LackOfFit, cooks_distances, lack_of_fit, leverages, standardized
from .estimate import Estimate
from .scores import MEAN_ABSOLUTE, ROOT_MEAN_SQUARE, score_for
from .validity import NEED_COVARIANCE, first_objection

if TYPE_CHECKING:
    from builtins import property as where_valid
else:

    def where_valid(work):
        """A property that is NaN where `why_not` objects to its name."""
        return property(lambda fit: math.nan if fit.why_not(work.__name__) else work(fit), doc=work.__doc__)


@dataclass(frozen=True, eq=False, repr=False)
class FitStatistics(Estimate):
    """A statistic that does not apply to this fit is NaN, and `why_not` gives the reason."""

    def why_not(self, statistic: str) -> str:
        """Why the statistic of this name, such as "aic", does not hold here. Empty if it does."""
        reason = first_objection(self, statistic)
        if not reason and statistic in NEED_COVARIANCE and not np.isfinite(self._uncertainty).all():
            return "the residuals are too few, or too much alike, to measure the noise"
        return reason

    @property
    def no_errors_because(self) -> str:
        """Why standard errors, intervals and bands do not hold for this fit. Empty if they do."""
        return self.why_not("standard_errors")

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

    # How well it fits

    @where_valid
    def rmse(self) -> float:
        """In the units of y. With error bars, the mean is weighted by them."""
        return ROOT_MEAN_SQUARE.of(self)

    @where_valid
    def mean_absolute_error(self) -> float:
        return MEAN_ABSOLUTE.of(self)

    @where_valid
    def residual_sd(self) -> float:
        return math.sqrt(self.sse / self.freedom)

    @where_valid
    def r_squared(self) -> float:
        """Measured from the mean of y or, without an intercept, from 0."""
        explained = 1 - (math.sqrt(self.sse) / self.total) ** 2
        return explained if abs(explained) > 8 * EPS else 0.0

    @where_valid
    def adjusted_r_squared(self) -> float:
        return 1 - (1 - self.r_squared) * (self.rows - self.centred) / self.freedom

    @where_valid
    def f_value(self) -> float:
        """Against the mean of y or, without an intercept, against 0."""
        gain = (self.total / math.sqrt(self.sse)) ** 2 - 1 if self.sse else math.inf
        return max(gain, 0) * self.freedom / (self.rank - self.centred)

    @where_valid
    def f_p_value(self) -> float:
        return f_tail(self.f_value, self.rank - self.centred, self.freedom)

    @property
    def lack_of_fit(self) -> LackOfFit:
        """The F test against the scatter of replicates. It is exact for a basis, and close for a formula."""
        if self.why_not("lack_of_fit"):
            return LackOfFit(math.nan, (0, 0), math.nan)
        return lack_of_fit(self.data.replicate_sets, self.residuals, self.data.weights, self.rank)

    @where_valid
    def log_likelihood(self) -> float:
        return self.loss.noise.log_likelihood(self)

    @property
    def aic(self) -> float:
        """As in statsmodels, the size of the noise does not count as a parameter."""
        return 2 * self.rank - 2 * self.log_likelihood

    @where_valid
    def aicc(self) -> float:
        return self.aic + 2 * self.rank * (self.rank + 1) / (self.freedom - 1)

    @where_valid
    def chi_squared(self) -> float:
        return self.sse

    @where_valid
    def reduced_chi_squared(self) -> float:
        return self.sse / self.freedom

    @where_valid
    def chi_squared_p_value(self) -> float:
        return chi_squared_tail(self.sse, self.freedom)

    @where_valid
    def accuracy(self) -> float:
        right = np.where(self.loss.linked(self.outputs)[0] > 0, self.y, 1 - self.y)
        return float(np.average(right, weights=self.data.totals))

    @where_valid
    def deviance(self) -> float:
        """2·(the log-likelihood of a perfect fit − that of this one)."""
        each = self.loss.deviance(self.outputs, self.y)
        return float(np.average(each, weights=self.data.totals)) * self.rows * self.data.mean_total

    @where_valid
    def dispersion(self) -> float:
        """Pearson's χ² over `freedom`. Well above 1, the counts scatter more than the errors allow for."""
        return float(length(self.loss.noise.scaled_residuals(self))) ** 2 / self.freedom

    @where_valid
    def log_loss(self) -> float:
        return score_for([self.loss]).of(self)

    # How much each row matters

    @lazy
    def leverage(self) -> Array:
        if self.why_not("leverage"):
            return np.full(self.rows, np.nan)
        return leverages(self, self._information, self.loss.noise.row_factors(self))

    @lazy
    def standardized_residuals(self) -> Array:
        """Each over its own standard deviation. NaN for a row that alone sets its fitted value."""
        if self.why_not("standardized_residuals") or not self._scatter:
            return np.full(self.rows, np.nan)
        return standardized(self.loss.noise.scaled_residuals(self) / self._scatter, self.leverage)

    @lazy
    def cooks_distance(self) -> Array:
        if self.why_not("cooks_distance"):
            return np.full(self.rows, np.nan)
        return cooks_distances(self.standardized_residuals, self.leverage, self.rank)
