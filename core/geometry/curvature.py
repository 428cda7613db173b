"""How a bowl curves, and what that means for the step size."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Curvature:
    """The extreme eigenvalues of the Hessian."""

    steepest: float
    flattest: float
    """The smallest that is not zero: descent never moves along a direction that is quite flat."""
    singular: bool = False

    @property
    def condition_number(self) -> float:
        return math.inf if self.singular else self.elongation**2

    @property
    def elongation(self) -> float:
        """How many times longer than wide the valley is."""
        return min(math.sqrt(self.steepest) / math.sqrt(self.flattest), 1e150) if self.flattest else 1.0

    @property
    def max_stable_step(self) -> float:
        """Plain gradient descent diverges with any larger step."""
        return 2 / self.steepest if self.steepest else math.inf

    @property
    def best_step(self) -> float:
        """The step at which plain descent's slowest direction shrinks fastest."""
        return 2 / (self.steepest + self.flattest) if self.steepest else 1.0
