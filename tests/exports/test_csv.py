import csv
import io
import re

import numpy as np
import pytest

from core import Adam, GradientDescent, InputError, Terms
from ui.experiment.experiment import Experiment
from ui.exports import catalogue
from ui.exports.tables import path_csv, points_csv, predictions_csv
from ui.scene.data_sets import built_in
from ui.scene.examples import EXAMPLES, FIRST_VISIT
from ui.scene.points import Points, awaiting
from ui.scene.scene import Runner, Scene
from ui.tables import read_table

PRICES = built_in("prices").table
NUMBER = re.compile(r"-[\d.]+(e[-+]?\d+)?")


def rows(export, scene, delimiter=","):
    text = b"".join(export(Experiment(scene))).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


def columns(export, scene):
    header, *body = rows(export, scene)
    return dict(zip(header, zip(*body, strict=True), strict=True))


def numbers(cells):
    return [float(cell or "nan") for cell in cells]


def test_every_row_keeps_every_digit():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(5000, 2)) * 10.0 ** rng.integers(-90, 90, (5000, 2))
    table[4, 1] = np.nan
    found = columns(points_csv, Scene(Points.of(table)))
    np.testing.assert_array_equal(np.array([numbers(found["x"]), numbers(found["y"])]).T, table)


@pytest.mark.parametrize(
    ("day", "written"),
    [
        (-365, "1969-01-01"),
        (20_000 + 3661 / 86_400, "2024-10-04 01:01:01"),
        (20_000 + 0.25 / 86_400, "2024-10-04 00:00:00.250"),
        (1e9, "1000000000"),
    ],
)
def test_dates_are_written_as_dates_while_they_can_be(day, written):
    points = Points.of([[day, 1], [np.nan, 2]], dates=(True,))
    assert columns(points_csv, Scene(points))["x"] == (written, "")


def test_exported_points_can_be_uploaded_again():
    points = built_in("co2")
    columns = read_table(b"".join(points_csv(Experiment(Scene(points)))), "points.csv").columns
    assert tuple(columns) == points.names
    assert columns["date"].dtype.kind == "M"
    assert columns[points.names[1]].tolist() == points.table[:, 1].tolist()


def test_a_split_is_marked():
    scene = Scene(Points.of([*PRICES, [np.nan, 1]]), test=0.34)
    sets = np.array(columns(predictions_csv, scene)["set"])
    assert np.flatnonzero(sets == "test").tolist() == Experiment(scene).rows.test.tolist()
    assert sorted(sets) == ["", "test", "test", "train", "train", "train", "train"]


def test_predictions_cover_rows_without_a_y():
    found = columns(predictions_csv, Scene(Points.of([*PRICES, [6, np.nan], [np.nan, 3]])))
    assert found.pop("note")[0] == "Not fitted: 1 unknown, with no x. Left out for a blank cell: row 7."
    *_, runner = found
    line = [-10 / 21 + 709 / 35 * x for x in range(7)] + [np.nan]
    assert numbers(found["exact fit"]) == pytest.approx(line, rel=1e-13, nan_ok=True)
    assert numbers(found[runner]) == pytest.approx(line, abs=1e-3, nan_ok=True)
    assert numbers(found["residual"][:6]) == pytest.approx(PRICES[:, 1] - line[:6])
    assert found["residual"][6:] == ("", "")


def test_a_prediction_is_blank_where_the_model_has_no_value():
    found = columns(predictions_csv, Scene(Points.of([[1, 0], [2, 1], [-1, np.nan]]), Terms("log2(x)")))
    assert numbers(found["exact fit"]) == pytest.approx([0, 1, np.nan], abs=1e-12, nan_ok=True)


def test_predictions_of_a_nonlinear_model():
    scene = Scene(
        Points.of([[x, 2 * np.sin(x)] for x in range(6)]), kind="model", model="a*sin(b*x)", start=(1, 0.9)
    )
    found = columns(predictions_csv, scene)
    assert numbers(found["best fit found"]) == pytest.approx(numbers(found["y"]), abs=1e-6)


def test_the_path_holds_every_runner():
    scene = Scene(runners=(Runner(GradientDescent(5)), Runner(Adam())), test=0.3, steps=40)
    found, runs = columns(path_csv, scene), Experiment(scene).runs
    assert found["optimizer"] == tuple(run.plan.optimizer.name for run in runs for _ in run.path)
    assert numbers(found["step"]) == [step for run in runs for step in range(run.steps + 1)]
    assert numbers(found["loss"]) == [loss for run in runs for loss in run.losses]
    assert numbers(found["weight: x"]) == [w[1] for run in runs for w in run.path]
    slope = runs[1].plan.problem.coefficients(runs[1].path[-1])[1]
    assert float(found["coefficient: x"][-1]) == pytest.approx(slope)
    assert "test loss" in found


def test_a_climb_is_written_as_its_height():
    heights = numbers(columns(path_csv, EXAMPLES["Landscape: Two hills"])["f"])
    assert 0 < heights[0] < heights[-1]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("export", [points_csv, predictions_csv, path_csv])
@pytest.mark.parametrize(
    "name",
    ["=1+1", "+1+1", "-1+1", "@SUM(1)", " =1", "\t=1", "\r=1", "a;=1", 'a;"=1', "a,=1", "a\n=1", "＝1"],
)
def test_text_cannot_become_a_formula(name, export, delimiter):
    scene = Scene(Points.of(PRICES + 10, (name, name)), steps=0)
    cells = [cell for row in rows(export, scene, delimiter) for cell in row]
    assert cells
    assert not [cell for cell in cells if re.match(r"\s*[=+\-@＝]", cell) and not NUMBER.fullmatch(cell)]


@pytest.mark.parametrize("kind", ["points", "predictions"])
@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        (Scene(kind="landscape"), "landscape has no points"),
        (Scene(FIRST_VISIT.points.cleared()), "no points"),
        (Scene(awaiting("0" * 16)), "no points"),
    ],
)
def test_what_does_not_apply_is_refused(kind, scene, cause):
    with pytest.raises(InputError, match=cause):
        catalogue.export(Experiment(scene), kind)
