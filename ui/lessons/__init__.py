"""The course: its lessons in order, by the name that `?lesson=` takes."""

from ui.lessons import descent, fitting, generalizing, landscapes, losses, networks, optimizers, uncertainty
from ui.lessons.lesson import Lesson

COURSE: dict[str, dict[str, Lesson]] = {
    "Fitting a line, step by step": {
        "least-squares": fitting.LEAST_SQUARES,
        "step-size": descent.STEP_SIZE,
        "zigzag": descent.ZIGZAG,
        "scaling": descent.SCALING,
        "two-inputs": fitting.TWO_INPUTS,
    },
    "Better ways down": {
        "stochastic": optimizers.STOCHASTIC,
        "momentum": optimizers.MOMENTUM,
        "second-order": optimizers.SECOND_ORDER,
    },
    "Curves, and how far to trust them": {
        "error-bars": uncertainty.ERROR_BARS,
        "bases": fitting.BASES,
        "overfitting": generalizing.OVERFITTING,
        "regularization": generalizing.REGULARIZATION,
        "cures": generalizing.THREE_CURES,
    },
    "Beyond the bowl": {
        "local-minima": landscapes.LOCAL_MINIMA,
        "formula": landscapes.FORMULA,
        "outliers": losses.OUTLIERS,
        "classification": losses.CLASSIFICATION,
    },
    "Neural networks": {"networks": networks.LEARNED_BASIS, "depth": networks.DEPTH},
}
COVERS = {
    "least-squares": (4, "fit"),
    "scaling": (1, "surface"),
    "two-inputs": (0, "surface"),
    "error-bars": (2, "fit"),
    "bases": (3, "fit"),
    "overfitting": (2, "fit"),
    "regularization": (1, "fit"),
    "cures": (4, "fit"),
    "local-minima": (3, "surface"),
    "formula": (4, "fit"),
    "outliers": (2, "fit"),
    "classification": (2, "fit"),
    "networks": (1, "fit"),
    "depth": (1, "fit"),
}
"""The beat and the chart that are a lesson's picture, where that is not what its first beat is about."""

LESSONS = {name: lesson for section in COURSE.values() for name, lesson in section.items()}
"""A static site adds its teacher's own."""


def sections() -> dict[str, list[str]]:
    """The names of the lessons under each heading."""
    named = {title: list(section) for title, section in COURSE.items()}
    added = [name for name in LESSONS if not any(name in section for section in COURSE.values())]
    return named | ({"More lessons": added} if added else {})
