"""Moving, adding, removing and leaving out points, from the chart or the table."""

from dataclasses import replace

import numpy as np

from ui.scene import edits, table_edits
from ui.scene.classes import cells_of_click
from ui.scene.scene import Scene
from ui.session.gesture import Gesture, RowGesture
from ui.session.session import Session
from ui.text.writing import cell_text


class Point(RowGesture):
    key = "point"
    at: list[float]

    def edited(self, session: Session) -> Scene:
        scene = session.scene
        return replace(
            scene, points=scene.points.with_point(self.row, cells_of_click(scene, self.row, self.at))
        )


class Remove(RowGesture):
    key, writes = "remove", False

    def edited(self, session: Session) -> Scene:
        return edits.without_point(session.scene, self.row)


class Clear(Gesture):
    key = "clear"

    def edited(self, session: Session) -> Scene:
        return edits.cleared(session.scene)


class LeaveOut(RowGesture):
    """Leaves a point out of the fit, or puts it back."""

    key, writes = "leave-out", False
    out: bool | None = None
    """None for the opposite of what it is."""

    def edited(self, session: Session) -> Scene:
        points = session.scene.points
        if not 0 <= self.row < len(points):
            return session.scene
        if self.out == bool(points.left_out[self.row]):
            return session.scene
        left_out = set(points.pick.left_out) ^ {int(points.rows[self.row])}
        return edits.with_pick(session.scene, left_out=tuple(sorted(left_out)))


class PutAllBack(Gesture):
    key = "put-back"

    def edited(self, session: Session) -> Scene:
        return edits.with_pick(session.scene, left_out=())


class DragRange(Gesture):
    key = "range"
    ends: list[float]

    def edited(self, session: Session) -> Scene:
        """A stretch too short to fit is passed over, since every drag begins as one."""
        scene, is_date = session.scene, session.scene.points.dates[0]
        ends, x = sorted(self.ends), scene.points.table[~scene.points.blank, 0]
        if len(ends) != 2 or np.count_nonzero((ends[0] <= x) & (x <= ends[1])) < 2:
            return scene
        if is_date:  # To the day or, over a few days, to the second.
            unit = 1 if ends[1] - ends[0] > 20 else 86_400
            ends = [round(end * unit) / unit for end in ends]
        return table_edits.with_range(scene, " to ".join(cell_text(end, is_date) for end in ends))
