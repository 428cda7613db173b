"""However a table is laid out, it reads the same as the clean file."""

import csv
import io

import numpy as np
import pytest

from tests.tables.rows import labels, numeric, read, rows_of
from ui.tables import read_table

ROWS = "1.5,10\n2.5,30\n4,25\n"
VALUES = [[1.5, 10], [2.5, 30], [4, 25]]


LAYOUTS = {
    "clean": "x,y\n" + ROWS,
    "no last line end": "x,y\n" + ROWS.rstrip(),
    "old Mac line ends": ("x,y\n" + ROWS).replace("\n", "\r"),
    "doubled line ends": ("x,y\n" + ROWS).replace("\n", "\r\r\n"),
    "semicolons": "x;y\n1,5;10\n2,5;30\n4;25\n",
    "tabs": "x\ty\n1,5\t10\n2,5\t30\n4\t25\n",
    "bars": "x|y\n1.5|10\n2.5|30\n4|25\n",
    "spaces": "x y\n1.5 10\n2.5 30\n4 25\n",
    "spaces and decimal commas": "x y\n1,5 10,0\n2,5 30,0\n4,0 25,0\n",
    "aligned": "   x    y\n 1.5   10\n 2.5   30\n   4   25\n",
    "tabs and spaces": "x \t y\n1.5\t\t10\n2.5 30\n4\t25\n",
    "ruled": "x    y\n---  ---\n1.5  10\n2.5  30\n4    25\n",
    "markdown": "| x | y |\n|:--|--:|\n| 1.5 | 10 |\n| 2.5 | 30 |\n| 4 | 25 |\n",
    "boxed": "+---+---+\n| x | y |\n+---+---+\n| 1.5 | 10 |\n| 2.5 | 30 |\n| 4 | 25 |\n+---+---+\n",
    "points": "x,y\n(1.5, 10),\n(2.5, 30),\n(4, 25)\n",
    "fenced": "```csv\nx,y\n" + ROWS + "```\n",
    "declared separator": "sep=:\nx:y\n1.5:10\n2.5:30\n4:25\n",
    "quoted after spaces": '"x", "y"\n"1.5", "10"\n"2.5", "30"\n"4", "25"\n',
    "lines in quotes": '"x,y"\n"1.5,10"\n"2.5,30"\n"4,25"\n',
    "quotes in lines in quotes": '"x;""y"""\n"1,5;""10"""\n"2,5;""30"""\n"4;""25"""\n',
    "some lines in quotes": 'x,y\n1.5,10\n"2.5,""30"""\n4,25\n',
    "trailing separators": "x,y,\n1.5,10,\n2.5,30,\n4,25,\n,,\n",
    "trailing separators on data only": "x,y\n1.5,10,\n2.5,30,\n4,25,\n",
    "commented header": "# made by a script\n# x y\n1.5 10\n2.5 30\n4 25\n",
    "blank under header": "x,y\n\n" + ROWS,
}
NOTED = {
    "title": ("Spring test\nx,y\n" + ROWS, "Spring test"),
    "padded title": ("Spring test,\n,\nx,y\n" + ROWS, "Spring test"),
    "title with commas": ("Springs, ropes, and 3 chains\n\nx,y\n" + ROWS, "Springs"),
    "details": ("Station,12\nDate,2024-01-05\nLat,4.5\nLon,3\nBy,Ann\n\nx,y\n" + ROWS, "Station"),
    "long preamble": ("".join(f"Setting {n}: on\n" for n in range(500)) + "x,y\n" + ROWS, "Setting 0"),
    "comments": ('# a "quote, left open\n#\nx,y\n' + ROWS, "lines 1 and 2"),
    "comment among rows": ("x,y\n1.5,10\n# 9,9\n2.5,30\n4,25\n", "line 3"),
    "heading among rows": ("x,y\nMorning\n1.5,10\nEvening\n2.5,30\n4,25\n", "Morning"),
    "blank among rows": ("x,y\n1.5,10\n\n2.5,30\n4,25\n", "line 3"),
    "repeated header": ("x,y\n1.5,10\nx,y\n2.5,30\n4,25\n", "line 3"),
    "units": ("x,y\ns,m/s\n" + ROWS, "units"),
    "units in brackets": ("x,y\n[furlong],[stone]\n" + ROWS, "units"),
    "one unit": ("x,y\n,kg\n" + ROWS, "kg"),
    "dashes for no unit": ("x,y\n-,-\n" + ROWS, "units"),
    "group names": ("Trial,Trial\nx,y\n" + ROWS, "Trial"),
    "totals": ("x,y\n" + ROWS + "Total,65\nMean,21.7\n", "Total"),
    "bare totals": ("x,y\n" + ROWS + ",65\n", "sum"),
    "footer": ("x,y\n" + ROWS + "\nSource: Ann, Bo, and Cy\n(c) 2024\n", "Source"),
    "footer with a number": ("x,y\n" + ROWS + "Rows exported:,3\n", "Rows exported"),
    "totals and footer": ("x,y\n" + ROWS + "Total,65\n\nAll figures are rough\n", "Total"),
    "a second table": ("x,y\n" + ROWS + "\nOther run\nu,v\n7,8\n", "second table"),
    "a separator too many": ("x,y\n1.5,10\n3,1,200\n2.5,30\n4,25\n", "line 3"),
    "a remark after a row": ("x,y\n1.5,10\n2.5,30,check this\n4,25\n", "line 3"),
    "a gap between spaces": ("x y\n1.5 10\n7\n2.5 30\n4 25\n", "line 3"),
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_layouts_read_like_the_clean_file(text):
    table = read(text)
    assert list(table.columns) == ["x", "y"]
    assert rows_of(table) == VALUES
    assert table.questions == ()


@pytest.mark.parametrize(("text", "mention"), NOTED.values(), ids=NOTED)
def test_what_is_not_data_is_skipped_and_named(text, mention):
    table = read(text)
    assert list(table.columns) == ["x", "y"]
    assert rows_of(table) == VALUES
    assert mention in " ".join(table.notes)


def test_a_clean_file_needs_no_notes():
    assert read(LAYOUTS["clean"]).notes == ()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encodings(encoding):
    table = read_table("Größe (µm);Prix\n1,5;10 €\n2,5;30 €\n4;25 €\n".encode(encoding), "a.csv")
    assert list(table.columns) == ["Größe (µm)", "Prix"]
    assert rows_of(table) == VALUES
    assert bool(table.questions) == (encoding == "cp1252")


@pytest.mark.parametrize(
    ("alphabet", "encoding", "header"),
    [
        ("Western European (Mac)", "mac_roman", "Größe;Durée"),
        ("Western European (DOS)", "cp850", "Größe;Durée"),
        ("Central European", "cp1250", "Długość;Průměr"),
        ("Baltic", "cp1257", "Ūgis;Vērtība"),
        ("Turkish", "cp1254", "Yaş;Ağırlık"),
        ("Cyrillic", "cp1251", "Рост;Вес"),
        ("Greek", "cp1253", "Ύψος;Βάρος"),
        ("Hebrew", "cp1255", "גובה;משקל"),
        ("Arabic", "cp1256", "الطول;الوزن"),
        ("Thai", "cp874", "ส่วนสูง;น้ำหนัก"),
        ("Vietnamese", "cp1258", "Năm;Đơn giá"),
        ("Japanese", "shift_jis", "ポイント;体重"),  # The second byte of the first letter is a bar.
        ("Korean", "euc_kr", "키;몸무게"),
        ("Chinese, simplified", "gbk", "温度;销售额"),
        ("Chinese, traditional", "big5", "溫度;銷售額"),
    ],
)
def test_a_code_page_is_asked_for_and_changes_no_number(alphabet, encoding, header):
    data = f"{header}\r\n1,5;10\r\n2,5;30\r\n4;25\r\n".encode(encoding)
    first = read_table(data, "a.csv")
    (question,) = first.questions
    answered = read_table(data, "a.csv", {question.key: alphabet})
    assert list(answered.columns) == header.split(";")
    assert rows_of(first) == rows_of(answered) == VALUES


@pytest.mark.parametrize(
    "text", [ROWS, "A title\n" + ROWS, "Exported,2024-01-05\n\n" + ROWS, "1,5;10,0\n2,5;30,0\n4,0;25,0\n"]
)
def test_no_header(text):
    table = read(text)
    assert list(table.columns) == ["Column 1", "Column 2"]
    assert rows_of(table) == VALUES


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("a,a,a", ["a", "a (2)", "a (3)"]),
        ("a,a,a (2)", ["a", "a (3)", "a (2)"]),
        (",b,Column 1", ["Column 1 (2)", "b", "Column 1"]),
        ("<b>x</b>,$a_b$,[a](b)", ["<b>x</b>", "$a_b$", "[a](b)"]),
        ("#,% done,NA", ["#", "% done", "NA"]),
        ("% done,b,c", ["% done", "b", "c"]),
        ("# of cars,b,c", ["# of cars", "b", "c"]),
        ('"two\nlines","a, b",c', ["two lines", "a, b", "c"]),
        ("dose,2019,2020", ["dose", "2019", "2020"]),
        ("1st,2nd,3rd", ["1st", "2nd", "3rd"]),
        ("0,1,2", ["0", "1", "2"]),
    ],
)
def test_names_are_as_typed_and_unique(header, names):
    table = read(header + "\n1.5,7,3\n4,5,9\n")
    assert list(table.columns) == names
    assert rows_of(table) == [[1.5, 7, 3], [4, 5, 9]]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Body mass   Wing span\n1.5   10\n2.5   30\n4   25\n", ["Body mass", "Wing span"]),
        ("Time (s) Height (m)\n1.5 10\n2.5 30\n4 25\n", ["Time (s)", "Height (m)"]),
        ('"Body mass" "Wing span"\n1.5 10\n2.5 30\n4 25\n', ["Body mass", "Wing span"]),
    ],
)
def test_names_with_spaces_between_spaces(text, names):
    table = read(text)
    assert list(table.columns) == names
    assert rows_of(table) == VALUES


