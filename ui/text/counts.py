"""Counts and lists as a sentence has them."""

from collections.abc import Sequence

from core.numerics.arrays import Indices


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def joined(words: Sequence[str], total: int) -> str:
    """'a, b and c', or 'a, b and 7 more' where `words` are only the first of `total`."""
    shown = [*words, f"{total - len(words):,} more"] if total > len(words) else words
    return " and ".join(filter(None, (", ".join(shown[:-1]), shown[-1])))


def listed(items: list[str], most: int = 6) -> str:
    return joined(items if len(items) <= most else items[: most - 1], len(items))


def row_numbers(rows: Indices) -> str:
    """Rows as the table numbers them."""
    if len(rows) > 12:
        return counted(len(rows), "row")
    return f"row{'s' * (len(rows) > 1)} {listed([f'{row + 1:,}' for row in sorted(rows)], 12)}"
