"""Opens a recorded link or file, and says what it shows."""

from urllib.parse import parse_qsl

import pytest

from ui import links
from ui.experiment.experiment import Experiment
from ui.lessons.lesson_file import is_lesson_file, lesson_from_file
from ui.lessons.lesson_link import place_from_query


def opened(folder, name):
    """Its scene, or the scenes of its beats."""
    if name.endswith(links.SCENE_SUFFIX):
        data = (folder / name).read_bytes()
        if not is_lesson_file(data):
            return [links.scene_from_file(data)]
        return [beat.scene for beat in lesson_from_file(data).beats]
    query = dict(parse_qsl(name))
    place = place_from_query(query)
    return [beat.scene for beat in place.lesson.beats] if place else [links.from_query(query)]


def _digits(values):
    return [float(f"{value:.10g}") for value in values]


def shown(scene):
    experiment = Experiment(scene)
    seen = {"points": scene.points.fingerprint, "mode": experiment.mode, "pins": len(scene.pins)}
    if experiment.mode == "fit":
        parts = [part for _, part in experiment.by_group] if scene.grouping == "separate" else [experiment]
        return seen | {"fits": [_digits(part.fit.coefficients) for part in parts]}
    runs = [
        {"outcome": run.outcome, "steps": run.steps, "early": _digits(run.path[min(run.steps, 3)])}
        for run in experiment.runs
    ]
    return seen | {"runs": runs}


def close_to(values):
    return pytest.approx(values, abs=1e-6 * max(map(abs, values)))
