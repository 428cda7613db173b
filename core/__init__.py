"""Fitscape's mathematics. It imports numpy and the standard library, and nothing else."""

from .bases import BASES, Basis, Fourier, Gaussian, Legendre, Linear, Polynomial, Sigmoid, Terms
from .descent import Run, descend
from .error_rules import ErrorRule
from .errors import InputError
from .fit import Fit
from .inference.nesting import shared_test
from .losses import LOSSES, Absolute, Huber, Logistic, Loss, Poisson, Squared
from .models.formula_problem import Model
from .models.landscapes import LANDSCAPES, Landscape
from .models.network import Network
from .models.peaks import Peaks
from .models.regression import Regression
from .objectives.base import Curvature, Objective, Outcome
from .optimizers import (
    BFGS,
    OPTIMIZERS,
    AdaGrad,
    Adam,
    Annealing,
    ConjugateGradient,
    CoordinateDescent,
    GaussNewton,
    GradientDescent,
    LevenbergMarquardt,
    Momentum,
    NelderMead,
    Nesterov,
    Newton,
    Optimizer,
    RMSProp,
    SteepestDescent,
    StochasticGradientDescent,
)
from .problem import Problem

__all__ = [
    "BASES",
    "BFGS",
    "LANDSCAPES",
    "LOSSES",
    "OPTIMIZERS",
    "Absolute",
    "AdaGrad",
    "Adam",
    "Annealing",
    "Basis",
    "ConjugateGradient",
    "CoordinateDescent",
    "Curvature",
    "ErrorRule",
    "Fit",
    "Fourier",
    "GaussNewton",
    "Gaussian",
    "GradientDescent",
    "Huber",
    "InputError",
    "Landscape",
    "Legendre",
    "LevenbergMarquardt",
    "Linear",
    "Logistic",
    "Loss",
    "Model",
    "Momentum",
    "NelderMead",
    "Nesterov",
    "Network",
    "Newton",
    "Objective",
    "Optimizer",
    "Outcome",
    "Peaks",
    "Poisson",
    "Polynomial",
    "Problem",
    "RMSProp",
    "Regression",
    "Run",
    "Sigmoid",
    "Squared",
    "SteepestDescent",
    "StochasticGradientDescent",
    "Terms",
    "descend",
    "shared_test",
]
