"""Instrument exports: the main block is found, doubtful rows stay, and the user has the last word."""

import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_array_equal

from core import InputError
from tests.tables.rows import read, rows_of
from ui.scene.source import TURNED
from ui.tables import Unreadable, read_table

SCAN = [[400 + 10 * step, 0.25 * step] for step in range(6)]
PROSE = {
    "settings": "Scan Node\n\nDate: Tue Jan 05 10:15:30 CET 2021\nUser: lab\nIntegration (s): 1,0E-1\n"
    "Scans to average: 3\nPixels: 6\n>>>>>Begin Spectral Data<<<<<\n",
    "paired settings": "TITLE,sample 4\nDATE,21/01/05\nXUNITS,NANOMETERS\nFIRSTX,400\nNPOINTS,6\nXYDATA\n",
    "many settings": "".join(f"Option {n}: on\n" for n in range(1100))
    + "Gain\t5\nSlit\t2\n" * 20
    + "[Data]\n",
    "sections": '[Setup]\nslit=1.5, 2.0\nnote="5 inch disk\nlamp = on; 2 h\n\n[Data]\n',
    "sentences": "We ran 3 scans, at 20, 30 and 40 degrees.\nThis is scan 2 of 3, taken on 5 May 2021.\n\n",
    "a smaller block": "Calibration\n1 0.5 0.25\n2 0.6 0.35\n\nScan of the second sample\n",
}
AFTER = [
    "",
    ">>>>>End Spectral Data<<<<<\n",
    "\n##### Extended Information\n[Comments]\nSample name,4\nGain,2\n",
]


def values(text, **answers):
    return rows_of(read(text.replace(" / ", "\n"), **answers))


@pytest.mark.parametrize("separator", ["\t", ",", ";", " "])
@pytest.mark.parametrize("after", range(len(AFTER)))
@pytest.mark.parametrize("prose", PROSE)
def test_prose_around_the_numbers_decides_nothing(prose, after, separator):
    table = read(PROSE[prose] + "".join(f"{x}{separator}{y}\n" for x, y in SCAN) + AFTER[after])
    assert list(table.columns) == ["Column 1", "Column 2"]
    assert rows_of(table) == SCAN


@pytest.mark.parametrize(
    ("name", "names", "rows", "slope"),
    [
        ("spectrum-with-prose.txt", ["Column 1", "Column 2"], 8, 0.00306190),
        ("spectrum-with-prose-no-date.txt", ["Column 1", "Column 2"], 8, 0.00306190),
        ("plate-with-filler.txt", ["Time", "A1"], 5, 0.24),
        ("plate-with-layout.txt", ["Time", "A1"], 3, 1.2),
        ("commas-in-header-only.csv", ["time", "speed"], 6, -0.2),
        ("scope-start-increment.csv", ["CH2", "CH2"], 8, 1),
    ],
)
def test_awkward_files(reference, name, names, rows, slope):
    table = read_table((reference / "awkward" / name).read_bytes(), name)
    assert len(rows_of(table)) == rows
    assert np.polyfit(*(table.columns[name] for name in names), 1)[0] == pytest.approx(slope, rel=1e-5)


@pytest.mark.parametrize("name", ["long-shared-text.xlsx", "sparse-sheets.xlsx"])
def test_expanding_workbooks_are_refused(reference, name):
    with pytest.raises(InputError, match="expands"):
        read_table((reference / "awkward" / name).read_bytes(), name)


BLOCKS = (
    "Plate\t7\n\n\t1\t2\nA\tblank\tS1\n\nt\ta\tb\n0\t1\t2\n1\t3\t5\n2\t4\t9\n3\t6\t11\n0\n0\n\n"
    "Results\nwell\tslope\tfit\n1\t1.6\t0.98\n2\t3.1\t0.97\n"
)


def test_the_main_block_is_read_and_its_lines_are_marked():
    table = read(BLOCKS)
    assert list(table.columns) == ["t", "a", "b"] and table.columns["b"].tolist() == [2, 5, 9, 11]
    assert [line.text for line in table.source.lines] == BLOCKS.splitlines()
    assert [line.number for line in table.source.lines if line.role != "skipped"] == [6, 7, 8, 9, 10]


