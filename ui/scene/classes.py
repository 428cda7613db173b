"""The two classes of a scene whose loss classifies, and how a click on the chart keeps to them."""

from collections.abc import Sequence
from typing import NamedTuple

from ui.scene.scene import Scene
from ui.text.writing import cell_text


class Classes(NamedTuple):
    values: tuple[float, float]
    """As `points.table` holds them."""
    names: tuple[str, str]


def classes_of(scene: Scene) -> Classes | None:
    """None unless the loss classifies and y can be read that way. A class may have no points yet."""
    points = scene.points
    if not (scene.uses_points and scene.loss.gives_probability) or points.totals is not None:
        return None
    if points.classes:
        return Classes((0.0, 1.0), (points.classes[0], points.classes[-1]))
    y = points.table[points.usable, -1]
    low, high = (float(y.min()), float(y.max())) if len(y) else (0.0, 1.0)
    if not ((y == low) | (y == high)).all():
        return None
    if low == high:
        low, high = (low, 1.0) if low <= 0 else (0.0, high)
    return Classes((low, high), (cell_text(low), cell_text(high)))


def in_a_plane(scene: Scene) -> bool:
    """Whether the chart has an input on each axis, and tells the classes by their colours."""
    return scene.points.inputs == 2 and classes_of(scene) is not None


def cells_of_click(scene: Scene, row: int, at: Sequence[float]) -> Sequence[float]:
    """The cells of a point that was put at `at` on the chart.

    Over one input, its height chooses its class. In the plane of two, a new point gets the class on offer.
    A count stays a count.
    """
    classes = classes_of(scene)
    if classes is None and scene.loss.link and len(at) == scene.points.inputs + 1:
        link, counts = scene.loss.link_function, scene.points.table[scene.points.usable, -1]
        y = min(max(at[-1], link.low), link.high)
        return *at[:-1], round(y) if scene.points.totals is None and not (counts % 1).any() else y
    if classes is None or len(at) != 2:
        return at
    if scene.points.inputs == 1:
        return at[0], classes.values[at[1] >= 0.5]
    is_new = scene.points.inputs == 2 and row == len(scene.points)
    return (*at, classes.values[scene.view.adding == "second"]) if is_new else at
