"""Typing and pasting in the table of points."""

import math
import re
from dataclasses import replace
from typing import NamedTuple

from core import InputError
from ui.scene import edits
from ui.scene.pick import ROW_NUMBER
from ui.scene.points import Points
from ui.scene.scene import Scene
from ui.scene.sheet import Sheet
from ui.session.gesture import Gesture, RowGesture
from ui.session.pastes import Block, blanked, pasted_table, read_block, ready_for, typed_value
from ui.session.session import Session
from ui.text.column_names import NO_NAMES
from ui.text.writing import counted, excerpt

_MISTYPED = "mistyped cell"


class _Mistyped(NamedTuple):
    sheet: Sheet
    row: int
    column: int
    refusal: str

    def stands(self, sheet: Sheet, row: int, column: int) -> bool:
        """A typist is a row or two further on before the refusal can be read."""
        return sheet is self.sheet and (row, column) != (self.row, self.column) and 0 <= row - self.row <= 2


class Cells(RowGesture):
    key = "cells"
    column: int
    text: str

    def edited(self, session: Session) -> Scene:
        scene, points = session.scene, session.scene.points
        if points.real and not scene.view.editing:
            raise InputError("These are measured points. Turn on “Edit points” to change them.")
        if not 0 <= self.column < len(points.pick.listed):
            raise InputError("That cell is no longer in the table.")
        text, targets = self.text.rstrip("\r\n"), points.pick.listed[self.column :]
        points = ready_for(points, targets, text)
        if not any(mark in text for mark in "\t\r\n"):
            return replace(scene, points=self._with_cell(session, points, text.strip()))
        table = pasted_table(session, text, has_room=len(targets) > 1)
        if table and table.sheet.reading and self._replaces(points, table):
            replaced = f"This table took the place of {counted(len(points.sheet), 'row')}."
            session.notice = " ".join([replaced] * bool(len(points.sheet)) + [*table.sheet.reading.notes])
            return edits.with_points(scene, table).viewed(editing=True)
        block = read_block(points, text, table.sheet if table else None, targets)
        notes, rest = list(block.notes), len(points) - len(block.rows)
        if self.row == 0 and rest > 0 and len(block.rows) > 1:
            notes.append(f"The table still has its {counted(rest, 'row')} below the pasted cells.")
        session.notice = " ".join(notes)
        return replace(scene, points=self._with_block(points, block)).viewed(editing=True)

    def _with_cell(self, session: Session, points: Points, text: str) -> Points:
        at = points.pick.listed[self.column]
        earlier = session.opened.pop(_MISTYPED, None)
        try:
            value = typed_value(points, at, text)
            if re.fullmatch(r"-?\d{1,3} [1-9]\d\d(?:\.\d+)?", text) and not points.column(at).labels:
                raise InputError(f"{excerpt(text)} could be {value:.15g} or two numbers. Type one to a cell.")
        except InputError as error:
            session.opened[_MISTYPED] = _Mistyped(
                session.scene.points.sheet, self.row, self.column, f"{error} That cell was left as it was."
            )
            raise
        edited = points.with_cells(self.row, self.column, [[value]])
        if text and math.isnan(value):
            session.notice = blanked(text)
        elif isinstance(earlier, _Mistyped) and earlier.stands(
            session.scene.points.sheet, self.row, self.column
        ):
            session.notice = earlier.refusal
            session.opened[_MISTYPED] = earlier._replace(sheet=edited.sheet)
        return edited

    def _replaces(self, points: Points, table: Points) -> bool:
        """An empty table takes the shape of what is pasted, and so does one whose names are pasted over."""
        if self.row or self.column or ROW_NUMBER in table.pick.x or not table.sheet.reading:
            return False
        # Some columns of the visitor's own wider table are only written over.
        is_part = points.uploaded and len(table.sheet.columns) < len(points.sheet.columns)
        return not len(points.sheet) or not (is_part or NO_NAMES in table.sheet.reading.notes)

    def _with_block(self, points: Points, block: Block) -> Points:
        points = points.with_cells(self.row, self.column, block.rows)
        # Cells that land lower down join the columns as they are.
        if block.names and self.row == 0:
            points = points.with_names(self.column, block.names)
        return replace(points, sheet=replace(points.sheet, uploaded=True))


class TablePage(Gesture):
    key = "page"
    page: int

    def apply(self, session: Session) -> None:
        session.opened["table page"] = self.page
