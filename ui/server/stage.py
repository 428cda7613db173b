"""The stage on the page. A gesture reruns only this fragment, unless it changes what the sidebar shows."""

import base64
from dataclasses import replace

import streamlit as st

from ui import links
from ui.experiment.experiment import Experiment
from ui.scene.examples import FIRST_VISIT, example_shown
from ui.scene.scene import View
from ui.server import address
from ui.server.component import mount, serve_files
from ui.server.progress import reporter
from ui.server.state import session as current
from ui.session import sharing
from ui.session.gestures import hear
from ui.session.reply import whole_show
from ui.session.session import Session
from ui.show.wire import encode


def panel(session: Session) -> None:
    serve_files()
    st.session_state.sidebar_shows = _sidebar_shows(session)
    _stage()
    mount("vault", {"wanted": session.wanted}, on_found_change=_points_found, on_nudge_change=lambda: None)


def _sidebar_shows(session: Session) -> object:
    scene = session.scene
    runners = tuple(runner.tuned(step_size=None) for runner in scene.runners)
    shown = replace(scene, points=FIRST_VISIT.points, runners=runners, view=View(focus=scene.view.focus))
    return (
        shown,
        scene.points.recipe,
        session.wanted,
        session.upload and scene.points.digest,
        example_shown(scene),
        session.lesson,
    )


@st.fragment
def _stage() -> None:
    session = current()
    with reporter("stage") as report:
        experiment = Experiment(session.scene, session.memo, report)
        show = whole_show(session, experiment)
        if session.share:
            show["share"] = sharing.share_dialog(
                experiment, session.lesson, session.share, "fault" not in show
            )
    show |= {
        "heard": session.heard,
        "downloads": list(session.downloads.values()),
        "embedded": st.context.is_embedded,
    }
    mount(
        "stage", encode(show), on_gestures_change=lambda: hear(current(), st.session_state.stage["gestures"])
    )
    address.write(session)
    if (points := session.points_to_keep) is not None:
        keep = session.memo.get(
            "keep", points, lambda: encode({"digest": points.digest, "points": links.pack_points(points)})
        )
        mount("keeper", keep, on_kept_change=_points_kept)
    if not session.dragging and _sidebar_shows(session) != st.session_state.sidebar_shows:
        st.rerun()  # After the picture has gone out, so that it does not wait for the sidebar.


def _points_kept() -> None:
    current().kept = st.session_state.keeper["kept"]


def _points_found() -> None:
    with current().attempt():
        current().receive(links.unpack_points(base64.b64decode(st.session_state.vault["found"])))
