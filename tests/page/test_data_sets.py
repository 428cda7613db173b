"""The built-in data sets show what they are famous for."""

import numpy as np
import pytest
from pytest import approx

from ui.scene.examples import EXAMPLES


@pytest.mark.parametrize("name", ["I", "II", "III", "IV"])
def test_anscombes_sets_share_their_summary(name):
    x, y = EXAMPLES[f"Anscombe's quartet: {name}"].points.table.T
    assert (len(x), x.mean(), x.var(ddof=1)) == approx((11, 9, 11))
    summary = y.mean(), y.var(ddof=1), np.corrcoef(x, y)[0, 1], *np.polyfit(x, y, 1)
    assert summary == approx((7.5, 4.125, 0.816, 0.5, 3), abs=0.003)


def test_longer_bills_are_shallower_overall_and_deeper_in_every_species():
    points = EXAMPLES["Penguins' bills (Simpson's paradox)"].points.picked(group=2)
    assert np.polyfit(*points.table.T, 1)[0] < 0
    assert [np.polyfit(*points.table[points.groups == at].T, 1)[0] > 0 for at in range(3)] == [True] * 3
