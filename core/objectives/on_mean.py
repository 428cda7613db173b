"""A loss as a function of the mean of y, for a model that gives that mean itself, as a formula does."""

from collections.abc import Callable
from dataclasses import dataclass

from ..inference.noise import Noise
from ..lazy import lazy
from ..link_functions import IDENTITY
from ..losses import Loss
from ..numerics.arrays import Array


def on_mean(loss: Loss) -> Loss:
    return loss if loss.family is not loss or loss.link_function is IDENTITY else OnMean(loss)


@dataclass(frozen=True)
class OnMean(Loss):
    """ℓ(g(μ), y): a loss that has a link g, for a model whose output is the mean μ."""

    inner: Loss
    link = "identity"

    def __getattr__(self, name: str) -> str:
        if name not in ("key", "name", "idea"):
            raise AttributeError(name)
        return str(getattr(self.inner, name))

    @property
    def family(self) -> Loss:
        return self.inner

    @property
    def score_name(self) -> str:
        return self.inner.score_name

    @property
    def noise(self) -> Noise:
        return self.inner.noise

    @lazy
    def link_at(self) -> Callable[[Array], tuple[Array, Array, Array]]:
        return self.link_function.apply

    def linked(self, output: Array) -> tuple[Array, Array | float]:
        return self.link_at(output)[:2]

    def value(self, output: Array, y: Array) -> Array:
        return self.inner.value(self.link_at(output)[0], y)

    def slope(self, output: Array, y: Array) -> Array:
        eta, first, _ = self.link_at(output)
        return self.inner.slope(eta, y) * first

    def curvature(self, output: Array, y: Array) -> Array:
        eta, first, second = self.link_at(output)
        return self.inner.curvature(eta, y) * first * first + self.inner.slope(eta, y) * second

    def irls_weights(self, output: Array, y: Array) -> Array:
        eta, first, _ = self.link_at(output)
        return self.inner.irls_weights(eta, y) * first * first

    def deviance(self, output: Array, y: Array) -> Array:
        return self.inner.deviance(self.link_at(output)[0], y)

    def score(self, output: Array, y: Array) -> Array:
        return self.inner.score(self.link_at(output)[0], y)
