"""Two classes in the plane, as a visitor sees them."""

import numpy as np

from ui.scene.examples import EXAMPLES


def test_the_sides_take_their_classes_colours_as_descent_runs_and_a_click_adds_a_point(show):
    visitor = show(EXAMPLES["A ring around a centre (classes)"]).to_end()

    def blueness(x, y):
        column, row = map(round, visitor.pixel("fit-view", x, y))
        red, _, blue = np.median(visitor.picture()[row - 9 : row + 9, column - 9 : column + 9], axis=(0, 1))
        return blue - red

    assert blueness(5, 4) > 15
    assert blueness(8.8, 6.8) < -15
    visitor.page.get_by_label("Step on show").press("Home")
    visitor.settle()
    assert abs(blueness(5, 4)) < 5
    visitor.press("+ outer").page.mouse.click(*visitor.pixel("fit-view", 8.8, 6.8))
    assert visitor.settle().stage.get_attribute("data-points") == "57"
