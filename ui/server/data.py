"""Where the points come from: an example, a file, a paste, or the generator."""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from core import InputError
from core.samples import Sample
from ui import links
from ui.scene.data_sets import CREDITS
from ui.scene.examples import EXAMPLES, example_shown
from ui.scene.points import sampled
from ui.server import table
from ui.server.progress import reporter
from ui.server.state import session as current
from ui.server.widgets import as_typed, choice, fields, section
from ui.session.session import Session


def panel(session: Session) -> None:
    section("Data")
    choice(
        "Example",
        "example",
        example_shown(session.scene),
        {name: name for name in EXAMPLES},
        _open_example,
        required=True,
        placeholder="Choose an example",
        label_visibility="collapsed",
    )
    if credit := CREDITS.get(session.scene.points.recipe):
        st.caption(credit)
    key = f"file {st.session_state.get('files cleared', 0)}"
    st.file_uploader(
        "Upload a table or a scene file",
        key=key,
        on_change=_file_changed,
        args=(key,),
        label_visibility="collapsed",
    )
    with st.container(horizontal=True):
        _paste_box()
        _generator(session)
    if refusal := st.session_state.pop("file refused", ""):
        st.error(as_typed(refusal))
    table.panel(session)


def _open_example(name: str | None) -> None:
    if name is None:
        return
    session, scene = current(), EXAMPLES[name]
    if scene.kind == "landscape":  # It has no use for points, so the user's stay.
        scene = replace(scene, points=session.own_points)
    session.open(scene)


def _file_changed(key: str) -> None:
    if file := st.session_state[key]:
        st.session_state.unread = file.name, file.getvalue(), None
    else:
        current().upload = None


def read_waiting_file(session: Session) -> None:
    """Callbacks only leave the file here: read in the run itself, it can show progress and be interrupted."""
    if "unread" not in st.session_state:
        return
    name, data, answers = st.session_state.unread
    try:
        if name.lower().endswith(links.SCENE_SUFFIX):
            session.open(links.scene_from_file(data))
            session.upload = None
        else:
            _read_table(session, name, data, answers)
        session.notice = ""
    except InputError as error:
        st.session_state["file refused"] = (
            f"{name} was not opened. {str(error).removeprefix(f'Cannot read “{name}”. ')}"
        )
    del st.session_state.unread


def _read_table(session: Session, name: str, data: bytes, answers: Mapping[str, str] | None) -> None:
    from ui.session.uploads import read_upload  # pandas is slow to load, and a first visit does not need it.

    before = session.upload.pick if session.upload and answers is not None else None
    with reporter("reading") as report:
        upload = read_upload(name, data, answers or {}, report("Reading the table"), before)
    session.use(upload.choose(upload.pick), same_source=before is not None)
    session.upload = upload


def _paste_box() -> None:
    def use() -> None:
        st.session_state.unread = "pasted text", st.session_state.pasted.encode("utf-8", "replace"), None
        st.session_state["paste box"] = False
        st.session_state["files cleared"] = st.session_state.get("files cleared", 0) + 1

    box = st.popover("Paste", width="stretch", key="paste box", on_change="rerun")
    if box.open:
        with box, st.form("paste form", border=False, width=340):
            st.text_area("Cells copied from a spreadsheet, or any table as text", key="pasted", height=180)
            st.form_submit_button("Use this table", type="primary", on_click=use)


def _generator(session: Session) -> None:
    box = st.popover("Generate", width="stretch", key="generator", on_change="rerun")
    if box.open:
        with box:
            if isinstance(recipe := session.scene.points.recipe, Sample):
                fields(recipe, "sample.")
            else:
                st.caption("Random points around a curve of your choice. Undo brings yours back.")
                st.button(
                    "Generate points", type="primary", on_click=lambda: current().use(sampled(Sample()))
                )