def test_a_doubtful_header_is_the_users_choice():
    text = "country,2019,2020\nChad,1.5,10\nPeru,2.5,30\n"
    (question,) = read(text).questions
    assert list(read(text).columns) == ["country", "2019", "2020"]
    assert read(text, **{question.key: "Data"}).columns["Column 2"].tolist() == [2019, 1.5, 2.5]


def test_a_header_one_name_short():
    last = read("a,b\n1.5,10,7\n2.5,30,8\n4,25,9\n")
    first = read('"a" "b"\n"1" 1.5 10\n"2" 2.5 30\n"3" 4 25\n')
    for table in (last, first):
        assert rows_of(table, "a", "b") == VALUES
        assert [question.key for question in table.questions] == ["unnamed"]


@pytest.mark.parametrize("row", ["NA,NA", "NA,5", "5,", "5", "oops,5", "?,?"])
@pytest.mark.parametrize("position", range(4))
def test_rows_with_gaps_stay(row, position):
    rows = ROWS.splitlines()
    rows.insert(position, row)
    table = read("\n".join(["x,y", *rows]))
    assert len(rows_of(table)) == 4
    assert np.delete(rows_of(table), position, axis=0).tolist() == VALUES


def test_a_last_row_that_happens_to_be_the_sum_stays():
    assert len(rows_of(read("x,y\n1,2\n2,4\n3,6\n6,12\n"))) == 4


