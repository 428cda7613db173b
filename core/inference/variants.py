"""One model at every size, or under every strength of a penalty, as far as a chart can afford."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..bases import Basis
from ..errors import InputError
from ..numerics.arrays import Array, Progress, no_progress
from ..validation import Holdout, bases_by_size, penalty_strengths, weights_with
from .candidate import Candidate
from .cross_validation import FOLDS, Folds, Validation, choose
from .refits import EFFORT, FEWEST_ROWS, affordable_rows, refit_effort
from .scores import score_for

_STRENGTHS = (7, 37)


@dataclass(frozen=True, eq=False)
class Variants:
    base: Candidate
    """On as many of its rows as can be afforded."""
    penalty: str
    """Either "ridge" or "lasso", or empty where the size is varied."""
    makers: dict[float, Callable[[], Candidate]]
    """By size or strength, ascending."""
    cut_short: bool = False


def variants_of(candidate: Candidate, penalty: str, refits: int, thin: bool = True) -> Variants:
    """`refits` is how many times each variant will be fitted. Rows are kept unless it may `thin` them."""
    problem, parts = candidate.parts[0], len(candidate.parts)

    def affordable(count: int, size: int) -> Candidate:
        return candidate.thinned(affordable_rows(candidate, refits * count, size)) if thin else candidate

    def effort_with(size: int) -> float:
        fixed, each = refit_effort(problem, size, penalty == "lasso")
        return refits * (
            parts * fixed + each * (min(candidate.rows, FEWEST_ROWS) if thin else candidate.rows)
        )

    if penalty:
        effort = effort_with(problem.size)
        if effort * _STRENGTHS[0] > 2 * EFFORT:
            raise InputError(
                f"Trying every strength would take too long with {problem.size} weights. Use fewer."
            )
        count = int(np.clip(EFFORT / effort, *_STRENGTHS))
        base = affordable(count, problem.size)
        strengths = penalty_strengths(base.parts[0], penalty, count).tolist()
        return Variants(base, penalty, {at: partial(_penalised, base, penalty, at) for at in strengths})
    bases = bases_by_size(problem)
    weights = [weights_with(problem, basis) for basis in bases.values()]
    efforts = np.cumsum([effort_with(size) for size in weights])
    count = max(int(np.sum(efforts <= 2 * EFFORT)), 1)
    base = affordable(count, weights[count // 2])
    makers = {float(size): partial(_resized, base, bases[size]) for size in list(bases)[:count]}
    return Variants(base, "", dict(makers), count < len(bases))


def _penalised(base: Candidate, penalty: str, strength: float) -> Candidate:
    return base.changed(lambda part: part.with_loss(**{penalty: strength}))


def _resized(base: Candidate, basis: Basis) -> Candidate:
    return base.changed(lambda part: part.with_basis(basis))


@dataclass(frozen=True, eq=False)
class ErrorSweep:
    """How each variant does. It holds no rows."""

    settings: Array
    train: Array
    test: Array
    """NaN without test rows."""
    validations: list[Validation | None]
    """None where there are too few points, or a held-out one cannot be predicted."""
    weights: list[Array]
    """At the minimum of the first part."""
    lowest: int | None
    chosen: int | None
    """The simplest variant that is within one standard error of the lowest."""
    rows: int
    cut_short: bool


def sweep_errors(
    candidate: Candidate, penalty: str, holdout: Holdout | None, seed: int, progress: Progress = no_progress
) -> ErrorSweep:
    variants, score = variants_of(candidate, penalty, FOLDS + 1), score_for([candidate.fit.loss])
    shared = Folds(variants.base, seed=seed)
    table, validations, weights = [], list[Validation | None](), []
    for done, (setting, make) in enumerate(variants.makers.items()):
        progress(done / len(variants.makers))
        try:
            variant = make()
            fit = variant.fit
        except InputError:  # It overflows in these units, or has no minimum.
            continue
        table.append((setting, score.of(fit), holdout.error_of(fit) if holdout else np.nan))
        weights.append(np.asarray(variant.parts[0].minimum))
        try:
            found = shared.validate(**{penalty: setting}) if penalty else Folds(variant, seed=seed).validate()
        except InputError:
            found = None
        validations.append(found)
    if not table:
        raise InputError("None of these models can be fitted.")
    # A stronger penalty makes a simpler model.
    places = [at for at, found in enumerate(validations) if found][:: -1 if penalty else 1]
    valid = [found for at in places if (found := validations[at])]
    lowest, chosen = [places[at] for at in choose(valid)] if valid else (None, None)
    settings, train, test = np.array(table).T
    rows = variants.base.rows
    return ErrorSweep(settings, train, test, validations, weights, lowest, chosen, rows, variants.cut_short)
