"""Reading the best fit backwards."""

import math
from dataclasses import dataclass

from ui.session.gesture import Gesture
from ui.session.session import Session
from ui.text.cells import read_cell


@dataclass(frozen=True)
class Inverse(Gesture):
    key = "inverse"
    texts: list[str]

    def apply(self, session: Session) -> None:
        """The old answer goes even if the new y is refused."""
        session.edit(session.scene.viewed(inverse=None))
        typed = "".join(self.texts[:1])
        y = read_cell(typed)
        if session.scene.loss.classifies and "%" in typed:  # A probability is a share, not a percentage.
            y /= 100
        if not math.isnan(y):
            session.edit(session.scene.viewed(inverse=y))
