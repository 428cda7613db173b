"""Formulas, compiled to a list of numpy operations."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Any

import numpy as np

from ..budget import charge
from ..numerics.arrays import Array

if TYPE_CHECKING:
    from .tree import Node

Values = Mapping[str, Any]
_USUAL = 0.8
"""The share of its `work` that a program takes on numbers of ordinary size."""


def parts_first(roots: Sequence["Node"]) -> list["Node"]:
    """Every node under `roots` once, each after its parts."""
    done: dict[Node, None] = {}
    waiting = list(roots)
    while waiting:
        if missing := [part for part in waiting[-1].parts if part not in done]:
            waiting += missing
        else:
            done[waiting.pop()] = None
    return list(done)


def stacked(results: Sequence[Any], shape: tuple[int, ...]) -> Array:
    """A program's results, some of which may be constant, as one array with the rows last."""
    out = np.empty((*shape[:-1], len(results), shape[-1]))
    charge(5 + len(results) / 2 + out.size / 800)
    for j, result in enumerate(results):
        out[..., j, :] = result
    return out


class Program:
    """Several formulas as one list of operations, in which whatever they share is worked out once."""

    def __init__(self, formulas: Sequence["Node"]) -> None:
        self.variables: dict[str, int] = {}
        self.operations: list[tuple[int, Callable[..., Any], list[int]]] = []
        self._work_per_value = self._work_per_call = self._work_on_numbers = 0.0
        self._slots: list[Any] = [] if formulas else [None]
        by_content: dict[tuple[Any, ...], int] = {}
        slot_of: dict[Node, int] = {}
        reads: dict[int, int] = {}  # For each slot, a bit for each variable that it depends on.
        for node in parts_first(formulas):
            symbol, parts = node.symbol, [slot_of[part] for part in node.parts]
            slot = slot_of[node] = by_content.setdefault((symbol, *parts), len(self._slots))
            if slot < len(self._slots):
                continue
            self._slots.append(None)
            reads[slot] = reduce(or_, map(reads.__getitem__, parts), 0)
            if not isinstance(symbol, str):
                self._slots[slot] = np.float64(symbol)
            elif not parts:
                self.variables[symbol], reads[slot] = slot, 1 << len(self.variables)
            else:
                function, work, overhead = node.operation
                self.operations.append((slot, function, parts))
                self._work_per_value += work
                self._work_per_call += overhead
                self._work_on_numbers += 0.45 if overhead == 1 else 0.65 * overhead
        self.results = [slot_of[formula] for formula in formulas]
        largest = max(range(len(formulas)), key=lambda at: reads[self.results[at]].bit_count(), default=0)
        self._reuse_slots()
        self._largest = self.results[largest] if formulas else 0
        """The result with the most variables, whose size stands for that of every operation."""

    def _reuse_slots(self) -> None:
        """A result takes the place of one that is no longer needed, so that the arrays stay in the cache."""
        last_use = {part: at for at, (_, _, parts) in enumerate(self.operations) for part in parts}
        moved: dict[int, int] = {}
        spare: list[int] = []
        for at, (slot, function, parts) in enumerate(self.operations):
            done = {part for part in parts if last_use[part] == at and part not in self.results}
            spare += [moved[part] for part in done if part in moved]
            moved[slot] = spare.pop() if spare else slot
            self.operations[at] = moved[slot], function, [moved.get(part, part) for part in parts]
        self.results = [moved.get(slot, slot) for slot in self.results]

    def work(self, values: float) -> float:
        """Roughly the microseconds that a call takes, where the variables hold so many values."""
        return self._work_per_call + values * self._work_per_value if values > 1 else self._work_on_numbers

    def __call__(self, values: Values) -> list[Any]:
        slots = self._slots.copy()
        for name, slot in self.variables.items():
            slots[slot] = values[name]
        for slot, function, parts in self.operations:
            if len(parts) == 2:  # On a few rows, unpacking would take as long as the arithmetic.
                slots[slot] = function(slots[parts[0]], slots[parts[1]])
            elif len(parts) == 1:
                slots[slot] = function(slots[parts[0]])
            else:
                slots[slot] = function(*[slots[part] for part in parts])
        charge(3 + _USUAL * self.work(getattr(slots[self._largest], "size", 1)))
        return [slots[slot] for slot in self.results]
