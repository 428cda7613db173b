"""The bytes of a reply during a drag of the start, beside those that version 1 sent for the same drag."""

from collections.abc import Iterator
from statistics import median

import core
from benchmarks.results import Result
from core.samples import Sample
from ui.scene.examples import FIRST_VISIT
from ui.scene.points import sampled
from ui.scene.scene import Scene
from ui.session.reply import reply
from ui.session.session import Session

_DRAGS = {
    "the first screen": (FIRST_VISIT, 30, 35_643),
    "40 Gaussians": (Scene(sampled(Sample(count=100)), core.Gaussian(40)), 1, 337_556),
}
"""A scene, where the drag begins, and the size of the whole show that version 1 sent."""


def measure() -> Iterator[Result]:
    for name, (scene, across, before) in _DRAGS.items():
        session, sizes = Session(scene), []
        reply(session, {"sender": "page"})
        for move in range(1, 12):
            gesture = {"type": "start", "at": [across + move / 3, 2], "number": move}
            gesture |= {"drag": "one", "dragging": True, "whole": True}
            sizes.append(len(reply(session, {"sender": "page", "seen": move, "gestures": [gesture]})))
        now = median(sizes)
        measured = f"{before / now:.1f}x fewer ({now / 1000:.1f} KB against {before / 1000:.0f} KB)"
        yield (
            f"Bytes for a drag of the start, {name}",
            "5x fewer than version 1",
            measured,
            before >= 5 * now,
        )
