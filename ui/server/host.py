"""Carries messages between Streamlit and `reply`. One from the stage reruns only the stage's fragment."""

import os
import threading
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ui.server.component import mount_page, mount_stage
from ui.session.progress import now_and_then
from ui.session.reply import reply, sidebar_of
from ui.session.session import Session, Setup
from ui.show.figures.chart import Spec


@dataclass
class Visitor:
    session: Session
    lock: threading.Lock = field(default_factory=threading.Lock)
    """With `runner.fastReruns`, which some hosts force on, a new run starts before the old one stops."""
    from_stage: Any = None
    from_sidebar: list[Spec] = field(default_factory=list)
    sent: int = 0
    answer: bytes = b""
    drawn: list[Spec] = field(default_factory=list)
    """The description that the sidebar shows."""
    drawing: bool = False
    busy: bool = False

    def send(self, gesture: Spec) -> None:
        self.sent += 1
        self.from_sidebar.append(gesture | {"number": self.sent})

    def catch_up(self) -> None:
        """Work that Streamlit interrupts is still waiting at the next run."""
        if message := self.from_stage:
            self.answer = reply(self.session, message)
            if self.from_stage is message:
                self.from_stage = None
        if gestures := list(self.from_sidebar):
            self.answer = reply(self.session, {"sender": "host", "gestures": gestures})
            del self.from_sidebar[: len(gestures)]


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        setup = Setup(
            most_file_bytes=st.get_option("server.maxUploadSize") * 1_000_000,
            embedded=bool(st.context.is_embedded),
            site=os.environ.get("FITSCAPE_SITE", ""),
        )
        new = Visitor(Session(setup=setup))
        # Only now is the address read here. From then on the page keeps it, and reports Back and Forward.
        new.send({"type": "address", "query": st.query_params.to_dict()})
        st.session_state.visitor = new
    found: Visitor = st.session_state.visitor
    return found


def stage() -> None:
    visitor().drawing = True
    mount_page()
    _stage(st.container(key="progress").empty())


def _message_came() -> None:
    message = st.session_state.stage["message"]
    visitor().from_stage = message if isinstance(message, dict) else None


@st.fragment
def _stage(bar: DeltaGenerator) -> None:
    """The progress `bar` stands outside, since each element in here costs the browser time at every gesture."""
    current = visitor()
    whole_page, current.drawing, session = current.drawing, False, current.session

    def tell(work: str, share: float) -> None:
        current.busy = True
        bar.progress(share, work)  # Also a moment at which Streamlit can drop the work for a newer edit.

    with current.lock:
        session.report = now_and_then(tell)
        current.catch_up()
        mount_stage(current.answer, _message_came)
        described = current.drawn if session.dragging and not whole_page else sidebar_of(session)
    if current.busy:
        current.busy = False
        bar.empty()
    if whole_page:
        current.drawn = described
    elif described != current.drawn and not session.setup.embedded:
        st.rerun()  # After the picture has gone out, so that it does not wait for the sidebar.
