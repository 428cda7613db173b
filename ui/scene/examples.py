"""Scenes to start from."""

from dataclasses import replace
from typing import Any

from core import (
    BFGS,
    LANDSCAPES,
    Adam,
    GradientDescent,
    Huber,
    Logistic,
    Momentum,
    Polynomial,
    StochasticGradientDescent,
)
from core.models.named_curves import NAMED_CURVES
from ui.scene.data_sets import built_in
from ui.scene.edits import NETWORK_STEPS
from ui.scene.scene import Runner, Scene
from ui.scene.view import View

FIRST_VISIT = Scene(built_in("coffee"), standardize=False, average=False, start=(40, 0))
_TWO_GOODS = Scene(built_in("fruit"), standardize=False, average=False, start=(1, 1, 1))
_FIT = View(mode="fit")


def _measured(data: str, curve: str) -> Scene:
    return Scene(built_in(data), kind="model", model=NAMED_CURVES[curve].written(1), view=_FIT)


def _anscombe(at: int) -> Scene:
    return Scene(built_in("anscombe").picked(filter=2, kept=(at,)), view=_FIT)


def _network(data: str, **settings: Any) -> Scene:
    points = built_in(data)
    scene = Scene(points, runners=(Runner(Adam()),), kind="network", steps=NETWORK_STEPS, **settings)
    return replace(scene, loss=Logistic(), test=0.25) if points.classes else scene


def _landscape(name: str) -> Scene:
    sight = LANDSCAPES[name]
    return Scene(
        kind="landscape", landscape=sight.formula, box=sight.box, start=sight.start, ascend=sight.ascend
    )


SECTIONS: dict[str, dict[str, tuple[str, Scene]]] = {
    "Watch descent": {
        "Prices": ("What does a kilo of coffee cost?", FIRST_VISIT),
        "Prices through the origin": (
            "One weight, so the loss is a bowl.",
            replace(FIRST_VISIT, intercept=False, start=(10,), view=View(residuals="squares")),
        ),
        "Two goods": (
            "Two prices from seven bills.",
            replace(_TWO_GOODS, runners=(Runner(GradientDescent(0.001)),), steps=100),
        ),
        "Two goods, one row at a time": (
            "The same bills, by stochastic descent.",
            replace(_TWO_GOODS, runners=(Runner(StochasticGradientDescent(0.001), batch=1),), steps=3500),
        ),
        "Bishop's noisy sine": (
            "A cubic bends to ten points.",
            Scene(built_in("bishop"), Polynomial(3), steps=1000),
        ),
        "Ridge's circle": (
            "Drag Ridge, and both prices shrink.",
            Scene(built_in("fruit"), intercept=False, ridge=1.0),
        ),
        "Lasso's diamond": (
            "At its corner, a needless x² is dropped.",
            Scene(
                built_in("coffee"), Polynomial(2), (Runner(GradientDescent(0.5)),), intercept=False, lasso=8.0
            ),
        ),
        "A wave to tune": (
            "Only a good start finds its frequency.",
            Scene(
                built_in("signal"),
                kind="model",
                model="a*sin(b*x)",
                box=(-1, 3, 0, 4),
                start=(0.3, 1.6),
                steps=2000,
                standardize=False,
            ),
        ),
    },
    "From the laboratory": {
        "Enzyme kinetics": ("Km and Vmax, by Michaelis-Menten.", _measured("enzyme", "michaelis-menten")),
        "Dose and response": (
            "The EC50 of a drug, in triplicate.",
            _measured("dose", "dose-response").viewed(log_across=True),
        ),
        "A cooling cup": ("Exponential decay to the room's warmth.", _measured("cooling", "decay")),
        "Bacterial growth": ("A culture fills its flask.", _measured("culture", "logistic")),
        "An absorption peak": ("Its centre, height and width.", _measured("peak", "gaussian")),
        "A damped spring": ("Its frequency, and how fast it fades.", _measured("spring", "damped-sine")),
    },
    "Famous data": {
        "Palmer penguins": ("Body mass from flipper length.", Scene(built_in("penguins"))),
        "Mauna Loa CO₂": ("Four decades of monthly readings.", Scene(built_in("co2"), Polynomial(2))),
        "Anscombe's quartet: I": ("A line that suits its points.", _anscombe(0)),
        "Anscombe's quartet: II": ("The same line, through a curve.", _anscombe(1)),
        "Anscombe's quartet: III": ("The same line, tilted by one point.", _anscombe(2)),
        "Anscombe's quartet: IV": ("The same line, held up by one point.", _anscombe(3)),
    },
    "Groups, outliers and classes": {
        "Penguins' bills (Simpson's paradox)": (
            "Colour by species, and the slope turns.",
            Scene(built_in("penguins").picked(x=(3,), y=4), view=_FIT),
        ),
        "Outliers (Huber's loss)": (
            "Two bad readings of a seedling.",
            Scene(built_in("seedling"), loss=Huber()),
        ),
        "Two kinds of penguin (classes)": (
            "Tell them apart by their bills.",
            Scene(
                built_in("penguins").picked(x=(3, 4), y=2, filter=2, kept=(0, 1)),
                loss=Logistic(),
                runners=(Runner(Momentum(8)),),
                steps=1000,
            ),
        ),
        "A ring around a centre (classes)": (
            "A boundary that has to curve.",
            Scene(built_in("town"), Polynomial(2), loss=Logistic(), runners=(Runner(Momentum()),)),
        ),
    },
    "Neural networks": {
        "A wiggly curve": (
            "Eight units slide to where they are needed.",
            _network("wiggle", layers=1, units=8, draw=2),
        ),
        "XOR": ("Four corners that no line can part.", _network("xor", units=4)),
        "Rings": ("Straight units make round shapes.", _network("rings", units=8)),
        "Moons": ("ReLU units bend a boundary at corners.", _network("moons", units=6, activation="relu")),
        "Two spirals": ("The classic test of a small network.", _network("spirals")),
    },
    "Landscapes": {
        "Landscape: Himmelblau": ("Four minima, all equally low.", _landscape("Himmelblau")),
        "Landscape: Rosenbrock": (
            "Three optimizers race along a bent valley.",
            replace(
                _landscape("Rosenbrock"), runners=(Runner(), Runner(Momentum()), Runner(BFGS())), steps=3000
            ),
        ),
        "Landscape: Saddle": ("Level ground that is no minimum.", _landscape("Saddle")),
        "Landscape: Two hills": ("Climb, and reach the nearer peak.", _landscape("Two hills")),
    },
}
"""Under each heading of the gallery, each example's name, a line about it, and its scene."""

EXAMPLES = {name: scene for section in SECTIONS.values() for name, (_, scene) in section.items()}
IDEAS = {name: idea for section in SECTIONS.values() for name, (idea, _) in section.items()}


def example_shown(scene: Scene) -> str | None:
    """The example that `scene` is, if it has not been changed."""
    bare = scene.without_hidden_points()
    same_points = (name for name, example in EXAMPLES.items() if example.points == bare.points)
    return next((name for name in same_points if EXAMPLES[name].same_experiment(bare)), None)
