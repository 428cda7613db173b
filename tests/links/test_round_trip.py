from dataclasses import dataclass, replace
from urllib.parse import urlencode

import numpy as np
import pytest

from core import BASES, OPTIMIZERS, Adam, GradientDescent, Polynomial, Terms
from core.losses import LOSSES
from core.optimizers import Stepped
from core.samples import Sample
from core.settings import setting
from tests.stage import scene_at
from ui import links
from ui.links.packing import pack_sheet, unpack_sheet
from ui.scene import edits
from ui.scene.data_sets import DATA_SETS, built_in
from ui.scene.examples import EXAMPLES
from ui.scene.pick import Pick
from ui.scene.points import Awaited, Points, awaiting, sampled
from ui.scene.scene import Parameter, Runner, Scene, View
from ui.scene.view import MAX_RUNNERS

LETTERS = list("ab xy_,.&=+%#?/\\\"'<>\n\t\0é₂中😀")
ODD_NUMBERS = [np.nan, -0.0, 0.0, 5e-324, 1e100, -1e100, 2.0**52, 0.1 + 0.2]


def pick(rng, options):
    return list(options)[rng.integers(len(options))]


def any_text(rng):
    return pick(rng, ["", "auto", "x", "".join(pick(rng, LETTERS) for _ in range(rng.integers(20)))])


def any_value(rng, spec):
    if rng.random() < 0.4:
        return spec.default
    if spec.kind is bool or spec.choices:
        return pick(rng, spec.choices or [False, True])
    if spec.kind is str:
        return any_text(rng)
    if spec.kind is tuple:
        size = rng.choice(range(spec.low, min(spec.high, 6) + 1, spec.low or 1))  # A range comes in pairs.
        return tuple(rng.normal(size=size) * 10.0 ** rng.integers(-30, 30, size))
    return spec.kind(pick(rng, [spec.low, spec.high, rng.uniform(spec.low, min(spec.high, 1000))]))


def any_settings(rng, kind):
    return {name: any_value(rng, spec) for name, spec in kind.settings().items()}


def any_points(rng):
    source = rng.integers(8)
    if source == 0:
        return built_in(pick(rng, DATA_SETS))
    if source == 1:
        return sampled(Sample(**any_settings(rng, Sample) | {"count": rng.integers(1, 500)}))
    if source == 2:
        return awaiting(Awaited(rng.bytes(8).hex(), Pick((2, 0), 5, sigma=1)))
    rows, inputs = pick(rng, [0, 1, 2, 7, 60]), pick(rng, [1, 1, 2, 5])
    table = rng.normal(size=(rows, inputs + 1)) * 10.0 ** rng.integers(-3, 15, inputs + 1)
    table = table.round(rng.integers(17)) if rng.random() < 0.7 else table
    for _ in range(rng.integers(4) * bool(rows)):
        table[rng.integers(rows), rng.integers(inputs + 1)] = pick(rng, ODD_NUMBERS)
    names = tuple(any_text(rng) for _ in range(inputs + 1))
    return Points.of(table, names, tuple(rng.random(inputs) < 0.3), uploaded=bool(rng.random() < 0.3))


def any_runner(rng):
    kind = pick(rng, OPTIMIZERS.values())
    own = any_settings(rng, Runner) if issubclass(kind, Stepped) else {}
    return Runner(kind(**any_settings(rng, kind)), **own)


def any_scene(seed):
    rng = np.random.default_rng(seed)
    kind, loss = pick(rng, BASES.values()), pick(rng, LOSSES.values())
    known = (Parameter(name, **any_settings(rng, Parameter) | {"low": -1.5}) for name in ("A", "a", "τ"))
    scene = Scene(
        any_points(rng),
        Terms("x^2 + 1, 1/x") if kind is Terms else kind(**any_settings(rng, kind)),
        tuple(any_runner(rng) for _ in range(rng.integers(MAX_RUNNERS) + 1)),
        View(**any_settings(rng, View)),
        loss(**any_settings(rng, loss)),
        tuple(known)[: rng.integers(4)],
        **any_settings(rng, Scene),
    )
    return replace(scene, pins=(scene.as_pin(), replace(scene, ridge=2).as_pin())[: rng.integers(3)])


def test_any_scene_comes_back_equal():
    for seed in range(600):
        scene = any_scene(seed)
        text = urlencode(query := links.to_query(scene, with_rows=True))
        assert scene_at(text) == scene, seed
        assert text.endswith("v=3") and len(text) < links.MAX_LINK
        assert not query.keys() & {"embed", "embed_options", "lesson", "beat"}
        if not scene.points.awaited:
            assert links.scene_from_file(links.scene_to_file(scene)) == scene, seed


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples_have_short_links(name):
    text = urlencode(links.to_query(EXAMPLES[name]))
    assert scene_at(text) == EXAMPLES[name]
    assert len(text) < 200


