import base64
import json
import tracemalloc
import zlib
from urllib.parse import urlencode

import numpy as np
import pytest

from core import Adam, InputError
from tests.stage import scene_at
from ui import links
from ui.links import packing
from ui.scene.data_sets import built_in
from ui.scene.points import Points
from ui.scene.scene import Runner, Scene

TYPED = Scene(Points.of(built_in("co2").table[:120]), runners=(Runner(Adam(0.125)),), steps=250)
HEADER = {"v": "1", "names": ["x", "y"], "dates": [False], "uploaded": False, "rows": 1}
HEADER["columns"] = [[1, 0, 0], [1, 0, 0]]


def packed(body=b"\2\3", **changes):
    return zlib.compress(json.dumps(HEADER | changes).encode() + b"\n" + body)


@pytest.mark.parametrize("text", ["", "embed=true", "lesson=zigzag&beat=2", "utm_source=mail&view.nothing=1"])
def test_other_peoples_parameters_are_not_a_link(text):
    assert scene_at(text) is None


@pytest.mark.parametrize(
    "scene", [TYPED, Scene(Points.of([[1, 2], [3, 4]]), start=(1, 25)), Scene(steps=120)]
)
def test_a_link_that_is_cut_anywhere_says_so(scene):
    text = urlencode(links.to_query(scene))
    for end in range(1, len(text)):
        with pytest.raises(InputError, match="cut off"):
            scene_at(text[:end])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("v=4", "newer Fitscape"),
        ("v=one", "should be v=3"),
        ("v=" + "9" * 5000, "should be v=3"),
        ("steps=20001", "Steps must be a whole number from 0 to 20,000"),
        ("steps=1.5", "whole number"),
        ("steps=1_000", "whole number"),
        ("steps=nan", "whole number"),
        ("steps=1e999", "whole number"),
        ("steps=auto", "steps must hold only numbers"),
        ("steps=", "whole number"),
        ("intercept=perhaps", "intercept must be 0 or 1"),
        ("box=1_2_3", "Range must be 4 numbers"),
        ("start=inf", "Start must be"),
        ("basis=wavelet", "basis must be one of linear"),
        ("basis=polynomial&basis.degree=999", "see basis.degree="),
        ("basis=terms&basis.formulas=open(x)", "open"),
        ("model=" + "x" * 700, "at most 600 characters"),
        ("runner=sprint", "runner must be one of gd"),
        ("runner2.step_size=-1", "see runner2.step_size="),
        ("runner=newton&runner.batch=2", "neither mini-batches"),
        ("runner7=gd", "at most 6 runners"),
        ("data=iris", "data must be one of prices"),
        ("data=sample&sample.count=1e9", "Count must be"),
        ("data=co2&x=1&y=1", "points twice"),
        ("loss=hinge", "loss must be one of squared"),
        ("pick.x=7", "no such column"),
        ("pick.x=1", "both an input and y"),
        ("pick.x=0.5", "whole numbers"),
        ("pick.y=", "one column"),
        ("data=penguins&pick.x=2", "holds text"),
        ("data=penguins&pick.y=2", "needs two"),
        ("data=penguins&pick.group=0", "groups; the limit"),
        ("data=penguins&pick.filter=2&pick.kept=9", "leaves no rows"),
        ("pin1.x=5", "no such column"),
        ("parameter.a.low=high", "must hold only numbers"),
        (
            "points=" + base64.urlsafe_b64encode(packed(columns=[[1, 0, 1e300], [1, 0, 0]])).decode(),
            "larger than",
        ),
        ("rows=abc", "16 hexadecimal"),
        ("x=1_2", "need x and y"),
        ("x1=1&x3=1&y=1", "need x and y"),
        ("x=1_2&y=1", "x has 2 numbers but y has 1"),
        ("x=1_two&y=1_2", "x must hold only numbers"),
        ("x=inf&y=1", "larger than"),
        ("x=1&y=1&x.name=" + "n" * 201, "at most 200 characters"),
        ("points=é", "damaged"),
        ("points=AAAA", "damaged"),
        ("points=" + "A" * 9000, "longer than 8,000"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_link_names_its_fault(text, cause):
    with pytest.raises(InputError, match=f"^This link cannot be opened.*{cause}"):
        scene_at(f"v=1&{text}")


def test_the_packed_sample_that_the_next_test_spoils_is_sound():
    assert packing.unpack_sheet(packed()) == Points.of([[0, 1]]).sheet


@pytest.mark.parametrize(
    "data",
    [
        b"",
        packed() + b"more",
        packed(b"\2"),
        packed(b"\2\3\4"),
        packed(v="3"),
        packed(rows=-1),
        packed(rows=1.0),
        packed(rows="1"),
        packed(names=[1, 2]),
        packed(names=["x"], columns=[[1, 0, 0]]),
        packed(dates=[True, True]),
        packed(columns=[[0, 0, 0], [2, 0, 0]]),
        packed(columns=[[1, 10**9, 0], [1, 0, 0]]),
        packed(columns=[[1, 0, 10**400], [1, 0, 0]]),
        packed(labels=[["a"], ["b"]]),
        packed(labels=[[], [1, 2]]),
        packed(columns=[None, None]),
        packed(b"", recipe={"data": "iris"}),
        packed(b"", recipe=[]),
        zlib.compress(b"[" * 100_000 + b"\n"),
        zlib.compress(b"[]\n"),
    ],
    ids=lambda _: "",
)
def test_bad_packed_points_are_refused(data):
    with pytest.raises(InputError):
        packing.unpack_sheet(data)


def test_a_damaged_scene_file_never_opens_with_other_points():
    data, rng = links.scene_to_file(TYPED), np.random.default_rng(0)
    for end in range(len(data)):
        with pytest.raises(InputError, match=r"^This scene file cannot be opened"):
            links.scene_from_file(data[:end])
    for at in range(len(data)):
        try:
            scene = links.scene_from_file(data[:at] + rng.bytes(1) + data[at + 1 :])
        except InputError:
            continue
        assert scene.points == TYPED.points


def test_other_files_and_newer_ones_say_what_they_are():
    with pytest.raises(InputError, match="not a Fitscape scene"):
        links.scene_from_file(b"x,y\n1,2\n")
    with pytest.raises(InputError, match="newer Fitscape"):
        links.scene_from_file(links.scene_to_file(TYPED).replace(b'"v": "3"', b'"v": "4"'))


def test_what_inflates_hugely_is_refused_before_it_is_inflated():
    zeros = bytes(5_000_000)
    wide = packed(zeros, rows=1_000_000, names=["x"] * 65, columns=[[1, 0, 0]] * 65)
    link = base64.urlsafe_b64encode(packed(zeros[:2_000_000], rows=1_000_000)).decode()
    files = [wide, packed(zeros), zlib.compress(zeros)]
    tracemalloc.start()
    try:
        for data in files:
            with pytest.raises(InputError):
                packing.unpack_sheet(data)
        with pytest.raises(InputError, match="limit is 20,000"):
            links.from_query({"points": link, "v": "1"})
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("module", "limit"), [(links, "MAX_BYTES"), (packing, "MAX_CELLS")])
def test_what_could_not_be_opened_is_not_saved(monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 100)
    with pytest.raises(InputError, match="too large to save"):
        links.scene_to_file(TYPED)
