"""The lesson that a visitor is making, in their session."""

import secrets
from dataclasses import replace
from itertools import count

from core import InputError
from ui.lessons.lesson import MAX_BEATS, Lesson
from ui.lessons.wording import Wording
from ui.session.session import Session

COVER = -1
"""In place of a beat of the draft: the lesson as a whole."""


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
