"""Both hosts in Firefox and in WebKit, each of which starts once."""

from functools import partial

import pytest

from tests.firefox import STAGE, firefox
from tests.webkit import webkit
from tests.workbooks import workbook


@pytest.fixture(scope="module", params=["Firefox", "WebKit"])
def tab(request, tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("profile")) if request.param == "Firefox" else webkit() as started:
        yield started


def test_the_served_page_plays_and_edits(tab, address):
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


def test_the_site_plays_refits_and_reads_a_workbook(tab, host, site):
    before = len(host.requests())
    tab.open(site)
    tab.wait(f"{STAGE}.dataset.step >= 2")
    tab.stroke(tab.pixel("fit-view", 1, 80))
    tab.pause()
    tab.wait(f"{STAGE}.dataset.points == 7 && location.hash.includes('x=0_1_2_3_4_5_')")
    tab.pause()
    book = workbook(Sheet=[[1, 2], [2, 3], [3, 5]])
    tab.value(f"""(() => {{
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array({list(book)})], "t.xlsx"));
      document.body.dispatchEvent(new DragEvent("drop", {{ dataTransfer, bubbles: true }}));
    }})()""")
    tab.wait(f"{STAGE}.dataset.points == 3")
    # An import cannot await, and Firefox puts the host's own bare address on such a request.
    told = [(path, referer) for path, referer in host.requests()[before:] if referer != "-"]
    assert all("/python/" in path and referer == host.url for path, referer in told), told
