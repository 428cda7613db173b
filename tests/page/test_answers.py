"""Derived values, unknowns and lists of readings, on the page, in links and in exports."""

import csv
import io
from dataclasses import replace

import numpy as np
from pytest import approx

from core import Regression
from tests.stage import Page, exported, grid, link_to, scene_at, setting, uploaded
from ui import links
from ui.experiment.experiment import Experiment
from ui.exports.catalogue import EXPORTS

DOSES = np.array([0.0, 5, 10, 20, 40, 80])
SIGNALS = np.array([0.053, 0.147, 0.256, 0.441, 0.858, 1.646])
SAMPLES = np.round(0.1 + 0.15 * np.arange(12), 2)
STANDARDS = [f"Std{at},{x:g},{y}" for at, (x, y) in enumerate(zip(DOSES, SIGNALS, strict=True))]


def opened(*lines):
    return uploaded("\n".join(lines), setting({"view.mode": "fit"}))


def plate(name="P{}".format):
    return opened("Sample,Conc,Abs", *STANDARDS, *(f"{name(at)},,{y}" for at, y in enumerate(SAMPLES)))


def unknowns_of(scene):
    return list(csv.DictReader(io.StringIO(exported(Experiment(scene), "unknowns"))))


def ask(page, gesture, *texts):
    blocks = page.send({"type": gesture, "texts": list(texts)})["details"]["blocks"]
    return " ".join(
        line["text"] for each in blocks if each.get("gesture") == gesture for line in each["answer"]
    )


def test_standards_and_twelve_unknowns_give_twelve_concentrations():
    page = plate()
    shown, rows = grid(page.show, "Unknowns"), unknowns_of(page.session.scene)
    slope, intercept = np.polyfit(DOSES, SIGNALS, 1)
    assert list(shown) == [row["sample"] for row in rows] == [f"P{at}" for at in range(12)]
    assert [float(row["Conc"]) for row in rows] == approx((SAMPLES - intercept) / slope)
    assert [float(cells["Conc"]) for cells in shown.values()] == approx(
        (SAMPLES - intercept) / slope, abs=0.01
    )
    assert [row["flag"] for row in rows] == [""] * 11 + ["above the standards"]
    assert "P11" in page.exported("markdown")
    assert not EXPORTS["unknowns"].applies(Experiment(Page("view.mode=fit&v=3").session.scene))


def test_unknowns_keep_their_names_in_links_scene_files_and_reloads():
    page = plate("=P{}".format)
    scene, rows = page.session.scene, unknowns_of(page.session.scene)
    assert rows[0]["sample"] == "'=P0"
    linked = scene_at(link_to(scene))
    assert not any("Std0" in column.labels for column in linked.points.sheet.columns)
    page.reload()
    for other in (linked, links.scene_from_file(links.scene_to_file(scene)), page.session.scene):
        assert unknowns_of(other) == rows
    bare = opened("Conc,Abs", *(line.partition(",")[2] for line in STANDARDS), ",0.5").session.scene
    assert unknowns_of(scene_at(link_to(bare)))[0]["sample"] == "Row 7"


def test_rows_of_one_name_are_averaged_only_on_request():
    page = plate(lambda at: f"P{at // 2}")
    assert len(unknowns_of(page.session.scene)) == 12
    page.set("view.averaged", True)
    first = unknowns_of(page.session.scene)[0]
    (right,) = Regression(DOSES, SIGNALS).solve().unknowns([0.175], repeats=2)
    assert [float(first[key]) for key in ("measurements", "Conc", "95% low")] == approx(
        [2, right.x, right.low]
    )


def test_replicates_side_by_side_are_one_sample():
    lines = [f"{line},{y + 0.01:.3f}" for line, y in zip(STANDARDS, SIGNALS, strict=True)]
    page = opened("Sample,Conc,rep1,rep2", *lines, "A,,0.5,0.52", "B,,0.9,")
    rows = unknowns_of(page.session.scene)
    assert [(row["sample"], row["measurements"]) for row in rows] == [("A", "2"), ("B", "1")]


def test_each_unknown_is_read_from_its_own_groups_curve_and_on_its_scale():
    lines = [
        f"{kit},{x:g},{k * np.exp(y):.5f}"
        for kit, k in (("a", 1), ("b", 2))
        for x, y in zip(DOSES, SIGNALS, strict=True)
    ]
    scene = opened("Group,Conc,Abs", *lines, "a,,2", "b,,4", ",,3", "a,,-1").session.scene
    scene = replace(scene, points=scene.points.picked(group=0), grouping="separate", log_y=True)
    a, b, neither, negative = unknowns_of(scene)
    assert float(a["Conc"]) == approx(float(b["Conc"]), rel=1e-4) == approx(32.2, abs=0.1)
    assert (neither["flag"], negative["Conc"]) == ("its group has no curve", "")


def test_a_pendulums_g_has_its_error_and_travels():
    length, square = [0.2, 0.4, 0.6, 0.8, 1.0], [0.81, 1.6, 2.43, 3.21, 4.03]
    page = opened("length,T2", *map("{},{}".format, length, square))
    assert ask(page, "derive", "g = 4*pi^2/slope; g/2") == ""
    (slope, _), covariance = np.polyfit(length, square, 1, cov=True)
    value, _, error = grid(page.show)["g"].values()
    assert float(value) == approx(4 * np.pi**2 / slope, abs=5e-4)
    assert float(error) == approx(4 * np.pi**2 / slope**2 * covariance[0, 0] ** 0.5, abs=5e-4)
    linked = scene_at(link_to(page.session.scene))
    assert f"g,{4 * np.pi**2 / slope:.9f}"[:10] in exported(Experiment(linked), "results")
    assert "may use intercept, slope" in ask(page, "derive", "g = 1/slop")
    assert "taken" in ask(page, "derive", "slope = 2*slope")
    assert "no value for r" in ask(page, "derive", "r = ln(-slope)")
    assert list(grid(page.show)) == ["intercept", "length"]


def test_predict_and_find_x_take_lists():
    page = plate()
    ask(page, "predict", "10 20 100")
    ask(page, "inverse", "0.5, 1")
    fit = Regression(DOSES, SIGNALS).solve()
    predicted, found = grid(page.show, "At Conc"), grid(page.show, "At Abs")
    assert [float(cells["Abs"]) for cells in predicted.values()] == approx(
        fit.predict([10, 20, 100]), abs=1e-3
    )
    assert [*predicted["100"].values()][-1] == "outside the data"
    assert [float(cells["Conc"]) for cells in found.values()] == approx(
        [fit.inverse(y)[0].x for y in (0.5, 1)], abs=0.01
    )
    scene = scene_at(link_to(page.session.scene))
    assert (scene.view.predict, scene.view.inverse) == ((10, 20, 100), (0.5, 1))
    assert "Conc at Abs = 0.5" in exported(Experiment(scene), "markdown")
