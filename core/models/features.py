"""Working columns: a well-conditioned stand-in for a basis, with the exact way back to the user's units.

Each source column v becomes z = (v − centre) / scale, and a polynomial is expanded in z. Without an
intercept a shift would change the model, so the columns are v·z⁰, v·z¹, … instead, which span the same
curves as v, v², ….
"""

from itertools import accumulate
from math import comb

import numpy as np

from ..bases import MAX_WEIGHTS, Basis, Polynomial, Span
from ..budget import charge
from ..data import Data
from ..errors import InputError
from ..lazy import lazy
from ..numerics.arrays import BLOCK_ROWS, EPS, LARGEST, OVERFLOW, Array, finite
from ..numerics.extended import Dyadic, Pair, multiply, two_sum
from .groups import indicators

ExactMatrix = dict[tuple[int, int], Dyadic]
"""The entries that are not zero, by row and column."""
_BLUR_ROWS = 1024


def sample(rows: Array) -> Array:
    """At most a block of rows, from all over the table."""
    return rows[:: -(-len(rows) // BLOCK_ROWS)]


def middle(values: Array) -> Array:
    """A central value from each column. It is one of the values, so a constant centres to exactly 0."""
    return np.asarray(np.partition(values, len(values) // 2, axis=0)[len(values) // 2])


def _power_of_two(values: Array) -> Array:
    """Dividing by one of these rounds nothing."""
    return np.where(values > 1e-300, np.ldexp(1.0, np.frexp(values)[1]), 1.0)


class Features:
    """With groups, the last input is each row's place among them, and the last columns are their offsets.

    The intercept, if there is one, is the level of the first group.
    """

    def __init__(self, basis: Basis, data: Data, intercept: bool) -> None:
        x, names, groups = data.x, data.names, data.group_labels
        self.basis, self.first, self.inputs = basis, int(intercept), x.shape[1]
        self._plain = slice(-1 if groups else None)
        x = x[:, self._plain]
        self.span = Span(x)
        self.labels = (["intercept"] if intercept else []) + basis.all_labels(names[self._plain])
        self.terms = len(self.labels)
        """How many columns come before the offsets."""
        self.labels += [f"[{names[-1]} = {label}]" for label in groups[self.first :]]
        self.size = len(self.labels)
        if not self.size:
            raise InputError("This model has no weights. Turn the intercept on, or raise the degree.")
        if self.size > MAX_WEIGHTS:
            raise InputError(f"This model has {self.size} weights; the limit is {MAX_WEIGHTS}.")
        self.degree = max(basis.degree, 1) if isinstance(basis, Polynomial) else 1
        if self.degree > 1:
            # Standardized powers are powers of x − mean, so here the centre has to be the mean.
            low, high = x.min(axis=0), x.max(axis=0)
            self.centre = np.clip(x.mean(axis=0), low, high)
            seen = np.array([low, high])
        else:
            seen = self._sources(sample(x))
            self.centre = middle(seen)
        self.scale = _power_of_two(np.abs(seen - self.centre).max(axis=0))
        self.magnitude = _power_of_two(np.abs(seen).max(axis=0))

    def _sources(self, x: Array, check: bool = True) -> Array:
        if self.degree > 1:
            return x
        with np.errstate(all="ignore"):
            columns = self.basis.expand(x, self.span)
        if check and columns is not x and not np.all(fine := np.abs(columns) <= LARGEST):
            row, column = np.argwhere(~fine)[0]
            place = ", ".join(f"{value:.10g}" for value in x[row])
            fault = "too large" if np.isfinite(columns[row, column]) else "undefined"
            raise InputError(f"The term {self.labels[self.first + column]} is {fault} at x = {place}.")
        return columns

    def columns(self, x: Array, check: bool = True) -> Array:
        """Shape (weights, rows). Unchecked, a term is NaN wherever it is undefined."""
        out = np.empty((self.size, len(x)))
        self.fill(out, x, check)
        return out

    def fill(self, out: Array, x: Array, check: bool = True) -> None:
        charge(15 + 2 * self.degree + out.size * (0.002 + self.basis.work))
        if self.terms < self.size:
            out[self.terms :] = self._offsets(x)
        out = out[: self.terms]
        sources, step = self._sources(x[:, self._plain], check).T, self.degree
        out[: self.first] = 1
        lowest = out[self.first :: step]
        if self.first:
            np.subtract(sources, self.centre[:, None], out=lowest)
            lowest *= 1 / self.scale[:, None]
        else:
            np.divide(sources, self.magnitude[:, None], out=lowest)
        if step > 1:
            z = (sources - self.centre[:, None]) / self.scale[:, None]
            for at in range(self.first + 1, self.first + step):
                np.multiply(out[at - 1 :: step][: len(z)], z, out=out[at::step])

    def _offsets(self, x: Array) -> Array:
        return indicators(x, self.first + self.size - self.terms)[self.first :]

    def for_each_column(self, values: Array, rest: float) -> Array:
        """A value for each column after the intercept: its source's, or `rest` for an offset."""
        return np.append(np.repeat(values, self.degree), np.full(self.size - self.terms, rest))

    def precise_columns(self, x: Array) -> Pair:
        """`columns`, with what rounding took from each value."""
        sources = np.ascontiguousarray(self._sources(x[:, self._plain]).T)
        high, low = np.empty((2, self.size, len(x)))
        charge(100 + high.size / 12)  # With the sums that they are for.
        high[: self.first], low[: self.first], low[self.terms :] = 1, 0, 0
        high[self.terms :] = self._offsets(x)
        shifted = two_sum(sources, -self.centre[:, None])
        z = shifted[0] * (1 / self.scale[:, None]), shifted[1] * (1 / self.scale[:, None])
        power = z if self.first else (sources / self.magnitude[:, None], np.zeros_like(sources))
        for j in range(self.degree):
            power = multiply(power, z) if j else power
            columns = slice(self.first + j, self.terms, self.degree)
            high[columns], low[columns] = power
        return high, low

    def blur(self, x: Array) -> Array:
        """How far each column is uncertain because the inputs and the basis functions are rounded."""
        if len(self.centre) == 1 and self.degree > 1:
            # Powers of distinct numbers are independent, however those were rounded.
            return np.zeros(self.size)
        x = x[:: -(-len(x) // _BLUR_ROWS)]
        exact = self.columns(x)
        with np.errstate(all="ignore"):
            up, down = (
                np.abs(self.columns(np.nextafter(x, end), False) - exact) for end in (np.inf, -np.inf)
            )
            moved = finite(np.fmin(up, down))  # The smaller side ignores a jump, as in sign(x).
            blur: Array = 2 * np.sqrt((moved**2).mean(axis=1))
        blur[self.terms :] = 0
        if self.first:
            blur[1:] += EPS * self.for_each_column(np.abs(self.centre) / self.scale, 0) / 2
        return blur

    @property
    def drift(self) -> Array:
        """The share by which rounding the mean moves each power. With two values of x, z² varies no more."""
        powers = np.arange(1, self.degree + 1) * (self.degree > 1) * self.first
        drift = np.minimum(2 * EPS * np.outer(np.abs(self.centre) / self.scale, powers).ravel(), 1e-3)
        return np.pad(drift, (0, self.size - self.terms))

    @lazy
    def exact_to_user(self) -> ExactMatrix:
        """Working weights to coefficients."""
        return self._change_of_variable(to_user=True)

    @lazy
    def to_user(self) -> Array:
        return self._rounded(self.exact_to_user)

    @lazy
    def from_user(self) -> Array:
        return self._rounded(self._change_of_variable(to_user=False))

    def _change_of_variable(self, to_user: bool) -> ExactMatrix:
        """Expand (a·t + b)ᵏ by the binomial theorem, for z in terms of v or for v in terms of z."""
        matrix = {(0, 0): Dyadic(1)} if self.first else {}
        matrix |= {(at, at): Dyadic(1) for at in range(self.terms, self.size)}
        # The scales and magnitudes are powers of two, so only their exponents are needed.
        exponents = (np.frexp([self.scale, self.magnitude])[1] - 1) * (-1 if to_user else 1)
        for source, (a, magnitude) in enumerate(exponents.T.tolist()):
            centre, base = Dyadic.of(self.centre[source]), source * self.degree
            b = centre.times(Dyadic(-1, a)) if to_user else centre
            powers = list(accumulate([b] * self.degree, Dyadic.times, initial=Dyadic(1)))
            factor = 0 if self.first else magnitude
            for k in range(self.first, self.first + self.degree):
                for i in range(k + 1):
                    row = 0 if self.first and i == 0 else base + i
                    matrix[row, base + k] = powers[k - i].times(Dyadic(comb(k, i), factor + a * i))
        return matrix

    def _rounded(self, exact: ExactMatrix) -> Array:
        matrix = np.zeros((self.size, self.size))
        for (row, column), entry in exact.items():
            value = entry.rounded()
            # Only the diagonal must not underflow. A centre near 0 makes the rest tiny, and does no harm.
            if abs(value) > OVERFLOW or (row == column and abs(value) < 1 / OVERFLOW):
                raise InputError(
                    "In these units the coefficients are too large or small for a computer's numbers. "
                    "Rescale x, lower the degree, or use the Legendre basis."
                )
            matrix[row, column] = value
        return matrix
