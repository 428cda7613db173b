"""A tab's conclusion, with the buttons that act on it."""

from ui.show.figures.chart import Spec


def actions(text: str, buttons: list[Spec], detail: str = "") -> Spec:
    return {"type": "actions", "text": text, "detail": detail, "buttons": buttons}
