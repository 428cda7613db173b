import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest

from tests.stage import Page, decode, send
from ui.scene import edits
from ui.scene.examples import EXAMPLES, FIRST_VISIT
from ui.scene.points import Points
from ui.session import outbox
from ui.session.address import query_of
from ui.session.reply import reply
from ui.session.session import Session, Setup

TABLE = b"kind,a,b,y\np,1,5,3\np,2,3,5\nq,4,8,0\np,3,NA,7\nq,6,1,2\n"


def point(row, at, **more):
    return {"type": "point", "row": row, "at": at, **more}


def own_points(seed):
    return Points.of(np.random.default_rng(seed).random((5, 2)), uploaded=True)


def test_an_edit_frees_the_problem_before_it_without_waiting_for_the_collector():
    send(session := Session())
    before = weakref.ref(session.experiment().problem)
    gc.disable()
    try:
        send(session, point(0, [1, 2]))
        assert before() is None
    finally:
        gc.enable()


def test_a_gesture_that_is_sent_twice_counts_once():
    session, remove = Session(), {"number": 1, "type": "remove", "row": 0}
    reply(session, {"sender": "a", "gestures": [remove]})
    show = decode(reply(session, {"sender": "a", "gestures": [remove, point(5, [9, 9], number=2)]}))
    assert session.scene.points.table[:, 0].tolist() == [1, 2, 3, 4, 5, 9] and show["heard"] == {"a": 2}


def test_a_message_for_another_session_changes_nothing():
    session = Session()
    show = decode(reply(session, {"sender": "a", "session": "old", "gestures": [point(0, [9, 9], number=1)]}))
    assert session.scene == FIRST_VISIT and show["heard"] == {} and show["session"] == session.token


@pytest.mark.parametrize(
    ("gesture", "cause"),
    [
        ({"type": "pint", "row": 0}, "unknown gesture, “pint”"),
        ({"type": "remove", "rwo": 0, "row": 0}, "“rwo”"),
        ({"type": "remove"}, "“row”"),
        ({"type": "remove", "row": "0"}, "“row”"),
        ({"type": "remove", "row": True}, "“row”"),
        (point(0, [1, None]), "“at”"),
        ({"type": "set", "values": {"stpes": 3}}, "does not apply"),
        ({"type": "set", "values": {"runner.momentum": 0.5}}, "does not apply"),
        ({"type": "set", "values": {"basis": ["linear"]}}, "no such basis"),
        ({"type": "set", "values": {"pick.y": "a"}}, "does not apply"),
    ],
)
def test_a_gesture_that_is_not_understood_is_refused_aloud(gesture, cause):
    session = Session()
    assert cause in send(session, gesture)["notice"] and session.scene == FIRST_VISIT


def test_work_that_is_interrupted_is_not_lost():
    class Interrupted(BaseException):
        pass

    def interrupt(_):
        raise Interrupted

    session = Session()
    message = {"sender": "a", "gestures": [{"number": 1, "type": "file", "name": "t.csv", "data": TABLE}]}
    quiet, session.report = session.report, interrupt
    with pytest.raises(Interrupted):
        reply(session, message)
    session.report = quiet
    assert decode(reply(session, message))["points"] == 5


def test_a_drag_is_one_undo_and_a_change_of_view_is_none():
    session = Session()
    send(session, *(point(0, [0, at], drag="d") for at in (1, 2, 3)))
    send(session, {"type": "set", "values": {"view.relief": True}})
    assert [moment.scene for moment in session.past] == [FIRST_VISIT]
    session.undo()
    assert session.scene.points == FIRST_VISIT.points
    session.redo()
    assert session.scene.points.table[0, 1] == 3


def test_a_refused_gesture_leaves_the_scene_and_the_next_one_still_counts():
    session = Session()
    assert "larger than" in send(session, point(0, [0, 1e200]))["notice"] and session.scene == FIRST_VISIT
    assert not send(session, point(0, [0, 1]))["notice"] and session.scene != FIRST_VISIT


def test_history_is_bounded_in_steps_and_in_bytes():
    session = Session(setup=Setup(most_file_bytes=75_000))
    for steps in range(1, 300):
        session.edit(replace(session.scene, steps=steps))
    assert len(session.past) == 100
    for value in range(9):
        session.use(Points.of(np.full((1000, 2), value)))
    assert len(session.past) == 3


def test_however_a_lesson_is_left_the_visitors_points_are_not_lost():
    own = replace(FIRST_VISIT, points=Points.of(np.eye(2)))
    finished, abandoned = Session(own), Session(own)
    for session in (finished, abandoned):
        send(session, {"type": "lesson", "name": "zigzag"})
        for steps in range(1, 150):
            session.edit(replace(session.scene, steps=steps))
        send(session, {"type": "beat", "beat": 1})
    send(finished, {"type": "leave"})
    abandoned.open(EXAMPLES["Two goods"])
    send(abandoned, {"type": "undo"}, {"type": "leave"})
    assert finished.scene.points == abandoned.scene.points == own.points


