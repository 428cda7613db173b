"""Tell the rows of data from blanks, comments, repeated headers, other tables, totals and footers."""

import re
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from ui.scene.sheet import MAX_NAME
from ui.tables.cells import RULE, Cells, Floats, Grid, Kind, Mask, Positions, kind_of, kinds_in
from ui.tables.header import Header
from ui.tables.number_columns import Style, written_numbers
from ui.tables.report import Report
from ui.text.numerals import MISSING
from ui.text.writing import excerpt, listed, numbered

TAIL_ROWS = 50
MOST_SECTIONS = 50
TOTAL = r"(?:(?:grand |sub-? ?)?total[se]?|totaal|sum(?:me|a)?|somme|gesamt|итого|Итого|合計|合计|总计)"
STATISTIC = (
    r"(?:average|avg|mean|median|mittelwert|moyenne|min(?:imum)?|max(?:imum)?|count|std\.? ?(?:dev)?|sd)"
)
SUMMARY = rf"(?i:{TOTAL}(?:[ :(].*)?|.* total|{STATISTIC}\.?:?)$"


class Sections(NamedTuple):
    """Tables with the same columns, one under the other."""

    titles: tuple[str, ...]
    of_row: Positions


def data_rows(
    grid: Grid, header: Header, is_end_chosen: bool, title: str, report: Report
) -> tuple[Mask, Sections | None]:
    """`title` is what stands just above the table."""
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
        report.note(f"Skipped blank {body.where(inner)}.")
    return body.kept, body.sections(title)


