"""Tables as people save them at the bench, from upload to the answer."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import curve_fit

import core
from tests.stage import grid, uploaded
from ui.show.results import results
from ui.show.suggestions import rank, suggestions

DOSES = 10_000 / 3.0 ** np.arange(8)
EC50S = {"ATX": 40, "BRQ": 200, "CPD": np.inf}


def hill(x, bottom, top, ec50, slope):
    return bottom + (top - bottom) / (1 + (ec50 / x) ** slope)


def opened(*rows):
    return uploaded("\n".join(",".join(map(str, row)) for row in rows))


def plate(seed=1):
    """A row for each replicate. The third drug does nothing."""
    rng = np.random.default_rng(seed)
    means = [(drug, hill(DOSES, 0, 100, ec50, 1)) for drug, ec50 in EC50S.items() for _ in range(3)]
    return [(drug, *rng.normal(mean, 4).round(1)) for drug, mean in means]


def long(rows):
    return [(drug, dose, y) for drug, *ys in rows for dose, y in zip(DOSES, ys, strict=True)]


def values(page):
    return {
        e.name: e for fit in results(page.session.experiment()).fits for e in fit.coefficients + fit.derived
    }


@pytest.mark.parametrize("seed", range(3))
def test_an_inactive_drug_leaves_the_others_their_errors(seed):
    drugs, x, y = map(np.array, zip(*long(plate(seed)), strict=True))
    fit = core.Model(x, y, "dose-response", groups=drugs, shared=["Emax"]).solve()

    def two(x, top, *own):
        return np.r_[hill(x[:24], own[0], top, *own[1:3]), hill(x[24:], own[3], top, *own[4:])]

    best, covariance = curve_fit(two, x[:48], y[:48], [100, 0, 40, 1, 0, 200, 1])
    noise = fit.residual_sd / np.sqrt(np.sum((two(x[:48], *best) - y[:48]) ** 2) / 41)
    for name, at in ("Emax", 0), ("EC50[ATX]", 2), ("EC50[BRQ]", 5):
        assert fit[name].value == pytest.approx(best[at], rel=2e-3)
        assert fit[name].error == pytest.approx(noise * covariance[at, at] ** 0.5, rel=0.02)
        assert fit[name].low < best[at] < fit[name].high
    if not seed:  # Its noise happens to rise, toward an EC50 far past the doses.
        assert fit["EC50[CPD]"].high == np.inf
        return
    assert fit.undetermined == ("CPD",)
    assert not fit.is_approximate()
    assert np.isnan([fit["EC50[CPD]"][2:], fit.derive("EC50[CPD]/EC50[ATX]")[2:]]).all()
    assert np.isnan(fit.bands(1, groups="CPD")).all()
    assert np.isfinite(fit.bands(1, groups="ATX")).all()


@pytest.mark.parametrize(
    ("seed", "ec50s"),
    [
        pytest.param(38, [5, 40, 200, 900, 5e3, 3e4, np.inf, np.inf], id="half have no plateau"),
        pytest.param(4, [100, *[np.inf] * 5], id="most are inactive"),
        pytest.param(0, [100, np.inf, np.inf], id="the levels swapped fit as well"),
        pytest.param(2, [100, 5200, 12, 29, 18e3, 19e3, 5100, 6100, np.inf], id="no pooled fit"),
    ],
)
def test_weak_drugs_do_not_mislead_the_search_for_a_shared_plateau(seed, ec50s):
    drugs, x = np.repeat(range(len(ec50s)), 24), np.tile(DOSES, 3 * len(ec50s))
    true = hill(x, 0, 100, np.take(ec50s, drugs), 1)
    y = np.random.default_rng(seed).normal(true, 4).round(1)
    fit = core.Model(x, y, "dose-response", groups=drugs, shared=["Emax"]).solve()
    assert fit.sse < np.sum((y - true) ** 2)
    assert fit.values_in(0)["Emax"] == pytest.approx(100, abs=5)


@pytest.mark.parametrize("unit", [1, 1e-9])
@pytest.mark.parametrize("seed", range(4))
def test_a_drug_that_is_recorded_as_all_zeros_does_not_swap_the_plateaus(seed, unit):
    drugs, x, rng = np.repeat(range(3), 16), np.tile(DOSES, 6), np.random.default_rng(seed)
    ec50s = 10 ** rng.uniform(0.5, 3, 3)
    y = np.where(drugs == 2, 0, rng.normal(hill(x, 0, 100, ec50s[drugs], 1), 4)) * unit
    fit = core.Model(x, y, "dose-response", groups=drugs, shared=["Emax"]).solve()
    assert fit.values_in(0)["Emax"] / unit == pytest.approx(100, abs=8)


def test_a_long_table_opens_with_a_curve_for_each_drug_and_says_which_is_not_determined():
    page = opened(("drug", "dose", "response"), *long(plate()))
    assert page.session.scene.grouping == "separate"
    rank(experiment := page.session.experiment())
    page.send(suggestions(experiment)["cards"][0]["gesture"])
    assert grid(page.show)["EC50"]["CPD"] == "not determined"
    assert page.session.scene.view.log_across
    page.set("parameter.Emax.shared", True)
    page.set("view.bands", True)
    page.set("view.derived", "potency = 1/EC50")
    page.reload()
    table = grid(page.show)
    for name in "EC50", "log EC50", "potency":
        assert table[name]["CPD"] == "not determined"
        assert " to " in table[name]["ATX"]
    exported = page.exported("results")
    assert "EC50[CPD],," in exported
    assert "CPD is not determined" in exported
    page.send({"type": "inverse", "texts": ["0"]})
    asked = next(block for block in page.show["details"]["blocks"] if block.get("gesture") == "inverse")
    said = [line["text"] for line in asked["answer"] if line["text"].startswith("CPD")]
    assert said == ["CPD: Its curve is not determined, so no x can be read off it."]


def test_doses_across_the_top_need_no_answer():
    page = opened(("Drug", *(f"{dose:.4g}" for dose in DOSES)), *plate())
    points = page.session.scene.points
    assert (points.names[0], points.group_names, len(points)) == ("Dose", tuple(EC50S), 72)


def test_dead_out_of_total_opens_on_the_ld50():
    dose, dead = np.array([5, 10, 20, 40, 80, 160]), np.array([2, 3, 6, 11, 19, 18])
    page = opened(("Dose (mg/kg)", "Total", "Dead"), *zip(dose, [20] * 6, dead, strict=True))
    a, b = sm.GLM(np.c_[dead, 20 - dead], sm.add_constant(np.log(dose)), sm.families.Binomial()).fit().params
    assert values(page)["LD50"].value == pytest.approx(np.exp(-a / b))
    page.upload("line.csv", b"x,y\n1,2\n2,4.1\n3,5.9")
    assert page.session.scene.basis == core.Linear()


@pytest.mark.parametrize("count", [2, 12])
def test_unknowns_may_be_named_in_the_column_of_x(count):
    standards = [(0, 0.08), (250, 0.24), (500, 0.38), (1000, 0.71), (1500, 1.0), (2000, 1.33)]
    page = opened(("Conc", "A562"), *standards, *((f"U{at}", at / 5) for at in range(1, count + 1)))
    slope, intercept = np.polyfit(*np.array(standards).T, 1)
    found = grid(page.show, "Unknowns")
    assert len(found) == count
    assert float(found["U2"]["Conc"].split()[0]) == pytest.approx((0.4 - intercept) / slope, abs=1)
    assert "Colour by" not in repr(page.show)


def test_undo_takes_back_a_derived_value_and_keeps_the_table():
    page = opened(("x", "y"), (1, 2.1), (2, 3.9), (3, 6.2), (4, 8))
    page.set("view.derived", "1/slope")
    page.send({"type": "undo"})
    assert (page.session.scene.view.derived, len(page.session.scene.points)) == (None, 4)


def test_a_value_that_compares_groups_needs_something_shared():
    page = opened(("drug", "dose", "response"), *long(plate()))
    page.set("view.derived", "slope[ATX]/slope[BRQ]")
    assert "needs groups with a shared parameter" in repr(page.show)
