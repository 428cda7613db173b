"""Features that are used together."""

import csv
import io

import numpy as np
import pytest
from scipy import stats

from tests.csv_files import csv_of
from tests.stage import Page, blocks, chart, grid, leaves, setting, uploaded
from ui.exports.figure import figure_spec
from ui.show.results import results

LINE = "x,y,dx\n" + "".join(f"{x},{np.exp(0.3 * x) + 0.2 * (-1) ** x:.4f},0.2\n" for x in range(1, 10))


def opened(text, **values):
    fields = {name.replace("__", "."): value for name, value in values.items()}
    page = uploaded(text, setting(fields), query="view.mode=fit&v=3")
    assert not page.session.notice
    return page


def downloaded(page, kind):
    page.saved.clear()
    page.send({"type": "download", "kind": kind})
    (file,) = page.saved.values()
    return list(csv.DictReader(io.StringIO(file.decode("utf-8-sig"))))


def test_the_factor_of_a_fit_to_ln_y_has_the_intercepts_interval_under_errors_in_x():
    page = opened(LINE, pick__x=[0], pick__y=1, pick__x_sigma=2, log_y=True)
    (fit,) = results(page.session.experiment()).fits
    intercept, (factor,) = fit.coefficients[0], fit.derived
    assert np.isfinite([intercept.low, intercept.high]).all()
    assert [factor.low, factor.high] == pytest.approx(np.exp([intercept.low, intercept.high]))


def test_a_basis_with_errors_in_x_is_not_said_to_have_no_size():
    page = opened(LINE, pick__x=[0], pick__y=1, pick__x_sigma=2, view__panel="overfitting")
    assert "Errors in x allow no sweep" in str(page.show["details"])


@pytest.mark.parametrize("loss", ["squared", "huber"])
def test_squared_error_is_a_cure_for_a_long_formula_only_under_another_loss(loss):
    formula = "%2B".join(f"a{j}*sin(b{j}*x-c{j})*exp(-x/{j + 1})" for j in range(10))
    show = str(Page(f"data=sample&sample.count=400000&kind=model&model={formula}&loss={loss}&v=3").show)
    assert "Shorten it," in show and ("use squared error" in show) == (loss == "huber")


@pytest.mark.parametrize("kind", ["points", "predictions"])
def test_a_table_marks_the_points_outside_the_range(kind):
    page = opened(LINE, pick__x=[0], pick__y=1, pick__x_sigma=None, pick__x_range="3 to 7")
    outside = ["outside the range"] * 2
    assert [row["set"] for row in downloaded(page, kind)] == [*outside, *["train"] * 5, *outside]


def test_a_networks_predictions_have_no_empty_columns_for_a_best_fit():
    page = opened(LINE, pick__x=[0], pick__y=1, pick__x_sigma=None, kind="network", steps=5)
    assert list(downloaded(page, "predictions")[0]) == ["x", "y", "runner 1: Adam at step 5"]


def test_replicates_side_by_side_are_counted_as_one_unknown():
    page = opened(
        "dose,rep1,rep2,rep3\n1,10,11,12\n2,20,21,22\n3,31,30,29\n4,40,43,41\n,25,26,27\n,15,16,17\n"
    )
    assert len(grid(page.show, "Unknowns")) == 2
    assert "Not fitted: 2 unknowns, with no dose." in page.show["conditions"]


def test_a_figure_of_many_peaks_explains_its_errors_and_keeps_ones_own_values():
    x = np.linspace(0, 10, 120)
    y = sum(stats.norm.pdf(x, place, 0.3) for place in (2, 4, 6, 8)) + np.random.default_rng(0).normal(
        0, 0.01, 120
    )
    page = opened(csv_of("xy", x.round(4), y.round(4)))
    page.send({"type": "curve", "name": "peaks"}, {"type": "set", "values": {"peaks.count": 4}})
    page.send({"type": "derive", "texts": ["gap = place2 - place1"]})
    figure = figure_spec(page.session.experiment())
    assert figure["notes"].startswith("± is one standard error.")
    assert any(part.startswith("gap = ") for line in figure["statistics"] for part in line["parts"])


def test_every_prediction_of_a_list_is_in_the_figure_of_two_inputs():
    page = opened("a,b,y\n1,2,5\n2,1,4\n3,5,13\n4,3,10.5\n5,1,7\n", pick__x=[0, 1], pick__y=2)
    page.send({"type": "predict", "texts": ["2, 3", "2, 4"]})
    notes = figure_spec(page.session.experiment())["notes"]
    assert "y at a = 2, b = 2: " in notes
    assert "y at a = 3, b = 4: " in notes


def test_a_pin_is_not_named_by_a_parameter_that_its_formula_has_lost():
    page = opened(LINE, pick__x=[0], pick__y=1, model="a*x + c", parameter__c__fixed=0.0)
    page.send({"type": "set", "values": {"model": "a*x^2", "view.panel": "compare"}})
    (table,) = blocks(page.show, "comparison")
    assert table["rows"][0]["name"] == "a*x^2"


def test_the_seed_has_one_control_beside_a_test_share():
    page = Page("test=0.3&v=3")
    fields = [each.get("field") for each in leaves(page.send({"type": "drawer", "open": True})["sidebar"])]
    assert fields.count("seed") == 1


def test_the_surface_holds_still_from_the_first_move_of_a_dragged_start():
    def ranges(show):
        return [chart(show, "surface")["layout"][axis]["range"] for axis in ("xaxis", "yaxis")]

    page = Page()
    before = ranges(page.show)
    middle = np.mean(before, axis=1).tolist()
    assert ranges(page.send({"type": "start", "at": middle, "drag": "one", "dragging": True})) == before


def test_groups_of_counts_with_no_minimum_descend_over_two_inputs():
    rows = (f"{n % 4},{n % 3},{(n + 1) * (n % 2)},{'ab'[n % 2]}\n" for n in range(14))
    page = opened("u,v,n,g\n" + "".join(rows), pick__y=2, pick__x=[0, 1], pick__group=3, loss="poisson")
    show = page.send({"type": "set", "values": {"grouping": "offset", "view.mode": "descent", "steps": 5}})
    assert page.session.experiment().problem.minimum is None
    assert sum(trace["meta"].get("motion") == "mesh" for trace in show["charts"][0]["traces"]) == 2


def test_every_prediction_of_a_list_is_marked_among_two_classes():
    rows = (f"{n % 4},{n % 5},{'ab'[n % 3 == 0]}\n" for n in range(20))
    page = opened("u,v,kind\n" + "".join(rows), pick__y=2, pick__x=[0, 1])
    traces = page.send({"type": "predict", "texts": ["1, 2", "3, 1"]})["charts"][0]["traces"]
    assert [each["meta"]["at"] for each in traces if each["meta"].get("shape") == "prediction"] == [
        [1, 3],
        [2, 1],
    ]
