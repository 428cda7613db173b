"""Shared parameters and peaks on the page, in links and in exports."""

import csv
import io

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import curve_fit

from tests.csv_files import AREAS, PLACES, dose_responses, plate, spectrum
from tests.stage import blocks, grid, number, script_variables, setting, traces, uploaded

SEPARATE = setting({"pick.group": 2, "grouping": "separate"})


def opened(data, curve, *gestures):
    in_results = setting({"view.mode": "fit", "view.panel": "result"})
    return uploaded(data, {"type": "curve", "name": curve}, in_results, *gestures)


def with_shared_top(groups):
    return opened(plate(groups), "dose-response", SEPARATE, setting({"parameter.Emax.shared": True}))


def value(cell):
    return number(cell.split("\n")[0])


def findings(page):
    return [block["text"] for block in blocks(page.show, "actions")]


def test_a_shared_top_agrees_with_scipy_and_outlasts_a_link():
    page, (x, y, codes) = with_shared_top(3), dose_responses(3)

    def curve(x, top, *own):
        e0, half, hill = np.reshape(own, (3, 3))[:, codes]
        return e0 + (top - e0) / (1 + (half / x) ** hill)

    best = curve_fit(curve, x, y, [100, 0, 0, 0, 0.2, 1, 5, 1, 1, 1])[0]
    values = grid(page.show)
    assert len({*values["Emax"].values()}) == 1
    assert value(values["Emax"]["drug 01"]) == approx(best[0], abs=0.1)
    assert list(map(value, values["EC50"].values())) == approx(best[4:7], rel=0.01)
    page.reload()
    assert grid(page.show) == values and "parameter.Emax.shared=1" in page.address
    rows = {row[0]: row for row in csv.reader(io.StringIO(page.exported("results")))}
    assert float(rows["EC50[drug 02]"][1]) == approx(best[5], rel=1e-4)
    assert "The groups share Emax" in page.exported("markdown")


def test_a_derived_value_is_each_groups_own_unless_it_compares_them():
    ratio = "EC50[drug 02]/EC50[drug 01]"
    values = grid(with_shared_top(2).set("view.derived", f"1/EC50; {ratio}"))
    halves = np.array([*map(value, values["EC50"].values())])
    assert [*map(value, values["1/EC50"].values())] == approx(1 / halves, rel=0.01)
    assert value(values[ratio]["drug 01"]) == approx(halves[1] / halves[0], rel=0.01)


def test_undo_gives_each_group_its_own_value_again():
    page = with_shared_top(3)
    assert len({*grid(page.send({"type": "undo"}))["Emax"].values()}) == 3


def test_one_click_asks_whether_a_parameter_is_the_same():
    page = opened(plate(2), "dose-response", SEPARATE)
    (block,) = blocks(page.show, "actions")
    buttons = {each["label"]: each["gesture"] for each in block["buttons"]}
    page.send(buttons["Is EC50 the same in both?"])
    (differs,) = findings(page)
    assert differs.startswith("EC50 differs between the groups: F(1, 24) = ")
    assert differs in page.exported("results")
    page.set("parameter.EC50.shared", True)
    assert findings(page) == [differs]
    page.set("parameter.EC50.shared", False)
    page.send(buttons["Is Emax the same in both?"])
    assert findings(page)[0].startswith("These points show no difference in Emax")
    page.set("loss", "huber")
    assert "cannot be tested" in findings(page)[0]
    page.set("grouping", "pooled")
    assert not findings(page)


def test_24_groups_have_every_interval_and_a_curve_that_the_legend_hides():
    page = with_shared_top(24)
    cells = [cell for row in grid(page.show).values() for cell in row.values()]
    assert len(cells) == 24 * 7 and all(" to " in cell and "…" not in cell for cell in cells)
    lines = traces(page.show, "line")
    looks = {(t["legendgroup"], t["line"]["color"], str(t["line"]["dash"])) for t in lines}
    assert len({look[0] for look in looks}) == len({look[1:] for look in looks}) == 24


def test_a_group_that_is_left_out_leaves_the_others_their_intervals():
    page = with_shared_top(3)
    page.set("pick.left_out", list(range(16, 32)))
    assert [*grid(page.show)["EC50"]] == ["drug 01", "drug 03"]
    assert " to " in grid(page.show)["EC50"]["drug 03"] and "[drug 02]" not in page.exported("results")


@pytest.mark.parametrize("make", [lambda: with_shared_top(3), lambda: opened(spectrum(), "peaks")])
def test_every_tab_descent_and_the_script_work(make):
    page = make()
    page.send({"type": "pin"})
    for panel in ("points", "check", "compare"):
        assert "fault" not in page.set("view.panel", panel)
    assert "fault" not in page.send({"type": "set", "values": {"view.mode": "descent", "steps": 5}})
    experiment = page.session.experiment()
    assert script_variables(experiment)["path"] == approx(experiment.run.path)


def test_four_areas_within_a_range():
    page = opened(spectrum(), "peaks", setting({"peaks.count": 4, "pick.x_range": "420 to 680"}))
    rows = grid(page.show, "Peaks").values()
    assert [value(row["Area"]) for row in rows] == approx(AREAS, rel=0.03)
    assert [value(row["Place"]) for row in rows] == approx(PLACES, abs=0.2)
    assert all(" to " in cell for row in rows for cell in row.values())
    assert len(traces(page.show, "band")) == 4
    assert "area4" in page.exported("results")


def test_a_click_adds_a_peak_where_it_is_made():
    page = opened(spectrum(), "peaks")
    assert page.show["charts"][0]["gesture"] == {"type": "peak"}
    page.send({"type": "peak", "x": 642})
    two = grid(page.show, "Peaks")
    assert value(two["Peak 2"]["Place"]) == approx(640, abs=1)
    page.reload()
    assert grid(page.show, "Peaks") == two
    page.send({"type": "peak", "x": 449}, {"type": "peak", "x": 547})
    assert [value(row["Area"]) for row in grid(page.show, "Peaks").values()] == approx(AREAS, rel=0.03)
    assert len(grid(page.send({"type": "undo"}), "Peaks")) == 3
    assert len(grid(page.send({"type": "peak", "x": 900}), "Peaks")) == 3


@pytest.mark.parametrize(
    ("heights", "kind"),
    [((1, 2, 4, 3, 5, 6, 7), "basis"), ((1, 1, 3, 9, 4, 2, 2), "model"), ((9, 8, 4, 1, 5, 8, 8), "model")],
)
def test_peaks_stay_the_model_only_for_a_table_with_a_peak(heights, kind):
    page = opened(spectrum(), "peaks")
    page.send(
        {"type": "paste", "text": "week,height\n" + "".join(f"{x},{y}\n" for x, y in enumerate(heights))}
    )
    assert (len(page.session.scene.points), page.session.scene.kind) == (7, kind)
