"""What the dialogs hold. Each is worked out only while it is open."""

import html
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import numpy as np

from core import InputError
from ui import links
from ui.experiment.experiment import Experiment
from ui.exports.catalogue import EXPORTS, stem_of
from ui.exports.figure import figure_controls, figure_spec
from ui.lessons.lesson_link import WHOLE
from ui.scene.scene import Scene
from ui.session.address import query_of
from ui.session.session import Session
from ui.show.challenge_check import challenge_check
from ui.show.controls import control, with_refusal
from ui.show.figures.chart import Spec
from ui.show.galleries import GALLERIES, your_data
from ui.show.picker import picker
from ui.text.writing import counted

OPEN_DIALOG = "dialog"
"""In `session.opened`: its name, and the visit during which it was opened."""


DIALOGS: dict[str, Callable[[Session], Spec]] = {
    "data": lambda session: your_data(session.setup.most_file_bytes),
    "model": lambda session: picker(session.experiment()),
    "lessons": lambda _: GALLERIES["lessons"](),
    "examples": lambda _: GALLERIES["examples"](),
}
_FRAME = 'width="100%" height="500" style="border:0" allow="fullscreen" loading="lazy"'
_LONGEST_QR = 850
"""A longer link makes a code too fine to scan across a lecture hall."""


def open_dialog(session: Session) -> Spec | None:
    """None once another scene has been opened."""
    name, visits = session.opened.get(OPEN_DIALOG, ("", 0))
    if name not in DIALOGS or visits != session.visits:
        return None
    described = DIALOGS[name](session)
    return described | {"name": name, "items": with_refusal(described["items"], session.refusal)}


@dataclass(frozen=True)
class ShareRequest:
    base: str
    """The page's address as the browser sees it, which a server behind a proxy or in a frame cannot know."""
    pause: int | None
    with_rows: bool


def sharing_dialogs(session: Session, experiment: Experiment) -> Spec:
    dialogs = {}
    if request := session.opened.get("share"):
        dialogs["share"] = _share_dialog(session, experiment, request)
    if session.opened.get("export"):
        dialogs["exports"] = _export_dialog(session, experiment)
    return dialogs


def _export_dialog(session: Session, experiment: Experiment) -> Spec:
    scene, stem = experiment.scene, stem_of(experiment.scene)
    offered = [
        {"key": key, "group": each.group, "label": each.label, "help": each.help, "name": stem + each.ending}
        for key, each in EXPORTS.items()
        if each.applies(experiment)
    ]
    figure = figure_spec(experiment) if EXPORTS["svg"].applies(experiment) else None
    controls = [control(scene, "title", blank=figure["title"])] if figure and not session.place else []
    if figure:
        controls += figure_controls(experiment, figure)
        if session.refusal and session.refusal.field in [each["field"] for each in controls]:
            figure["fault"] = session.refusal.reason
    return {"offered": offered, "title": scene.title, "figure": figure, "controls": controls}


def link_to(session: Session, base: str, query: Mapping[str, str]) -> str:
    """It leads to the published site, if there is one, and otherwise to `base`.

    The site reads the scene from the fragment, which reaches no host.
    """
    start = f"{session.setup.site}#" if session.setup.site else f"{base}?"
    return start + urlencode(query, safe=",:/")


def _link(session: Session, request: ShareRequest) -> Spec:
    """The link, if there can be one; a note on it; and a button that puts private rows in, or out."""
    scene, place, points = session.scene.viewed(pause=request.pause), session.place, session.scene.points
    private, rows = points.uploaded and scene.uses_points, counted(len(points), "row")

    def complete(query: Mapping[str, str]) -> bool:
        return links.holds_points(query) or not scene.uses_points

    def query(with_rows: bool) -> dict[str, str]:
        found = query_of(scene, place, with_rows)
        # Whoever has the same file can use a link without its rows.
        usable = complete(found) or (private and not points.awaited)
        return found if usable and len(link_to(session, request.base, found)) < links.MAX_LINK else {}

    without, full = query(False), query(True)
    whole_lesson = WHOLE in full and place is not None and place.lesson.uploaded
    if whole_lesson and WHOLE not in without:
        without = {}  # Its scene alone would pass for the lesson.
    has_choice = full not in ({}, without) and (private or whole_lesson)
    holds_data = has_choice and request.with_rows
    chosen, offer, notes = full if holds_data else without, "", []
    if not chosen and points.awaited:
        notes.append("There is nothing to share until the points are here.")
    elif holds_data:
        offer = "Copy a link without my data"
        readable = "the lesson's uploaded rows" if whole_lesson else f"those {rows}"
        notes.append(f"This link holds your data: anyone who has it can read {readable}.")
    elif has_choice:
        offer = "Copy a link that holds my data" + ("" if whole_lesson else f" ({rows})")
        notes.append("Your uploaded rows are private, so they are in no link until you ask.")
    elif not (chosen and complete(chosen)):
        notes.append(
            "These points are too many for a link. Send the scene file instead: it holds everything."
        )
    if whole_lesson and not has_choice:
        notes.append("This link holds the lesson's uploaded rows, as did the link that it came in.")
    if chosen and not complete(chosen):
        notes.append("This link holds the settings alone: whoever opens it is asked for the same file.")
    if chosen and place and not chosen.keys() & {"lesson", WHOLE}:
        notes.append("This link holds the scene, not the lesson.")
    return {
        "link": link_to(session, request.base, chosen) if chosen else "",
        "note": " ".join(notes),
        "offer": offer,
        "withoutData": not complete(chosen),
    }


def _share_dialog(session: Session, experiment: Experiment, request: ShareRequest) -> Spec:
    scene = experiment.scene
    linked = _link(session, request)
    url, descending = linked["link"], experiment.mode == "descent"
    words = [] if session.place else [control(scene, "title"), control(scene, "note")]
    challenge = [control(scene, "goal", blank="no challenge"), control(scene, "may_change")]
    return linked | {
        "qr": session.memo.get("qr", url, lambda: qr_code(url)),
        "snippet": url and _snippet(url, scene),
        "canSave": EXPORTS["scene"].applies(experiment),
        "words": with_refusal(words, session.refusal),
        "challenge": with_refusal(challenge if descending else [], session.refusal),
        "check": challenge_check(experiment) if descending else None,
    }


def _snippet(url: str, scene: Scene) -> str:
    page, in_fragment, scene_part = url.partition("#")
    address = html.escape(
        f"{page}?embed=true#{scene_part}" if in_fragment else url.replace("?", "?embed=true&", 1)
    )
    return f'<iframe src="{address}" title="{html.escape(scene.title or "Fitscape")}" {_FRAME}></iframe>'


def qr_code(url: str) -> Any:
    """Rows of 1 for dark and 0 for light. None for a link that is empty or too long."""
    if not 0 < len(url) <= _LONGEST_QR:
        return None
    try:
        import segno  # Here, because a first visit does not need it.
    except InputError:  # The static site could not download it.
        return None
    return np.array(segno.make(url, error="L", micro=False).matrix, dtype=np.uint8)
