"""Making, sending and taking a lesson, through `reply`."""

import base64

import pytest

from tests.stage import Page, setting
from ui.lessons import LESSONS

SEND = {"type": "send_lesson", "base": "http://127.0.0.1/"}
TABLE = b"dose,response\n1,2.5\n2,4.25\n3,6.5\n4,7.75\n"


def write(page, beat, text, **more):
    return page.send({"type": "beat_text", "id": beat, "text": text, **more})


def texts(page):
    return [beat["text"] for beat in page.show["draft"]["beats"]]


def link(page, **more):
    return page.send(SEND | more)["draft"]["sending"]["link"].partition("?")[2]


def open_file(page, data):
    return page.upload("mine.fitscape", base64.b64encode(data).decode())


@pytest.fixture
def teacher():
    """With two beats, 0 and 1, of 3 and 5 steps."""
    gestures = [{"type": "edit_lesson"}, {"type": "lesson_words", "field": "title", "text": "Mine"}]
    for beat, steps in enumerate((3, 5)):
        gestures += [setting({"steps": steps}), {"type": "add_beat", "id": beat}]
        gestures.append({"type": "beat_text", "id": beat, "text": f"Beat {beat + 1} takes {{steps}}."})
    return Page("", *gestures)


def test_the_first_screen_has_nothing_of_it():
    show = Page().show
    assert (show["draft"], show["lesson"], show["caption"]) == (None, None, None)


def test_a_student_gets_the_lesson_from_its_link(teacher):
    question = {"prompt": "Will it?", "choices": ["Yes", "No"], "answer": 1}
    teacher.send({"type": "beat_question", "id": 1, **question})
    teacher.send({"type": "beat_challenge", "id": 0, "goal": "2", "change": "start"})
    student = Page(link(teacher))
    lesson = student.show["lesson"]
    assert (lesson["title"], lesson["author"], lesson["text"]) == ("Mine", "sender", "Beat 1 takes 3 steps.")
    assert "2 steps by changing only the start" in student.show["challenge"]["task"]
    assert student.send({"type": "beat", "beat": 1})["lesson"]["question"] == question
    student.set("steps", 7)
    lesson = Page(student.address).show["lesson"]
    assert (lesson["text"], lesson["edited"]) == ("Beat 2 takes 5 steps.", True)


def test_two_visitors_share_no_text(teacher):
    first = link(teacher)
    write(teacher, 0, "Other words.")
    shown = [Page(each).show["lesson"]["text"] for each in (first, link(teacher), first)]
    assert shown == ["Beat 1 takes 3 steps.", "Other words.", "Beat 1 takes 3 steps."]


def test_beats_are_moved_retaken_and_removed_and_undo_brings_each_back(teacher):
    states = [teacher.session.draft]
    for gesture in ({"type": "move_beat", "id": 1, "to": 0}, {"type": "retake_beat", "id": 0}):
        teacher.send(gesture)
        states.append(teacher.session.draft)
    assert texts(teacher) == ["Beat 2 takes {steps}.", "Beat 1 takes {steps}."]
    assert (
        teacher.send({"type": "remove_beat", "id": 1})["draft"]["beat"]["filled"] == "Beat 1 takes 5 steps."
    )
    states.append(teacher.session.draft)
    assert teacher.send({"type": "discard_lesson"})["draft"]["beats"] == []
    for state in reversed(states):
        teacher.send({"type": "undo"})
        assert teacher.session.draft == state


def test_one_visit_to_a_field_is_one_undo(teacher):
    for typed in ("a", "ab", "abc"):
        write(teacher, 1, typed, drag="visit")
    teacher.send({"type": "undo"})
    assert texts(teacher)[1] == "Beat 2 takes {steps}."


def test_choosing_a_beat_shows_its_scene_and_a_change_leaves_the_beat_alone(teacher):
    assert teacher.send({"type": "choose_beat", "id": 0})["draft"]["beat"]["onShow"]
    assert teacher.session.scene.steps == 3
    beat = teacher.set("steps", 9)["draft"]["beat"]
    assert (beat["onShow"], beat["filled"]) == (False, "Beat 1 takes 3 steps.")
    offered = dict(beat["placeholders"])
    assert offered["{steps}"].endswith("3 steps")
    assert "{test_error}" not in offered


@pytest.mark.parametrize("gesture", [SEND, {"type": "preview_lesson"}])
@pytest.mark.parametrize(
    ("flaw", "message"),
    [
        ({"type": "beat_text", "text": "{test_error}"}, "needs a test share"),
        ({"type": "beat_question", "prompt": "?", "choices": ["a", " "], "answer": 0}, "choice is blank"),
    ],
)
def test_a_beat_that_is_not_ready_is_shown_to_its_teacher(teacher, gesture, flaw, message):
    show = teacher.send(flaw | {"id": 0}, gesture)
    assert "Beat 1" in show["notice"]
    assert message in show["notice"]
    assert (show["draft"]["beat"]["at"], show["draft"]["sending"]) == (0, None)


