"""Optimizers. Defining one in this package puts it in the picker, links, races and the shared tests."""

# The order of these imports is the order of the picker.
# isort: off
from .base import OPTIMIZERS, Optimizer, Stepped
from .gradient import GradientDescent, Momentum, Nesterov, SteepestDescent, StochasticGradientDescent
from .adaptive import AdaGrad, Adam, RMSProp
from .second_order import BFGS, ConjugateGradient, GaussNewton, LevenbergMarquardt, Newton
from .direct import Annealing, CoordinateDescent, NelderMead

__all__ = [
    "BFGS",
    "OPTIMIZERS",
    "AdaGrad",
    "Adam",
    "Annealing",
    "ConjugateGradient",
    "CoordinateDescent",
    "GaussNewton",
    "GradientDescent",
    "LevenbergMarquardt",
    "Momentum",
    "NelderMead",
    "Nesterov",
    "Newton",
    "Optimizer",
    "RMSProp",
    "SteepestDescent",
    "Stepped",
    "StochasticGradientDescent",
]
