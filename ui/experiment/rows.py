"""Which rows of a scene's points are fitted, tested and drawn."""

from dataclasses import dataclass

import numpy as np

from core import InputError
from core.lazy import lazy
from core.numerics.arrays import Array, Indices
from core.validation import split_rows
from ui.scene.points import MOST_DRAWN, Points


@dataclass(frozen=True, eq=False)
class Rows:
    """The complete rows of a table, split for training and testing."""

    points: Points
    train: Indices
    test: Indices

    def table(self, rows: Indices) -> tuple[Array, Array]:
        chosen = self.points.table if len(rows) == len(self.points) else self.points.table[rows]
        chosen.flags.writeable = False  # Which spares the core a copy.
        return chosen[:, :-1], chosen[:, -1]

    def training(self) -> tuple[Array, Array]:
        """The x and y to fit. Raises InputError if there are none."""
        if self.points.awaited:
            raise InputError(
                "This address does not hold its points: they were kept out of it for privacy or length. "
                "Upload the same file, or ask for a link with the data or a scene file."
            )
        if not len(self.train):
            raise InputError(
                "There are no points yet. Click the chart to add some, type them in, or upload a file."
            )
        return self.table(self.train)

    @lazy
    def drawn(self) -> Indices:
        """The rows that charts draw: all of them, or a fixed random sample."""
        every = np.union1d(self.train, self.test) if len(self.test) else self.train
        if len(every) <= MOST_DRAWN:
            return every
        return np.sort(np.random.default_rng(0).choice(every, MOST_DRAWN, replace=False))


def split(points: Points, test_share: float, seed: int) -> Rows:
    complete = points.usable
    if not (test_share and len(complete)):
        return Rows(points, complete, complete[:0])
    train, test = split_rows(len(complete), test_share, seed)
    return Rows(points, complete[train], complete[test])
