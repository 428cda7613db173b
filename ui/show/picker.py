"""The one place where a model is chosen. A model is one Entry; bases and named curves list themselves."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core import BASES, Basis, Sigmoid
from core.bases import Span
from core.models.named_curves import NAMED_CURVES
from ui.experiment.experiment import Experiment
from ui.scene.curves import curve_key, peaks_in
from ui.scene.scene import Scene
from ui.show.controls import Picture, card, dialog, holder, setting
from ui.show.figures.chart import Spec
from ui.show.formula_box import formula_box, understood
from ui.show.suggestions import can_suggest, suggestions
from ui.show.thumbnails import shape

_STEPS = np.linspace(-3, 3, 49)
_RINGS = "".join(
    f"M{48 - 2 * r} 24a{2 * r} {r} 0 1 0 {4 * r} 0a{2 * r} {r} 0 1 0 {-4 * r} 0" for r in (6, 13, 20)
)


class Entry(NamedTuple):
    name: str
    idea: str
    gesture: Spec
    picture: Picture
    is_chosen: Callable[[Scene], bool] = lambda _: False
    """Of the entries for which it holds, the first listed is the scene's, unless that is a named curve."""


def _basis(key: str, kind: type[Basis]) -> Entry:
    x = _STEPS[:, None]
    terms = kind().on_inputs(["x"]).expand(x, Span(x)).T
    picture = [("curve" if at == len(terms) // 2 else "faint", shape(term)) for at, term in enumerate(terms)]

    def is_chosen(scene: Scene) -> bool:
        return scene.kind == "basis" and scene.basis.key == key

    return Entry(kind.name, kind.idea, setting("basis", key), picture, is_chosen)


@cache
def _named(key: str) -> Entry:
    curve = NAMED_CURVES[key]
    return Entry(curve.name, curve.idea, {"type": "curve", "name": key}, [("curve", shape(curve.shape()))])


def _network() -> Entry:
    layers = [
        [(12 + 24 * at, 24 + 12 * unit - 6 * (count - 1)) for unit in range(count)]
        for at, count in enumerate((2, 4, 3, 1))
    ]
    pairs = [(a, b) for before, after in pairwise(layers) for a in before for b in after]
    units = "".join(f"M{x - 2} {y - 2}h4v4h-4z" for layer in layers for x, y in layer)
    return Entry(
        "Neural network",
        "A basis that learns: its bumps move to where the points need them.",
        setting("kind", "network"),
        [("faint", "".join("M{} {}L{} {}".format(*a, *b) for a, b in pairs)), ("curve", units)],
        lambda scene: scene.kind == "network",
    )


def _peaks() -> Entry:
    heights = np.array([0.6, 1, 0.45]) @ np.exp(-(((_STEPS - np.array([[-1.8], [-0.1], [1.5]])) / 0.45) ** 2))
    idea = "Up to eight on a baseline, each with its place, width and area."
    gesture = {"type": "curve", "name": "peaks"}
    return Entry("Peaks", idea, gesture, [("curve", shape(heights))], lambda s: peaks_in(s) is not None)


@cache
def entries() -> dict[str, list[Entry]]:
    """By section."""
    sums = [_basis(key, kind) for key, kind in BASES.items()]
    sums.insert(list(BASES).index(Sigmoid.key) + 1, _network())
    return {
        "Lines and sums of terms": sums,
        "Named curves": [*map(_named, NAMED_CURVES), _peaks()],
        "Anything else": [
            Entry(
                "Landscape",
                "A bare height f(x, y) to descend, with no points.",
                setting("kind", "landscape"),
                [("curve", _RINGS)],
                lambda scene: scene.kind == "landscape",
            ),
        ],
    }


def _chosen(scene: Scene) -> Entry:
    """Any other formula has no card in the picker: its place there is the box."""
    if (key := curve_key(scene)) in NAMED_CURVES:
        return _named(key)
    own = Entry("Your own formula", "", {}, [("curve", shape(_STEPS + 1.5 * np.sin(2 * _STEPS)))])
    return next((entry for section in entries().values() for entry in section if entry.is_chosen(scene)), own)


def model_card(scene: Scene) -> Spec:
    """The scene's model, which opens the picker."""
    entry = _chosen(scene)
    return card(entry.name, {"type": "dialog", "name": "model"}, "Change the model", entry.picture)


def picker(experiment: Experiment) -> Spec:
    scene, chosen = experiment.scene, _chosen(experiment.scene)
    box = formula_box(scene, "model" if scene.uses_points else "landscape")
    if scene.kind == box["field"]:
        box["understood"] = understood(scene, box["field"], box["value"])
    else:
        box["value"] = ""
    best = [suggestions(experiment, whole=True)] if can_suggest(experiment) else []
    galleries = [
        holder("gallery", title, [card(e.name, e.gesture, e.idea, e.picture, e is chosen) for e in section])
        for title, section in entries().items()
    ]
    return dialog("Choose a model", [box, *best, *galleries], "Pick a card, or type any formula of your own.")
