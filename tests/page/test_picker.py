"""From one's own table to a model: files, names, the best curves, the picker and the formula box."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from core import BASES
from core.models.named_curves import NAMED_CURVES
from tests.csv_files import KINETICS, RATE, SUBSTRATE
from tests.stage import Page, grid, leaves, send, session_of, uploaded
from ui.scene.examples import EXAMPLES
from ui.session.reply import sidebar_of
from ui.session.session import Session, Setup
from ui.show import suggestions

RANK = {"type": "rank"}


@pytest.fixture
def page():
    return uploaded(KINETICS)


def best(show):
    return show["bestCurves"][0]


def test_a_table_opens_in_fit_and_neither_its_picture_nor_a_drag_waits_for_the_ranking(monkeypatch):
    calls, suggest = [], suggestions.suggest
    monkeypatch.setattr(suggestions, "suggest", lambda *a, **k: calls.append(1) or suggest(*a, **k))
    page = Page()
    show = page.upload("kinetics.csv", KINETICS)
    assert (show["mode"], show["details"]["open"], best(show)["state"], calls) == (
        "fit",
        "result",
        "wanted",
        [],
    )
    page.send(RANK, {"type": "set", "values": {"view.editing": True}})
    assert not calls  # A newer gesture came with it.
    cards = best(page.send(RANK))["cards"]
    assert len(cards) == 3 and cards[0]["label"] == "Michaelis-Menten"
    assert "Km" in grid(page.send(cards[0]["gesture"]))
    page.send({"type": "point", "row": 3, "at": [3, 9], "drag": "one", "dragging": True})
    assert best(page.send({"type": "release"}))["state"] == "outdated" and len(calls) == 1
    assert best(page.send(RANK))["state"] == "ready" and len(calls) == 2
    assert best(page.upload("again.csv", KINETICS[:-20]))["state"] == "wanted"


def test_the_best_curves_are_there_when_the_model_has_no_fit_and_in_a_released_link(page):
    show = page.set("model", "a*ln(-1 - x^2)")
    assert "fault" in show and show["details"]["blocks"] == show["bestCurves"] != []
    show = Page("data=sine&view.mode=fit&view.panel=suggest&v=2").send(RANK)
    assert not show["notice"] and len(show["details"]["blocks"][0]["cards"]) == 3
    assert "AIC" in grid(Page("view.mode=fit&view.panel=result&v=2").show, "Quality of the fit")


def test_every_card_of_the_picker_becomes_the_chosen_one(page):
    def cards():
        items = page.send({"type": "dialog", "name": "model"})["dialog"]["items"]
        return [each for each in leaves(items) if each["type"] == "card"]

    listed = cards()
    assert {each.name for each in (*BASES.values(), *NAMED_CURVES.values())} < {c["label"] for c in listed}
    for card in listed:
        assert all(path for _, path in card["picture"])
        page.send({"type": "set", "values": {"basis": "linear"}}, card["gesture"])
        assert [each["label"] for each in cards() if each["chosen"]] == [card["label"]]


def test_what_is_being_typed_is_typeset_as_understood_and_changes_nothing(page):
    def typing(text):
        return page.send({"type": "typing", "field": "model", "text": text})["understood"]

    before, read = page.session.scene, typing("=V substrate/K + b")
    ((_, _, _, (_, fraction, plus, name)),) = read["math"]
    assert (fraction[0], fraction[2], plus, name) == ("mfrac", ["mi", "K"], ["mo", "+"], ["mi", "b"])
    assert read["words"] == "Input: substrate\nParameters: b, K, V"
    assert "sinn" in typing("a*sinn(x)")["fault"] and page.session.scene is before


@pytest.mark.parametrize("mode", ["fit", "descent"])
def test_no_control_appears_twice(mode):
    for name, example in EXAMPLES.items():
        session = session_of(replace(example, steps=1).viewed(mode=mode))
        show = send(session)
        found = [*leaves(sidebar_of(session)), *show.get("fitSliders", ()), *show.get("sliders", ())]
        found += [each for chart in show["charts"] for each in (*chart["controls"], *chart["switches"])]
        found += show.get("choices", ())
        counts = Counter((each["field"], each["label"]) for each in found if "field" in each)
        assert max(counts.values()) == 1, (name, counts.most_common(1))


def test_log_x_is_there_for_any_positive_x():
    for x, offered in [("4_5_6", True), ("-1_5_6", False)]:
        controls = Page(f"x={x}&y=1_2_4&view.mode=fit&v=3").show["charts"][0]["controls"]
        assert ("view.log_across" in [each["field"] for each in controls]) == offered


def test_a_renamed_column_leaves_the_fit_and_the_pins_as_they_were(page):
    page.set("model", "V*substrate/(K + substrate)")
    before = grid(page.send({"type": "pin"}))
    for name, why in [
        ("rate", "Another column"),
        (" ", "needs a name"),
        ("s" * 201, "200"),
    ]:
        assert why in page.send({"type": "rename", "column": 0, "name": name})["notice"]
    page.send({"type": "rename", "column": 0, "name": "[S] (mM)"})
    page.reload()
    scene = page.session.scene
    assert scene.points.names == ("[S] (mM)", "rate") and scene.pins == (scene.as_pin(),)
    assert grid(page.show) == before and not page.show["conditions"]
    page.send({"type": "undo"})
    assert page.session.scene.points.names[0] == "substrate"


def test_a_column_cannot_take_the_name_of_a_parameter_that_it_would_replace():
    page = Page()
    page.upload("t.csv", b"u,v,y\n1,2,3\n2,1,5\n3,4,6\n4,3,9\n")
    page.send({"type": "set", "values": {"pick.y": 2, "pick.x": [0, 1], "model": "K*v + b"}})
    assert "mistaken" in page.send({"type": "rename", "column": 0, "name": "K"})["notice"]


def test_a_file_arrives_in_pieces_or_is_refused_at_its_first():
    def piece(at):
        return {
            "type": "file",
            "name": "k.csv",
            "data": KINETICS[at : at + 40],
            "at": at,
            "size": len(KINETICS),
        }

    session = Session()
    assert "Choose it again" in send(session, piece(40))["notice"]
    send(session, *map(piece, range(0, len(KINETICS), 40)))
    assert np.array_equal(session.scene.points.table.T, [SUBSTRATE, RATE])
    small = Session(setup=Setup(most_file_bytes=2_000_000))
    assert "It has 3 MB. Files of up to 2 MB" in send(small, piece(0) | {"size": 2_000_001})["notice"]
