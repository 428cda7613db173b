"""The lessons, by the name that `?lesson=` takes."""

from ui.lessons import descent, fitting, formulas, generalizing, landscapes, losses, optimizers
from ui.lessons.lesson import Lesson

LESSONS: dict[str, Lesson] = {
    "least-squares": fitting.LEAST_SQUARES,
    "step-size": descent.STEP_SIZE,
    "zigzag": descent.ZIGZAG,
    "scaling": descent.SCALING,
    "two-inputs": fitting.TWO_INPUTS,
    "stochastic": optimizers.STOCHASTIC,
    "momentum": optimizers.MOMENTUM,
    "second-order": optimizers.SECOND_ORDER,
    "bases": fitting.BASES,
    "overfitting": generalizing.OVERFITTING,
    "regularization": generalizing.REGULARIZATION,
    "local-minima": landscapes.LOCAL_MINIMA,
    "formula": formulas.FORMULA,
    "outliers": losses.OUTLIERS,
    "classification": losses.CLASSIFICATION,
}
