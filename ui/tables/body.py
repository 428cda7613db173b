"""Tell the rows of data from blanks, comments, repeated headers, other tables, totals and footers."""

import re

import numpy as np
import pyarrow.compute as pc

from ui.tables.cells import Grid, Mask, Positions, as_mask, filled, matching
from ui.tables.header import Header
from ui.tables.kinds import RULE, Kind, kind_of, kinds_in
from ui.tables.numerals import take_apart
from ui.tables.report import Report
from ui.text.numerals import MISSING
from ui.text.quoting import excerpt, numbered

TAIL_ROWS = 50
TOTAL = r"(?:(?:grand |sub-? ?)?total[se]?|totaal|sum(?:me|a)?|somme|gesamt|итого|Итого|合計|合计|总计)"
STATISTIC = (
    r"(?:average|avg|mean|median|mittelwert|moyenne|min(?:imum)?|max(?:imum)?|count|std\.? ?(?:dev)?|sd)"
)
SUMMARY = rf"(?i)^(?:{TOTAL}(?:[ :(].*)?|.* total|{STATISTIC}\.?:?)$"


def data_rows(grid: Grid, header: Header, is_end_chosen: bool, report: Report) -> Mask:
    body = _Body(grid, header, report)
    if not is_end_chosen:
        body.cut_other_tables()
        body.skip(body.footer(), "a footer")
        body.skip(body.filler(), "filler")
    body.skip(body.asides, "a comment, heading or repeated header")
    body.skip_totals()
    body.skip_misshapen()
    inner = np.flatnonzero(body.cells[: len(grid) - body.kept[::-1].argmax()] == 0)
    if len(inner) and body.kept.any():
        report.note(f"Skipped blank {numbered('line', grid.lines[inner], len(inner))}.")
    return body.kept


