"""Methods that follow the gradient, with or without a memory of their speed."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..numerics.arrays import Array
from ..objectives.base import Curvature, Scales
from ..settings import setting
from .base import Optimizer, Stepped, Walk
from .oracle import Oracle


@dataclass(frozen=True)
class GradientDescent(Stepped):
    key, name = "gd", "Gradient descent"
    idea = "Step straight downhill, by the slope times the step size."
    rule = ("w ← w − eta·g",)
    source = "Cauchy (1847), Méthode générale pour la résolution des systèmes d'équations simultanées"
    handles_lasso = True

    def walk(self, f: Oracle, w: Array) -> Walk:
        for eta in f.rates(self.step_size):
            g = f.gradient(w)
            w = w - eta * g
            w = f.shrink(w, eta)  # Does nothing without lasso.
            yield w

    def suggest(self, scales: Scales) -> dict[str, float]:
        # A narrow valley needs nearly the best step. A round bowl gets less, which leaves a path to watch.
        return {"step_size": (0.97 - 0.6 / scales.curvature.elongation**2) * scales.curvature.best_step}

    def stable_limit(self, curvature: Curvature) -> float:
        return curvature.max_stable_step

    def best_step(self, curvature: Curvature) -> float:
        return curvature.best_step


@dataclass(frozen=True)
class StochasticGradientDescent(GradientDescent):
    key, name = "sgd", "Stochastic gradient descent"
    idea = "Gradient descent on one row, or a few, at a time: cheap, noisy steps."
    source = "Robbins and Monro (1951), A stochastic approximation method"
    usual_batch = 1


@dataclass(frozen=True)
class SteepestDescent(Optimizer):
    key, name = "steepest", "Steepest descent (line search)"
    idea = "Go straight downhill as far as the loss keeps falling, then turn."
    rule = ("t ← the lowest point along −g", "w ← w − t·g")
    source = "Curry (1944), The method of steepest descent for non-linear minimization problems"
    evaluations, overhead = 9, 20

    def walk(self, f: Oracle, w: Array) -> Walk:
        while True:
            g = f.gradient(w)
            t = f.line_search(w, -g)
            w = w - t * g
            yield w


@dataclass(frozen=True)
class Momentum(Stepped):
    key, name = "momentum", "Momentum"
    idea = "A heavy ball: speed builds along the valley and cancels across it."
    rule: ClassVar[tuple[str, ...]] = ("v ← beta·v − eta·g", "w ← w + v")
    source = "Polyak (1964), Some methods of speeding up the convergence of iteration methods"
    momentum_setting = "momentum"
    momentum: float = setting(
        0.9, "Momentum β", "The share of its speed that is kept at each step.", high=0.999
    )

    def walk(self, f: Oracle, w: Array) -> Walk:
        beta, v = self.momentum, np.zeros_like(w)
        for eta in f.rates(self.step_size):
            g = f.gradient(w)
            v = beta * v - eta * g
            w = w + v
            yield w

    def suggest(self, scales: Scales) -> dict[str, float]:
        # Speed builds to 1 / (1 − β) times one step, so only a long valley needs the whole step.
        share = min(1, (1 - self.momentum) * scales.curvature.elongation**2)
        return {"step_size": share / scales.steepest / (3 if scales.batched else 1)}

    def stable_limit(self, curvature: Curvature) -> float:
        return (1 + self.momentum) * curvature.max_stable_step


@dataclass(frozen=True)
class Nesterov(Momentum):
    key, name = "nesterov", "Nesterov momentum"
    idea = "Momentum that reads the slope where it is about to be, and so brakes in time."
    rule = ("ahead ← w + beta·v", "g ← the gradient there", "v ← beta·v − eta·g", "w ← w + v")
    source = "Nesterov (1983), in the form of Sutskever, Martens, Dahl and Hinton (2013)"
    handles_lasso = True

    def walk(self, f: Oracle, w: Array) -> Walk:
        beta, v = self.momentum, np.zeros_like(w)
        for eta in f.rates(self.step_size):
            ahead = w + beta * v
            g = f.gradient(ahead)
            landed = f.shrink(ahead - eta * g, eta)  # Without lasso, just ahead − η·g.
            v, w = landed - w, landed
            yield w

    def stable_limit(self, curvature: Curvature) -> float:
        return (1 + self.momentum) / (1 + 2 * self.momentum) * curvature.max_stable_step
