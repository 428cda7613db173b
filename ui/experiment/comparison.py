"""The pinned fits and the one on show, measured alike."""

from dataclasses import dataclass
from functools import partial
from itertools import combinations

from core import Fit, InputError
from core.inference.candidate import Candidate
from core.inference.cross_validation import Validation
from core.inference.nesting import NestedTest, nested_test, same_points
from core.inference.scores import Score, score_for
from ui.experiment.budgets import past_the_limit, pinned, validation_work
from ui.experiment.experiment import Experiment
from ui.experiment.judging import cross_validated, judged, validation_rows

LETTERS = "ABCD"


@dataclass(eq=False)
class Entry:
    label: str
    pin: int | None
    """None for the fit on show, unless that is pinned."""
    experiment: Experiment
    fit: Fit | None = None
    score: Score | None = None
    validation: Validation | None = None
    validated_rows: int = 0
    fault: str = ""
    """Why there is no fit, or else no validation."""


def entries_of(experiment: Experiment) -> list[Entry]:
    pins = pinned(experiment)
    entries, skipped = (
        [Entry(LETTERS[at], at, each) for at, each in enumerate(pins)],
        past_the_limit(experiment, pins),
    )
    if all(entry.experiment is not experiment for entry in entries):
        entries.append(Entry("Now", None, experiment))
    for entry in entries:
        if entry.experiment in skipped:
            entry.fault = "With so many rows or parameters, no more pins can be fitted. Unpin one before it."
            continue
        try:
            entry.fit = judged(entry.experiment).candidate.fit
        except InputError as error:
            entry.fault = str(error)
    fitted = {entry: entry.fit for entry in entries if entry.fit}
    rows = min((validation_rows(entry.experiment) for entry in fitted if _is_sampled(entry)), default=None)
    work = validation_work(experiment, len(fitted))
    for entry, fit in fitted.items():
        entry.score = score_for(
            each.loss for each in fitted.values() if each.loss.gives_probability == fit.loss.gives_probability
        )
        try:
            entry.validation, entry.validated_rows = cross_validated(
                entry.experiment, entry.score, rows, work
            )
        except InputError as error:
            entry.fault = str(error)
    return entries


def _is_sampled(entry: Entry) -> bool:
    return validation_rows(entry.experiment) < len(entry.experiment.rows.train)


def comparable(entries: list[Entry]) -> list[list[Entry]]:
    """The fitted entries, in sets whose errors and AIC can be compared. The largest set is first."""
    sets: list[list[Entry]] = []
    for entry in filter(lambda each: each.fit, entries):
        if found := next((each for each in sets if _alike(each[0], entry)), None):
            found.append(entry)
        else:
            sets.append([entry])
    return sorted(sets, key=len, reverse=True)


def _alike(one: Entry, other: Entry) -> bool:
    return bool(one.fit and other.fit and one.score == other.score and same_points(one.fit, other.fit))


def tests_among(alike: list[Entry]) -> tuple[list[tuple[Entry, Entry, NestedTest]], str]:
    """Each fit against the largest other that is nested in it. If there is no such pair, the reason."""
    found: dict[Entry, tuple[Entry, Entry, NestedTest]] = {}
    ordered, reason = sorted(alike, key=lambda entry: -entry.fit.rank if entry.fit else 0), ""
    for large, small in combinations(ordered, 2):
        if large not in found:
            pair = [judged(entry.experiment).candidate for entry in (small, large)]
            outcome = large.experiment.memo.get(("nested", small.label), pair, partial(_tested, *pair))
            if isinstance(outcome, str):
                reason = outcome
            else:
                found[large] = small, large, outcome
    return list(found.values())[::-1], "" if found else reason


def _tested(small: Candidate, large: Candidate) -> NestedTest | str:
    try:
        return nested_test(small, large)
    except InputError as error:
        return str(error)
