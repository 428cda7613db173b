"""Links and scene files that are out in the world. A failure here means that they would show something else.

Add to the files in version_1/, but never change what is there.
"""

import hashlib
import json
from pathlib import Path

import pytest

from core import BASES, OPTIMIZERS
from core.losses import LOSSES
from core.samples import Sample
from tests.links.released import close_to, opened
from ui import links
from ui.experiment.experiment import Experiment
from ui.links import version
from ui.scene.scene import Parameter, Runner, Scene, View

FOLDER = Path(__file__).parent / "version_1"
SAMPLES = [json.loads(line) for line in (FOLDER / "runs.jsonl").read_text("utf-8").splitlines()]
FROZEN = [
    (Scene, version.SCENE),
    (View, version.VIEW),
    (Runner, version.RUNNER),
    (Parameter, version.PARAMETER),
    *((LOSSES[key], defaults) for key, defaults in version.LOSSES.items()),
    (Sample, version.SAMPLE),
    *((BASES[key], defaults) for key, defaults in version.BASES.items()),
    *((OPTIMIZERS[key], defaults) for key, defaults in version.OPTIMIZERS.items()),
]


@pytest.mark.parametrize(("kind", "defaults"), FROZEN, ids=[kind.__name__ for kind, _ in FROZEN])
def test_every_setting_has_a_frozen_default(kind, defaults):
    assert defaults.keys() == kind.settings().keys(), (
        "freeze the value under which old links look as they did"
    )
    for name, value in defaults.items():
        assert kind.settings()[name].check(value) == value


def test_a_link_follows_the_frozen_default_and_not_the_pages(monkeypatch):
    monkeypatch.setitem(version.SCENE, "steps", Scene().steps + 1)
    assert links.from_query({"v": "1"}).steps == Scene().steps + 1
    assert links.to_query(Scene())["steps"] == str(Scene().steps)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["opens"][:60])
def test_it_gives_the_run_that_it_always_gave(sample):
    (scene,) = opened(FOLDER, sample["opens"])
    points = scene.points
    digest = hashlib.sha256(
        repr((points.names, points.dates)).encode() + points.table.T.astype("<f8").tobytes()
    )
    assert digest.hexdigest()[:16] == sample["points"]
    assert len(points.blank_rows) or points.fingerprint == sample["points"]
    for run, expected in zip(Experiment(scene).runs, sample["runs"], strict=True):
        assert run.outcome == expected["outcome"]
        # Rounding differs between machines, which can move the step at which a run is judged to arrive.
        assert run.steps == pytest.approx(expected["steps"], abs=2)
        for step, weights in expected["weights"].items():
            assert run.path[int(step)] == close_to(weights)