def test_a_link_can_be_read_and_typed():
    points = Points.of([[0, 1.5], [1, np.nan], [2, -3e20]], ("hours", "y"))
    scene = Scene(points, Polynomial(2), (Runner(GradientDescent(0.1)), Runner(Adam(), 2)), steps=50)
    assert urlencode(links.to_query(scene)) == (
        "x=0_1_2&x.name=hours&y=1.5_nan_-3e20&basis=polynomial&basis.degree=2&steps=50"
        "&runner=gd&runner.step_size=0.1&runner2=adam&runner2.batch=2&v=3"
    )
    assert scene == scene_at(
        "v=1&utm=mail&steps=50.0&x=0,1,2&y=1.5, nan, -3E20&x.name=hours&basis=polynomial&basis.degree=2"
        "&runner.step_size=1e-1&runner3=adam&runner3.batch=2&runner3.epsilon=auto&intercept=True"
    )


def test_uploaded_rows_and_names_stay_out_until_asked_for():
    scene = Scene(Points.of([[41, 73_000], [35, 51_000]], ("age", "salary"), uploaded=True), steps=7)
    query = links.to_query(scene)
    assert query == {"rows": scene.points.fingerprint, "steps": "7", "v": "3"}
    assert not links.holds_points(query)
    waiting = links.from_query(query)
    assert waiting == replace(scene, points=awaiting(Awaited(scene.points.fingerprint, Pick())))
    assert links.to_query(waiting, with_rows=True) == query
    assert links.holds_points(links.to_query(scene, with_rows=True))


@pytest.mark.parametrize(("rows", "fits"), [(1500, True), (5000, False), (200_000, False)])
def test_points_are_whole_or_left_out(rows, fits):
    scene = Scene(Points.of(np.random.default_rng(0).normal(size=(rows, 2)).round(2)))
    query = links.to_query(scene)
    assert links.holds_points(query) == fits
    assert len(urlencode(query)) <= 7500
    assert links.from_query(query).points == (
        scene.points if fits else awaiting(Awaited(scene.points.fingerprint, Pick()))
    )


def test_a_scene_file_holds_a_million_rows():
    table = np.random.default_rng(0).normal(size=(1_000_000, 2))
    table[:, 0] = table[:, 0].round(3)
    table[-1] = np.nan
    scene = Scene(Points.of(table, uploaded=True))
    assert links.scene_from_file(links.scene_to_file(scene)) == scene


def test_a_late_long_decimal_or_a_blank_column_is_kept():
    table = np.column_stack([np.arange(500.0), np.full(500, np.nan)])
    table[-1, 0] = 1 / 3
    assert unpack_sheet(pack_sheet(Points.of(table).sheet)) == Points.of(table).sheet


def test_a_new_optimizer_spells_out_its_settings(monkeypatch):
    @dataclass(frozen=True)
    class Hop(Stepped):
        height: float = setting(2.0, "Height", "How high.")

    Hop.key = "hop"
    monkeypatch.setitem(OPTIMIZERS, "hop", Hop)
    query = links.to_query(scene := Scene(runners=(Runner(Hop()),)))
    assert query == {"runner": "hop", "runner.step_size": "auto", "runner.height": "2", "v": "3"}
    assert links.from_query(query) == scene


def test_a_link_or_file_holds_only_the_columns_rows_and_labels_in_use():
    penguins = built_in("penguins")
    secret = replace(penguins.sheet, preset=None, uploaded=True)
    scene = Scene(Points(secret, Pick((3,), 1, group=2, filter=2, kept=(0, 2), left_out=(3, 200))))
    scene = edits.with_pick(replace(scene, pins=(scene.as_pin(),)), x=(-1,))
    for copy in (
        links.from_query(links.to_query(scene, with_rows=True)),
        links.scene_from_file(links.scene_to_file(scene)),
    ):
        assert copy.points.sheet.names == ["row", "body mass (g)", "species", "bill length (mm)"]
        assert copy.points.sheet.columns[2].labels == ("Adelie", "Gentoo")
        for theirs, ours in ((copy.points, scene.points), (copy.pinned(0).points, scene.pinned(0).points)):
            assert np.array_equal(theirs.table, ours.table) and np.array_equal(theirs.groups, ours.groups)
            assert np.array_equal(theirs.usable, ours.usable) and len(theirs.usable) == len(ours) - 2
