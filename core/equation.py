"""How to write a model's equation with enough digits to redraw its curve."""

import math
from dataclasses import dataclass

import numpy as np

from .bases import Terms
from .formula import plain_names
from .models.basis import BasisModel
from .models.features import sample
from .numerics.arrays import Array, finite
from .problem import Problem


@dataclass(frozen=True, eq=False)
class Equation:
    terms: list[str]
    """What each number multiplies; empty for the intercept."""
    matrix: Array
    """Weights to the numbers that are shown."""
    exact: Array | None
    """The numbers of the best fit, if there is one."""
    digits: int
    negligible: Array
    """Below this, a number is only what rounding the data left, and is shown as 0."""
    legend: str
    to_working: Array
    """The numbers that are shown to working weights."""
    named: bool = False
    """Whether the numbers are the named parameters of a formula, and not the weights of a sum."""
    sensitivity: Array | None = None
    """For each named parameter, the change that would move the curve by the whole range of y."""


@np.errstate(all="ignore")
def equation(problem: Problem) -> Equation:
    if isinstance(problem.model, BasisModel):
        return _sum_of_terms(problem, problem.model)
    each = np.eye(problem.size)
    exact = None if problem.minimum is None else problem.coefficients(problem.minimum)
    digits, sensitivity = 5, None
    if problem.model and problem.minimum is not None:
        # A parameter may be of any size. It is 0 only if its part in the curve is lost in the rounding of y.
        slopes = np.abs(finite(problem.model.jacobian(problem.minimum, sample(problem.x)))).max(axis=0)
        negligible = problem.coefficients(finite(1e-13 * np.abs(problem.y).max() / slopes))
        sensitivity = np.abs(problem.coefficients(finite(np.ptp(problem.y) / slopes)))
        # And a place among dates needs more digits than a height does.
        lost = float(finite((slopes * np.abs(problem.minimum)).max() / np.ptp(problem.y)))
        digits = min(max(math.ceil(math.log10(max(lost, 1)) + 3), digits), 15)
    else:
        negligible = np.abs(problem.coefficients(problem.geometry.tolerances[1]))
    return Equation(
        list(problem.objective.labels),
        problem.coefficients(each).T,
        exact,
        digits,
        negligible,
        "",
        each,
        True,
        sensitivity,
    )


@np.errstate(all="ignore")
def _sum_of_terms(problem: Problem, model: BasisModel) -> Equation:
    """In the user's units, unless even 15 digits would not do there, as for high powers of years."""
    design, features = model.design, model.features
    fit = None if problem.minimum is None else problem.solve()
    working = fit.working if fit else model.working(problem.geometry.centre)
    coefficients = fit.coefficients if fit else features.to_user @ working
    basis, first = features.basis, design.first
    names = design.data.input_names
    columns = features.columns(
        sample(design.data.x)[:: design.rows // 1024 + 1 if design.rows <= 4096 else 4]
    ).T
    spread = (design.total / design.rows**0.5) or float(np.abs(design.data.y[0])) or 1.0
    spread = 1.0 if problem.row_loss.link else spread

    def written(terms: list[str], matrix: Array, exact: Array, to_working: Array, legend: str) -> Equation:
        sizes = np.abs(columns @ to_working).max(axis=0)
        # Terms that cancel one another need a digit more for each factor of ten that they lose.
        lost = math.log10(min(max(float(sizes @ np.abs(exact)) / spread, 1), 1e30))
        negligible = 2e-15 * max(float(sizes @ np.abs(exact)), spread) / np.maximum(sizes, 1e-300)
        digits = max(5, math.ceil(lost + 4))
        return Equation(
            ["", *terms] if first else terms,
            matrix,
            exact if fit else None,
            digits,
            negligible,
            legend,
            to_working,
        )

    if isinstance(basis, Terms):
        legends = [
            f"{x} is {name}" for x, name in zip(plain_names(len(names)), names, strict=True) if x != name
        ]
    else:
        legends = [basis.legend(name, *ends) for name, ends in zip(names, features.span.ranges, strict=True)]
    legend = "; ".join(filter(None, legends))
    plain = written(features.labels[first:], model.to_user, coefficients, features.from_user, legend)
    if plain.digits <= 15 or features.degree == 1 or not first:
        return plain
    letters = [x.replace("x", "z") for x in plain_names(len(names))]
    shifts = zip(letters, names, features.centre, features.scale, strict=True)
    legend = "; ".join(
        f"{z} = ({name} − {float(centre)!r}) / {float(scale)!r}" for z, name, centre, scale in shifts
    )
    return written(
        basis.all_labels(letters) + features.labels[features.terms :],
        model.to_working,
        working,
        np.eye(problem.size),
        legend,
    )


@np.errstate(all="ignore")
def term_values(problem: Problem, written: Equation, x: Array) -> Array:
    """A column for each term of a sum, at each x. Times its numbers, they add up to the curve."""
    fit = problem.solve()
    return fit.model.jacobian(fit.working, x) @ written.to_working
