"""A user's cells and line numbers, as a sentence quotes them."""

from collections.abc import Iterable
from itertools import islice

from ui.text.counts import joined

EXAMPLES = 5
LONGEST_QUOTE = 60


def quoted(text: str) -> str:
    return f"“{text}”"


def excerpt(*cells: str) -> str:
    """A cell or a row, in quotes and short enough for a sentence."""
    text = ", ".join(cell for cell in cells if cell)
    return quoted(text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "…")


def listed(items: Iterable[object], count: int) -> str:
    """'a, b and c', or the first few of `count` items and how many more there are."""
    return joined([str(item) for item in islice(items, EXAMPLES)], count)


def numbered(noun: str, numbers: Iterable[object], count: int) -> str:
    """'row 3', or 'rows 3, 5 and 8'."""
    return f"{noun}{'' if count == 1 else 's'} {listed(numbers, count)}"
