"""Several y columns, filters, a range of x and computed columns, through the page's one door."""

import os
import sys
from types import ModuleType

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import curve_fit

from core import InputError
from tests.csv_files import DOSES, SWINGS, replicate_rows
from tests.stage import link_to, scene_at, traces, uploaded
from ui import links
from ui.experiment.curves import solved_groups
from ui.experiment.experiment import Experiment
from ui.exports.tables import points_csv
from ui.scene.pick import SOURCE, STACKED

HILL = "E0 + (Emax - E0)/(1 + (EC50/x)^hill)"
TRIPLE = "dose,rep1,rep2,rep3\n1,10,11,12\n2,20,,22\n3,31,30,29\n4,40,43,41\n"
PANEL = "x,y,Year,Day\n" + "".join(
    f"{n % 5},{n % 5 * (n // 5) + n % 2},{2013 + n // 5},2024-0{1 + n // 5}-1{n % 5}\n" for n in range(20)
)


def opened(text):
    return uploaded(text, query="view.mode=fit&v=3")


def typed(page, field, text):
    page.send({"type": "typed", "field": field, "text": text})
    return page.session.notice or (page.session.refusal and page.session.refusal.reason) or ""


def points(page):
    return page.session.scene.points


def fit(page):
    return page.session.experiment().fit


def assert_travels(page):
    """A link, a scene file and a reload all bring back the same points."""
    scene = page.session.scene
    page.reload()
    assert page.session.scene == scene
    for copy in (scene_at(link_to(scene)), links.scene_from_file(links.scene_to_file(scene))):
        for part in ("table", "usable", "sigma", "groups", "names", "group_names"):
            np.testing.assert_array_equal(getattr(copy.points, part), getattr(scene.points, part))


def test_published_replicates(reference):
    page = opened((reference / "lab/replicates-across.csv").read_bytes())
    typed(page, "model", HILL)
    assert fit(page).rows == 24
    assert fit(page)["EC50"][2:4] == pytest.approx((0.868468039, 0.102856324), rel=1e-5)


def test_a_plate_gives_each_drug_its_ec50():
    page = opened("dose,A,,,B,,,C,,\n" + replicate_rows())
    typed(page, "model", HILL)
    cells = np.loadtxt(replicate_rows().splitlines(), delimiter=",")[:, 1:].reshape(8, 3, 3)
    found = solved_groups(page.session.experiment())[0]
    assert [name for name, _ in found] == [*"ABC"]
    for at, (_, own) in enumerate(found):
        x, y = np.repeat(DOSES, 3), cells[:, at].ravel()
        best = curve_fit(lambda x, a, b, c, h: a + (b - a) / (1 + (c / x) ** h), x, y, [100, 0, 1, 1])[0]
        assert own.fit["EC50"].value == pytest.approx(best[2], rel=1e-4)
    assert "Lack of fit (approximate): F(12, 48)" in str(page.set("view.panel", "check")["details"])
    assert_travels(page)


def test_columns_of_other_names_are_groups():
    page = opened("x,left,right\n1,1,5\n2,2,7\n3,3.1,9.2\n")
    page.set("pick.stacked", [1, 2])
    assert points(page).group_names == ("left", "right") and page.session.scene.grouping == "separate"
    page.set("pick.y", 1)
    assert len(points(page)) == 3 and not points(page).group_names


def test_a_replicate_is_edited_left_out_and_removed_by_itself():
    page = opened(TRIPLE)
    page.set("view.editing", True)
    ids = points(page).ids(np.arange(11)).tolist()
    page.send({"type": "leave-out", "id": ids[6]}, {"type": "cells", "id": ids[4], "column": 1, "text": "23"})
    page.send(*({"type": "remove", "id": each} for each in (ids[1], ids[0], ids[2], ids[8])))
    page.send(
        {"type": "point", "id": 77, "adds": True, "at": [4.5, 44]}, {"type": "point", "id": 77, "at": [5, 50]}
    )
    wanted = [[2, 20], [2, 23], [3, 31], [3, 29], [4, 43], [4, 41], [5, 50]]
    assert points(page).table[points(page).usable].tolist() == wanted
    assert_travels(page)
    page.set("pick.stacked", [2, 3])
    assert points(page).table[points(page).left_out].tolist() == [[3, 30]]
    assert "Only those are fitted, without rep1." in page.show["conditions"]


def test_replicates_can_be_told_apart_and_exported():
    page = opened(TRIPLE)
    page.set("pick.group", SOURCE)
    assert b"2,22,rep3" in b"".join(points_csv(page.session.experiment()))


