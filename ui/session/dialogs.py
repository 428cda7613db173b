"""The dialogs in which something is chosen. Each is worked out only while it is open."""

from collections.abc import Callable

from ui.session.session import Session
from ui.show.controls import button, dialog, holder, with_refusal
from ui.show.figures.chart import Spec
from ui.show.galleries import GALLERIES

OPEN_DIALOG = "dialog"
"""In `session.opened`: its name, and the visit during which it was opened."""


def _your_data(_: Session) -> Spec:
    new = [
        button("Empty chart", {"type": "empty"}, "No points and fresh settings, to click or type your own."),
        button("Generate points", {"type": "generate"}, "Random points around a curve of your choice."),
    ]
    items = [
        {"type": "upload", "field": "file", "label": "Upload a table or a scene file"},
        {"type": "paste", "label": "Cells copied from a spreadsheet, or any table as text"},
        holder("row", "", new),
    ]
    return dialog("Your data", items)


DIALOGS: dict[str, Callable[[Session], Spec]] = {
    "data": _your_data,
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
