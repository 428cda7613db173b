"""What a browser tab keeps, so that a reload or a restart loses nothing though the server stores nothing.

A snapshot is the moment on show and the last few before it, as JSON. It names the visitor's own sheets by
their digests, and each of those is sent once, as a file to keep. The beats of a draft or a sent lesson are
named likewise, since most moments share them.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from itertools import takewhile
from typing import Any

from core import InputError
from ui.lessons import LESSONS
from ui.lessons.lesson import MAX_BEATS, Beat, Lesson, Place
from ui.lessons.lesson_file import read_beat_words, spell_beat_words
from ui.links.choices import read_choices, spell_scene
from ui.links.migrations import migrated
from ui.links.packing import pack_sheet, read_preset, spell_preset, unpack_sheet
from ui.links.picks import only_what_is_used, read_pick
from ui.scene.columns import WorkedOut
from ui.scene.pick import Pick
from ui.scene.points import Awaited, Points, awaiting
from ui.scene.scene import Scene
from ui.scene.sheet import (
    MAX_POINTS,
    MOST_KEPT_BYTES,
    Question,
    Reading,
    RowIds,
    Sheet,
    bytes_held,
    digest_of,
)
from ui.scene.source import Source
from ui.session.session import Moment, Session

_KEPT_UNDOS = 10
_MOST_GENERATED_BYTES = 130_000_000
_ROOM_FOR_UNDO = 40_000_000
"""Once the samples that were generated again take this much, earlier moments are let go."""
_QUICK_BYTES = 200_000
"""A larger sheet is packed after the picture has gone out."""


def take_snapshot(session: Session) -> dict[str, Any]:
    """Puts the sheets that the browser lacks in the outbox."""
    moments: list[Any] = []
    sheets: dict[str, Sheet] = {}
    beats: dict[str, Any] = {}
    for moment in [session.now, *session.past[: -_KEPT_UNDOS - 1 : -1]]:
        if "kept" not in moment.cache:
            writer = _Writer()
            moment.cache["kept"] = writer.moment(moment), writer.sheets, writer.beats
        spelled, needed, written = moment.cache["kept"]
        if moments and needed and _size(*(sheets | needed).values()) > MOST_KEPT_BYTES:
            break
        moments.append(spelled)
        beats |= written
        for name, sheet in needed.items():
            if _size(*(sheets | {name: sheet}).values()) <= MOST_KEPT_BYTES:
                sheets[name] = sheet
    for moment in session.past[:-_KEPT_UNDOS]:
        moment.cache.clear()
    session.outbox.keep_only(sheets)
    for name in sheets.keys() - session.outbox.kept:
        session.outbox.kept.add(name)
        session.outbox.add(name, _packed(sheets[name]), keep=True)
    kept = {"moments": moments, "beats": beats, "address": session.address, "take": session.take}
    return {"text": json.dumps(kept, separators=(",", ":")), "sheets": sorted(sheets)}


def restore(session: Session, text: str, files: Mapping[str, bytes]) -> None:
    """Whatever cannot be read is passed over, and the session then stays with its address."""
    try:
        kept = json.loads(text)
        reader = _Reader(files, kept["beats"])
        wanted = takewhile(lambda _: reader.has_room, kept["moments"][: _KEPT_UNDOS + 1])
        now, *past = map(reader.moment, wanted)
        address, take = {str(name): str(value) for name, value in kept["address"].items()}, int(kept["take"])
    except (ValueError, TypeError, KeyError, AttributeError, IndexError, RecursionError):
        return
    session.resume([moment for moment in reversed(past) if not moment.scene.points.awaited], now, take)
    session.address, session.addressed = address, (session.scene, session.place)
    session.outbox.kept |= {name for name, sheet in reader.sheets.items() if name == sheet.digest}


def _size(*sheets: Sheet) -> int:
    """Each is stored whole, whatever it shares with the others."""
    return sum(bytes_held([sheet]) for sheet in sheets)


class _Writer:
    def __init__(self) -> None:
        self.sheets: dict[str, Sheet] = {}
        self.beats: dict[str, Any] = {}

    def moment(self, moment: Moment) -> dict[str, Any]:
        place, mine = moment.place, moment.my_table
        return {
            "scene": self.scene(moment.scene),
            "ids": [(run.start, run.stop) for run in moment.scene.points.sheet.ids.runs],
            "place": place and [place.name or self.lesson(place.lesson), place.beat, place.linked],
            "own": moment.own_scene and self.scene(moment.own_scene),
            "mine": mine and (mine is moment.scene or self.scene(mine)),
            "draft": moment.draft and self.lesson(moment.draft),
            "beat ids": moment.draft and [beat.id for beat in moment.draft.beats],
            "copied": moment.draft and [at for at, beat in enumerate(moment.draft.beats) if beat.copied],
            "drafting": moment.drafting,
            "edited": moment.edited,
        }

    def lesson(self, lesson: Lesson) -> dict[str, Any]:
        spelled = [spell_beat_words(beat) | {"scene": self.scene(beat.scene)} for beat in lesson.beats]
        names = [digest_of(beat) for beat in spelled]
        self.beats |= zip(names, spelled, strict=True)
        return {"title": lesson.title, "summary": lesson.summary, "beats": names}

    def scene(self, scene: Scene) -> dict[str, str]:
        source = spell_preset(scene.points.sheet)
        if source is None:
            scene = _small_enough(scene)
            sheet, source = scene.points.sheet, {"rows": scene.points.fingerprint}
            if not scene.points.awaited:
                source["sheet"] = sheet.digest
                self.sheets[sheet.digest] = sheet
        return source | spell_scene(scene, Pick())


def _small_enough(scene: Scene) -> Scene:
    """Without the file's own bytes and then, if need be, without the columns and rows that are not in use."""
    sheet = scene.points.sheet
    if sheet.reading and _size(sheet) > MOST_KEPT_BYTES:
        sheet = replace(sheet, reading=replace(sheet.reading, data=b""))
        scene = replace(scene, points=replace(scene.points, sheet=sheet))
    return only_what_is_used(scene) if _size(sheet) > MOST_KEPT_BYTES else scene


