"""A lesson in a link and in a file, and whatever else may arrive in their place."""

import base64
import json
import random
import zlib
from dataclasses import replace

import numpy as np
import pytest

from core import InputError
from core.samples import Sample
from ui.lessons import LESSONS
from ui.lessons.lesson import LONGEST, MAX_BEATS, Beat, Lesson, Question
from ui.lessons.lesson_file import lesson_from_file, lesson_to_file, pack_lesson
from ui.lessons.lesson_link import WHOLE, lesson_from_query, lesson_to_query
from ui.links.packing import pack_sheet
from ui.scene.points import Points, sampled
from ui.scene.scene import Scene


def random_scene(rows, **source):
    return Scene(Points.of(np.random.default_rng(0).normal(size=(rows, 2)), **source))


def lesson_of(*scenes):
    return Lesson("Mine", "", tuple(Beat(scene, "In {steps}.") for scene in scenes))


def as_link(packed):
    return {WHOLE: base64.urlsafe_b64encode(zlib.compress(packed)).decode()}


@pytest.mark.parametrize("name", LESSONS)
def test_a_built_in_lesson_travels_whole(name):
    lesson = LESSONS[name]
    assert lesson_from_query(lesson_to_query(lesson)) == lesson == lesson_from_file(lesson_to_file(lesson))
    assert len(lesson_to_query(lesson)[WHOLE]) < 1900
    assert hash(lesson_from_file(lesson_to_file(lesson))) == hash(lesson)


def test_any_text_travels():
    words = '<b>"Größe"</b> & 😀\n\u2028\\n {x}\0'
    lesson = Lesson(words, words, (Beat(Scene(), words, Question(words, (words, "no"), 1)),))
    assert lesson_from_query(lesson_to_query(lesson)) == lesson


def test_shared_points_are_stored_once():
    scene = random_scene(2000)
    others = [replace(scene, steps=at, points=scene.points.picked(left_out=(at,))) for at in range(9)]
    many = lesson_of(scene, *others)
    assert len(lesson_to_file(many)) < 1.05 * len(lesson_to_file(lesson_of(scene)))
    assert lesson_from_file(lesson_to_file(many)) == many


def test_a_long_lesson_needs_a_file():
    assert lesson_to_query(lesson_of(random_scene(300)))
    assert lesson_to_query(lesson_of(random_scene(300), random_scene(301))) is None


def test_uploaded_rows_enter_a_link_only_on_request_and_stay_private():
    lesson = lesson_of(Scene(), random_scene(5, uploaded=True))
    assert lesson_to_query(lesson) is None
    assert lesson_from_query(lesson_to_query(lesson, with_rows=True)).uploaded


def test_columns_and_rows_that_are_not_on_show_stay_behind():
    points = Points.of(np.arange(12.0).reshape(4, 3), ("x", "salary", "y"), uploaded=True)
    lesson = lesson_of(Scene(points.picked(x=(0,))), Scene(points, kind="landscape"))
    first, second = (beat.scene.points for beat in lesson_from_file(lesson_to_file(lesson)).beats)
    assert first.sheet.names == ["x", "y"]
    assert second == Scene().points


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Beat(Scene(), "x" * (LONGEST["text"] + 1)), "at most 800 characters"),
        (lambda: Beat(Scene(), len), "must be text"),
        (lambda: Beat(Scene(), "\ud83d"), "half of a character"),
        (lambda: Beat(Scene(), about=("sidebar",)), "about at most"),
        (lambda: Question("?", ("one",), 0), "2 to 5 choices"),
        (lambda: Question("?", ("a", "b"), 2), "one of its choices"),
        (lambda: lesson_of(*[Scene()] * (MAX_BEATS + 1)), "at most 30 beats"),
    ],
)
def test_limits_are_stated(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_a_link_or_a_file_that_is_cut_off_says_so():
    text, data = lesson_to_query(LESSONS["zigzag"])[WHOLE], lesson_to_file(LESSONS["zigzag"])
    for length in range(0, len(text), 7):
        with pytest.raises(InputError, match="cut off"):
            lesson_from_query({WHOLE: text[:length]})
    for length in range(20, len(data), 23):
        with pytest.raises(InputError, match="cut off"):
            lesson_from_file(data[:length])


def test_a_wrong_value_anywhere_gives_a_lesson_or_a_message():
    line, _, sheets = pack_lesson(LESSONS["zigzag"], 100).partition(b"\n")
    rng, refused = random.Random(0), 0
    for _ in range(400):
        holder = header = json.loads(line)
        while True:
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not isinstance(holder[key], dict | list) or rng.random() < 0.2:
                break
            holder = holder[key]
        holder[key] = rng.choice([None, -1, 10**30, 1.5, True, "", "text", [], [[]], {}, {"a": 1}])
        try:
            hash(lesson_from_query(as_link(json.dumps(header).encode() + b"\n" + sheets)))
        except InputError:
            refused += 1
    assert refused > 300


def test_a_short_link_cannot_ask_for_much():
    with pytest.raises(InputError, match="damaged"):
        lesson_from_query(as_link(b" " * 5_000_000))
    sheet = pack_sheet(sampled(Sample("line", Sample.settings()["count"].high)).sheet)
    header = {"v": "2", "title": "", "summary": "", "beats": [], "sizes": [len(sheet)] * MAX_BEATS}
    with pytest.raises(InputError, match="cells in all"):
        lesson_from_query(as_link(json.dumps(header).encode() + b"\n" + sheet * MAX_BEATS))


def test_a_newer_format_is_named():
    with pytest.raises(InputError, match="newer Fitscape"):
        lesson_from_file(lesson_to_file(LESSONS["zigzag"]).replace(b'"v":"', b'"v":"9', 1))
