"""Numbers, dates, counts, lists and a user's own words, as the page writes them."""

import math
import re
from collections.abc import Callable, Collection, Sequence
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

from core.inference.quantities import decimals_for
from core.numerics.arrays import Indices

EPOCH = datetime(1970, 1, 1)
ALL_DIGITS = 15
_MOST_DIGITS = 10
_LONGEST_QUOTE = 60


def number(value: float, digits: int = 3) -> str:
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else "−∞"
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


def stated_test(name: str, freedom: Sequence[int], value: float, p: float) -> str:
    """Such as "F(1, 24) = 3.33, p = 0.08"."""
    chance = "< 0.0001" if p < 1e-4 else f"= {number(p, 2)}"
    return f"{name}({', '.join(f'{each:,}' for each in freedom)}) = {number(value)}, p {chance}"


def cell_text(value: float, is_date: bool = False) -> str:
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


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def joined(words: Sequence[str], total: int) -> str:
    """'a, b and c', or 'a, b and 7 more' where `words` are only the first of `total`."""
    shown = [*words, f"{total - len(words):,} more"] if total > len(words) else words
    return " and ".join(filter(None, (", ".join(shown[:-1]), shown[-1])))


def listed(items: Collection[Any], most: int = 6, spell: Callable[[Any], str] = str) -> str:
    return joined(list(map(spell, islice(items, most - (len(items) > most)))), len(items))


def numbered(noun: str, numbers: Collection[Any]) -> str:
    """'line 3', or 'lines 3, 5 and 8'."""
    return f"{noun}{'s' * (len(numbers) > 1)} {listed(numbers)}"


def row_numbers(rows: Indices) -> str:
    """Rows as the table numbers them."""
    if len(rows) > 12:
        return counted(len(rows), "row")
    return f"row{'s' * (len(rows) > 1)} {listed([f'{row + 1:,}' for row in sorted(rows)], 12)}"


def capitalized(words: str) -> str:
    return words[:1].upper() + words[1:]


def labelled(group: str, words: str) -> str:
    return f"{group}: {words}" if group else words


def quoted(text: str) -> str:
    return f"“{text}”"


def excerpt(*cells: str) -> str:
    """A cell or a row, in quotes and short enough for a sentence."""
    text = ", ".join(filter(None, cells))
    return quoted(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…")
