"""No link can take a server down. FITSCAPE_WALKS asks for more of the seeded ones."""

import os
import sys

import pytest

from tests.limits.extremes import KNOWN, visit

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps and the meter need Linux")
_GENEROUS_SECONDS = 30
"""Of processor time. The benchmark holds links to about 5, on a machine that it can vouch for."""


@pytest.fixture(scope="module")
def cost_of():
    from tests.limits.costs import meter

    with meter() as measure:
        yield measure


def check(cost, visited):
    assert not cost.error, visited["link"]
    assert cost.megabytes < 300, visited["link"]
    assert cost.seconds < _GENEROUS_SECONDS, visited["link"]


def test_the_meter_sees_a_million_rows(cost_of):
    small, large = (cost_of({"link": f"data=sample&sample.count={n}&v=1"}) for n in (30, 1_000_000))
    assert small.megabytes + 16 < large.megabytes
    assert (small.said, large.said) == ("", "")


@pytest.mark.parametrize("name", KNOWN)
def test_a_link_that_is_known_to_be_heavy(cost_of, name):
    cost = cost_of(KNOWN[name])
    check(cost, KNOWN[name])
    assert not cost.said


@pytest.mark.parametrize("seed", range(3 * int(os.environ.get("FITSCAPE_WALKS", 4))))
def test_an_extreme_link(cost_of, seed):
    visited = visit(seed)
    cost = cost_of(visited)
    check(cost, visited)
    assert "cannot be opened" not in cost.said