@pytest.mark.parametrize(
    ("answers", "names", "first"),
    [
        ({"header": "15"}, ["well", "slope", "fit"], [1, 2]),
        ({"first": "16"}, ["well", "slope", "fit"], [1, 2]),
        ({"header": "6", "first": "8", "last": "9"}, ["t", "a", "b"], [1, 2]),
        ({"header": "6", "first": "16"}, ["t", "a", "b"], [1, 2]),
        ({"last": "12"}, ["t", "a", "b"], [0, 1, 2, 3, 0, 0]),
        ({"header": "0"}, ["Column 1", "Column 2", "Column 3"], [0, 1, 2, 3]),
        ({"header": "7"}, ["0", "1", "2"], [1, 2, 3]),
        ({"header": "x", "first": "", "last": "-4"}, ["t", "a", "b"], [0, 1, 2, 3]),
    ],
)
def test_the_user_chooses_the_lines(answers, names, first):
    table = read(BLOCKS, **answers)
    assert (list(table.columns), [row[0] for row in rows_of(table)]) == (names, first)


def test_any_choice_of_lines_gives_a_table_or_the_lines_again():
    random, tables = np.random.default_rng(0), 0
    for _ in range(150):
        answers = {
            key: str(random.integers(20)) for key in ("header", "first", "last") if random.random() < 0.6
        }
        try:
            tables += len(rows_of(read(BLOCKS, **answers, turn=random.choice(["", TURNED])))) > 0
        except Unreadable as refusal:
            assert len(refusal.source.lines) == 17
    assert tables > 50


def test_a_refused_file_opens_once_its_numbers_are_pointed_out():
    text = 'x,y\n1,2\n2,"3\n4,5\n\nu;v\n7;8\n9;10\n'.replace("4,5", "4,5\n5,6\n6,7\n7,8")
    with pytest.raises(Unreadable, match="never closed"):
        read(text)
    assert values(text, header="9") == [[7, 8], [9, 10]]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("land,code,2018,2019,2020\nA,AA,5,7,9\nB,BB,1,2,4\n", ["Year", "A", "B"]),
        ("year,2018,2019,2020\nA,5,7,9\nB,1,2,4\n", ["year", "A", "B"]),
        ("2018 2019 2020\n5 7 9\n1 2 4\n", ["Column 1", "Column 2", "Column 3"]),
    ],
)
def test_a_table_that_runs_across_can_be_turned(text, names):
    assert "turn" in [question.key for question in read(text).questions]
    table = read(text, turn=TURNED)
    assert (list(table.columns), rows_of(table)) == (names, [[2018, 5, 1], [2019, 7, 2], [2020, 9, 4]])


def test_a_series_too_long_for_columns_can_be_turned():
    text = "\n".join(
        f"{name}," + ",".join(str(step * at) for at in range(2048)) for step, name in enumerate("xy", 1)
    )
    assert read(text, turn=TURNED).columns["y"].tolist() == list(range(0, 4096, 2))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("0 / 0.1 M / 0.2 M / 0.5 M", [0, 0.1, 0.2, 0.5]),
        ("0 / 0.1M / 0.2M / 0.5M", [0, 0.1, 0.2, 0.5]),
        ("273 K / 300 K / 350 / 400 K", [273, 300, 350, 400]),
        ("273K / 300K / 350 / 400K", [273, 300, 350, 400]),
        ("1 day / 2 days / 3 Days", [1, 2, 3]),
        ("1 mL / 2 ml / 3 ml", [1, 2, 3]),
        ("1 mW / 2 mW / 3 MW", [1, 2, nan]),
        ("1000 BC / 1000", [-1000, 1000]),
        ("22:00 / 23:00 / 00:00 / 01:00", [22, 23, 24, 25]),
        ("-1:30 / 25:00", [-1.5, 25]),
    ],
)
def test_no_number_is_rescaled_on_a_guess(cells, expected):
    text = "x,y\n" + "".join(f"{cell},{row}\n" for row, cell in enumerate(cells.split(" / ")))
    assert_array_equal(read(text).columns["x"], expected)


