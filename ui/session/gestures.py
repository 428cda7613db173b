"""Gestures from the stage, applied to a session. The browser numbers them, and repeats them until heard."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from core import InputError
from core.sweeps import step_ladder
from ui.scene import edits
from ui.scene.scene import Scene
from ui.session import sharing
from ui.session.session import Session
from ui.show.advice import advise
from ui.show.figures.surface import shown_plane
from ui.text.cells import read_cell, read_paste

_MOST_AT_ONCE = 200


def hear(session: Session, message: Mapping[str, Any]) -> None:
    page, last = session.heard if session.heard[0] == message["page"] else (message["page"], 0)
    for gesture in message["gestures"][:_MOST_AT_ONCE]:
        if gesture["number"] <= last:
            continue
        last = gesture["number"]
        session.heard, session.dragging = (page, last), bool(gesture.get("dragging"))
        if gesture["type"] not in ("release", "saved"):
            session.notice = ""
        if gesture.get("take", session.take) != session.take:
            continue  # It was about a run that has since been replaced, as with a double click.
        with session.attempt():
            if (scene := _edited(session, gesture)) is None:
                _act(session, gesture)
            else:
                session.edit(scene, gesture.get("drag", ""), "end" if gesture.get("whole") else "play")


def _edited(session: Session, gesture: Mapping[str, Any]) -> Scene | None:
    """The scene after a gesture that edits it."""
    scene, points = session.scene, session.scene.points
    match gesture:
        case {"type": "set", "values": dict(values)}:
            for field, value in values.items():
                scene = edits.with_field(scene, field, value)
            return scene
        case {"type": "typed", "field": str(field), "text": str(text)}:
            value = read_cell(text)
            return edits.with_field(scene, field, None if np.isnan(value) else value)
        case {"type": "predict", "texts": list(texts)}:
            at = [read_cell(text, is_date) for text, is_date in zip(texts, points.dates, strict=False)]
            return (
                scene
                if 0 < np.isnan(at).sum() < len(at)
                else scene.viewed(predict=None if np.isnan(at).any() else at)
            )
        case {"type": "point", "row": int(row), "at": list(at)}:
            return replace(scene, points=points.with_cells(row, 0, [at]))
        case {"type": "cells", "row": int(row), "column": int(column), "text": str(text)}:
            cells, names, session.notice = read_paste(text, (*points.dates, False)[column:])
            points = points.with_cells(row, column, cells)
            # Cells that land lower down join the columns as they are.
            return replace(scene, points=points.with_names(column, names) if names and row == 0 else points)
        case {"type": "remove", "row": int(row)}:
            return replace(scene, points=points.without(row))
        case {"type": "clear"}:
            return replace(scene, points=points.cleared(), start=None)
        case {"type": "start", "at": list(at)}:
            experiment = session.experiment()
            if scene.view.basins and scene.kind != "basis" and not scene.goal:
                # The map was made with these settings; automatic ones would change with the start.
                scene = scene.with_runner(replace(scene.runner, optimizer=experiment.run.plan.optimizer))
            plane = shown_plane(experiment, hold=session.gesture == gesture.get("drag"))
            return replace(
                scene, start=tuple(plane.slide(np.array(experiment.start), np.array(at[: len(plane.axes)])))
            )
        case {"type": "hand", "weight": int(weight), "text": str(text)}:
            return replace(scene, start=_set_by_hand(session, weight, read_cell(text)))
        case {"type": "best"} if (best := session.experiment().problem.minimum) is not None:
            return replace(scene, start=tuple(best))
        case {"type": "cure"} if advice := advise(session.experiment()):
            return advice.cured
        case {"type": "ladder"} if (plan := session.experiment().run.plan).step_size:
            return edits.with_step_sizes(scene, step_ladder(plan))
        case {"type": "drop", "runner": int(at)}:
            return edits.without_runner(scene, at)
        case {"type": "alone"}:
            return replace(scene, runners=(scene.runner,))
    return None


def _set_by_hand(session: Session, weight: int, value: float) -> tuple[float, ...]:
    experiment = session.experiment()
    problem, values = experiment.regression, np.array(experiment.start)
    if np.isnan(value) or not 0 <= weight < len(values):
        raise InputError("Type a number for that weight.")
    values = problem.coefficients(values) if problem else values
    values[weight] = value
    return tuple(problem.weights(values) if problem else values)


def _act(session: Session, gesture: Mapping[str, Any]) -> None:
    match gesture:
        case {"type": "undo"}:
            session.undo()
        case {"type": "redo"}:
            session.redo()
        case {"type": "address", "query": dict(query)}:
            sharing.open_address(session, query)
        case {"type": "page", "page": int(page)}:
            session.table_page = page
        case {"type": "beat", "beat": int(beat)} if session.lesson:
            session.open_beat(session.lesson[0], beat)
        case {"type": "leave"} if session.lesson:
            session.leave_lesson()
        case {
            "type": "share",
            "base": str(base),
            "step": int(step),
            "paused": bool(paused),
            "rows": bool(rows),
        }:
            session.share = sharing.ShareRequest(base, step, paused, rows)
        case {"type": "unshare"}:
            session.share = None
        case {"type": "download", "kind": str(kind)}:
            session.downloads[kind] = sharing.download(session.experiment(), kind, gesture["number"])
        case {"type": "saved", "until": int(until)}:
            session.downloads = {
                kind: file for kind, file in session.downloads.items() if file.number > until
            }
