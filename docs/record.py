"""Records the manual's pictures from the real app: `python -m docs.record [NAME ...]`."""

import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from tests import harness
from tests.driver import Visitor
from ui.scene.examples import EXAMPLES, FIRST_VISIT

Story = Iterator[int]
"""It acts on the page, and yields how many milliseconds each picture should stay."""

_DOCS = Path(__file__).parent
_ANIMATION_SIZE = (1093, 614)


def _table(page: str) -> str:
    """The first table that a page of the manual has its reader paste."""
    return str(re.findall(r"```text\n(.*?)```", (_DOCS / page).read_text("utf-8"), re.DOTALL)[0])


def _scrubbing(visitor: Visitor, steps: list[int]) -> Story:
    for step in steps:
        visitor.page.get_by_label("Step on show").fill(str(step))
        visitor.page.get_by_label("Step on show").blur()
        yield 1500 if step == steps[-1] else 130


def _pulling(visitor: Visitor, x: float, y: float) -> Story:
    """Takes hold of this point, pulls it down and puts it back."""
    mouse, (across, down) = visitor.page.mouse, visitor.pixel("fit-view", x, y)
    mouse.move(across, down)
    mouse.down()
    for drop in [30, 60, 90, 120, 90, 60, 30, 0]:
        mouse.move(across, down + drop)
        yield 150
    mouse.up()
    visitor.settle().press("Undo").rest()


def _descent(visitor: Visitor) -> Story:
    visitor.show(FIRST_VISIT.viewed(pause=0))
    # The first picture is all that some viewers show, so it has the zigzag in it.
    yield from _scrubbing(visitor, [22])
    yield from _scrubbing(visitor, [*range(14), 18, 24, 40, 80, 240])
    yield from _pulling(visitor, 4, 85)
    visitor.press("Race 5 sizes").rest()
    yield from _scrubbing(visitor, [*range(8), 10, 14, 20, 30])


def _fit(visitor: Visitor) -> Story:
    page = visitor.paste(_table("fitting.md")).press("Michaelis-Menten").rest().page
    bands = page.locator("input[name='view.bands']")
    bands.check()
    visitor.rest()
    yield 3000
    bands.uncheck()
    page.get_by_label("Edit points").locator("visible=true").check()
    yield from _pulling(visitor.rest(), 8, 75)
    visitor.press("Check")
    yield 2500


def _plate(visitor: Visitor) -> Story:
    page = visitor.paste(_table("laboratory.md")).press("Dose-response").rest().page
    page.get_by_role("checkbox", name="Emax is shared").click()
    visitor.rest().press("Is EC50 the same in both?")
    yield 0


def _peaks(visitor: Visitor) -> Story:
    x = np.arange(400, 701, 2)
    shapes = np.exp(-(((x[:, None] - [460, 540, 575, 645]) / [12, 16, 14, 9]) ** 2))
    y = np.random.default_rng(0).normal(2 + shapes @ [9, 14, 8, 5], 0.3)
    rows = "".join(f"{each},{height:.2f}\n" for each, height in zip(x, y, strict=True))
    visitor.paste(f"wavelength (nm),intensity\n{rows}").model("Peaks")
    for place in (460, 575, 645):
        visitor.page.mouse.click(*visitor.pixel("fit-view", place, 13))
        visitor.rest()
    yield 0


def _network(visitor: Visitor) -> Story:
    visitor.show(EXAMPLES["Two spirals"]).to_end()
    yield 0


def _lesson(visitor: Visitor) -> Story:
    page = visitor.press("Lessons").press("Make a lesson").page
    page.get_by_label("Title of the lesson").fill("Why descent zigzags")
    visitor.to_end().press("Add this scene")
    page.get_by_label("Text of the beat").fill("Each step jumps across the valley, so it takes {steps}.")
    page.get_by_label("Text of the beat").blur()
    yield 0


STORIES: dict[str, Callable[[Visitor], Story]] = {
    "descent.gif": _descent,
    "fit.gif": _fit,
    "plate.png": _plate,
    "peaks.png": _peaks,
    "network.png": _network,
    "lesson.png": _lesson,
}


def record(visitor: Visitor, story: Story, target: Path) -> None:
    frames, stays = [], []
    for stay in story:
        if not stay:  # A still picture has nothing under the pointer.
            visitor.rest().page.mouse.move(0, 0)
        frames.append(Image.fromarray(visitor.settle().picture().astype("uint8")))
        stays.append(stay)
    if len(frames) == 1:
        frames[0].quantize(256, kmeans=3, dither=Image.Dither.NONE).save(target, optimize=True)
        return
    frames = [frame.resize(_ANIMATION_SIZE, Image.Resampling.LANCZOS) for frame in frames]
    # One palette for all frames lets the file hold only what changes.
    palette = Image.fromarray(np.vstack([frames[0], frames[-1]])).quantize(255, kmeans=3)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(target, save_all=True, append_images=rest, duration=stays, loop=0)


if __name__ == "__main__":
    with harness.server() as (address, _), harness.chromium() as browser:
        for name in sys.argv[1:] or STORIES:
            visitor = Visitor(browser, address, reduced_motion="reduce").open()
            record(visitor, STORIES[name](visitor), _DOCS / "pictures" / name)
            visitor.context.close()
