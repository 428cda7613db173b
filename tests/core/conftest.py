import inspect
from fractions import Fraction

import numpy as np
import pytest

import core
from core.samples import Sample


@pytest.fixture
def prices():
    return np.arange(6.0), np.array([0, 17, 45, 55, 85, 99.0])


@pytest.fixture
def valley(prices):
    """The prices, summed and unstandardized: a narrow bowl."""
    return core.Regression(*prices, standardize=False, average=False)


@pytest.fixture
def waves():
    return core.Model(*Sample("fast-wave").points(), "a*sin(b*x)")


@pytest.fixture
def sight():
    """A built-in landscape by name, with its start."""

    def visit(name):
        found = core.LANDSCAPES[name]
        return core.Landscape(found.formula, found.box, found.ascend), found.start

    return visit


@pytest.fixture
def cloud():
    """Seeded points around a plane, with inputs that are mildly alike."""

    def scatter(inputs=3, rows=40, noise=1.0, seed=0):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=(rows, inputs)) + 0.5 * rng.normal(size=(rows, 1)) + 2
        return x, 1 + x @ rng.normal(size=inputs) + noise * rng.normal(size=rows)

    return scatter


@pytest.fixture
def rational_fit():
    """Least squares with no rounding at all, by elimination on the normal equations."""

    def solve(x, y, degree=1, intercept=True):
        rows = [
            [Fraction(1)] * intercept + [Fraction(v) ** k for v in row for k in range(1, degree + 1)]
            for row in np.reshape(x, (len(y), -1)).tolist()
        ]
        table = np.array([[*row, Fraction(target)] for row, target in zip(rows, y.tolist(), strict=True)])
        whole = table * max(value.denominator for value in table.flat) // 1  # Integers are far quicker.
        system = whole[:, :-1].T @ whole * Fraction(1)
        for j in range(len(system)):
            pivot = system[j] / system[j, j]
            system -= np.outer(system[:, j], pivot)
            system[j] = pivot
        return list(system[:, -1])

    return solve


@pytest.fixture
def differences():
    """The derivative of a function of the weights, by central differences."""

    def derive(function, w, h=1e-6):
        return np.array([(function(w + step) - function(w - step)) / (2 * h) for step in h * np.eye(len(w))])

    return derive


@pytest.fixture
def needs_of():
    """Where the globals of a function and its helpers come from. Exported scripts embed their source."""

    def needs(function):
        codes = [function.__code__, *filter(inspect.iscode, function.__code__.co_consts)]
        names = {name for code in codes for name in code.co_names} & function.__globals__.keys()
        found = set()
        for name in names - {"charge"}:  # A script leaves out the lines that count work.
            value = function.__globals__[name]
            if inspect.isfunction(value):
                found |= needs(value)
            else:
                found.add(value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", name))
        return found

    return needs
