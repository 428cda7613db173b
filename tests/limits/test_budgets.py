"""Work is bounded, and what a drag leaves for later follows on release."""

from dataclasses import replace

import numpy as np
import pytest

import core
from core.budget import ALLOWED, STAGES, Budget, charge, work_done
from core.descent import follow, plan
from core.samples import Sample
from tests.stage import grid, send
from ui.experiment.budgets import budget_for, past_the_limit, pinned
from ui.experiment.experiment import Experiment
from ui.experiment.memo import Memo
from ui.scene.pick import Computed, computed_place
from ui.scene.points import Points, sampled
from ui.scene.scene import Runner, Scene
from ui.session.session import Session

HELD = {"drag": "one", "dragging": True, "whole": True}


def opened(scene):
    session = Session(scene.viewed(mode="fit"))
    return session, send(session)["answer"]


@pytest.mark.parametrize(("rows", "live"), [(30, True), (100_000, False)])
def test_a_large_fit_follows_on_release(rows, live):
    scene = Scene(sampled(Sample(count=rows)), core.Polynomial(8))
    session, before = opened(scene)
    for degree in (9, 10):
        held = send(session, {"type": "set", "values": {"basis.degree": degree}} | HELD)
    _, after = opened(replace(scene, basis=core.Polynomial(10)))
    assert held["answer"] == (after if live else before) != (before if live else after)
    assert ("when you let go" in held["notice"]) != live
    released = send(session, {"type": "release"})
    assert (released["answer"], released["notice"]) == (after, "")
    assert send(session, {"type": "undo"})["answer"] == before


def test_a_dragged_point_refits_its_own_group_alone():
    x = np.arange(24.0)
    points = Points.of(np.column_stack([x, np.sin(x), x % 3]), ("x", "y", "site")).picked(
        x=(0,), y=1, group=2
    )
    session, _ = opened(Scene(points, grouping="separate"))
    before = grid(send(session))
    fits = [alone.fit for _, alone in session.experiment().by_group]
    held = grid(send(session, {"type": "point", "row": 4, "at": [4, 9]} | HELD))
    kept = [alone.fit is fit for (_, alone), fit in zip(session.experiment().by_group, fits, strict=True)]
    assert kept == [True, False, True]
    assert before != held == grid(send(Session(session.scene))) == grid(send(session, {"type": "release"}))


def test_a_run_ends_where_its_work_runs_out():
    x, y = Sample(count=200).points()
    planned = plan(
        core.Regression(x, y, core.Polynomial(5), loss=core.Huber()), core.SteepestDescent(), steps=60
    )
    whole = follow(planned)
    cut = follow(planned, most_work=whole.work / 2)
    assert 0.3 < cut.work / whole.work <= 0.5
    assert cut.plan.steps == cut.steps < whole.steps
    assert not cut.cut_short
    np.testing.assert_array_equal(cut.path, whole.path[: cut.steps + 1])


def test_work_that_ends_in_a_refusal_is_done_once():
    memo, tries = Memo(), []

    def refuse():
        tries.append(1)
        raise core.InputError("No fit.")

    for _ in range(3):
        with pytest.raises(core.InputError, match="No fit"):
            memo.get("slot", "key", refuse)
    assert len(tries) == 1
    assert memo.get("slot", "another key", lambda: 7) == 7


@pytest.mark.parametrize("loss", [core.Absolute(), core.Huber(), core.Logistic()])
def test_a_minimum_that_takes_too_long_is_refused(loss):
    x, y = Sample(count=3000).points()

    def solved(**limit):
        return core.Regression(
            x, y > 0 if loss.gives_probability else y, core.Legendre(5), loss=loss, **limit
        ).solve()

    np.testing.assert_array_equal(solved(most_work=1e6).coefficients, solved().coefficients)
    with pytest.raises(core.InputError, match="takes too long"):
        solved(most_work=1000)


def test_a_crushing_lasso_on_a_minute_term_does_not_overflow():
    x, y = np.array([0.5, 1.0]), np.array([3.0, 4.0])
    terms = core.Terms("x, 1e-250*x^2")
    crushed = core.Regression(x, y, terms, False, standardize=False, lasso=1e100, loss=core.Absolute())
    assert not crushed.minimum.any()


def test_line_searches_on_a_formula_name_their_limit():
    scene = Scene(sampled(Sample("growth", 1_000_000)), kind="model", model="a*exp(b*x) + c*sin(x)", steps=1)
    assert "fault" not in send(Session(scene))
    race = replace(scene, runners=(Runner(core.SteepestDescent()),) * 6)
    assert "one step of Steepest descent" in send(Session(race))["fault"]


