"""Draws a description of controls (ui/show/controls.py) with Streamlit's widgets, which send gestures."""

import html
import re
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any
from urllib.parse import quote

import streamlit as st

from ui.server.host import visitor
from ui.show.figures.chart import Spec

_CARD = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 96 48" fill="none" stroke="#2f8fcb" '
    'stroke-width="2.5" stroke-linejoin="round" stroke-linecap="round">{}</svg>'
)
_DOTS = 'stroke="#8994a3" stroke-width="4"'


def as_typed(text: str) -> str:
    """Text that Streamlit's Markdown leaves alone."""
    # Links, emoji codes and arrows are found after escapes are undone; an invisible joiner breaks them up.
    joined = re.sub(r"(?i)(?<=[:@])(?=\S)|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=])", "\u2060", text)
    return re.sub(r"([!#$&*+<>\[\\\]_`|~]|^-|(?<=\d)[.)](?= ))", r"\\\1", joined)


def draw(items: list[Spec], give_way: Callable[[], None]) -> None:
    for item in items:
        give_way()
        if "items" in item:
            with _HOLDERS[item["type"]](item):
                draw(item["items"], give_way)
        else:
            _DRAW[item["type"]](item)
        if "refusal" in item:
            st.error(as_typed(item["refusal"]))


def _send(gesture: Spec) -> None:
    visitor().send(gesture)


def _key(name: str, holds: Callable[[Any], bool]) -> str:
    """The key of a widget, which is a new one unless the old one `holds` what is to be shown.

    The browser sends every widget's value with every message. If the value were changed in place, one that
    was already on its way would be taken for a change back.
    """
    keys: dict[str, str] = st.session_state.setdefault("widget keys", {})
    if name not in keys or keys[name] not in st.session_state or not holds(st.session_state[keys[name]]):
        st.session_state["widgets made"] = made = st.session_state.get("widgets made", 0) + 1
        keys[name] = f"{name} {visitor().session.token}-{made}"
    return keys[name]


def _control(item: Spec) -> None:
    kind, field, names = item["kind"], item["field"], dict(item["choices"])
    # To Streamlit, None is no choice at all.
    names = {"" if key is None else key: name for key, name in names.items()}
    value: Any = "" if item["value"] is None and "" in names else item["value"]
    layout = "inline" if item.get("inline") else "stacked"  # page.css finds it in the key.
    key = _key(
        f"{layout} {field} {kind} {hash((item['label'], *names.items(), item.get('high')))}",
        lambda held: held == value,
    )

    def on_change() -> None:
        nonlocal value
        # After Back or Forward, Streamlit forgets every widget's value, and then reports it as a change.
        if (new := st.session_state[key]) == value:
            return
        value = new
        if kind in ("text", "number"):
            _send({"type": "typed", "field": field, "text": new, "boxed": True})
        elif new is not None:
            _send({"type": "set", "values": {field: None if new == "" else new}, "boxed": True})

    label, blank = as_typed(item["label"]), item.get("blank")
    shared: dict[str, Any] = {"key": key, "on_change": on_change, "help": as_typed(item["help"]) or None}
    shared["label_visibility"] = "collapsed" if item.get("bare") else "visible"
    listed: dict[str, Any] = {"options": list(names), "format_func": lambda chosen: names.get(chosen, "")}
    if kind == "toggle":
        st.toggle(label, value, **shared)
    elif kind == "choice":
        index = list(names).index(value) if value in names else None
        st.selectbox(label, index=index, placeholder=blank, **listed, **shared)
    elif kind == "several":
        st.multiselect(
            label, default=[each for each in value if each in names], placeholder=blank, **listed, **shared
        )
    elif kind == "segments":
        st.segmented_control(
            label, default=value, required=True, wrap=False, width="stretch", **listed, **shared
        )
    elif kind == "whole":
        st.number_input(label, item["low"], item["high"], value, **shared)
    else:
        st.text_input(label, value, placeholder=blank, **shared)


def _button(item: Spec) -> None:
    st.button(
        as_typed(item["label"]),
        key=f"button {item['gesture']}",
        help=as_typed(item["help"]) or None,
        type="tertiary" if item.get("small") else "secondary",
        width="stretch",
        on_click=_send,
        args=(item["gesture"],),
    )


def _section(item: Spec) -> AbstractContextManager[object]:
    st.html(f'<h2 class="fs-section">{html.escape(item["label"])}</h2>')
    return nullcontext()


def _row(_: Spec) -> AbstractContextManager[object]:
    return st.container(horizontal=True, wrap=False)


def _fold(item: Spec) -> AbstractContextManager[object]:
    return st.expander(as_typed(item["label"]), item.get("open", False), key=f"fold {item['label']}")


def _card(item: Spec) -> None:
    paths = "".join(
        f'<path d="{path}" {_DOTS if look.startswith("dots") else ""}/>' for look, path in item["picture"]
    )
    picture = f"![](data:image/svg+xml,{quote(_CARD.format(paths))})" if paths else ""
    with st.container(key=f"card {item['gesture']}"):
        label, gesture = f"{picture}**{as_typed(item['label'])}** {as_typed(item['help'])}", item["gesture"]
        st.button(label.strip(), key=f"button {gesture}", width="stretch", on_click=_send, args=(gesture,))


def _text(item: Spec) -> None:
    st.text(item["text"])


_HOLDERS = {"section": _section, "row": _row, "fold": _fold}
_DRAW = {"control": _control, "button": _button, "card": _card, "text": _text}
