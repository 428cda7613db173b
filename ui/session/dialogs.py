"""The dialogs in which something is chosen. Each is worked out only while it is open."""

from collections.abc import Callable

import numpy as np

from core.samples import Sample
from ui.session.session import Session
from ui.show.controls import card, dialog, holder, with_refusal
from ui.show.figures.chart import Spec
from ui.show.galleries import GALLERIES
from ui.show.picker import picker
from ui.show.thumbnails import dots

OPEN_DIALOG = "dialog"
"""In `session.opened`: its name, and the visit during which it was opened."""


def _your_data(session: Session) -> Spec:
    kinds = f"CSV, text, Excel or a scene file, up to {session.setup.most_file_bytes / 1e6:g} MB"
    bring = [
        {"type": "upload", "label": "Choose a file", "help": kinds},
        {"type": "paste", "label": "Or paste cells from a spreadsheet, or any table as text"},
    ]
    x, y = Sample().points()
    few = np.array([0.0, 1, 2.2, 3]), np.array([0.0, 1.5, 1.7, 3])
    make = [
        card(
            "Draw points",
            {"type": "empty"},
            "An empty chart, to click on or type into.",
            [("dots", dots(*few))],
        ),
        card(
            "Generate points",
            {"type": "generate"},
            "Noise around a curve of your choice.",
            [("dots", dots(x, y))],
        ),
    ]
    lead = "You can also drop a file, or paste a table, anywhere on the page."
    return dialog("Your data", [holder("row", "", bring), holder("gallery", "No table at hand?", make)], lead)


DIALOGS: dict[str, Callable[[Session], Spec]] = {
    "data": _your_data,
    "model": lambda session: picker(session.experiment()),
    "lessons": lambda _: GALLERIES["lessons"](),
    "examples": lambda _: GALLERIES["examples"](),
}


def open_dialog(session: Session) -> Spec | None:
    """None once another scene has been opened."""
    name, visits = session.opened.get(OPEN_DIALOG, ("", 0))
    if name not in DIALOGS or visits != session.visits:
        return None
    described = DIALOGS[name](session) | {"name": name}
    if session.refusal:
        described["items"] = with_refusal(described["items"], session.refusal)
    return described
