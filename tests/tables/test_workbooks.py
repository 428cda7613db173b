import io
import zipfile
from datetime import date, datetime

import openpyxl
import pytest
import xlwt

from core import InputError
from tests.tables.rows import rows_of
from tests.workbooks import archive, saved, workbook
from ui.tables import read_table

DATA = [["x", "y"], [1.234, 10], [2.345, 30]]


def edited(data, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        members = {name: packed.read(name) for name in packed.namelist()}
    assert any(old in content for content in members.values())
    return archive({name: content.replace(old, new) for name, content in members.items()})


def open_document(repeats):
    cell = '<table:table-cell office:value-type="float" office:value="{}" table:number-columns-repeated="2"/>'
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'
    rows = row.format(1, cell.format(1.5)) + row.format(repeats, cell.format(4))
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<office:body><table:table table:name="A">{rows}</table:table></office:body>',
        }
    )


def test_stored_numbers_are_exact_and_never_ambiguous():
    table = read_table(workbook(A=[*DATA, [-3.125, 1.234567890123456e-200]]), "a.xlsx")
    assert rows_of(table) == [*DATA[1:], [-3.125, 1.234567890123456e-200]]
    assert table.questions == table.notes == ()


def test_a_sheet_as_people_keep_it():
    rows = [
        [],
        [None, "Sales"],
        [],
        [None, "day", "amount", 2024],
        [None, date(2024, 3, 4), "1,200.50", 1],
        [None, datetime(2024, 3, 5, 6), "#DIV/0!", 2],
        [None, date(2024, 3, 6), 7, 4],
        [None, "Total", 1207.5, 7],
    ]
    table = read_table(workbook(A=rows), "misnamed.csv")
    assert list(table.columns) == ["day", "amount", "2024"]
    assert table.columns["day"].tolist() == [
        datetime(2024, 3, 4),
        datetime(2024, 3, 5, 6),
        datetime(2024, 3, 6),
    ]
    assert table.columns["amount"][[0, 2]].tolist() == [1200.5, 7]
    assert "line 8" in " ".join(table.notes)


def test_the_first_sheet_with_data_is_read_and_another_can_be_chosen():
    data = workbook(Empty=[], Notes=[["Read me"]], First=DATA, Second=[["a", "b"], [1, 2], [3, 5]])
    (question,) = read_table(data, "a.xlsx").questions
    assert (question.options, question.chosen) == (("Empty", "Notes", "First", "Second"), "First")
    assert list(read_table(data, "a.xlsx", {question.key: "Second"}).columns) == ["a", "b"]
    with pytest.raises(InputError, match=r"Empty.*empty"):
        read_table(data, "a.xlsx", {question.key: "Empty"})


def test_a_sheet_reads_as_it_is_shown():
    book = openpyxl.Workbook()
    sheet = book.active
    for row in [["site", "share", "time"], ["A", 0.0873, 25 / 24], [None, 0.07, -1.5 / 24], ["B", 1.5, 0.5]]:
        sheet.append(row)
    for _, share, time in sheet.iter_rows(min_row=2):
        share.number_format, time.number_format = "0.00%", "h:mm"
    sheet.merge_cells("A2:A3")
    sheet.row_dimensions[4].hidden = True
    table = read_table(saved(book), "a.xlsx")
    assert rows_of(table) == [["A", 8.73, 25], ["A", 7, -1.5], ["B", 150, 12]]
    assert "Hidden rows were read like the others: row 4." in table.notes


def test_formulas_without_values_say_how_to_get_them():
    with pytest.raises(InputError, match=r"B2 .*Open the workbook.*save it"):
        read_table(workbook(A=[["x", "y"], [1, "=A2*2"], [2, "=A3*2"]]), "a.xlsx")
    table = read_table(workbook(A=[["x", "y", "z"], [1, 5, "=A2*2"], [2, 6, "=A3*2"]]), "a.xlsx")
    assert "save it" in " ".join(table.notes)


def test_one_long_text_in_many_cells_is_refused():
    cell = '<table:table-cell office:value-type="string" office:string-value="{}"/>'.format("word " * 6000)
    data = edited(open_document(50_000), b"</table:table-row>", cell.encode() + b"</table:table-row>")
    with pytest.raises(InputError, match="text"):
        read_table(data, "a.ods")


