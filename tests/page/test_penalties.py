"""A penalty's picture, the posterior's bands and stopping early, on the page."""

from dataclasses import replace

import numpy as np
import pytest

from core import Adam, Gaussian, GradientDescent, Outcome
from tests.stage import Page, page_of, script_variables
from ui.experiment.experiment import Experiment
from ui.lessons import LESSONS
from ui.scene.data_sets import built_in
from ui.scene.scene import Runner, Scene
from ui.show.figures.fit import fit_chart
from ui.show.figures.progress import loss_chart
from ui.show.figures.surface import surface_chart

OVERFITS = LESSONS["cures"].beats[0].scene
NETWORK = replace(OVERFITS, kind="network", units=16, runners=(Runner(Adam(0.05), schedule="cosine"),))


def legend(chart, scene):
    return [name for _, name in chart(Experiment(scene)).legend]


@pytest.mark.parametrize("scene", [OVERFITS, NETWORK])
def test_a_run_stops_at_the_marked_step_in_the_page_a_link_and_the_script(scene, capsys):
    whole = Experiment(scene)
    test = whole.holdout.data
    step = np.argmin([np.sum((whole.problem.predict(w, test.x) - test.y) ** 2) for w in whole.run.path])
    assert f"test lowest at step {step}" in legend(loss_chart, scene)
    page = page_of(scene)
    page.set("stop_early", True)
    assert Page(page.address).show["runners"][0]["verdict"].startswith(f"Stopped early after {step} steps")
    script_variables(page.session.experiment())
    assert float(capsys.readouterr().out.split()[1]) == pytest.approx(whole.run.losses[step])
    assert "early" not in page.send({"type": "undo"})["runners"][0]["verdict"]


def test_stopping_early_does_not_hide_a_step_that_is_too_large():
    scene = replace(OVERFITS, runners=(Runner(GradientDescent(5.0)),))
    assert not loss_chart(Experiment(scene)).switches
    assert Experiment(replace(scene, stop_early=True)).run.outcome == Outcome.DIVERGED


def test_each_picture_is_drawn_only_where_it_applies():
    sine = Scene(built_in("bishop"), Gaussian(6)).viewed(mode="fit", bands=True)
    assert legend(fit_chart, sine) == ["best fit", "95% bands", "true curve"]
    assert {"95% posterior bands", "sampled curves"} <= {*legend(fit_chart, replace(sine, ridge=0.1))}
    assert legend(fit_chart, replace(sine, lasso=0.1)) == ["best fit", "true curve"]
    for kind in ("ridge", "lasso"):
        assert {kind, "data alone", f"best, by {kind}"} <= {*legend(surface_chart, Scene(**{kind: 0.5}))}
    assert "data alone" not in legend(surface_chart, Scene()) + legend(
        surface_chart, replace(NETWORK, ridge=0.1)
    )


def test_the_sine_keeps_its_true_curve_through_edits_and_a_link():
    edited = Scene(built_in("bishop").with_cells(3, 1, [[0.1]]), Gaussian(6)).viewed(mode="fit")
    sent = page_of(edited).session.scene
    assert sent.points.preset is None and "true curve" in legend(fit_chart, sent)
    assert "true curve" not in legend(fit_chart, replace(edited, points=built_in("prices")))
