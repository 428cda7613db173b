"""A user's table, and the choice of its columns and rows that becomes the scene's points."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from core.numerics.arrays import Progress
from ui.scene.points import MAX_NAME, Points
from ui.session.session import MOST_KEPT_BYTES
from ui.tables import Table, read_table, select_rows, suggest_columns

_EDITED = "These points differ from the file. Choosing columns again starts from the file."


@dataclass(frozen=True)
class Pick:
    x: tuple[str, ...]
    y: str
    group: str | None = None
    kept: tuple[str, ...] = ()
    """The values of the text column `group` whose rows are used. None of them means all."""


@dataclass(eq=False)
class Upload:
    name: str
    data: bytes
    answers: Mapping[str, str]
    table: Table
    pick: Pick
    _made: dict[str, tuple[Pick, tuple[str, ...]]] = field(default_factory=dict)

    def choose(self, pick: Pick) -> Points:
        keep = (pick.group, pick.kept) if pick.group and pick.kept else None
        chosen = select_rows(self.table, pick.x, pick.y, keep)
        names = tuple(name[:MAX_NAME] for name in (*pick.x, pick.y))
        points = Points(np.column_stack([chosen.x, chosen.y]), names, chosen.dates, uploaded=True)
        too_large = ("This is too much for the browser to keep: after a reload, upload the file again.",)
        self._made.pop(points.digest, None)
        self._made[points.digest] = (
            pick,
            chosen.notes
            + ("y is also an x, so the fit is trivial.",) * (pick.y in pick.x)
            + too_large * (points.table.nbytes > MOST_KEPT_BYTES),
        )
        self._made = dict(list(self._made.items())[-100:])
        self.pick = pick
        return points

    def gave(self, points: Points) -> bool:
        """Whether `points` came from this table, whatever has been done to them since."""
        return points.uploaded and set(points.names) <= {name[:MAX_NAME] for name in self.table.numeric}

    def notes_on(self, points: Points) -> tuple[str, ...]:
        """What was used and left out. The pick follows the points, as after an undo."""
        self.pick, notes = self._made.get(points.digest, (self.pick, (_EDITED,)))
        return notes


def read_upload(
    name: str, data: bytes, answers: Mapping[str, str], progress: Progress, before: Pick | None = None
) -> Upload:
    """The columns chosen `before` stay if the table still has them."""
    table = read_table(data, name, answers, progress)
    if (
        before is None
        or not {*before.x, before.y} <= set(table.numeric)
        or (before.group and before.group not in table.groups)
    ):
        x, y = suggest_columns(table)
        before = Pick((x,), y)
    return Upload(name, data, answers, table, before)
