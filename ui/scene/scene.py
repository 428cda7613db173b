"""The Scene: one frozen, checked value that holds everything a person chose."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from core import LANDSCAPES, Basis, ErrorRule, GradientDescent, InputError, Linear, Optimizer
from core.bases import MAX_WEIGHTS
from core.descent import BATCH_SIZE, SCHEDULE, SEED, STEPS
from core.formula import MAX_LENGTH, MAX_PARAMETERS, Formula
from core.lazy import lazy
from core.losses import Loss, Squared
from core.models.named_curves import read_model
from core.models.network import ACTIVATION, LAYERS, UNITS
from core.numerics.arrays import LARGEST
from core.objectives.base import LASSO, RIDGE
from core.optimizers import Stepped
from core.settings import Configurable, declared, setting
from ui.scene.data_sets import built_in
from ui.scene.points import Points
from ui.scene.sheet import digest_of
from ui.scene.view import MAX_RUNNERS, MAX_STEPS, View

MAX_PINS = 4
MODEL_FIELDS = (
    *("kind", "basis", "model", "parameters", "loss", "intercept", "standardize", "average"),
    *("ridge", "lasso", "log_y", "grouping"),
)
"""What tells one fit from another on the same points."""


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
class Parameter(Configurable):
    """What is known beforehand about one parameter of a formula."""

    name: str
    fixed: float | None = setting(None, "Fixed at", "Holds it at this value.", float, low=-LARGEST)
    low: float | None = setting(None, "At least", "The fit keeps it above this.", float, low=-LARGEST)
    high: float | None = setting(None, "At most", "The fit keeps it below this.", float, low=-LARGEST)
    start: float | None = setting(None, "Start", "Where the fit begins to look.", float, low=-LARGEST)
    shared: bool = setting(False, "Shared", "Groups that are fitted separately have one value of it.")


@dataclass(frozen=True)
class Pin:
    """A fit that is kept for comparison. It is fitted to the scene's points as they are now."""

    choices: "Scene"
    """Holds the fields in MODEL_FIELDS, and defaults for the rest."""
    x: tuple[int, ...]
    left_out: tuple[int, ...] = ()
    group: int | None = None
    """The column whose groups it tells apart. None for a pooled fit, which any colouring leaves alone."""

    def moved(self, place: Callable[[int], int]) -> "Pin":
        """For columns that have these new places."""
        return replace(
            self, x=tuple(map(place, self.x)), group=None if self.group is None else place(self.group)
        )

    @property
    def id(self) -> str:
        """Names it in a gesture, which may arrive after other pins have gone."""
        return digest_of(
            ([getattr(self.choices, name) for name in MODEL_FIELDS], self.x, self.left_out, self.group)
        )


