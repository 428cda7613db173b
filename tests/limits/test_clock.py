"""Work is counted where it is done, and a reply stays within its limit whatever the mix."""

import tracemalloc
from contextlib import suppress

import numpy as np
import pytest

import core
from core.budget import ALLOWED, Budget, TooMuchWork, charge, limit
from core.descent import plan
from core.formula import parse
from core.formula.columns import computed
from core.samples import Sample
from tests.limits.costs import open_visit
from tests.limits.extremes import visit
from tests.stage import send, setting
from ui.experiment.memo import Memo
from ui.scene.points import sampled
from ui.scene.scene import Scene
from ui.session.session import Session, now_and_then


def work_of(job):
    budget = Budget()
    job()
    return budget.spent


def test_a_limit_ends_budgets_first_and_then_refuses():
    with limit(1e6):
        budget = Budget.of("scene")
        charge(budget.left)
        assert budget.left == 0 < 1e6 - budget.spent
        with pytest.raises(TooMuchWork, match="few seconds"):
            charge(1e6)
        with limit():
            charge(1e9)
        charge(1000)
    assert Budget.of("scene").left == ALLOWED["scene"]


@pytest.mark.parametrize(("formula", "slow"), [("exp(a*x)", -400.0), ("x^a", 5000.0), ("(a*x)^3", -1.0)])
@np.errstate(all="ignore")
def test_values_that_slow_the_processor_count_for_more(formula, slow):
    node, x = parse(formula, ["a", "x"]), np.linspace(2, 3, 4000)
    usual, extreme = (work_of(lambda a=a: node.evaluate({"a": np.float64(a), "x": x})) for a in (1.5, slow))
    assert extreme > 2 * usual


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(871, id="errors in x, a rule and groups on a long formula"),
        pytest.param(778, id="line searches among gamma functions"),
        pytest.param(685, id="unknowns and folds with errors in x"),
        pytest.param(329, id="bars that overflow as they settle"),
    ],
)
def test_a_visit_stays_within_its_limit(monkeypatch, seed):
    monkeypatch.setitem(ALLOWED, "reply", 2e5)
    monkeypatch.setitem(ALLOWED, "redraw", 1e4)
    visited = visit(seed)
    assert work_of(lambda: open_visit(visited)) < 3e5


def test_what_found_the_work_used_up_is_tried_again_after_a_gesture():
    memo = Memo()
    with limit(10), pytest.raises(TooMuchWork):
        memo.get("slot", None, lambda: charge(1e5))
    with pytest.raises(TooMuchWork):
        memo.get("slot", None, lambda: 7)
    memo.retry()
    assert memo.get("slot", None, lambda: 7) == 7


def test_so_is_what_caught_the_refusal_and_what_was_made_from_that():
    memo = Memo()

    def is_affordable():
        with suppress(core.InputError):
            charge(1e5)
            return True
        return False

    def in_words():
        return memo.get("words", None, lambda: str(memo.get("flag", None, is_affordable)))

    with limit(10):
        assert not memo.get("flag", None, is_affordable)
        assert in_words() == "False"
    memo.retry()
    assert in_words() == "True"


@pytest.mark.parametrize("share", [0, 0.1, 0.5])
def test_a_search_that_the_limit_cuts_short_is_refused_and_not_kept(share):
    x = np.linspace(0, 10, 60)
    y = np.sin(3 * x) + np.sin(7 * x) + np.random.default_rng(0).normal(0, 0.1, 60)
    whole, cut = (core.Model(x, y, "a*sin(b*x) + c*sin(d*x)") for _ in range(2))
    with limit(5e5 + share * whole.work), pytest.raises(TooMuchWork):
        cut.solve()
    assert cut.solve().sse == whole.solve().sse


def test_intervals_that_the_limit_cut_short_are_finished_after_a_gesture():
    x = np.arange(9.0)
    fit, memo = core.Model(x, np.exp(-x / 3) + np.cos(9 * x) / 50, "a*exp(-x/t)").solve(), Memo()

    def low():
        return memo.get("low", fit, lambda: fit.quantities(budget=Budget.of("intervals"))[1].low)

    with limit(4e5):
        assert np.isnan(low())
    memo.retry()
    assert low() == fit["t"].low


def test_the_best_curves_wait_for_a_press_once_the_scene_has_used_the_work():
    session = Session(Scene(sampled(Sample(count=8))).viewed(mode="fit", suggest=True))
    send(session)
    session.work = ALLOWED["reply"]
    blocks = [send(session, {"type": "rank"})["details"]["blocks"][0] for _ in range(2)]
    assert [(each["state"], len(each["cards"])) for each in blocks] == [("outdated", 0), ("ready", 3)]


@pytest.mark.parametrize("changes", [{}, {"steps": 7}], ids=["its own scene", "beside another"])
def test_a_lessons_figures_come_back_once_there_is_work_left(monkeypatch, changes):
    session, opening = Session(), ({"type": "lesson", "name": "momentum"}, setting(changes))
    with monkeypatch.context() as patch:
        patch.setitem(ALLOWED, "reply", 0)
        patch.setitem(ALLOWED, "redraw", 0)
        refused = send(session, *opening)["lesson"]["text"]
    assert "{steps 2}" in refused
    assert send(session, {"type": "release"})["lesson"]["text"] == send(Session(), *opening)["lesson"]["text"]


def test_work_without_progress_of_its_own_still_lets_others_go_first():
    pauses, problem = [], core.Regression(*Sample(count=200_000).points(), core.Fourier(10))
    session = Session()
    session.report = now_and_then(lambda *_: None, lambda: pauses.append(1))
    with session.limited():
        plan(problem, core.GradientDescent(), batch_size=10)
    assert len(pauses) > 2


def test_a_long_computed_column_takes_little_memory():
    x, steps = np.linspace(0, 1, 200_000), "+".join(f"(x>{at / 24})" for at in range(24))
    tracemalloc.start()
    values, _ = computed(steps, {"x": x}, {}, len(x))
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    np.testing.assert_array_equal(values, np.searchsorted(np.arange(24) / 24, x))
    assert most < 8 * x.nbytes


def test_a_faulty_formula_is_refused_again_from_the_cache():
    memo = Memo()
    for _ in range(2):
        with pytest.raises(core.InputError, match="never closed"):
            memo.get("formula", None, lambda: parse("(x", ["x"]))
