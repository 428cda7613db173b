"""Find what stands between the cells of a text table, from its main block of numbers."""

import csv
import re
from collections import defaultdict

from ui.scene.source import COLUMNS, ONE_COLUMN, SEVERAL_COLUMNS
from ui.tables.cells import Kind, kind_of
from ui.tables.report import Report
from ui.text.dates import looks_like_date
from ui.text.numerals import PLUS_MINUS
from ui.text.writing import excerpt

DELIMITERS = "\t;,|"
ANY_GAP = r"[ \t]+"
WIDE_GAP = r"[ \t]{2,}|\t"
THOUSANDS = r"(?P<lead>-?[$€£]?\d{1,3})(?:(?P<mark>[, ])\d{3})*(?:\.\d+)?$"
SAMPLE_LINES = 200
SAMPLE_WIDTH = 500
# A line with one value is more often a setting than a row of the table.
LONE_VALUE = 0.02


def split_line(line: str, separator: str) -> list[str]:
    """`separator` is one character, or the pattern of the gaps in a table laid out with white space."""
    if len(separator) > 1:
        # A unit stays with its name, as in "Time (s)".
        line = re.sub(r"(?<=[^\W\d]) (?=[(\[][^\d(\[])", "\u00a0", line.strip())
        line = re.sub(f"(?<! ) *{PLUS_MINUS} *", "±", line)
        return [cell.replace("\t", " ") for cell in split_line(re.sub(separator, "\t", line), "\t")]
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _is_one_column(lines: list[str], report: Report) -> bool:
    """Whether lines such as 1,100 or 5 100 are each one number, or lines such as 5 Jan 2024 one date."""
    first, *rest = [line.strip() for line in lines if line.strip()] or [""]
    dated = (re.search(r":\d\d|[a-z] \d{4}|, \d{4}", row) and looks_like_date(row) for row in rest)
    if rest and (re.fullmatch(r"\w+", first) or looks_like_date(first)) and all(dated):
        return True
    name, rows = ("", [first, *rest]) if re.match(THOUSANDS, first) else (first, rest)
    marked = [found for row in rows if (found := re.match(THOUSANDS, row))]
    if len(marked) < len(rows) or not (marked := [found for found in marked if found["mark"]]):
        return False
    if len(split_line(re.sub(r" [(\[].*", "", name), marked[0]["mark"])) > 1:
        return False
    # A column of x seldom repeats itself, and y is not written as 050.
    is_lone = bool(name) or len({found["lead"] for found in marked}) < len(rows)
    is_lone |= any(re.search("[, ]0", row) for row in rows)
    doubt = f"Lines such as {excerpt(marked[0].string)} may be one number or more."
    return report.confirm(COLUMNS, doubt, ONE_COLUMN, SEVERAL_COLUMNS, is_lone)


def find_separator(lines: list[str], report: Report) -> str:
    """The one under which most digits fall into whole values, in lines of one shape."""
    if _is_one_column(lines, report):
        return "\t"
    numbers = [0 if line.startswith("# ") else len(re.findall(r"\d+", line[:200])) for line in lines]
    sample = []
    # Sampled apart, so that a flood of settings with one number each cannot hide a short table.
    for part in ([at for at, count in enumerate(numbers) if min(count, 2) == kind] for kind in (1, 2)):
        sample += part[:: 1 + len(part) // SAMPLE_LINES]
    # Of two that fit equally well the earlier wins.
    return max((*DELIMITERS, ANY_GAP, WIDE_GAP), key=lambda separator: _fit(lines, sample, separator))


def _has_label_between_tabs(line: str) -> bool:
    """Such as "Sample 1" beside a value, as a spreadsheet copies them. Its number is no cell of its own."""
    cells = line.strip().split("\t")[:SAMPLE_WIDTH]
    spaced = [cell for cell in cells if " " in cell.strip()] if len(cells) > 1 else []
    return any(kind_of(cell) is Kind.WORD for cell in spaced) and Kind.VALUE in map(kind_of, cells)


def _fit(lines: list[str], sample: list[int], separator: str) -> tuple[float, bool]:
    """The weight of the main block, and whether the line above it has as many cells."""
    shapes: dict[tuple[bool, ...], dict[int, float]] = defaultdict(dict)
    for at in sample:
        cells = split_line(lines[at], separator)
        kinds = [kind_of(cell) for cell in cells[:SAMPLE_WIDTH]]
        values = [cell for cell, kind in zip(cells, kinds, strict=False) if kind is Kind.VALUE]
        # Spaces also occur inside names and dates, and after commas.
        is_torn = separator == ANY_GAP and _has_label_between_tabs(lines[at])
        is_torn |= len(separator) > 1 and any(
            re.search(r"\d[;,|]$" if kind is Kind.VALUE else r"\d[;,|]|[;,|][-+.]?\d", cell)
            for cell, kind in zip(cells, kinds, strict=False)
        )
        if len(cells) > 1 and values and not is_torn:
            digits = len(re.findall(r"\d", "".join(values)))
            shape = tuple(kind is Kind.WORD for kind in kinds)
            shapes[shape][at] = digits if len(values) > 1 else digits * LONE_VALUE
    if not shapes:
        return 0, False
    weights = {shape: sum(block.values()) - 0.999 * max(block.values()) for shape, block in shapes.items()}
    main = max(weights, key=weights.__getitem__)
    top = min(shapes[main])
    return weights[main], top > 0 and len(split_line(lines[top - 1], separator)) == len(main)


def split_names(line: str, separator: str, width: int) -> list[str]:
    """A line of words as `width` names, even if it was written with another separator than the data."""
    own = split_line(line, separator)
    if len(separator) == 1 and len(own) > 1:
        return own
    for other in (separator, *DELIMITERS, WIDE_GAP):
        cells = split_line(line, other)
        if len(cells) == width > 1 and not cells[0].endswith((",", ";")):
            return cells
    return own
