"""What the Descent view shows, through `reply`."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

import core
from core.losses import LOSSES
from tests.stage import Page, chart, number, send, session_of, shown
from ui.experiment.experiment import Experiment
from ui.scene import edits
from ui.scene.data_sets import built_in
from ui.scene.examples import EXAMPLES, FIRST_VISIT
from ui.scene.fields import value_of
from ui.scene.points import Points
from ui.scene.scene import Runner, Scene
from ui.session.session import Session
from ui.show.formulas import formula_lines


def motions(show, name, kind):
    metas = [trace["meta"] for trace in chart(show, name)["traces"]]
    return [meta for meta in metas if meta.get("motion") == kind]


def typed(field, value, **more):
    return {"type": "typed", "field": field, "text": repr(float(value))} | more


def racing(*runners, scene=FIRST_VISIT):
    return shown(replace(scene, runners=runners))["runners"]


def test_the_first_screen_has_only_the_step_size():
    show = shown(FIRST_VISIT)
    assert show["stepSize"] and show["sliders"] == [] and show["formulas"] is None


@pytest.fixture(scope="module")
def shown_again():
    """In one session, so that a change of runner does not work out the surface again."""
    session = Session()

    def show(scene, *gestures):
        session.open(scene)
        return send(session, *gestures), session.scene

    return show


@pytest.mark.parametrize("key", core.OPTIMIZERS)
def test_every_number_of_a_run_has_a_slider_that_works_from_end_to_end(shown_again, key):
    scene = Scene(built_in("sine"), core.Gaussian(3), loss=core.Huber(), ridge=0.01, steps=5)
    scene = edits.with_optimizer(scene, key)
    sliders = {slider["field"]: slider for slider in shown_again(scene)[0]["sliders"]}
    own = {f"runner.{name}" for name in core.OPTIMIZERS[key].settings()} - {"runner.step_size"}
    batch = {"runner.batch"} if scene.runner.batch else set()
    assert sliders.keys() == own | batch | {"basis.count", "basis.width", "loss.delta", "ridge"}
    for field in sliders if key == "gd" else own | batch:
        for end in (sliders[field]["low"], sliders[field]["high"]):
            show, changed = shown_again(scene, typed(field, end))
            assert value_of(changed, field) == end and not show["notice"] and "fault" not in show
            moved = next(each for each in show["sliders"] if each["field"] == field)
            assert (moved["low"], moved["high"]) == (sliders[field]["low"], sliders[field]["high"])


def test_runners_are_named_by_what_differs():
    def names(*runners):
        return [runner["name"] for runner in racing(*runners)]

    descent = core.GradientDescent(0.01)
    assert names(Runner(descent), Runner(descent, 2)) == ["Full batch", "Batch 2"]
    assert names(Runner(descent, 2), Runner(descent, 2, "cosine")) == ["Constant step", "Cosine"]
    assert names(Runner(descent), Runner(core.GradientDescent(0.03))) == [
        "Smooth, step size 0.01",
        "Zigzag, step size 0.03",
    ]
    assert names(Runner(descent), Runner(core.Newton())) == ["Gradient descent", "Newton's method"]
    assert names(*(Runner(core.Momentum(0.01, beta)) for beta in (0.5, 0.9))) == [
        "Momentum β 0.5",
        "Momentum β 0.9",
    ]


def test_a_race_marks_its_winners():
    slow, newton, conjugate = racing(Runner(), Runner(core.Newton()), Runner(core.ConjugateGradient()))
    assert (newton["steps"], conjugate["steps"]) == (1, 2) and float(conjugate["cost"]) < float(
        newton["cost"]
    )
    assert [runner["wins"] for runner in (slow, newton, conjugate)] == [[], ["fewest steps"], ["least cost"]]
    unfinished = racing(*(Runner(core.GradientDescent(size)) for size in (1e-4, 1e-3, 1)))
    assert [runner["wins"] for runner in unfinished] == [[], ["lowest loss"], []]


def test_each_axis_is_multiplied_by_the_factor_that_is_written():
    show = shown(FIRST_VISIT.viewed(panel="axes"))
    x = np.column_stack([np.ones(6), FIRST_VISIT.points.table[:, 0]])
    factors = 1 - show["stepSize"]["value"] * np.linalg.eigvalsh(x.T @ x)[::-1]
    rows = show["details"]["blocks"][1]["blocks"][0]["rows"]
    for trail, row, factor in zip(motions(show, "axes", "trail"), rows, factors, strict=True):
        errors = trail["coordinates"][1]
        assert errors[1:] / errors[:-1] == pytest.approx(factor)
        assert number(row[2]) == pytest.approx(factor, abs=1e-3)
    assert "flips" in rows[0][3] and "creeps" in rows[1][3]


def test_each_arrow_points_the_way_that_a_step_goes():
    (field,) = motions(shown(FIRST_VISIT.viewed(arrows=True)), "surface", "field")
    places, moves = (
        np.transpose(field["places"]),
        np.transpose(field["toward"]) - np.transpose(field["places"]),
    )
    for place, move in zip(places[::9], moves[::9], strict=True):
        step = np.diff(Experiment(replace(FIRST_VISIT, start=tuple(place), steps=1)).run.path, axis=0)[0]
        assert move / np.linalg.norm(move) == pytest.approx(step / np.linalg.norm(step))


@pytest.mark.parametrize("key", LOSSES)
def test_the_written_loss_and_gradient_are_those_of_the_run(key):
    """The lines are read back as arithmetic."""
    x, y, w = np.array([0.0, 1, 2, 4]), np.array([0.0, 1, 0, 1]), np.array([0.3, -0.6])
    y = y + 2 * (key == "poisson")  # Which spares reading 0·ln 0.
    points = Points.of(np.column_stack([x, y]), ("x", "y"))
    experiment = Experiment(Scene(points, loss=LOSSES[key](), standardize=False, steps=0))
    _, (_, (loss, *where)), (_, (gradient,)), _ = formula_lines(experiment)
    known = {"ŷ": w[0] + w[1] * x, "y": y, "δ": getattr(experiment.problem.row_loss, "delta", 0)}
    known |= {"ln": np.log, "exp": np.exp, "sign": np.sign, "clip": np.clip}

    def value(text):
        text = text.translate(str.maketrans({"ᵢ": "", "−": "-", "·": "*", "²": "**2"}))
        return eval(text.replace("|", "abs(", 1).replace("|", ")"), known)

    known |= {name[0]: value(text) for name, text in (line.split(" = ") for line in where)}
    assert value(loss.removeprefix("L = 1 / n Σᵢ ")).mean() == pytest.approx(experiment.problem.loss(w))
    pull = value(gradient.removeprefix("g = 1 / n Σᵢ ").removesuffix("·(1, xᵢ)"))
    assert [pull.mean(), (pull * x).mean()] == pytest.approx(experiment.problem.gradient(w))


def test_a_landscape_in_x_alone_is_a_curve_with_a_tangent():
    session = session_of(Scene(kind="landscape", landscape="x^4 - 3x^2 + x", start=(2, 0.123)))
    show = send(session, {"type": "start", "at": [-2, 5]})
    (curve, *_), (tangent,) = chart(show, "surface")["traces"], motions(show, "surface", "tangent")
    assert curve["y"] == pytest.approx(np.polyval([1, 0, -3, 1, 0], curve["x"]))
    assert tangent["x"][0] == -2 and tangent["slopes"] == pytest.approx(
        np.polyval([4, 0, -6, 1], tangent["x"])
    )
    assert sorted(mark["shape"] for mark in motions(show, "surface", "mark")) == ["local", "minimum", "start"]
    assert show["equation"]["terms"] == ["x"] and float(show["runners"][0]["distance"]) < 1e-4


@pytest.mark.parametrize("formula", ["x - log(x) + y^2", "x - log(x)"])
def test_an_undefined_start_keeps_the_chart_on_which_to_choose_another(formula):
    session = session_of(
        Scene(kind="landscape", landscape=formula, start=(-1, 1)).viewed(basins=True, relief=True)
    )
    show = send(session)
    assert "Choose another start" in show["fault"] and chart(show, "surface")["gesture"] == {"type": "start"}
    assert send(session, {"type": "start", "at": [2, 1]})["runners"][0]["outcome"] == "converged"


def test_this_step_and_weights_say_what_they_show():
    race = Scene(runners=(Runner(), Runner(core.Adam()))).viewed(focus=1, pause=2)
    words = str(shown(race.viewed(panel="rule"))["details"]["blocks"])
    assert "w holds intercept and slope, standardized" in words
    weights = shown(race.viewed(panel="weights"))
    assert chart(weights, "weights")["title"].endswith("runner 2: Adam")
    assert {trail["runner"] for trail in motions(weights, "weights", "trail")} == {1}


def test_a_challenge_does_not_give_its_answer_away():
    session = session_of(Scene(goal=40, runners=(Runner(core.GradientDescent(2.5)),)).viewed(panel="sweep"))
    show = send(session, {"type": "ladder"})
    assert len(show["runners"]) == 1 and "limit" not in show["runners"][0]["verdict"]
    assert show["stepSize"]["marks"] == [] and show["stepSize"]["unaided"] and not show["advice"]
    assert (
        not {"sweep", "axes"} & {key for key, _ in show["details"]["parts"]} and not show["details"]["blocks"]
    )
    automatic = send(session, {"type": "set", "values": {"runner.step_size": None}})
    assert automatic["runners"][0]["steps"] < 40 and not automatic["challenge"]["solved"]
    assert send(session, typed("runner.step_size", 0.9))["challenge"]["solved"]


def test_a_drag_shows_the_beginning_of_a_long_run_and_the_rest_follows():
    scene = replace(FIRST_VISIT, steps=20_000, runners=(Runner(schedule="cosine"),))
    session = session_of(scene)
    (early,) = send(session, typed("runner.step_size", 1e-5, drag="a", dragging=True))["runners"]
    (whole,) = send(session, {"type": "release"})["runners"]
    assert early["steps"] < 3000 and early["ending"] == "under way" and whole["steps"] == 20_000
    assert np.array_equal(early["losses"], whole["losses"][: early["steps"] + 1])


def test_maps_are_kept_during_a_drag_and_redone_on_release():
    def maps(show):
        return [chart(show, "surface")["traces"][0]["z"], chart(show, "sweep")["traces"][0]["y"]]

    session = session_of(replace(EXAMPLES["A wave to tune"], steps=200).viewed(basins=True, panel="sweep"))
    before = maps(send(session))
    during = maps(send(session, {"type": "point", "row": 3, "at": [1, 9], "drag": "a", "dragging": True}))
    after = maps(send(session, {"type": "release"}))
    for old, held, new in zip(before, during, after, strict=True):
        assert np.array_equal(old, held, equal_nan=True) and not np.array_equal(old, new, equal_nan=True)


def test_a_sweep_of_huge_batches_names_its_limit_and_takes_no_memory():
    tracemalloc.start()
    page = Page(
        "data=sample&sample.count=200000&steps=2&runner=momentum&runner.batch=199999&view.panel=sweep&v=1"
    )
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "batches of at most" in page.show["details"]["blocks"][0]["text"] and peak < 60e6


@pytest.mark.parametrize("key", ["gd", "momentum", "adam"])
@pytest.mark.parametrize("scene", [FIRST_VISIT, Scene(kind="landscape")], ids=["bowl", "landscape"])
def test_the_names_of_small_multiples_are_borne_out(scene, key):
    session = session_of(replace(scene, runners=(Runner(core.OPTIMIZERS[key]()),)))
    charts, runs = send(session, {"type": "ladder"})["charts"], session.experiment().runs
    assert [cell["id"] for cell in charts[4:]] == ["surface5", "loss"]
    for at, (cell, run) in enumerate(zip(charts, runs, strict=False)):
        assert {trace["meta"].get("runner", at) for trace in cell["traces"]} == {at}
        moves = np.diff(run.path[:6], axis=0)
        turns_back = (np.sum(moves[1:] * moves[:-1], axis=1) < 0).any()
        falls = np.diff(run.losses).max() <= 0.011 * run.losses[0]
        borne_out = {
            "Crawl,": falls and run.outcome != "converged",
            "Smooth,": falls,
            "Zigzag,": turns_back and run.outcome != "diverged",
            "Edge,": turns_back and run.outcome != "diverged",
            "Overshoot,": np.diff(run.losses).max() > 0,
            "Diverge,": run.losses[-1] > run.losses[0],
        }
        assert borne_out[cell["title"].split()[1]], cell["title"]


@pytest.mark.parametrize(
    ("old", "tab", "content"),
    [
        ("none", "Outcome", "[]"),
        ("rule", "Formulas", "From step 0 to 1"),
        ("sweep", "Explore", "Steps against step size"),
        ("axes", "Explore", "Error along each axis"),
        ("weights", "Explore", "Weights of the run"),
        ("hand", "Explore", "Squared error"),
        ("points", "Explore", "'type': 'points'"),
    ],
)
def test_a_released_link_opens_its_old_tab_in_one_of_three(old, tab, content):
    details = Page(f"view.panel={old}&v=2").show["details"]
    assert [name for _, name in details["tabs"]] == ["Outcome", "Formulas", "Explore"]
    assert dict(details["tabs"])[details["open"]] == tab and content in str(details["blocks"])


def test_a_parameter_too_large_for_descent_is_named_with_a_cure_that_works():
    years = np.arange(2000, 2021)
    y = 50 * np.exp(-0.15 * (years - 2010)) + np.sin(years)  # So a is near 1e132.
    query = {"x": "_".join(map(str, years)), "y": "_".join(map(str, y)), "v": "3", "mode": "descent"}
    query |= {"kind": "model", "model": "a*exp(b*x)", "standardize": "0"}
    page = Page()
    fault = page.send({"type": "address", "query": query})["fault"]
    assert "a is beyond 1e+100" in fault and "Turn on Standardize" in fault
    show = page.send({"type": "set", "values": {"standardize": True}})
    assert show["runners"][0]["verdict"].startswith("Converged")