def test_a_job_gets_its_part_of_what_is_left_and_spends_from_the_whole():
    scene = Budget.of("scene")
    sweep = Budget.of("sweep", scene.left)
    charge(1000)
    assert (sweep.total, sweep.spent, scene.spent) == (ALLOWED["sweep"], 1000, 1000)
    charge(scene.left - 0.6 * ALLOWED["sweep"])
    assert Budget.of("sweep", scene.left).total == ALLOWED["sweep"] / 2
    with pytest.raises(core.InputError, match="Too long"):
        scene.require(ALLOWED["sweep"], "Too long.")
    assert Budget.of("sweep", scene.left).total == ALLOWED["sweep"] / 8


@pytest.mark.parametrize("more", [{"loss": core.Huber()}, {"kind": "model", "model": "a*sin(b*x)"}])
def test_what_a_fit_took_does_not_depend_on_what_was_cached(more):
    scene, memo = Scene(sampled(Sample("wave", 500)), core.Legendre(5), **more), Memo()
    for other in (replace(scene, ridge=1.0), replace(scene, standardize=False), scene):
        used = Experiment(other, memo)
        budget_for(used, "sweep")
    assert used.problem.work == Experiment(scene).problem.work > 2000


def test_a_dear_fit_leaves_less_for_its_runs_pins_and_tabs(monkeypatch):
    scene = Scene(sampled(Sample("wave", 3000)), core.Legendre(9), loss=core.Absolute(), steps=20_000)
    scene = replace(scene, pins=(replace(scene, basis=core.Legendre(3)).as_pin(),))

    def allowed():
        descent, fit = Experiment(scene), Experiment(scene.viewed(mode="fit", panel="compare"))
        fitted = len(scene.pins) - len(past_the_limit(fit, pinned(fit)))
        return descent.plan_for(scene.runner).steps, fitted, budget_for(fit, "refits").total

    roomy = allowed()
    monkeypatch.setitem(ALLOWED, "scene", Experiment(scene).problem.work)
    assert all(less < more for less, more in zip(allowed(), roomy, strict=True))


def test_the_stages_of_a_job_stop_together():
    job = Budget(10).in_stages()
    for _ in range(5):
        charge(job.share(0.6).left)
    assert job.spent == STAGES * 10


@pytest.mark.parametrize("pick", [{"rule": "percent", "rule_size": "5"}, {"sigma": 2, "x_sigma": 3}])
def test_error_bars_that_depend_on_the_fit_follow_a_drag(pick):
    x = np.linspace(1, 9, 2000)
    y = (3 + 2 * x) * np.random.default_rng(0).normal(1, 0.05, len(x))
    table = np.column_stack([x, y, 0.5 + 0 * x, 0.1 + 0 * x])
    session, _ = opened(Scene(Points.of(table, ("x", "y", "dy", "dx")).picked(x=(0,), y=1, **pick)))
    before = session.experiment().fit.coefficients
    for height in (20, 30, 40):
        assert not send(session, {"type": "point", "row": 4, "at": [1, height]} | HELD)["notice"]
    held = session.experiment().fit.coefficients
    send(session, {"type": "release"})
    exact = Experiment(session.scene).fit.coefficients
    np.testing.assert_allclose(session.experiment().fit.coefficients, exact, rtol=1e-9)
    assert np.abs(held - exact).max() < 0.1 * np.abs(before - exact).max()


def test_a_dragged_size_leaves_the_path_of_best_weights_until_release():
    session = Session(Scene(sampled(Sample(count=300)), core.Legendre(5), loss=core.Absolute(), ridge=0.02))
    assert "best, by ridge" in str(send(session)["charts"])
    before = work_done()
    send(session, {"type": "set", "values": {"basis.degree": 6}} | HELD)
    assert work_done() - before < 1.5 * ALLOWED["drag"]
    assert "best, by ridge" in str(send(session, {"type": "release"})["charts"])


def test_a_rule_goes_with_groups_and_test_rows():
    x = np.arange(1.0, 41)
    points = Points.of(np.column_stack([x, 5 + x + np.sin(x), x % 2]), ("x", "y", "site"))
    scene = Scene(points.picked(x=(0,), y=1, group=2, rule="1/y"), grouping="offset", test=0.3)
    assert "Test RMSE" in opened(scene)[1]["figure"]


def test_picks_of_a_large_sheet_share_their_computed_columns():
    halved = Computed("half", "c1/2")
    points = sampled(Sample(count=20_000)).picked(computed=(halved,), y=computed_place(0))
    assert points.picked(left_out=(3,)).column(points.pick.y) is points.column(points.pick.y)
    with pytest.raises(core.InputError, match="too much to compute"):
        sampled(Sample(count=400_000)).picked(computed=(halved,) * 12)
