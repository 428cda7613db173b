"""What the Share dialog offers: a link, its QR code, an embed snippet, and files."""

import html
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from urllib.parse import urlencode

import numpy as np
import segno

from core import InputError
from ui import links
from ui.experiment.experiment import Experiment
from ui.exports import page, script, tables
from ui.lessons.lesson import Place
from ui.session.address import query_of
from ui.show.controls import control
from ui.show.figures.chart import Spec
from ui.show.figures.sweeps import measured_steps
from ui.text.counts import counted

_FRAME = 'title="Fitscape" width="100%" height="680" style="border:0" allow="fullscreen"'
_LONGEST_QR = 850
"""A longer link makes a code too fine to scan across a lecture hall."""


@dataclass(frozen=True)
class ShareRequest:
    base: str
    """The page's address as the browser sees it, which a server behind a proxy or in a frame cannot know."""
    step: int
    paused: bool
    with_rows: bool


_FILES: dict[str, tuple[str, str, Callable[[Experiment], bytes]]] = {
    "scene": (
        "Scene file",
        f"scene{links.SCENE_SUFFIX}",
        lambda experiment: links.scene_to_file(experiment.scene),
    ),
    "page": ("Offline page (HTML)", "fitscape.html", page.offline_page),
    "script": ("numpy script", "descent.py", lambda experiment: script.numpy_script(experiment).encode()),
    "points": ("Points (CSV)", tables.POINTS_FILE, tables.points_csv),
    "predictions": ("Predictions (CSV)", "predictions.csv", tables.predictions_csv),
    "path": ("Path (CSV)", "path.csv", tables.path_csv),
}


def export(experiment: Experiment, kind: str) -> tuple[str, Iterable[bytes]]:
    """A file's name and its parts."""
    if kind not in _FILES:
        raise InputError("There is no such export.")
    _, name, make = _FILES[kind]
    return name, [make(experiment)]


def _challenge_note(experiment: Experiment) -> str:
    """Whether a challenge on the step size can be met."""
    scene = experiment.scene
    if not scene.goal or scene.may_change != "step":
        return ""
    if experiment.run.plan.step_size is None:
        return "This optimizer has no step size to change."
    steps = measured_steps(experiment)[1]
    if not np.isfinite(steps).any():
        return "No step size that was tried reaches the minimum."
    fewest = int(steps[np.isfinite(steps)].min())
    hopeless = ", so this may be impossible" * (fewest > min(scene.goal, scene.steps))
    return f"The best step size that was tried takes {counted(fewest, 'step')}{hopeless}."


def share_dialog(experiment: Experiment, place: Place | None, request: ShareRequest, solved: bool) -> Spec:
    scene, points = experiment.scene, experiment.scene.points
    shared = scene.viewed(pause=request.step) if request.paused else scene.viewed(pause=None)

    def link(with_rows: bool) -> str:
        query = query_of(shared, place, with_rows)
        whole = f"{request.base}?{urlencode(query, safe=',:/')}"
        complete = links.holds_points(query) or not scene.uses_points
        return whole if complete and len(whole) < links.MAX_LINK else ""

    url, private = link(request.with_rows), points.uploaded and scene.uses_points
    offer = private and not request.with_rows and bool(link(True))
    if url:
        note = (
            f"This link holds your data: anyone who has it can read those {counted(len(points), 'row')}."
            if private
            else ""
        )
    elif points.awaited:
        note = "There is nothing to share until the points are here."
    elif offer:
        note = "Your uploaded rows are private, so they are in no link until you ask."
    else:
        note = "These points are too many for a link. Send the scene file instead: it holds everything."
    code = segno.make(url, error="L", micro=False).matrix if 0 < len(url) <= _LONGEST_QR else None
    embed = html.escape(url.replace("?", "?embed=true&", 1))
    kinds = [
        kind
        for kind in _FILES
        if (solved or kind in ("scene", "points"))
        and (scene.uses_points or kind not in ("points", "predictions"))
    ]
    return {
        "link": url,
        "note": note,
        "step": request.step,
        "paused": request.paused,
        "offer": f"Copy a link that holds my data ({counted(len(points), 'row')})" if offer else "",
        "qr": code and np.array(code, dtype=np.uint8),
        "embed": url and f'<iframe src="{embed}" {_FRAME}></iframe>',
        "challenge": [control(scene, "goal"), *[control(scene, "may_change")] * bool(scene.goal)],
        "challengeNote": _challenge_note(experiment) if solved else "",
        "files": [[kind, _FILES[kind][0]] for kind in kinds if url or not points.awaited],
    }