@pytest.mark.parametrize(
    ("column", "text", "count"),
    [
        (2, "2015", 5),
        (2, ">= 2015", 10),
        (3, "2024", 20),
        (3, "2024-02", 5),
        (3, "> 2024-02", 10),
        (3, "March 12, 2024", 1),
        (3, "2024-01-13 to 2024-02-11", 4),
    ],
)
def test_filters_take_numbers_and_dates(column, text, count):
    page = opened(PANEL)
    page.set("pick.filter", column)
    assert not typed(page, "pick.keep", text) and len(points(page)) == count
    assert_travels(page)


def test_published_filter_and_range(reference):
    page = opened((reference / "lab/panel.csv").read_bytes())
    page.set("pick.filter", points(page).sheet.names.index("Year"))
    typed(page, "pick.keep", "2015")
    typed(page, "model", "a+b*ln(x)")
    assert fit(page)["b"][2:4] == pytest.approx((6.206862039, 0.246604554))
    page = opened((reference / "lab/two-peaks.csv").read_bytes())
    typed(page, "pick.x_range", "1, 9")
    typed(page, "model", "A*exp(-(x - mu)^2/(2*sigma^2)) + C")
    assert fit(page)["mu"][2:4] == pytest.approx((4.994288288, 0.008673058), rel=1e-5)


def test_a_range_limits_the_fit_and_goes_with_its_column():
    page = opened("x,y\n1,9\n2,2\n3,3\n4,4\n5,-7\n")
    typed(page, "pick.x_range", "2 to 4")
    assert fit(page).coefficients == pytest.approx([0, 1], abs=1e-12)
    assert "Fitted where x is 2 to 4: 3 of 5 points." in page.show["conditions"]
    assert_travels(page)
    page.send({"type": "swap"})
    assert fit(page).rows == 5


@pytest.mark.parametrize(
    ("field", "text", "words"),
    [
        ("pick.x_range", "70 to 90", "No point has"),
        ("pick.x_range", "1 and so on", "not a number"),
        ("pick.keep", "2015", "filter by first"),
        ("pick.computed", "tim^2", "use L_m, time_s"),
        ("pick.computed", "time^", "character 6"),
        ("pick.computed", "foo(time)", "Unknown function"),
        ("pick.computed", "2*pi", "at least one"),
        ("pick.computed", "ln(-time)", "no value in any row"),
        ("model", "time - c = a*x", "on the right"),
        ("model", "logit(time) = a*x", "Unknown function"),
    ],
)
def test_refusals_leave_the_scene(field, text, words):
    page = opened(SWINGS)
    before = page.session.scene
    assert words in typed(page, field, text) and page.session.scene == before


def test_computed_columns_follow_edits_and_carry_bars():
    page = opened(SWINGS)
    time, bars = points(page).table[:, 1].copy(), points(page).sigma
    typed(page, "pick.computed", "T = time/10")
    typed(page, "pick.computed", "T^2")
    page.set("view.editing", True)
    page.send({"type": "cells", "row": 0, "column": points(page).pick.listed.index(1), "text": "8.9"})
    page.send({"type": "rename", "column": 1, "name": "ten swings"})
    time[0] = 8.9
    assert points(page).names == ("L (m)", "T^2")
    assert points(page).table[:, 1] == pytest.approx(time**2 / 100)
    assert points(page).sigma == pytest.approx(2 * time * bars / 100)
    assert "T is computed as ten_swings/10." in page.show["conditions"]
    assert_travels(page)
    page.set("pick.uncomputed", 0)
    assert "Remove T^2 first" in page.session.notice
    page.set("pick.uncomputed", 1)
    page.set("pick.uncomputed", 0)
    assert points(page).table[:, 1] == pytest.approx(time) and points(page).sigma == pytest.approx(bars)


def test_a_column_named_by_its_formula_follows_a_rename():
    page = opened(SWINGS)
    typed(page, "pick.computed", "ln(time)")
    typed(page, "pick.computed", "T = time/10")
    page.send({"type": "rename", "column": 1, "name": "period (s)"})
    assert [each.typed or each.name for each in points(page).pick.computed] == ["ln(period)", "period/10"]
    assert "Another column" in page.send({"type": "rename", "column": 0, "name": "T"})["notice"]


def test_replicates_are_normalised_together():
    page = opened(TRIPLE)
    typed(page, "pick.computed", "y/max(y)")
    typed(page, "pick.computed", "log10(dose)")
    assert len(points(page)) == 11 and points(page).table[-2].tolist() == [np.log10(4), 1]
    assert_travels(page)
    page.set("pick.y", STACKED)
    assert points(page).table[-2, 1] == 43


