"""Typing, pasting and pointing in the Points tab, through `reply`."""

import numpy as np
import pytest

from tests.stage import Page, blocks
from ui.scene.source import TURNED

LAB = b"Spring test\n\nload,stretch,error,spring\n1,2,0.1,a\n2,4,0.2,b\n3,7,0.1,a\n4,8,0.3,b\n"


def paste(page, text, row=0, column=0):
    return page.send({"type": "cells", "row": row, "column": column, "text": text})


def rows(page):
    return page.session.scene.points.table.tolist()


def block(page):
    return blocks(page.show, "points")[0]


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
    assert "dates" in paste(page, text, row=1)["notice"] and page.session.scene == before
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


def test_an_earlier_files_lines_leave_a_pasted_table_its_cells():
    page = Page()
    page.upload("lab.csv", LAB)
    assert page.send({"type": "file lines", "open": True})["table"]["file"]
    page.send({"type": "address", "query": {"view.panel": "points", "v": "3"}}, {"type": "clear"})
    table = paste(page, "t\tv\n1\t2\n2\t4\n")["table"]
    assert table["hasLines"] and table["file"] is None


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


@pytest.mark.parametrize(
    ("dx", "dy", "roles", "note"),
    [
        ("0", "2", (2, 3), ""),
        ("1", "0", (2, None), "In “dy”, a cell is 0, so the fit begins without these error bars."),
        ("", "2", (None, 3), "In “dx”, a cell is empty, so the fit begins without these error bars."),
        ("0", "0", (None, None), "In “dy” and “dx”, a cell is 0, so"),
    ],
)
def test_error_bars_that_cannot_be_used_are_named(dx, dy, roles, note):
    page = Page()
    show = page.upload("a.csv", f"x,y,dx,dy\n0,5,{dx},{dy}\n1,9,0.1,1.5\n2,16,0.2,3\n3,19,0.3,2".encode())
    points = page.session.scene.points
    said = [each for each in points.sheet.reading.notes if "error bars" in each]
    assert (points.pick.x_sigma, points.pick.sigma) == roles and "fault" not in show
    assert [each[: len(note)] for each in said] == [note] * bool(note)


@pytest.mark.parametrize(
    ("text", "sigma"),
    [
        pytest.param("x,y,y sd,y sem\n0,5,,1\n1,9,1.5,.7\n2,16,3,1.4\n3,19,2,1", 3, id="another column"),
        pytest.param("x,y,dy\n0,5,1\n1,9,.7\n2,16,1.4\n3,19,1\n,30,", 2, id="an unknown needs no bar"),
    ],
)
def test_an_empty_cell_costs_no_bars_that_can_be_used(text, sigma):
    page = Page()
    assert "fault" not in page.upload("a.csv", text.encode())
    assert page.session.scene.points.pick.sigma == sigma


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


@pytest.mark.parametrize("text", ["1,100\n1,550", "1,100\n2,550", "price\n1,100\n1,550", "1 100\n1 550"])
def test_a_column_with_thousands_leaves_y_alone(text):
    page = Page()
    before = rows(page)
    assert "one column" in paste(page, text)["notice"]
    assert [x for x, _ in rows(page)[:2]] in ([1100, 1550], [1100, 2550])
    assert [y for _, y in rows(page)] == [y for _, y in before]


def test_a_space_between_two_numbers_does_not_join_them():
    page = Page()
    assert "several columns" in paste(page, "5 100\n6 120")["notice"]
    assert rows(page)[:2] == [[5, 100], [6, 120]]
    assert "5100 or two numbers" in paste(page, "5 100")["notice"] and rows(page)[0] == [5, 100]
    paste(page, "5\u202f100\n6\u202f120")
    assert rows(page)[:2] == [[5100, 100], [6120, 120]]


def test_a_table_with_names_takes_the_place_of_the_one_under_it():
    page = Page()
    example = rows(page)
    assert "took the place" in paste(page, "load\tstretch\n1\t2\n2\t4\n3\t7")["notice"]
    assert rows(page) == [[1, 2], [2, 4], [3, 7]]
    assert "1 row below" in paste(page, "5\t6\n7\t8")["notice"]
    page.send({"type": "undo"}, {"type": "undo"})
    assert rows(page) == example


@pytest.mark.parametrize("text", ["-", ".", "?", "3O", "1..5", "1\t2\n2\t3O\n3\t4\n4\t5", "1\n-\n3", "1\t*"])
def test_no_cell_goes_blank_without_a_word(text):
    assert "“" in paste(Page(), text, row=2)["notice"]


@pytest.mark.parametrize("text", ["2024-01-05", "2024-01-05\t3", "5 Jan 2024\n6 Jan 2024"])
def test_an_empty_table_takes_dates(text):
    page = Page()
    page.send({"type": "empty"})
    paste(page, text)
    assert page.session.scene.points.dates == (True,) and rows(page)[0][0] == 19727
    page.send({"type": "clear"})
    page.set("view.editing", True)
    paste(page, "2.5")
    assert page.session.scene.points.dates == (False,) and rows(page)[0][0] == 2.5


@pytest.mark.parametrize(
    ("answers", "row"), [({"long": "Read from the left"}, 3), ({"decimal:y": "The comma marks thousands"}, 2)]
)
def test_answering_a_question_keeps_the_same_rows_left_out(answers, row):
    page = Page()
    page.upload("t.csv", b"x;y\n1;2,100\n2;4,200;7\n3;6,300\n4;8,400\n5;9,500\n")
    page.set("pick.left_out", [2])
    page.send({"type": "answer", "answers": answers})
    assert page.session.scene.points.pick.left_out == (row,) and rows(page)[row][0] == 4


def test_a_doubtful_choice_is_said_until_it_is_changed():
    page = Page()
    assert "“a” was taken for x" in page.upload("t.csv", b"a,b\n3.1,2\n1.2,7\n8.5,3\n4.4,9.1")["guess"]
    page.reload()
    assert page.show["guess"]
    assert not page.send({"type": "swap"}).get("guess")
    assert page.session.scene.points.names == ("b", "a")
    assert not page.upload("lab.csv", LAB).get("guess")


def test_tables_in_one_file_are_groups_or_are_said_to_be_left_out():
    page, control = Page(), "Control\ndose,y\n1,2\n2,4\n4,7\n8,9\n\n"
    page.upload("t.csv", f"{control}Treated\ndose,y\n1,1\n2,2\n4,3\n".encode())
    assert page.session.scene.points.group_names == ("Control", "Treated")
    for answer, groups in (("One table", ()), ("Groups", ("Control", "Treated"))):
        page.send({"type": "answer", "answers": {"sections": answer}})
        assert page.session.scene.points.group_names == groups and len(rows(page)) == 7
    show = page.upload("t.csv", f"{control}Treated\nconc,z\n1,1\n2,2\n4,3\n".encode())
    assert "Left out lines 10 to 12 of the file, as another table." in show["conditions"]


def test_a_refusal_outlasts_the_next_cell_and_goes_once_it_is_mended():
    page = Page()
    last = len(rows(page))
    paste(page, "1O", row=last)
    assert "“1O” is not a number" in paste(page, "7", row=last, column=1)["notice"]
    assert paste(page, "10", row=last)["notice"] == "" and rows(page)[last] == [10, 7]
