"""Small pictures of curves, as SVG paths in a box of WIDTH by HEIGHT."""

import numpy as np

from core.numerics.arrays import Array

WIDTH, HEIGHT, _MARGIN = 96, 48, 4

Picture = list[tuple[str, str]]
"""Paths from the back to the front, each after its look in web/styles/cards.css."""


def _pixels(values: Array, ends: Array, length: int) -> Array:
    low, high = ends.min(), ends.max()
    shares = (values - low) / (high - low) if high > low else np.full(len(values), 0.5)
    return np.asarray(np.clip(_MARGIN + shares * (length - 2 * _MARGIN), -length, 2 * length))


@np.errstate(all="ignore")
def _places(x: Array, y: Array, frame: tuple[Array, Array]) -> list[str]:
    across, up = _pixels(x, frame[0], WIDTH), HEIGHT - _pixels(y, frame[1], HEIGHT)
    return [f"{a:.1f} {b:.1f}" for a, b in zip(across, up, strict=True) if np.isfinite(a + b)]


def line(x: Array, y: Array, frame: tuple[Array, Array]) -> str:
    """`frame` holds the x and the y that must be in sight."""
    places = _places(x, y, frame)
    return f"M{'L'.join(places)}" if places else ""


def dots(x: Array, y: Array) -> str:
    """Strokes of no length, which round caps make into dots."""
    return "".join(f"M{place}h0" for place in _places(x, y, (x, y)))


def shape(heights: Array) -> str:
    steps = np.linspace(0, 1, len(heights))
    return line(steps, heights, (steps, heights))
