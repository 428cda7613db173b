"""A file or pasted text, read into the points of a scene."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core import InputError
from ui.scene.pick import FAMILY, ROW_NUMBER, STACKED, Pick
from ui.scene.points import Points
from ui.scene.sheet import Reading, Sheet
from ui.scene.source import TURN
from ui.session.session import Session
from ui.show.figures.chart import Spec
from ui.show.tabs.points import file_lines
from ui.text.column_names import families

PASTED = "pasted text"
FILE_LINES = "file lines"
"""In `Session.opened`: whether the Points tab shows the file's lines, or the Refused that it shows."""


class Refused(NamedTuple):
    """A file that gave no table. It waits for the user to point one out, until other data is on show."""

    reading: Reading
    beside: Sheet


class RefusedFile(InputError):
    def __init__(self, message: str, reading: Reading) -> None:
        super().__init__(message)
        self.reading = reading


def read_points(session: Session, name: str, data: bytes, answers: Mapping[str, str]) -> Points:
    # A first visit does not need the reader, and the static site fetches it at this import.
    from ui.tables import Unreadable, read_table

    reading = Reading(name, data, tuple(answers.items()))
    progress = session.report("Reading the table")
    try:
        table = read_table(data, name, answers, progress, session.setup.most_file_bytes)
    except Unreadable as error:
        cause = str(error).removeprefix(f"Cannot read “{name}”. ")
        reading = replace(reading, notes=(cause,), questions=error.questions, source=error.source)
        raise RefusedFile(cause, reading) from None
    reading = replace(
        reading, notes=table.notes, left_out=table.left_out, questions=table.questions, source=table.source
    )
    places = {name: at for at, name in enumerate(table.usable)}
    x, y = tuple(places[name] for name in table.x) or (ROW_NUMBER,), places[table.y[0]]
    reading = replace(reading, guessed=(*x, y) if table.doubtful else ())
    pick = Pick(x, y, sigma=places.get(table.sigma or ""), group=places.get(table.group or ""))
    pick = replace(pick, x_sigma=places.get(table.x_sigma or ""), totals=places.get(table.totals or ""))
    if len(table.y) > 1:
        group = FAMILY if len(set(families(table.y))) > 1 else pick.group
        pick = replace(pick, y=STACKED, stacked=tuple(places[name] for name in table.y), group=group)
    return Points(Sheet(tuple(table.usable.values()), uploaded=True, reading=reading), pick)


def read_or_show_lines(session: Session, name: str, data: bytes, answers: Mapping[str, str]) -> Points:
    """A file that gives no table shows its lines in the Points tab, where one can be pointed out."""
    try:
        points = read_points(session, name, data, answers)
    except RefusedFile as error:
        scene = session.scene
        has_sheets = any(asked.key == "sheet" for asked in error.reading.questions)
        if scene.uses_points and (error.reading.source.lines or has_sheets):
            session.opened[FILE_LINES] = Refused(error.reading, scene.points.sheet)
            session.edit(scene.viewed(panel="points"))
        raise
    # New data shows its points, and the same file read another way stays on its lines.
    session.opened[FILE_LINES] = bool(answers and session.opened.get(FILE_LINES))
    return points


def refused_file(session: Session) -> Reading | None:
    shown = session.opened.get(FILE_LINES)
    if isinstance(shown, Refused) and shown.beside is not session.scene.points.sheet:
        del session.opened[FILE_LINES]
        return None
    return shown.reading if isinstance(shown, Refused) else None


def table_state(session: Session) -> Spec:
    """What the Points tab needs besides the points."""
    scene, refused = session.scene, refused_file(session)
    reading = scene.points.sheet.reading
    has_lines = bool(reading and reading.data and reading.source.lines)
    if not (has_lines or refused):
        session.opened.pop(FILE_LINES, None)  # It would hide the cells of a table that is pasted later.
    shown = refused or (reading if session.opened.get(FILE_LINES) else None)
    return {
        "editing": scene.view.editing,
        "hasLines": has_lines,
        "file": file_lines(shown, refused is not None) if shown and scene.view.panel == "points" else None,
    }


def picked_as_before(new: Points, old: Points) -> Points:
    """`new` with the columns and the filter of `old`, if it has them all, and the same rows left out."""
    names, pick = new.sheet.names, old.pick

    def place(at: int) -> int:
        return at if at < 0 else names.index(old.column(at).name)

    def left_out(width: int) -> tuple[int, ...]:
        if width == pick.width == 1:
            return _same_rows(new.sheet, old.sheet, pick.left_out)
        cells = [divmod(row, width) for row in pick.left_out] if width == pick.width else []
        return tuple(
            now * width + at for row, at in cells for now in _same_rows(new.sheet, old.sheet, (row,))
        )

    try:
        moved = replace(pick.moved(place), left_out=left_out(pick.width))
        if (group := new.pick.group) is not None and group >= 0 and names[group] not in old.sheet.names:
            moved = replace(moved, group=group)
        labels = () if moved.filter is None else new.column(moved.filter).labels
        return Points(new.sheet, replace(moved, kept=tuple(map(labels.index, old.kept_labels)) or pick.kept))
    except (ValueError, IndexError):
        return new.picked(left_out=left_out(new.pick.width))


def _same_rows(new: Sheet, old: Sheet, rows: tuple[int, ...]) -> tuple[int, ...]:
    """Where rows of a file are once it is read another way, which may add rows or change whole columns."""
    if not (rows and new.reading and old.reading):
        return ()
    asked = (*new.reading.questions, *old.reading.questions)
    if any(len({each.chosen for each in asked if each.key == key}) > 1 for key in ("sheet", TURN)):
        return ()
    if len(new) == len(old) and not old.reading.edited:
        return rows
    pairs = [(was.values, now.values) for was, now in zip(old.columns, new.columns, strict=False)]
    steady = [(was, now) for was, now in pairs[:10] if np.isin(was[:: 1 + len(was) // 200], now).mean() > 0.5]
    found: list[int] = []
    for row in rows if steady else ():
        is_same = np.all([(now == was[row]) | np.isnan(was[row]) for was, now in steady], axis=0)
        is_same[found] = False
        if len(places := np.flatnonzero(is_same)):
            found.append(int(places[np.abs(places - row).argmin()]))
    return tuple(sorted(found))
