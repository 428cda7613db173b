"""Methods that search without following the gradient."""

from dataclasses import dataclass
from itertools import cycle

import numpy as np

from ..numerics.arrays import Array
from ..objectives.base import Scales
from ..settings import setting
from .base import Optimizer, Walk
from .oracle import Oracle


@dataclass(frozen=True)
class CoordinateDescent(Optimizer):
    key, name = "coordinate", "Coordinate descent"
    idea = "Set one weight at a time to its best value, while the others wait."
    rule = ("t ← the lowest point along this weight's axis", "w ← w + t·axis")
    source = "Wright (2015), Coordinate descent algorithms"
    handles_lasso = True
    evaluations = 8

    def walk(self, f: Oracle, w: Array) -> Walk:
        for axis in cycle(np.eye(len(w))):
            t = f.line_search(w, axis)
            w = w + t * axis
            yield w


@dataclass(frozen=True)
class NelderMead(Optimizer):
    key, name = "nelder-mead", "Nelder-Mead"
    idea = "A triangle of guesses tumbles downhill by flipping its worst corner. It needs no gradient."
    rule = ("trial ← centre + t·(centre − worst)", "w ← the best corner")
    source = "Nelder and Mead (1965), A simplex method for function minimization"
    evaluations, overhead = 2, 22
    keeps_matrix = True
    size: float = setting(
        None, "First size", "The length of the first triangle's sides.", float, low=1e-300, high=1e300
    )

    def walk(self, f: Oracle, w: Array) -> Walk:
        corners = np.vstack([w, w + self.size * np.eye(len(w))])
        losses = np.array([f.loss(corner) for corner in corners])
        while True:
            order = np.argsort(losses, kind="stable")
            corners, losses = corners[order], losses[order]
            centre, worst = corners[:-1].mean(axis=0), corners[-1].copy()
            t, loss = 1.0, f.loss(2 * centre - worst)  # Reflect.
            if loss < losses[0]:
                if (further := f.loss(3 * centre - 2 * worst)) < loss:  # Expand.
                    t, loss = 2.0, further
            elif loss >= losses[-2]:
                t, to_beat = (0.5, loss) if loss < losses[-1] else (-0.5, losses[-1])  # Contract.
                loss = f.loss(centre + t * (centre - worst))
                if loss >= to_beat:  # Shrink toward the best corner.
                    corners = (corners + corners[0]) / 2
                    losses[1:] = [f.loss(corner) for corner in corners[1:]]
                    t = 0.0
            trial = centre + t * (centre - worst)
            if t:
                corners[-1], losses[-1] = trial, loss
            w = corners[losses.argmin()].copy()
            yield w

    def suggest(self, scales: Scales) -> dict[str, float]:
        return {"size": 0.37 * scales.reach}


@dataclass(frozen=True)
class Annealing(Optimizer):
    key, name = "annealing", "Simulated annealing"
    idea = "Jump at random. Take every jump down and, while it is still hot, some jumps up."
    rule = (
        "trial ← w + a random jump",
        "chance ← min(1, exp(−rise / heat))",
        "w ← the trial with that chance",
    )
    source = "Kirkpatrick, Gelatt and Vecchi (1983), Optimization by simulated annealing"
    temperature: float = setting(
        None,
        "First heat",
        "A rise of the loss this large is often accepted at first.",
        float,
        low=1e-300,
        high=1e300,
    )
    cooling: float = setting(
        0.9, "Cooling", "The share of the heat that is kept at each step.", low=0.01, high=0.99999
    )
    jump: float = setting(
        None, "First jump", "The usual length of the first jumps.", float, low=1e-300, high=1e300
    )

    def walk(self, f: Oracle, w: Array) -> Walk:
        temperature, jump, loss = self.temperature, self.jump, f.loss(w)
        while True:
            trial = w + jump * f.rng.standard_normal(len(w))
            heat, rise = temperature, (there := f.loss(trial)) - loss
            chance = 1.0 if rise <= 0 else np.exp(-rise / heat)
            if f.rng.random() < chance:
                w, loss, jump = trial, there, min(jump * 1.4, 4 * self.jump)
            else:
                jump *= 0.89  # With 1.4, this keeps about one jump in four accepted.
            temperature = max(heat * self.cooling, 1e-300)
            yield w

    def suggest(self, scales: Scales) -> dict[str, float]:
        return {"temperature": 0.2 * scales.drop, "jump": 0.3 * scales.reach}