def test_a_challenge_is_checked_for_its_teacher_and_does_not_hold_them_back(teacher):
    challenge = {"type": "beat_challenge", "id": 1, "goal": "300", "change": "step"}
    beat = teacher.send(challenge, {"type": "choose_beat", "id": 1})["draft"]["beat"]
    assert beat["onShow"]
    assert "cannot be solved" in beat["check"]["text"]
    assert not teacher.set("steps", 400)["notice"]
    beat = teacher.send({"type": "retake_beat", "id": 1})["draft"]["beat"]
    assert "already solved" in beat["check"]["text"]
    assert "whole number" in teacher.send(challenge | {"goal": "2.5"})["notice"]
    assert teacher.send({"type": "add_beat", "id": 2})["draft"]["beats"][2]["goal"] is None


def test_a_preview_returns_to_the_beat_that_it_reached(teacher):
    show = teacher.send({"type": "preview_lesson"}, {"type": "beat", "beat": 0})
    assert (show["lesson"]["author"], show["draft"]) == ("you", None)
    teacher.reload()
    show = teacher.send({"type": "edit_lesson"})
    assert (show["draft"]["beat"]["at"], show["lesson"]) == (0, None)


def test_a_copy_leaves_the_built_in_lesson_and_the_earlier_draft(teacher):
    before = teacher.session.draft
    assert "Undo" in teacher.send({"type": "copy_lesson", "name": "zigzag"})["notice"]
    assert teacher.session.draft == LESSONS["zigzag"]
    assert Page(link(teacher)).show["lesson"]["author"] == "sender"
    teacher.send({"type": "undo"})
    assert teacher.session.draft == before


def test_a_student_who_copies_a_lesson_is_not_told_how_to_solve_its_challenge(teacher):
    challenge = {"type": "beat_challenge", "id": 0, "goal": "240", "change": "step"}
    teacher.send({"type": "choose_beat", "id": 0})
    teacher.set("steps", 300)
    told = teacher.send({"type": "retake_beat", "id": 0}, challenge)["draft"]["beat"]["check"]["text"]
    assert "It can be solved: a step size of" in told
    student = Page(link(teacher))
    student.send({"type": "copy_lesson", "name": ""})
    for _ in range(2):
        assert "solved: the best step size that was tried" in student.show["draft"]["beat"]["check"]["text"]
        student.reload()


@pytest.mark.parametrize("again", [Page.reload, Page.reconnect])
def test_a_draft_survives_with_its_uploaded_rows(teacher, again):
    teacher.upload("doses.csv", base64.b64encode(TABLE).decode())
    teacher.send({"type": "add_beat", "id": 2}, {"type": "choose_beat", "id": 0})
    teacher.send({"type": "beat_question", "id": 0, "prompt": "", "choices": ["", ""], "answer": 0})
    for steps in range(12):  # So that the upload is in none of the moments that are kept for Undo.
        teacher.set("steps", steps)
    before = teacher.session.draft
    again(teacher)
    assert teacher.session.draft == before
    assert teacher.show["draft"]["beat"]["at"] == 0


def test_a_private_lesson_is_never_in_the_address_and_survives_a_reload(teacher):
    teacher.upload("doses.csv", base64.b64encode(TABLE).decode())
    teacher.send({"type": "add_beat", "id": 2})
    assert not link(teacher)
    assert teacher.show["draft"]["sending"]["offer"]
    assert Page(link(teacher, rows=True)).show["lesson"]["beats"] == 3
    teacher.send({"type": "save_lesson"})
    student = Page("steps=77&v=2")
    open_file(student, *teacher.saved.values())
    for beat in range(3):
        student.send({"type": "beat", "beat": beat})
        assert "lesson" not in student.address
        assert "dose" not in student.address
    student.reload()
    assert student.session.scene.points.table[:, 1].tolist() == [2.5, 4.25, 6.5, 7.75]
    assert student.show["lesson"]["beat"] == 2
    student.send({"type": "leave"})
    assert student.session.scene.steps == 77


def test_an_unfinished_file_opens_in_the_editor(teacher):
    teacher.send({"type": "beat_question", "id": 0, "prompt": "", "choices": ["", ""], "answer": 0})
    teacher.send({"type": "save_lesson"})
    tomorrow = Page()
    assert open_file(tomorrow, *teacher.saved.values())["draft"]["title"] == "Mine"


