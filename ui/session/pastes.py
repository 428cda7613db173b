"""Text typed or pasted into the table of points, as values for the columns that it lands on."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core import InputError
from ui.scene import edits
from ui.scene.pick import ROW_NUMBER
from ui.scene.points import Points
from ui.scene.scene import Scene
from ui.scene.sheet import Sheet
from ui.scene.source import COLUMNS, ONE_COLUMN
from ui.session.session import Session
from ui.session.uploads import PASTED, RefusedFile, read_points
from ui.text.cells import read_cell
from ui.text.column_names import NO_NAMES
from ui.text.dates import CLOCK, looks_like_date
from ui.text.numerals import numeral
from ui.text.writing import counted, excerpt, listed

_MISTYPED = "mistyped cell"
_MOST_CELLS = 100_000


class _Mistyped(NamedTuple):
    sheet: Sheet
    row: int
    column: int
    refusal: str

    def stands(self, sheet: Sheet, row: int, column: int) -> bool:
        """A typist is a row or two further on before the refusal can be read."""
        return sheet is self.sheet and (row, column) != (self.row, self.column) and 0 <= row - self.row <= 2


def with_text(session: Session, row: int, column: int, text: str) -> Scene:
    """The scene once `text` has been typed or pasted into a cell of the table."""
    scene, points = session.scene, session.scene.points
    if points.real and not scene.view.editing:
        raise InputError("These are measured points. Turn on “Edit points” to change them.")
    if not 0 <= column < len(points.pick.listed):
        raise InputError("That cell is no longer in the table.")
    text, targets = text.rstrip("\r\n"), points.pick.listed[column:]
    points = _ready_for(points, targets, text)
    if not any(mark in text for mark in "\t\r\n"):
        return replace(scene, points=_with_cell(session, points, row, column, text.strip()))
    table = _pasted_table(session, text, has_room=len(targets) > 1)
    if table and table.sheet.reading and not (row or column) and _replaces(points, table):
        replaced = f"This table took the place of {counted(len(points.sheet), 'row')}."
        session.notice = " ".join([replaced] * bool(len(points.sheet)) + [*table.sheet.reading.notes])
        return edits.with_points(scene, table).viewed(editing=True)
    block = _read_block(points, text, table.sheet if table else None, targets)
    notes, rest = list(block.notes), len(points) - len(block.rows)
    if row == 0 and rest > 0 and len(block.rows) > 1:
        notes.append(f"The table still has its {counted(rest, 'row')} below the pasted cells.")
    session.notice = " ".join(notes)
    points = points.with_cells(row, column, block.rows)
    if block.names and row == 0:  # Cells that land lower down join the columns as they are.
        points = points.with_names(column, block.names)
    points = replace(points, sheet=replace(points.sheet, uploaded=True))
    return replace(scene, points=points).viewed(editing=True)


def _with_cell(session: Session, points: Points, row: int, column: int, text: str) -> Points:
    at, sheet = points.pick.listed[column], session.scene.points.sheet
    earlier = session.opened.pop(_MISTYPED, None)
    try:
        value = _typed_value(points, at, text)
        if re.fullmatch(r"-?\d{1,3} [1-9]\d\d(?:\.\d+)?", text) and not points.column(at).labels:
            raise InputError(f"{excerpt(text)} could be {value:.15g} or two numbers. Type one to a cell.")
    except InputError as error:
        session.opened[_MISTYPED] = _Mistyped(sheet, row, column, f"{error} That cell was left as it was.")
        raise
    edited = points.with_cells(row, column, [[value]])
    if text and math.isnan(value):
        session.notice = _blanked(text)
    elif earlier and earlier.stands(sheet, row, column):
        session.notice = earlier.refusal
        session.opened[_MISTYPED] = earlier._replace(sheet=edited.sheet)
    return edited


def _replaces(points: Points, table: Points) -> bool:
    """An empty table takes the shape of what is pasted, and so does one whose names are pasted over."""
    if ROW_NUMBER in table.pick.x:
        return False
    # Some columns of the visitor's own wider table are only written over.
    is_part = points.uploaded and len(table.sheet.columns) < len(points.sheet.columns)
    return not len(points.sheet) or (_is_named(table.sheet) and not is_part)


def _is_named(sheet: Sheet) -> bool:
    return bool(sheet.reading and NO_NAMES not in sheet.reading.notes)


class Block(NamedTuple):
    rows: list[list[float]]
    names: Sequence[str] = ()
    """One for each column, if a line of names came with the cells."""
    notes: Sequence[str] = ()


def _typed_value(points: Points, at: int, text: str) -> float:
    """For the sheet's column `at`. A label is its place among the column's labels, or among the classes."""
    column = points.column(at)
    labels = points.classes if at == points.pick.y else column.labels
    if not labels:
        return read_cell(text, column.date)
    for spelled in (str, str.casefold):
        if spelled(text.strip()) in (known := list(map(spelled, labels))):
            return known.index(spelled(text.strip()))
    if text.strip():
        raise InputError(f"{column.name} takes only {listed(list(labels))}.")
    return math.nan


def _blanked(mark: str) -> str:
    return f"{excerpt(mark)} stands for a missing value, so its cell is blank."


def _ready_for(points: Points, targets: Sequence[int], text: str) -> Points:
    """A column that has no values yet holds dates or numbers, whichever comes first."""
    columns = list(points.sheet.columns)
    for at, cell in zip(targets, text.splitlines()[-1].split("\t") if text else (), strict=False):
        cell, old = cell.strip(), points.column(at)
        is_date = looks_like_date(cell) and not (numeral(cell) or re.match(f"-?{CLOCK}", cell))
        is_number = numeral(cell) and not re.fullmatch(r"\d{4}|\d{8}", cell)
        if at >= 0 and (is_number if old.date else is_date) and not old.labels and np.isnan(old.values).all():
            columns[at] = replace(old, date=is_date)
    is_same = tuple(columns) == points.sheet.columns
    return points if is_same else Points(points.sheet.edited(columns), points.pick)


def _pasted_table(session: Session, text: str, has_room: bool) -> Points | None:
    """As a file is read. Cells from a spreadsheet come between tabs, so beside other columns 1,100 is one."""
    is_column = not has_room or (len(session.scene.points.sheet) > 0 and "," in text)
    # Only text that is no table goes on without the reader. If the reader did not load, the user is told.
    with suppress(RefusedFile):
        answers = {COLUMNS: ONE_COLUMN} if is_column else {}
        return read_points(session, PASTED, text.encode("utf-8", "replace"), answers)
    return None


def _read_block(points: Points, text: str, sheet: Sheet | None, targets: Sequence[int]) -> Block:
    """Cells go by position, so blank ones keep their places. Else `sheet`, the reader's view, serves."""
    grid = [line.split("\t") for line in text.splitlines()]
    if sum(map(len, grid)) > _MOST_CELLS:
        raise InputError(f"That is over {_MOST_CELLS:,} cells. Use “Your data” for a whole table.")
    width = max(map(len, grid))
    if width == 1 and sheet and len(sheet.columns) > 1 and re.search(r"\d \d", text):
        return _from_sheet(points, sheet, targets)
    try:
        block = _by_position(points, grid, targets)
    except InputError:
        # One column with a bad cell is refused for that cell.
        if sheet is None or (width == 1 and len(sheet.columns) == 1 and not _is_whole(sheet, len(grid))):
            raise
        return _from_sheet(points, sheet, targets)
    # The reader judges a column as a whole, so it knows whether 1.300 is a thousand and more.
    if sheet and (len(sheet), len(sheet.columns)) == (len(block.rows), width):
        with suppress(InputError):
            return _from_sheet(points, sheet, targets[:width])._replace(names=block.names)
    lines = zip(grid[len(grid) - len(block.rows) :], block.rows, strict=True)
    marks = (cell.strip() for line in lines for cell, value in zip(*line, strict=False) if math.isnan(value))
    if mark := next(filter(None, marks), ""):
        block = block._replace(notes=(*block.notes, _blanked(mark)))
    if width == 1 and "," in text and len(targets) > 1:
        note = "This was read as one column. For comma-separated columns, use “Your data”."
        return block._replace(notes=(*block.notes, note))
    return block


