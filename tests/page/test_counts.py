"""Counts, counts out of totals and a loss of one's own, through both views, links and every export."""

import csv
import io
from dataclasses import dataclass

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx

import core
from core.inference.noise import DispersedNoise
from tests.csv_files import csv_of
from tests.stage import script_variables, setting, uploaded
from ui.exports.catalogue import EXPORTS
from ui.links.picks import only_what_is_used
from ui.show.results import results

DOSES, TOTALS = np.array([1, 2, 3, 4, 6, 8, 12, 16.0]), np.array([20, 20, 25, 40, 20, 20, 30, 10])
DEAD, COUNTS = np.array([1, 4, 8, 19, 14, 16, 27, 10]), np.array([31, 20, 15, 13, 4, 3, 0, 0])


def page_with(y, loss, **settings):
    table = csv_of(["dose", "animals", "seen"], DOSES, TOTALS, y)
    values = {"pick.x": [0], "pick.y": 2, "loss": loss} | settings
    return uploaded(
        table, *(setting({field: value}) for field, value in values.items()), query="view.mode=fit&v=3"
    )


def result_of(page):
    return results(page.session.experiment()).fits[0]


def check_everywhere(page, fitted):
    """Each tab and export works, a reload keeps the scene, and the predictions and the script are right."""
    scene = page.session.scene
    page.reload()
    assert page.session.scene == scene
    assert only_what_is_used(scene).points.table == approx(scene.points.table)
    for mode in "fit", "descent":
        details = page.set("view.mode", mode)["details"]
        for tab, _ in details["tabs"] + details["parts"]:
            assert "fault" not in page.set("view.panel", tab)
    usual = EXPORTS.keys() - {"scene", "unknowns", "regions"}
    assert all(page.exported(key) for key in usual if EXPORTS[key].parts)
    header, *rows = csv.reader(io.StringIO(page.exported("predictions")))
    assert [float(row[header.index("residual") - 1]) for row in rows] == approx(fitted, rel=1e-6)
    for optimizer in "gd", "lm", "newton":
        page.set("runner", optimizer)
        experiment = page.session.experiment()
        assert script_variables(experiment)["path"] == approx(experiment.run.path, abs=1e-6)
        assert optimizer == "gd" or experiment.run.outcome == "converged"


@pytest.mark.parametrize("formula", [False, True])
def test_dead_out_of_totals_give_an_ld50(formula):
    model = {"model": "1/(1 + (m/x)^h)"} if formula else {"basis": "terms", "basis.formulas": "ln(dose)"}
    page = page_with(DEAD, "logistic", **model)
    assert "totals" in str(page.show["fault"])
    page.set("pick.totals", 1)
    counts = np.column_stack([DEAD, TOTALS - DEAD])
    peer = sm.GLM(counts, sm.add_constant(np.log(DOSES)), sm.families.Binomial()).fit()
    result = result_of(page)
    (dose,) = (each for each in result.derived if each.name == "LD50")
    assert (
        dose.low < dose.value == approx(np.exp(-peer.params[0] / peer.params[1])) and dose.value < dose.high
    )
    assert result.equation.startswith("seen / animals = " if formula else "log-odds of seen / animals = ")
    assert {each.key: each.value for each in result.figures}["deviance"] == approx(peer.deviance)
    check_everywhere(page, peer.fittedvalues)


def test_totals_survive_edits_and_go_with_their_loss():
    page = page_with(DEAD, "squared", **{"pick.totals": 1, "view.editing": True})
    assert page.session.scene.loss == core.Logistic()
    page.send({"type": "point", "row": 3, "at": [4, 0.61]}, {"type": "point", "row": 8, "at": [17, 1.2]})
    points = page.session.scene.points
    assert (points.values(2)[[3, 8]].tolist(), points.totals[8]) == ([24, 10], 10)
    assert "fault" not in page.set("test", 0.25)
    page.set("loss", "huber")
    assert page.session.scene.points.totals is None and "fault" not in page.show
    page.send({"type": "undo"})
    assert page.session.scene.points.totals is not None


@pytest.mark.parametrize("formula", [False, True])
def test_counts_are_fitted_by_their_mean(formula):
    page = page_with(COUNTS, "poisson", **({"model": "A*exp(-x/tau)"} if formula else {}))
    peer = sm.GLM(COUNTS, sm.add_constant(DOSES), sm.families.Poisson()).fit()
    written = "A*exp(-x/tau)" if formula else f"{np.exp(peer.params[0]):.5g} exp(−{-peer.params[1]:.5g} dose)"
    assert result_of(page).equation == f"seen = {written}"
    check_everywhere(page, peer.fittedvalues)


@pytest.mark.parametrize("formula", [False, True])
@pytest.mark.parametrize("scale", [1.0, None], ids=["exponential", "gamma"])
def test_a_new_loss_is_one_short_class(monkeypatch, formula, scale):
    monkeypatch.setitem(core.LOSSES, "waits", None)  # So that it is taken out again.

    @dataclass(frozen=True)
    class Gamma(core.Loss):
        key, name, idea, link = "waits", "Gamma", "For waiting times.", "exp"
        if scale is None:
            noise = DispersedNoise()

        def value(self, output, y):
            return output + y * np.exp(-output)

        def slope(self, output, y):
            return 1 - y * np.exp(-output)

        def curvature(self, output, y):
            return y * np.exp(-output)

    waits = np.array([9.1, 3.2, 7.5, 1.1, 2.9, 0.4, 0.9, 0.05])
    page = page_with(waits, "waits", **({"model": "exp(a + b*x)"} if formula else {}))
    peer = sm.GLM(waits, sm.add_constant(DOSES), sm.families.Gamma(sm.families.links.Log()))
    peer, fit = peer.fit(scale=scale, tol=1e-14, use_t=not scale), page.session.experiment().fit
    assert fit.coefficients == approx(peer.params, rel=1e-6)
    assert fit.standard_errors == approx(peer.bse, rel=1e-6)
    assert fit.p_values == approx(peer.pvalues, rel=1e-5)
    assert (fit.deviance, fit.dispersion) == approx((peer.deviance, peer.pearson_chi2 / 6))
    assert fit.aic == approx(peer.aic) if scale else fit.why_not("aic")
    assert fit.mean_absolute_error == approx(np.abs(peer.resid_response).mean())
    assert fit.r_squared == approx(1 - np.mean(peer.resid_response**2) / waits.var())
    phi, critical = sm.add_constant(DOSES), (peer.conf_int()[0, 1] - peer.params[0]) / peer.bse[0]
    margin = critical * np.sqrt(np.diag(phi @ peer.cov_params() @ phi.T))
    assert fit.bands(DOSES)[0] == approx(peer.fittedvalues * np.exp([-margin, margin]), rel=1e-6)
    (found,) = fit.inverse(peer.fittedvalues[3])
    assert found.x == approx(4)
    assert [fit.bands(found.low)[0][0], fit.bands(found.high)[0][1]] == approx([peer.fittedvalues[3]] * 2)
    if formula:  # A profile's end raises the deviance by t² dispersions.
        held = sm.GLM(waits, np.ones(8), peer.family, offset=fit["b"].high * DOSES).fit(tol=1e-14)
        assert (held.deviance - peer.deviance) / peer.scale == approx(critical**2, rel=1e-4)
    assert "exp(" in result_of(page).equation and "loss=waits" in page.address
    check_everywhere(page, peer.fittedvalues)
