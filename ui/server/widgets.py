"""Widgets that show a value of the Scene and send their changes back to it."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import streamlit as st

from core import InputError
from core.settings import Configurable
from ui.scene import edits
from ui.server.state import session
from ui.text.cells import read_cell
from ui.text.numbers import cell_text


def as_typed(text: str) -> str:
    """Text that Streamlit's Markdown leaves alone."""
    # Links, emoji codes and arrows are found after escapes are undone; an invisible joiner breaks them up.
    joined = re.sub(r"(?i)(?<=[:@])(?=\S)|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=])", "\u2060", text)
    return re.sub(r"([!#$&*+<>\[\\\]_`|~]|^-|(?<=\d)[.)](?= ))", r"\\\1", joined)


def section(title: str) -> None:
    st.html(f'<h2 class="fs-section">{title}</h2>')


def bound(
    widget: Callable[..., Any],
    label: str,
    name: str,
    value: Any,
    apply: Callable[[Any], None],
    **options: Any,
) -> None:
    """Show `value`; call `apply` on a change. If that is refused, what was typed stays, with the reason."""
    state, refusal = st.session_state, f"{name} refused"
    editions: dict[str, int] = state.setdefault("editions", {})
    key = f"{name} {editions.get(name, 0)}"
    refused = key in state and state.get(refusal, (None,))[0] == session().take
    if not refused and (key not in state or state[key] != value):
        # The scene changed by another way, so this becomes a new widget. The browser may yet send the old
        # one's value along with a quick gesture, and Streamlit would take that for a change back.
        editions[name] = editions.get(name, 0) + 1
        key = f"{name} {editions[name]}"

    def on_change() -> None:
        state.pop(refusal, None)
        session().notice = ""
        try:
            apply(state[key])
        except InputError as error:
            state[refusal] = session().take, str(error)

    # The value is the widget's default too, since Streamlit falls back on that if the browser sends none.
    if widget == st.selectbox:
        options["index"] = None if value is None else options["options"].index(value)
    else:
        options["default" if "options" in options else "value"] = value
    widget(label, key=key, on_change=on_change, **options)
    if refused:
        st.error(as_typed(state[refusal][1]))


def choice(
    label: str,
    name: str,
    value: Any,
    choices: Mapping[Any, str],
    apply: Callable[[Any], None],
    **options: Any,
) -> None:
    bound(
        st.selectbox,
        label,
        name,
        value,
        apply,
        options=list(choices),
        format_func=choices.__getitem__,
        **options,
    )


def fields(
    owner: Configurable, prefix: str = "", names: Iterable[str] | None = None, blank: str = "automatic"
) -> None:
    """A widget for each of the owner's settings, made from its declaration."""
    for name in owner.settings() if names is None else names:
        _field(owner, prefix, name, blank)


def _field(owner: Configurable, prefix: str, name: str, blank: str) -> None:
    spec, value, path = owner.settings()[name], getattr(owner, name), prefix + name
    # Two owners may declare the same name with other bounds, and Streamlit ties those to the key.
    key = f"{prefix}{getattr(owner, 'key', '')}.{name}".lstrip(".")

    def apply(new: Any) -> None:
        session().edit(edits.with_field(session().scene, path, new))

    if spec.kind is bool:
        bound(st.toggle, spec.label, key, value, apply, help=spec.help)
    elif spec.choices:
        choice(spec.label, key, value, spec.choices, apply, help=spec.help)
    elif spec.kind is str:
        bound(st.text_input, spec.label, key, value, apply, help=spec.help)
    elif spec.kind is int and spec.default is not None:
        bound(
            st.number_input,
            spec.label,
            key,
            value,
            apply,
            min_value=int(spec.low),
            max_value=int(spec.high),
            help=spec.help,
        )
    elif spec.kind is tuple:
        text = ", ".join(cell_text(item, False) for item in value or ())
        bound(
            st.text_input,
            spec.label,
            key,
            text,
            lambda new: apply(_numbers(new)),
            help=spec.help,
            placeholder=blank,
        )
    else:  # Typed as text, since a number box can show neither 1e-12 nor a blank well.
        text = "" if value is None else cell_text(value, False)
        bound(
            st.text_input,
            spec.label,
            key,
            text,
            lambda new: apply(_number(new, spec.default)),
            help=spec.help,
            placeholder=blank,
        )


def _number(text: str, default: float | None) -> float | None:
    value = read_cell(text)
    return default if math.isnan(value) else value


def _numbers(text: str) -> tuple[float, ...] | None:
    return tuple(read_cell(part) for part in re.split(r"[\s,;]+", text.strip(" []()")) if part) or None
