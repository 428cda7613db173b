"""A small neural network as a model: the forward pass, and backpropagation. Exported scripts copy both.

    a₀ = the standardized inputs,   aₗ = f(Wₗ·aₗ₋₁ + bₗ),   ŷ = offset + spread·(W·a + b) on the last a

Activations have the shape ([points of w], units, rows).
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..lazy import lazy
from ..numerics.arrays import Array, Flags, blocks
from .predictor import Predictor


def tanh(z: Array) -> Array:
    if z.dtype.kind == "c":  # A tiny imaginary step measures curvature. First order is enough, and quick.
        a = np.tanh(z.real)
        return np.asarray(a + 1j * z.imag * (1 - a * a))
    return np.tanh(z)


def tanh_slope(a: Array) -> Array:
    return 1 - a * a


def relu(z: Array) -> Array:
    return z * (z.real > 0)


def relu_slope(a: Array) -> Any:
    return a.real > 0


def sigmoid(z: Array) -> Any:
    return (1 + tanh(z / 2)) / 2  # 1 / (1 + exp(−z)), in a form that cannot overflow.


def sigmoid_slope(a: Array) -> Array:
    return a * (1 - a)


class Activation(NamedTuple):
    name: str
    function: Callable[[Array], Array]
    slope: Callable[[Array], Array]
    """f′(z), from a = f(z)."""
    gain: float
    """Scales the first weights, so that a signal keeps its size from layer to layer."""
    middle: float = 0.0
    """f(0)."""
    bounded: bool = True


ACTIVATIONS = {
    "tanh": Activation("tanh", tanh, tanh_slope, 1.0),
    "relu": Activation("ReLU", relu, relu_slope, 2**0.5, bounded=False),
    "sigmoid": Activation("sigmoid", sigmoid, sigmoid_slope, 2.5, 0.5),
}


def with_ones(a: Array) -> Array:
    """One more unit, which is always 1. A bias is then a weight like any other."""
    longer = np.empty((*a.shape[:-2], a.shape[-2] + 1, a.shape[-1]), a.dtype)
    longer[..., :-1, :], longer[..., -1, :] = a, 1
    return longer


class Layers(Predictor):
    """The weights are one flat vector: layer by layer and unit by unit, each unit's weights and its bias."""

    def __init__(
        self,
        x: Array,
        names: tuple[str, ...],
        hidden: tuple[int, ...],
        activation: str,
        y: tuple[float, float],
    ) -> None:
        """`y` is the offset and the spread of the output."""
        self.names, self.hidden, self.activation = names, hidden, activation
        self.activate, self.slope = ACTIVATIONS[activation][1:3]
        self.centre, (self.offset, self.spread) = x.mean(axis=0), y
        self.scale = np.where(
            x.std(axis=0) > 1e-13 * np.abs(self.centre), x.std(axis=0), 1 + np.abs(self.centre)
        )
        self.shapes = [(units, before + 1) for before, units in pairwise((len(names), *hidden, 1))]
        self.labels = tuple(
            f"W{layer}[{unit + 1},{source + 1}]" if source < width - 1 else f"b{layer}[{unit + 1}]"
            for layer, (units, width) in enumerate(self.shapes, 1)
            for unit, source in np.ndindex(units, width)
        )

    def matrices(self, w: Array) -> list[Array]:
        """Views of `w`: [W b] for each layer."""
        found, at = [], 0
        for units, width in self.shapes:
            found.append(w[..., at : at + units * width].reshape(*w.shape[:-1], units, width))
            at += units * width
        return found

    def standardize(self, inputs: Array) -> Array:
        return with_ones(((inputs - self.centre) / self.scale).T)

    def forward(self, w: Array, a: Array) -> tuple[Array, list[tuple[Array, Array]]]:
        """From the standardized inputs to the output. Each layer's matrix and input are kept for later."""
        *hidden, last = self.matrices(w)
        kept = []
        for matrix in hidden:
            kept.append((matrix, a))
            a = with_ones(self.activate(matrix @ a))
        return self.offset + self.spread * (last @ a)[..., 0, :], [*kept, (last, a)]

    def backward(self, kept: list[tuple[Array, Array]], slopes: Array) -> Array:
        """From ∂L/∂ŷ to ∂L/∂w. With δ = ∂L/∂z, ∂L/∂[W b] = δ·aᵀ, and the layer before has δ = Wᵀδ·f′."""
        delta, found = self.spread * slopes[..., None, :], []
        for matrix, a in kept[::-1]:
            gradient = delta @ a.mT
            found.append(gradient.reshape(*gradient.shape[:-2], -1))
            if len(found) < len(kept):
                back = matrix[..., :-1].mT
                # For the one output unit, * is the same as @ and quicker.
                delta = back @ delta if len(found) > 1 else back * delta
                delta *= self.slope(a[..., :-1, :])
        return np.concatenate(found[::-1], axis=-1)

    def by_row(self, kept: list[tuple[Array, Array]]) -> Array:
        """∂ŷ/∂w, of shape ([points], rows, weights): backpropagation with each row as a batch of its own."""
        apart = [(matrix[..., None, :, :], a.mT[..., None]) for matrix, a in kept]
        return self.backward(apart, np.ones((*apart[-1][1].shape[:-2], 1)))

    def outputs(self, w: Array, a: Array) -> Array:
        """For a few points of weights at a time, since more would leave the processor's cache."""
        points = w.reshape(-1, self.size)
        parts = blocks(len(points), max(1024 // a.shape[-1], 1))
        return np.concatenate([self.forward(points[at], a)[0] for at in parts]).reshape(*w.shape[:-1], -1)

    def values(self, w: Array, inputs: Array, check: bool = False) -> Array:
        return self.outputs(w, self.standardize(inputs))

    def slopes(self, w: Array, inputs: Array, check: bool = False) -> Array:
        return self.by_row(self.forward(w, self.standardize(inputs))[1])

    @lazy
    def penalised(self) -> Array:
        """Not the biases."""
        return np.array([float(label[0] == "W") for label in self.labels])

    def coefficients(self, w: Any) -> Array:
        """A network's weights have no units of the user's."""
        return np.array(w, dtype=np.float64)

    weights = coefficients  # type: ignore[assignment]

    def drawing(self, x: Array) -> dict[str, Any]:
        scaling = {"offset": self.offset, "spread": self.spread}
        inputs = list(self.standardize(x.reshape(len(x), -1))[:-1].astype(np.float32))
        return {"shapes": self.shapes, "activation": self.activation, "inputs": inputs} | scaling

    def silent(self, w: Array, inputs: Array) -> Flags:
        """For each hidden unit, whether it gives 0 at every one of these rows, as a dead ReLU does."""
        kept = self.forward(w, self.standardize(inputs))[1]
        return np.concatenate([~a[..., :-1, :].any(axis=-1) for _, a in kept[1:]], axis=-1)

    def last_units(self, w: Array, inputs: Array) -> Array:
        """The basis that it has learnt, of shape (units, rows)."""
        return self.forward(w, self.standardize(inputs))[1][-1][1][:-1]

    def random_weights(self, x: Array, seed: int) -> Array:
        """Normal, of variance gain² / inputs (LeCun et al., 1998; He et al., 2015), but for the first layer.

        Its units face all ways, and bend at places spread over the rows (after Nguyen and Widrow, 1990).
        """
        rng, w, kind = np.random.default_rng(seed), np.zeros(self.size), ACTIVATIONS[self.activation]
        first, *later = self.matrices(w)
        units, inputs = len(first), len(self.names)
        turns, signs = np.linalg.qr(rng.standard_normal((-(-units // inputs), inputs, inputs)))
        ways = (turns * np.sign(signs.diagonal(axis1=1, axis2=2))[:, None]).reshape(-1, inputs)[:units]
        first[:, :-1] = ways * kind.gain * (max(0.4 * units ** (1 / inputs), 1) if kind.bounded else 1)
        shares = (rng.permutation(units) + rng.uniform(0.25, 0.75, units)) / units
        shares = np.where(ways[:, 0] < 0, 1 - shares, shares)  # Units that face opposite ways must not meet.
        for unit, along, share in zip(first, first @ self.standardize(x), shares, strict=True):
            unit[-1] = -(np.quantile(along, share) + along.min() + share * np.ptp(along)) / 2
        for matrix in later:
            matrix[:, :-1] = rng.normal(0, kind.gain / (matrix.shape[1] - 1) ** 0.5, matrix[:, :-1].shape)
            matrix[:, -1] = -kind.middle * matrix[:, :-1].sum(axis=1)
        return w
