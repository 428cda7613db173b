"""Find the main block of numbers among the first rows of a file."""

from collections import defaultdict

import numpy as np

from core import InputError
from ui.tables.cells import Mask, Positions
from ui.tables.kinds import Kind, kind_of
from ui.tables.separators import LONE_VALUE
from ui.tables.text import Row
from ui.text.quoting import excerpt

MOST_CELLS = 1_000_000
MOST_HEADINGS = 3


class Block:
    """What each row is, as judged by the columns in which the main block has its values.

    `start` is the row on which the user says that the data starts.
    """

    def __init__(self, rows: list[Row], has_gaps: bool, start: int | None) -> None:
        widest = max(len(row.cells) for row in rows)
        rows = rows[: MOST_CELLS // widest]
        self.lines = [row.line for row in rows]
        self.cells = [row.cells + [""] * (widest - len(row.cells)) for row in rows]
        kinds = np.full((len(rows), widest), Kind.BLANK, dtype=np.int8)
        for at, row in enumerate(rows):
            kinds[at, : len(row.cells)] = [kind_of(cell) for cell in row.cells]
        self.is_comment: Mask = np.array([row.is_comment for row in rows])
        self.values: Mask = (kinds == Kind.VALUE) & ~self.is_comment[:, None]
        self.words: Mask = kinds == Kind.WORD
        self.filled: Mask = kinds != Kind.BLANK
        blanks = np.array([row.blanks_above for row in rows])
        # Where every line has a blank one above it, that sets nothing apart.
        self.follows_gap: Mask = blanks > (blanks[1:].min() if len(rows) > 2 else 0)
        self.cell_count = self.filled.sum(axis=1)

        stretch, core = self._main_rows(start)
        balance = self.values.astype(np.int8) - self.words
        lead = np.where(self.filled[core].any(axis=0), balance[core].sum(0), balance[stretch].sum(0))
        reach = widest - self.filled[stretch, ::-1].argmax(axis=1)
        self.width = int(np.median(reach[2 * self.values[stretch].sum(axis=1) > self.values[core[0]].sum()]))
        mostly_values = np.flatnonzero(lead[: self.width] > 0).tolist()
        self.columns: list[int] = mostly_values or [int(self.values[core[0]].argmax())]
        self.value_count = self.values[:, self.columns].sum(axis=1)
        self.word_count = self.words[:, self.columns].sum(axis=1)
        self.usual_cells = int(np.median(self.cell_count[core]))
        self.is_names = [self._could_name(row, has_gaps) for row in range(len(rows))]
        self.is_clean = (self.word_count == 0) & (2 * self.value_count > np.median(self.value_count[core]))
        seed = next((row for row in core if self.is_clean[row]), core[0])
        self.top = self._top(seed) if start is None else start

    def _main_rows(self, start: int | None) -> tuple[list[int], list[int]]:
        """The unbroken stretch of rows that holds the most numbers, and its rows of the commonest shape."""
        counts = self.values.sum(axis=1)
        counts[: start or 0] = 0
        if not counts.any():
            if self.is_comment.all():
                raise InputError("The text holds only comments, and no table.")
            raise InputError(f"No rows of numbers were found. It starts with {excerpt(*self.cells[0])}.")
        stretches = np.cumsum(self.follows_gap | (counts == 0))
        shapes: dict[tuple[int, int], list[int]] = defaultdict(list)
        for row in np.flatnonzero(counts).tolist():
            if start is None or stretches[row] == stretches[(counts > 0).argmax()]:
                shapes[stretches[row], counts[row]].append(row)

        def weight(rows: list[int]) -> float:
            count, different = counts[rows[0]], len({tuple(self.cells[row]) for row in rows})
            return float((different - 0.9) * (count if count > 1 else LONE_VALUE))

        core = max(shapes.values(), key=weight)
        return np.flatnonzero((stretches == stretches[core[0]]) & (counts > 0)).tolist(), core

    def is_setting(self, row: int) -> bool:
        first, *rest = [cell for cell in self.cells[row] if cell] or [""]
        return first.endswith((":", "=")) and not (rest and rest[0].endswith(":"))

    def _could_name(self, row: int, has_gaps: bool) -> bool:
        count = self.cell_count[row]
        if self.value_count[row] or not self.word_count[row] or self.is_setting(row):
            return False
        if has_gaps or self.is_comment[row]:
            # Prose splits into words too, so the count has to be right. R leaves the first column unnamed.
            return bool(count == self.width or (1 < count == self.width - 1 and not self.is_comment[row]))
        if count == 1:
            # Over two columns the first may go unnamed, as an index does. Other lone cells are titles.
            is_second = self.usual_cells == 2 and not self.filled[row, : self.columns[0] + 1].any()
            return bool(self.usual_cells == 1 or is_second)
        return bool(2 * count >= self.usual_cells)

    def _top(self, top: int) -> int:
        """The first row of plain values that belongs with the row `top`."""
        for row in np.flatnonzero(self.is_clean[:top])[::-1].tolist():
            between = [at for at in range(row + 1, top) if not self.is_comment[at]]
            if names := [at for at in between if self.is_names[at]]:
                # Words among the data, or the header said again, do not start another table.
                is_amid_data = row > 0 and (self.is_clean[row - 1] or self.is_names[row - 1])
                is_unbroken = len(names) == len(between) and not self.follows_gap[row + 1 : top + 1].any()
                if not ((is_amid_data and is_unbroken) or self.cells[names[0]] in self.cells[:row]):
                    break
            elif between or self.follows_gap[top]:
                headings = sum(not self.value_count[at] and self.word_count[at] > 0 for at in between)
                if headings > MOST_HEADINGS or self.filled[row, self.width :].any():
                    break
            top = row
        return top

    def tabular_lines(self, above: int) -> Positions:
        """The lines before `above` that are mostly numbers, and have a neighbour like them."""
        counts, lines = self.values.sum(axis=1), np.array(self.lines)
        rows = np.r_[False, (counts > 1) & (2 * counts >= self.cell_count) & (lines < above), False]
        return np.asarray(lines[rows[1:-1] & (rows[:-2] | rows[2:])])

    def place(self, row: int) -> str:
        return f"line {self.lines[row]} ({excerpt(*self.cells[row])})"
