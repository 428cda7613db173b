import numpy as np


def assert_within(found, expected, distance):
    """As `pytest.approx(expected, abs=distance)`, which takes a second for 300,000 numbers."""
    np.testing.assert_allclose(found, expected, rtol=0, atol=distance, equal_nan=False, strict=True)
