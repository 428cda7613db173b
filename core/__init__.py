"""Fitscape's mathematics. It imports numpy and the standard library, and nothing else."""

from .bases import BASES, Basis, Fourier, Gaussian, Legendre, Linear, Polynomial, Sigmoid, Terms
from .curvature import Curvature
from .descent import Run, descend
from .errors import InputError
from .fit import Fit
from .linear.regression import Regression
from .nonlinear.landscapes import LANDSCAPES, Landscape, Model
from .objective import Objective, Outcome
from .optimizers import (
    BFGS,
    OPTIMIZERS,
    AdaGrad,
    Adam,
    Annealing,
    ConjugateGradient,
    CoordinateDescent,
    GradientDescent,
    Momentum,
    NelderMead,
    Nesterov,
    Newton,
    Optimizer,
    RMSProp,
    SteepestDescent,
    StochasticGradientDescent,
)

__all__ = [
    "BASES",
    "BFGS",
    "LANDSCAPES",
    "OPTIMIZERS",
    "AdaGrad",
    "Adam",
    "Annealing",
    "Basis",
    "ConjugateGradient",
    "CoordinateDescent",
    "Curvature",
    "Fit",
    "Fourier",
    "Gaussian",
    "GradientDescent",
    "InputError",
    "Landscape",
    "Legendre",
    "Linear",
    "Model",
    "Momentum",
    "NelderMead",
    "Nesterov",
    "Newton",
    "Objective",
    "Optimizer",
    "Outcome",
    "Polynomial",
    "RMSProp",
    "Regression",
    "Run",
    "Sigmoid",
    "SteepestDescent",
    "StochasticGradientDescent",
    "Terms",
    "descend",
]
