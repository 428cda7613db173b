"""Moving, adding, typing, removing and leaving out points, from the chart or the table."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypedDict, Unpack

import numpy as np

from core import InputError
from ui.scene import edits, table_edits
from ui.scene.classes import cells_of_click
from ui.scene.points import Points
from ui.scene.scene import Scene
from ui.session.gesture import gesture
from ui.session.pastes import with_text
from ui.session.session import Session
from ui.text.writing import cell_text


class WhichRow(TypedDict, total=False):
    """How a gesture names a point. The page gives an `id`, since rows may move before the gesture arrives."""

    row: int
    id: int | None
    adds: bool
    """Whether an unknown id is a new row."""
    columns: list[int] | None
    """The picked columns that the page showed."""


def _row_of(points: Points, which: WhichRow) -> int | None:
    """Its place among the points now, unless it has gone."""
    if (wanted := which.get("id")) is not None:
        return points.row_with(wanted)
    if which.get("row", -1) < 0:
        raise InputError("The page sent an edit with neither an “id” nor a “row”.")
    return which["row"]


def _written(points: Points, which: WhichRow, write: Callable[[int], Scene]) -> Scene:
    """What `write` makes of the row. The person is told if their values have nowhere to go."""
    row, new = _row_of(points, which), which.get("id")
    if which.get("columns") not in (None, list(points.pick.listed)):
        raise InputError("Other columns were chosen before that edit arrived, so it was not made.")
    if row is not None:
        return write(row)
    if new is None or not which.get("adds") or points.sheet.ids.row_of(new) is not None:
        raise InputError("That row is no longer among the points, so the edit was not made.")
    scene = write(row := len(points))
    return replace(scene, points=scene.points.with_id(row, new)) if len(scene.points) > row else scene


@gesture("point")
def put_point(scene: Scene, at: list[float], **which: Unpack[WhichRow]) -> Scene:
    def moved(row: int) -> Scene:
        return replace(scene, points=scene.points.with_point(row, cells_of_click(scene, row, at)))

    return _written(scene.points, which, moved)


@gesture("cells")
def type_cells(session: Session, column: int, text: str, **which: Unpack[WhichRow]) -> Scene:
    return _written(session.scene.points, which, lambda row: with_text(session, row, column, text))


@gesture("remove")
def remove_point(scene: Scene, **which: Unpack[WhichRow]) -> Scene | None:
    row = _row_of(scene.points, which)
    return None if row is None else edits.without_point(scene, row)


gesture("clear")(edits.cleared)


@gesture("leave-out")
def leave_out(scene: Scene, out: bool | None = None, **which: Unpack[WhichRow]) -> Scene | None:
    """Leaves a point out of the fit, or puts it back. Without `out`, whichever is a change."""
    points, row = scene.points, _row_of(scene.points, which)
    if row is None or row >= len(points) or out == bool(points.left_out[row]):
        return None
    return edits.with_pick(scene, left_out=tuple(sorted(set(points.pick.left_out) ^ {int(points.rows[row])})))


@gesture("put-back")
def put_all_back(scene: Scene) -> Scene:
    return edits.with_pick(scene, left_out=())


@gesture("range")
def drag_range(scene: Scene, ends: list[float]) -> Scene:
    """A stretch too short to fit is passed over, since every drag begins as one."""
    ends, x, is_date = sorted(ends), scene.points.table[~scene.points.blank, 0], scene.points.dates[0]
    if len(ends) != 2 or np.count_nonzero((ends[0] <= x) & (x <= ends[1])) < 2:
        return scene
    if is_date:  # To the day or, over a few days, to the second.
        unit = 1 if ends[1] - ends[0] > 20 else 86_400
        ends = [round(end * unit) / unit for end in ends]
    return table_edits.with_range(scene, " to ".join(cell_text(end, is_date) for end in ends))


@gesture("page")
def turn_table_page(session: Session, page: int) -> None:
    session.opened["table page"] = page
