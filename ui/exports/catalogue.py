"""Every export, and where it applies."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from core import InputError
from ui import links
from ui.experiment.curves import best_curves
from ui.experiment.experiment import Experiment
from ui.exports import page, report, script, tables
from ui.scene.scene import Scene
from ui.scene.unknowns import unknown_rows
from ui.show.figures.regions import has_regions

_FIT, _DESCENT, _BOTH = ("fit",), ("descent",), ("fit", "descent")


@dataclass(frozen=True)
class Export:
    group: str
    views: tuple[str, ...]
    needs: Callable[[Experiment], object]
    """Raises InputError, with the reason, where there is nothing to export."""
    label: str
    help: str
    ending: str
    """The end of the file's name, after the stem that comes from the data."""
    parts: Callable[[Experiment], Iterable[bytes]] | None = None
    """Makes the file, unless the browser draws it. Any InputError comes before the first part."""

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
    return [links.scene_to_file(experiment.scene.without_hidden_points())]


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


_report = partial(Export, "For a report", _FIT, _fit)
_slide = partial(Export, "For slides", _DESCENT, _runs)
_table, _rerun = partial(Export, "Tables"), partial(Export, "To run again")

EXPORTS = {
    "png": _report("Figure (PNG)", "Sharp enough to print.", "-fit.png"),
    "svg": _report("Figure (SVG)", "The same, at any size and open to editing.", "-fit.svg"),
    "results": _report(
        "Results (CSV)", "For a spreadsheet, with every digit.", "-results.csv", report.results_csv
    ),
    "markdown": _report(
        "Results (Markdown)", "Tables, rounded as on the page.", "-results.md", report.results_markdown
    ),
    "latex": _report(
        "Results (LaTeX)", "The same tables. They need no package.", "-results.tex", report.results_latex
    ),
    "picture": _slide(
        "Picture (PNG)", "The charts at the paused step, or with the whole paths.", "-descent.png"
    ),
    "clip": _slide("Video clip", "The run from its start. It is recorded as it plays.", "-descent"),
    "points": _table(
        _BOTH, _points, "Points (CSV)", "Every row, with every digit.", "-points.csv", tables.points_csv
    ),
    "predictions": _table(
        _BOTH,
        _predictions,
        "Predictions (CSV)",
        "The points with the fitted values and residuals.",
        "-predictions.csv",
        tables.predictions_csv,
    ),
    "unknowns": _table(
        _FIT,
        _unknowns,
        "Unknowns (CSV)",
        "The x of each sample that has only a y, with its interval.",
        "-unknowns.csv",
        tables.unknowns_csv,
    ),
    "regions": _table(
        _FIT,
        _regions,
        "Regions (CSV)",
        "The outlines of the confidence regions and their ellipses.",
        "-regions.csv",
        tables.regions_csv,
    ),
    "path": _table(
        _DESCENT,
        _runs,
        "Path (CSV)",
        "The loss and weights of each runner at each step.",
        "-path.csv",
        tables.path_csv,
    ),
    "script": _rerun(
        _DESCENT,
        _runs,
        "numpy script",
        "One file that repeats this run, with its points inside.",
        "-descent.py",
        script.numpy_script,
    ),
    "page": _rerun(
        _BOTH,
        _answer,
        "Offline page (HTML)",
        "This view as one file that needs no network.",
        ".html",
        page.offline_page,
    ),
    "scene": _rerun(
        _BOTH,
        _scene,
        "Scene file",
        "All points and settings, to open here again.",
        links.SCENE_SUFFIX,
        _scene_file,
    ),
}


def export(experiment: Experiment, key: str) -> tuple[str, Iterable[bytes]]:
    """A file's name and its parts."""
    chosen = EXPORTS.get(key)
    if chosen is None or chosen.parts is None:
        raise InputError("There is no such export.")
    chosen.needs(experiment)
    return stem_of(experiment.scene) + chosen.ending, chosen.parts(experiment)


_LONGEST_PART = 32


def file_stem(text: str, longest: int = 2 * _LONGEST_PART) -> str:
    """Letters and digits of any alphabet, with hyphens between the words: safe on every system."""
    spaced = "".join(letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in text.lower())
    return "-".join(spaced.split())[:longest].strip("-")


def stem_of(scene: Scene) -> str:
    """The scene's title, or else its file and columns: "auto-mpg-vs-horsepower"."""
    if stem := file_stem(scene.title):
        return stem
    if not scene.uses_points:
        return "landscape"
    sheet = scene.points.sheet
    source = sheet.reading.name.rpartition(".")[0] if sheet.reading else sheet.preset
    *inputs, y = (file_stem(_without_units(name), _LONGEST_PART) for name in scene.points.names)
    x = inputs[0] if len(inputs) == 1 else f"{len(inputs)}-inputs"
    named = file_stem(source, _LONGEST_PART) if isinstance(source, str) else ""
    return "-".join(filter(None, [named, y or "y", "vs", x or "x"]))


def _without_units(name: str) -> str:
    return re.sub(r"(?<=\S)\s*(\(.*\)|\[.*\])$", "", name)
