"""One choice changes nothing but itself: what pins, bars, axes and typed models keep through the others."""

import numpy as np
import pytest

from tests.stage import link_to, scene_at, setting, uploaded
from ui.experiment.budgets import pinned
from ui.links.picks import only_what_is_used

TABLE = (
    b"dose,effect,sd,other,site,lot\n1,2.1,0.1,5,A,p\n2,3.9,0.4,3,A,q\n4,8.3,0.2,8,A,p\n8,15,2,1,A,q\n"
    b"1,5.2,0.1,7,B,p\n2,7.1,0.3,2,B,q\n4,10.8,0.2,4,B,q\n8,19.5,1,6,B,p\n"
)
DOSE, EFFECT, SD, OTHER, SITE, LOT = range(6)
NEXT = b"time,height\n-1,1\n0,3.1\n1,4.9\n2,7\n"


@pytest.fixture
def page():
    picks = {"pick.x": DOSE, "pick.y": EFFECT, "pick.sigma": None, "pick.group": None}
    return uploaded(TABLE, setting(picks), query="view.mode=fit&v=3")


def slope(page):
    return page.session.experiment().fit.coefficients[1]


@pytest.mark.parametrize("swap", [{"type": "swap"}, {"type": "set", "values": {"pick.y": DOSE}}])
def test_error_bars_follow_their_column_through_a_swap_and_back(page, swap):
    dose, effect, sd = (page.session.scene.points.values(at) for at in (DOSE, EFFECT, SD))
    page.set("pick.sigma", SD)
    assert "each miss is measured across" in page.send(swap)["conditions"][0]
    assert 1 / slope(page) == pytest.approx(np.polyfit(dose, effect, 1, w=1 / sd)[0])
    page.reload()
    page.send({"type": "swap"})
    assert slope(page) == pytest.approx(np.polyfit(dose, effect, 1, w=1 / sd)[0])


def test_another_y_does_not_take_the_bars_of_the_last(page):
    page.set("pick.sigma", SD)
    page.set("pick.y", OTHER)
    assert page.session.scene.points.sigma is None


@pytest.mark.parametrize(
    ("field", "value", "logs"),
    [("pick.sigma", SD, (True, True)), ("pick.y", OTHER, (True, None)), ("pick.x", OTHER, (None, True))],
)
def test_an_axis_keeps_its_scale_while_it_keeps_its_column(page, field, value, logs):
    page.send({"type": "set", "values": {"view.log_across": True, "view.log_up": True}})
    page.set(field, value)
    assert (page.session.scene.view.log_across, page.session.scene.view.log_up) == logs


@pytest.mark.parametrize("colour", [LOT, None])
def test_a_pin_keeps_its_model_whatever_colours_the_points(page, colour):
    def pins(scene):
        page.session.edit(scene)
        return [pin.fit.coefficients.tolist() for pin in pinned(page.session.experiment())]

    page.set("grouping", "offset")
    page.send({"type": "pin"}, {"type": "set", "values": {"pick.group": SITE}}, {"type": "pin"})
    before = pins(page.session.scene)
    assert [len(each) for each in before] == [2, 3]
    page.set("pick.group", colour)
    scene = page.session.scene
    for same in (scene, only_what_is_used(scene), scene_at(link_to(scene))):
        assert pins(same) == before


@pytest.mark.parametrize(
    ("terms", "labels"), [("dose, dose^2", 3), ("x, x^2", 3), ("log(dose), dose", 2), ("x1*x2, x1", 2)]
)
def test_typed_terms_go_to_the_next_table_or_give_way(page, terms, labels):
    page.send({"type": "set", "values": {"basis": "terms", "basis.formulas": terms}})
    assert "fault" not in page.upload("next.csv", NEXT)
    assert len(page.session.experiment().fit.labels) == labels


def test_a_column_that_a_formula_names_never_becomes_a_parameter(page):
    page.set("model", "a*dose + b")
    page.set("pick.x", OTHER)
    assert page.session.scene.model == "a*x + b"
    page.send({"type": "undo"})
    page.upload("next.csv", NEXT)
    assert page.session.experiment().fit.coefficients == pytest.approx(
        np.polyfit([-1, 0, 1, 2], [1, 3.1, 4.9, 7], 1)
    )


def test_clear_all_leaves_the_rows_that_a_filter_hides(page):
    page.send({"type": "set", "values": {"pick.left_out": [1, 6], "pick.filter": SITE, "pick.kept": [0]}})
    assert page.send({"type": "clear"})["points"] == 0
    page.reload()
    page.send({"type": "point", "row": 0, "at": [3, 6]})
    page.set("pick.filter", None)
    points = page.session.scene.points
    assert points.values(EFFECT).tolist() == [5.2, 7.1, 10.8, 19.5, 6] and points.pick.left_out == (2,)
    assert points.values(SITE).tolist() == [1, 1, 1, 1, 0]


def test_too_many_groups_are_refused_with_their_true_count():
    page = uploaded(b"x,y,lot\n" + b"".join(b"%d,%d,%d.5\n" % (at, 2 * at, at) for at in range(300)))
    picks = {"pick.x": 0, "pick.y": 1, "pick.group": 2}
    assert "That makes 300 groups" in page.send({"type": "set", "values": picks})["notice"]
