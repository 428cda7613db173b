"""Advice, verdicts and the step-size word, held against the runs that they speak of."""

import random
from dataclasses import replace

import numpy as np
import pytest

import core
from core.losses import Absolute, Huber, Logistic, Squared
from core.sweeps import regime
from tests.stage import scene_at, send
from ui.experiment.experiment import Experiment
from ui.scene import edits
from ui.scene.data_sets import built_in
from ui.scene.examples import EXAMPLES, FIRST_VISIT
from ui.scene.points import Points
from ui.scene.scene import Runner, Scene
from ui.session.session import Session
from ui.show.advice import advise
from ui.show.descent import descent_show

SEPARABLE = Scene(Points.of(np.array([[1, 0], [2, 0], [3, 1], [4.0, 1]]), ("x", "y")), loss=Logistic())


def runner_of(scene):
    return descent_show(Experiment(scene), advised=False)["runners"][scene.view.focus]


def with_step(scene, size):
    return scene.with_runner(scene.runner.tuned(step_size=size))


def random_scene(rng):
    runner = Runner(
        core.OPTIMIZERS[rng.choice(["gd", "gd", "sgd", "momentum", "nesterov", "adam", "steepest"])]()
    )
    scene = Scene(
        built_in(rng.choice(["prices", "sine", "penguins", "co2"])),
        rng.choice([core.Linear(), core.Polynomial(2), core.Polynomial(5)]),
        (runner,),
        loss=rng.choice([Squared(), Squared(), Squared(), Absolute(), Huber()]),
        standardize=rng.random() < 0.6,
        steps=rng.choice([40, 150]),
        **rng.choice([{}, {}, {"lasso": 0.001}, {"ridge": 0.1}]),
    )
    step = Experiment(scene).plan_for(runner).step_size
    return with_step(scene, step * rng.choice([0.01, 1, 1, 30])) if step else scene


@pytest.mark.parametrize("seed", range(3))
def test_every_cure_that_is_offered_helps_and_keeps_the_fit(seed):
    rng, offered = random.Random(seed), 0
    for _ in range(25):
        old = Experiment(random_scene(rng))
        if not (advice := advise(old)) or not advice.cured:
            continue
        offered += 1
        new = Experiment(advice.cured)
        assert new.problem.floor == pytest.approx(old.problem.floor, rel=1e-5, abs=1e-9), advice
        if old.run.outcome == "converged":
            assert new.run.outcome == "converged" and new.run.steps < old.run.steps, advice
        elif new.run.outcome != "converged":
            assert new.run.outcome != "diverged" and new.run.losses[-1] < old.run.losses[-1], advice
    assert offered >= 8


def test_coordinate_descent_is_not_offered_where_it_does_harm():
    scene = scene_at("data=sine&basis=polynomial&basis.degree=5&lasso=0.001&runner=nesterov&v=1")
    harmful = edits.with_optimizer(scene, "coordinate")
    assert Experiment(harmful).run.losses[-1] > Experiment(scene).run.losses[-1]
    advice = advise(Experiment(scene))
    assert "valley" in advice.sentence and advice.cured != harmful


def test_standardizing_is_never_offered_with_a_penalty_since_that_changes_the_fit():
    scene = Scene(built_in("penguins"), standardize=False)
    assert advise(Experiment(scene)).cured.standardize
    assert not advise(Experiment(replace(scene, ridge=1.0))).cured.standardize


def test_a_cure_keeps_the_race():
    sizes = (0.0005, 0.03, 0.04)
    runners = (*(Runner(core.GradientDescent(size)) for size in sizes), Runner(core.Adam()))
    session = Session()
    session.open(replace(FIRST_VISIT, runners=runners).viewed(focus=1))
    show = send(session, {"type": "cure"})
    assert session.scene.standardize and session.scene.view.focus == 1
    assert [runner.optimizer.key for runner in session.scene.runners] == ["gd", "gd", "gd", "adam"]
    assert [runner["outcome"] for runner in show["runners"][1:3]] == ["converged", "diverged"]

    valley = replace(
        EXAMPLES["Bishop's noisy sine"], ridge=1e-6, steps=100, runners=(Runner(), Runner(core.Adam()))
    )
    assert advise(Experiment(valley)).cured.runners[:2] == valley.runners


