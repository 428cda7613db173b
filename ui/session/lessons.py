"""Lessons in a session: opening one, keeping a draft, and all that the stage shows of either."""

from dataclasses import dataclass, replace
from urllib.parse import urlencode

from core import InputError
from ui.experiment.experiment import Experiment
from ui.lessons.lesson import Lesson, Place
from ui.lessons.lesson_link import lesson_to_query
from ui.lessons.wording import Wording
from ui.session.session import Session
from ui.show.figures.chart import Spec
from ui.show.lesson import beat_show, caption_show
from ui.show.lesson_editor import editor_show

COVER = -1
"""In place of a beat of the draft: the lesson as a whole."""
SENDING = "lesson to send"
_OPENINGS = "lessons opened"


@dataclass(frozen=True)
class SendRequest:
    base: str
    with_rows: bool


def open_lesson(session: Session, place: Place) -> None:
    """Afresh, so that its predictions are asked again."""
    session.opened[_OPENINGS] = session.opened.get(_OPENINGS, 0) + 1
    session.open(place.written.scene, place)


def draft_of(session: Session) -> Lesson:
    return session.draft or Lesson()


def show_draft(session: Session, draft: Lesson, beat: int) -> None:
    """Opens the editor at a beat, with that beat's scene on show. It is at most one step to undo."""
    scene = session.own_scene if beat == COVER else draft.beat(beat).scene
    if session.place or scene != session.scene:
        session.open(scene)
        session.now = replace(session.now, draft=draft, drafting=beat)
    else:
        session.edit_draft(draft, beat)


def adopt_draft(session: Session, lesson: Lesson, beat: int = 0) -> None:
    if session.draft not in (None, Lesson(), lesson):
        session.notice = "This has taken the place of the lesson that you were making. Undo brings that back."
    show_draft(session, lesson, beat if lesson.beats else COVER)


def check_draft(session: Session) -> Lesson:
    """The draft, if it is ready for students. Otherwise the editor turns to the first beat that is not."""
    draft, wording = draft_of(session), Wording(session.experiment(), session.words)
    if not draft.beats:
        raise InputError("Add a scene to the lesson first.")
    for at, beat in enumerate(draft.beats):
        if fault := beat.unfinished or " ".join(wording.text(at, beat).faults[:1]):
            if at != session.now.drafting:
                show_draft(session, draft, at)
            raise InputError(f"Beat {at + 1} is not ready. {fault}")
    return draft


def lessons_show(session: Session, experiment: Experiment) -> Spec:
    wording, place, chosen = Wording(experiment, session.words), session.place, session.now.drafting
    show: Spec = {"lesson": None, "draft": None, "caption": caption_show(session.scene)}
    if place:
        show["lesson"] = beat_show(place, wording, session.draft, session.opened.get(_OPENINGS, 0))
    elif chosen is not None:
        draft, request = draft_of(session), session.opened.get(SENDING)
        show["draft"] = editor_show(draft, chosen, wording) | {
            "sending": request and _sending(draft, request)
        }
    return show


def _sending(draft: Lesson, request: SendRequest) -> Spec:
    query = lesson_to_query(draft, request.with_rows)
    offer = query is None and lesson_to_query(draft, with_rows=True) is not None
    if offer:
        note = "Your uploaded rows are private, so they are in no link until you ask."
    elif query is None:
        note = "This lesson is too long for a link. Send the lesson file instead: it holds everything."
    elif draft.uploaded:
        note = "This link holds your data: anyone who has it can read the uploaded rows that the beats use."
    else:
        note = "The link holds the whole lesson, and nothing is stored on a server."
    return {
        "link": f"{request.base}?{urlencode(query)}" if query else "",
        "note": note,
        "offer": "Copy a link that holds my data" if offer else "",
    }