@pytest.mark.parametrize(
    ("column", "text", "rows"),
    [
        (1, "10\n\n30\n", [[0, 10], [1, np.nan], [2, 30]]),
        (1, "n/a\n5\n6", [[0, np.nan], [1, 5], [2, 6]]),
        (0, "\t5\n\t6\n\t7", [[np.nan, 5], [np.nan, 6], [np.nan, 7]]),
        (1, "1,5\n2,5\n3,5", [[0, 1.5], [1, 2.5], [2, 3.5]]),
        (0, "7\t1.200,5\r\n8\t1.300\r\n9\t14,5\r\n", [[7, 1200.5], [8, 1300], [9, 14.5]]),
        (0, "7;1\n8;2\n9;3", [[7, 1], [8, 2], [9, 3]]),
        (0, "7.5,1\n8.5,2\n9.5,3", [[7.5, 1], [8.5, 2], [9.5, 3]]),
        (0, "7\t8", [[7, 8], [1, 17], [2, 45]]),
    ],
)
def test_pasted_cells_land_where_they_were_in_the_spreadsheet(column, text, rows):
    session = Session()
    send(session, {"type": "cells", "row": 0, "column": column, "text": text})
    assert np.array_equal(session.scene.points.table, [*rows, *FIRST_VISIT.points.table[3:]], equal_nan=True)


def test_a_pasted_table_with_names_takes_the_place_of_an_example():
    session = Session()
    send(
        session,
        {"type": "cells", "row": 0, "column": 0, "text": "x1\ty\r\n7\t1.200,5\r\n8\t1.300\r\n9\t14,5"},
    )
    assert session.scene.points.table.tolist() == [[7, 1200.5], [8, 1300], [9, 14.5]]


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


def test_an_edit_outlasts_other_columns_and_undo_brings_back_the_columns_with_the_fit():
    page = Page()
    page.upload("t.csv", TABLE)
    page.send({"type": "remove", "row": 0})
    page.set("pick.x", 2)
    assert page.session.scene.points.table[page.session.scene.points.usable].tolist() == [
        [3, 5],
        [8, 0],
        [1, 2],
    ]
    page.send({"type": "undo"})
    assert page.session.scene.points.names == ("a", "y") and page.show["points"] == 4


def test_going_back_to_my_table_keeps_its_corrections_even_after_a_reload():
    page = Page()
    page.send({"type": "paste", "text": TABLE.decode()}, point(1, [2, 50]))
    mine = page.session.scene
    for name in [*list(EXAMPLES)[:4]] * 4:
        page.set("example", name)
    page.reload()
    page.send({"type": "my table"})
    assert page.session.scene == mine and mine.points.table[1].tolist() == [2, 50]


def test_a_reload_in_a_lesson_keeps_the_students_own_scene():
    page = Page()
    page.upload("t.csv", TABLE)
    page.send({"type": "set", "values": {"ridge": 0.5, "pick.filter": 0, "pick.kept": [0]}})
    own = page.session.scene
    page.send({"type": "lesson", "name": "zigzag"}, {"type": "beat", "beat": 2})
    page.reload()
    assert page.show["lesson"]["beat"] == 2
    page.send({"type": "leave"})
    assert page.session.scene == own


def test_a_snapshot_that_cannot_be_read_leaves_the_address_in_charge():
    page = Page("steps=7&v=1")
    for text in ("", "[]", '{"moments":[{"scene":{"v":"9"}}]}', page.snapshot["text"][:-9]):
        page.snapshot = {"text": text, "sheets": []}
        page.reload()
        assert page.session.scene.steps == 7


def test_clearing_the_points_forgets_an_examples_hidden_settings():
    for emptying in ("clear", "empty"):
        session = Session(EXAMPLES["Prices through the origin"])
        send(session, {"type": emptying}, point(0, [1, 9]), point(1, [2, 7]))
        assert session.experiment().problem.solve().coefficients == pytest.approx([11, -2])


def test_an_address_gets_its_settings_and_columns_back_when_its_file_comes():
    sender = Page()
    sender.upload("t.csv", TABLE)
    sender.send({"type": "set", "values": {"pick.x": 2, "pick.filter": 0, "pick.kept": [0], "ridge": 0.5}})
    assert "kind" not in sender.address
    page = Page(sender.address)
    assert "does not hold its points" in page.show["fault"]
    page.upload("other.csv", b"a,b\n1,2\n3,5\n")
    page.upload("t.csv", TABLE)
    assert page.session.scene == sender.session.scene


def test_back_finds_rows_that_were_undone():
    session = Session()
    session.use(own_points(0))
    send(session, {"type": "undo"}, {"type": "address", "query": query_of(session.scene, None)})
    assert session.scene.points == own_points(0)


def test_undo_steps_out_of_a_lesson_with_its_text():
    session = Session()
    session.use(own_points(0))
    send(session, {"type": "lesson", "name": "zigzag"}, {"type": "beat", "beat": 1})
    assert send(session, {"type": "undo"})["lesson"]["beat"] == 0
    assert not send(session, {"type": "undo"})["lesson"] and session.scene.points == own_points(0)


def test_a_double_click_removes_one_runner_and_the_focus_stays():
    session = Session(edits.with_step_sizes(FIRST_VISIT, [0.01, 0.02, 0.03, 0.04]))
    focused = session.scene.runner
    send(session, *[{"type": "drop", "runner": 0, "take": session.take}] * 2)
    assert len(session.scene.runners) == 3 and session.scene.runner == focused


def test_a_file_comes_in_pieces_and_each_is_repeated_until_it_has_arrived(monkeypatch):
    monkeypatch.setattr(outbox, "_PIECE_BYTES", 100)
    page, data = Page(), np.random.default_rng(0).bytes(1000)
    page.session.outbox.add("a", [data[:330], b"", data[330:]])
    page.session.outbox.add("b", [b"second"])
    unanswered = [send(page.session)["pieces"] for _ in range(2)]
    assert [[piece["data"].tobytes() for piece in pieces] for pieces in unanswered] == [[data[:100]]] * 2
    page.send()
    assert page.saved == {"a": data, "b": b"second"}
