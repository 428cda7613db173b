"""The special functions that a formula may call, on arrays. Exported scripts carry copies of them."""

import math
from typing import Any

import numpy as np


def erf(x: Any) -> Any:
    return np.vectorize(math.erf, otypes=[float])(x)


def erfc(x: Any) -> Any:
    return np.vectorize(math.erfc, otypes=[float])(x)


def gamma(x: Any) -> Any:
    """Infinite where it overflows, and NaN at its poles, 0, -1, -2, ..."""
    is_pole, is_huge = (x <= 0) & (x == np.floor(x)), (x > 171.6) | (np.abs(x) < 1e-308)
    values = np.vectorize(math.gamma, otypes=[float])(np.where(is_pole | is_huge, 1, x))
    return np.where(is_pole, np.nan, np.where(is_huge, np.inf, values))


def digamma(x: Any) -> Any:
    """d/dx ln gamma(x), by its asymptotic series at x + 12, and by reflection for x < 0."""
    right = np.where(x < 0, 1 - x, x)
    far = right + 12
    series = np.polyval([1 / 132, -1 / 240, 1 / 252, -1 / 120, 1 / 12, 0], far**-2.0)
    values = np.log(far) - 0.5 / far - series - sum(1 / (right + k) for k in range(12))
    return values - np.where(x < 0, np.pi / np.tan(np.pi * x), 0)


def trigamma(x: Any) -> Any:
    """The derivative of digamma, found in the same way."""
    right = np.where(x < 0, 1 - x, x)
    far = right + 12
    series = np.polyval([5 / 66, -1 / 30, 1 / 42, -1 / 30, 1 / 6, 1], far**-2.0)
    values = (series + 0.5 / far) / far + sum((right + k) ** -2.0 for k in range(12))
    return np.where(x < 0, (np.pi / np.sin(np.pi * x)) ** 2 - values, values)


def _weideman_series(terms: int) -> tuple[float, tuple[float, ...]]:
    scale = math.sqrt(terms / math.sqrt(2))
    angles = np.arange(1 - 2 * terms, 2 * terms) * np.pi / (2 * terms)
    t = scale * np.tan(angles / 2)
    waves = np.cos(np.outer(np.arange(terms, 0, -1), angles))
    return scale, tuple((waves @ (np.exp(-(t**2)) * (scale**2 + t**2)) / (4 * terms)).tolist())


WEIDEMAN_SERIES = _weideman_series(36)


def complex_voigt(x: Any, sigma: Any, width: Any) -> Any:
    """w(z) / (sigma sqrt(2 pi)) at z = (x + i width) / (sigma sqrt(2)), whatever the signs of the widths.

    Faddeeva's w(z) = exp(-z^2) erfc(-iz) comes from the rational series of Weideman (1994).
    """
    (scale, series), unit = WEIDEMAN_SERIES, np.abs(sigma) * np.sqrt(2)
    iz = 1j * x - np.abs(width)  # Times `unit`, so that sigma may be 0.
    over = 1 / (scale * unit - iz)
    z, terms = (scale * unit + iz) * over, np.array(series)
    if np.size(z) <= 2048:  # Six terms at a time (Paterson and Stockmeyer, 1973) take half as long here.
        square, cube = z * z, z * z * z
        powers = np.array([square * cube, square * square, cube, square, z, np.ones_like(z)])
        terms = (terms.reshape(6, 6) @ powers.reshape(6, -1).view(float)).view(complex).reshape(powers.shape)
        z = cube * cube
    return (2 / np.sqrt(np.pi) * unit * over * np.polyval(terms, z) + 1 / np.pi) * over


def voigt(x: Any, sigma: Any, width: Any) -> Any:
    """A Gaussian of standard deviation sigma, convolved with a Lorentzian of this half-width. Area 1."""
    return complex_voigt(x, sigma, width).real


def voigt_dispersion(x: Any, sigma: Any, width: Any) -> Any:
    return complex_voigt(x, sigma, width).imag
