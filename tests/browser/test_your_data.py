"""What a newcomer does with a table of their own, on a laptop and on a phone."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import optimize, stats

from tests.csv_files import KINETICS, RATE, SUBSTRATE
from tests.driver import as_file
from ui.scene.scene import View
from ui.scene.sheet import MAX_GROUPS

DROP = """(text) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "dropped.csv"));
  for (const type of ["dragover", "drop"])
    document.body.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
}"""
NOTHING_IS_CUT_OFF = """() => [...document.querySelectorAll(".fs-grid :is(th, td)")].every((cell) => {
  const edge = Math.min(cell.closest(".fs-panel").getBoundingClientRect().right, innerWidth);
  return cell.scrollWidth <= cell.clientWidth + 1 && cell.getBoundingClientRect().right <= edge + 1;
})"""


def km_with_its_interval():
    def misses(km):
        return np.linalg.lstsq((SUBSTRATE / (km + SUBSTRATE))[:, None], RATE)[1][0]

    best = optimize.minimize_scalar(misses, bounds=(1, 20))
    allowed = best.fun * (1 + stats.f.ppf(0.95, 1, len(SUBSTRATE) - 2) / (len(SUBSTRATE) - 2))
    return [best.x, *(optimize.brentq(lambda km: misses(km) - allowed, best.x, far) for far in (1, 20))]


def from_a_csv_to_km(visitor):
    """Three presses, each on something that is in sight without scrolling."""
    page = visitor.page

    def press(target):
        expect(target).to_be_in_viewport(ratio=1)
        target.click()

    press(page.get_by_role("button", name="Your data"))
    with page.expect_file_chooser() as chooser:
        press(page.get_by_text("Choose a file"))
    chooser.value.set_files(as_file("kinetics.csv", KINETICS))
    for axis in "xy":
        expect(page.get_by_role("combobox", name=re.compile(rf"(^|\W){axis}( column)?$"))).to_be_in_viewport()
    press(page.get_by_role("button", name="Michaelis-Menten", exact=True))
    cells = page.get_by_role("row").filter(has=page.get_by_text("Km", exact=True)).get_by_role("cell")
    expect(cells).to_have_count(3)
    value, interval, _ = cells.all_text_contents()
    assert list(map(float, [value, *interval.split(" to ")])) == pytest.approx(
        km_with_its_interval(), abs=0.006
    )


@pytest.mark.parametrize("phone", [False, True], ids=["laptop", "phone"])
def test_a_csv_of_saturating_data_gives_km_with_its_interval(show, phone):
    from_a_csv_to_km(show(phone=phone))


def test_a_dropped_file_is_renamed_and_fitted_to_a_typed_formula(show):
    visitor = show()
    page = visitor.page
    page.evaluate(DROP, KINETICS.decode())
    expect(visitor.stage).to_have_attribute("data-points", str(len(SUBSTRATE)))
    chart = visitor.rest().frame("fit-view")
    page.locator("button:visible", has_text="Change the model").click()
    box = page.get_by_role("dialog").get_by_role("textbox", name="y =")
    box.fill("V x/(K + x)")
    expect(page.get_by_role("dialog").locator("mfrac")).to_have_text("V·xK+x")
    box.press("Enter")
    expect(page.get_by_test_id("best-fit")).to_have_text("rate=V·xK+x")
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert visitor.rest().frame("fit-view") == pytest.approx(chart, abs=1)
    visitor.press("Points").type("Rename rate", "v (µM/s)")
    expect(page.get_by_test_id("best-fit")).to_have_text("v (µM/s)=V·xK+x")


def test_refused_text_is_back_in_its_box(show):
    visitor = show().paste("only\nwords\nhere").press("Your data")
    expect(visitor.page.get_by_role("textbox", name="paste cells")).to_have_value("only\nwords\nhere")


@pytest.mark.parametrize("groups", [4, MAX_GROUPS])
def test_no_column_is_cut_off_and_the_model_stays_above_the_fold(show, groups):
    rng = np.random.default_rng(0)
    rows = "".join(
        f"Compound number {group},{x},{rng.normal(1e4 * x / (2 + group + x), 50):.1f},50\n"
        for group in range(groups)
        for x in SUBSTRATE
    )
    visitor = show().paste(f"drug,dose,response,sd\n{rows}").model("Michaelis-Menten")
    page = (visitor.press("Separate") if groups > 1 else visitor).rest().page
    expect(page.get_by_text("Loss and test share")).to_be_in_viewport(ratio=1)
    visitor.press(View.settings()["statistics"].label)
    for all_digits in (False, True):
        page.get_by_label("All digits").set_checked(all_digits)
        for width in (1366, 1010, 760, 320):
            page.set_viewport_size({"width": width, "height": 768})
            visitor.settle().page.wait_for_function(NOTHING_IS_CUT_OFF)


def test_a_file_that_cannot_be_read_is_said_to_be_so(visit):
    visitor = visit()
    fail = "function () { setTimeout(() => this.dispatchEvent(new ProgressEvent('error'))); }"
    visitor.page.evaluate(f"() => {{ FileReader.prototype.readAsDataURL = {fail}; }}")
    visitor.page.evaluate(DROP, "As with a folder.")
    expect(visitor.page.get_by_test_id("notice")).to_contain_text("dropped.csv could not be read")
    expect(visitor.stage).to_have_attribute("data-points", "6")
