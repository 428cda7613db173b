"""Find the main block of numbers among a file's first rows, where its data starts, and its names."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core import InputError
from core.numerics.arrays import is_dilution_series
from ui.tables.cells import Kind, Mask, Positions, kind_of
from ui.tables.report import Report
from ui.tables.separators import LONE_VALUE
from ui.tables.text import Row
from ui.text.writing import excerpt

MOST_HEADER_ROWS = 4
UNIT = (
    r"\(.*\)|\[.*\]|(?:in )?(?:\S*[/%°²³$€£^]\S*|-|[kcmµμnMG]?(?:[mgslLNJWVAKCFTtΩ]|Hz|Pa|Wh|mol|eV|bar)[23]?"
    r"|(?i:h|hrs?|min|sec|d|yrs?|ft|in|mi|lbs?|oz|mph|rpm|pp[mb]|psi|deg ?[cf]?|rad|usd|eur|gbp|pcs|units?"
    r"|(?:second|minute|hour|day|year|degree|meter|metre|gram|dollar|volt|amp|count)s?|percent|y+-m+-d+))"
)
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


class Header(NamedTuple):
    names: tuple[str, ...]  # Empty where the file gives none.
    line: int  # Of the names, or 0.
    first: int  # The first line of data.
    value_columns: tuple[int, ...]  # Those that hold mostly numbers or dates.
    width: int  # How many columns a usual row reaches over.
    are_doses: bool = False  # Whether the names are the values of x.


def find_header(block: Block, line: int | None, first: int | None, report: Report) -> Header:
    """`line` and `first` are the user's choice, if any, of the header's line and the first line of data."""
    if line is None and first is None and _heads_doses(block.cells[block.top :]):
        top, below = block.lines[block.top : block.top + 2]
        shape = tuple(block.columns), block.width
        if _is_header(block, block.top, True, report):
            return Header(tuple(block.cells[block.top][: block.width]), top, below, *shape, are_doses=True)
        return Header((), 0, top, *shape)
    if line is None and first is None and (headed := _under_headings(block)):
        return headed
    chosen = 0 if line else None, block.top
    row, start = _names_and_start(block, first is None, report) if line is None else chosen
    if row is not None and first is None:
        while start < len(block.lines) - 1 and not block.value_count[start] and _are_units(block, start):
            start += 1
        for units in range(row + 1, start):
            report.note(f"Skipped the units or remarks on {block.place(units)}.")
    names = () if row is None else _placed(block, block.cells[row], start, report)
    width = max(block.width, len(names), block.columns[0] + 1)
    line = 0 if row is None else block.lines[row]
    return Header(names, line, first or block.lines[start], tuple(block.columns), width)


def _heads_doses(rows: list[list[str]]) -> bool:
    """Whether the first row is a dilution series, over rows that each start with a label and are none."""

    def is_series(cells: list[str]) -> bool:
        try:
            doses = np.array([float(cell.replace(",", ".")) for cell in cells[1:] if cell])
        except ValueError:
            return False
        return len(doses) > 4 and bool(np.isfinite(doses).all()) and is_dilution_series(doses)

    below = rows[1:4]
    is_labelled = bool(below) and all(kind_of(cells[0]) is Kind.WORD for cells in below)
    return is_labelled and is_series(rows[0]) and not any(map(is_series, below))


def _under_headings(block: Block) -> Header | None:
    """Prism's layout: a heading spans each set of replicates, which the next line may number."""
    lead, width = block.columns[0] + 1, block.width
    for row in range(max(block.top - 2, 0), min(block.top, len(block.lines) - 2)):
        heads, below = (block.cells[at][:width] for at in (row, row + 1))
        starts = [at for at in range(lead, width) if heads[at] not in ("", heads[at - 1])]
        sizes = np.diff([*starts, width])
        if not starts or starts[0] != lead or sizes.min() < 2 or block.values[row].any():
            continue
        numbers = [str(at + 1) for size in sizes for at in range(size)]
        is_numbered = [
            re.sub(r"(?i)^(?:.*:)?(?:rep\D*|[ry])|\.0+$", "", cell) for cell in below[lead:]
        ] == numbers
        if is_numbered or (row + 1 == block.top and len(starts) > 1 and np.ptp(sizes) == 0):
            last, spread = row + is_numbered, np.repeat([heads[at] for at in starts], sizes)
            names = [heads[at] or block.cells[last][at] for at in range(lead)]
            names += [f"{head} rep{number}" for head, number in zip(spread, numbers, strict=True)]
            return Header(tuple(names), block.lines[last], block.lines[last + 1], tuple(block.columns), width)
    return None