def test_a_series_across_a_century_or_midnight_asks():
    table = read("day,y\n1/1/60,1\n1/1/65,2\n1/1/70,4\n")
    assert table.columns["day"].astype("M8[Y]").astype(str).tolist() == ["1960", "1965", "1970"]
    assert [question.options for question in table.questions] == [("From 1970 to 2065", "From 1960 to 1970")]
    text = "t,y / 22:00,1 / 23:00,2 / 00:00,5"
    assert values(text, **{"midnight:t": "Times of day"}) == [[22, 1], [23, 2], [0, 5]]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("d,a,b / 1,TNTC,TNTC / 10,TNTC,TNTC / 100,250,261 / 1000,27,24 / 10000,3,2", 5),
        ("d,a,b / 0,<0.1,<0.1 / 1,0.5,0.6 / 2,0.9,1.1", 3),
        ("d,a,b / p,TNTC,TNTC / q,250,261 / r,27,24", 3),
        ("d,a,b / p,1,2 / q,lost,lost / r,27,24 / s,3,2 / t,5,5", 5),
        ("d,a,b / NY,5,2 / OH,7,3 / SD,4,9", 3),
        ("d,a,b / BOS,5,4 / LAL,7,3 / MIN,4,2", 3),
        ("d,a,b / Shell,5,4 / BP,7,3 / Total,4,2", 3),
        ("d,a / 0,0 / 5,1 / 10,2 / 15,3 / 20,4 / 50,10 / 100,20", 7),
        ("d,a / 1,2 / 2,4 / 3,7 / 4,9 / 10,", 5),
        ("d,a / 1,2 / 2,4 /  / 3,7 / 4,9 / 5,11 /  / 6,13", 6),
        ("d,a / 1,2 / 2,4 / d,a / 3,7 / 4,9 / 5,11", 5),
        ("d,a / NA,NA /  / 1,2 / 2,3", 3),
        ("d,a / 1,2 / 2,4 / lost,broken / 3,5 / 4,8", 4),
        ("d,a / Ann,2 / Bo,absent / Cy,7 / Di,9 / Ed,11", 5),
    ],
)
def test_real_rows_stay_under_their_header(text, rows):
    table = read(text.replace(" / ", "\n"))
    assert (list(table.columns)[:2], len(rows_of(table))) == (["d", "a"], rows)


def test_a_line_with_a_cell_too_many_is_asked_about():
    text = "1,2 / 2,4 / 3,6,5 / 4,8"
    assert values(text) == [[1, 2], [2, 4], [4, 8]]
    assert values(text, long="Read from the left")[2] == [3, 6]


@pytest.mark.parametrize(
    ("head", "separator", "names"),
    [
        ("Price,Close,High\nTicker,ABC,ABC\nDate,,\n", ",", "Price Close High"),
        ("A station by the sea\nyear  high  low\n      degC  degC\n", "  ", "year high low"),
        ("CURVE\tTABLE\t4\nPt\tT\tVf\n#\ts\tV\n", "\t", "Pt T Vf"),
        ("t,V,T\n,mV,\n\n", ",", "t V T"),
        ("Run 1,,\nt,v,m\n", ",", "t v m"),
    ],
)
def test_names_are_found_between_settings_and_remarks(head, separator, names):
    rows = [[2000 + step, step + 0.5, step * step] for step in range(4)]
    table = read(head + "".join(separator.join(map(str, row)) + "\n" for row in rows))
    assert list(table.columns) == names.split()
    assert rows_of(table) == rows


def test_runs_side_by_side_keep_their_own_names():
    table = read("Run 1,,,Run 2,\nt,v,,t,v\n1,2,,1,3\n2,4,,2,7\n3,5,,3,8\n")
    assert list(table.columns) == ["t", "v", "t (2)", "v (2)"]


def test_a_stopwatch_with_tenths_counts_minutes():
    assert values("t,T / 00:00.0,20 / 00:07.5,21 / 01:30.0,23") == [[0, 20], [0.125, 21], [1.5, 23]]
