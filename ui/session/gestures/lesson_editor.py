"""Making a lesson in the page."""

import math
from dataclasses import replace
from typing import Any

from core import InputError
from ui.exports.catalogue import file_stem
from ui.lessons.lesson import Beat, Lesson, Place, Question
from ui.lessons.lesson_file import lesson_to_file
from ui.lessons.lesson_link import gallery_lesson, lesson_to_query
from ui.links import SCENE_SUFFIX
from ui.scene.scene import Scene
from ui.session.gesture import Gesture
from ui.session.lessons import (
    COVER,
    SENDING,
    SendRequest,
    adopt_draft,
    check_draft,
    draft_of,
    open_lesson,
    send_warnings,
    show_draft,
)
from ui.session.session import Session
from ui.text.cells import read_cell


def _revise(session: Session, draft: Lesson, drag: str) -> None:
    """All that is typed in one visit to a field is one step to undo."""
    if drag and drag == session.drag:
        session.now = replace(session.now, draft=draft)
    elif draft != session.draft:
        session.edit_draft(draft, session.now.drafting)
        session.drag = drag


class _BeatGesture(Gesture):
    id: int

    def place(self, session: Session) -> int:
        return draft_of(session).index(self.id)

    def beat(self, session: Session) -> Beat:
        return draft_of(session).beat(self.place(session))

    def revise(self, session: Session, **changes: Any) -> None:
        revised = replace(self.beat(session), **changes)
        _revise(session, draft_of(session).with_beat(self.place(session), revised), self.drag)


def _scene_on_show(session: Session, pause: int | None) -> Scene:
    scene = session.scene.viewed(pause=pause)
    if scene.uses_points and scene.points.awaited:
        raise InputError("This scene cannot be a beat until its points are here.")
    return scene


class EditLesson(Gesture):
    key = "edit_lesson"

    def apply(self, session: Session) -> None:
        draft, place = draft_of(session), session.place
        show_draft(session, draft, place.beat if place and place.lesson == draft else COVER)


class CopyLesson(Gesture):
    key = "copy_lesson"
    name: str
    """Empty for the lesson that is open."""

    def apply(self, session: Session) -> None:
        if self.name:
            adopt_draft(session, gallery_lesson(self.name), copied=True)
        elif session.place:
            adopt_draft(session, session.place.lesson, copied=True)


class CloseEditor(Gesture):
    key = "close_editor"

    def apply(self, session: Session) -> None:
        session.edit_draft(session.draft, None)
        if draft_of(session).beats:
            session.notice = "Your lesson is kept in this tab. Make a lesson, under Lessons, opens it again."


class DiscardLesson(Gesture):
    key = "discard_lesson"

    def apply(self, session: Session) -> None:
        session.edit_draft(Lesson(), COVER)


class LessonWords(Gesture):
    key = "lesson_words"
    field: str
    text: str

    def apply(self, session: Session) -> None:
        draft = draft_of(session)
        revised = (
            replace(draft, title=self.text) if self.field == "title" else replace(draft, summary=self.text)
        )
        _revise(session, revised, self.drag)


class AddBeat(Gesture):
    """After the beat that is chosen, or else at the end."""

    key = "add_beat"
    id: int
    pause: int | None = None

    def apply(self, session: Session) -> None:
        draft, chosen = draft_of(session), session.now.drafting
        at = len(draft.beats) if chosen is None or chosen == COVER else chosen + 1
        if all(beat.id != self.id for beat in draft.beats):
            added = Beat(_scene_on_show(session, self.pause), session.scene.note, id=self.id)
            session.edit_draft(draft.inserted(at, added), at)


class ChooseBeat(Gesture):
    key = "choose_beat"
    id: int | None
    """None for the lesson as a whole."""

    def apply(self, session: Session) -> None:
        draft = draft_of(session)
        show_draft(session, draft, COVER if self.id is None else draft.index(self.id))


class MoveBeat(_BeatGesture):
    key = "move_beat"
    to: int

    def apply(self, session: Session) -> None:
        draft, at = draft_of(session), self.place(session)
        if 0 <= self.to < len(draft.beats):
            session.edit_draft(draft.without(at).inserted(self.to, draft.beat(at)), self.to)


class RemoveBeat(_BeatGesture):
    key = "remove_beat"

    def apply(self, session: Session) -> None:
        if any(beat.id == self.id for beat in draft_of(session).beats):
            draft = draft_of(session).without(at := self.place(session))
            show_draft(session, draft, min(at, len(draft.beats) - 1))


class RetakeBeat(_BeatGesture):
    key = "retake_beat"
    pause: int | None = None

    def apply(self, session: Session) -> None:
        beat = self.beat(session).retaken(_scene_on_show(session, self.pause))
        self.revise(session, scene=beat.scene)


class BeatText(_BeatGesture):
    key = "beat_text"
    text: str

    def apply(self, session: Session) -> None:
        self.revise(session, text=self.text)


class BeatAbout(_BeatGesture):
    key = "beat_about"
    parts: list[str]

    def apply(self, session: Session) -> None:
        self.revise(session, about=tuple(self.parts))


class BeatQuestion(_BeatGesture):
    key = "beat_question"
    prompt: str
    choices: list[str]
    answer: int | None

    def apply(self, session: Session) -> None:
        question = Question(self.prompt, tuple(self.choices), self.answer)
        self.revise(session, question=question)


class DropQuestion(_BeatGesture):
    key = "drop_question"

    def apply(self, session: Session) -> None:
        self.revise(session, question=None)


class BeatChallenge(_BeatGesture):
    key = "beat_challenge"
    goal: str
    """As typed. Blank for no challenge."""
    change: str

    def apply(self, session: Session) -> None:
        old, typed = self.beat(session).scene, read_cell(self.goal)
        goal = Scene.settings()["goal"].check(None if math.isnan(typed) else typed)
        self.revise(session, scene=replace(old, goal=goal, may_change=self.change))


class PreviewLesson(Gesture):
    key = "preview_lesson"

    def apply(self, session: Session) -> None:
        open_lesson(session, Place(check_draft(session), max(session.now.drafting or 0, 0)))


class SendLesson(Gesture):
    key = "send_lesson"
    base: str
    rows: bool = False

    def apply(self, session: Session) -> None:
        draft = check_draft(session)
        session.opened[SENDING] = SendRequest(self.base, self.rows)
        if lesson_to_query(draft, self.rows) and not send_warnings(session, draft):
            session.safe_draft = draft


class StopSending(Gesture):
    key = "stop_sending"
    quiet = True

    def apply(self, session: Session) -> None:
        session.opened.pop(SENDING, None)


class SaveLesson(Gesture):
    key = "save_lesson"

    def apply(self, session: Session) -> None:
        draft = draft_of(session)
        session.outbox.add(f"{file_stem(draft.title) or 'lesson'}{SCENE_SUFFIX}", [lesson_to_file(draft)])
        session.safe_draft = draft
