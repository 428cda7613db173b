"""The dialogs in which something is chosen. Each is worked out only while it is open."""

from collections.abc import Callable

from ui.session.session import Session
from ui.show.controls import with_refusal
from ui.show.figures.chart import Spec
from ui.show.galleries import GALLERIES, your_data
from ui.show.picker import picker

OPEN_DIALOG = "dialog"
"""In `session.opened`: its name, and the visit during which it was opened."""


DIALOGS: dict[str, Callable[[Session], Spec]] = {
    "data": lambda session: your_data(session.setup.most_file_bytes),
    "model": lambda session: picker(session.experiment()),
    "lessons": lambda _: GALLERIES["lessons"](),
    "examples": lambda _: GALLERIES["examples"](),
}


def open_dialog(session: Session) -> Spec | None:
    """None once another scene has been opened."""
    name, visits = session.opened.get(OPEN_DIALOG, ("", 0))
    if name not in DIALOGS or visits != session.visits:
        return None
    described = DIALOGS[name](session)
    return described | {"name": name, "items": with_refusal(described["items"], session.refusal)}