class _Body:
    """For each row: how many cells it fills, and how many values and words it has where values belong."""

    def __init__(self, grid: Grid, header: Header, report: Report) -> None:
        self.grid, self.header, self.report = grid, header, report
        self.cells, self.values, self.words, self.labels = np.zeros((4, len(grid)), dtype=np.int16)
        for position, cells in enumerate(grid.columns):
            present = filled(cells)
            self.cells += present
            if position in header.value_columns:
                kinds = kinds_in(cells)
                self.values += kinds == Kind.VALUE
                self.words += kinds == Kind.WORD
                if position == header.value_columns[0]:
                    self.leads_with_value: Mask = kinds == Kind.VALUE
            elif position < header.value_columns[0]:
                self.labels += present
        self.kept: Mask = self.cells > 0
        self.is_wordy = (self.words > 1) & (self.values == 0)
        self.is_title = (self.words > 0) & (self.cells == 1)
        self.is_neutral = self.is_title | self._comments_and_repeats()
        self.asides = self.is_neutral | (self.is_wordy & (self.labels == 0))

    def _comments_and_repeats(self) -> Mask:
        lead, names = self.grid.columns[0], self.header.names
        found = np.zeros(len(self.grid), dtype=bool)
        if self.header.value_columns[0] > 0:
            found |= as_mask(pc.starts_with(lead, "# "))
        elif len(rows := np.flatnonzero(~self.leads_with_value & self.kept)):
            marks = lead.take(rows)
            found[rows] = matching(marks, "^(?:#|//)") & ~matching(marks, MISSING)
            found[rows] |= matching(marks, "^#+$") & (len(self.grid.separator) > 1)
        rows = np.flatnonzero((self.words > 0) | (self.labels > 0))
        if len(rows) and any(names):
            pairs = [(cells, name) for cells, name in zip(self.grid.columns, names, strict=False) if name]
            same = (as_mask(pc.equal(cells.take(rows), name)) for cells, name in pairs[:5])
            found[rows] |= np.all(list(same), axis=0)
        return found

    def skip(self, rows: Mask, what: str) -> None:
        if len(found := np.flatnonzero(rows & self.kept)):
            lines = numbered("line", self.grid.lines[found], len(found))
            self.report.note(f"Skipped {lines} as {what}: {excerpt(*self.grid.row(found[0]))}.")
            self.kept[found] = False

    def cut_other_tables(self) -> None:
        """Something else starts where rows that are set apart have other names, or mostly another shape."""
        rows = np.flatnonzero(self.kept & ~self.is_neutral)
        steps = np.diff(rows)
        if not len(steps) or (steps.max() == 1 and not self.is_wordy.any()):
            return
        is_apart = np.r_[False, steps > min(steps.min(), 2 if len(steps) > 2 else 1)]
        least = min(2, len(self.header.value_columns))
        misfits = (~self.leads_with_value | (self.values < least) | filled(self.grid.columns[-1]))[rows]
        rest_misfits = 2 * np.cumsum(misfits[::-1])[::-1] > np.arange(len(rows), 0, -1)
        is_other = is_apart & misfits & rest_misfits
        has_names = self.is_wordy[rows] & (is_apart | (self.labels[rows] == 0))
        has_names &= np.r_[self.values[rows[1:]] > 0, False]
        for at in np.flatnonzero((is_other | has_names)[1:])[:TAIL_ROWS] + 1:
            cells = [cell for cell in self.grid.row(rows[at]) if cell]
            if not is_other[at] and len(set(cells)) < len(cells):
                continue
            place = f"line {self.grid.lines[rows[at]]} ({excerpt(*cells)})"
            rest = np.arange(len(self.grid)) > rows[at - 1]
            doubt = f"A second table may start on {place}."
            if not self.values[rest].any():
                self.skip(rest, "a footer")
            elif self.report.confirm("second", doubt, "Leave it out", "The same table", bool(is_apart[at])):
                self.kept &= ~rest
            return

    def footer(self) -> Mask:
        """The last rows, as long as they read as prose."""
        footer = np.zeros(len(self.grid), dtype=bool)
        for position in np.flatnonzero(self.kept)[:0:-1][:TAIL_ROWS]:
            row = self.grid.row(position)
            kinds = [kind_of(row[column]) for column in self.header.value_columns]
            values, words = kinds.count(Kind.VALUE), kinds.count(Kind.WORD)
            is_lone = self.cells[position] == 1 and not values and (words or Kind.MISSING not in kinds)
            is_prose = words >= max(values, 1) and bool(re.match(r"\D*(?::|\w \w)", row[0][:200]))
            is_prose = is_prose and not (self.labels[position] and self.cells[position] >= self.header.width)
            if not (is_lone or is_prose or self.asides[position] or (re.match(RULE, row[0]) and not values)):
                break
            footer[position] = True
        return footer

    def filler(self) -> Mask:
        """An instrument that is stopped early repeats one lone cell for the readings that it never took."""
        rows: Mask = np.arange(len(self.grid)) > np.flatnonzero(self.kept & (self.cells > 1)).max(initial=-1)
        rows &= self.kept & self.leads_with_value
        lead = self.grid.columns[self.header.value_columns[0]]
        is_filler = self.header.width > 1 and rows.sum() > 1 and len(pc.unique(lead.filter(rows))) == 1
        return rows if is_filler else np.zeros_like(rows)

    def skip_totals(self) -> None:
        """A label such as Total or Mean stands in place of the first value, or in a column before it."""
        first = self.header.value_columns[0]
        labelled = np.zeros(len(self.grid), dtype=bool)
        for cells in self.grid.columns[:first][:3]:
            labels = pc.unique(cells)
            labelled |= as_mask(pc.is_in(cells, labels.filter(matching(labels, SUMMARY))))
        in_place = ~self.leads_with_value & self.kept
        in_place[in_place] = matching(self.grid.columns[first].filter(in_place), SUMMARY)
        self.skip(in_place, "totals or other summaries")
        rows, found = np.flatnonzero(self.kept & ~labelled), np.flatnonzero(self.kept & labelled)
        if len(found) and len(rows):
            # Among other labels it may be data too: a firm called Total, a state SD or a team MIN.
            said = " ".join(cell for row in found[:TAIL_ROWS] for cell in self.grid.row(row)[:first])
            likely = re.search(r"(?i)sub-? ?total|[a-z] total", self.grid.row(found[0])[0]) is not None
            likely |= bool(found[0] > rows[-1] and re.search(r"(?i)\b(?:av|mean|median|mittel|moy)", said))
            likely |= bool(re.search(f"(?i){TOTAL}", said)) and any(self._sums(rows, found[-1], 0.02))
        elif len(rows) > 3 and len(sums := self._sums(rows[:-1], rows[-1], 1e-6)) and all(sums):
            # Without a label, a row may be the sum of those above it by chance.
            found, likely = rows[-1:], not self.grid.row(rows[-1])[0] and bool(self.grid.row(rows[-2])[0])
        else:
            return
        doubt = f"Rows such as {excerpt(*self.grid.row(found[0]))} may sum up other rows."
        self.kept[found] = not self.report.confirm("totals", doubt, "Summaries, to leave out", "Data", likely)

    def _sums(self, rows: Positions, total: int, tolerance: float) -> list[bool]:
        """For the first few values of the row `total`, whether each is the sum of those in `rows`."""
        sums = []
        for column in self.header.value_columns[:5]:
            cells = self.grid.columns[column]
            if kind_of(cells[total].as_py()) is not Kind.VALUE:
                continue
            # A long column is worth summing only if the row stands out from those just above it.
            near = np.abs(take_apart(cells.take(np.r_[rows[-TAIL_ROWS:], total])).values("."))
            whole = take_apart(cells.take(np.r_[rows, total])) if near[-1] == np.fmax.reduce(near) else None
            readings = [whole.values(decimal) for decimal in ".,"] if whole else []
            with np.errstate(all="ignore"):
                sums.append(any(abs(np.nansum(each[:-1]) / each[-1] - 1) <= tolerance for each in readings))
        return sums

    def skip_misshapen(self) -> None:
        """Lines that have more cells than the table has columns, or too few to tell which is which."""
        beyond = self.grid.columns[-1]
        if (extra := filled(beyond) & self.kept).any():
            # A number past the last column means that a separator too many has pushed the cells along.
            shifted = extra & matching(beyond, r"(?:^| )[-+]?[.,]?[0-9][-+0-9.,eE]*(?: |$)")
            if (remarks := extra & ~shifted).any():
                lines = numbered("line", self.grid.lines[remarks], int(remarks.sum()))
                self.report.note(f"Text past the last column was ignored on {lines}.")
            self._ask_about(shifted, "long", "more cells than the table has columns")
        if len(self.grid.separator) > 1:
            short = ~filled(self.grid.columns[self.header.value_columns[-1]]) & self.kept
            self._ask_about(short, "short", "too few cells, and only spaces to tell which are missing")

    def _ask_about(self, rows: Mask, key: str, fault: str) -> None:
        if len(found := np.flatnonzero(rows)):
            lines = numbered("line", self.grid.lines[found], len(found))
            doubt = f"There are {fault} on {lines}: {excerpt(*self.grid.row(found[0]))}."
            self.kept[found] = not self.report.confirm(key, doubt, "Left out", "Read from the left", True)
