"""Whatever changes the answer is said on the stage, in both views, and in every export."""

import base64
import csv
import io
import json
import re
from dataclasses import replace

import numpy as np
import pytest

from tests.stage import decode, exported, send
from ui.experiment.experiment import Experiment
from ui.exports.catalogue import EXPORTS
from ui.scene.pick import Pick
from ui.scene.points import Points
from ui.scene.scene import Scene
from ui.scene.sheet import Column, Reading, Sheet
from ui.session.session import Session
from ui.show.conditions import conditions

X = np.arange(1.0, 13)
SHEET = Sheet(
    (
        Column("dose", X),
        Column("rep 1", np.where(X == 3, np.nan, 2 * X + np.sin(X))),
        Column("rep 2", 2 * X),
        Column("sd", X / 10),
        Column("site", X // 9, labels=("north", "south")),
    ),
    uploaded=True,
    reading=Reading("assay.csv", b"", left_out=("The table Treated was left out.",)),
)
SCENE = Scene(Points(SHEET, Pick(sigma=3, filter=4, kept=(0,), left_out=(4,))), ridge=0.5, steps=3)
SAID = [
    "The table Treated was left out.",
    "Filtered by site to north: 8 of 12 rows.",
    "Only rep 1 is fitted, without rep 2.",
    "Left out for a blank cell: row 3.",
    "Left out of the fit: row 5.",
    "Weighted by the error bars in sd, taken as relative.",
    "The loss and the best fit include a penalty: ridge 0.5.",
]


@pytest.mark.parametrize("mode", ["fit", "descent"])
def test_the_stage_and_every_export_say_it_once(mode):
    scene = SCENE.viewed(mode=mode)
    show = send(Session(scene), {"type": "exports", "open": True})
    assert show["conditions"] == SAID and not set(SAID) & set(show["remarks"])
    texts = {"figure": show["exports"]["figure"]["notes"]} if mode == "fit" else {}
    for key in {each["key"] for each in show["exports"]["offered"]} - {"scene"}:
        if EXPORTS[key].parts:
            texts[key] = exported(Experiment(scene), key)
    page = base64.b64decode(re.search(r'from\(atob\("([^"]+)"', texts["page"])[1])
    texts["page"] = json.dumps(decode(page)["conditions"])
    assert len(texts) >= 5
    for key, text in texts.items():
        # The file of points has the others as columns.
        wanted = SAID[:3] if key == "points" else SAID
        assert [text.count(sentence) for sentence in wanted] == [1] * len(wanted), key


def test_a_note_leaves_a_csv_rectangular_and_a_script_a_script():
    sheet = replace(SHEET, reading=replace(SHEET.reading, left_out=('=a,"b"\nraise SystemExit',)))
    experiment = Experiment(replace(SCENE, points=replace(SCENE.points, sheet=sheet)))
    head, *rows = csv.reader(io.StringIO(exported(experiment, "predictions")))
    assert {len(row) for row in rows} == {len(head)} and rows[0][-1].startswith("'=a")
    assert "\nraise" not in exported(experiment, "script")


@pytest.mark.parametrize(
    ("names", "unused"),
    [
        (["Y1", "Y2", "Y3"], "Y2 and Y3"),
        (["Trial A", "Trial B", "mass"], "Trial B"),
        (["OD", "OD (2)", "OD sd"], "OD (2)"),
        (["height", "weight", "age"], None),
        (["y", "z", "w"], None),
    ],
)
def test_replicates_are_told_by_their_names(names, unused):
    points = Points(Sheet(tuple(Column(name, X) for name in ["x", *names])), Pick())
    said = [f"Only {names[0]} is fitted, without {unused}."] if unused else []
    assert conditions(Experiment(Scene(points))) == said
