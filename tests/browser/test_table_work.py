"""A range of x under the pointer, and a column computed from the sidebar."""

import re

import pytest

from tests.csv_files import SWINGS


def test_a_range_is_dragged_and_then_one_of_its_ends(show):
    visitor = show().upload("line.csv", "x,y\n" + "".join(f"{x},{min(x, 12) + x % 2}\n" for x in range(21)))
    visitor.page.get_by_label("Drag a range").check()
    visitor.rest().drag(visitor.pixel("fit-view", 2.5, 8), visitor.pixel("fit-view", 10.5, 8)).rest()
    assert visitor.stage.get_attribute("data-points") == "8"
    visitor.drag(visitor.pixel("fit-view", 10.5, 3), visitor.pixel("fit-view", 12.5, 3)).rest()
    typed = visitor.page.get_by_role("textbox", name="Range of x").input_value()
    assert list(map(float, re.split(" to ", typed))) == pytest.approx([2.5, 12.5], abs=0.1)
    assert visitor.type("Range of x", "").stage.get_attribute("data-points") == "21"


def test_a_computed_column_is_fitted_and_its_box_is_cleared(show):
    visitor = show().upload("swings.csv", SWINGS)
    with visitor.unfolded("More columns and rows"):
        visitor.type("New column", "(time/10)^2")
        assert "carried through from ± time" in visitor.stage.text_content()
        assert visitor.page.get_by_role("textbox", name="New column").input_value() == ""
