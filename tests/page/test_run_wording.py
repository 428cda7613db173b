"""What is said and shown of a run is borne out by that run."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import core
from core.descent import follow, plan
from core.geometry.nonconvex import Defaults, NonConvex
from core.samples import Sample
from tests.stage import Page, send
from ui.experiment.experiment import Experiment
from ui.scene.examples import EXAMPLES, FIRST_VISIT
from ui.scene.points import Points, sampled
from ui.scene.scene import Runner, Scene
from ui.session.session import Session
from ui.show.advice import advise
from ui.show.figures.progress import loss_chart
from ui.show.verdicts import verdict_on
from ui.text.writing import number

RING = EXAMPLES["A ring around a centre (classes)"]


def landscape(formula, **more):
    return Scene(kind="landscape", landscape=formula, **more)


def typed(session, field, text):
    return send(session, {"type": "typed", "field": field, "text": text})


@pytest.mark.parametrize("optimizer", [core.Momentum(43), core.Momentum(60), core.GradientDescent(100)])
def test_a_step_far_too_large_is_named_where_the_loss_cannot_blow_up(optimizer):
    advice = advise(Experiment(replace(RING, runners=(Runner(optimizer),))))
    assert "too large" in advice.sentence
    assert advice.cured.steps == RING.steps and Experiment(advice.cured).run.excess[-1] < 1e-9


@pytest.mark.parametrize(
    "scene",
    [
        replace(EXAMPLES["Outliers (Huber's loss)"], runners=(Runner(core.GradientDescent(), 1),)),
        Scene(loss=core.Absolute(), runners=(Runner(core.GradientDescent(15)),)),
        landscape("abs(sin(3x))"),
        landscape("sqrt(x^2 + y^2)"),
    ],
)
def test_a_run_that_hops_is_offered_a_decay(scene):
    old = Experiment(scene)
    advice = advise(old)
    assert advice.button.startswith("Decay")
    assert Experiment(advice.cured).run.excess[-1] < old.run.excess[-20:].mean() / 2


@pytest.mark.parametrize("model", [{}, {"kind": "model", "model": "a + b*x"}])
def test_descent_arrives_under_huber_on_an_exact_line_with_an_outlier(model):
    x = np.arange(10.0)
    points = Points.of(np.column_stack([x, 2 * x + 1 + 30 * (x == 6)]), ("x", "y"))
    experiment = Experiment(Scene(points, loss=core.Huber(), steps=1000, **model))
    assert experiment.run.outcome == "converged"
    assert experiment.fit.coefficients == approx([1, 2], abs=0.02)


@pytest.mark.parametrize(
    ("formula", "ascend"), [("x^2 - y^2", False), ("x^3 - 3x + y^2", False), ("x", True)]
)
def test_without_a_lowest_minimum_the_chart_shows_the_height(formula, ascend):
    scene = landscape(formula, start=(2, 1), ascend=ascend)
    chart = loss_chart(Experiment(scene))
    assert chart.title == "Height" and "gap" not in str(chart.layout)
    low, high = chart.layout["yaxis"]["range"]
    assert low < {"x": 2}.get(formula, 3) < high
    assert "gap" in str(loss_chart(Experiment(landscape("x^2 + y^2"))).layout)


def test_lower_ground_is_not_called_a_better_minimum():
    show = send(Session(landscape("x^3 - 3x + y^2", start=(2, 1))))
    assert "the ground is lower elsewhere" in show["runners"][0]["verdict"]
    assert show["loss"]["best"] == approx(-2)


def test_a_landscape_in_x_alone_needs_no_y():
    session = Session(EXAMPLES["Landscape: Himmelblau"])
    typed(session, "landscape", "(x - 1)^2")
    assert (session.scene.box, session.scene.start) == ((-5, 5), (-0.5,))
    typed(session, "box", "-2, 8")
    show = typed(session, "start", "7")
    assert not show["notice"] and show["runners"][0]["losses"][0] == 36
    send(session, {"type": "start", "at": [3, 12]})
    assert (session.scene.box, session.scene.start) == ((-2, 8), (3,))
    assert typed(session, "landscape", "x^2 + y^2")["runners"][0]["outcome"] == "converged"


@pytest.mark.parametrize(
    ("formula", "at"), [("(x - 10)^2", 10), ("-exp(-(x + 20)^2)", -20), ("x - log(x - 30)", 31)]
)
def test_the_range_goes_to_a_new_landscapes_minimum(formula, at):
    session = Session(EXAMPLES["Landscape: Himmelblau"])
    typed(session, "landscape", formula)
    geometry = session.experiment().problem.geometry
    assert geometry.marked[:, 0] == approx([at]) and geometry.box[0] == approx([at - 5, at + 5])


def test_a_released_link_keeps_its_range():
    page = Page("kind=landscape&landscape=(x-10)^2&v=2")
    assert page.session.experiment().problem.geometry.box[0] == approx([-5, 5])


@pytest.mark.parametrize(
    "scene",
    [
        FIRST_VISIT,
        EXAMPLES["A wave to tune"],
        Scene(sampled(Sample("growth")), kind="model", model="a*exp(b*x)", standardize=False),
    ],
)
def test_standardizing_keeps_the_curve_that_a_run_starts_from(scene):
    session = Session(scene)
    first = send(session)["runners"][0]["losses"][0]
    for standardize in (True, False):
        show = send(session, {"type": "set", "values": {"standardize": standardize}})
        assert show["runners"][0]["losses"][0] == approx(first) and session.scene.box == scene.box


@pytest.mark.parametrize(
    ("frequency", "steps", "words"), [(1, 60, "is not known"), (1.9, 60, "is not known"), (1, 1, "gone from")]
)
def test_where_the_best_is_unknown_a_verdict_claims_only_what_was_seen(frequency, steps, words):
    problem = core.Model(*Sample("fast-wave").points(), "a*sin(b*x)")
    start = np.array([1.0, frequency])
    problem.geometry = NonConvex(problem.objective, rise=problem.loss(start), defaults=Defaults(start))
    run = follow(plan(problem, core.BFGS(), start, steps))
    assert problem.minimum is None and run.outcome != "converged"
    written = replace(core.equation.equation(core.Landscape("x")), exact=None)
    assert words in verdict_on(run, written, steps).verdict


def test_an_infinite_number_keeps_its_sign():
    assert [number(float(each)) for each in ("inf", "-inf")] == ["∞", "−∞"]
