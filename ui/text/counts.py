"""Counts, lists and a user's own words, as a sentence has them."""

from collections.abc import Callable, Collection, Sequence
from itertools import islice
from typing import Any

from core.numerics.arrays import Indices

_LONGEST_QUOTE = 60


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


def quoted(text: str) -> str:
    return f"“{text}”"


def excerpt(*cells: str) -> str:
    """A cell or a row, in quotes and short enough for a sentence."""
    text = ", ".join(filter(None, cells))
    return quoted(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…")