def test_percentages_in_an_open_document():
    data = edited(open_document(2), b'"float" office:value="1.5"', b'"percentage" office:value="0.0873"')
    data = edited(data, b'"float"', b'"percentage"')
    assert read_table(data, "a.ods").columns["Column 2"].tolist() == [8.73, 400, 400]


def test_open_document():
    assert read_table(open_document(2), "a.ods").columns["Column 2"].tolist() == [1.5, 4, 4]
    with pytest.raises(InputError, match="rows"):
        read_table(open_document(40_000_000), "a.ods")


@pytest.mark.parametrize("corner", [b"XFD1048576", b"CA900000"])
def test_a_far_cell_is_refused(corner):
    with pytest.raises(InputError, match="expands to more cells"):
        read_table(edited(workbook(A=DATA), b'r="B3"', b'r="%s"' % corner), "a.xlsx")


def test_a_false_claim_of_size_does_no_harm():
    assert len(rows_of(read_table(edited(workbook(A=DATA), b"A1:B3", b"A1:XFD1048576"), "a.xlsx"))) == 2


def test_a_workbook_that_unpacks_to_a_huge_size_is_refused(monkeypatch):
    monkeypatch.setattr("ui.tables.workbooks.UNPACKED", 2**20)
    with pytest.raises(InputError, match="unpacks to 3 MB"):
        read_table(edited(workbook(A=DATA), b"<sheetData>", b"<sheetData>" + b" " * 3 * 2**20), "a.xlsx")


def test_damaged_workbooks_are_refused():
    whole = workbook(A=DATA)
    broken = [whole[:900], archive({"a.txt": "hello"}), b"\xd0\xcf\x11\xe0" + bytes(600)]
    for data in [*broken, edited(whole, b"</sheetData>", b"<")]:
        with pytest.raises(InputError, match="damaged"):
            read_table(data, "a.xlsx")


@pytest.mark.parametrize("shown", ["mm:ss.0", "mmss.0", "mm:ss", "[mm]:ss"])
def test_a_stopwatch_counts_minutes(shown):
    book = openpyxl.Workbook()
    for row in [["t", "y"], [7.5 / 86_400, 1], [90 / 86_400, 2], [3_690 / 86_400, 4]]:
        book.active.append(row)
    for (cell,) in book.active.iter_rows(min_row=2, max_col=1):
        cell.number_format = shown
    assert read_table(saved(book), "a.xlsx").columns["t"].tolist() == [0.125, 1.5, 61.5]


@pytest.mark.parametrize(("shown", "value"), [("01:30.0", 1.5), ("00:01:30", 0.025)])
def test_a_time_in_an_open_document(shown, value):
    time = f'"time" office:time-value="PT00H01M30S"><text:p>{shown}</text:p></table:table-cell>'
    data = edited(open_document(1), b'"float" office:value="4"', b'"float" office:value="1.5"')
    data = edited(data, b'"float" office:value="1.5" table:number-columns-repeated="2"/>', time.encode())
    assert rows_of(read_table(data, "a.ods")) == [[value], [value]]


def old_workbook(rows, formats):
    book = xlwt.Workbook()
    sheet, styles = book.add_sheet("A"), [xlwt.easyxf(num_format_str=code) for code in formats]
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell, styles[column])
    return saved(book)


@pytest.mark.parametrize("shown", ["h:mm", "[h]:mm:ss"])
def test_an_old_workbook(shown):
    rows = [["day", "time", "y"], *([45_322 + at, t / 24, 1.234] for at, t in enumerate([23, 24, 25.5, 50]))]
    table = read_table(old_workbook(rows, ["D-MMM-YY", shown, "0.00"]), "a.xls")
    assert table.columns["day"][0] == datetime(2024, 1, 31)
    assert rows_of(table, "time", "y") == [[23, 1.234], [24, 1.234], [25.5, 1.234], [50, 1.234]]
    assert table.questions == ()


@pytest.mark.parametrize("shown", ["mm:ss.0", "mm:ss", "[m]:ss.00"])
def test_an_old_workbook_tells_minutes_from_hours(shown):
    rows = [[], ["", "t", "clock"], ["", 7.5 / 86_400, 0.25], ["", 90 / 86_400, 0.5]]
    assert rows_of(read_table(old_workbook(rows, ["0", shown, "h:mm"]), "a.xls")) == [[0.125, 6], [1.5, 12]]
