"""Typing, pasting and pointing in the Points tab, through `reply`."""

import numpy as np
import pytest

from tests.stage import Page
from ui.text.source import TURNED

LAB = b"Spring test\n\nload,stretch,error,spring\n1,2,0.1,a\n2,4,0.2,b\n3,7,0.1,a\n4,8,0.3,b\n"


def paste(page, text, row=0, column=0):
    return page.send({"type": "cells", "row": row, "column": column, "text": text})


def block(page):
    return next(block for block in page.show["details"]["blocks"] if block["type"] == "points")


@pytest.mark.parametrize("empty", [False, True])
def test_a_paste_says_what_it_left_out_and_stays_out_of_the_address(empty):
    page = Page()
    if empty:
        page.send({"type": "empty"})
    show = paste(page, "secret,salary\n1,7771\n2,4\n3,6,5\n4,8")
    assert "line 4" in show["notice"]
    assert page.session.scene.points.table[:3].tolist() == [[1, 7771], [2, 4], [4, 8]]
    assert page.session.scene.points.uploaded and "rows=" in page.address
    assert "secret" not in page.address and "7771" not in page.address
    assert paste(page, "20%")["notice"] == "" and page.session.scene.points.table[0, 0] == 20


def test_pasted_dates_stay_dates_or_are_refused():
    page, text = Page(), "day\ty\n2024-01-05\t1\n2024-01-06\t3"
    before = page.session.scene
    assert "dates" in paste(page, text)["notice"] and page.session.scene == before
    page.send({"type": "clear"})
    paste(page, text)
    paste(page, "Feb 2024\t9", row=2)
    page.set("view.panel", "points")
    assert block(page)["rows"] == [["2024-01-05", "1"], ["2024-01-06", "3"], ["2024-02-01", "9"]]


def test_the_table_has_the_columns_in_use_and_the_sheets_rows_and_is_locked():
    page = Page()
    page.upload("lab.csv", LAB)
    picks = {"x": [0], "y": 1, "sigma": 2, "group": 3, "filter": 3, "kept": [1], "left_out": [3]}
    for name, value in picks.items():
        page.set(f"pick.{name}", value)
    page.set("view.panel", "points")
    assert block(page)["rows"] == [["2", "4", "0.2", "b"], ["4", "8", "0.3", "b"]]
    assert (block(page)["sheetRows"], block(page)["leftOut"]) == ([1, 3], [3])
    assert "Edit points" in paste(page, "9")["notice"]
    page.set("view.editing", True)
    paste(page, "0.5\tB", column=2)
    assert block(page)["rows"][0] == ["2", "4", "0.5", "b"]
    assert "takes only a and b" in paste(page, "c", column=3)["notice"]


def test_chosen_lines_survive_a_reload_and_can_be_undone():
    page = Page()
    page.upload("lab.csv", LAB)
    page.send({"type": "file lines", "open": True}, {"type": "answer", "answers": {"last": "6"}})
    page.reload()
    file = page.send({"type": "file lines", "open": True})["table"]["file"]
    assert file["marks"] == {"header": 3, "first": 4, "last": 6} and file["lines"][0][1] == "Spring test"
    assert page.send({"type": "undo"})["table"]["file"]["marks"]["last"] == 7


def test_a_refused_file_shows_its_lines_and_opens_when_turned():
    page = Page()
    before = page.session.scene.points
    rows = np.arange(3000).reshape(2, -1) + 0.5
    show = page.upload("wide.csv", "\n".join(",".join(map(str, row)) for row in rows).encode())
    assert show["table"]["file"]["refused"] and page.session.scene.points == before
    show = page.send({"type": "answer", "answers": {"turn": TURNED}, "refused": True})
    assert not show["table"]["file"]["refused"]
    assert page.session.scene.points.table.tolist() == rows.T.tolist()


@pytest.mark.parametrize(
    ("name", "last", "sigma"), [("SD", 2, 2), ("± (%)", 2, 2), ("SD", 0, None), ("dx", 2, None)]
)
def test_a_column_of_uncertainties_becomes_the_error_bars(name, last, sigma):
    page = Page()
    page.send({"type": "paste", "text": f"Dose\tResponse\t{name}\n1\t5\t1.5\n10\t40\t3\n100\t90\t{last}"})
    pick = page.session.scene.points.pick
    assert (pick.x, pick.y, pick.sigma) == ((0,), 1, sigma)


def test_what_is_no_text_leaves_the_scene_and_its_tabs_alone():
    page = Page()
    before = page.session.scene
    assert "binary" in page.upload("photo.png", bytes(range(256)) * 20)["notice"]
    assert page.session.scene == before


def test_a_large_upload_survives_a_reload():
    page, rows = Page(), np.random.default_rng(0).normal(size=(50_000, 2)).round(4).tolist()
    page.upload("big.csv", "\n".join(f"{x},{y}" for x, y in rows).encode())
    page.reload()
    assert page.session.scene.points.table.tolist() == rows


def test_one_column_is_fitted_against_the_row_number():
    page = Page()
    page.upload("one.csv", b"mass\n5\n7\n6\n")
    assert page.session.scene.points.table.tolist() == [[1, 5], [2, 7], [3, 6]]
