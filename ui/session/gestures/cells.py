"""Typing and pasting in the table of points."""

from dataclasses import dataclass, replace

from ui.scene.scene import Scene
from ui.session.gesture import Gesture
from ui.session.session import Session
from ui.text.cells import read_paste


@dataclass(frozen=True)
class Cells(Gesture):
    key = "cells"
    row: int
    column: int
    text: str

    def edited(self, session: Session) -> Scene:
        points = session.scene.points
        cells, names, session.notice = read_paste(self.text, (*points.dates, False)[self.column :])
        points = points.with_cells(self.row, self.column, cells)
        # Cells that land lower down join the columns as they are.
        if names and self.row == 0:
            points = points.with_names(self.column, names)
        return replace(session.scene, points=points)


@dataclass(frozen=True)
class TablePage(Gesture):
    key = "page"
    page: int

    def apply(self, session: Session) -> None:
        session.opened["table page"] = self.page
