"""Reports on work that turns out to be long."""

import time
from collections.abc import Callable

from core.numerics.arrays import Progress
from ui.experiment.kinds import Reporter

_QUIET_SECONDS, _EVERY_SECONDS = 0.25, 0.1


def now_and_then(tell: Callable[[str, float], object], pause: Callable[[], None] = lambda: None) -> Reporter:
    """`tell` gets what is being done and the share of it. It may raise, to drop the work for a newer edit.

    `pause` is called at every chance, so that a host can let other work go first.
    """
    due = time.monotonic() + _QUIET_SECONDS

    def report(work: str) -> Progress:
        def progress(share: float) -> None:
            nonlocal due
            pause()
            if time.monotonic() >= due:
                tell(f"{work}…", min(max(share, 0.0), 1.0))
                due = time.monotonic() + _EVERY_SECONDS

        return progress

    return report
