"""Numbers and dates as text."""

import math
import re
from datetime import datetime, timedelta

EPOCH = datetime(1970, 1, 1)


def number(value: float, digits: int = 3) -> str:
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞"
    rounded = float(f"{value:.{digits}g}") + 0.0
    text = f"{rounded:,.0f}" if 10**digits <= abs(rounded) < 1e7 else f"{rounded:.{digits}g}"
    return re.sub(r"e\+?(-?)0*", r"e\1", re.sub("^-", "−", text))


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
