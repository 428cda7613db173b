"""The sidebar, through Streamlit's AppTest."""

import numpy as np
import pytest
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

import core
from tests.harness import ROOT
from ui import links
from ui.scene.examples import EXAMPLES, FIRST_VISIT
from ui.session.reply import whole_show

TABLE = b"id,kind,a,b,y\n1,p,1,5,3\n2,p,2,3,5\n3,q,4,8,0\n4,p,3,NA,7\n5,q,6,1,2\n"


@pytest.fixture(autouse=True)
def no_search_for_components(monkeypatch):
    """Each AppTest would read the metadata of every installed package. The stage registers itself."""
    monkeypatch.setattr(BidiComponentManager, "discover_and_register_components", lambda *_, **__: None)


def opened(**query):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=60)
    app.query_params.update(query)
    return run(app)


def run(app_or_widget):
    app = app_or_widget.run()
    assert not app.exception
    return app


def scene(app):
    return app.session_state.visitor.session.scene


def address(app):
    return app.session_state.visitor.session.address


def widget(app, label):
    kinds = [
        app.selectbox,
        app.multiselect,
        app.text_input,
        app.number_input,
        app.toggle,
        app.checkbox,
        app.button,
    ]
    return next((each for kind in kinds for each in kind if each.label == label), None)


def change(app, label, value):
    return run(widget(app, label).set_value(value))


def from_the_stage(app, gesture):
    app.session_state.visitor.send(gesture)
    return run(app)


def upload(app, name, data):
    return from_the_stage(app, {"type": "file", "name": name, "data": data})


def basis_picked(app, key):
    return from_the_stage(app, {"type": "set", "values": {"basis": key}})


def example(app, name):
    return from_the_stage(app, {"type": "set", "values": {"example": name}})


def test_a_first_visit_shows_the_prices_and_leaves_the_address_bare():
    app = opened()
    assert scene(app) == FIRST_VISIT and not address(app)
    assert app.sidebar.text[0].value.startswith("Prices. ")


def test_every_example_basis_and_optimizer_can_be_picked():
    app = opened()
    for name, written in EXAMPLES.items():
        assert scene(example(app, name)).runners == written.runners
        assert app.sidebar.text[0].value.startswith(f"{name}. ")
    example(app, "Prices")
    for key, basis in core.BASES.items():
        assert isinstance(scene(basis_picked(app, key)).basis, basis)
        sliders = [each["label"] for each in whole_show(app.session_state.visitor.session)["sliders"]]
        for spec in basis.settings().values():
            assert (widget(app, spec.label) is None) == (spec.label in sliders)
    for key, optimizer in core.OPTIMIZERS.items():
        assert type(scene(change(app, "Optimizer", key)).runner.optimizer) is optimizer
        assert (widget(app, "Schedule") is not None) == ("step_size" in optimizer.settings())
    common = ["Gradient descent", "Stochastic gradient descent", "Momentum", "Adam"]
    assert widget(app, "Optimizer").options[:4] == common


def test_the_address_follows_the_widgets_and_opens_the_same_scene():
    app = change(change(basis_picked(opened(), "fourier"), "Period", "7,5"), "Test share", "1e-1")
    assert (scene(app).basis.period, scene(app).test) == (7.5, 0.1)
    again = opened(**address(app))
    assert scene(again) == scene(app) and widget(again, "Period").value == "7.5"


def test_a_refused_value_stays_in_its_box_with_the_reason():
    app = change(basis_picked(opened(), "terms"), "Terms", "x, sinn(x)")
    assert "character 4" in app.error[0].value
    assert widget(app, "Terms").value == "x, sinn(x)" and scene(app).basis == core.Terms()
    assert not change(app, "Terms", "x, x^2").error and scene(app).basis.formulas == "x, x^2"


def test_runners_are_added_up_to_six_and_edited_one_at_a_time():
    app = opened()
    while button := widget(app, "Race another optimizer"):
        run(button.click())
    before = scene(app).runners
    assert len({runner.optimizer.key for runner in before}) == 6
    assert scene(change(app, "Optimizer", "bfgs")).runners[:5] == before[:5]


def test_an_upload_starts_standardized_and_its_columns_and_rows_can_be_chosen():
    app = upload(opened(), "t.csv", TABLE)
    assert scene(app).standardize and scene(app).points.names == ("a", "y") and len(scene(app).points) == 5
    assert len(scene(change(app, "x column", 3)).points.usable) == 4
    assert "Used 4 of 5 rows" in app.sidebar.text[0].value and "Left out row 4" in app.sidebar.text[1].value
    change(app, "x columns", [2, 3])
    change(change(app, "Filter by", 1), "Keep", [1])
    assert np.array_equal(scene(app).points.table, [[4, 8, 0], [6, 1, 2]])
    assert not links.holds_points(address(app))
    assert "at least one column" in change(app, "x columns", []).error[0].value


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.csv", b""), ("a.csv", b"only\nwords\nhere\n"), ("a.xlsx", b"PK\x03\x04junk"), ("a.fitscape", b"{")],
)
def test_a_file_that_cannot_be_used_is_refused_and_the_scene_stays(name, data):
    app = upload(opened(), name, data)
    assert "was not opened" in app.session_state.visitor.session.notice
    assert scene(app).viewed(panel=FIRST_VISIT.view.panel) == FIRST_VISIT  # A text's lines open in a tab.


def test_a_lone_column_is_fitted_against_the_row_number():
    points = scene(upload(opened(), "a.csv", b"only\n5\n7\n9\n")).points
    assert points.table.tolist() == [[1, 5], [2, 7], [3, 9]]


def test_the_generator_is_seeded():
    app = from_the_stage(opened(), {"type": "generate"})
    tables, changes = [scene(app).points.table], [("Count", 12), ("Seed", 5), ("Seed", 0)]
    tables += [scene(change(app, label, value)).points.table for label, value in changes]
    assert [len(table) for table in tables] == [30, 12, 12, 12]
    assert np.array_equal(tables[1], tables[3]) and not np.array_equal(tables[1], tables[2])


def test_an_unknown_lesson_is_named_as_such():
    app = opened(lesson="nothing")
    assert "no lesson" in app.session_state.visitor.session.notice and scene(app) == FIRST_VISIT


def test_the_help_of_a_computed_columns_button_stays_text():
    app = opened(**{"view.mode": "fit", "v": "3"})
    app.session_state.visitor.send({"type": "typed", "field": "pick.computed", "text": "z = 2*y*3"})
    assert widget(run(app), "Remove z").help == r"2\*y\*3"
