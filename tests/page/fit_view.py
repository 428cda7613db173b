"""A scene in the Fit view, and what it says."""

from tests.stage import send, session_of, traces
from ui.scene.data_sets import built_in

BILLS = built_in("penguins").picked(x=(3,), y=4, group=2)


def opened(scene, **view):
    return session_of(scene.viewed(**{"mode": "fit"} | view))


def shown(scene, **view):
    return send(opened(scene, **view))


def layers(show, kind):
    return [trace | trace["meta"] for trace in traces(show, kind)]


def words(part):
    if isinstance(part, dict):
        return part["text"] if part.get("type") == "text" else words(list(part.values()))
    return " ".join(filter(None, map(words, part))) if isinstance(part, list) else ""
