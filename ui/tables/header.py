"""Find where the data starts, and what its columns are called."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import chain, count, pairwise

from ui.tables.block import Block
from ui.tables.report import Report, listed, quoted
from ui.text.plain_table import NO_NAMES, placeholder

MOST_HEADER_ROWS = 4
BRACKETED = r"\(.*\)|\[.*\]"
UNIT = (
    rf"{BRACKETED}|(?:in )?(?:\S*[/%°²³$€£^]\S*|-|[kcmµμnMG]?(?:[mgslLNJWVAKCFTtΩ]|Hz|Pa|Wh|mol|eV|bar)[23]?"
    r"|(?i:h|hrs?|min|sec|d|yrs?|ft|in|mi|lbs?|oz|mph|rpm|pp[mb]|psi|deg ?[cf]?|rad|usd|eur|gbp|pcs|units?"
    r"|(?:second|minute|hour|day|year|degree|meter|metre|gram|dollar|volt|amp|count)s?|percent|y+-m+-d+))"
)


@dataclass(frozen=True)
class Header:
    # Empty where the file gives none.
    names: tuple[str, ...]
    # The line of the names, or 0, and the first line of data.
    line: int
    first: int
    # The columns that hold mostly numbers or dates, and how many columns a usual row reaches over.
    value_columns: tuple[int, ...]
    width: int
    # Whether only white space stands between the cells.
    has_gaps: bool


def find_header(block: Block, has_gaps: bool, line: int | None, first: int | None, report: Report) -> Header:
    """`line` and `first` are the user's choice, if any, of the header's line and the first line of data."""
    row: int | None
    if line is None:
        row, start = _names_and_start(block, first is None, report)
    else:
        row, start = 0 if line else None, block.top
    if row is not None and first is None:
        while start < len(block.lines) - 1 and not block.value_count[start] and _are_units(block, start):
            start += 1
        for units in range(row + 1, start):
            report.note(f"Skipped the units or remarks on {block.place(units)}.")
    if row is None:
        names: tuple[str, ...] = ()
        report.note(NO_NAMES)
    else:
        names = _placed(block, _merged_names(block, row), start, report)
    return Header(
        names,
        0 if row is None else block.lines[row],
        first or block.lines[start],
        tuple(block.columns.tolist()),
        max(block.width, len(names), int(block.columns[0]) + 1),
        has_gaps,
    )


def _names_and_start(block: Block, may_climb: bool, report: Report) -> tuple[int | None, int]:
    start, lead = block.top, block.columns[0]
    row = start - 1
    # Rows with missing cells or words for values are data if the column names stand above them.
    while (
        may_climb
        and row > 0
        and not (block.is_names[row] or block.follows_gap[row + 1] or block.is_setting(row))
    ):
        row -= 1
    if row >= 0 and block.is_names[row]:
        worded = [at for at in range(row + 1, start) if block.words[at, lead] or block.is_comment[at]]
        ends_settings = row > 0 and not block.follows_gap[row] and block.cell_count[row - 1] > 1
        is_sparse = block.cell_count[row] < block.usual_cells - 1
        is_sentence = (
            " ".join(block.cells[row]).count(" ") > len(block.cells[row]) + 2 * block.cell_count[row]
        )
        is_title = (is_sparse or is_sentence) if block.follows_gap[row + 1] else is_sparse and row + 1 < start
        if not (is_title or len(worded) > (0 if ends_settings else 2)):
            return _among_stacked(block, row, report)

    def joins(row: int) -> bool:
        return row >= 0 and not (block.follows_gap[row + 1] or block.is_comment[row] or block.is_setting(row))

    while (
        may_climb and joins(start - 1) and block.value_count[start - 1] and not block.words[start - 1, lead]
    ):
        start -= 1
    # Names such as "dose, 2019, 2020" have values among them.
    row = start - 1
    if joins(row) and block.cell_count[row] >= block.usual_cells > 1 and block.value_count[row]:
        likely = not (joins(row - 1) and block.value_count[row - 1])
        return row if _is_header(block, row, likely, report) else None, start
    blank_corner = not block.filled[start, 0] and block.filled[start + 1 :, 0].all()
    likely = _counts_columns(block, start) or _stands_out(block, start)
    is_doubtful = likely or blank_corner or block.words[start].any()
    if (
        may_climb
        and is_doubtful
        and start + 1 < len(block.lines)
        and _is_header(block, start, likely, report)
    ):
        return start, start + 1
    return None, start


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
        and (block.cell_count[upper] >= block.cell_count[upper + 1] or _are_units(block, upper + 1))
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
    is_data = (
        row < lowest and is_labelled and not any(_are_units(block, at) for at in range(row + 1, lowest + 1))
    )
    return row, row + 1 if is_data else lowest + 1


def _are_units(block: Block, row: int) -> bool:
    texts = [cell[:100] for cell in block.cells[row][: block.width] if cell and cell != "NA"]
    return 2 * sum(re.fullmatch(UNIT, text) is not None and text.upper() != "N/A" for text in texts) > len(
        texts
    )


def _counts_columns(block: Block, row: int) -> bool:
    """Whether the row runs 2019, 2020, 2021 or 0, 1, 2, and the rows below it do nothing of the kind."""

    def is_run(cells: list[str]) -> bool:
        texts = [cells[at] for at in block.columns if cells[at]]
        if len(texts) < 2 or not all(re.fullmatch(r"[0-9]{1,4}", text) for text in texts):
            return False
        numbers = list(map(int, texts))
        if numbers == list(range(len(numbers))):
            return len(numbers) > 2 or not cells[0]
        return all(1800 < one < two <= min(one + 10, 2200) for one, two in pairwise(numbers))

    below = block.cells[row + 1 : row + 6]
    return bool(below) and is_run(block.cells[row]) and not any(map(is_run, below))


def _stands_out(block: Block, row: int) -> bool:
    """Whether the row has mostly different words, dates or the like of "3 Mo", over plain numbers."""
    dressed = [
        len(
            {
                cells[at]
                for at in block.columns
                if re.search(r"\d[-/]\d|[^\W\deE]", cells[at]) and cells[at] != "NA"
            }
        )
        for cells in block.cells[row : row + 6]
    ]
    return 2 * (dressed[0] - max(dressed[1:], default=0)) > len(block.columns)


def _merged_names(block: Block, row: int) -> list[str]:
    """In a header of two rows, a cell merged over both leaves its name in the upper one."""
    names = block.cells[row]
    if row > 0 and not block.follows_gap[row] and block.is_names[row - 1] and block.cell_count[row - 1] > 1:
        in_table = block.filled[row + 1 :].any(axis=0)
        above = block.cells[row - 1]
        names = [name or (above[at] if in_table[at] else "") for at, name in enumerate(names)]
    return names[: max((at + 1 for at, name in enumerate(names) if name), default=0)]


def _placed(block: Block, names: list[str], start: int, report: Report) -> tuple[str, ...]:
    """The names over their columns, when there are fewer of them than cells in a row."""
    mismatch = f"The header has {len(names)} names, but the rows have {block.width} cells."
    if names and len(names) == block.width - 1 and names[0]:
        # R writes row names in a first column that has no name.
        first = [cells[0] for cells in block.cells[start:]]
        counts_rows = first in ([str(n + offset) for n in range(len(first))] for offset in (0, 1))
        labels_rows = 0 not in block.columns and len(set(first)) == len(first)
        likely = (counts_rows and not re.fullmatch(r"(?i)[xtn#]|id|no\.?|time|day", names[0])) or (
            labels_rows and len(names) in block.columns
        )
        yes, no = "The first column has no name", "The last column has no name"
        if report.confirm("unnamed", mismatch, yes, no, likely):
            return ("", *names)
    elif len(names) < block.width:
        report.note(f"{mismatch} Names were given from the left.")
    return tuple(names)


def unique_names(typed: list[str], report: Report) -> list[str]:
    """The names as typed, on one line, with a stand-in for an empty one and a number on a repeat."""
    typed = [unicodedata.normalize("NFC", re.sub(r"\s*\n\s*|\u00a0", " ", name)) for name in typed]
    names: list[str] = []
    taken = set(typed)
    for position, name in enumerate(typed, 1):
        if not name or name in names:
            base = name or placeholder(position)
            choices = chain([base], (f"{base} ({number})" for number in count(2)))
            name = next(choice for choice in choices if choice not in taken)
        taken.add(name)
        names.append(name)
    changed = [quoted(new) for new, old in zip(names, typed, strict=True) if new != old]
    if changed and any(typed):
        report.note(f"Empty or repeated column names became {listed(changed, len(changed))}.")
    return names
