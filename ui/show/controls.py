"""Controls, described once as data.

The stage draws them with web/controls/, and Streamlit's sidebar with its own widgets. Either way a change
comes back as a "set" or a "typed" gesture on the control's field.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ui.scene.fields import declaration, value_of
from ui.scene.scene import Scene
from ui.show.figures.chart import Spec
from ui.text.writing import cell_text

Picture = list[tuple[str, str]]
"""SVG paths from the back to the front, each after its look in web/styles/cards.css."""


class Refusal(NamedTuple):
    """Why the last change to a control was not made. What was typed stays in its box, to be mended."""

    field: str
    typed: str | None
    reason: str


def control(scene: Scene, field: str, choices: Mapping[Any, str] | None = None, **more: Any) -> Spec:
    """From the declaration of a field of the scene, such as "steps" or "view.relief"."""
    spec, value = declaration(scene, field), value_of(scene, field)
    if choices := choices or spec.choices:
        return choice(field, spec.label, value, choices, spec.help) | more
    described = choice(field, spec.label, value, {}, spec.help)
    if spec.kind is bool:
        described |= {"kind": "toggle"}
    elif spec.kind is int and spec.default is not None:
        described |= {"kind": "whole", "low": int(spec.low), "high": int(spec.high)}
    elif spec.kind is str:
        described |= {"kind": "text", "blank": ""}
    else:  # As text, since a box for numbers can show neither 1e-12 nor a blank well.
        numbers = value if isinstance(value, tuple) else () if value is None else (value,)
        described |= {"kind": "number", "value": ", ".join(map(cell_text, numbers)), "blank": "automatic"}
    return described | more


def choice(
    field: str, label: str, value: Any, choices: Mapping[Any, str], help: str = "", **more: Any
) -> Spec:
    """Its `kind` may also be "segments", which shows every choice, or "several", whose value is a list.

    With `inline` its label stands beside it, and with `bare` only a screen reader gets that.
    """
    described = {"type": "control", "kind": "choice", "field": field, "label": label, "help": help}
    return described | {"value": value, "choices": list(choices.items())} | more


def setting(field: str, value: Any) -> Spec:
    """The gesture that sets it."""
    return {"type": "set", "values": {field: value}}


def button(label: str, gesture: Spec, help: str = "", primary: bool = False) -> Spec:
    return {"type": "button", "label": label, "gesture": gesture, "help": help, "primary": primary}


def card(
    label: str,
    gesture: Spec,
    help: str = "",
    picture: Picture | None = None,
    chosen: bool = False,
    badge: str = "",
) -> Spec:
    """A button with a picture. In a dialog, pressing it closes that."""
    described = {"type": "card", "picture": picture or [], "chosen": chosen, "badge": badge}
    return button(label, gesture, help) | described


def dialog(title: str, items: list[Spec], lead: str = "") -> Spec:
    return {"title": title, "lead": lead, "items": items}


def text(words: str, tone: str = "plain") -> Spec:
    return {"type": "text", "text": words, "tone": tone}


def table(title: str, head: list[str], rows: list[list[str]]) -> Spec:
    return {"type": "table", "title": title, "head": head, "rows": rows}


def controls(*each: Spec) -> Spec:
    return {"type": "controls", "controls": list(each)}


def holder(kind: str, label: str, items: list[Spec]) -> Spec:
    """A "section" under a heading, a "row", a "fold" that opens in place, or a "gallery" of cards."""
    return {"type": kind, "label": label, "items": items}


def with_refusal(items: list[Spec], refusal: Refusal | None) -> list[Spec]:
    if refusal is None:
        return items
    marked = []
    for item in items:
        if "items" in item:
            item = item | {"items": with_refusal(item["items"], refusal)}
        elif item.get("field") == refusal.field:
            typed = {} if refusal.typed is None else {"value": refusal.typed}
            item = item | typed | {"refusal": refusal.reason}
        marked.append(item)
    return marked


def actions(text: str, buttons: list[Spec], detail: str = "") -> Spec:
    """A tab's conclusion, with the buttons that act on it."""
    return {"type": "actions", "text": text, "detail": detail, "buttons": buttons}
