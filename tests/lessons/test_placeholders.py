"""Placeholders, against numbers worked out by hand from the six prices."""

import re
from dataclasses import replace

import numpy as np
import pytest

from core import GradientDescent, Newton
from tests.harness import ROOT
from tests.stage import number
from ui.experiment.experiment import Experiment
from ui.lessons import LESSONS
from ui.lessons.placeholders import PLACEHOLDERS, filled
from ui.lessons.scenes import BOWL, run_by
from ui.scene.points import NO_POINTS
from ui.scene.scene import Scene

X, Y = np.arange(6), np.array([0, 17, 45, 55, 85, 99])
ONE_STEP = Experiment(run_by(replace(BOWL, steps=1), GradientDescent(0.01), Newton()))
REACHED, BEST = 10 + 0.01 * X @ (Y - 10 * X), X @ Y / (X @ X)


def loss(slope):
    return ((Y - slope * X) ** 2).sum() / 2


@pytest.mark.parametrize(
    ("typed", "value"),
    {
        "{step_size}": 0.01,
        "{weights}": REACHED,
        "{weights 2}": BEST,
        "{start_loss}": loss(10),
        "{loss}": loss(REACHED),
        "{pass_loss}": loss(REACHED),
        "{best_loss}": loss(BEST),
        "{best_weights}": BEST,
        "{stride 1}": round(REACHED - 10, 1),
        "{zeros}": 0,
        "{prediction -2.5}": -2.5 * BEST,
        "{slope_error 19}": 2 * loss(19),
        "{training_error}": (2 * loss(BEST) / 6) ** 0.5,
        "{r_squared}": 1 - loss(BEST) / loss(0),
        "{curvature}": X @ X,
        "{limit}": 2 / (X @ X),
        "{best_step}": 1 / (X @ X),
        "{elongation}": 1,
    }.items(),
)
def test_a_placeholder_quotes_the_run(typed, value):
    text, faults = filled(typed, ONE_STEP)
    assert not faults
    assert number(text) == pytest.approx(value, rel=5e-3)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("{stpes}", "no such placeholder"),
        ("{step size}", "no such placeholder"),
        ("{steps 3}", "has 2 runners"),
        ("{steps 0}", "has 2 runners"),
        ("{steps 1.2.3}", "not a number"),
        ("{limit 2}", "takes no number"),
        ("{stride 2}", "this run has 1"),
        ("{step_size 2}", "no such number"),
        ("{test_error}", "needs a test share"),
        ("{prediction}", "needs an x"),
    ],
)
def test_one_that_cannot_be_filled_stays_and_is_explained(typed, reason):
    text, (fault,) = filled(f"{typed} {typed} in {{steps}}", ONE_STEP)
    assert text == f"{typed} {typed} in 1 step"
    assert fault.startswith(typed)
    assert reason in fault


@pytest.mark.parametrize("text", ["{1, 2}", "{}", "} {", "{steps.__class__}", "{0!r:>99}", "%s <b>$x$</b>"])
def test_other_text_stays_as_it_is(text):
    assert filled(text, ONE_STEP) == (text, ())


def test_doubled_braces_stand_for_themselves():
    assert filled("{{steps}} is {steps}", ONE_STEP) == ("{steps} is 1 step", ())


@pytest.mark.parametrize("lesson", [*LESSONS, None])
def test_each_gives_a_value_or_a_message_on_any_scene(beat, lesson):
    shown = beat(lesson, len(LESSONS[lesson].beats)).shown if lesson else Experiment(Scene(NO_POINTS))
    for name in PLACEHOLDERS:
        for typed in (f"{{{name}}}", f"{{{name} 1}}", f"{{{name} {'9' * 400}}}"):
            text, faults = filled(typed, shown)
            assert (text == typed) == bool(faults)
            assert not re.search("nan|undefined|∞", text)


def test_the_manual_lists_every_placeholder():
    manual = (ROOT / "docs" / "teaching.md").read_text("utf-8")
    assert set(re.findall(r"`\{([a-z_]+)[ \d]*\}`", manual)) == set(PLACEHOLDERS)
