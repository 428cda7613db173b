"""A visitor's lessons: the one that is open, and the draft in the editor with its Send dialog."""

import secrets
from dataclasses import dataclass, replace
from itertools import count

from core import InputError
from core.budget import limit
from ui.experiment.experiment import Experiment
from ui.lessons.lesson import MAX_BEATS, Lesson, Place
from ui.lessons.lesson_link import lesson_to_query
from ui.lessons.placeholders import Wording
from ui.session.dialogs import link_to, qr_code
from ui.session.session import Session
from ui.show.figures.chart import Spec
from ui.show.lesson import beat_check, beat_show, caption_show, editor_show, is_on_show

COVER = -1
"""In place of a beat of the draft: the lesson as a whole."""
OPENINGS = "lessons opened"
SENDING = "lesson to send"


def open_lesson(session: Session, place: Place) -> None:
    """Afresh, so that its predictions are asked again."""
    session.opened[OPENINGS] = session.opened.get(OPENINGS, 0) + 1
    session.open(place.written.scene, place)


def draft_of(session: Session) -> Lesson:
    return session.draft or Lesson()


def show_draft(session: Session, draft: Lesson, beat: int) -> None:
    """Opens the editor at a beat, with that beat's scene on show. It is at most one step to undo."""
    scene = session.own_scene if beat == COVER else draft.beat(beat).open_scene
    if session.place or scene != session.scene:
        session.open(scene)
        session.now = replace(session.now, draft=draft, drafting=beat)
    else:
        session.edit_draft(draft, beat)


def adopt_draft(session: Session, lesson: Lesson, copied: bool = False) -> None:
    if session.draft not in (None, Lesson(), lesson):
        session.notice = "This has taken the place of the lesson that you were making. Undo brings that back."
    session.safe_draft = lesson = lesson.with_ids(count(secrets.randbits(48)), range(MAX_BEATS * copied))
    show_draft(session, lesson, 0 if lesson.beats else COVER)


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


@dataclass(frozen=True)
class SendRequest:
    base: str
    with_rows: bool


def lessons_show(session: Session, experiment: Experiment) -> Spec:
    wording, place, chosen = Wording(experiment, session.words), session.place, session.now.drafting
    show: Spec = {"lesson": None, "draft": None, "caption": caption_show(session.scene)}
    show["unsavedDraft"] = bool(draft_of(session).beats) and session.draft != session.safe_draft
    if place:
        show["lesson"] = beat_show(place, wording, session.draft, session.opened.get(OPENINGS, 0))
    elif chosen is not None:
        draft, request = draft_of(session), session.opened.get(SENDING)
        show["draft"] = editor_show(draft, chosen, wording) | {
            "sending": request and _sending(session, draft, request)
        }
    return show


@limit()
def send_warnings(session: Session, draft: Lesson) -> list[str]:
    """What its author may not have meant. None of it stops the lesson from being sent."""
    wording, chosen, found = Wording(session.experiment(), session.words), session.now.drafting, []
    if chosen is not None and chosen >= 0 and not is_on_show(draft.beat(chosen), session.scene):
        found.append(
            f"Your changes to the scene on show are not in beat {chosen + 1}. "
            "To send them, press “Use the scene on show” or “Add this scene” first."
        )
    elif not any(is_on_show(beat, session.scene) for beat in draft.beats):
        found.append("The scene on show is in no beat. To send it, press “Add this scene” first.")
    for at, beat in enumerate(draft.beats):
        if (check := beat_check(at, beat, wording)) and check["tone"] == "bad":
            found.append(f"The challenge of beat {at + 1}: {check['text']}")
    return found


def _sending(session: Session, draft: Lesson, request: SendRequest) -> Spec:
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
    link = link_to(session, request.base, query) if query else ""
    return {
        "link": link,
        "qr": session.memo.get("qr", link, lambda: qr_code(link)),
        "note": note,
        "warnings": send_warnings(session, draft),
        "offer": "Copy a link that holds my data" if offer else "",
    }
