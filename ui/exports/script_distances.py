"""The exported script's `distances`, for errors in x: from each row to the curve, and their slopes."""

from core import Problem
from core.solvers.orthogonal import nearest_points, y_bars
from ui.exports.source import Copier

_FOR_EACH_ROW = ("z =", "terms =", "columns =", "offsets =", "phi =", "phi[:, 1:] =")
"""The lines of a basis that make its columns. The others measure the inputs, once and for all."""

_DISTANCES = '''def distances(w, rows):
    """Minus each row's distance from the curve, in error bars, and its slope in each weight."""
    rows = np.arange(len(y))[rows]

    def moved(at, u):
        return np.column_stack([inputs[at, 0] + u * x_sigma[at], inputs[at, 1:]])

    def miss(some, u):
        at = rows[some]
        return (y[at] - {value}) / y_sigma[at]

    with np.errstate(all="ignore"):
        u, distance, stretch = nearest_points(miss, np.zeros(len(rows)))
        slopes = {slopes}
    return -distance, np.nan_to_num(slopes / (stretch * y_sigma[rows]))'''


def distance_lines(problem: Problem, basis_lines: list[str], copier: Copier) -> list[str]:
    """`basis_lines` are those that made `phi`, if the model is a basis."""
    data, model = problem.data, problem.require_model()
    copier.need(nearest_points.__name__, nearest_points)
    bars = "y_sigma = sigma"
    if data.sigma is None and data.x_sigma is not None:
        bars = f"y_sigma = {float(y_bars(data)[0] / data.x_sigma[0])!r} * x_sigma  # y is as good as exact."
    head = f"{bars}\ntarget = np.zeros(len(y))  # What each distance should be."
    if model.basis is None:
        slopes = "np.array(np.broadcast_arrays(u, *first_derivatives(*w, *moved(rows, u).T))[1:])"
        return [head, _DISTANCES.format(value="formula(*w, *moved(at, u).T)[0]", slopes=slopes)]
    body = [
        line.replace("len(y)", "len(inputs)").replace("group[:,", "group[rows,")
        for line in basis_lines
        if line.startswith(_FOR_EACH_ROW)
    ]
    function = "\n    ".join(["def phi_at(inputs, rows):", *body, "return phi"])
    parts = {"value": "phi_at(moved(at, u), at) @ w", "slopes": "phi_at(moved(rows, u), rows).T"}
    return [head, function, _DISTANCES.format(**parts)]