class _Body:
    """For each row: how many cells it fills, and how many values and words it has where values belong."""

    def __init__(self, grid: Grid, header: Header, report: Report) -> None:
        self.grid, self.header, self.report = grid, header, report
        self.cells, self.values, self.words, self.labels = np.zeros((4, len(grid)), dtype=np.int16)
        for position, cells in enumerate(grid.columns):
            present = cells.filled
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
        self.is_repeat = self._repeated_names()
        self.is_neutral = self.is_title | self.is_repeat | self._comments()
        self.asides = self.is_neutral | (self.is_wordy & (self.labels == 0))

    def _comments(self) -> Mask:
        lead = self.grid.columns[0]
        found = np.zeros(len(self.grid), dtype=bool)
        if self.header.value_columns[0] > 0:
            rows = np.flatnonzero(lead.initials == ord("#"))
            found[rows] = lead[rows].matching("^# ")
        elif len(rows := np.flatnonzero(~self.leads_with_value & self.kept)):
            marks = lead[rows]
            found[rows] = marks.matching("^(?:#|//)") & ~marks.matching(MISSING)
            found[rows] |= marks.matching("^#+$") & (len(self.grid.separator) > 1)
        return found

    def _repeated_names(self) -> Mask:
        same: Mask = ((self.words > 0) | (self.labels > 0)) & any(self.header.names)
        for cells, name in [
            pair for pair in zip(self.grid.columns, self.header.names, strict=False) if pair[1]
        ][:5]:
            name = name.replace("\u00a0", " ")
            same &= cells.initials == name.encode()[0]
            same[same] = cells[same].matching(f"{re.escape(normalize('NFC', name))}$")
        return same

    def where(self, rows: Mask | Positions) -> str:
        return numbered("line", self.grid.lines[rows])

    def skip(self, rows: Mask, what: str) -> None:
        if len(found := np.flatnonzero(rows & self.kept)):
            self.report.note(f"Skipped {self.where(found)} as {what}: {excerpt(*self.grid.row(found[0]))}.")
            self.drop(found[self.values[found] > 0], what)
            self.kept[found] = False

    def drop(self, rows: Mask | Positions, what: str) -> None:
        """Rows that hold numbers never go unseen."""
        if len(lines := self.grid.lines[rows]):
            self.report.leave_out(what, lines)
        self.kept[rows] = False

    def cut_other_tables(self) -> None:
        """Something else starts where rows that are set apart have other names, or mostly another shape."""
        rows = np.flatnonzero(self.kept & ~self.is_neutral)
        steps = np.diff(rows)
        if not len(steps) or (steps.max() == 1 and not self.is_wordy.any()):
            return
        is_apart = np.r_[False, steps > min(steps.min(), 2 if len(steps) > 2 else 1)]
        least = min(2, len(self.header.value_columns))
        misfits = (~self.leads_with_value | (self.values < least) | self.grid.columns[-1].filled)[rows]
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
                self.drop(rest & self.kept & (self.values > 0), "another table")
                self.kept &= ~rest
            return

    def sections(self, title: str) -> Sections | None:
        """Headings, or the names said again, may start another run of the same experiment."""
        breaks = np.flatnonzero(self.asides & (self.values == 0))
        if not 0 < len(breaks) <= 4 * MOST_SECTIONS:
            return None
        rows = np.flatnonzero(self.kept)
        # Each break belongs to the row of data that follows it.
        places, headings = rows.searchsorted(breaks).tolist(), {0: title}
        for row, place in zip(breaks.tolist(), places, strict=True):
            heading = "" if self.is_repeat[row] else " ".join(filter(None, self.grid.row(row)))
            headings[place] = heading or headings.get(place, "")
        headings.pop(len(rows), None)
        starts = np.array(list(headings))
        sizes = np.diff(starts, append=len(rows))
        if not 1 < len(starts) <= MOST_SECTIONS or sizes.min() < 2:
            return None
        titles = [
            text.strip("#/: ")[:MAX_NAME] or f"Table {at}" for at, text in enumerate(headings.values(), 1)
        ]
        leads = self.grid.columns[self.header.value_columns[0]][rows[starts]].texts()
        is_titled = all(text and not re.search(r"(?i)\bpage\b|contin", text) for text in headings.values())
        distinct = tuple(dict.fromkeys(titles))
        doubt = f"The file may hold several tables: {listed(distinct, spell=excerpt)}."
        likely = is_titled or len(set(leads)) == 1
        if len(distinct) < 2 or not self.report.confirm("sections", doubt, "Groups", "One table", likely):
            return None
        return Sections(distinct, np.repeat([distinct.index(text) for text in titles], sizes))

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
        is_filler = self.header.width > 1 and rows.sum() > 1 and len(set(lead[rows].texts())) == 1
        return rows if is_filler else np.zeros_like(rows)

    def skip_totals(self) -> None:
        """A label such as Total or Mean stands in place of the first value, or in a column before it."""
        first = self.header.value_columns[0]
        labelled = np.zeros(len(self.grid), dtype=bool)
        for cells in self.grid.columns[:first][:3]:
            labelled |= cells.matching(SUMMARY)
        in_place = ~self.leads_with_value & self.kept
        in_place[in_place] = self.grid.columns[first][in_place].matching(SUMMARY)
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
        if self.report.confirm("totals", doubt, "Summaries, to leave out", "Data", likely):
            self.drop(found, "totals or other summaries")

    def _numbers(self, cells: Cells) -> Floats:
        return written_numbers("", cells, list(cells.shapes()), Style(self.grid.separator), Report({}))

    def _sums(self, rows: Positions, total: int, tolerance: float) -> list[bool]:
        """For the first few values of the row `total`, whether each is the sum of those in `rows`."""
        sums = []
        for column in self.header.value_columns[:5]:
            cells = self.grid.columns[column]
            if kind_of(cells.text(total)) is not Kind.VALUE:
                continue
            # A long column is worth summing only if the row stands out from those just above it.
            near = np.abs(self._numbers(cells[np.r_[rows[-TAIL_ROWS:], total]]))
            stands_out = near[-1] == np.fmax.reduce(near)
            whole = self._numbers(cells[np.r_[rows, total]]) if stands_out else np.zeros(1)
            with np.errstate(all="ignore"):
                sums.append(bool(abs(np.nansum(whole[:-1]) / whole[-1] - 1) <= tolerance))
        return sums

    def skip_misshapen(self) -> None:
        """Lines that have more cells than the table has columns, or too few to tell which is which."""
        beyond = self.grid.columns[-1]
        if (extra := beyond.filled & self.kept).any():
            # A number past the last column means that a separator too many has pushed the cells along.
            shifted = extra.copy()
            shifted[extra] = beyond[extra].matching(r"(?:.* )?[-+]?[.,]?[0-9][-+0-9.,eE]*(?: |$)")
            if (remarks := extra & ~shifted).any():
                self.report.note(f"Text past the last column was ignored on {self.where(remarks)}.")
            self._ask_about(shifted, "long", "more cells than the table has columns")
        if len(self.grid.separator) > 1:
            short = ~self.grid.columns[self.header.value_columns[-1]].filled & self.kept
            self._ask_about(short, "short", "too few cells, and only spaces to tell which are missing")

    def _ask_about(self, rows: Mask, key: str, fault: str) -> None:
        if len(found := np.flatnonzero(rows)):
            doubt = f"There are {fault} on {self.where(found)}: {excerpt(*self.grid.row(found[0]))}."
            if self.report.confirm(key, doubt, "Left out", "Read from the left", True):
                self.drop(found, f"too {key} for the table")
