"""The stage's own controls, described from the settings that they edit."""

from typing import Any

from ui.scene.scene import Scene
from ui.show.figures.chart import Spec


def control(scene: Scene, field: str, choices: dict[Any, str] | None = None) -> Spec:
    """For a field of the scene, or of its view as in "view.relief"."""
    name = field.removeprefix("view.")
    owner = scene if name == field else scene.view
    spec = owner.settings()[name]
    options: dict[Any, str] = choices or dict(spec.choices or {})
    kind = "choice" if options else "toggle" if spec.kind is bool else "number"
    return {
        "field": field,
        "kind": kind,
        "label": spec.label,
        "help": spec.help,
        "value": getattr(owner, name),
        "choices": list(options.items()),
    }


def text(words: str, tone: str = "plain") -> Spec:
    return {"type": "text", "text": words, "tone": tone}


def table(title: str, head: list[str], rows: list[list[str]]) -> Spec:
    return {"type": "table", "title": title, "head": head, "rows": rows}


def controls(*each: Spec) -> Spec:
    return {"type": "controls", "controls": list(each)}
