"""The claims of local-minima."""

from dataclasses import replace

import numpy as np

from core import Outcome
from core.sweeps import basins


def test_the_start_decides_the_end(beat):
    lucky, stuck = beat("local-minima", 1), beat("local-minima", 2)
    assert replace(stuck.scene, start=lucky.start) == lucky.scene
    assert len(lucky.problem.geometry.minima) >= 3
    assert (lucky.run.outcome, stuck.run.outcome) == (Outcome.CONVERGED, Outcome.LOCAL_MINIMUM)
    assert stuck.run.losses[-1] > 10 * lucky.run.losses[-1]
    assert stuck.answer == "At a worse fit"
    x, y = stuck.scene.points.table.T
    assert np.median(np.abs(stuck.problem.predict(stuck.run.path[-1], x) - y)) > 1


def test_only_a_band_of_starts_leads_to_the_best_fit(beat):
    played = beat("local-minima", 3)
    assert played.scene.view.basins
    starts, reached = basins(played.run.plan, played.problem)
    assert len(np.unique(reached[reached >= 0])) >= 3
    best = [at for at, w in enumerate(played.problem.geometry.minima) if played.problem.geometry.is_best(w)]
    frequencies = starts[np.isin(reached, best)][:, 1]
    assert np.abs(frequencies - played.problem.minimum[1]).max() < 1


def test_ascent_stops_on_the_lower_hill(beat):
    played = beat("local-minima", 4)
    heights = played.problem.sign * played.run.losses
    assert (np.diff(heights) >= 0).all()
    assert played.run.outcome == Outcome.LOCAL_MINIMUM
    assert played.answer == "The lower one"
    assert "a height of 1, though the other peak reaches 2." in played.text
