"""One visitor's cache: the latest result of each piece of work, so a change redoes only what it affects."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    """It holds one value a slot, so it is bounded, and it is freed with its visitor."""

    def __init__(self) -> None:
        self._slots: dict[Hashable, tuple[object, Any]] = {}

    def get(self, slot: Hashable, key: object, make: Callable[[], T]) -> T:
        if slot not in self._slots or self._slots[slot][0] != key:
            self._slots.pop(slot, None)  # Frees the old value before the new one is built.
            self._slots[slot] = key, make()
        value: T = self._slots[slot][1]
        return value

    def forget(self, slot: Hashable) -> None:
        self._slots.pop(slot, None)

    def clear(self) -> None:
        self._slots.clear()
