"""The curves that suit the points best, of all the named curves and low polynomials.

Ranking them takes longer than anything else on show. So the page asks for it once it has drawn the rest.
"""

from typing import NamedTuple

import numpy as np

from core import InputError
from core.budget import TooMuchWork
from core.inference.suggestion import ALIKE, MOST_ROWS, POLYNOMIALS, Suggestion, suggest
from core.models.named_curves import NAMED_CURVES
from core.numerics.arrays import Indices
from ui.experiment.budgets import budget_for_suggestions
from ui.experiment.experiment import Experiment
from ui.scene.curves import curve_key
from ui.scene.scene import Scene
from ui.show import thumbnails
from ui.show.controls import card
from ui.show.figures.chart import Spec
from ui.show.figures.window import log_axes
from ui.show.quality import near_one
from ui.text.writing import capitalized, counted, listed, number

_DOTS, _BEST, _FEWEST_ALONE = 60, 3, 7


class _Ranking(NamedTuple):
    key: object
    names: tuple[str, ...]
    verdict: str
    cards: list[Spec]
    postponed: bool = False


def can_suggest(experiment: Experiment) -> bool:
    scene = experiment.scene
    return scene.uses_points and scene.points.inputs == 1 and not scene.loss.link and len(scene.points) > 0


def _key(scene: Scene) -> object:
    """All that a ranking depends on, without the rows themselves."""
    points, split = scene.points, (scene.test, scene.test and scene.seed)
    shown = bool(scene.view.log_across), scene.grouping == "separate"
    return points.sheet.digest, points.pick, split, scene.absolute, scene.log_y, shown


def rank(experiment: Experiment) -> None:
    scene = experiment.scene

    def ranking() -> _Ranking:
        try:
            return _Ranking(_key(scene), scene.points.names, *_ranked(experiment))
        except TooMuchWork:
            verdict = "This scene took all the time there was, so the curves are not ranked yet."
            return _Ranking(_key(scene), scene.points.names, verdict, [], postponed=True)
        except InputError as error:
            return _Ranking(_key(scene), scene.points.names, f"No curve can be suggested. {error}", [])

    if (last := experiment.memo.last("ranking")) and last.postponed:
        experiment.memo.forget("ranking")
    if can_suggest(experiment):
        experiment.memo.latest("ranking", _key(scene), ranking, stale=False)


def suggestions(experiment: Experiment, whole: bool = False) -> Spec:
    """It ranks nothing itself. While points can be dragged, an outdated ranking waits for a press."""
    scene, last = experiment.scene, experiment.memo.last("ranking")
    block = {"type": "suggestions", "whole": whole, "notes": _notes(experiment) if whole else ""}
    editable = scene.view.editing or not scene.points.real
    if last and last.key == _key(scene):
        block |= {"state": "outdated" if last.postponed else "ready", "verdict": last.verdict}
    elif last and not last.postponed and last.names == scene.points.names and editable and not whole:
        block |= {"state": "outdated", "verdict": "These were the best curves before the last change."}
    else:
        return block | {
            "state": "wanted",
            "verdict": "Finding the curves that suit these points…",
            "cards": [],
        }
    chosen = curve_key(scene)
    cards = last.cards if whole else [e | {"help": e["help"].partition(";")[0]} for e in last.cards[:_BEST]]
    return block | {"cards": [each | {"chosen": each["gesture"]["name"] == chosen} for each in cards]}


def best_curves_shown(experiment: Experiment) -> list[Spec]:
    """The first three, if the scene asks for them."""
    return [suggestions(experiment)] if experiment.scene.view.suggest and can_suggest(experiment) else []


def _notes(experiment: Experiment) -> str:
    notes = [
        "Ranked by AICc, which weighs the misses against the number of parameters.",
        f"Each says how far it is behind; within {ALIKE}, the simpler and more usual comes first.",
    ]
    if len(experiment.rows.train) > MOST_ROWS:
        notes.append(f"They are fitted to {MOST_ROWS:,} of the points.")
    if not experiment.scene.loss.least_squares:
        notes.append("They are fitted by squared error.")
    if experiment.rows.x_errors:
        notes.append("The ranking takes x as exact.")
    return " ".join(notes)


