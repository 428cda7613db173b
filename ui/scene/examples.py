"""Scenes to start from."""

from dataclasses import replace

from core import (
    BFGS,
    LANDSCAPES,
    GradientDescent,
    Huber,
    Logistic,
    Momentum,
    Polynomial,
    StochasticGradientDescent,
)
from core.samples import Sample
from ui.scene.data_sets import built_in
from ui.scene.points import sampled
from ui.scene.scene import Runner, Scene, View

FIRST_VISIT = Scene(standardize=False, average=False, start=(40, 0))
_TWO_GOODS = Scene(built_in("two-goods"), standardize=False, average=False, start=(1, 1, 1))

EXAMPLES = {
    "Prices": FIRST_VISIT,
    "Prices through the origin": replace(
        FIRST_VISIT, intercept=False, start=(10,), view=View(residuals="squares")
    ),
    "Two goods": replace(_TWO_GOODS, runners=(Runner(GradientDescent(0.001)),), steps=100),
    "Two goods, one row at a time": replace(
        _TWO_GOODS, runners=(Runner(StochasticGradientDescent(0.001), batch=1),), steps=3500
    ),
    "Bishop's noisy sine": Scene(built_in("sine"), Polynomial(3), steps=1000),
    "Palmer penguins": Scene(built_in("penguins")),
    "Penguins' bills (Simpson's paradox)": Scene(
        built_in("penguins").picked(x=(3,), y=4), view=View(mode="fit")
    ),
    "Mauna Loa CO₂": Scene(built_in("co2"), Polynomial(2)),
    **{
        f"Anscombe's quartet: {name}": Scene(
            built_in("anscombe").picked(filter=2, kept=(at,)), view=View(mode="fit")
        )
        for at, name in enumerate(["I", "II", "III", "IV"])
    },
    "Outliers (Huber's loss)": Scene(built_in("outliers"), loss=Huber()),
    "Two kinds of penguin (classes)": Scene(
        built_in("penguins").picked(x=(3, 4), y=2, filter=2, kept=(0, 1)),
        loss=Logistic(),
        runners=(Runner(Momentum(8)),),
        steps=1000,
    ),
    "A ring around a centre (classes)": Scene(
        built_in("ring"), Polynomial(2), loss=Logistic(), runners=(Runner(Momentum()),)
    ),
    "A wave to tune": Scene(
        sampled(Sample("fast-wave")),
        kind="model",
        model="a*sin(b*x)",
        box=(-1, 3, 0, 4),
        start=(0.3, 1.6),
        steps=2000,
        standardize=False,
    ),
    **{
        f"Landscape: {name}": Scene(
            kind="landscape", landscape=sight.formula, box=sight.box, start=sight.start, ascend=sight.ascend
        )
        for name, sight in LANDSCAPES.items()
    },
}
# Plain descent alone would hardly leave its start in this valley.
EXAMPLES["Landscape: Rosenbrock"] = replace(
    EXAMPLES["Landscape: Rosenbrock"], runners=(Runner(), Runner(Momentum()), Runner(BFGS())), steps=3000
)


def example_shown(scene: Scene) -> str | None:
    """The example that `scene` is, if it has not been changed."""
    bare = replace(scene, points=FIRST_VISIT.points) if not scene.uses_points else scene
    return next(
        (
            name
            for name, example in EXAMPLES.items()
            if example.points == bare.points and example.same_experiment(bare)
        ),
        None,
    )
