"""Clear the data of rows that are not data: blanks, comments, repeated headers, totals and footers."""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from ui.tables.cells import (
    SAMPLE,
    Floats,
    Grid,
    Mask,
    as_mask,
    filled,
    matching,
    spread,
    start_like_numbers,
)
from ui.tables.header import Header
from ui.tables.kinds import Kind, kind_of
from ui.tables.numerals import take_apart
from ui.tables.report import Report, excerpt, numbered
from ui.text.numerals import MISSING

TAIL_ROWS = 50
TOTAL = r"(?:(?:grand |sub-? ?)?total[se]?|totaal|sum(?:me|a)?|somme|gesamt|итого|Итого|合計|合计|总计)"
STATISTIC = (
    r"(?:average|avg|mean|median|mittelwert|moyenne|min(?:imum)?|max(?:imum)?|count|std\.? ?(?:dev)?|sd)"
)
SUMMARY = rf"(?i)^(?:{TOTAL}(?:[ :(].*)?|.* total|{STATISTIC}\.?:?)$"
# A rule of dashes, or the fence around a table that was copied from a chat.
RULE = r"^(?:[-=+:|_ ]*[-=_]{3}[-=+:|_ ]*|:-+:?|-+:|```.*)$"


def without_blank_rows(grid: Grid, report: Report) -> Grid:
    blank = np.ones(len(grid), dtype=bool)
    for cells in grid.columns:
        if blank.any():
            blank &= ~filled(cells)
    if not blank.any():
        return grid
    used = np.flatnonzero(~blank)
    if len(used) and len(inner := np.flatnonzero(blank[used[0] : used[-1]]) + used[0]):
        report.note(f"Skipped blank {numbered(grid.row_word, grid.lines[inner], len(inner))}.")
    return grid.without(blank)


def without_rules(grid: Grid, report: Report) -> Grid:
    """Drop the ruled lines around the header. Lower down, a row of dashes is a row of missing values."""
    top = grid.between(0, 5)
    ruled = np.zeros(len(grid), dtype=bool)
    ruled[: len(top)] = [all(re.match(RULE, cell[:200]) for cell in row if cell) for row in top.rows()]
    return _skip(grid, ruled, "a ruled line", report)


def data_rows(grid: Grid, header: Header, report: Report) -> Grid:
    body = grid.between(header.start)
    asides = _asides(body, header)
    stop = _end_of_first_table(body, asides, header, report)
    body = _skip(body.between(0, stop), asides[:stop], "a comment, heading or repeated header", report)
    body = _skip(body, _footer(body, header), "a footer", report)
    body = _skip(body, _labelled_totals(body, header, report), "totals or other summaries", report)
    if _ends_in_sums(body, header, report):
        body = body.between(0, len(body) - 1)
    return _within_width(body, header, report)


def _skip(body: Grid, rows: Mask, what: str, report: Report) -> Grid:
    if rows.any():
        lines = numbered(body.row_word, body.lines[rows], int(rows.sum()))
        report.note(f"Skipped {lines} as {what}: {excerpt(*body.row(int(rows.argmax())))}.")
    return body.without(rows)


def _asides(body: Grid, header: Header) -> Mask:
    """Rows that are commented out, or that have words and nothing else where the values belong."""
    first = header.value_columns[0]
    asides = ~start_like_numbers(body.columns[first])
    if first > 0:
        asides |= as_mask(pc.starts_with(body.columns[0], "# "))
    suspects = body if asides.all() else body.take(np.flatnonzero(asides))
    if not len(suspects):
        return asides
    has_digits, words, repeats, cell_count = (np.zeros(len(suspects), dtype=int) for _ in range(4))
    for position, cells in enumerate(suspects.columns):
        cell_count += filled(cells)
        if position in header.value_columns:
            digits = matching(cells, r"[0-9０-９]")
            has_digits += digits
            words += ~digits & ~matching(cells, MISSING)
        repeats += filled(cells) & as_mask(pc.equal(cells, header.names[position]))
    lead = suspects.columns[0]
    commented = matching(lead, r"^(?:#|//)" if first == 0 else "^# ") & ~matching(lead, MISSING)
    is_heading = (words > 0) & (has_digits == 0) & ((cell_count == 1) | (words > 1))
    asides[asides] = commented | is_heading | (repeats >= max(2, sum(map(bool, header.names))))
    return asides


def _end_of_first_table(body: Grid, asides: Mask, header: Header, report: Report) -> int:
    """Other column names lower down, with values under them, start a table that measures something else."""
    for position in np.flatnonzero(asides[1:-1] & ~asides[2:])[:TAIL_ROWS] + 1:
        row, below = body.row(position), body.row(position + 1)
        named = [
            i for i, cell in enumerate(row) if kind_of(cell) is Kind.WORD and kind_of(below[i]) is Kind.VALUE
        ]
        is_apart = asides[position - 1] or body.lines[position] - body.lines[position - 1] > 1
        if is_apart and len(named) > 1 and any(row[i] != header.names[i] for i in named):
            doubt = f"A second table may start on {body.row_word} {body.lines[position]} ({excerpt(*row)})."
            is_second = report.confirm("second", doubt, "Another table, to leave out", "The same table", True)
            return int(position) if is_second else len(body)
    return len(body)