def test_a_lessons_address_is_bare_and_a_reload_keeps_the_scene_of_the_students_link():
    student = Page("x=1_2_3&y=2_4_7&steps=77&v=2")
    own = student.session.scene
    student.send({"type": "lesson", "name": "zigzag"}, {"type": "beat", "beat": 1})
    assert student.address == "lesson=zigzag&beat=2"
    student.reload()
    student.send({"type": "leave"})
    assert student.session.scene == own


@pytest.mark.parametrize("beat", ["0", "6", "-1", "two", "", "9" * 5000])
def test_a_wrong_beat_gets_a_message_and_the_first(beat):
    show = Page(f"lesson=zigzag&beat={beat}").show
    assert "from 1 to 5" in show["notice"]
    assert show["lesson"]["beat"] == 0


def test_only_reopening_a_lesson_asks_its_predictions_again():
    page = Page("lesson=zigzag")
    first = page.show["lesson"]["opening"]
    assert page.send({"type": "beat", "beat": 1})["lesson"]["opening"] == first
    assert page.send({"type": "lesson", "name": "zigzag"})["lesson"]["opening"] != first


def test_a_scenes_caption_travels_in_its_link():
    page = Page()
    page.send({"type": "set", "values": {"title": "<b>Hi</b>", "note": "See {this}."}})
    assert Page(page.address).show["caption"] == {"title": "<b>Hi</b>", "note": "See {this}."}


@pytest.mark.parametrize("deliver", [Page.send, Page.reconnect])
def test_late_and_repeated_gestures_find_their_own_beat(teacher, deliver):
    add, remove = {"type": "add_beat", "id": 7}, {"type": "remove_beat", "id": 0}
    typed = [{"type": "beat_text", "id": beat, "text": f"For {beat}."} for beat in (7, 1, 0)]
    deliver(teacher, add, add, remove, remove, {"type": "move_beat", "id": 7, "to": 0}, *typed)
    assert texts(teacher) == ["For 7.", "For 1."]
    assert "no longer in the lesson" in teacher.show["notice"]


def test_a_prediction_is_not_sent_until_its_right_choice_is_marked(teacher):
    teacher.send({"type": "beat_question", "id": 0, "prompt": "?", "choices": ["a", "b"], "answer": None})
    teacher.reload()
    assert "Mark the right choice" in teacher.send(SEND)["notice"]


def test_send_names_a_changed_scene_and_each_challenge_that_is_no_good(teacher):
    assert teacher.send(SEND)["draft"]["sending"]["warnings"] == []
    teacher.send({"type": "beat_challenge", "id": 0, "goal": "1", "change": "step"})
    teacher.set("steps", 9)
    scene, challenge = teacher.send(SEND)["draft"]["sending"]["warnings"]
    assert "not in beat 2" in scene and "beat 1" in challenge and "cannot be solved" in challenge


def test_the_page_knows_whether_closing_the_tab_would_lose_the_draft(teacher):
    assert teacher.send({"type": "close_editor"})["unsavedDraft"]
    assert not teacher.send({"type": "save_lesson"})["unsavedDraft"]
    assert write(teacher, 0, "More.")["unsavedDraft"]
    assert not teacher.send(SEND)["unsavedDraft"]
    assert not teacher.send({"type": "copy_lesson", "name": "zigzag"})["unsavedDraft"]


def test_a_lesson_that_came_in_a_link_with_rows_keeps_its_address(teacher):
    teacher.upload("doses.csv", TABLE)
    teacher.send({"type": "add_beat", "id": 2})
    student = Page(link(teacher, rows=True))
    student.send({"type": "beat", "beat": 1})
    student.reload()
    student.send({"type": "beat", "beat": 2})
    student.set("steps", 8)
    bookmarked = Page(student.address)
    assert (bookmarked.show["lesson"]["beat"], bookmarked.session.scene.steps) == (2, 8)
    assert bookmarked.session.scene.points.table[:, 1].tolist() == [2.5, 4.25, 6.5, 7.75]


def test_share_gives_a_private_lesson_whole_or_not_at_all(teacher):
    teacher.upload("doses.csv", TABLE)
    teacher.send({"type": "add_beat", "id": 2}, {"type": "preview_lesson"}, {"type": "beat", "beat": 0})
    share = {"type": "share", "base": "http://127.0.0.1/"}
    assert not teacher.send(share)["share"]["link"] and "holds my data" in teacher.show["share"]["offer"]
    shared = teacher.send(share | {"rows": True})["share"]["link"]
    assert Page(shared.partition("?")[2]).show["lesson"]["beats"] == 3