def test_a_total_among_labels_can_be_kept():
    text = "firm,x,y\nShell,1.5,10\nBP,2.5,30\nTotal,4,25\n"
    (question,) = read(text).questions
    assert len(rows_of(read(text))) == 2
    assert len(rows_of(read(text, **{question.key: "Data"}))) == 3


@pytest.mark.parametrize("name", ["✅№—²", "年", "цена", "'a'"])
def test_utf8_is_read_however_few_its_letters(name):
    table = read(f"{name},y\n1,2\n")
    assert (list(table.columns), table.notes) == ([name, "y"], ())


def test_a_sum_beside_an_exported_sheet_costs_no_row():
    table = read("x,y,\n1,10,\n2,30,65\n3,25,\n")
    assert rows_of(table, "x", "y") == [[1, 10], [2, 30], [3, 25]]


def test_max_is_a_name():
    assert len(rows_of(read("name,x,y\nAnn,1.5,10\nBo,2.5,30\nMax,4,25\n"))) == 3


def test_text_stays_text():
    table = read('kind,x,y\n"a, b",1,2\n"say ""hi""",2,3\n=1+1,3,5\nNA,4,4\n,5,1\ncafe\u0301,6,1\ncafé,7,2\n')
    assert labels(table) == {"kind": ("a, b", 'say "hi"', "=1+1", "NA", "café")}
    assert numeric(table) == ("x", "y")


def test_quotes_that_swallow_rows_are_noted():
    assert "line 2" in " ".join(read('x,y,size\n1,2,"big\n2,3,small\n3,4,12"\n4,5,big\n').notes)


@pytest.mark.parametrize("seed", range(60))
def test_random_tables_in_random_dress(seed):
    random = np.random.default_rng(seed)
    values = np.round(random.normal(size=random.integers(2, 7, 2)) * 10.0 ** random.integers(0, 6), 2)
    separator = random.choice([",", ";", "\t", "|", " ", "   "])
    swap = str.maketrans(",.", ".,") if random.random() < 0.5 else {}
    style = random.choice(["{:.2f}", "{:,.2f}", "${:,.2f}", "{:.2f}%", "{:.9e}"])
    quote = '"' if separator == "," or random.random() < 0.2 else ""
    rows = [[quote + style.format(value).translate(swap) + quote for value in row] for row in values]
    if random.random() < 0.7:
        rows.insert(0, [f"v{position}" for position in range(values.shape[1])])
    lines = [separator.join(row) for row in rows]
    if random.random() < 0.4:
        lines = ["Results, first run", "", *lines, "", "Source: our own work"]
    text = random.choice(["\n", "\r\n"]).join(lines)
    assert rows_of(read(text)) == values.tolist(), text


