"""Methods made for fitting. They take the curvature from the slopes J of the fitted values alone, as JᵀJ."""

from dataclasses import dataclass

import numpy as np

from ..numerics.arrays import Array
from ..settings import setting
from .base import Optimizer, Walk
from .oracle import Oracle
from .second_order import backtrack, solve_downhill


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
