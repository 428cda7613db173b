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
from ui.session.gesture import gesture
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


def _beat(session: Session, beat_id: int) -> Beat:
    return draft_of(session).beat(draft_of(session).index(beat_id))


def _revise_beat(session: Session, beat_id: int, drag: str, **changes: Any) -> None:
    draft, revised = draft_of(session), replace(_beat(session, beat_id), **changes)
    _revise(session, draft.with_beat(draft.index(beat_id), revised), drag)


def _scene_on_show(session: Session, pause: int | None) -> Scene:
    scene = session.scene.viewed(pause=pause)
    if scene.uses_points and scene.points.awaited:
        raise InputError("This scene cannot be a beat until its points are here.")
    return scene


@gesture("edit_lesson")
def open_editor(session: Session) -> None:
    draft, place = draft_of(session), session.place
    show_draft(session, draft, place.beat if place and place.lesson == draft else COVER)


@gesture("copy_lesson")
def copy_lesson(session: Session, name: str) -> None:
    """An empty name stands for the lesson that is open."""
    if name:
        adopt_draft(session, gallery_lesson(name), copied=True)
    elif session.place:
        adopt_draft(session, session.place.lesson, copied=True)


@gesture("close_editor")
def close_editor(session: Session) -> None:
    session.edit_draft(session.draft, None)
    if draft_of(session).beats:
        session.notice = "Your lesson is kept in this tab. Make a lesson, under Lessons, opens it again."


@gesture("discard_lesson")
def discard_lesson(session: Session) -> None:
    session.edit_draft(Lesson(), COVER)


@gesture("lesson_words")
def set_lesson_words(session: Session, field: str, text: str, drag: str = "") -> None:
    draft = draft_of(session)
    _revise(session, replace(draft, title=text) if field == "title" else replace(draft, summary=text), drag)


@gesture("add_beat")
def add_beat(session: Session, id: int, pause: int | None = None) -> None:
    """After the beat that is chosen, or else at the end."""
    draft, chosen = draft_of(session), session.now.drafting
    at = len(draft.beats) if chosen is None or chosen == COVER else chosen + 1
    if all(beat.id != id for beat in draft.beats):
        added = Beat(_scene_on_show(session, pause), session.scene.note, id=id)
        session.edit_draft(draft.inserted(at, added), at)


@gesture("choose_beat")
def choose_beat(session: Session, id: int | None) -> None:
    """None stands for the lesson as a whole."""
    draft = draft_of(session)
    show_draft(session, draft, COVER if id is None else draft.index(id))


@gesture("move_beat")
def move_beat(session: Session, id: int, to: int) -> None:
    draft, at = draft_of(session), draft_of(session).index(id)
    if 0 <= to < len(draft.beats):
        session.edit_draft(draft.without(at).inserted(to, draft.beat(at)), to)


@gesture("remove_beat")
def remove_beat(session: Session, id: int) -> None:
    if any(beat.id == id for beat in draft_of(session).beats):
        draft = draft_of(session).without(at := draft_of(session).index(id))
        show_draft(session, draft, min(at, len(draft.beats) - 1))


@gesture("retake_beat")
def retake_beat(session: Session, id: int, pause: int | None = None, drag: str = "") -> None:
    _revise_beat(session, id, drag, scene=_beat(session, id).retaken(_scene_on_show(session, pause)).scene)


@gesture("beat_text")
def set_beat_text(session: Session, id: int, text: str, drag: str = "") -> None:
    _revise_beat(session, id, drag, text=text)


@gesture("beat_about")
def set_beat_about(session: Session, id: int, parts: list[str], drag: str = "") -> None:
    _revise_beat(session, id, drag, about=tuple(parts))


@gesture("beat_question")
def set_question(
    session: Session, id: int, prompt: str, choices: list[str], answer: int | None, drag: str = ""
) -> None:
    _revise_beat(session, id, drag, question=Question(prompt, tuple(choices), answer))


@gesture("drop_question")
def drop_question(session: Session, id: int, drag: str = "") -> None:
    _revise_beat(session, id, drag, question=None)


@gesture("beat_challenge")
def set_challenge(session: Session, id: int, goal: str, change: str, drag: str = "") -> None:
    """`goal` is as it was typed, and blank for no challenge."""
    old, typed = _beat(session, id).scene, read_cell(goal)
    steps = Scene.settings()["goal"].check(None if math.isnan(typed) else typed)
    _revise_beat(session, id, drag, scene=replace(old, goal=steps, may_change=change))


@gesture("preview_lesson")
def preview_lesson(session: Session) -> None:
    open_lesson(session, Place(check_draft(session), max(session.now.drafting or 0, 0)))


@gesture("send_lesson")
def send_lesson(session: Session, base: str, rows: bool = False) -> None:
    draft = check_draft(session)
    session.opened[SENDING] = SendRequest(base, rows)
    if lesson_to_query(draft, rows) and not send_warnings(session, draft):
        session.safe_draft = draft


@gesture("stop_sending", quiet=True)
def stop_sending(session: Session) -> None:
    session.opened.pop(SENDING, None)


@gesture("save_lesson")
def save_lesson(session: Session) -> None:
    draft = draft_of(session)
    session.outbox.add(f"{file_stem(draft.title) or 'lesson'}{SCENE_SUFFIX}", [lesson_to_file(draft)])
    session.safe_draft = draft
