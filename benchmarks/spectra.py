"""Seeded spectra whose peaks can be told apart, in all sorts of units, with their true parameters."""

import numpy as np

from benchmarks.laboratory import Case
from core.formula import read_formula
from core.models.peaks import MOST_PEAKS, SHAPES, Peaks


def spectrum(seed: int) -> Case:
    """Neighbours lie at least their mean width apart, and the lowest peak is 5 to 100 times the noise."""
    rng = np.random.default_rng(seed)

    def sizes(low: float, high: float, count: int = 1) -> np.ndarray:
        return np.exp(rng.uniform(np.log(low), np.log(high), count))

    count, baselines = seed % MOST_PEAKS + 1, ["none", "level", "line", "parabola"]
    peaks = Peaks(count, [*SHAPES][seed % len(SHAPES)], baselines[rng.integers(4)])
    (unit,), (tall,) = sizes(1e-3, 1e3), sizes(1e-3, 1e5)
    widths, heights = unit * sizes(1, 4, count), tall * sizes(1, 10, count)
    beside = np.r_[2 * widths[0], (widths[1:] + widths[:-1]) / 2, 2 * widths[-1]]
    *places, span = np.cumsum(beside * sizes(1, 6, count + 1))
    first = span * rng.choice([0, 0.3, 5, -0.5])
    x = first + np.linspace(0, span, int(span / widths.min() * sizes(6, 30)[0]))
    truth = {"sigma": 0.25 * widths.min()}
    for at, (place, width, height) in enumerate(zip(places, widths, heights, strict=True), 1):
        own = {"place": first + place, "width": width, "height": height}
        own |= {"gamma": 0.4 * width, "area": 1.5 * height * width}
        truth |= {f"{name}{at}": value for name, value in own.items()}
    read = read_formula(peaks.formula)
    terms = sum(name in read.parameters for name in ("b0", "b1", "b2"))
    baseline = np.polynomial.Polynomial(tall * rng.normal(0, [10, 3, 3])[: terms or 1], x[[0, -1]]).convert()
    truth |= {f"b{power}": value for power, value in enumerate(baseline.coef)}
    truth = {name: truth[name] for name in read.parameters}
    noise = heights.min() * sizes(0.01, 0.2) * rng.normal(size=len(x))
    return Case(peaks.formula, x, read.node.evaluate(truth | {"x": x}) + noise, truth)
