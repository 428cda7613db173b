"""One visitor's cache: the latest result of each piece of work, so a change redoes only what it affects."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

from core import InputError
from core.budget import ALLOWED, TooMuchWork, count_refusal, refusals, work_done

T = TypeVar("T")
_NEARLY_ALL = 0.8
"""Work that had this share of a reply to itself would get no further in another."""


class _Refused(NamedTuple):
    """Work that ends in a refusal may take as long as any other, so that is remembered too."""

    kind: type[InputError]
    reason: str


class Memo:
    """It holds one value a slot, so it is bounded, and it is freed with its visitor."""

    def __init__(self) -> None:
        self._slots: dict[Hashable, tuple[object, Any]] = {}
        self._drafts: set[Hashable] = set()
        self._latest: dict[Hashable, Any] = {}
        self._provisional: set[Hashable] = set()
        """The slots whose making, or some part of it, found the work used up by others."""

    def get(self, slot: Hashable, key: object, make: Callable[[], T]) -> T:
        if slot not in self._slots or self._slots[slot][0] != key:
            self._slots.pop(slot, None)  # Frees the old value before the new one is built.
            self._provisional.discard(slot)
            began, refused = work_done(), refusals()
            try:
                self._slots[slot] = key, make()
            except InputError as error:
                kind = TooMuchWork if isinstance(error, TooMuchWork) else InputError
                self._slots[slot] = key, _Refused(kind, str(error))
                raise
            finally:
                if refusals() > refused and work_done() - began <= _NEARLY_ALL * ALLOWED["reply"]:
                    self._provisional.add(slot)
        elif slot in self._provisional:
            count_refusal()  # Whatever is made from it is provisional too.
        value: T = self._slots[slot][1]
        if isinstance(value, _Refused):
            raise value.kind(value.reason)
        return value

    def drafted(self, slot: Hashable, key: object, make: Callable[[], T], rough: bool) -> T:
        """For work that `make` does only roughly while `rough`, as during a drag. It is redone afterwards."""
        if not rough and slot in self._drafts:
            self.forget(slot)

        def noted() -> T:
            self._drafts = self._drafts | {slot} if rough else self._drafts - {slot}
            return make()

        return self.get(slot, key, noted)

    def latest(self, slot: Hashable, key: object, make: Callable[[], T], stale: bool) -> T:
        """While `stale`, the last value will do, whatever it was made from. It outlives `clear`, so it must
        not hold a problem or its rows."""
        if not (stale and slot in self._latest):
            self._latest[slot] = self.get(slot, key, make)
        value: T = self._latest[slot]
        return value

    def last(self, slot: Hashable) -> Any:
        """What `latest` gave last, or None. It does no work."""
        return self._latest.get(slot)

    def branch(self) -> "Memo":
        """For trying something out: it starts with these results, and leaves them as they are."""
        other = Memo()
        other._slots, other._drafts = dict(self._slots), self._drafts
        other._provisional = set(self._provisional)
        return other

    def retry(self) -> None:
        """Forgets what is provisional."""
        while self._provisional:
            self.forget(self._provisional.pop())
        for _, value in self._slots.values():
            if isinstance(value, Memo):
                value.retry()

    def forget(self, slot: Hashable) -> None:
        self._slots.pop(slot, None)

    def clear(self) -> None:
        self._slots.clear()
