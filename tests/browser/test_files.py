"""Uploads, the Points table and the file's lines, in the browser."""

import numpy as np
from playwright.sync_api import expect

from tests.workbooks import workbook

LINE = "x,y\n10,25\n20,45\n30,65\n"


def shows(visitor, equation):
    expect(visitor.page.get_by_test_id("best-fit")).to_have_text(equation)
    return visitor.settle()


def point_at(visitor, line, mark):
    row = visitor.page.locator(f"[data-line='{line}']")
    row.hover(position={"x": 10, "y": 5})
    row.get_by_role("button", name=mark).click()
    return visitor.settle()


def test_uploads_arrive_at_their_lines_and_say_what_they_did(show):
    visitor = show().upload("photo.png", bytes(range(256)) * 20)
    expect(visitor.page.get_by_test_id("notice")).to_contain_text("binary")
    shows(visitor.press("Fit"), "y = −0.47619 + 20.257 x")
    shows(visitor.upload("gap.csv", "x,y\n1,2\n2,4\n5,NA\n3,6\n"), "y = 2 x")
    expect(visitor.page.get_by_text("Left out for a blank cell: row 3")).to_be_visible()

    x, y = "<b>x</b>", "[a](b) <img src=x>"
    shows(visitor.upload("names.csv", LINE.replace("x,y", f"{x},{y}")), f"{y} = 5 + 2 {x}")
    visitor.press("Points")
    assert visitor.page.locator(".fs-stage :is(b, img)").count() == 0
    expect(visitor.press("File lines").page.locator("[data-line='1'] code")).to_have_text(f"{x},{y}")


def test_the_table_is_locked_then_edited_and_undone(show):
    visitor = shows(show().upload("line.csv", LINE), "y = 5 + 2 x").press("Points")
    page, table = visitor.page, visitor.page.get_by_test_id("points-table")
    cell = table.get_by_label("y, row 3")
    expect(cell).not_to_be_editable()
    table.get_by_label("Edit points").check()
    cell.fill("95")
    cell.press("Enter")
    shows(visitor, "y = −15 + 3.5 x")
    table.get_by_role("checkbox", name="Fit row 3").click()
    shows(visitor, "y = 5 + 2 x")
    cell.press("Control+z")
    shows(visitor, "y = −15 + 3.5 x")
    # The first Ctrl+Z takes back what is being typed, and the second the edit before it.
    cell.press_sequentially("7")
    page.keyboard.press("Control+z")
    expect(cell).to_have_value("95")
    page.keyboard.press("Control+z")
    assert shows(visitor, "y = 5 + 2 x").cells() == [["10", "25"], ["20", "45"], ["30", "65"]]


def test_a_refused_file_opens_by_pointing_and_a_table_can_be_turned(show):
    visitor = show().upload("two.csv", 'a,b\n1,2\n2,"3\n4,5\n5,6\n6,7\n7,8\n\nu;v\n1;3\n2;5\n3;7\n4;0\n')
    expect(visitor.page.get_by_test_id("file-lines")).to_contain_text("never closed")
    shows(point_at(point_at(visitor, 9, "Names"), 12, "Last row"), "v = 1 + 2 u")
    assert visitor.press("Done").cells() == [["1", "3"], ["2", "5"], ["3", "7"]]

    visitor.upload("across.csv", "t,2001,2002,2003\nsize,2002,2004,2006\n").page.get_by_text(
        "How it was read"
    ).click()
    visitor.press("Choose the lines")
    shows(visitor.press("Turn"), "size = −2000 + 2 t")


def test_a_sheet_and_an_ambiguous_date_can_be_chosen(show):
    book = workbook(
        Sheet=[("x", "y"), (1, 3), (2, 5), (4, 9)],
        Dated=[("day", "y"), ("01/02/2024", 1), ("02/02/2024", 2), ("03/02/2024", 3)],
    )
    visitor = show().upload("book.xlsx", book)
    shows(visitor, "y = 1 + 2 x")
    visitor.choose("sheet", "Dated").press("Points")
    first = [row[0] for row in visitor.cells()]
    visitor.page.get_by_role("combobox", name="01/02/2024").click()
    visitor.page.locator("[role=option]:not([aria-selected=true])").click()
    readings = sorted([first, [row[0] for row in visitor.rest().cells()]])
    assert readings == [
        ["2024-01-02", "2024-02-02", "2024-03-02"],
        ["2024-02-01", "2024-02-02", "2024-02-03"],
    ]


def test_a_large_table_is_drawn_as_a_sample_and_fitted_whole(show):
    rng = np.random.default_rng(1)
    x = rng.normal(size=50_000).round(4)
    y = (3 * x + 7 + rng.normal(size=len(x))).round(4)
    visitor = show().upload("big.csv", "x,y\n" + "\n".join(f"{a},{b}" for a, b in zip(x, y, strict=True)))
    expect(visitor.page.get_by_text("sample of 2,000 of the 50,000 points")).to_be_visible()
    exact = "y = {1:.5g} + {0:.5g} x".format(*np.polyfit(x, y, 1))
    shows(visitor, exact)


def test_a_doubtful_choice_of_columns_can_be_swapped_on_the_stage(show):
    visitor = shows(show().upload("t.csv", "a,b\n7,3\n3,1\n19,9\n9,4\n"), "b = −0.5 + 0.5 a")
    guess = visitor.page.get_by_test_id("guess")
    expect(guess).to_contain_text("“a” was taken for x")
    shows(visitor.press("Swap them"), "a = 1 + 2 b")
    expect(guess).to_be_hidden()