def _names_and_start(block: Block, may_climb: bool, report: Report) -> tuple[int | None, int]:
    def joins(row: int) -> bool:
        return row >= 0 and not (block.follows_gap[row + 1] or block.is_setting(row))

    def is_data(row: int) -> bool:
        return not block.is_names[row] and (joins(row) or is_full[row])

    def has_some_units(row: int) -> bool:
        is_under_names = block.is_names[row - 1] and joins(row - 1)
        return is_under_names and block.cell_count[row] < block.cell_count[row - 1] and _are_units(block, row)

    start, row, lead = block.top, block.top - 1, block.columns[0]
    is_full = (block.cell_count == block.usual_cells) & ~block.words[:, lead]
    # Rows with missing cells or words for values are data if the column names stand above them.
    while row > 0 and (has_some_units(row) or (may_climb and is_data(row))):
        row -= 1
    if row >= 0 and block.is_names[row]:
        between = [at for at in range(row + 1, start) if not _are_units(block, at)]
        worded = sum(block.words[at, lead] or block.is_comment[at] for at in between)
        ends_settings = row > 0 and not block.follows_gap[row] and block.cell_count[row - 1] > 1
        ends_settings &= not block.cell_count[row] >= block.usual_cells > 2
        is_sparse = block.cell_count[row] < block.usual_cells - 1
        is_sentence = re.search(r"(?:\S+ +){5}\S+\. *$", " ".join(block.cells[row])[-300:]) is not None
        is_title = (is_sparse or is_sentence) if block.follows_gap[row + 1] else is_sparse and row + 1 < start
        if not is_title and worded <= (0 if ends_settings else 2):
            return _among_stacked(block, row, report)
    while may_climb and joins(start - 1) and block.values[start - 1, lead]:
        start -= 1
    # Names such as "dose, 2019, 2020" have values among them.
    row = start - 1
    if joins(row) and block.cell_count[row] >= block.usual_cells > 1 and block.value_count[row]:
        likely = not (joins(row - 1) and block.value_count[row - 1])
        return row if _is_header(block, row, likely, report) else None, start
    if may_climb and start + 1 < len(block.lines):
        blank_corner = not block.filled[start, 0] and block.filled[start + 1 :, 0].all()
        own, *below = (_nameliness([cells[at] for at in block.columns]) for cells in block.cells[start:][:6])
        likely = own - max(below) > 0.5
        if (likely or blank_corner or block.words[start].any()) and _is_header(block, start, likely, report):
            return start, start + 1
    return None, start


def _nameliness(cells: list[str]) -> float:
    """The share of words, dates and the like of "3 Mo" among cells, or 1 for 2019, 2020, 2021 or 0, 1, 2."""
    if len(cells) > 1 and all(re.fullmatch("[0-9]{1,4}", cell) for cell in cells):
        numbers = list(map(int, cells))
        are_years = all(1800 < one < two <= min(one + 10, 2200) for one, two in pairwise(numbers))
        return float(are_years or (len(cells) > 2 and numbers == list(range(len(cells)))))
    return len({cell for cell in cells if re.search(r"\d[-/]\d|[^\W\deE]", cell)} - {"NA"}) / len(cells)


def _is_header(block: Block, row: int, likely: bool, report: Report) -> bool:
    doubt = f"The cells of {block.place(row)} could be column names or data."
    return report.confirm("named", doubt, "Column names", "Data", default=likely)


def _among_stacked(block: Block, lowest: int, report: Report) -> tuple[int, int]:
    """Several rows of words may be names over units, or headings over names."""

    def variety(row: int) -> int:
        return len(set(block.cells[row]) - {""})

    rows = [lowest]
    while (
        len(rows) < MOST_HEADER_ROWS
        and (upper := rows[-1] - 1) >= 0
        and block.is_names[upper]
        and not (block.follows_gap[upper + 1] or block.is_comment[upper] > block.is_comment[lowest])
        and block.cell_count[upper] + _are_units(block, upper + 1) >= block.cell_count[upper + 1]
        and 2 * variety(upper) > block.cell_count[upper]
    ):
        rows.append(upper)
    if len(rows) == 1:
        return lowest, lowest + 1
    below = {cells[at] for cells in block.cells[lowest + 1 :] for at in block.columns} - {""}
    likely = next(
        row
        for row in rows
        if row == rows[-1]
        or not (_are_units(block, row) or variety(row) < variety(row - 1) or below & set(block.cells[row]))
    )
    options = {f"Names on {block.place(row)}": row for row in reversed(rows)}
    doubt = "Several rows could hold the column names."
    row = options[report.choose("names", doubt, tuple(options), f"Names on {block.place(likely)}")]
    # A labelled row under the names, such as "plate 1, TNTC, TNTC", is data without values.
    is_labelled = block.words[row + 1, : block.columns[0]].any() and block.word_count[row + 1] > 0
    is_data = is_labelled and not any(_are_units(block, at) for at in range(row + 1, lowest + 1))
    return row, row + 1 if is_data else lowest + 1


def _are_units(block: Block, row: int) -> bool:
    texts = [cell[:100] for cell in block.cells[row][: block.width] if cell.upper() not in ("", "NA", "N/A")]
    units = sum(bool(re.fullmatch(UNIT, text)) for text in texts)
    return 2 * units > len(texts) or 2 * units == len(texts) > 2


def _placed(block: Block, names: list[str], start: int, report: Report) -> tuple[str, ...]:
    """The names over their columns, when there are fewer of them than cells in a row."""
    names = names[: max((at + 1 for at, name in enumerate(names) if name), default=0)]
    mismatch = f"The header has {len(names)} names, but the rows have {block.width} cells."
    if names and len(names) == block.width - 1 and names[0]:
        # R writes row names in a first column that has no name.
        first = [cells[0] for cells in block.cells[start:]]
        counts_rows = first in ([str(n + offset) for n in range(len(first))] for offset in (0, 1))
        labels_rows = 0 not in block.columns and len(set(first)) == len(first)
        likely = counts_rows or (labels_rows and len(names) in block.columns)
        yes, no = "The first column has no name", "The last column has no name"
        if report.confirm("unnamed", mismatch, yes, no, likely):
            return ("", *names)
    elif len(names) < block.width:
        report.note(f"{mismatch} Names were given from the left.")
    return tuple(names)
