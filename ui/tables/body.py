"""Tell the rows of data from blanks, comments, repeated headers, other tables, totals and footers."""

import re

import numpy as np
import pyarrow.compute as pc

from ui.tables.cells import Floats, Grid, Mask, Positions, as_mask, filled, matching
from ui.tables.header import Header
from ui.tables.kinds import RULE, Kind, kind_of, kinds_in
from ui.tables.numerals import take_apart
from ui.tables.report import Report, excerpt, numbered
from ui.text.numerals import MISSING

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
    body.skip(body.asides, "a comment, heading or repeated header")
    if not is_end_chosen:
        body.skip(body.footer(), "a footer")
        body.skip(body.filler(), "filler")
    body.skip(body.labelled_totals(), "totals or other summaries")
    body.skip_misshapen()
    if not is_end_chosen:
        body.skip_sums()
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
            found[rows] |= matching(marks, "^#+$") & self.header.has_gaps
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
            if not self.values[rest].any():
                self.skip(rest, "a footer")
            elif self.report.confirm(
                "second", f"A second table may start on {place}.", "Leave it out", "The same table", True
            ):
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
            is_prose = words >= max(values, 1) and re.match(r"\D*(?::|\w \w)", row[0][:200])
            is_labelled = self.labels[position] and self.cells[position] >= self.header.width
            if not (
                is_lone or (is_prose and not is_labelled) or (re.match(RULE, row[0][:200]) and not values)
            ):
                break
            footer[position] = True
        return footer

    def filler(self) -> Mask:
        """An instrument that is stopped early repeats one lone cell for the readings that it never took."""
        rows = np.arange(len(self.grid)) > np.flatnonzero(self.kept & (self.cells > 1)).max(initial=-1)
        rows &= self.kept & self.leads_with_value
        lead = self.grid.columns[self.header.value_columns[0]]
        is_filler = self.header.width > 1 and rows.sum() > 1 and len(pc.unique(lead.filter(rows))) == 1
        return rows & is_filler

    def _numbers(self, column: int, rows: Positions) -> Floats:
        return np.nan_to_num(take_apart(self.grid.columns[column].take(rows)).values("."))

    def labelled_totals(self) -> Mask:
        totals = np.zeros(len(self.grid), dtype=bool)
        first = self.header.value_columns[0]
        # A label stands in one of the columns before the values, or takes the place of the first value.
        for position, cells in enumerate(self.grid.columns[: first + 1][:3]):
            labels = pc.unique(cells.filter(~self.leads_with_value) if position == first else cells)
            if not len(labels := labels.filter(matching(labels, SUMMARY))):
                continue
            labelled = as_mask(pc.is_in(cells, labels)) & self.kept
            others = np.flatnonzero(self.kept & ~labelled)
            if position == first:
                totals |= labelled
            elif labelled.any() and len(others):
                # Among other labels it may be data too: a firm called Total, a state SD or a team MIN.
                row = int(labelled.argmax())
                is_mean = matching(labels, "(?i)^(?:av|mean|median|mittel|moy)").any()
                is_sum = matching(labels, f"(?i){TOTAL}").any() and any(
                    0
                    < 0.98 * abs(self._numbers(column, others).sum())
                    <= abs(self._numbers(column, np.array([row]))[0])
                    for column in self.header.value_columns[:5]
                )
                likely = (
                    is_sum
                    or (row > others[-1] and is_mean)
                    or matching(labels, r"(?i)sub-? ?total|. total$").any()
                )
                doubt = f"Rows such as {excerpt(*self.grid.row(row))} may sum up other rows."
                if self.report.confirm(
                    f"totals:{position}", doubt, "Summaries, to leave out", "Data", likely
                ):
                    totals |= labelled
        return totals

    def skip_sums(self) -> None:
        """A last row that holds the sums of the rows above it, without saying so, may do so by chance."""
        rows = np.flatnonzero(self.kept)
        if len(rows) < 4:
            return
        last = self.grid.row(rows[-1])
        summed = [column for column in self.header.value_columns if kind_of(last[column]) is Kind.VALUE]
        lacks_label = not last[0] and bool(self.grid.row(rows[-2])[0])
        if len(summed) < (1 if lacks_label else 2):
            return
        # A look at the last rows alone rules out nearly every table, and spares a long one the full sum.
        for column in summed:
            *above, total = np.abs(self._numbers(column, rows[-TAIL_ROWS:]))
            if total <= max(above):
                return
        for column in summed[:5]:
            numerals = take_apart(self.grid.columns[column].take(rows))
            if not any(_ends_in_sum(numerals.values(decimal)) for decimal in ".,"):
                return
        doubt = f"The last row ({excerpt(*last)}) equals the sum of the rows above it."
        self.kept[rows[-1]] = not self.report.confirm(
            "sums", doubt, "Totals, to leave out", "Data", lacks_label
        )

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
        if self.header.has_gaps:
            short = ~filled(self.grid.columns[self.header.value_columns[-1]]) & self.kept
            self._ask_about(short, "short", "too few cells, and only spaces to tell which are missing")

    def _ask_about(self, rows: Mask, key: str, fault: str) -> None:
        if len(found := np.flatnonzero(rows)):
            lines = numbered("line", self.grid.lines[found], len(found))
            doubt = f"There are {fault} on {lines}: {excerpt(*self.grid.row(found[0]))}."
            self.kept[found] = not self.report.confirm(key, doubt, "Left out", "Read from the left", True)


def _ends_in_sum(values: Floats) -> bool:
    with np.errstate(all="ignore"):
        return bool(np.isclose(np.nansum(values[:-1]), values[-1], rtol=1e-6, atol=0))
