from functools import partial

from tests.firefox import STAGE


def test_it_plays_and_edits_in_firefox(firefox, address):
    firefox.open(address)
    firefox.wait(f"{STAGE}.dataset.step >= 3")
    assert firefox.value(f"{STAGE}.getBoundingClientRect().bottom") <= 768

    pixel = partial(firefox.pixel, "fit-view")
    firefox.stroke(pixel(1, 80))
    firefox.wait(f"{STAGE}.dataset.points == 7")
    # Dragging the new point onto the old line brings the old fit back.
    firefox.stroke(pixel(1, 80), pixel(1, 50), pixel(1, 19.8))
    firefox.wait("/ \\+ 20\\.[1-4]\\d* x/.test(document.querySelector('[data-testid=exact]').textContent)")
    firefox.wait("location.search.includes('v=3')")
    assert firefox.value(f"{STAGE}.dataset.points") == "7"