def test_a_left_side_is_computed_from_the_measured_y():
    page = opened(SWINGS)
    time = points(page).table[:, 1]
    for formula, wanted in [
        ("(time/10)^2 = k*L", time**2 / 100),
        ("ln(y) = a + b*ln(x)", np.log(time)),
        ("ln(y) = a + b*x", np.log(time)),
        ("time = a*sqrt(L)", time),
    ]:
        assert not typed(page, "model", formula)
        assert fit(page).y == pytest.approx(wanted)


@pytest.mark.parametrize(("version", "slope"), [("1", 3), ("2", 3), ("3", np.log(2))])
def test_released_links_pass_over_the_left_side(version, slope):
    scene = links.from_query(
        {"x": "1_2", "y": "3_6", "kind": "model", "model": "ln(y) = a + b*x", "v": version}
    )
    assert Experiment(scene).fit["b"].value == pytest.approx(slope)


def test_means_are_drawn_and_every_point_is_fitted():
    page = opened(TRIPLE)
    sets = [[10, 11, 12], [20, 22], [31, 30, 29], [40, 43, 41]]
    for shown, spread in (("sd", stats.tstd), ("sem", stats.sem)):
        page.set("view.replicates", shown)
        (means,) = traces(page.show, "means")
        assert means["y"] == pytest.approx(list(map(np.mean, sets)))
        assert means["error_y"]["array"] == pytest.approx(list(map(spread, sets)))
        assert fit(page).rows == 11 and not traces(page.show, "points")
    typed(page, "pick.x_range", "2 to 4")
    assert list(traces(page.show, "outside")[0]["y"]) == [11]
    assert "view.replicates" not in str(opened(SWINGS).show["charts"][0]["controls"])


def test_a_dragged_range_is_one_step_and_leaves_the_rest_faint():
    page = opened(SWINGS)
    page.send(*({"type": "range", "ends": [0.9, end], "drag": "d"} for end in (0.89, 0.5, 0.3)))
    assert points(page).pick.x_range == "0.3 to 0.9"
    assert (
        list(traces(page.show, "outside")[0]["x"]) == [0.2, 1]
        and len(traces(page.show, "points")[0]["x"]) == 3
    )
    page.send({"type": "undo"})
    assert fit(page).rows == 5


def random_gesture(rng, page):
    """One that the page offers, or an edit to a point."""
    own = points(page)
    places, row = [*own.choices], int(rng.integers(max(len(own), 1)))
    texts = {
        "pick.computed": ["y^2", "1/x", "u = y - x", "u = 2*y", "u/max(u)", "ln(y - 15)", "row*y"],
        "pick.x_range": ["", "2 to 4", "> 1"],
        "pick.keep": ["", "> 1", "2015"],
        "model": ["ln(y) = a + b*x", "y/x = a*x", "y = a*x"],
    }
    values = {f"pick.{role}": rng.choice([*places, None]) for role in ("x", "y", "sigma", "group", "filter")}
    values |= {
        "pick.stacked": rng.choice(len(own.sheet.columns), 2).tolist(),
        "pick.uncomputed": int(rng.integers(2)),
        "view.panel": str(rng.choice(["points", "check", "result", "compare"])),
        "view.replicates": "sd",
        "view.ranging": bool(rng.integers(2)),
        "view.mode": str(rng.choice(["fit", "fit", "descent"])),
    }
    gestures = [{"type": "typed", "field": f, "text": str(rng.choice(each))} for f, each in texts.items()] * 2
    gestures += [{"type": "set", "values": {field: value}} for field, value in values.items()]
    gestures += [{"type": kind, "row": row} for kind in ("remove", "leave-out")]
    gestures += [{"type": "cells", "row": row + 1, "column": int(rng.integers(3)), "text": "7"}]
    gestures += [{"type": kind} for kind in ("swap", "pin", "undo")]
    return gestures[rng.integers(len(gestures))]


@pytest.mark.parametrize("seed", range(int(os.environ.get("FITSCAPE_WALKS", 6))))
def test_any_order_of_edits_travels_whole(seed):
    rng, page = np.random.default_rng(seed), opened([TRIPLE, SWINGS, PANEL][seed % 3])
    page.set("view.editing", True)
    for _ in range(25):
        page.send(random_gesture(rng, page))
    assert_travels(page)


def test_a_paste_says_so_when_the_reader_did_not_load(monkeypatch):
    def cut_off(name):
        raise InputError("That needs a part of Fitscape that did not load.")

    page, absent = opened(SWINGS), ModuleType("ui.tables")
    page.set("view.editing", True)
    before, absent.__getattr__ = page.session.scene, cut_off
    monkeypatch.setitem(sys.modules, "ui.tables", absent)
    page.send({"type": "cells", "row": 0, "column": 0, "text": "1.300\t2\n950\t3"})
    assert "did not load" in page.session.notice and page.session.scene == before
