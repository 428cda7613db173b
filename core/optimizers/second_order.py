"""Methods that use the curvature, or learn it as they go.

Those made for fitting take it from the slopes J of the fitted values alone, as JᵀJ.
"""

from dataclasses import dataclass

import numpy as np

from ..budget import charge
from ..numerics.arrays import Array
from ..settings import setting
from .base import Optimizer, Walk
from .oracle import Oracle


def solve_downhill(hessian: Array, g: Array) -> Array:
    """H⁻¹g with every curvature made positive, so that saddles repel and flat directions do no harm."""
    scale = np.sqrt(np.abs(np.einsum("...ii->...i", hessian)))  # Takes out each weight's units.
    scale = np.where(scale > 1e-100, scale, 1)
    charge(40 + hessian.size / 6)
    curvatures, axes = np.linalg.eigh(hessian / scale[..., None, :] / scale[..., :, None])
    curvatures = np.abs(curvatures)
    largest = np.maximum(curvatures.max(axis=-1, keepdims=True), 1)
    curvatures = np.where(curvatures > 1e-15 * g.shape[-1] * largest, curvatures, largest)
    along_axes = np.einsum("...ij,...i->...j", axes, g / scale) / curvatures
    return np.asarray(np.einsum("...ij,...j->...i", axes, along_axes) / scale)


def backtrack(f: Oracle, w: Array, d: Array, loss: float) -> tuple[float, float]:
    """The first t of 1, ½, ¼, … at which w + t·d is no higher than `loss`, and the loss there. Else 0."""
    t = 1.0
    while (there := f.loss(w + t * d)) > loss + 1e-13 * abs(loss):
        if t <= 1e-9:
            return 0.0, loss
        t = t / 2
    return t, there


@dataclass(frozen=True)
class Newton(Optimizer):
    key, name = "newton", "Newton's method"
    idea = "Fit a bowl to the slope and curvature here, and jump to its bottom."
    rule = ("d ← −H⁻¹g", "t ← 1, halved until the loss falls", "w ← w + t·d")
    source = "Nocedal and Wright (2006), Numerical Optimization, section 3.4"
    evaluations, overhead = 4, 120
    keeps_matrix = True

    def walk(self, f: Oracle, w: Array) -> Walk:
        loss = f.loss(w)
        while True:
            g = f.gradient(w)
            d = -solve_downhill(f.hessian(w), g)
            t, loss = backtrack(f, w, d, loss)
            w = w + t * d if t else w
            yield w


@dataclass(frozen=True)
class BFGS(Optimizer):
    key, name = "bfgs", "BFGS"
    idea = "Newton's method with a curvature B that is learnt from how the gradient changes."
    rule = ("d ← −B·g", "t ← the lowest point along d", "w ← w + t·d", "B learns from the change of gradient")
    source = "Broyden, Fletcher, Goldfarb and Shanno (1970)"
    evaluations, overhead = 9, 35
    keeps_matrix = True

    def walk(self, f: Oracle, w: Array) -> Walk:
        identity = np.eye(len(w))
        B, g = identity, f.gradient(w)
        while True:
            d = -B @ g
            t = f.line_search(w, d)
            s = t * d
            w = w + s
            yield w
            y = (g_new := f.gradient(w)) - g
            if s @ y > 0:
                if B is identity:  # The first step tells the units.
                    B = identity * (s @ y) / (y @ y)
                V = identity - np.outer(s, y) / (s @ y)
                B = V @ B @ V.T + np.outer(s, s) / (s @ y)
            else:
                B = identity
            g = g_new


@dataclass(frozen=True)
class ConjugateGradient(Optimizer):
    key, name = "cg", "Conjugate gradient"
    idea = "Line searches that never undo each other: a bowl of p weights takes p steps."
    rule = ("d ← −g + beta·d", "t ← the lowest point along d", "w ← w + t·d")
    source = "Hestenes and Stiefel (1952), with the β of Polak and Ribière"
    evaluations, overhead = 9, 20

    def walk(self, f: Oracle, w: Array) -> Walk:
        d = last = np.zeros_like(w)
        while True:
            g = f.gradient(w)
            beta = max(0.0, float(g @ (g - last) / (last @ last))) if last @ last else 0.0
            d = -g + beta * d
            t = f.line_search(w, d)
            w, last = w + t * d, g
            yield w


@dataclass(frozen=True)
class GaussNewton(Optimizer):
    key, name = "gauss-newton", "Gauss-Newton"
    idea = (
        "Pretend that the model is linear in its weights, and jump to that model's best fit. "
        "A landscape has no model, so there it is Newton's method."
    )
    rule = ("A ← JᵀJ", "d ← −A⁻¹g", "t ← 1, halved until the loss falls", "w ← w + t·d")
    source = "Nocedal and Wright (2006), Numerical Optimization, section 10.3"
    evaluations, overhead = 4, 120
    keeps_matrix = True

    def walk(self, f: Oracle, w: Array) -> Walk:
        loss = f.loss(w)
        while True:
            g, A = f.gradient(w), f.gauss_newton(w)
            d = -solve_downhill(A, g)
            t, loss = backtrack(f, w, d, loss)
            w = w + t * d if t else w
            yield w


@dataclass(frozen=True)
class LevenbergMarquardt(Optimizer):
    key, name = "lm", "Levenberg-Marquardt"
    idea = "Gauss-Newton with a brake mu: it creeps downhill while steps fail, and jumps once they succeed."
    rule = (
        "A ← JᵀJ",
        "d ← −(A + mu·diag(A))⁻¹g",
        "w ← w + d",
        "If the loss fell, mu shrinks tenfold. If not, mu grows tenfold and the step is tried again",
    )
    source = "Levenberg (1944) and Marquardt (1963)"
    evaluations, overhead = 4, 150
    keeps_matrix = True
    damping: float = setting(
        1.0,
        "Damping",
        "The brake mu at the first step. With 0 it would be Gauss-Newton.",
        low=1e-12,
        high=1e12,
    )

    def walk(self, f: Oracle, w: Array) -> Walk:
        loss, mu = f.loss(w), self.damping
        while True:
            g, A = f.gradient(w), f.gauss_newton(w)
            while True:
                d = -solve_downhill(A + mu * np.diag(np.abs(np.diag(A))), g)
                there = f.loss(w + d)
                fell = there <= loss + 1e-13 * abs(loss)
                if fell or mu > 1e12:
                    break
                mu = 10 * mu
            if fell:
                w, loss = w + d, there
            yield w
            mu = max(mu / 10, 1e-15) if fell else mu
