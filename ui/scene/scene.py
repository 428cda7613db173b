"""The Scene: one frozen, checked value that holds everything a person chose."""

from dataclasses import dataclass, field, replace
from typing import Any

from core import LANDSCAPES, Basis, GradientDescent, InputError, Linear, Optimizer
from core.bases import MAX_WEIGHTS
from core.descent import BATCH_SIZE, SCHEDULE, SEED, STEPS
from core.formula import MAX_LENGTH
from core.linear.regression import LASSO, RIDGE
from core.optimizers import Stepped
from core.settings import Configurable, declared, setting
from ui.scene.data_sets import built_in
from ui.scene.points import Points

MAX_RUNNERS = 6
MAX_STEPS = 20_000


@dataclass(frozen=True)
class Runner(Configurable):
    """One optimizer with its settings."""

    optimizer: Optimizer = field(default_factory=GradientDescent)
    batch: int | None = declared(BATCH_SIZE)
    schedule: str = declared(SCHEDULE)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.optimizer, Stepped) and (self.batch or self.schedule != "constant"):
            raise InputError(f"{self.optimizer.name} takes neither mini-batches nor a schedule.")

    def tuned(self, **changes: Any) -> "Runner":
        """With other settings, its own or its optimizer's. One that it does not have is passed over."""
        own = {name: value for name, value in changes.items() if name in self.settings()}
        inner = {name: value for name, value in changes.items() if name in self.optimizer.settings()}
        return replace(self, optimizer=replace(self.optimizer, **inner), **own)

    def automatic(self) -> "Runner":
        """With every setting that depends on the problem's scale left for the optimizer to choose."""
        specs = self.optimizer.settings()
        return self.tuned(**{name: None for name in specs if specs[name].default is None})


@dataclass(frozen=True)
class View(Configurable):
    """How a scene is shown. None of it changes a run."""

    focus: int = setting(
        0, "Runner", "The runner that the controls and the equation are for.", high=MAX_RUNNERS - 1
    )
    pause: int | None = setting(
        None, "Paused at", "The step at which the scene opens, paused.", int, high=MAX_STEPS
    )
    residuals: str = setting(
        "none",
        "Residuals",
        "How far each point is from the curve. The fit makes the squares' total area least.",
        choices={"none": "Hidden", "lines": "Lines", "squares": "Squares"},
    )
    parts: bool = setting(False, "Basis functions", "Each term times its weight. They add up to the curve.")
    bands: bool = setting(
        False, "95% bands", "Where the true curve (inner band) and a new point (outer) should lie."
    )
    versus: bool = setting(False, "Predicted against actual", "A flat view in place of the 3D plane.")
    relief: bool = setting(False, "3D", "The loss as a surface that you can turn.")
    equal: bool = setting(
        False, "Equal scale", "One unit is as long across as up, so right angles look right."
    )
    plane: str = setting(
        "path",
        "Cut",
        "With more than two weights, the surface is a flat cut through the minimum.",
        choices={
            "path": "Plane that holds most of the path",
            "curvature": "Flattest and steepest directions",
            "pair": "A pair of weights",
        },
    )
    across: int = setting(0, "Across", "The weight on the horizontal axis.", high=MAX_WEIGHTS - 1)
    up: int = setting(1, "Up", "The weight on the vertical axis.", high=MAX_WEIGHTS - 1)
    basins: bool = setting(False, "Basin map", "Colours each start by where this runner ends up from it.")
    count: str = setting(
        "steps",
        "Count",
        "Cost is in passes over the data, which is fair to methods with cheap steps.",
        choices={"steps": "Steps", "cost": "Cost"},
    )
    above: bool = setting(
        False, "Above the minimum", "Subtracts the lowest loss, which shows the last digits arriving."
    )
    panel: str = setting(
        "none",
        "Details",
        "What is open under the charts.",
        choices={
            "none": "Nothing",
            "points": "Points",
            "result": "Exact fit",
            "hand": "By hand",
            "rule": "This step",
            "sweep": "Step size",
            "weights": "Weights",
            "overfitting": "Overfitting",
        },
    )
    code: bool = setting(False, "Show the code", "The optimizer's own source.")
    penalty: str = setting(
        "ridge", "Penalty", "The penalty that the charts vary.", choices={"ridge": "Ridge", "lasso": "Lasso"}
    )
    predict: tuple[float, ...] | None = setting(
        None, "Predict at", "An x at which to read the exact fit.", tuple, low=1, high=MAX_WEIGHTS
    )


@dataclass(frozen=True)
class Scene(Configurable):
    points: Points = field(default_factory=lambda: built_in("prices"))
    basis: Basis = field(default_factory=Linear)
    runners: tuple[Runner, ...] = (Runner(),)
    view: View = field(default_factory=View)

    kind: str = setting(
        "basis",
        "Kind",
        "What descent works on.",
        choices={"basis": "Basis", "model": "Nonlinear formula", "landscape": "Landscape f(x, y)"},
    )
    intercept: bool = setting(
        True, "Intercept", "A constant term. Without it a line goes through the origin."
    )
    standardize: bool = setting(
        True, "Standardize", "Centre and scale x first. The fit is the same; the valley is rounder."
    )
    average: bool = setting(True, "Average the loss", "Divide the squared error by the number of points.")
    ridge: float = declared(RIDGE)
    lasso: float = declared(LASSO)
    test: float = setting(
        0.0, "Test share", "The share of points kept out of the fit, to test it on.", high=0.9
    )
    model: str = setting(
        "a*sin(b*x)", "y =", "A formula in x with one or two letters to fit.", high=MAX_LENGTH
    )
    landscape: str = setting(
        LANDSCAPES["Himmelblau"].formula, "f(x, y) =", "The height at each x and y.", high=MAX_LENGTH
    )
    ascend: bool = setting(False, "Climb to a peak", "Gradient ascent: follow the slope up instead of down.")
    box: tuple[float, ...] = setting(
        (-5.0, 5.0, -5.0, 5.0),
        "Range",
        "What is drawn and searched: low and high across, then low and high up.",
        low=4,
        high=4,
    )
    start: tuple[float, ...] | None = setting(
        None, "Start", "The weights at step 0.", tuple, low=1, high=MAX_WEIGHTS
    )
    steps: int = declared(STEPS, default=300, high=MAX_STEPS)
    seed: int = declared(SEED)
    goal: int | None = setting(
        None,
        "Steps allowed",
        "Makes this a challenge: reach the minimum in this many steps.",
        int,
        low=1,
        high=MAX_STEPS,
    )
    may_change: str = setting(
        "step",
        "May change",
        "What a challenge lets one change.",
        choices={"step": "the step size", "start": "the start", "runner": "the optimizer and its settings"},
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= len(self.runners) <= MAX_RUNNERS:
            raise InputError(f"A race has 1 to {MAX_RUNNERS} runners.")
        if self.view.focus >= len(self.runners):
            object.__setattr__(self, "view", replace(self.view, focus=len(self.runners) - 1))

    @property
    def uses_points(self) -> bool:
        return self.kind != "landscape"

    @property
    def runner(self) -> Runner:
        """The runner in focus."""
        return self.runners[self.view.focus]

    def with_runner(self, runner: Runner) -> "Scene":
        focus = self.view.focus
        return replace(self, runners=(*self.runners[:focus], runner, *self.runners[focus + 1 :]))

    def viewed(self, **changes: Any) -> "Scene":
        return replace(self, view=replace(self.view, **changes))

    def same_experiment(self, other: "Scene") -> bool:
        return replace(self, view=View()) == replace(other, view=View())
