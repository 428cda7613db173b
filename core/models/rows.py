"""The rows that a formula is fitted to, as contiguous columns by name, and samples of them to search on."""

from dataclasses import dataclass

import numpy as np

from ..lazy import lazy
from ..numerics.arrays import Array, Indices


@dataclass(frozen=True, eq=False)
class Rows:
    inputs: dict[str, Array]
    y: Array
    root: Array | None = None
    """The square root of each row's weight. None if all count alike."""

    def __len__(self) -> int:
        return int(self.y.shape[-1])

    @classmethod
    def stack(cls, parts: list["Rows"]) -> "Rows":
        """Other rows for each of a stack of guesses. The shorter are filled up with rows of weight 0."""
        places = np.arange(max(map(len, parts)))
        full = [part[places % len(part)].reweighted(np.where(places < len(part), 1.0, 0.0)) for part in parts]
        inputs = {name: np.array([part.inputs[name] for part in full]) for name in parts[0].inputs}
        return cls(inputs, np.array([part.y for part in full]), np.array([part.root for part in full]))

    def of_guesses(self, at: int | Indices) -> "Rows":
        """The rows of some of the guesses. Unless these are a stack, all have the same."""
        return self[at] if self.y.ndim > 1 else self

    def __getitem__(self, at: int | slice | Indices) -> "Rows":
        inputs = {name: values[at] for name, values in self.inputs.items()}
        return Rows(inputs, self.y[at], None if self.root is None else self.root[at])

    def weighted(self, values: Array) -> Array:
        if self.root is None:
            return values
        return values * (self.root[:, None] if values.ndim > self.root.ndim > 1 else self.root)

    def reweighted(self, root: Array) -> "Rows":
        return Rows(self.inputs, self.y, self.weighted(root))

    @lazy
    def total(self) -> float:
        """The weighted sum of the squares of y."""
        y = self.weighted(self.y)
        return float(np.vdot(y, y))

    @lazy
    def spread(self) -> float:
        """The weighted length of y about its mean. For a constant y, a small share of y itself."""
        about = self.weighted(self.y - self.y.mean())
        return float(np.sqrt(about @ about + 1e-10 * self.total)) or 1.0

    @property
    def rounding(self) -> float:
        """Squared errors below this are the rounding of y."""
        return 1e-27 * self.total

    @property
    def along(self) -> Array:
        """The first input."""
        return next(iter(self.inputs.values()), self.y)

    @lazy
    def ends(self) -> dict[str, Array]:
        """The lowest and the highest value of each input."""
        return {name: np.array([x.min(), x.max()]) for name, x in self.inputs.items()}

    def place(self, row: int) -> str:
        return (
            ", ".join(f"{name} = {x[row]:.10g}" for name, x in self.inputs.items() if name[0] != "#")
            or "every x"
        )

    def in_order(self) -> "Rows":
        return self[np.lexsort([self.y, self.along])]

    def thinned(self, count: int) -> "Rows":
        """One row from each of `count` stretches, at uneven places so that no wave is aliased."""
        if len(self) <= count:
            return self
        places = (np.arange(count) + np.random.default_rng(0).random(count)) * (len(self) / count)
        kept = places.astype(np.intp)
        return self[kept].reweighted(np.full(count, np.sqrt(len(self) / count)))

    def sketched(self, count: int) -> "Rows":
        """About `count` of these ordered rows, with weights that keep the squared error much the same.

        Rows that stand out from their surroundings are the likelier to be kept, so a narrow peak survives.
        """
        if len(self) <= count:
            return self
        stretch = len(self) // 12
        levels = np.median(self.y[: 12 * stretch].reshape(12, stretch), axis=1)
        misses = self.y - np.interp(np.arange(len(self)), (np.arange(12) + 0.5) * stretch, levels)
        misses = np.abs(self.weighted(misses))
        misses = (misses / (misses.max() or 1)) ** 2
        chances = np.minimum(count * (0.7 / len(self) + 0.3 * misses / (misses.sum() or 1)), 1)
        marks = np.arange(count) + np.random.default_rng(0).random(count)
        kept, times = np.unique(np.searchsorted(np.cumsum(chances), marks), return_counts=True)
        inside = kept < len(self)
        return self[kept[inside]].reweighted(np.sqrt(times[inside] / chances[kept[inside]]))
