"""Checking a fit and comparing fits, with a pointer."""

from ui.scene.examples import EXAMPLES


def test_an_influential_point_is_found_left_out_and_compared(show):
    visitor = show(EXAMPLES["Anscombe's quartet: III"]).press("Check")
    page, panel = visitor.page, visitor.page.locator(".fs-panel")
    assert panel.locator(".fs-chart").count() == 4
    assert panel.evaluate("(panel) => panel.scrollHeight <= panel.clientHeight")
    outlier = visitor.pixel("influence-view", 25, 1.39)
    page.mouse.move(*outlier)
    assert page.locator(".hovertext").text_content().startswith("Row 25")
    page.mouse.click(*outlier)
    visitor.settle().press("Compare with all rows")
    table = page.get_by_role("table", name="Fits compared")
    assert (
        "slope 0.5)" in table.text_content()
        and "without row 25 (intercept 4.01, slope 0.345)" in table.text_content()
    )
    visitor.press("Show fit A")
    assert "Now" not in table.text_content()
