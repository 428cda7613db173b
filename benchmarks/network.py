"""A network: its step beside scikit-learn's, its playback, and its time on the static site."""

import time
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import sklearn
from sklearn.neural_network import MLPClassifier

import core
from benchmarks.results import Result, faster, playback, race
from benchmarks.watching import FRAME_RATE
from tests import harness
from tests.driver import Visitor
from ui.experiment.experiment import Experiment
from ui.scene.examples import EXAMPLES
from ui.show.stage import stage_show
from ui.show.wire import encode

_SPIRALS = EXAMPLES["Two spirals"]
_LARGEST = replace(_SPIRALS, layers=3, units=16, activation="relu")
_UNTIL_ANSWERED = """(button) => new Promise((done) => {
  const [stage, began] = [button.closest("[data-testid=stage]"), performance.now()];
  const answered = () => done((performance.now() - began) / 1000);
  new MutationObserver(answered).observe(stage, { attributeFilter: ["data-take"] });
  button.click();
})"""


def _step() -> Result:
    """The peer has standardized inputs, and no shuffling, penalty, early stop or check that it can skip."""
    problem, steps = Experiment(_SPIRALS).problem, 1000
    x, y, hidden = problem.x, problem.y, (_SPIRALS.units,) * _SPIRALS.layers
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    settings = {"alpha": 0, "batch_size": len(y), "shuffle": False, "n_iter_no_change": steps}
    peer = MLPClassifier(hidden, "tanh", learning_rate_init=0.03, max_iter=steps, random_state=0, **settings)

    def ours() -> None:
        assert (
            core.descend(core.Network(x, y, hidden, loss=core.Logistic()), core.Adam(), steps=steps).steps
            == steps
        )

    with warnings.catch_warnings(action="ignore"), sklearn.config_context(assume_finite=True):
        times = race(ours, lambda: peer.fit(z, y), rounds=7)
    assert peer.n_iter_ == steps
    return faster(
        f"{steps:,} full-batch Adam steps of a network, on two spirals", 2, "scikit-learn's MLP", *times
    )


def _learning() -> Iterator[Result]:
    shows = [stage_show(Experiment(replace(_SPIRALS, draw=seed, seed=seed))) for seed in range(10)]
    count = sum(show["runners"][0]["scores"]["test"][-1] > 0.9699 for show in shows)
    yield "Two spirals: 97% of the test points right", "on 9 of 10 seeds", f"on {count}", count >= 9
    size = len(encode(stage_show(Experiment(replace(_LARGEST, steps=20_000))))) / 1e6
    yield "A reply for the largest network", "under 1 MB", f"{size:.2f} MB", size < 1


def _slider(visitor: Visitor) -> float:
    """The seconds from a move of the step size, with the button held, to the retrained network."""
    page, times = visitor.page, []
    box = page.get_by_role("slider", name="Step size", exact=True).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, level := box["y"] + box["height"] / 2)
    page.mouse.down()
    for move in range(1, 8):
        take, began = visitor.settle().stage.get_attribute("data-take"), time.perf_counter()
        page.mouse.move(box["x"] + box["width"] / 2 - 8 * move, level)
        page.wait_for_function(f"document.querySelector('[data-testid=stage]').dataset.take !== '{take}'")
        times.append(time.perf_counter() - began)
    return median(times)


def _on_the_site(browser: Any, address: str) -> Iterator[Result]:
    with (visitor := Visitor(browser, address)).context:
        visitor.open(EXAMPLES["Palmer penguins"].viewed(pause=0)).press("Examples")
        card = visitor.page.get_by_role("button", name="Two spirals", exact=True)
        seconds = card.evaluate(_UNTIL_ANSWERED)
        yield "Static: two spirals, trained and shown", "at most 1.5 s", f"{seconds:.2f} s", seconds <= 1.5
        seconds = _slider(visitor.to_end())
        yield "Static: a move of a slider, to the retrained spirals", "none", f"{seconds:.2f} s", True


def _playback(browser: Any, address: str) -> Iterator[Result]:
    with browser.new_page() as blank:
        idle = blank.evaluate(FRAME_RATE, 2)
    for what, scene in (("two spirals", _SPIRALS), ("the largest network", _LARGEST)):
        with (visitor := Visitor(browser, address)).context:
            rate = visitor.open(scene.viewed(pause=30)).rest().press("Play").page.evaluate(FRAME_RATE, 3)
            yield playback(f"Playback of {what}", 0.8, rate, idle)


def measure() -> Iterator[Result]:
    yield _step()
    yield from _learning()
    with TemporaryDirectory() as folder, harness.chromium() as browser:
        harness.build_site(Path(folder)).check_returncode()
        with harness.static_server(folder) as address:
            yield from _on_the_site(browser, address)
        with harness.server() as (address, _):
            yield from _playback(browser, address)
