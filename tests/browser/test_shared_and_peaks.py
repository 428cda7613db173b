"""The two tasks of a laboratory, done with the pointer."""

from tests.csv_files import plate, spectrum


def test_a_switch_shares_the_top_and_a_click_tests_it(show):
    visitor = show().upload("plate.csv", plate(3)).model("Dose-response").press("Separate")
    visitor.page.get_by_role("checkbox", name="Emax is shared").click()
    visitor.settle().press("Is EC50 the same in all 3?")
    shown = visitor.stage.text_content()
    assert "The groups share Emax" in shown and "EC50 differs between the groups" in shown


def test_a_click_on_the_chart_adds_one_peak(show):
    visitor = show().upload("spectrum.csv", spectrum()).model("Peaks")
    visitor.page.mouse.dblclick(*visitor.pixel("fit-view", 450, 15))
    table = visitor.settle().page.get_by_role("table", name="Peaks").text_content()
    assert "Peak 2" in table and "Peak 3" not in table
