"""Links, scene files and lessons of format 2, with what that release showed. Never change version_2/."""

import json
from pathlib import Path

import pytest

from tests.links.released import close_to, opened, shown

FOLDER = Path(__file__).parent / "version_2"
SAMPLES = [json.loads(line) for line in (FOLDER / "runs.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["opens"][-70:])
def test_it_shows_what_it_showed(sample):
    for scene, then in zip(opened(FOLDER, sample["opens"]), sample["scenes"], strict=True):
        now = shown(scene)
        assert (now["points"], now["mode"], now["pins"]) == (then["points"], then["mode"], then["pins"])
        assert now.get("fits", []) == [close_to(fit) for fit in then.get("fits", [])]
        for run, expected in zip(now.get("runs", []), then.get("runs", []), strict=True):
            assert run["outcome"] == expected["outcome"]
            # Rounding differs between machines, which can move the step at which a run is judged to arrive.
            assert run["steps"] == pytest.approx(expected["steps"], abs=2)
            assert run["early"] == close_to(expected["early"])
