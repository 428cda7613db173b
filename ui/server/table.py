"""An uploaded table: the choice of its columns and rows, what was assumed, and a preview."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import streamlit as st

from ui.server.widgets import as_typed, bound, choice
from ui.session.session import Session

if TYPE_CHECKING:
    from ui.session.uploads import Upload

_PREVIEW_ROWS = 100


def panel(session: Session) -> None:
    upload, points = session.upload, session.scene.points
    if upload and upload.gave(points):
        notes = upload.notes_on(points)
        _columns(session, upload)
        _questions(upload)
        st.text("\n".join(notes))
        if upload.table.notes:
            with st.expander(f"How it was read ({len(upload.table.notes)})"):
                st.text("\n".join(upload.table.notes))
    elif upload:
        st.button(
            "Go back to my table", width="stretch", on_click=lambda: session.use(upload.choose(upload.pick))
        )
    elif points.uploaded:
        st.caption("To choose other columns, upload the file again.")


def _columns(session: Session, upload: "Upload") -> None:
    table, pick = upload.table, upload.pick

    def picking(change: Callable[[Any], dict[str, Any]]) -> Callable[[Any], None]:
        return lambda value: session.use(
            upload.choose(replace(upload.pick, **change(value))), same_source=True
        )

    names = {name: name for name in table.numeric}
    if len(pick.x) > 1 or (len(names) > 2 and st.session_state.get("several inputs")):
        several = picking(lambda x: {"x": tuple(x)})
        bound(st.multiselect, "x columns", "x columns", list(pick.x), several, options=table.numeric)
    else:
        choice("x column", "x column", pick.x[0], names, picking(lambda x: {"x": (x,)}))
    choice("y column", "y column", pick.y, names, picking(lambda y: {"y": y}))
    if len(names) > 2 and len(pick.x) == 1:
        st.checkbox("Use several x columns", key="several inputs")
    if table.groups:
        groups = {"": "Use every row"} | {name: name for name in table.groups}
        grouping = picking(lambda group: {"group": group or None, "kept": ()})
        choice("Filter rows by", "filter", pick.group or "", groups, grouping)
    if pick.group:
        keep, values = picking(lambda kept: {"kept": tuple(kept)}), table.groups[pick.group]
        bound(st.multiselect, "Keep", "kept", list(pick.kept), keep, options=values, placeholder="All")


def _questions(upload: "Upload") -> None:
    def answering(key: str) -> Callable[[str], None]:
        def read_again(option: str) -> None:
            # A new file that is waiting to be read comes first.
            st.session_state.setdefault("unread", (upload.name, upload.data, {**upload.answers, key: option}))

        return read_again

    for question in upload.table.questions:
        options = {option: option for option in question.options}
        choice(
            as_typed(question.prompt),
            f"answer {question.key}",
            question.chosen,
            options,
            answering(question.key),
        )


def preview(session: Session) -> None:
    if not (session.upload and session.upload.gave(session.scene.points)):
        return
    frame = session.upload.table.frame
    first = frame.iloc[:_PREVIEW_ROWS]
    title = f"The table as it was read ({len(first)} of {len(frame):,} rows)"
    box = st.expander(title, key="preview", on_change="rerun", expanded=True)
    if box.open:
        box.dataframe(first.set_axis(range(1, len(first) + 1)), height=250)
