"""A dose-response table, from upload to its EC50 and profile interval."""

import numpy as np
import pytest
from scipy import optimize, stats

from tests.csv_files import csv_of
from tests.stage import grid, uploaded

DOSE = np.repeat([0.1, 0.3, 1, 3, 10, 30, 100], 3)
RESPONSE = np.random.default_rng(4).normal(5 + 90 / (1 + 12 / DOSE), 7).round(1)


def refit(ec50):
    """The least squared error at this EC50."""

    def misses(p):
        return p[0] + (p[1] - p[0]) / (1 + (ec50 / DOSE) ** p[2]) - RESPONSE

    return 2 * optimize.least_squares(misses, [5, 95, 1], xtol=1e-13, ftol=1e-13).cost


def test_a_dose_response_table_gives_scipys_ec50_and_profile_interval():
    best = optimize.minimize_scalar(refit, bounds=(3, 50), options={"xatol": 1e-8})
    allowed = best.fun * (1 + stats.f.ppf(0.95, 1, 17) / 17)
    ends = [optimize.brentq(lambda at: refit(at) - allowed, best.x, far) for far in (1, 1000)]

    page = uploaded(csv_of(["Inhibition (%)", "Dose (µM)"], RESPONSE, DOSE))
    page.send({"type": "curve", "name": "dose-response"})
    value, interval, *_ = grid(page.set("view.all_digits", True))["EC50"].values()
    assert list(map(float, [value, *interval.split(" to ")])) == pytest.approx([best.x, *ends], rel=1e-5)
    assert ends[1] - best.x > 2 * (best.x - ends[0])  # No symmetric interval would pass.
