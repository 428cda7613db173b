"""A lesson as bytes: a line of JSON with its words and settings, then each table of points once."""

import json
from dataclasses import asdict
from typing import Any

from core import InputError
from ui.lessons.lesson import MAX_BEATS, Beat, Lesson, Question
from ui.links import pack_points, unpack_points
from ui.links.choices import read_choices, spell_choices
from ui.links.version import VERSION, check_version
from ui.scene.points import Points

LONGEST_HEADER = 2**20
DAMAGED = "It is damaged or cut off."


def pack_lesson(lesson: Lesson, most_cells: int) -> bytes:
    tables = list(dict.fromkeys(beat.scene.points for beat in lesson.beats))
    _check_cells(tables, most_cells)
    packed = [pack_points(points) for points in tables]
    header = {
        "v": VERSION,
        "title": lesson.title,
        "summary": lesson.summary,
        "beats": [_spell_beat(beat, tables.index(beat.scene.points)) for beat in lesson.beats],
        "sizes": [len(each) for each in packed],
    }
    return b"".join([json.dumps(header, ensure_ascii=False, separators=(",", ":")).encode(), b"\n", *packed])


def _spell_beat(beat: Beat, table: int) -> dict[str, Any]:
    spelled: dict[str, Any] = {"text": beat.text, "scene": spell_choices(beat.scene), "points": table}
    if beat.question:
        spelled["question"] = asdict(beat.question)
    if beat.about:
        spelled["about"] = beat.about
    return spelled


def unpack_lesson(data: bytes, most_cells: int) -> Lesson:
    """The bytes are untrusted. Nothing is fitted here."""
    try:
        end = data.index(b"\n", 0, LONGEST_HEADER)
        header = json.loads(data[:end])
        check_version(str(header["v"]))
        if max(len(header["beats"]), len(header["sizes"])) > MAX_BEATS:
            raise InputError(f"A lesson has at most {MAX_BEATS} beats.")
        tables = _unpack_tables(data, end + 1, header["sizes"], most_cells)
        beats = tuple(_read_beat(beat, tables) for beat in header["beats"])
        return Lesson(header["title"], header["summary"], beats)
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise InputError(DAMAGED) from None


def _unpack_tables(data: bytes, at: int, sizes: list[int], most_cells: int) -> list[Points]:
    if at + sum(sizes) != len(data):
        raise InputError(DAMAGED)
    tables: list[Points] = []
    for size in sizes:
        tables.append(unpack_points(data[at : at + size], most_cells - _cells(tables)))
        _check_cells(tables, most_cells)  # A generated sample takes no room until it is made.
        at += size
    return tables


def _read_beat(beat: Any, tables: list[Points]) -> Beat:
    if not all(isinstance(text, str) for text in beat["scene"].values()):
        raise InputError(DAMAGED)
    question = Question(**beat["question"]) if "question" in beat else None
    scene = read_choices(beat["scene"], tables[beat["points"]])
    return Beat(scene, beat["text"], question, beat.get("about", ()))


def _cells(tables: list[Points]) -> int:
    return sum(points.table.size for points in tables)


def _check_cells(tables: list[Points], most: int) -> None:
    if _cells(tables) > most:
        raise InputError(f"Its points have more than {most:,} cells in all.")
