"""Methods that give each weight a step of its own, from the gradients that it has seen."""

from dataclasses import dataclass

import numpy as np

from ..numerics.arrays import Array
from ..objectives.base import Scales
from ..settings import Setting, declared, setting
from .base import Stepped, Walk
from .oracle import Oracle

_EPSILON = Setting(None, "Epsilon ε", "Added to the divisor, so that it is never zero.", float, 1e-300, 1e300)


def _usual_epsilon(scales: Scales) -> float:
    """The papers' 1e-8, made smaller where the gradients themselves are small."""
    return 1e-8 * min(1, scales.steepest * scales.reach)


@dataclass(frozen=True)
class AdaGrad(Stepped):
    key, name = "adagrad", "AdaGrad"
    idea = "Each weight slows down by all the slope that it has met so far."
    rule = ("s ← s + g²", "w ← w − eta·g / (√s + epsilon)")
    source = "Duchi, Hazan and Singer (2011), Adaptive subgradient methods"
    epsilon: float = declared(_EPSILON)

    def walk(self, f: Oracle, w: Array) -> Walk:
        s = np.zeros_like(w)
        for eta in f.rates(self.step_size):
            g = f.gradient(w)
            s = s + g**2
            w = w - eta * g / (np.sqrt(s) + self.epsilon)
            yield w

    def suggest(self, scales: Scales) -> dict[str, float]:
        return {"step_size": 0.5 * scales.reach, "epsilon": _usual_epsilon(scales)}


@dataclass(frozen=True)
class RMSProp(Stepped):
    key, name = "rmsprop", "RMSProp"
    idea = "Divide each slope by its recent size, so that every weight moves at the same pace."
    rule = ("s ← rho·s + (1 − rho)·g²", "w ← w − eta·g / (√s + epsilon)")
    source = "Tieleman and Hinton (2012), Neural networks for machine learning, lecture 6.5"
    decay: float = setting(
        0.9, "Memory ρ", "The share of the mean squared slope that is kept at each step.", high=0.9999
    )
    epsilon: float = declared(_EPSILON)

    def walk(self, f: Oracle, w: Array) -> Walk:
        rho, s = self.decay, np.zeros_like(w)
        for eta in f.rates(self.step_size):
            g = f.gradient(w)
            s = rho * s + (1 - rho) * g**2
            w = w - eta * g / (np.sqrt(s) + self.epsilon)
            yield w

    def suggest(self, scales: Scales) -> dict[str, float]:
        # With a tiny ε the steps never shrink and RMSProp jitters for ever. When the step size is ours to
        # choose, ε comes with it: just large enough that the last steps are those of stable plain descent.
        step = 0.05 * scales.reach
        settling = step * scales.steepest / 1.5
        return {"step_size": step, "epsilon": _usual_epsilon(scales) if self.step_size else settling}


@dataclass(frozen=True)
class Adam(Stepped):
    key, name = "adam", "Adam"
    idea = "Momentum and RMSProp together, corrected for their cold start."
    rule = (
        "m ← beta1·m + (1 − beta1)·g",
        "s ← beta2·s + (1 − beta2)·g²",
        "m_hat ← m / (1 − beta1^t)",
        "s_hat ← s / (1 − beta2^t)",
        "w ← w − eta·m_hat / (√s_hat + epsilon)",
    )
    source = "Kingma and Ba (2015), Adam: a method for stochastic optimization"
    overhead = 14
    momentum_setting = "beta1"
    beta1: float = setting(
        0.9, "Momentum β₁", "The share of the mean slope that is kept at each step.", high=0.999
    )
    beta2: float = setting(
        0.999, "Memory β₂", "The share of the mean squared slope that is kept.", high=0.99999
    )
    epsilon: float = declared(_EPSILON)

    def walk(self, f: Oracle, w: Array) -> Walk:
        beta1, beta2 = self.beta1, self.beta2
        m, s = np.zeros_like(w), np.zeros_like(w)
        for t, eta in enumerate(f.rates(self.step_size), start=1):
            g = f.gradient(w)
            m = beta1 * m + (1 - beta1) * g
            s = beta2 * s + (1 - beta2) * g**2
            m_hat, s_hat = m / (1 - beta1**t), s / (1 - beta2**t)
            w = w - eta * m_hat / (np.sqrt(s_hat) + self.epsilon)
            yield w

    def suggest(self, scales: Scales) -> dict[str, float]:
        return {"step_size": 0.1 * scales.reach, "epsilon": _usual_epsilon(scales)}
