"""A network on the page, in links and in exports."""

from dataclasses import replace

import numpy as np
import pytest

import core
from tests.arrays import assert_within
from tests.stage import chart, page_of, script_variables
from ui.experiment.experiment import Experiment
from ui.exports.catalogue import EXPORTS, export
from ui.scene.data_sets import built_in
from ui.scene.examples import EXAMPLES, SECTIONS
from ui.scene.points import Points
from ui.scene.scene import Runner
from ui.show.stage import stage_show
from ui.show.wire import encode

SPIRALS, WIGGLE = EXAMPLES["Two spirals"], EXAMPLES["A wiggly curve"]
SMALL = replace(WIGGLE, layers=2, units=3, steps=12)


def held_out_accuracy(shown):
    x, y = np.hsplit(shown.scene.points.table[shown.rows.test], [2])
    return np.mean((shown.problem.predict(shown.run.path[-1], x) > 0) == y[:, 0])


def test_two_spirals_reach_97_percent_on_held_out_points():
    assert (
        sum(
            held_out_accuracy(Experiment(replace(SPIRALS, draw=seed, seed=seed))) >= 0.97
            for seed in range(10)
        )
        >= 9
    )


@pytest.mark.parametrize("name", SECTIONS["Neural networks"])
def test_an_example_is_learnt_and_says_only_what_was_seen(name):
    scene = EXAMPLES[name]
    page = page_of(scene)
    (runner,) = page.show["runners"]
    assert [each["id"] for each in page.show["charts"]] == ["fit", "network", "surface", "loss"]
    assert runner["verdict"].startswith("Trained for 500 steps: the loss goes from")
    assert page.show["loss"]["best"] is None
    assert "% of the path" in chart(page.show, "surface")["caption"]
    if scene.test:
        accuracy = held_out_accuracy(page.session.experiment())
        assert runner["scores"]["test"][-1] == pytest.approx(accuracy)
        assert accuracy >= 0.95
    else:
        assert runner["scores"]["training"][-1] < 0.1
    for panel in ("rule", "axes", "points"):
        assert page.set("view.panel", panel)["details"]["open"] == panel


def test_it_is_chosen_from_the_fit_view_and_new_weights_can_be_undone():
    page = page_of(EXAMPLES["Enzyme kinetics"])
    first = page.set("kind", "network")
    assert (first["mode"], first["modes"], first["runners"][0]["name"]) == ("descent", False, "Adam")
    second = page.send(chart(first, "network")["switches"][0]["gesture"])
    assert second["runners"][0]["losses"][0] != first["runners"][0]["losses"][0]
    page.reload()
    assert np.array_equal(page.show["runners"][0]["losses"], second["runners"][0]["losses"])
    assert np.array_equal(page.send({"type": "undo"})["runners"][0]["losses"], first["runners"][0]["losses"])


def test_a_dragged_point_is_followed_by_the_whole_run():
    page = page_of(WIGGLE)
    drag = {"type": "point", "row": 3, "at": [0.5, 1.5], "drag": "a", "dragging": True, "whole": True}
    during = page.send(drag)["runners"][0]
    after = page.send({"type": "release"})["runners"][0]
    assert [w[-1] for w in during["weights"]] == [w[-1] for w in after["weights"]]
    assert len(after["kept"]) == 501


@pytest.mark.parametrize(
    "scene",
    [
        replace(SPIRALS, layers=3, units=16, activation="relu", steps=20_000),
        replace(SPIRALS, layers=1, units=2, steps=20_000, runners=(Runner(), Runner(core.Momentum()))),
    ],
)
def test_a_reply_stays_under_a_megabyte(scene):
    assert len(encode(stage_show(Experiment(scene)))) < 1e6


def test_limits_are_named():
    x = np.arange(10_001.0)
    assert (
        "limited to 10,000 points"
        in stage_show(Experiment(replace(SMALL, points=Points.of(np.c_[x, x]))))["fault"]
    )
    large = replace(SPIRALS, units=16, runners=(Runner(core.Newton()),))
    assert "at most 256 weights, and this network has 337" in page_of(large).show["fault"]


def test_a_step_that_is_too_large_is_cured():
    page = page_of(replace(SMALL, runners=(Runner(core.GradientDescent(1e3)),)).viewed(panel="axes"))
    assert page.show["runners"][0]["ending"] == "diverged"
    assert page.send({"type": "cure", "take": page.show["take"]})["runners"][0]["ending"] == "trained"


def test_dead_units_are_counted():
    scene = replace(WIGGLE, layers=2, activation="relu", runners=(Runner(core.Adam(0.5)),), steps=60)
    shown = Experiment(scene)
    a, dead = (shown.problem.x - shown.problem.x.mean()) / shown.problem.x.std(), 0
    for matrix in (shown.run.path[-1][:16].reshape(8, 2), shown.run.path[-1][16:88].reshape(8, 9)):
        a = np.maximum(a @ matrix[:, :-1].T + matrix[:, -1], 0)
        dead += np.sum(a.max(axis=0) == 0)
    assert f"At the end, {dead} of the 16 units are dead" in " ".join(page_of(scene).show["remarks"])


def with_bars():
    x = np.linspace(1, 5, 12)
    return Points.of(np.c_[x, np.exp(np.sin(x)), x / 10], ("x", "y", "error")).picked(x=(0,), y=1, sigma=2)


SCENES = {
    key: replace(SMALL, runners=(Runner(kind()),), steps=4) for key, kind in core.OPTIMIZERS.items()
} | {
    "batches": replace(SMALL, ridge=0.01, runners=(Runner(core.Adam(), 7, "cosine"),), loss=core.Huber()),
    "classes": replace(SPIRALS, activation="relu"),
    "bars": replace(
        SMALL,
        points=with_bars(),
        log_y=True,
        activation="sigmoid",
        runners=(Runner(core.ConjugateGradient()),),
        steps=3,
    ),
    "two inputs": replace(SMALL, points=built_in("fruit"), loss=core.Poisson(), test=0.3),
    "groups": replace(SMALL, points=built_in("penguins").picked(x=(0, 3, 4), group=2), grouping="offset"),
    "race": replace(SMALL, runners=(Runner(), Runner(core.Adam()))).viewed(apart=True),
    "3D": SMALL.viewed(relief=True, panel="axes"),
    "no steps": replace(SMALL, steps=0).viewed(panel="axes"),
}


@pytest.mark.parametrize("name", SCENES)
def test_the_script_repeats_the_run_and_every_export_is_made(name):
    page = page_of(SCENES[name])
    shown = Experiment(SCENES[name], page.session.memo)
    assert "fault" not in page.show
    assert all(b"".join(export(shown, key)[1]) for key in ("path", "predictions", "scene"))
    assert EXPORTS["page"].applies(shown)
    assert_within(script_variables(shown)["path"], shown.run.path, 1e-9)