def test_no_cure_is_tried_during_a_drag():
    assert advise(Experiment(FIRST_VISIT)).cured and advise(Experiment(FIRST_VISIT, dragging=True)) is None


def test_undo_after_mapping_the_basins_removes_the_map():
    session = Session()
    session.open(replace(EXAMPLES["A wave to tune"], start=(2.5, 1)))
    send(session, {"type": "cure"})
    assert session.scene.view.basins
    send(session, {"type": "undo"})
    assert not session.scene.view.basins and session.scene.start == (2.5, 1)


@pytest.mark.parametrize("size", [0.00523, 0.0175, *np.geomspace(2e-4, 0.06, 30).round(5)])
def test_the_word_the_advice_and_the_path_agree(size):
    experiment = Experiment(with_step(FIRST_VISIT, size))
    word, advice = regime(experiment.run.plan), advise(experiment)
    moves = np.diff(experiment.run.path[:6, 1])
    swings = np.all(moves[1:3] * moves[:2] < 0) and abs(moves[2]) > 0.3
    if word in ("zigzag", "edge", "diverge"):
        assert swings
    else:
        assert not (swings and abs(moves[3]) > 1)
    assert (word == "diverge") == (experiment.run.outcome == "diverged")
    if advice and "crawls" in advice.sentence:
        assert word == "crawl"
    if advice and "too large" in advice.sentence:
        assert word in ("edge", "diverge")


def test_a_run_whose_every_digit_is_right_is_not_called_unfinished():
    scene = Scene(steps=28)
    run = Experiment(scene).run
    line = run.plan.problem.coefficients(run.path[-1])
    assert run.outcome == "unfinished" and [f"{value:.5g}" for value in line] == ["-0.47619", "20.257"]
    assert runner_of(scene)["ending"] == "all but converged"
    assert runner_of(replace(scene, steps=5))["ending"] == "unfinished"


def test_a_decayed_stochastic_run_has_settled_only_if_it_is_near():
    scene = Scene(built_in("penguins"), runners=(Runner(core.GradientDescent(), 8, "cosine"),))
    assert runner_of(scene)["ending"] == "settled" and advise(Experiment(scene)) is None
    assert runner_of(replace(scene, standardize=False))["ending"] == "unfinished"


def test_a_fixed_step_hops_about_the_corner_of_absolute_error():
    scene = Scene(loss=Absolute())
    advice, show = advise(Experiment(scene)), descent_show(Experiment(scene))
    assert "corner" in advice.sentence and advice.cured.runner.schedule != "constant"
    assert show["stepSize"]["marks"] == [] and show["stepSize"]["regime"] == ""
    assert runner_of(with_step(scene, 1e16))["outcome"] == "unfinished", "a bounded slope cannot diverge"


@pytest.mark.parametrize("key", ["gd", "bfgs", "newton", "cg", "adam"])
def test_separable_classes_have_no_minimum_until_there_is_a_penalty(key):
    scene = edits.with_optimizer(SEPARABLE, key)
    assert runner_of(scene)["ending"] == "no minimum"
    assert Experiment(advise(Experiment(scene)).cured).problem.minimum is not None


@pytest.mark.parametrize("formula", ["abs(x) + abs(y)", "abs(x - 1) + 3*abs(y + x)", "abs(x)"])
def test_the_automatic_step_moves_down_a_landscape_with_corners(formula):
    run = Experiment(Scene(kind="landscape", landscape=formula, start=(3, 2))).run
    assert run.losses[-20:].max() < 0.25 * run.losses[0]


@pytest.mark.parametrize(("height", "has_minima"), [("x*y", False), ("x^2 - y^2 + y^4", True)])
def test_a_saddle_leads_to_the_basins_only_where_there_is_a_minimum(height, has_minima):
    experiment = Experiment(Scene(kind="landscape", landscape=height, start=(1, 0 if has_minima else 1)))
    assert experiment.run.outcome == core.Outcome.SADDLE
    advice = advise(experiment)
    assert "which minimum" in advice.sentence if has_minima else advice is None