def _is_whole(sheet: Sheet, lines: int) -> bool:
    """Whether each line became the name or a value of its one column."""
    return len(sheet) + _is_named(sheet) == lines and not np.isnan(sheet.columns[0].values).any()


def _by_position(points: Points, grid: list[list[str]], targets: Sequence[int]) -> Block:
    if (width := max(map(len, grid))) > len(targets):
        raise InputError(f"That is {width} columns, and there is room for {len(targets)}.")

    def values(cells: list[str]) -> list[float]:
        return [_typed_value(points, at, cell) for at, cell in zip(targets, cells, strict=False)]

    try:
        values(grid[0])
    except InputError:
        if len(grid) > 1 and not re.search(r"(?<!\w)\d", " ".join(grid[0])):
            names = [name.strip() for name in grid[0]]
            note = "The first line was taken for the columns' names."
            return Block(list(map(values, grid[1:])), names if all(names) else (), (note,))
    return Block(list(map(values, grid)))


def _from_sheet(points: Points, sheet: Sheet, targets: Sequence[int]) -> Block:
    if len(sheet.columns) > len(targets):
        raise InputError(
            f"That is {len(sheet.columns)} columns, and there is room for {len(targets)}. "
            "Use “Your data” for a whole table."
        )
    columns = []
    for column, at in zip(sheet.columns, targets, strict=False):
        target, values = points.column(at), column.values
        if column.date != target.date or (target.labels and not column.labels):
            kinds = ["text" if c.labels else "dates" if c.date else "numbers" for c in (column, target)]
            raise InputError(
                f"That would put {kinds[0]} into {target.name}, which holds {kinds[1]}. "
                "Clear the table first, or use “Your data”."
            )
        if column.labels:
            codes = np.array([*(_typed_value(points, at, label) for label in column.labels), np.nan])
            values = codes[np.nan_to_num(values, nan=-1).astype(int)]
        columns.append(values)
    notes = sheet.reading.notes if sheet.reading else ()
    names = () if NO_NAMES in notes else sheet.names
    return Block(np.column_stack(columns).tolist(), names, [note for note in notes if note != NO_NAMES])
