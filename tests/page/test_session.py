from dataclasses import replace

import numpy as np
import pytest

from ui.lessons import LESSONS
from ui.scene import edits
from ui.scene.examples import EXAMPLES, FIRST_VISIT
from ui.scene.points import Points
from ui.session import session as sessions
from ui.session import sharing
from ui.session.gestures import hear
from ui.session.session import Session


def point(number, row, at, **more):
    return {"number": number, "type": "point", "row": row, "at": at, **more}


def test_a_gesture_that_is_sent_twice_counts_once():
    session, remove = Session(), {"number": 1, "type": "remove", "row": 0}
    hear(session, {"page": "a", "gestures": [remove]})
    hear(session, {"page": "a", "gestures": [remove, point(2, 5, [9, 9])]})
    assert session.scene.points.table[:, 0].tolist() == [1, 2, 3, 4, 5, 9] and session.heard == ("a", 2)


def test_a_drag_is_one_undo_and_a_change_of_view_is_none():
    session = Session()
    moves = [point(at, 0, [0, at], drag="d") for at in (1, 2, 3)]
    hear(
        session,
        {"page": "a", "gestures": [*moves, {"number": 4, "type": "set", "values": {"view.relief": True}}]},
    )
    assert [moment.scene for moment in session.past] == [FIRST_VISIT]
    session.undo()
    assert session.scene.points == FIRST_VISIT.points
    session.redo()
    assert session.scene.points.table[0, 1] == 3


def test_a_refused_gesture_leaves_the_scene_and_the_next_one_still_counts():
    session = Session()
    hear(session, {"page": "a", "gestures": [point(1, 0, [0, 1e200])]})
    assert "larger than" in session.notice and session.scene == FIRST_VISIT
    hear(session, {"page": "a", "gestures": [point(2, 0, [0, 1])]})
    assert not session.notice and session.scene != FIRST_VISIT


def test_history_is_bounded_in_steps_and_in_bytes(monkeypatch):
    session = Session()
    for steps in range(1, 300):
        session.edit(replace(session.scene, steps=steps))
    assert len(session.past) == 100
    monkeypatch.setattr(sessions, "_MOST_UNDO_BYTES", 50_000)
    for value in range(9):
        session.use(Points.of(np.full((1000, 2), value)))
    assert len(session.past) == 3


def test_however_a_lesson_is_left_the_visitors_points_are_not_lost():
    own, name = replace(FIRST_VISIT, points=Points.of(np.eye(2))), next(iter(LESSONS))
    finished, abandoned = Session(own), Session(own)
    for session in (finished, abandoned):
        session.open_beat(name, 0)
        for steps in range(1, 150):
            session.edit(replace(session.scene, steps=steps))
        session.open_beat(name, 1)
    finished.leave_lesson()
    abandoned.open(EXAMPLES["Two goods"])
    abandoned.undo()
    assert finished.scene.points == abandoned.scene.points == own.points


def send(session, *gestures):
    numbered = [gesture | {"number": session.heard[1] + at} for at, gesture in enumerate(gestures, 1)]
    hear(session, {"page": "a", "gestures": numbered})


def uploaded(seed):
    return Points.of(np.random.default_rng(seed).random((5, 2)), uploaded=True)


