"""Link functions, as in a generalized linear model."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .errors import InputError
from .numerics.arrays import Array


class Link(NamedTuple):
    """η = g(μ), between the mean μ of y and a model's output η."""

    name: str
    """That of the inverse, which is also the browser's name for it."""
    apply: Callable[[Array], tuple[Array, Array, Array]]
    """g, g′ and g″ at μ. They are finite at the ends of its range, and NaN beyond."""
    inverse: Callable[[Array], Array]
    low: float
    high: float
    written: str
    """g, around `{}`."""
    mean: str = "value"
    """What μ is called."""
    ratio: str = ""
    """What exp(w) is called for a term's weight w, if that is a ratio."""

    @property
    def span(self) -> str:
        """The values that y can have."""
        return f"{self.low} or more" if math.isinf(self.high) else f"{self.low} to {self.high}"

    def outputs_for(self, means: Array) -> Array:
        """g(μ). A mean that no output gives lies infinitely far off."""
        return np.select([means <= self.low, means >= self.high], [-np.inf, np.inf], self.apply(means)[0])

    def check(self, y: Array, loss_name: str) -> None:
        if self is IDENTITY:
            return
        if not self.low <= y.min() <= y.max() <= self.high:
            outside = y.min() if y.min() < self.low else y.max()
            raise InputError(f"{loss_name} needs a y of {self.span}, but this y has {outside:g}.")
        if y.max() == self.low:
            raise InputError(f"{loss_name} needs a y above {self.low}, but these are all {self.low}.")


def identity_link(mean: Array) -> tuple[Array, Array, Array]:
    return mean, np.ones_like(mean), np.zeros_like(mean)


def log_link(mean: Array) -> tuple[Array, Array, Array]:
    mean = np.where(mean < 0, np.nan, np.maximum(mean, 1e-150))
    return np.log(mean), 1 / mean, -1 / mean**2


def logit_link(p: Array) -> tuple[Array, Array, Array]:
    p = np.where((p < 0) | (p > 1 + 1e-15), np.nan, np.clip(p, 1e-150, 1 - 2**-53))
    return np.log(p / (1 - p)), 1 / (p * (1 - p)), (2 * p - 1) / (p * (1 - p)) ** 2


def sigmoid(output: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(np.minimum(-output, 700))))


IDENTITY = Link("identity", identity_link, np.asarray, -math.inf, math.inf, "{}")
LOG = Link("exp", log_link, np.exp, 0, math.inf, "ln({})", ratio="rate ratio")
LOGIT = Link("logistic", logit_link, sigmoid, 0, 1, "logit({})", "probability", "odds ratio")
LINKS = {"": IDENTITY} | {link.name: link for link in (IDENTITY, LOG, LOGIT)}
