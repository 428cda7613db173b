"""Where to look for a typed model's parameters, which may be of any size."""

from itertools import product

import numpy as np

from ..errors import InputError
from ..numerics.arrays import Array
from .formula_problem import Model


@np.errstate(all="ignore")
def frame(model: Model) -> tuple[Array, Array] | None:
    """A box around the best fit found at a few likely scales, and a start in it. None without a fit."""
    rows = model.sketch
    x, y = (float(np.abs(values).max()) or 1.0 for values in (rows.x, rows.y))
    tries, some = [], slice(None, None, rows.rows // 100 + 1)
    # A parameter is commonly of the size of y, of x, or of a rate per unit of x.
    for scales in product(dict.fromkeys([15 / x, 2 * y, 2 * x]), repeat=model.size):
        try:
            tried = Model(rows.x[some], rows.y[some], model.formula, np.outer(scales, [-1, 1])).geometry
            if tried.minimum is not None:
                tries.append((tried, tried.minima[tried.is_best(tried.minima)], np.array(scales)))
        except InputError:
            continue
    tries = [found for found in tries if len(found[1])]
    if not tries:
        return None
    lowest = min(tried.floor for tried, _, _ in tries)
    _, minima, reaches = next(
        found for found in tries if found[0].floor <= 1.001 * lowest + found[0].survey.slack
    )
    best = minima[np.sign(minima).sum(axis=1).argmax()]  # Of mirror images, the positive one.
    room = np.where(np.abs(best) > 1e-6 * reaches, np.abs(best), reaches / 10)
    unit = 10 ** np.floor(np.log10(room) - 1)
    box = (
        np.column_stack([np.floor((best - room) / unit), np.ceil((best + 0.7 * room) / unit)]) * unit[:, None]
    )
    starts = np.round((best - np.outer([0.6, 0.3, -0.3, 0.1], room)) / unit) * unit
    usable = np.abs(model.loss(starts)) < 1e6 * max(float(np.mean(model.y**2)) * model.rows, 1e-300)
    return box, starts[usable.argmax()] if usable.any() else best