@pytest.mark.parametrize(
    ("column", "text", "rows"),
    [
        (1, "10\n\n30\n", [[0, 10], [1, np.nan], [2, 30]]),
        (1, "n/a\n5\n6", [[0, np.nan], [1, 5], [2, 6]]),
        (0, "\t5\n\t6\n\t7", [[np.nan, 5], [np.nan, 6], [np.nan, 7]]),
        (1, "1,5\n2,5\n3,5", [[0, 1.5], [1, 2.5], [2, 3.5]]),
        (0, "x1\ty\r\n7\t1.200,5\r\n8\t1.300\r\n9\t14,5\r\n", [[7, 1200.5], [8, 1300], [9, 14.5]]),
        (0, "a;b\n7;1\n8;2\n9;3", [[7, 1], [8, 2], [9, 3]]),
        (0, "7.5,1\n8.5,2\n9.5,3", [[7.5, 1], [8.5, 2], [9.5, 3]]),
        (0, "7\t8", [[7, 8], [1, 17], [2, 45]]),
    ],
)
def test_pasted_cells_land_where_they_were_in_the_spreadsheet(column, text, rows):
    session = Session()
    send(session, {"type": "cells", "row": 0, "column": column, "text": text})
    assert np.array_equal(session.scene.points.table, [*rows, *FIRST_VISIT.points.table[3:]], equal_nan=True)


@pytest.mark.parametrize(
    ("row", "column", "text", "renamed"),
    [
        (0, 0, "Height\tMass\n7\t1\n8\t2", {0: "Height", 1: "Mass"}),
        (0, 0, "Height;Mass\n7;1\n8;2", {0: "Height", 1: "Mass"}),
        (0, 1, "Mass\n1\n\n3", {1: "Mass"}),
        (0, 1, "M" * 300 + "\n1\n3", {1: "M" * 200}),
        (0, 0, "7\t1\n8\t2", {}),
        (6, 0, "Height\tMass\n7\t1\n8\t2", {}),
    ],
)
def test_names_pasted_at_the_top_name_their_columns(row, column, text, renamed):
    session = Session()
    send(session, {"type": "cells", "row": row, "column": column, "text": text})
    assert dict(enumerate(session.scene.points.names)) == dict(enumerate(FIRST_VISIT.points.names)) | renamed
    session.undo()
    assert session.scene == FIRST_VISIT


@pytest.mark.parametrize("text", ["1e999", "1\t2\t3\n4\t5\t6", "1\n\nseven\n3"])
def test_cells_that_cannot_be_used_are_refused_whole(text):
    session = Session()
    send(session, {"type": "cells", "row": 0, "column": 0, "text": text})
    assert session.notice and session.scene == FIRST_VISIT


def test_an_address_gets_its_settings_back_when_its_rows_come_even_at_the_second_try():
    sent, session = replace(FIRST_VISIT, points=uploaded(0), ridge=0.5), Session()
    sharing.open_address(session, sharing.address(sent, None))
    assert session.wanted and not len(session.scene.points)
    session.use(uploaded(1))
    session.use(uploaded(0), same_source=True)
    assert session.scene == sent


def test_back_finds_rows_that_were_undone():
    session = Session()
    session.use(uploaded(0))
    address = sharing.address(session.scene, None)
    send(session, {"type": "undo"}, {"type": "address", "query": address})
    assert session.scene.points == uploaded(0)


def test_undo_steps_out_of_a_lesson_with_its_text():
    session = Session()
    session.use(uploaded(0))
    session.open_beat("zigzag", 0)
    send(session, {"type": "beat", "beat": 1}, {"type": "undo"})
    assert session.lesson == ("zigzag", 0)
    send(session, {"type": "undo"}, {"type": "remove", "row": 0})
    assert session.lesson is None and len(session.points_to_keep) == 4


def test_a_double_click_removes_one_runner_and_the_focus_stays():
    session = Session(edits.with_step_sizes(FIRST_VISIT, [0.01, 0.02, 0.03, 0.04]))
    focused = session.scene.runner
    send(session, *[{"type": "drop", "runner": 0, "take": session.take}] * 2)
    assert len(session.scene.runners) == 3 and session.scene.runner == focused


def test_downloads_wait_until_the_browser_has_saved_them():
    session = Session()
    send(
        session,
        {"type": "download", "kind": "path"},
        {"type": "download", "kind": "points"},
        {"type": "unshare"},
    )
    assert list(session.downloads) == ["path", "points"]
    send(session, {"type": "saved", "until": 1})
    assert list(session.downloads) == ["points"]
