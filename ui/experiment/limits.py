"""Fits that are refused at once, since even their fewest passes over the rows would take too long."""

from core import InputError, Terms
from core.budget import Budget
from core.models.formula_problem import FormulaProblem
from core.solvers.orthogonal import distance_work
from core.solvers.search.polish import qr_work
from ui.experiment.rows import Split
from ui.scene.scene import Scene

_MOST_PARAMETERS = 256
_FEW_ROWS, _MANY = 3000, 1_000_000


def _check_rows(rows: Split, each: float, what: str, cure: str) -> None:
    """`each` is the work for one row. Groups that are fitted apart count together."""
    if rows.all_fitted > (most := Budget.of("search").count(each)):
        raise InputError(f"{what} can be fitted to at most {round(most, -3):,} points. {cure}")


def check_basis(scene: Scene, rows: Split) -> None:
    if rows.all_fitted <= _FEW_ROWS:
        return
    names, terms = scene.points.names[:-1], 0.0
    basis = scene.basis.on_inputs(names)
    if isinstance(basis, Terms):
        terms = basis.program.work(_MANY) / _MANY
        _check_rows(rows, 5 * terms + 1e-9, "Terms this long", "Drop some, or filter the rows.")
    offsets = len(scene.points.group_names) if rows.grouped else 1
    _check_x_errors(rows, len(basis.all_labels(names)) + offsets, 3 * terms)


def check_formula(scene: Scene, rows: Split, model: FormulaProblem) -> None:
    if model.size > _MOST_PARAMETERS:
        raise InputError(
            f"Over all the groups that is {model.size} parameters, and the limit is {_MOST_PARAMETERS}. "
            "Share or fix more of them, or fit the groups with none shared."
        )
    curve, passes = model.spec.curve, 3 if scene.loss.least_squares else 7.5
    each = (passes * curve.work(_MANY) + 2 * qr_work(curve, _MANY)) / _MANY
    each += 0.4 if scene.loss.link else 0
    cheaper = "" if scene.loss.least_squares else " use squared error,"
    _check_rows(rows, each, "A formula this long", f"Shorten it,{cheaper} or filter the rows.")
    _check_x_errors(rows, model.size, curve.work(_MANY) / _MANY)


def _check_x_errors(rows: Split, size: int, formula_work: float) -> None:
    if rows.x_errors:
        each = 2 * distance_work(size) + 15 * formula_work
        _check_rows(rows, each, "With errors in x, this model", "Choose a smaller one, or filter the rows.")
