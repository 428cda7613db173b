"""A tab's finding, with the buttons that act on it."""

from ui.show.figures.chart import Spec


def actions(finding: str, buttons: list[Spec], detail: str = "") -> Spec:
    return {"type": "actions", "text": finding, "detail": detail, "buttons": buttons}
