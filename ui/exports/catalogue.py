"""Every export, and where it applies."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from core import InputError
from ui import links
from ui.experiment.curves import best_curves
from ui.experiment.experiment import Experiment
from ui.exports import page, report, script, tables
from ui.exports.names import stem_of
from ui.scene.scene import Scene
from ui.scene.unknowns import unknown_rows
from ui.show.figures.regions import has_regions

_FIT, _DESCENT, _BOTH = ("fit",), ("descent",), ("fit", "descent")


@dataclass(frozen=True)
class Export:
    group: str
    label: str
    help: str
    ending: str
    """The end of the file's name, after the stem that comes from the data."""
    views: tuple[str, ...]
    needs: Callable[[Experiment], object]
    """Raises InputError, with the reason, where there is nothing to export."""
    parts: Callable[[Experiment], Iterable[bytes]] | None
    """Makes the file, or None where the browser draws it. Any InputError comes before the first part."""

    def applies(self, experiment: Experiment) -> bool:
        try:
            return experiment.mode in self.views and self.needs(experiment) is not None
        except InputError:
            return False


def _scene(experiment: Experiment) -> object:
    if experiment.scene.points.awaited and experiment.scene.uses_points:
        raise InputError("There is nothing to save until the points are here.")
    return experiment.scene


def _scene_file(experiment: Experiment) -> list[bytes]:
    scene = experiment.scene
    if not scene.uses_points:  # The sender cannot see the points that wait behind a landscape.
        scene = replace(scene, points=Scene().points, pins=())
    return [links.scene_to_file(scene)]


def _points(experiment: Experiment) -> object:
    if not experiment.scene.uses_points:
        raise InputError("A landscape has no points or predictions. Its path can be exported.")
    if not len(experiment.scene.points):
        raise InputError("There are no points to export.")
    return experiment.scene.points


def _runs(experiment: Experiment) -> object:
    return experiment.runs


def _fit(experiment: Experiment) -> object:
    _points(experiment)
    return best_curves(experiment)


def _unknowns(experiment: Experiment) -> object:
    if not len(unknown_rows(experiment.scene)):
        raise InputError("There are no unknowns: rows with a y and no x.")
    return _fit(experiment)


def _regions(experiment: Experiment) -> object:
    if not (experiment.scene.view.regions and _fit(experiment) and has_regions(experiment)):
        raise InputError("Open Confidence regions under Results first.")
    return experiment.scene


def _answer(experiment: Experiment) -> object:
    """The fit in the Fit view, and the runs in the Descent view."""
    return _fit(experiment) if experiment.mode == "fit" else _runs(experiment)


def _predictions(experiment: Experiment) -> object:
    _points(experiment)
    return _answer(experiment)


EXPORTS = {
    "png": Export(
        group="For a report",
        label="Figure (PNG)",
        help="Sharp enough to print.",
        ending="-fit.png",
        views=_FIT,
        needs=_fit,
        parts=None,
    ),
    "svg": Export(
        group="For a report",
        label="Figure (SVG)",
        help="The same, at any size and open to editing.",
        ending="-fit.svg",
        views=_FIT,
        needs=_fit,
        parts=None,
    ),
    "results": Export(
        group="For a report",
        label="Results (CSV)",
        help="For a spreadsheet, with every digit.",
        ending="-results.csv",
        views=_FIT,
        needs=_fit,
        parts=report.results_csv,
    ),
    "markdown": Export(
        group="For a report",
        label="Results (Markdown)",
        help="Tables, rounded as on the page.",
        ending="-results.md",
        views=_FIT,
        needs=_fit,
        parts=report.results_markdown,
    ),
    "latex": Export(
        group="For a report",
        label="Results (LaTeX)",
        help="The same tables. They need no package.",
        ending="-results.tex",
        views=_FIT,
        needs=_fit,
        parts=report.results_latex,
    ),
    "picture": Export(
        group="For slides",
        label="Picture (PNG)",
        help="The charts at the paused step, or with the whole paths.",
        ending="-descent.png",
        views=_DESCENT,
        needs=_runs,
        parts=None,
    ),
    "clip": Export(
        group="For slides",
        label="Video clip",
        help="The run from its start. It is recorded as it plays.",
        ending="-descent",
        views=_DESCENT,
        needs=_runs,
        parts=None,
    ),
    "points": Export(
        group="Tables",
        label="Points (CSV)",
        help="Every row, with every digit.",
        ending="-points.csv",
        views=_BOTH,
        needs=_points,
        parts=tables.points_csv,
    ),
    "predictions": Export(
        group="Tables",
        label="Predictions (CSV)",
        help="The points with the fitted values and residuals.",
        ending="-predictions.csv",
        views=_BOTH,
        needs=_predictions,
        parts=tables.predictions_csv,
    ),
    "unknowns": Export(
        group="Tables",
        label="Unknowns (CSV)",
        help="The x of each sample that has only a y, with its interval.",
        ending="-unknowns.csv",
        views=_FIT,
        needs=_unknowns,
        parts=tables.unknowns_csv,
    ),
    "regions": Export(
        group="Tables",
        label="Regions (CSV)",
        help="The outlines of the confidence regions and their ellipses.",
        ending="-regions.csv",
        views=_FIT,
        needs=_regions,
        parts=tables.regions_csv,
    ),
    "path": Export(
        group="Tables",
        label="Path (CSV)",
        help="The loss and weights of each runner at each step.",
        ending="-path.csv",
        views=_DESCENT,
        needs=_runs,
        parts=tables.path_csv,
    ),
    "script": Export(
        group="To run again",
        label="numpy script",
        help="One file that repeats this run, with its points inside.",
        ending="-descent.py",
        views=_DESCENT,
        needs=_runs,
        parts=script.numpy_script,
    ),
    "page": Export(
        group="To run again",
        label="Offline page (HTML)",
        help="This view as one file that needs no network.",
        ending=".html",
        views=_BOTH,
        needs=_answer,
        parts=page.offline_page,
    ),
    "scene": Export(
        group="To run again",
        label="Scene file",
        help="All points and settings, to open here again.",
        ending=links.SCENE_SUFFIX,
        views=_BOTH,
        needs=_scene,
        parts=_scene_file,
    ),
}


def export(experiment: Experiment, key: str) -> tuple[str, Iterable[bytes]]:
    """A file's name and its parts."""
    chosen = EXPORTS.get(key)
    if chosen is None or chosen.parts is None:
        raise InputError("There is no such export.")
    chosen.needs(experiment)
    return stem_of(experiment.scene) + chosen.ending, chosen.parts(experiment)
