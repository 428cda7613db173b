"""A value is written to the digits that its error bears out."""

import math

import numpy as np
import pytest

from core.inference.quantities import decimals_for
from ui.text.writing import to_error


def test_a_number_is_rounded_at_its_errors_second_digit():
    errors = [1.093, 305.8, 9.96e-10, 0.5, 40, 0, math.nan]
    assert list(map(decimals_for, errors)) == [1, -1, 10, 2, 0, None, None]


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (20.2571, 1.093, "20.3"),
        (2.0004, 0.012, "2.000"),
        (-5780.83, 305.8, "−5780"),
        (-0.004, 3.3, "−0.004"),
        (92.657, 4e4, "93"),
        (3e-17, 3.3, "0.0"),
        (3.0012e-7, 1.2e-9, "3.001e-7"),
        (6.02e23, 4e20, "6.0200e23"),
        (1.2e23, 3e24, "1.2e23"),
        (1e23, 3e22, "1.00e23"),
        (2.5, 0.0, "2.5"),
        (2.5, 1e-16, "2.5"),
    ],
)
def test_a_value_is_rounded_to_its_error(value, error, text):
    assert to_error(value, error) == text


def test_a_numpy_value_is_rounded_at_an_error_near_the_least_double():
    assert to_error(np.float64(1.2344e-306), 2.5e-308) == "1.234e-306"
