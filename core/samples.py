"""Seeded points around a known curve."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .descent import SEED
from .numerics.arrays import Array
from .settings import Configurable, declared, setting

_SHAPES: dict[str, tuple[str, Callable[[Array], Array]]] = {
    "line": ("Line", lambda x: 1 + 0.5 * x),
    "parabola": ("Parabola", lambda x: 0.4 * (x - 3.5) ** 2 - 1),
    "wave": ("Wave", lambda x: 2 * np.sin(x)),
    "fast-wave": ("Fast wave", lambda x: 2 * np.sin(2 * x)),
    "growth": ("Growth", lambda x: 0.2 * np.exp(0.5 * x)),
    "step": ("Step", lambda x: np.where(x > 3, 3.0, 0.0)),
}


@dataclass(frozen=True)
class Sample(Configurable):
    shape: str = setting(
        "wave",
        "Shape",
        "The curve that the points scatter around.",
        choices={key: name for key, (name, _) in _SHAPES.items()},
    )
    count: int = setting(30, "Count", "How many points.", low=1, high=1_000_000)
    noise: float = setting(0.3, "Noise", "The standard deviation of the scatter.", high=10)
    seed: int = declared(SEED)

    def truth(self, x: Array) -> Array:
        """The curve that the points scatter around."""
        return _SHAPES[self.shape][1](x)

    def points(self) -> tuple[Array, Array]:
        """One x from each equal slice of 0 to 6. Rounding makes the values the same on every machine."""
        rng = np.random.default_rng(self.seed)
        decimals = max(2, len(str(self.count)))
        x = np.round((np.arange(self.count) + rng.random(self.count)) * 6 / self.count, decimals)
        return x, np.round(self.truth(x) + self.noise * rng.standard_normal(self.count), 3) + 0.0