@dataclass(frozen=True)
class Scene(Configurable):
    points: Points = field(default_factory=lambda: built_in("prices"))
    basis: Basis = field(default_factory=Linear)
    runners: tuple[Runner, ...] = (Runner(),)
    view: View = field(default_factory=View)
    loss: Loss = field(default_factory=Squared)
    parameters: tuple[Parameter, ...] = ()
    pins: tuple[Pin, ...] = ()

    kind: str = setting(
        "basis",
        "Kind",
        "A basis adds up fixed terms. A formula is any curve. A landscape is a bare height, with no points.",
        choices={"basis": "Basis", "model": "Formula", "network": "Network", "landscape": "Landscape"},
    )
    intercept: bool = setting(
        True, "Intercept", "A constant term. Without it a line goes through the origin."
    )
    standardize: bool = setting(
        True,
        "Standardize",
        "Descend in scaled units, where the valley is rounder. The fit is the same, unless there is a "
        "penalty: that then acts on the scaled weights.",
    )
    average: bool = setting(True, "Average the loss", "Divide the loss by the number of points.")
    ridge: float = declared(RIDGE)
    lasso: float = declared(LASSO)
    test: float = setting(
        0.0, "Test share", "The share of points kept out of the fit, to test it on.", high=0.9
    )
    model: str = setting(
        "a*exp(b*x)",
        "y =",
        "A formula in x, or in your columns' names. Every other name is fitted.",
        high=MAX_LENGTH,
    )
    log_y: bool = setting(
        False,
        "Fit to ln y",
        "Fits the logarithm of y, as a spreadsheet's trendline does: errors count as shares.",
    )
    absolute: bool = setting(
        False, "Error bars are absolute", "They are true standard deviations, and not only relative weights."
    )
    grouping: str = setting(
        "pooled",
        "Fit the groups",
        "One curve for all, one curve shifted for each group, or a curve of its own for each.",
        choices={"pooled": "Pooled", "offset": "Offsets", "separate": "Separate"},
    )
    layers: int = declared(LAYERS)
    units: int = declared(UNITS, default=12)
    activation: str = declared(ACTIVATION)
    draw: int = declared(
        SEED, label="Seed of the weights", help="Fixes the random weights that a network starts from."
    )
    landscape: str = setting(
        LANDSCAPES["Himmelblau"].formula, "f(x, y) =", "The height at each x and y.", high=MAX_LENGTH
    )
    ascend: bool = setting(False, "Climb to a peak", "Gradient ascent: follow the slope up instead of down.")
    box: tuple[float, ...] | None = setting(
        None,
        "Range",
        "What the surface shows: low and high across, then low and high up.",
        tuple,
        low=2,
        high=4,
    )
    start: tuple[float, ...] | None = setting(
        None, "Start", "The weights at step 0.", tuple, low=1, high=MAX_WEIGHTS
    )
    steps: int = declared(STEPS, default=300, high=MAX_STEPS)
    seed: int = declared(SEED)
    stop_early: bool = setting(False, "Stop early", "Ends each run at the step with the lowest test loss.")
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

    title: str = setting("", "Title", "A heading for whoever opens this scene.", high=80)
    note: str = setting("", "Note", "A few sentences for whoever opens this scene.", high=600)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.box and len(self.box) % 2:
            raise InputError("Range must be 4 numbers, or 2 where there is one axis.")
        if len(self.pins) > MAX_PINS:
            raise InputError(f"At most {MAX_PINS} fits can be pinned. Remove one first.")
        if len(self.parameters) > MAX_PARAMETERS:
            raise InputError(f"At most {MAX_PARAMETERS} parameters can be fixed, bounded or given a start.")
        if not 1 <= len(self.runners) <= MAX_RUNNERS:
            raise InputError(f"A race has 1 to {MAX_RUNNERS} runners.")
        if self.kind == "network" and self.view.mode == "fit":  # It has no best fit to show.
            object.__setattr__(self, "view", replace(self.view, mode="descent"))
        if self.view.focus >= len(self.runners):
            object.__setattr__(self, "view", replace(self.view, focus=len(self.runners) - 1))

    @property
    def uses_points(self) -> bool:
        return self.kind != "landscape"

    @lazy
    def formula(self) -> Formula | None:
        """None for another kind of model, or for a formula that cannot be read."""
        with suppress(InputError):
            return read_model(self.model, self.points.names[:-1]) if self.kind == "model" else None
        return None

    @property
    def has_fit(self) -> bool:
        """Whether a best fit is sought. A network has only its runs."""
        return self.kind in ("basis", "model")

    @property
    def penalties(self) -> dict[str, float]:
        """The strength of each penalty that is on and that its kind of model takes."""
        names = {"basis": ("ridge", "lasso"), "network": ("ridge",)}.get(self.kind, ())
        return {name: strength for name in names if (strength := getattr(self, name))}

    @property
    def takes_x_errors(self) -> bool:
        return self.has_fit and self.loss.least_squares and not self.penalties

    @property
    def uses_x_errors(self) -> bool:
        return self.points.pick.x_sigma is not None and self.takes_x_errors

    @property
    def takes_a_rule(self) -> bool:
        """For error bars. Classes and counts have their own noise, and a network no best curve to follow."""
        return self.has_fit and self.loss.noise.is_additive

    @property
    def rule_in_use(self) -> ErrorRule | None:
        return self.points.rule if self.takes_a_rule else None

    @property
    def runner(self) -> Runner:
        """The runner in focus."""
        return self.runners[self.view.focus]

    def parameters_in(self, formula: str) -> tuple[str, ...]:
        """On these points. There are none in a formula that cannot be read."""
        try:
            return read_model(formula, self.points.names[:-1]).parameters
        except InputError:
            return ()

    def with_runner(self, runner: Runner) -> "Scene":
        focus = self.view.focus
        return replace(self, runners=(*self.runners[:focus], runner, *self.runners[focus + 1 :]))

    def viewed(self, **changes: Any) -> "Scene":
        if all(getattr(self.view, name) is value for name, value in changes.items()):
            return self
        return replace(self, view=replace(self.view, **changes))

    def without_hidden_points(self) -> "Scene":
        """Those that wait behind a landscape cannot be seen, so they must not be sent with it."""
        return self if self.uses_points else replace(self, points=Scene().points, pins=())

    def as_pin(self) -> Pin:
        pick = self.points.pick
        group = None if self.grouping == "pooled" else pick.group
        model = {name: getattr(self, name) for name in MODEL_FIELDS}
        if group is None:
            model["grouping"] = "pooled"
        return Pin(Scene(**model), pick.x, pick.left_out, group)

    def pinned(self, at: int) -> "Scene":
        """This scene with the model, inputs, groups and left-out rows of a pin."""
        pin, points = self.pins[at], self.points
        group = points.pick.group if pin.group is None else pin.group
        if (pin.x, pin.left_out, group) != (points.pick.x, points.pick.left_out, points.pick.group):
            x_sigma = points.pick.x_sigma if pin.x[0] == points.pick.x[0] else None
            points = points.picked(x=pin.x, left_out=pin.left_out, group=group, x_sigma=x_sigma)
        model = {name: getattr(pin.choices, name) for name in MODEL_FIELDS}
        return replace(self, points=points, pins=(), start=None, box=None, **model)

    def differs_in(self, other: "Scene") -> set[str]:
        theirs = vars(other)
        fields = ((name, getattr(self, name)) for name in self.__dataclass_fields__)
        return {name for name, own in fields if own is not theirs[name] and own != theirs[name]}

    def same_experiment(self, other: "Scene") -> bool:
        return self.differs_in(other) <= {"view", "pins", "title", "note"}
