"""Records the README's animation from the real app: `python -m docs.record`."""

from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from tests import harness
from tests.driver import Visitor
from ui.scene.examples import FIRST_VISIT

_SIZE = (1093, 614)


def _scrubbing(visitor: Visitor, steps: list[int]) -> Iterator[int]:
    for step in steps:
        visitor.page.get_by_label("Step on show").fill(str(step))
        visitor.page.get_by_label("Step on show").blur()
        yield 1200 if step == steps[-1] else 130


def _story(visitor: Visitor) -> Iterator[int]:
    """Acts on the page, and yields how many milliseconds each picture should stay."""
    mouse = visitor.page.mouse
    # The first picture is all that some viewers show, so it has the zigzag in it.
    yield from _scrubbing(visitor, [22])
    yield from _scrubbing(visitor, [*range(20), 24, 30, 40, 60, 100, 240])
    x, y = visitor.pixel("fit-view", 4, 85)
    mouse.move(x, y)
    mouse.down()
    for drop in [25, 50, 75, 100, 125, 100, 75, 50, 25, 0]:
        mouse.move(x, y + drop)
        yield 130
    mouse.up()
    visitor.settle().press("Undo")
    for _ in range(2):
        visitor.rest().page.get_by_role("button", name="Race another optimizer").click()
    visitor.rest().press("Go to the start")
    yield from _scrubbing(visitor, [*range(0, 20, 2), 24, 30, 36, 44, 54, 70, 100, 240])


def record(target: Path) -> None:
    with harness.server() as (address, _), harness.chromium() as browser:
        visitor = Visitor(browser, address).open(FIRST_VISIT.viewed(pause=0)).rest()
        shots = [
            (Image.fromarray(visitor.settle().picture().astype("uint8")), stay) for stay in _story(visitor)
        ]
    frames = [picture.resize(_SIZE, Image.Resampling.LANCZOS) for picture, _ in shots]
    # One palette for all frames lets the file hold only what changes.
    palette = frames[-1].quantize(255, Image.Quantize.MEDIANCUT, kmeans=3)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(target, save_all=True, append_images=rest, duration=[stay for _, stay in shots], loop=0)


if __name__ == "__main__":
    record(Path(__file__).with_name("fitscape.gif"))
