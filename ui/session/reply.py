"""The one way in: a host hands over a message, and carries the bytes of the answer to the stage."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from core import InputError
from core.budget import TooMuchWork, work_done
from ui.experiment.experiment import Experiment
from ui.session.address import current_address, open_address
from ui.session.dialogs import open_dialog, sharing_dialogs
from ui.session.gesture import read_as, read_gesture
from ui.session.gestures.settings import RANK, TYPING
from ui.session.lessons import lessons_show
from ui.session.session import Cue, Session
from ui.session.snapshot import restore, take_snapshot
from ui.session.uploads import table_state
from ui.show.controls import Refusal
from ui.show.figures.chart import Spec
from ui.show.sidebar import sidebar
from ui.show.stage import stage_show
from ui.show.suggestions import rank
from ui.show.tabs import details

_MOST_AT_ONCE = 200
_OUR_FAULT = "Something went wrong inside Fitscape. Your work is safe: Undo, or change something else."
_NOTHING: Spec = {"points": 0, "charts": [], "runners": [], "focus": 0, "remarks": []}
_log = logging.getLogger("fitscape")


@dataclass(frozen=True)
class Message:
    sender: str
    """A page, or a host for its sidebar. Each numbers its gestures, and repeats them until heard."""
    gestures: list[dict[str, Any]] = field(default_factory=list)
    session: str | None = None
    """The token of the session that the page last heard from. A message meant for another is passed over."""
    post: int = 0
    """Makes each message differ from the one before."""
    seen: int | None = None
    """The number of the last reply that the page has."""
    received: int = 0
    """The last piece of a file that has arrived."""
    snapshot: str | None = None
    """What the page kept of an earlier session, with its `sheets`."""
    sheets: dict[str, bytes] = field(default_factory=dict)
    address: dict[str, str] | None = None
    """After a reload, the address to go on to, if it is not the snapshot's own."""


def reply(session: Session, message: Mapping[str, Any]) -> bytes:
    began = work_done()
    with session.attempt():
        _hear(session, read_as(Message, message))
    session.work = max(session.work, work_done() - began)
    show = whole_show(session)
    session.work = max(session.work, work_done() - began)
    return session.wire.encode(show)


def _hear(session: Session, message: Message) -> None:
    if message.session not in (None, session.token):
        return
    if message.seen is not None:
        session.wire.seen = message.seen
    session.outbox.confirm(message.received)
    if message.snapshot is not None and message.sender not in session.heard:
        notice, session.notice = session.notice, ""
        restore(session, message.snapshot, message.sheets)
        if message.address is not None and (message.address != session.address or notice):
            open_address(session, message.address)
    session.heard.setdefault(message.sender, 0)
    for sent in message.gestures[:_MOST_AT_ONCE]:
        number = sent.get("number")
        if type(number) is not int:
            raise InputError("The page sent a gesture without a number. Reload it.")
        if number > session.heard[message.sender]:
            _apply(session, sent)
            session.heard[message.sender] = number  # Only now, since a host may interrupt long work.


def _apply(session: Session, sent: Mapping[str, Any]) -> None:
    gesture = None
    try:
        gesture = read_gesture(sent)
        session.renew_work(ranking=sent["type"] == RANK)
        if not gesture.quiet:
            session.notice, session.refusal = "", None
        session.dragging = gesture.dragging
        if session.behind and not gesture.dragging:
            session.behind, session.notice = None, ""
        if gesture.take in (None, session.take):
            gesture.apply(session)
    except InputError as error:
        if gesture and gesture.boxed:
            session.refusal = Refusal(*gesture.attempted(), str(error))
        else:
            session.notice = str(error)
    except Exception:
        _log.exception("A gesture failed")
        session.notice = _OUR_FAULT


def sidebar_of(session: Session) -> list[Spec]:
    mine = session.now.my_table
    elsewhere = mine is not None and mine.points.sheet != session.scene.points.sheet
    with session.limited():
        return sidebar(session.experiment(), session.refusal, elsewhere, session.place is not None)


def whole_show(session: Session) -> Spec:
    try:
        show = _scene_show(session, session.experiment())
    except TooMuchWork as error:
        show = _NOTHING | {"fault": str(error)}
    except Exception:
        _log.exception("A scene could not be shown")
        show = _NOTHING | {"fault": _OUR_FAULT}
    if not session.dragging:
        show["address"] = urlencode(current_address(session))
        show["snapshot"] = take_snapshot(session)
        with session.attempt():
            session.outbox.top_up()
    return show | {
        "session": session.token,
        "heard": session.heard,
        "visits": session.visits,
        "embedded": session.setup.embedded,
        "pieces": session.outbox.unconfirmed,
        "morePieces": session.outbox.waiting,
        "take": session.take,
        "cue": _cue(session),
        "notice": session.notice,
        "canUndo": bool(session.past),
        "canRedo": bool(session.future),
    }


def _scene_show(session: Session, experiment: Experiment) -> Spec:
    with session.limited():
        lessons = lessons_show(session, experiment)
        if session.opened.pop(RANK, None) is session.scene:
            rank(experiment)
        lesson = lessons["lesson"]
        # A lesson has its own point to make, until the student changes something.
        show = stage_show(experiment, advised=not lesson or lesson["edited"])
        solved = "fault" not in show
        show |= {"details": details(experiment, solved, session.opened.get("table page", 0))} | lessons
    show |= {"table": table_state(session), "understood": session.opened.get(TYPING)}
    show |= sharing_dialogs(session, experiment) | {"dialog": open_dialog(session)}
    if session.opened.get("drawer") and not session.dragging:
        show["sidebar"] = sidebar_of(session)
    return show


def _cue(session: Session) -> Cue | int:
    """How a new run opens, or the step at which it does."""
    view = session.scene.view
    if view.panel == "hand":  # The weights set by hand are the start.
        return 0
    return session.cue if view.pause is None else view.pause
