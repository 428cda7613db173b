import base64
import re
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from core import Adam, Polynomial
from core.losses import Logistic
from tests.exports.scenes import TWO_CLASSES, measured
from tests.stage import Page, decode, exported, send
from ui import links
from ui.experiment.experiment import Experiment
from ui.exports.catalogue import EXPORTS, export, stem_of
from ui.scene.data_sets import built_in
from ui.scene.examples import FIRST_VISIT
from ui.scene.points import Points
from ui.scene.scene import Runner, Scene
from ui.session.session import Session

SCENES = {
    "first": FIRST_VISIT,
    "formula": Scene(measured(sigma=2, group=3), kind="model", model="A*exp(-x/tau)", grouping="offset"),
    "groups": Scene(measured(group=3), Polynomial(2), grouping="separate", log_y=True, test=0.2),
    "classes": Scene(TWO_CLASSES, loss=Logistic()),
    "plane": Scene(built_in("two-goods")),
    "landscape": Scene(kind="landscape"),
    "empty": Scene(FIRST_VISIT.points.cleared()),
}


def offered(session):
    return {
        each["key"]: each["name"]
        for each in send(session, {"type": "exports", "open": True})["exports"]["offered"]
    }


@pytest.mark.parametrize("mode", ["fit", "descent"])
@pytest.mark.parametrize("name", SCENES)
def test_all_that_is_offered_arrives(name, mode):
    page = Page()
    page.session.open(replace(SCENES[name], steps=20).viewed(mode=mode))
    names = offered(page.session)
    wanted = {key for key, each in EXPORTS.items() if mode in each.views} - {"unknowns", "regions"}
    if name == "landscape":
        wanted = {"picture", "clip", "path", "script", "page", "scene"}
    assert set(names) == ({"scene"} if name == "empty" else wanted)
    for key in (key for key in names if EXPORTS[key].parts):
        assert not page.send({"type": "download", "kind": key})["notice"]
        assert page.saved[names[key]]


def test_file_names_come_from_the_data():
    page = Page()
    page.upload("Auto 2024.csv", b"weight (kg),mpg\n1,2\n2,5\n3,7\n")
    assert offered(page.session)["points"] == "auto-2024-mpg-vs-weight-points.csv"
    assert stem_of(Scene(Points.of([[1, 2]], ("../..\\время", "<*?>")))) == "y-vs-время"
    assert stem_of(Scene(title="Lab 3: Hooke's law")) == "lab-3-hooke-s-law"


def test_a_large_table_is_never_held_whole():
    table = np.random.default_rng(0).normal(size=(40_000, 4))
    scene = Scene(
        Points.of(table, "abcy"), runners=tuple(Runner(Adam(size)) for size in range(1, 7)), steps=3
    )
    parts = export(Experiment(scene), "predictions")[1]
    tracemalloc.start()
    first = [len(next(parts)) for _ in range(2)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15e6
    rest = [part.count(b"\n") for part in parts]
    assert max(first) < 2e6 and len(rest) > 5 and sum(rest) == 35_000


def offline_show(scene):
    page = exported(Experiment(scene), "page")
    return page, decode(base64.b64decode(re.search(r'atob\("(.*?)"\)', page)[1]))


def test_the_offline_page_opens_as_it_was_saved_and_holds_plotly():
    page, show = offline_show(replace(FIRST_VISIT, title="<b>Mine</b>").viewed(pause=9))
    assert (show["mode"], show["cue"]) == ("descent", 9) and "<b>" not in page
    page, show = offline_show(FIRST_VISIT.viewed(mode="fit", panel="points", zoom=(1, 3, 0, 50)))
    assert (show["mode"], show["details"]["open"]) == ("fit", "result") and len(page) > 4e6
    assert show["charts"][0]["zoom"]["ranges"] == [[1, 3], [0, 50]]


def test_a_landscapes_file_does_not_hold_the_points_behind_it():
    scene = Scene(Points.of([[1731, 25]], ("wage", "spend"), uploaded=True), kind="landscape")
    opened = links.scene_from_file(b"".join(export(Experiment(scene), "scene")[1]))
    assert opened.kind == "landscape" and "wage" not in opened.points.names


def test_an_unknown_export_is_refused():
    assert send(Session(), {"type": "download", "kind": "clip"})["notice"] == "There is no such export."
