"""The design matrix in blocks, for a loss that cannot be reduced to a triangle and must read every row."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from ..budget import Budget
from ..lazy import lazy
from ..numerics.arrays import Array, Flags, Indices, blocks

_BLOCK_CELLS = 65_536


def spend(budget: Budget, work: float) -> None:
    """How many steps a solver needs cannot be foreseen, so it is stopped when its budget runs out."""
    budget.require(
        work, "The exact minimum of this loss takes too long to find. Use fewer terms, or squared error."
    )


@dataclass(frozen=True, eq=False)
class DesignMatrix:
    """For weights v, row i costs weight[i] · value(v · columns[:, i], y[i])."""

    make: Callable[[slice | Indices], Array]
    """The columns at some rows, with shape (size, rows). The solvers want them roughly orthonormal."""
    size: int
    y: Array
    weight: Array | None = None
    most_kept: int = 4_200_000
    """A matrix with more numbers than this is made afresh for each pass, a block at a time."""
    budget: Budget = field(default_factory=Budget)

    def __len__(self) -> int:
        return len(self.y)

    @property
    def kept(self) -> bool:
        return len(self) * self.size <= self.most_kept

    @property
    def block(self) -> int:
        return min(max(_BLOCK_CELLS // max(self.size, 1), 2048), 8192)

    @lazy
    def kept_blocks(self) -> list[tuple[slice, Array]]:
        return list(self._fresh_blocks())

    def _fresh_blocks(self) -> Iterator[tuple[slice, Array]]:
        spend(self.budget, len(self) * self.size * (0.003 + self.size / 15_000))
        return ((rows, self.make(rows)) for rows in blocks(len(self), self.block))

    def blocks(self) -> Iterator[tuple[slice, Array]]:
        return iter(self.kept_blocks) if self.kept else self._fresh_blocks()

    def weighted(self, values: Array, rows: slice | Indices = slice(None)) -> Array:
        """`values`, whose last axis is `rows`, each times its row's weight."""
        return values if self.weight is None else values * self.weight[rows]

    def outputs(self, v: Array) -> Array:
        return np.concatenate([v @ columns for _, columns in self.blocks()])

    def sample(self, count: int) -> "DesignMatrix":
        """About `count` rows, one from each stretch of the table, weighted to stand for all of them."""
        stride = len(self) // count
        firsts = np.arange(0, len(self) - stride + 1, stride)
        chosen = firsts + np.random.default_rng(0).integers(stride, size=len(firsts))
        weight = self.weighted(np.full(len(chosen), len(self) / len(chosen)), chosen)
        return DesignMatrix(
            lambda rows: self.make(chosen[rows]), self.size, self.y[chosen], weight, budget=self.budget
        )


@dataclass(frozen=True, eq=False)
class Unknowns:
    """What a solver looks for: the z that minimises the rows' cost at v = to_rows z, plus the penalties."""

    to_rows: Array
    ridge: Array
    """The penalty is ½|ridge z|². It may have no rows."""
    lasso: Array
    """The penalty is lasso · |z|."""

    @classmethod
    def plain(cls, size: int) -> "Unknowns":
        return cls(np.eye(size), np.zeros((0, size)), np.zeros(size))

    @property
    def size(self) -> int:
        return len(self.lasso)

    @property
    def unpenalised(self) -> Flags:
        return np.asarray(~self.ridge.any(axis=0) & (self.lasso == 0))


def typical_size(values: Array) -> float:
    """The median size of the values that are not 0, which no outlier can move far. 1 if there are none."""
    sizes = np.abs(values[values != 0])
    return float(np.median(sizes[:: len(sizes) // 4096 + 1])) if len(sizes) else 1.0
