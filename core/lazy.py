"""A property that is worked out once."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from functools import cached_property as lazy
else:

    class lazy:
        """`functools.cached_property` without its lock. In Python 3.11 all instances share that lock, so one
        thread's long fit would hold up every other thread's."""

        def __init__(self, work: Callable[[Any], Any]) -> None:
            self.work, self.__doc__ = work, work.__doc__

        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            if instance is None:
                return self
            # An object that held itself, as its own sketch, would keep its rows until a full collection.
            if (value := self.work(instance)) is not instance:
                vars(instance)[self.work.__name__] = value
            return value


__all__ = ["lazy"]
