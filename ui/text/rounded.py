"""Numbers with no more digits than their errors justify."""

import math

from core.inference.quantities import decimals_for
from ui.text.numbers import number

_MOST_DIGITS = 10


def to_error(value: float, error: float) -> str:
    """Rounded at the error's second digit. Zeros up to there are kept, since they were measured too.

    A value that this would turn into 0, or into one digit and zeros, keeps two digits of its own.
    """
    decimals = decimals_for(error)
    if decimals is None or not math.isfinite(value):
        return number(value, 6)
    rounded = round(value, decimals) + 0.0
    if abs(value) > 1e-9 * error and (not rounded or (decimals < 0 and abs(value) < 10.0 ** (1 - decimals))):
        return number(value, 2)
    power = int(f"{rounded or error:.12e}".partition("e")[2])  # With more digits, 1e23 reads 9.99…e22.
    if power + 1 + decimals > _MOST_DIGITS:
        return number(value, _MOST_DIGITS)
    if -5 < power < 7:
        return f"{rounded:.{max(decimals, 0)}f}".replace("-", "−")
    if not rounded:
        return "0"
    return f"{rounded / 10.0**power:.{power + decimals}f}".replace("-", "−") + f"e{power}"


def p_value(p: float) -> str:
    return "<0.0001" if p < 1e-4 else number(p, 2)
