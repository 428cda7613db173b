"""A network, as a visitor sees it."""

from dataclasses import replace

import numpy as np
import pytest

from ui.experiment.experiment import Experiment
from ui.scene.examples import EXAMPLES

DRAWN = """(view) => {
  const { x, y } = view.querySelector(".fs-plotly").data.find(({ name }) => name === "this step");
  return [[...x], [...y]];
}"""


@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid"])
def test_the_curve_that_is_drawn_is_the_librarys(show, activation):
    scene = replace(EXAMPLES["A wiggly curve"], layers=2, activation=activation).viewed(pause=70)
    x, y = show(scene).page.get_by_test_id("fit-view").evaluate(DRAWN)
    shown = Experiment(scene)
    assert y == pytest.approx(shown.problem.predict(shown.run.path[70], x), abs=1e-4)


def test_a_unit_is_shown_large_and_new_weights_start_another_run(show):
    visitor = show(EXAMPLES["Two spirals"]).to_end()
    assert visitor.text("equation").startswith("100% right in training")

    def warmth():
        """West and east of the points."""
        picture, places = visitor.picture(), (visitor.pixel("fit-view", x, 5.7) for x in (-4.5, 4.5))
        return [np.subtract(*picture[round(row), round(column), [0, 2]]) for column, row in places]

    whole, diagram = warmth(), visitor.page.get_by_test_id("network-view").get_by_role("application")
    diagram.press("n")
    visitor.settle()
    assert warmth()[0] < -10 < 10 < warmth()[1], "The first input is negative in the west."
    diagram.blur()
    visitor.settle()
    assert warmth() == whole
    before = visitor.text("verdict")
    assert visitor.press("New weights").to_end().text("verdict") != before
