"""Which group each row is in. A model with groups takes the group's number as its last input."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..bases import MAX_WEIGHTS
from ..errors import InputError
from ..numerics.arrays import Array, Indices


@dataclass(frozen=True, eq=False)
class Groups:
    codes: Indices
    """Each row's place in `labels`."""
    labels: tuple[object, ...]
    name: str = "group"

    @classmethod
    def of(cls, groups: "Groups | ArrayLike") -> "Groups":
        """From a number or a text for each row. The groups are put in sorted order."""
        if isinstance(groups, Groups):
            return groups
        try:
            given = np.asarray(groups)
            labels, codes = np.unique(given, return_inverse=True)
            usable = given.ndim == 1 and all(label is not None and label == label for label in labels)
        except (TypeError, ValueError):
            usable = False
        if not usable:
            raise InputError("groups must hold a number, or else a text, for each row, with none missing.")
        if len(labels) > MAX_WEIGHTS:
            raise InputError(f"There are {len(labels):,} groups; the limit is {MAX_WEIGHTS} weights in all.")
        return cls(codes, tuple(labels.tolist()))

    def appended_to(self, x: Array) -> Array:
        if len(self.codes) != len(x):
            raise InputError(f"x has {len(x)} rows but groups has {len(self.codes)}.")
        return np.column_stack([x, self.codes])


def in_each_group(x: Array, count: int) -> list[Array]:
    """The places `x` as a model takes them: once for each of its `count` groups, or as they are for none."""
    return [np.column_stack([x, np.full(len(x), group)]) for group in range(count)] or [x]
