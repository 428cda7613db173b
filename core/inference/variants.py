"""One model at every size, or under every strength of a penalty, as far as a chart can afford."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..bases import MAX_WEIGHTS, Basis
from ..budget import Budget, all_or_nothing
from ..errors import InputError
from ..fit import Fit
from ..numerics.arrays import Array, Progress, no_progress
from ..problem import Problem
from .candidate import Candidate
from .cross_validation import FOLDS, Folds, Validation, choose
from .refits import FEWEST_ROWS, affordable_rows, reducible, refit_work
from .scores import score_for

_FEWEST_STRENGTHS, _MOST_STRENGTHS = 7, 37
_OVERDRAFT = 2
"""A chart may take this many budgets where its rows cannot be sampled any more thinly."""


def bases_by_size(problem: Problem) -> dict[int, Basis]:
    """Its basis at every size from the least to a little past its own, within the limit on weights."""
    model = problem.require_model()
    basis, first = model.basis, int(model.intercept)
    if basis is None or (name := basis.size_setting) is None:
        raise InputError("This basis has no size to vary. Choose one such as Polynomial.")
    spec, now = basis.settings()[name], getattr(basis, name)
    sizes = range(int(max(spec.low, 1 - first)), int(min(max(now + 2, 12), spec.high)) + 1)
    bases = {size: replace(basis, **{name: size}) for size in sizes}
    return {size: each for size, each in bases.items() if _weights_with(problem, each) <= MAX_WEIGHTS}


def _weights_with(problem: Problem, basis: Basis) -> int:
    """How many weights it would have on another basis."""
    model, names = problem.require_model(), ["x"] * problem.solve().inputs
    assert model.basis is not None
    return problem.size + len(basis.all_labels(names)) - len(model.basis.all_labels(names))


def penalty_range(problem: Problem, kind: str) -> tuple[float, float]:
    """A slight and a crushing strength of "ridge" or "lasso"."""
    if kind not in ("ridge", "lasso"):
        raise InputError("The penalty must be ridge or lasso.")
    bare = problem.with_loss(ridge=0.0, lasso=0.0)
    if kind == "ridge":
        top = 100 * float(bare.geometry.axes[0].max(initial=0)) or 1.0
    else:  # Above the strongest pull on a weight at zero, lasso keeps them all there.
        crushed = problem.with_loss(ridge=0.0, lasso=1e100).geometry.centre
        top = 1.5 * float(np.abs(bare.gradient(crushed) * bare.require_model().penalised).max()) or 1.0
    top = min(top, 1e100)
    return top * (1e-9 if kind == "ridge" else 1e-5), top


@dataclass(frozen=True, eq=False)
class Variants:
    base: Candidate
    """On as many of its rows as can be afforded."""
    makers: dict[float, Callable[[], Candidate]]
    """By size or strength, ascending."""
    cut_short: bool = False


def variants_of(
    candidate: Candidate, penalty: str, refits: int, budget: Budget, thin: bool = True
) -> Variants:
    """`refits` is how many times each variant will be fitted. Rows are sampled only if it may `thin` them."""
    problem, parts, most = candidate.parts[0], len(candidate.parts), _OVERDRAFT * budget.total

    def affordable(count: int, size: int) -> Candidate:
        return (
            candidate.thinned(affordable_rows(candidate, refits * count, size, budget)) if thin else candidate
        )

    def work_with(size: int) -> float:
        fixed, each = refit_work(problem, size, penalty == "lasso")
        return refits * (
            parts * fixed + each * (min(candidate.rows, FEWEST_ROWS) if thin else candidate.rows)
        )

    if penalty:
        if work_with(problem.size) * _FEWEST_STRENGTHS > most:
            raise InputError(
                f"Trying every strength would take too long with {problem.size} weights. Use fewer."
            )
        count = budget.count(work_with(problem.size), _FEWEST_STRENGTHS, _MOST_STRENGTHS)
        base = affordable(count, problem.size)
        strengths = np.geomspace(*penalty_range(base.parts[0], penalty), count).tolist()
        return Variants(base, {at: partial(_penalised, base, penalty, at) for at in strengths})
    bases = bases_by_size(problem)
    weights = [_weights_with(problem, basis) for basis in bases.values()]
    count = max(int(np.sum(np.cumsum([work_with(size) for size in weights]) <= most)), 1)
    base = affordable(count, weights[count // 2])
    makers = {float(size): partial(_resized, base, bases[size]) for size in list(bases)[:count]}
    return Variants(base, dict(makers), count < len(bases))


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
    candidate: Candidate,
    penalty: str,
    test: Callable[[Fit], float] | None,
    seed: int | None,
    progress: Progress = no_progress,
    budget: Budget | None = None,
) -> ErrorSweep:
    """Along "ridge" or "lasso" or, if `penalty` is empty, the size. It cross-validates if given a `seed`."""
    budget, score = budget or Budget.of("refits"), score_for([candidate.parts[0].row_loss])
    variants = variants_of(candidate, penalty, FOLDS + 1, budget)
    cut_short, overdraft = variants.cut_short, budget.share(_OVERDRAFT)
    shared = None if seed is None else Folds(variants.base, seed=seed)
    table, validations, weights = list[tuple[float, float, float]](), list[Validation | None](), []
    for done, (setting, make) in enumerate(variants.makers.items(), 1):
        fit = found = None
        with all_or_nothing(), suppress(InputError):  # It overflows in these units, or has no minimum.
            fit = (variant := make()).fit
        if fit is None:
            continue
        # How long a solver takes cannot be foreseen. Each fold will take about as long again.
        folding = FOLDS * bool(shared) * sum(part.work for part in variant.parts if not reducible(part))
        if table and folding >= overdraft.left:
            cut_short = True
            break
        table.append((setting, score.of(fit), test(fit) if test else np.nan))
        weights.append(np.asarray(variant.parts[0].minimum))
        if shared:
            with all_or_nothing(), suppress(InputError):
                folds = shared if penalty else Folds(variant, layout=shared.layout)
                found = folds.validate(None, **({penalty: setting} if penalty else {}))
        validations.append(found)
        progress(done / len(variants.makers))
    if not table:
        raise InputError("None of these models can be fitted.")
    # A stronger penalty makes a simpler model.
    places = [at for at, found in enumerate(validations) if found][:: -1 if penalty else 1]
    valid = [found for at in places if (found := validations[at])]
    lowest, chosen = [places[at] for at in choose(valid)] if valid else (None, None)
    settings, train, test = np.array(table).T
    rows = variants.base.rows
    return ErrorSweep(settings, train, test, validations, weights, lowest, chosen, rows, cut_short)
