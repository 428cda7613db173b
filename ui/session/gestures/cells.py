"""Typing and pasting in the table of points."""

from dataclasses import dataclass, replace

from core import InputError
from ui.scene import edits
from ui.scene.points import ROW_NUMBER, Points
from ui.scene.scene import Scene
from ui.session.gesture import Gesture, RowGesture
from ui.session.pastes import Block, read_block, typed_value
from ui.session.session import Session
from ui.session.uploads import PASTED, read_points


@dataclass(frozen=True)
class Cells(RowGesture):
    key = "cells"
    column: int
    text: str

    def edited(self, session: Session) -> Scene:
        scene, points = session.scene, session.scene.points
        if points.real and not scene.view.editing:
            raise InputError("These are measured points. Turn on “Edit points” to change them.")
        if not 0 <= self.column < len(points.pick.columns):
            raise InputError("That cell is no longer in the table.")
        text = self.text.rstrip("\r\n")
        if not any(mark in text for mark in "\t\r\n"):
            value = typed_value(points, points.pick.columns[self.column], text)
            return replace(scene, points=points.with_cells(self.row, self.column, [[value]]))
        if not len(points.sheet) and self.column == 0 and (table := self._whole_table(session)):
            return edits.with_points(scene, table).viewed(editing=True)
        block = read_block(session, text, points.pick.columns[self.column :])
        session.notice = " ".join(block.notes)
        return replace(scene, points=self._with_block(points, block)).viewed(editing=True)

    def _whole_table(self, session: Session) -> Points | None:
        """An empty table takes the shape of what is pasted into it, dates and all."""
        try:
            table = read_points(session, PASTED, self.text.encode("utf-8", "replace"), {})
        except InputError:
            return None
        if ROW_NUMBER in table.pick.x or not table.sheet.reading:
            return None
        session.notice = " ".join(table.sheet.reading.notes)
        return table

    def _with_block(self, points: Points, block: Block) -> Points:
        points = points.with_cells(self.row, self.column, block.rows)
        # Cells that land lower down join the columns as they are.
        if block.names and self.row == 0:
            points = points.with_names(self.column, block.names)
        return replace(points, sheet=replace(points.sheet, uploaded=True))


@dataclass(frozen=True)
class TablePage(Gesture):
    key = "page"
    page: int

    def apply(self, session: Session) -> None:
        session.opened["table page"] = self.page
