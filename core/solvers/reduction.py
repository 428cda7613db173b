"""Touch the rows once: reduce them to a small triangle that gives the squared error of any weights."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..budget import charge
from ..models.features import Features, middle, sample
from ..numerics.arrays import BLOCK_ROWS, Array, Progress, blocks, finite, length, no_progress, triangle_of

_WELL_CONDITIONED = 300
"""The condition number up to which squaring it, as the quick reduction does, still leaves 11 digits."""
_PRECONDITIONED = 1e6
"""And that up to which a sample's triangle serves as a preconditioner."""


@dataclass(frozen=True)
class Triangle:
    """For working weights u, the squared error is |r (u − origin) − z|² + rest²."""

    r: Array
    z: Array
    rest: float
    level: float
    """Taken from y first, so that a large offset costs no digits. It belongs to the intercept."""
    guess: Array
    """Weights fitted to a sample. Only what they leave unexplained is reduced, which rounds less."""

    @property
    def origin(self) -> Array:
        origin = self.guess.copy()
        origin[0] += self.level
        return origin

    def root_error(self, working: Array) -> Array:
        """The root of the squared error, for one point or a stack of them."""
        return np.hypot(length((working - self.origin) @ self.r.T - self.z), self.rest)


def reduce_rows(
    features: Features, x: Array, y: Array, progress: Progress = no_progress, roots: Array | None = None
) -> Triangle:
    """Each row is multiplied by its root weight."""
    size, many = features.size, len(y) > BLOCK_ROWS
    level = float(middle(sample(y))) if features.first else 0.0
    guess: Array = np.zeros(size)
    sampled = None
    if many:
        # The normal equations are good enough for a guess, and much quicker than QR on a busy machine.
        columns = features.columns(sample(x))
        weighted = columns if roots is None else columns * sample(roots) ** 2
        gram, pull = finite(weighted @ columns.T), finite(weighted @ (sample(y) - level))
        guess = np.linalg.lstsq(gram, pull, rcond=1e-12)[0].astype(np.float64)
        sampled = _cholesky_within(gram, _PRECONDITIONED)

    def pieces() -> Iterator[Array]:
        buffer = np.empty((size + 1, min(len(y), BLOCK_ROWS)))
        for rows in blocks(len(y)):
            piece = buffer[:, : rows.stop - rows.start]
            features.fill(piece[:-1], x[rows])
            np.subtract(y[rows] - level, guess @ piece[:-1], out=piece[-1])
            if roots is not None:
                piece *= roots[rows]
            charge(piece.size * (0.002 + size / 15_000))
            yield piece
            progress(rows.stop / len(y))

    r = None
    if sampled is not None and condition_of(sampled) > _WELL_CONDITIONED / 2:
        both = np.eye(size + 1)
        both[:-1, :-1] = sampled
        preconditioner = np.linalg.inv(both).T
        r = triangle_by_cholesky(preconditioner @ piece for piece in pieces())
        r = None if r is None else r @ both
    elif many:
        r = triangle_by_cholesky(pieces())
    if r is None:
        r = triangle_by_householder(pieces(), size + 1)
    return Triangle(r[:-1, :-1], r[:-1, -1], abs(float(r[-1, -1])), level, guess)


def triangle_by_householder(pieces: Iterator[Array], width: int) -> Array:
    """QR, which keeps its digits on any problem. Merging triangles in pairs keeps rounding from piling up."""
    pending: list[Array] = []
    for count, piece in enumerate(pieces, 1):
        pending.append(triangle_of(piece.T))
        while count % 2 == 0:
            pending.append(triangle_of(np.vstack([pending.pop(), pending.pop()])))
            count //= 2
    return triangle_of(np.vstack([*pending, np.zeros((width, width))]))


def triangle_by_cholesky(pieces: Iterator[Array]) -> Array | None:
    """The same triangle from sums of products, several times faster. None if that would lose digits."""
    with np.errstate(all="ignore"):
        products = np.array([piece @ piece.T for piece in pieces])
        gram = np.ascontiguousarray(products.transpose(1, 2, 0)).sum(axis=-1)  # numpy adds these in pairs.
    return _cholesky_within(gram, _WELL_CONDITIONED)


def _cholesky_within(gram: Array, limit: float) -> Array | None:
    if not (np.isfinite(gram).all() and np.diag(gram).min() > 1e-250):
        return None
    try:
        r: Array = np.linalg.cholesky(gram).T.astype(np.float64)
    except np.linalg.LinAlgError:
        return None
    return r if condition_of(r) <= limit else None


def condition_of(r: Array) -> float:
    """With every column scaled to length 1."""
    return float(np.linalg.cond(r / length(r, axis=0)))