def _footer(body: Grid, header: Header) -> Mask:
    """The last rows, as long as they read as prose or are set apart and do not fit the columns."""
    footer = np.zeros(len(body), dtype=bool)
    start = max(1, len(body) - TAIL_ROWS)
    for position, row in reversed(list(enumerate(body.between(start).rows(), start))):
        kinds = [kind_of(row[column]) for column in header.value_columns]
        values, words = kinds.count(Kind.VALUE), kinds.count(Kind.WORD)
        is_lone = sum(map(bool, row)) == 1 and kinds.count(Kind.BLANK) == len(kinds)
        is_prose = words > 0 and (values == 0 or re.match(r"\D*(?::|\w \w)", row[0][:200]) is not None)
        is_apart = body.lines[position] - body.lines[position - 1] > 1 and words >= max(values, 1)
        if not (
            is_lone
            or (is_prose and values <= words)
            or is_apart
            or (re.match(RULE, row[0][:200]) and not values)
        ):
            break
        footer[position] = True
    return footer


def _labelled_totals(body: Grid, header: Header, report: Report) -> Mask:
    totals = np.zeros(len(body), dtype=bool)
    first = header.value_columns[0]
    # A label stands in one of the columns before the values, or takes the place of the first value.
    for position, cells in enumerate(body.columns[: first + 1][:3]):
        labels = cells.filter(~start_like_numbers(cells)) if position == first else cells
        if len(pc.unique(spread(cells))) < SAMPLE / 2:
            labels = pc.unique(labels)
        if not len(labels := pc.unique(labels.filter(matching(labels, SUMMARY)))):
            continue
        labelled = as_mask(pc.is_in(cells, labels))
        if position == first:
            totals |= labelled
        elif not labelled.all():
            # Among other labels it may be data too: a firm called Total, or a category.
            last_other = np.flatnonzero(~labelled)[-1]
            at_end = not labelled[:last_other].any()
            doubt = f"Rows such as {excerpt(*body.row(int(labelled.argmax())))} may sum up other rows."
            is_name = matching(labels, "^(?:Max|Min)$").all() and len(labels) == 1
            likely = bool((at_end and not is_name) or matching(labels, r"(?i)sub-? ?total|. total$").any())
            if report.confirm(f"totals:{position}", doubt, "Summaries, to leave out", "Data", likely):
                totals |= labelled
    return totals


def _ends_in_sums(body: Grid, header: Header, report: Report) -> bool:
    """Whether the last row, without saying so, holds the sums of the rows above it."""
    if len(body) < 4:
        return False
    last = body.row(len(body) - 1)
    summed = [column for column in header.value_columns if kind_of(last[column]) is Kind.VALUE]
    has_blank = any(before and not cell for cell, before in zip(last, body.row(len(body) - 2), strict=True))
    if not summed or (len(summed) < 2 and not has_blank):
        return False
    # A look at the last rows alone rules out nearly every table, and spares a long one the full sum.
    tail = body.between(max(0, len(body) - TAIL_ROWS))
    for column in summed:
        *above, total = np.nan_to_num(take_apart(tail.columns[column]).values("."))
        if abs(total) <= max(map(abs, above)):
            return False
    for column in summed:
        numerals = take_apart(body.columns[column])
        if not any(_is_sum(numerals.values(decimal)) for decimal in ".,"):
            return False
    doubt = f"The last row ({excerpt(*last)}) equals the sum of the rows above it."
    return report.confirm("sums", doubt, "Totals, to leave out", "Data", default=has_blank or len(body) > 6)


def _is_sum(values: Floats) -> bool:
    with np.errstate(all="ignore"):
        return bool(np.isclose(np.nansum(values[:-1]), values[-1], rtol=1e-6, atol=0))


def _within_width(body: Grid, header: Header, report: Report) -> Grid:
    """Deal with lines that have more cells than the table has columns, or too few to tell which is which."""
    width = max(header.width, body.width)
    extra = body.columns[width:]
    if any(filled(cells).any() for cells in extra):
        # A number past the last column means that a separator too many has pushed the cells along.
        shifted = np.any([matching(cells, r"^[-+]?[.,]?[0-9]") for cells in extra], axis=0)
        remarks = np.any([filled(cells) for cells in extra], axis=0) & ~shifted
        if remarks.any():
            lines = numbered("line", body.lines[remarks], int(remarks.sum()))
            report.note(f"Text past the last column was ignored on {lines}.")
        body = _skip(body, shifted, f"having more than the {width} cells of a usual row", report)
    body = replace(body, columns=body.columns[:width])
    if body.separator == " ":
        short = ~filled(body.columns[min(header.value_columns[-1], header.width - 1)])
        body = _skip(body, short, "lacking a cell, with only spaces to tell which", report)
    return body
