"""Records the README's animations from the real app: `python -m docs.record`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from tests import harness
from tests.driver import Visitor
from ui.scene.examples import FIRST_VISIT

_SIZE = (1093, 614)
_HOURS = np.arange(0, 26, 2)
_CELLS = np.round(90 / (1 + np.exp((11 - _HOURS) / 2.5)) + np.random.default_rng(1).normal(0, 3.5, 13), 1)
_GROWTH = "hours,cells,sd\n" + "".join(f"{x},{y},3.5\n" for x, y in zip(_HOURS, _CELLS, strict=True))


def _scrubbing(visitor: Visitor, steps: list[int]) -> Iterator[int]:
    for step in steps:
        visitor.page.get_by_label("Step on show").fill(str(step))
        visitor.page.get_by_label("Step on show").blur()
        yield 1200 if step == steps[-1] else 130


def _pulling(visitor: Visitor, x: float, y: float) -> Iterator[int]:
    """Takes hold of what is at this pixel, pulls it down and puts it back."""
    mouse = visitor.page.mouse
    mouse.move(x, y)
    mouse.down()
    for drop in [25, 50, 75, 100, 125, 100, 75, 50, 25, 0]:
        mouse.move(x, y + drop)
        yield 130
    mouse.up()


def _fit(visitor: Visitor) -> Iterator[int]:
    page = visitor.open().upload("growth.csv", _GROWTH).press("Logistic").rest().page
    page.get_by_label("Edit points").locator("visible=true").check()
    page.get_by_label("95% bands").check()
    visitor.rest()
    yield 2500
    yield from _pulling(visitor, *visitor.pixel("fit-view", _HOURS[8], _CELLS[8]))
    visitor.settle().press("Undo")
    for tab in ("Check", "Results"):
        visitor.press(tab)
        yield 2500


def _descent(visitor: Visitor) -> Iterator[int]:
    visitor.open(FIRST_VISIT.viewed(pause=0)).rest()
    # The first picture is all that some viewers show, so it has the zigzag in it.
    yield from _scrubbing(visitor, [22])
    yield from _scrubbing(visitor, [*range(20), 24, 30, 40, 60, 100, 240])
    yield from _pulling(visitor, *visitor.pixel("fit-view", 4, 85))
    visitor.settle().press("Undo")
    for _ in range(2):
        visitor.rest().page.get_by_role("button", name="Race another optimizer").click()
    visitor.rest().press("Go to the start")
    yield from _scrubbing(visitor, [*range(0, 20, 2), 24, 30, 36, 44, 54, 70, 100, 240])


def record(visitor: Visitor, story: Iterator[int], target: Path) -> None:
    """A `story` acts on the page, and yields how many milliseconds each picture should stay."""
    shots = [(Image.fromarray(visitor.settle().picture().astype("uint8")), stay) for stay in story]
    frames = [picture.resize(_SIZE, Image.Resampling.LANCZOS) for picture, _ in shots]
    # One palette for all frames lets the file hold only what changes.
    palette = frames[-1].quantize(255, Image.Quantize.MEDIANCUT, kmeans=3)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(target, save_all=True, append_images=rest, duration=[stay for _, stay in shots], loop=0)


if __name__ == "__main__":
    with harness.server() as (address, _), harness.chromium() as browser:
        for name, story in {"fit.gif": _fit, "descent.gif": _descent}.items():
            visitor = Visitor(browser, address)
            record(visitor, story(visitor), Path(__file__).with_name(name))