def _groups(experiment: Experiment) -> Indices:
    groups = experiment.scene.points.groups
    return np.empty(0, np.intp) if groups is None else groups[experiment.rows.train]


def _clearest_group(experiment: Experiment) -> int | None:
    """Of separate groups, the one whose y varies most. Pooled, their differences would pass for noise."""
    if experiment.scene.grouping != "separate":
        return None
    groups, y = _groups(experiment), experiment.rows.training().y
    large = np.flatnonzero(np.bincount(groups) >= _FEWEST_ALONE).tolist()
    return max(large, key=lambda group: y[groups == group].var(), default=None)


@np.errstate(all="ignore")
def _ranked(experiment: Experiment) -> tuple[str, list[Spec]]:
    scene, rows = experiment.scene, experiment.rows
    data, group = rows.training(), _clearest_group(experiment)
    if group is not None:
        data = data[np.flatnonzero(_groups(experiment) == group)]
    x, y = data.x[:, :1], data.y

    def candidates() -> list[Suggestion]:
        progress, name = experiment.report("Trying curves"), scene.points.names[0]
        budget = budget_for_suggestions(experiment)
        return suggest(x, y, data.sigma, scene.absolute, rows.log_y, progress, budget, name)

    found = experiment.memo.get("candidates", (rows, scene.absolute, group), candidates)
    if rows.log_y:  # The chart would show such a line as a curve.
        found = [e._replace(name=f"{e.name} in ln y") if e.key in POLYNOMIALS else e for e in found]
    by_decades = log_axes(experiment)[0][0] and x.max() > 0
    if by_decades:  # As on the chart, a dose of 0 is fitted but has no place.
        x, y = x[x[:, 0] > 0], y[x[:, 0] > 0]
    some = np.linspace(0, len(y) - 1, min(len(y), _DOTS)).astype(np.intp)
    across = np.log(x[:, 0]) if by_decades else x[:, 0]
    some = np.argsort(across, kind="stable")[some]
    frame, places = (across[some], y[some]), np.linspace(across.min(), across.max(), 2 * thumbnails.WIDTH)
    dots = "dots", thumbnails.dots(*frame)

    def as_card(place: int, each: Suggestion) -> Spec:
        gesture = {"type": "curve", "name": each.key}
        if not each.fit or each.objection:
            shape = thumbnails.shape(NAMED_CURVES[each.key].shape()) if each.key in NAMED_CURVES else ""
            return card(each.name, gesture, capitalized(each.objection), [("faint", shape)])
        curve = thumbnails.line(
            places, each.fit.predict(np.exp(places) if by_decades else places, False), frame
        )
        scores = [f"R² {near_one(each.fit.r_squared)}"] if np.isfinite(each.fit.r_squared) else []
        scores.append(counted(each.fit.size, "parameter"))
        behind = f"; {number(round(each.behind, 1), 4)} behind in AICc" if each.behind else ""
        return card(
            each.name, gesture, ", ".join(scores) + behind, [("curve", curve), dots], badge=str(place)
        )

    pooled = " The groups are pooled for this." if scene.points.group_names else ""
    if group is not None:
        pooled = f" This is judged on {scene.points.group_names[group]}."
    return _verdict(found) + pooled, [as_card(*each) for each in enumerate(found, 1)]


def _verdict(found: list[Suggestion]) -> str:
    best, close = found[0], [each.name for each in found[1:] if each.behind < ALIKE]
    if best.objection or best.fit is None:
        return "There are too few different points to rank any curve. It takes at least four."
    if best.key == "constant":
        return "No curve fits these points clearly better than a constant."
    said = f"{best.name} suits these points best."
    if close:
        said = f"{best.name} is suggested. {listed(close[:3])} fit{'s' * (len(close) == 1)} about as well."
    if best.fit.r_squared < 0.5:
        said += " Even so, it explains less than half of the variation."
    return said
