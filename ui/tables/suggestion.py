"""The first choice of x, y, error bars and groups, from the columns' names and from their values."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.lazy import lazy
from core.numerics.arrays import Array, Flags
from ui.scene.pick import MAX_STACKED
from ui.scene.sheet import MAX_GROUPS, MAX_POINTS, Column
from ui.tables.report import Report
from ui.text import column_names

# These match a name's words, in lower case with single spaces between.
_NUMBERED = r"(?: ?(?:no|nr|num|number|id|code))?"
IDENTIFIER = (
    r"(?:.* )?(?:id|identifier|uid|zip|zip ?code|postcode)|id .*|unnamed.*"
    r"|(?:row|serial|sl|sr|s) ?(?:no|num|number|names?|id)"
)
REPEAT = rf"(?:rep|replicate|repeat|trial|well|sample){_NUMBERED}"
TREATMENT = rf"(?:group|treatment|drug|compound|condition|diet|strain|genotype|series|table){_NUMBERED}"
SUBJECT = (
    r"(?:subject|subj|individual|patient|participant|animal|mouse|rat|chick|tree|plant|seed|firm|site|run|plate|batch"
    rf"|block|lot|experiment){_NUMBERED}"
)
COUNTER = r"(?:.* )?(?:|no|nr|num|number|index|idx|i|row|rows|obs|observation|record|case)"
TIME = r"(?:.* )?(?:year|yr|date|time|timestamp|month|week|day|hour|jahr|año|ano|année|zeit)s?(?: .*)?|t"
DOSE = r"(?:.* )?(?:dose|conc|concentration|agonist)(?: .*)?"
INPUT = rf"x(?: .*)?|{DOSE}|(?:.* )?(?:dilution|wavelength)(?: .*)?"
NO_TREATMENT = r"(?:.* )?(?:n|totals?|trials|dead|mean|average|fit|fitted|predicted|corrected|net)(?: .*)?"
RESPONSE = (
    r"y(?: .*)?|(?:.* )?(?:target|response|rate|output|outcome|price|sales|salary|yield|viability|absorbance"
    r"|signal|survival|score|mpg|lifespan|life exp(?:ectancy)?)(?: of .*)?"
)
_HOW_MANY = r"(?:(?:n|no|num|number)(?: of)? )?"
TRIALS = (
    rf"n|{_HOW_MANY}(?:totals?|trials|tested|exposed|treated|animals|insects|subjects|seeds|out of)(?: .*)?"
)
EVENTS = (
    rf"{_HOW_MANY}(?:dead|deaths|died|killed|affected|respond(?:ed|ers|ing)|success(?:es)?|germinated|positives?"
    r"|alive|survived|survivors|events|correct)"
)
BAR = (
    r"\b(?:(?:std?|standard) ?(?:dev|deviation|err|error)|unc|uncertainty|err|error|sd|se|sem|std|sigma|σ"
    r"|plusminus|^d(?=[xy]$))(?:\b|(?<=^d))"
)
SAMPLE_ROWS = 5_000
FEW_VALUES = 10
MOST_SCATTER = 0.2
"""The share of their variance that columns may have within a row, and still pass for replicates."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Roles:
    """Columns by name. Without an x, y is fitted against the row number."""

    x: tuple[str, ...]
    y: tuple[str, ...]
    sigma: str | None = None
    group: str | None = None
    doubtful: bool = False
    """Whether little but their order spoke for this x and y."""
    x_sigma: str | None = None
    totals: str | None = None


def _words(name: str) -> str:
    """Without the unit in brackets."""
    name = re.sub(r"(?<=\S) ?\(.*\)| \[.*\]", " ", name).replace("±", " plusminus ").replace("%", " percent ")
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=^[xy])(?=err)", " ", name).lower()
    return " ".join(re.findall(r"[^\W_]+", spaced))


