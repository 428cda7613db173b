"""How many digits of a number its error justifies."""

import math


def decimals_for(error: float) -> int | None:
    """The decimal place of the error's second digit: 2 for 0.34, and −1 for 340. None if it sets no limit."""
    if not 0 < error < math.inf:
        return None
    return 1 - int(f"{error:.1e}".partition("e")[2])
