"""What the page is sent is a valid plotly figure."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest

from tests.stage import Page, blocks, send, shown
from ui.scene import edits
from ui.scene.examples import EXAMPLES
from ui.scene.scene import View
from ui.session.session import Session
from ui.show.figures.layers import Line


def validated(scene):
    """Each chart on show, as plotly's own objects, which refuse whatever is not in its schema."""

    def uncoloured(part):
        if isinstance(part, dict):
            return {key: uncoloured(value) for key, value in part.items() if key != "meta"}
        if isinstance(part, list):
            return list(map(uncoloured, part))
        return "red" if isinstance(part, str) and part.startswith("$") else part

    show = shown(replace(scene, steps=min(scene.steps, 10)))
    charts = [*show["charts"], *blocks(show, "chart")]
    figures = [go.Figure(uncoloured(chart["traces"]), uncoloured(chart["layout"])) for chart in charts]
    assert figures and all(figure.data for figure in figures)
    return figures


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_is_drawn_with_valid_figures(name):
    for mode in ("fit", "descent"):
        validated(EXAMPLES[name].viewed(mode=mode, bands=True, residuals="squares", arrows=True))


@pytest.mark.parametrize("panel", View.settings()["panel"].choices)
def test_every_tab_is_drawn_with_valid_figures(panel):
    scene = edits.with_optimizer(EXAMPLES["Bishop's noisy sine"], "momentum")
    validated(scene.viewed(panel=panel, relief=True, parts=True, pause=1))


def test_a_basin_map_is_a_heat_map():
    assert validated(EXAMPLES["A wave to tune"].viewed(basins=True))[1].data[0].type == "heatmap"


def test_names_are_not_read_as_markup():
    page = Page("view.mode=fit&v=3")
    page.upload("a.csv", b"<b>dose</b>,$y$ %{x}\n1,2\n2,4.1\n3,5.9\n4,8.3\n")
    (chart,) = page.show["charts"]
    titles = [chart["layout"][name]["title"]["text"] for name in ("xaxis", "yaxis")]
    assert titles == ["&#60;b&#62;dose&#60;/b&#62;", "&#36;y&#36; &#37;{x}"]
    (hover,) = [trace["hovertemplate"] for trace in chart["traces"] if "hovertemplate" in trace]
    assert all(title in hover for title in titles)


def test_dates_have_a_date_axis_either_way_round():
    page = Page("view.mode=fit&v=3")
    page.upload("a.csv", b"day,level\n2024-01-01,2\n2024-02-01,4.1\n2024-03-01,5.9\n2024-04-01,8.3\n")
    for types in (["date", "linear"], ["linear", "date"]):
        assert [page.show["charts"][0]["layout"][name]["type"] for name in ("xaxis", "yaxis")] == types
        page.send({"type": "swap"})


@pytest.mark.parametrize("mode", ["fit", "descent"])
@pytest.mark.parametrize("name", ["A ring around a centre (classes)", "Two kinds of penguin (classes)"])
def test_an_emptied_chart_of_two_classes_takes_clicks(name, mode):
    session = Session()
    session.open(EXAMPLES[name].viewed(mode=mode))
    show = send(session, {"type": "clear"})
    for row, (adding, at) in enumerate([("first", [2, 3]), ("second", [6, 7])]):
        assert show["charts"][0]["gesture"] == {"type": "points"}
        send(session, {"type": "set", "values": {"view.adding": adding}})
        show = send(session, {"type": "point", "row": row, "at": at, "whole": True})
    drawn = [trace for trace in show["charts"][0]["traces"] if "rows" in trace["meta"]]
    assert np.array_equal([[*each["x"], *each["y"]] for each in drawn], [[2, 3], [6, 7]])


def test_a_curve_that_is_cut_to_its_points_stays_on_itself_on_log_axes():
    line = Line(np.array([1.0, 1e4]), np.array([1.0, 1e8]), within=(10, 100), logs=(True, True))
    assert line.traces()[0]["y"] == pytest.approx([1e2, 1e4])
