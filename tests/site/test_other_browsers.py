from functools import partial

from tests.firefox import STAGE


def test_it_plays_and_edits(other_browser, address):
    tab = other_browser
    tab.open(address)
    tab.wait(f"{STAGE}.dataset.step >= 3")
    tab.pause()
    assert tab.value(f"{STAGE}.getBoundingClientRect().bottom") <= tab.value("innerHeight")

    pixel = partial(tab.pixel, "fit-view")
    tab.stroke(pixel(1, 80))
    tab.wait(f"{STAGE}.dataset.points == 7")
    tab.pause()
    # Dragging the new point onto the old line brings the old fit back.
    tab.stroke(pixel(1, 80), pixel(1, 50), pixel(1, 19.8))
    tab.wait("/ \\+ 20\\.[1-4]\\d* x/.test(document.querySelector('[data-testid=exact]').textContent)")
    tab.wait("location.search.includes('v=3')")
    assert tab.value(f"{STAGE}.dataset.points") == "7"
