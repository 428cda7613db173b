"""Inputs that trip regression tools, as the page tells them."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import least_squares

import core
from tests.stage import grid, send, session_of
from ui.experiment.experiment import Experiment
from ui.scene import edits
from ui.scene.examples import EXAMPLES, FIRST_VISIT
from ui.scene.points import Points
from ui.scene.scene import Runner, Scene
from ui.session.reply import whole_show
from ui.session.session import Session
from ui.show.advice import advise

LARGE_X = [1000, 1500, 2000, 2500]


def scene_of(*columns, names=("x", "y"), step=None, **settings):
    runners = settings.pop("runners", (Runner(core.GradientDescent(step)),))
    return Scene(Points.of(np.column_stack(columns), names), runners=runners, **settings)


def unsent(scene):
    """Before it is encoded, so its charts still have their layers."""
    return whole_show(session_of(scene))


def tab_text(scene, panel="result"):
    return json.dumps(
        unsent(scene.viewed(mode="fit", panel=panel))["details"], default=lambda _: "", ensure_ascii=False
    )


def figures(scene):
    show = unsent(scene.viewed(mode="fit", panel="result", statistics=True, all_digits=True))
    return {name: cells["Value"] for name, cells in grid(show, "Quality of the fit").items()}


def verdict(scene):
    return unsent(scene)["runners"][0]["verdict"]


def test_large_x():
    scene = scene_of(LARGE_X, [200, 290, 410, 500])
    assert verdict(scene).startswith("Converged")
    assert unsent(scene)["equation"]["exact"] == pytest.approx([-7, 0.204])
    raw = scene_of(LARGE_X, [200, 290, 410, 500], step=0.01, standardize=False)
    assert verdict(raw) == "Diverged: step 0.01 is above this data's limit of 5.926e-7."


def test_a_tiny_step_is_not_finished_and_the_cure_works():
    scene = scene_of(LARGE_X, [500, 410, 290, 200], step=1e-7, standardize=False, steps=10_000)
    assert verdict(scene).startswith("Unfinished after 10,000 steps: the weights are still 710")
    for _ in range(2):
        scene = getattr(advise(Experiment(scene)), "cured", None) or scene
    assert verdict(scene).startswith("Converged")


def test_more_rows_lower_the_limit_of_a_summed_loss():
    def limit(copies, average):
        scene = scene_of([1, 2, 3] * copies, [3, 5, 7] * copies, standardize=False, average=average)
        return unsent(scene)["stepSize"]["marks"][1]["text"]

    assert (limit(1, False), limit(10, False)) == ("0.1202", "0.01202")
    assert limit(1, True) == limit(10, True)


def test_years_as_x():
    years = np.arange(2015, 2025)
    scene = scene_of(years, (years - 2020.0) ** 5, basis=core.Polynomial(5)).viewed(predict=(2025,))
    assert "y = 3125" in tab_text(scene)


def test_r_squared_is_named_as_uncentred_or_left_out():
    through_zero = figures(scene_of([1, 2, 3], [11, 10, 12], intercept=False))
    assert float(through_zero["R² (uncentred)"]) == pytest.approx(67**2 / 14 / 365)
    assert figures(scene_of([1, 2, 3], [0.1] * 3)).keys() == {"RMSE", "Points"}


def test_a_repeated_column_is_named():
    scene = scene_of([0, 10, 20, 30], [32, 50, 68, 86], [1, 3, 4, 8], names=("C", "F", "y"))
    (remark,) = unsent(scene)["remarks"]
    assert "C and F" in remark and "not unique" in remark and "rank 2 of 3" in remark
    assert "do not apply" in tab_text(scene)


def test_the_noise_floor_is_explained_and_cured():
    scene = scene_of(
        [-1, 0, 1], [0, 2, 1], standardize=False, runners=(Runner(core.GradientDescent(0.3), batch=1),)
    )
    advice = advise(Experiment(scene))
    assert "noise floor" in advice.sentence
    assert Experiment(advice.cured).run.path[-1] == pytest.approx([1, 0.5], abs=0.01)


@pytest.mark.parametrize(
    ("penalty", "average", "slope"),
    [("lasso", True, 1.8), ("lasso", False, 1.95), ("ridge", True, 5 / 3), ("ridge", False, 40 / 21)],
)
def test_penalty_conventions(penalty, average, slope):
    show = unsent(
        scene_of([-3, -1, 1, 3], [-5, -1, 3, 7], standardize=False, average=average, **{penalty: 1})
    )
    assert show["equation"]["exact"] == pytest.approx([1, slope])
    assert [weights[-1] for weights in show["runners"][0]["weights"]] == pytest.approx([1, slope], abs=1e-4)


def test_an_optimizer_that_cannot_handle_lasso_says_so():
    scene = edits.with_optimizer(scene_of([-3, -1, 1, 3], [-5, -1, 3, 7], lasso=100), "adam")
    assert "does not handle lasso" in verdict(scene)
    assert verdict(advise(Experiment(scene)).cured).startswith("Converged")


@pytest.mark.parametrize(
    ("columns", "basis", "words"),
    [
        (([2], [3]), core.Linear(), "only one point"),
        (([0, 0, 0], [1, 2, 3]), core.Linear(), "no slope can be told"),
        (([1, 2], [3, 5]), core.Polynomial(4), "more weights (5) than points (2)"),
        (([1, 2, 5, 3], [2, 4, np.nan, 6]), core.Linear(), "row 3"),
    ],
)
def test_awkward_points_get_a_picture_and_a_remark(columns, basis, words):
    show = unsent(scene_of(*columns, basis=basis))
    assert words in " ".join([*show["conditions"], *show["remarks"]])
    assert show["runners"][0]["outcome"] == "converged"


def test_a_formula_that_is_undefined_says_where_and_the_points_stay_editable():
    show = unsent(replace(FIRST_VISIT, basis=core.Terms("log(x)"), start=None))
    assert "log(x) is undefined at x = 0" in show["fault"]
    assert show["charts"][0].gesture == {"type": "points"} and len(show["charts"][0].layers[0].x) == 6


@pytest.mark.parametrize("formula", ["y = a*x + b", "a*e^(b*x)", "a*x^b", "a*x"])
def test_a_typed_model_opens_on_its_best_fit_and_its_cure_gets_there(formula):
    scene = edits.changed(FIRST_VISIT, kind="model", model=formula)
    model = Experiment(scene).problem
    best = least_squares(lambda w: model.predict(w, model.x) - model.y, [10, 0.5][: model.size]).x
    low, high = model.geometry.box.T
    assert np.all((low < best) & (best < high)) and model.minimum == pytest.approx(best, rel=1e-3)
    for _ in range(2):
        scene = getattr(advise(Experiment(scene)), "cured", None) or scene
    assert verdict(scene).startswith("Converged")


def test_a_race_of_step_sizes_goes_on_after_standardizing():
    session = Session()
    session.open(edits.with_step_sizes(FIRST_VISIT, [0.001, 0.03]))
    runners = send(session, {"type": "set", "values": {"standardize": True}})["runners"]
    assert [runner["outcome"] for runner in runners][2::2] == ["converged", "diverged"]


def test_rounding_is_not_shown_as_a_result():
    assert figures(scene_of([0, 0, 0], [1, 2, 3]))["R²"] == "0"
    years = np.arange(2015, 2025)
    exact = figures(scene_of(years, (years - 2020.0) ** 5, basis=core.Polynomial(5)))
    assert (exact["R²"], exact["RMSE"]) == ("1", "0")


def test_the_first_scene_zigzags_and_arrives():
    run = Experiment(FIRST_VISIT).run
    turns = np.diff(run.path[:12, 1])
    assert np.all(turns[1:] * turns[:-1] < 0) and abs(turns[10]) > 1
    assert run.outcome == "converged"


def test_the_built_in_examples_give_their_known_answers():
    def exact(name, **changes):
        return Experiment(replace(EXAMPLES[name], **changes)).problem.solve().coefficients

    assert exact("Prices") == pytest.approx([-10 / 21, 709 / 35])
    assert Experiment(EXAMPLES["Two goods"]).run.path[-1] == pytest.approx(
        [1.7218815, 4.24881047, 5.28838946]
    )
    assert Experiment(EXAMPLES["Two goods, one row at a time"]).run.path[-1] == pytest.approx(
        [1.426, 4.281, 5.32], abs=0.01
    )
    for degree, weights in [(0, [0.19]), (1, [0.82, -1.27]), (3, [0.31, 7.99, -25.43, 17.37])]:
        assert exact("Bishop's noisy sine", basis=core.Polynomial(degree)).round(2).tolist() == weights


def test_a_run_on_a_cut_is_never_drawn_as_if_it_had_arrived():
    scene = EXAMPLES["Two goods"].viewed(plane="pair", across=1, up=2)
    chart = unsent(scene)["charts"][1]
    path = next(layer for layer in chart.layers if layer.type == "trail")
    assert not path.arrived and path.gap[-1] == pytest.approx(1.7218815 + 0.310713)
    assert "projection" in chart.caption and "held at the best fit" in chart.caption


def test_a_scene_that_asks_for_too_much_is_cut_short_and_says_so():
    x = np.linspace(0, 1, 500)
    runners = tuple(Runner(core.GradientDescent(size * 1e-9)) for size in range(1, 7))
    show = unsent(scene_of(x, np.sin(9 * x), basis=core.Legendre(63), runners=runners, steps=20_000))
    assert sum(runner["steps"] for runner in show["runners"]) * 64 <= 1_000_000
    assert "the most that one scene may work" in show["runners"][0]["verdict"]


def test_a_new_step_size_reads_no_row_and_redraws_only_what_it_affects():
    session = Session()
    session.open(replace(FIRST_VISIT, runners=(Runner(), Runner(core.Adam()))))
    before = session.experiment()
    runs, chart = before.runs, whole_show(session)["charts"][0]
    send(session, {"type": "typed", "field": "runner.step_size", "text": "0.01"})
    after = session.experiment()
    assert after.problem is before.problem and whole_show(session)["charts"][0].layers[0] is chart.layers[0]
    assert after.runs[1] is runs[1] and after.runs[0].plan.step_size == 0.01