def test_one_column_in_quotes_stays_one():
    assert rows_of(read('"mass, g"\n"1,5"\n"2,25"\n')) == [[1.5], [2.25]]


@pytest.mark.parametrize("seed", range(10))
def test_cells_are_split_as_the_csv_module_splits_them(seed, monkeypatch):
    monkeypatch.setattr("ui.tables.text.BYTES_AT_ONCE", 64)
    random, text = np.random.default_rng(seed), io.StringIO()
    words = ["w" + "".join(random.choice([*'ab,"\n é'], 4)) + "w" for _ in range(40)]
    csv.writer(text).writerows([["x", "y", "word"], *([at, at * at, word] for at, word in enumerate(words))])
    table = read(text.getvalue() + '40,0,5" disk\n', header="1", first="2")
    assert table.columns["word"].tolist() == [*(word.replace("\n", " ") for word in words), '5" disk']


@pytest.mark.parametrize("separator", ["\t", ",", " "])
@pytest.mark.parametrize("bar", [" ± ", "±", " +/- "])
def test_a_value_with_its_bar_is_two_columns(separator, bar):
    table = read("dose|rate\n1|52~4\n3|61~3.5\n10|80~5\n".replace("|", separator).replace("~", bar))
    assert rows_of(table) == [[1, 52, 4], [3, 61, 3.5], [10, 80, 5]]
    assert (table.x, table.y, table.sigma) == (("dose",), ("rate",), "± rate")


@pytest.mark.parametrize(
    ("cells", "kept"),
    [
        ("male female NA male", ("male", "female")),
        ("EU NA AS EU", ("EU", "NA", "AS")),
        ("+ - + -", ("+", "-")),
    ],
)
def test_a_mark_for_a_missing_value_is_no_label(cells, kept):
    text = "x,y,kind\n" + "".join(f"{at},{at * at},{cell}\n" for at, cell in enumerate(cells.split()))
    assert labels(read(text)) == {"kind": kept}


@pytest.mark.parametrize(
    "text",
    [
        "Control\nx,y\n1,2\n2,4\n\nTreated\nx,y\n1,1\n2,2\n3,3\n",
        "Control,\nx,y\n1,2\n2,4\n,\nTreated,\nx,y\n1,1\n2,2\n3,3\n",
        "Control\n\nx\ty\n1\t2\n2\t4\n\n\nTreated\n\nx\ty\n1\t1\n2\t2\n3\t3\n",
        "x,y\nControl\n1,2\n2,4\nTreated\n1,1\n2,2\n3,3\n",
        "# Control\nx y\n1 2\n2 4\n\n# Treated\nx y\n1 1\n2 2\n3 3\n",
        "Control:\n1,2\n2,4\n\nTreated:\n1,1\n2,2\n3,3\n",
    ],
)
def test_tables_under_one_another_become_groups(text):
    table = read(text)
    assert [row[1] for row in rows_of(table)] == [2, 4, 1, 2, 3]
    assert table.columns[table.group].tolist() == ["Control"] * 2 + ["Treated"] * 3


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Control\na,b\n1,2\n2,4\n\nTreated\nx,y\n" + ROWS, "lines 3 and 4"),
        ("x,y\n" + ROWS + "\nu,v\n7,8\n", "line 7"),
        ("x,y\n1.5,10\n3,1,200\n2.5,30\n4,25\n", "line 3"),
        ("x,y\n" + ROWS + "Total,65\n", "line 5"),
    ],
)
def test_numbers_that_are_left_out_are_listed(text, lines):
    table = read(text)
    assert rows_of(table) == VALUES
    assert [lines in sentence for sentence in table.left_out] == [True]


@pytest.mark.parametrize("blank", ["", "?"])
@pytest.mark.parametrize(("standard", "sample"), [("Std {}", "P{}"), ("Standard {}", "Unknown {}")])
def test_a_label_that_ends_in_a_number_stays_one_cell_between_tabs(standard, sample, blank):
    lines = [f"{standard.format(at)}\t{10 * at}\t0.{at}5" for at in range(1, 5)]
    lines += [f"{sample.format(at)}\t{blank}\t0.{at}1" for at in range(1, 7)]
    table = read("\n".join(["Sample\tConc\tAbs", *lines]))
    assert (list(table.columns), table.x, table.y) == (["Sample", "Conc", "Abs"], ("Conc",), ("Abs",))
    np.testing.assert_array_equal(table.columns["Conc"], [10, 20, 30, 40] + [np.nan] * 6)
