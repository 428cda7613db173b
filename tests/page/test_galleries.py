"""The course and the examples as cards, and the dialog that holds them."""

import re
from dataclasses import replace

import numpy as np
import pytest

from core import Outcome
from tests.stage import Page
from ui import links
from ui.experiment.experiment import Experiment
from ui.lessons import LESSONS
from ui.scene.examples import EXAMPLES, FIRST_VISIT
from ui.scene.scene import Scene
from ui.show.thumbnails import picture_of


def cards(page, name):
    sections = page.send({"type": "dialog", "name": name})["dialog"]["items"]
    return [card for section in sections for card in section["items"]]


def places(picture, look):
    paths = "".join(path for own, path in picture if own == look)
    return np.array(re.findall(r"[ML](\S+?) ([-\d.]+)", paths), float)


def test_no_picture_is_made_or_sent_until_a_gallery_opens():
    picture_of.cache_clear()
    page = Page()
    assert page.send({"type": "drawer", "open": True})["dialog"] is None
    assert picture_of.cache_info().misses == 0
    assert cards(page, "examples") and page.send({"type": "dialog", "name": ""})["dialog"] is None


def test_the_course_is_numbered_and_each_lesson_leads_to_the_next():
    page = Page()
    *course, own = cards(page, "lessons")
    assert [card["badge"] for card in course] == [str(at + 1) for at in range(len(LESSONS))]
    assert own["gesture"] == {"type": "edit_lesson"}
    for card, after in zip(course, [*course[1:], None], strict=True):
        show = page.send(card["gesture"])
        assert card["picture"] and show["dialog"] is None and show["lesson"]["number"] == int(card["badge"])
        assert show["lesson"]["following"] == (
            after and {"name": after["gesture"]["name"], "title": after["label"]}
        )


def test_every_example_has_a_card_with_a_picture_of_its_own():
    found = cards(Page(), "examples")
    assert [card["label"] for card in found] == list(EXAMPLES)
    assert len({str(card["picture"]) for card in found if card["picture"]}) == len(EXAMPLES)


def test_a_picture_is_the_scenes_own_points_and_run():
    for drawn, true in (
        (places(picture_of(FIRST_VISIT), "dots"), FIRST_VISIT.points.table),
        (places(picture_of(FIRST_VISIT, "surface"), "runner0")[:20], Experiment(FIRST_VISIT).run.path[:20]),
    ):
        assert [np.corrcoef(drawn[:, at], true[:, at])[0, 1] for at in (0, 1)] == pytest.approx(
            [1, -1], abs=1e-4
        )


def test_the_contours_of_a_cone_are_circles():
    cone = Scene(kind="landscape", landscape="-sqrt(x^2 + y^2)", box=(-1, 1, -1, 1), start=(0.1, 0), steps=1)
    rings = [places([each], "contour") for each in picture_of(cone) if each[0] == "contour"]
    assert len(rings) > 4
    for ring in rings:
        assert np.ptp(np.hypot(*(ring / [48, 24] - 1).T)) < 0.02


def test_examples_name_their_axes_and_released_links_keep_theirs():
    bare = [name for name, scene in EXAMPLES.items() if scene.uses_points and "y" in scene.points.names]
    assert all(name.startswith("Anscombe") for name in bare)
    for data in ({}, {"data": "two-goods"}, {"data": "sine"}, {"data": "outliers"}):
        assert links.from_query(data | {"steps": "9", "v": "2"}).points.names[-1] == "y"


@pytest.mark.parametrize(
    ("name", "truth"),
    [
        ("Enzyme kinetics", {"Km": 2.5, "Vmax": 48}),
        ("Dose and response", {"EC50": 35, "hill": 1.2}),
        ("A cooling cup", {"tau": 18, "C": 21}),
        ("Bacterial growth", {"k": 0.9, "L": 1.3}),
        ("An absorption peak", {"mu": 520, "sigma": 18}),
        ("A damped spring", {"omega": 4.2, "tau": 2.5}),
    ],
)
def test_a_laboratory_curve_gives_back_what_it_was_made_from(name, truth):
    fit = Experiment(EXAMPLES[name]).fit
    for parameter, value in truth.items():
        found = fit[parameter]
        assert abs(found.value - value) < min(3 * found.error, 0.15 * value)


def test_the_lines_about_examples_hold():
    wave, hills, saddle = (
        Experiment(EXAMPLES[name]) for name in ("A wave to tune", "Landscape: Two hills", "Landscape: Saddle")
    )
    poor = Experiment(replace(wave.scene, start=(0.3, 3.5)))
    assert (
        wave.run.losses[-1] == pytest.approx(wave.problem.floor)
        and poor.run.losses[-1] > 2 * wave.problem.floor
    )
    assert hills.run.path[-1] == pytest.approx([-1, -1], abs=0.01)
    assert saddle.run.outcome == Outcome.SADDLE