class _Traits:
    """What one column of numbers or dates says of itself."""

    def __init__(self, name: str, column: Column, is_unnamed: bool) -> None:
        self.column, self.name, self.words = column, name, _words(column.name)
        known = column.values[np.isfinite(column.values)]
        self.is_constant = known.min() == known.max()
        self.is_sparse = 2 * len(known) < len(column.values)
        # A long table's first rows show its order, but may hold only one of its levels.
        steps, sample = np.diff(known[:SAMPLE_ROWS]), known[:: 1 + len(known) // SAMPLE_ROWS]
        self.levels, self.counts = np.unique(sample, return_counts=True)
        self.is_sorted = bool((steps >= 0).all() or (steps <= 0).all())
        # As time does in one subject after another.
        self.restarts = (steps > 0).sum() > 0.7 * len(steps) and steps.min() < -np.ptp(self.levels) / 2
        self.counts_rows = len(known) > 2 and known[0] in (0, 1) and bool((steps == 1).all())
        self.is_time = column.date or self.is_named(TIME)
        self.is_calendar = column.date or (self.is_time and 1800 < self.levels[0] <= self.levels[-1] < 2200)
        self.is_bar = re.search(BAR, self.words) is not None
        self.is_coarse = len(self.levels) < min(FEW_VALUES, len(sample) / 2)
        if is_unnamed or self.is_named(r"|no|nr|index|idx|row|obs"):
            # Filtering leaves holes in a row number, but it still rises from near the start.
            is_label = bool((steps > 0).all()) and 0 <= known[0] < 1_000
        else:
            is_label = self.is_named(f"{IDENTIFIER}|{REPEAT}|{TREATMENT}|{SUBJECT}")
        is_label |= self.counts_rows and self.is_named(COUNTER)
        self.is_label = is_label and not column.date and not (sample % 1).any()
        self.is_set = self._is_set()

    @lazy
    def ranks(self) -> Array:
        """Of some rows, centred and of length 1, so that a dot product is Spearman's correlation."""
        values = self.column.values[:: 1 + len(self.column.values) // SAMPLE_ROWS]
        known = np.sort(values[~np.isnan(values)])
        ranks = known.searchsorted(values) + known.searchsorted(values, "right") - len(known)
        ranks[np.isnan(values)] = 0
        return np.asarray(ranks / (np.linalg.norm(ranks) or 1))

    def is_named(self, pattern: str) -> bool:
        return re.fullmatch(pattern, self.words) is not None

    def _is_set(self) -> bool:
        """What an experimenter set is repeated about equally often, or forms a series."""
        levels, counts = self.levels, self.counts
        if len(levels) > 2 and counts.min() > 1:
            return bool(np.sort(counts)[-2] <= 1.5 * counts.min() and counts.max() <= 3 * counts.min())
        if len(levels) < 4 or not (self.is_sorted or np.median(counts) == counts.max() > 1):
            return False
        # A dilution series may start with a blank, and 1, 2, 5, 10 is geometric enough.
        gaps, ratios = np.diff(levels), np.diff(np.log(levels[levels > 0]))
        is_round = all(float(f"{level:.3g}") == level for level in levels[:20])
        is_geometric = levels[0] >= 0 and np.ptp(ratios) <= (0.33 if is_round else 0.02) * ratios.min()
        is_schedule = is_round and levels[0] == 0 and (np.diff(gaps) >= 0).all()  # 0, 5, 10, 15, 30, 60
        return bool(is_schedule or np.ptp(gaps) <= 0.02 * gaps.min() or (is_geometric and ratios.min() > 0.2))

    def weakness(self) -> tuple[bool, ...]:
        is_counter = self.counts_rows and not (self.is_time or self.is_named(f"{INPUT}|{RESPONSE}"))
        return self.is_bar, is_counter, self.is_sparse

    def evidence(self, rivals: int) -> float:
        """For being x, beside so many other measures."""
        if (self.is_calendar or self.is_named("year|yr")) and self.counts.mean() >= 5 and rivals > 1:
            return -1  # In a panel, many rows share each year.
        # Beside two measures, a few levels are codes or conditions.
        is_set = self.is_set and (rivals == 1 or len(self.levels) > 4 or self.is_time or self.is_named(INPUT))
        named = (self.is_time or self.is_named(INPUT)) - self.is_named(RESPONSE)
        # A time that merely rises may have been measured, for lengths or sizes that were set.
        as_time = 5 if self.is_calendar or self.restarts else 2 if is_set else 0.4 * self.is_sorted
        return 2.5 * is_set + 2 * named + self.is_time * as_time


def suggest(columns: Mapping[str, Column], unnamed: set[str], report: Report) -> Roles:
    """`unnamed` are the columns that a header left blank."""
    numeric = [
        _Traits(name, column, name in unnamed) for name, column in columns.items() if not column.labels
    ]
    measures = [each for each in numeric if not (each.is_constant or each.is_label)]
    if len(numeric) < 2:
        classes = [
            name for name, column in columns.items() if len(column.labels) == 2 < len(column.values) - 1
        ]
        return Roles(x=(numeric[0].name,), y=(classes[-1],)) if classes else Roles(x=(), y=(numeric[0].name,))
    if counts := _out_of(numeric):
        y, totals = counts
        if inputs := [each for each in measures if each not in counts and not each.is_named(EVENTS)]:
            x = max(inputs, key=lambda each: each.evidence(1))
            return Roles(x=(x.name,), y=(y.name,), totals=totals.name, group=_group(columns, x, y))
    if len(measures) >= 2:
        x, y, doubtful = _x_and_y(measures)
    else:
        # With nothing better, a constant or a row number has to serve; the page says what a constant means.
        best = sorted(numeric, key=lambda each: (each not in measures, not each.is_constant))[:2]
        x, y = sorted(best, key=lambda each: (each.is_named("y"), not each.is_label, numeric.index(each)))
        doubtful = False
    group = _group(columns, x, y)
    if ys := _replicates([each for each in numeric if not each.is_bar], x, y) or _treatments(numeric, x):
        return Roles(x=(x.name,), y=ys, group=group)
    bars, fitted = _error_bars(numeric, x, y), ~np.isnan(x.column.values) & ~np.isnan(y.column.values)
    x_bars = _error_bars([each for each in numeric if each not in bars], y, x, "x")
    sigma = _usable(bars, fitted, report)
    x_sigma = _usable(x_bars, fitted, report, or_zero=bool(sigma))  # Beside an error in y, x may be exact.
    return Roles(x=(x.name,), y=(y.name,), sigma=sigma, x_sigma=x_sigma, group=group, doubtful=doubtful)


def _out_of(numeric: list[_Traits]) -> tuple[_Traits, _Traits] | None:
    """Events and trials, if both are named so and the first are whole numbers up to the second."""
    events, trials = (next((e for e in numeric if e.is_named(name)), None) for name in (EVENTS, TRIALS))
    if events and trials:
        y, n = events.column.values, trials.column.values
        if (np.isnan(y) | ((y >= 0) & (y <= n) & (n > 0) & (y % 1 == 0) & (n % 1 == 0))).all():
            return events, trials
    return None


def _replicates(numeric: list[_Traits], x: _Traits, y: _Traits) -> tuple[str, ...]:
    """y and the columns numbered along with it, and other such sets, if their names or their values agree."""
    sets: dict[str, list[_Traits]] = {}
    for each, family in zip(numeric, column_names.families([each.name for each in numeric]), strict=True):
        # "rep1" twice is no pair of replicates, but the start of a set whose heading is unknown.
        sets.setdefault(family if column_names.stem(family) else each.name, []).append(each)
    found = [own for own in sets.values() if len(own) > 1 and not any(each.column.date for each in own)]
    if any(x in own for own in found) or not (mine := next((own for own in found if y in own), None)):
        return ()
    if not re.search(rf"(?<![A-Za-z]){column_names.REPEAT}(?![A-Za-z])|:Y\d", y.name):
        low, high = min(each.levels[0] for each in mine), max(each.levels[-1] for each in mine)
        if not x.is_named(DOSE):  # A drug with no effect need not overlap one that is potent.
            found = [own for own in found if any(e.levels[0] <= high and e.levels[-1] >= low for e in own)]
        if not _agree(found, MOST_SCATTER):
            return ()
    names = tuple(each.name for each in numeric if any(each in own for own in found))
    most = min(MAX_STACKED, MAX_POINTS // len(y.column.values))
    return names if len(found) <= MAX_GROUPS and len(names) <= most else ()


def _agree(sets: list[list[_Traits]], share: float) -> bool:
    """Whether the variance within a row of each set is, on average, under this share of the whole."""
    cells = [np.ma.masked_invalid([each.column.values[:SAMPLE_ROWS] for each in own]) for own in sets]
    with np.errstate(all="ignore"):
        scatter = np.mean([own.var(axis=0, ddof=1).mean() or 0 for own in cells])
        return bool(scatter < share * np.var(np.concatenate([own.compressed() for own in cells])))


def _treatments(numeric: list[_Traits], x: _Traits) -> tuple[str, ...]:
    """A column for each drug: beside a series of doses, all the others are responses on one scale.

    Beside any other series that was set, it takes three columns that agree closely.
    """
    others = [each for each in numeric if each is not x]
    if not x.is_set or x.is_calendar or not 3 - x.is_named(DOSE) <= len(others) <= MAX_GROUPS:
        return ()
    named = f"{INPUT}|{RESPONSE}|{NO_TREATMENT}|{TIME}"
    if len(x.column.values) > SAMPLE_ROWS or any(e.is_bar or e.is_label or e.is_named(named) for e in others):
        return ()
    lows, highs = np.array([each.levels[[0, -1]] for each in others]).T
    is_alike = highs.min() - lows.max() > (highs.max() - lows.min()) / 2
    is_alike &= x.is_named(DOSE) or _agree([others], MOST_SCATTER / 4)
    names = tuple(each.name for each in others)
    return names if is_alike and len({*column_names.families(names)}) == len(names) else ()


def _x_and_y(measures: list[_Traits]) -> tuple[_Traits, _Traits, bool]:
    rivals = sum(not each.is_bar for each in measures) - 1
    evidence = {each: each.evidence(rivals) for each in measures}
    named_y = next((each for each in measures if each.is_named("y(?: .*)?") and not each.is_bar), None)
    outcome = named_y or next((each for each in measures[::-1] if each.is_named(RESPONSE)), None)
    has_clue = outcome or max(evidence.values()) >= 1 or any(each.is_named("x") for each in measures)
    if not has_clue and (pair := _closest_pair(measures)):
        return *pair, True
    x = min(
        (each for each in measures if each is not named_y),
        key=lambda each: (
            not (named_y and each.is_named("t") and evidence[each] > 2),
            not each.is_named("x"),
            each.weakness()[:2],
            # Standards have an x, and the unknowns among them have none.
            each.is_sparse and not (rivals == 1 or each.is_set or each.is_named(INPUT)),
            -evidence[each],
            each.is_coarse,
            -_correlation(each, outcome) if outcome and rivals > 1 else 0,
        ),
    )
    outputs = [each for each in measures if each is not x]
    with_bars = {each for each in outputs[:50] if _error_bars(measures, x, each)}
    # A series has its main measure first, and other tables their outcome last.
    y = named_y or min(
        outputs if x.is_time else outputs[::-1],
        key=lambda each: (
            each.weakness(),
            not each.is_named(RESPONSE),
            each not in with_bars,
            each.is_time or each.is_set or each.is_named("n|totals?|trials"),
            each.is_coarse,
        ),
    )
    if not named_y and _stem(y) != _stem(x):  # Of replicates side by side, the first.
        y = next(each for each in outputs if _stem(each) == _stem(y))
    if y.weakness()[1] and not (named_y or x.is_named("x") or x.weakness()[1]):
        return y, x, False  # A column that counts 1, 2, 3 beside one measure must be the input.
    others = [each for each in outputs if each is y or not (any(each.weakness()) or each.is_time)]
    lead = evidence[x] - max(evidence[each] for each in others)
    is_usual = rivals == 1 and x is measures[0] and x.is_sorted and lead >= 0
    is_x_clear = x.is_named("x") or is_usual or (lead >= 2 and (evidence[x] > 0 or rivals == 1))
    is_y_clear = rivals == 1 or x.is_time or x.is_set or y.is_named(RESPONSE)
    return x, y, not ((is_x_clear and is_y_clear) or (named_y and rivals == 1))


def _correlation(one: _Traits, other: _Traits) -> float:
    return abs(float(one.ranks @ other.ranks))


def _closest_pair(measures: list[_Traits]) -> tuple[_Traits, _Traits] | None:
    """Where a wide table's first and last measures are unrelated: one of them, and its closest input."""
    plain = [each for each in measures if len(each.levels) > 4 and not any(each.weakness())]
    is_wide = len(measures) > 3 and 1 < len(plain) == len(set(map(_stem, plain))) and len(plain[0].ranks) > 15
    if not is_wide or any(each.is_bar for each in measures) or _correlation(plain[0], plain[-1]) > 0.5:
        return None
    pairs = [(x, y) for y in (plain[-1], plain[0]) for x in plain if x is not y]
    # A column with the very same ranks is only a logarithm or a square of the other.
    return max(pairs, key=lambda pair: closeness if (closeness := _correlation(*pair)) < 0.999 else 0)


def _stem(each: _Traits) -> str:
    return re.sub(r"^(?!Column)(.+?)\W*\d+\)?$", r"\1", each.column.name)


def _error_bars(numeric: list[_Traits], other: _Traits, measure: _Traits, axis: str = "y") -> list[_Traits]:
    """The columns named as the measure's uncertainty. y's may also be just one that stands after it."""
    after = numeric[numeric.index(measure) + 1 :]
    beside, found = next((each for each in after if not each.is_named("n")), None), []
    for each in numeric:
        if not each.is_bar or each in (other, measure):
            continue
        rest = set(re.sub(BAR, " ", each.words).split()) - {"of", "in", "the", "bar", "bars"}
        own = [*measure.words.split(), axis, "mean"]
        is_own = all(any(word == o or (len(word) > 2 and o.startswith(word)) for o in own) for word in rest)
        if is_own and ((each is beside and (rest or axis == "y")) or rest - {"mean", *other.words.split()}):
            found.append(each)
    return found


def _usable(bars: list[_Traits], fitted: Flags, report: Report, or_zero: bool = False) -> str | None:
    """The name of the first that has a bar for every `fitted` row."""
    for each in bars:
        sizes = each.column.values[fitted]
        if (sizes >= 0 if or_zero else sizes > 0).all():
            return each.name
        fault = "empty" if np.isnan(sizes).any() else "below 0" if (sizes < 0).any() else "0"
        report.remark(each.name, f"a cell is {fault}, so the fit begins without these error bars")
    return None


def _group(columns: Mapping[str, Column], x: _Traits, y: _Traits) -> str | None:
    """A column whose every value has its own run over x, as subjects and treatments do."""
    ranked = []
    for name, column in columns.items():
        words = _words(column.name)
        is_named = re.fullmatch(f"{TREATMENT}|{SUBJECT}", words) is not None
        if column in (x.column, y.column) or re.fullmatch(REPEAT, words) or not (is_named or column.labels):
            continue
        if not column.can_group or np.isnan(column.values[~np.isnan(y.column.values)]).any():
            continue
        known = ~np.isnan(x.column.values)
        runs = (x.column.values[known & (column.values == value)] for value in np.unique(column.values))
        counts, lows, highs = np.array([(len(r), r.min(), r.max()) for r in runs if len(r)] or [(0, 0, 0)]).T
        is_crossed = highs.min() - lows.max() > (x.levels[-1] - x.levels[0]) / 2
        if len(counts) > 1 and counts.min() > 2 and is_crossed and (is_named or x.is_set):
            ranked.append((not re.fullmatch(TREATMENT, words), len(counts), name))
    return min(ranked)[-1] if ranked else None
