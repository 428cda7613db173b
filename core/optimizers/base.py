"""What every optimizer says about itself."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from ..numerics.arrays import Array
from ..objectives.base import Curvature, Scales
from ..settings import Configurable, setting
from .oracle import Oracle

OPTIMIZERS: dict[str, type["Optimizer"]] = {}
"""Every optimizer by its key."""

Walk = Iterator[Array]


@dataclass(frozen=True)
class Optimizer(Configurable):
    """A setting that is left as None gets a value that suits the problem."""

    key: ClassVar[str]
    name: ClassVar[str]
    idea: ClassVar[str]
    rule: ClassVar[tuple[str, ...]]
    """One line for each assignment. It uses `walk`'s names, so that a step can be shown in numbers."""
    source: ClassVar[str]
    handles_lasso: ClassVar[bool] = False
    keeps_matrix: ClassVar[bool] = False
    """Whether it holds a number for each pair of weights, which suits only a few of them."""
    momentum_setting: ClassVar[str | None] = None
    """The setting that is the share of its speed that it keeps, if it has one."""
    usual_batch: ClassVar[int | None] = None
    evaluations: ClassVar[float] = 1
    """Roughly how many gradients' worth of work a step asks of the loss."""
    overhead: ClassVar[float] = 6
    """Roughly the microseconds of a step's own arithmetic, with a few weights."""

    def __init_subclass__(cls) -> None:
        if "key" in vars(cls):
            OPTIMIZERS[cls.key] = cls

    @property
    def searches_line(self) -> bool:
        """Whether a step tries several places, so that its work depends on the loss."""
        return self.evaluations >= 4

    def walk(self, f: Oracle, w: Array) -> Walk:
        """Yield the weights after each step, for ever. Local variables are the optimizer's memory."""
        raise NotImplementedError

    def suggest(self, scales: Scales) -> dict[str, float]:
        """Values for the settings that may be left as None."""
        return {}

    def stable_limit(self, curvature: Curvature) -> float | None:
        """The constant step above which full batches diverge on a bowl, if theory gives one."""
        return None

    def best_step(self, curvature: Curvature) -> float | None:
        """The constant step that converges fastest on a bowl, if theory gives one."""
        return None

    def suited(self, scales: Scales) -> Self:
        """This optimizer with every setting filled in."""
        specs = self.settings()
        found: dict[str, Any] = {
            name: min(max(value, specs[name].low), specs[name].high)
            for name, value in self.suggest(scales).items()
            if getattr(self, name) is None
        }
        return replace(self, **found) if found else self


@dataclass(frozen=True)
class Stepped(Optimizer):
    """An optimizer with a step size. It takes mini-batches and schedules, and treats each weight on its own,
    so one `walk` can carry a whole stack of starts or step sizes."""

    step_size: float = setting(
        None,
        "Step size",
        "How far each step goes for a given slope; also called the learning rate.",
        float,
        low=1e-300,
        high=1e300,
    )
