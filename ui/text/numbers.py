"""Numbers and dates as text."""

import math
import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from core.inference.quantities import decimals_for

EPOCH = datetime(1970, 1, 1)
ALL_DIGITS = 15
_MOST_DIGITS = 10


def number(value: float, digits: int = 3) -> str:
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞"
    rounded = float(f"{value:.{digits}g}") + 0.0
    text = f"{rounded:,.0f}" if 10**digits <= abs(rounded) < 1e7 else f"{rounded:.{digits}g}"
    return re.sub(r"e\+?(-?)0*", r"e\1", re.sub("^-", "−", text))


def to_error(value: float, error: float) -> str:
    """Rounded at the error's second digit. Zeros up to there are kept, since they were measured too.

    A value that this would turn into 0, or into one digit and zeros, keeps two digits of its own.
    """
    decimals = decimals_for(error)
    if decimals is None or not math.isfinite(value):
        return number(value, 6)
    rounded = round(float(value), decimals) + 0.0  # numpy overflows past 308 decimals.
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


def p_stated(p: float) -> str:
    """As in a sentence: "p = 0.03" or "p < 0.0001"."""
    return "p < 0.0001" if p < 1e-4 else f"p = {number(p, 2)}"


def statistic_stated(name: str, freedom: Sequence[int], value: float) -> str:
    """Such as "F(1, 24) = 3.33"."""
    return f"{name}({', '.join(f'{each:,}' for each in freedom)}) = {number(value)}"


def cell_text(value: float, is_date: bool) -> str:
    """A value as it is typed: blank if missing, and with every digit."""
    if math.isnan(value):
        return ""
    if is_date and -719_162 <= value < 2_932_896:  # The years 1 to 9999.
        return (
            (EPOCH + timedelta(milliseconds=round(value * 86_400_000)))
            .isoformat(" ")
            .removesuffix(" 00:00:00")
        )
    return repr(float(value)).removesuffix(".0")