class _Reader:
    def __init__(self, files: Mapping[str, bytes], spelled_beats: Mapping[str, Any]) -> None:
        self.files, self.spelled_beats = files, spelled_beats
        self.beats: dict[str, Beat] = {}
        self.sheets: dict[str, Sheet] = {}
        self.presets: dict[str, Sheet] = {}
        self.computed: set[WorkedOut] = set()

    @property
    def has_room(self) -> bool:
        return self._generated < _ROOM_FOR_UNDO

    @property
    def _generated(self) -> float:
        return _size(*self.presets.values()) + 8 * sum(each.cells for each in self.computed)

    def moment(self, spelled: Any) -> Moment:
        scene, place, own, mine = self.scene(spelled["scene"]), None, spelled["own"], spelled["mine"]
        runs = (range(low, high) for low, high in spelled.get("ids", ()) if 0 <= low <= high < 2**53)
        ids = RowIds(tuple(run for run in runs if len(run) <= MAX_POINTS))
        if ids != (sheet := scene.points.sheet).ids:
            scene = replace(scene, points=replace(scene.points, sheet=replace(sheet, inherited_ids=ids)))
        if spelled["place"]:
            place = self.place(*spelled["place"])
        draft, drafting = spelled["draft"] and self.lesson(spelled["draft"]), spelled["drafting"]
        if draft:
            beat_ids = map(int, spelled.get("beat ids", range(MAX_BEATS)))
            draft = draft.with_ids(beat_ids, spelled.get("copied", ()))
        if drafting is not None:
            drafting = range(-1, len(draft.beats) if draft else 0)[drafting + 1]
        my_table = scene if mine is True else mine and self.scene(mine)
        return Moment(
            scene,
            place,
            own and self.scene(own),
            None if my_table and my_table.points.awaited else my_table,
            draft,
            drafting,
            edited=bool(spelled["edited"]),
        )

    def place(self, spelled: Any, beat: int, linked: bool = False) -> Place:
        name = spelled if isinstance(spelled, str) else ""
        lesson = LESSONS[name] if name else self.lesson(spelled)
        return Place(lesson, range(len(lesson.beats))[beat], name, bool(linked))

    def lesson(self, spelled: Any) -> Lesson:
        names = spelled["beats"][:MAX_BEATS]
        for name in set(names) - self.beats.keys():
            beat = self.spelled_beats[name]
            self.beats[name] = read_beat_words(beat, self.scene(beat["scene"]))
        return Lesson(spelled["title"], spelled["summary"], tuple(self.beats[name] for name in names))

    def scene(self, spelled: Mapping[str, str]) -> Scene:
        query = migrated(spelled)
        pick, sheet = read_pick(query, Pick()), self._sheet(query)
        points = awaiting(Awaited(query["rows"], pick)) if sheet is None else Points(sheet, pick)
        self.computed.add(points.worked_out)
        if self._generated > _MOST_GENERATED_BYTES:
            raise InputError("That is more than one page can have generated.")
        return read_choices(query, points)

    def _sheet(self, query: Mapping[str, str]) -> Sheet | None:
        if "rows" not in query:
            preset = str([item for item in query.items() if item[0].startswith(("data", "sample."))])
            if preset not in self.presets:
                self.presets[preset] = read_preset(query).sheet
            return self.presets[preset]
        name = query.get("sheet", "")
        if name in self.files and name not in self.sheets:
            self.sheets[name] = _unpacked(self.files[name])
            if _size(*self.sheets.values()) > MOST_KEPT_BYTES:
                raise InputError("That is more than a browser is given to keep.")
        return self.sheets.get(name)


def _packed(sheet: Sheet) -> Iterator[bytes]:
    """A line of JSON on how the sheet was read, the file that it was read from, and then the sheet."""
    if _size(sheet) > _QUICK_BYTES:
        yield b""
    data = sheet.reading.data if sheet.reading else b""
    reading = sheet.reading and asdict(replace(sheet.reading, data=b"")) | {"data": len(data)}
    yield from filter(None, (json.dumps(reading).encode() + b"\n", data))
    yield pack_sheet(sheet)


def _unpacked(file: bytes) -> Sheet:
    line, _, rest = file.partition(b"\n")
    if (read := json.loads(line)) is None:
        return unpack_sheet(rest, MOST_KEPT_BYTES // 8)
    reading = Reading(
        str(read["name"]),
        rest[: read["data"]],
        tuple((str(key), str(answer)) for key, answer in read["answers"]),
        tuple(map(str, read["notes"])),
        tuple(Question(**asked | {"options": tuple(asked["options"])}) for asked in read["questions"]),
        bool(read["edited"]),
        Source.from_json(read["source"]),
        tuple(map(str, read["left_out"])),
        tuple(map(int, read["guessed"])),
    )
    return replace(unpack_sheet(rest[read["data"] :], MOST_KEPT_BYTES // 8), reading=reading)
