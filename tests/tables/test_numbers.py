from fractions import Fraction

import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_array_equal

from core import InputError
from tests.tables.rows import numeric, read
from ui.text.cells import read_cell


def read_column(cells, separator="\t", **answers):
    rows = (f'{row}{separator}"{cell}"' for row, cell in enumerate(cells))
    return read("\n".join([f"x{separator}y", *rows]), **answers)


SPELLINGS = {
    "-.18": -0.18,
    "+5.": 5,
    "1E-3": 0.001,
    "1.5D+02": 150,
    "1,5e3": 1500,
    "2.5 × 10^-3": 0.0025,
    "−2,5": -2.5,
    "0,125": 0.125,
    "1,234.5": 1234.5,
    "1.234,5": 1234.5,
    "1\u202f234,5": 1234.5,
    "1’234.5": 1234.5,
    "1.234.567": 1234567,
    "12,34,567": 1234567,
    "(1,200.50)": -1200.5,
    "$(7)": -7,
    "12-": -12,
    "-$3": -3,
    "R$ -3,50": -3.5,
    "3,50 €": 3.5,
    "8,73%": 8.73,
    "$1.1M": 1_100_000,
    "１２．５": 12.5,
}


@pytest.mark.parametrize(("text", "value"), SPELLINGS.items())
def test_spellings_in_a_cell_and_in_a_file(text, value):
    assert read_cell(text) == value
    assert read_column([text, text]).columns["y"].tolist() == [value, value]


@pytest.mark.parametrize(
    "mark", ["", " ", "NA", "n/a", "NaN", "null", "?", "***", "—", "#DIV/0!", "-inf", "."]
)
def test_marks_for_a_missing_value(mark):
    assert np.isnan(read_cell(mark))
    assert_array_equal(read_column(["1.5", mark, mark, mark, "2"]).columns["y"], [1.5, nan, nan, nan, 2])


@pytest.mark.parametrize(
    "text", ["abc", "1.2.3", "1,2,3", "10²", "--1", "(5", "1 2", "0x10", "1O", "2*3", "1e999"]
)
def test_what_is_no_number_is_refused_in_a_cell_and_noted_in_a_file(text):
    with pytest.raises(InputError, match="number"):
        read_cell(text)
    table = read_column(["1.5", text, "2", "3"])
    assert_array_equal(table.columns["y"], [1.5, nan, 2, 3])
    assert any(text in note and "row 2" in note for note in table.notes)


def test_a_typed_comma_before_three_digits_is_ambiguous():
    assert read_cell("1.234") == 1.234
    with pytest.raises(InputError, match=r"1234 or 1\.234"):
        read_cell("1,234")


@pytest.mark.parametrize(
    ("mark", "separator", "first"),
    [(",", ",", 1234), (",", ";", 1.234), (".", ";", 1.234), (".", "\t", 1.234)],
)
def test_an_ambiguous_column_is_the_users_choice(mark, separator, first):
    cells = [f"1{mark}234", f"22{mark}500"]
    table = read_column(cells, separator)
    (question,) = table.questions
    assert table.columns["y"][0] == first
    assert "ambiguous" in " ".join(table.notes)
    readings = [
        read_column(cells, separator, **{question.key: option}).columns["y"] for option in question.options
    ]
    assert [reading.tolist() for reading in readings] == [[1.234, 22.5], [1234, 22500]]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234", "2.5"], [1.234, 2.5]),
        (["1.234", "2,5"], [1234, 2.5]),
        (["1,234", "0,500"], [1.234, 0.5]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1.200", "987"], [1200, 987]),
        (["950", "1.2K", "3M"], [950, 1200, 3e6]),
        (["300 K", "310 K"], [300, 310]),
        (["5 kg", "6kg", "700 g", "8 kg"], [5, 6, nan, 8]),
        (["$5", "$6", "€7"], [5, 6, nan]),
        (["0.2", "0.3", "40%"], [0.2, 0.3, nan]),
        (["12", "-999", "14"], [12, nan, 14]),
        (["-800", "-999", "14"], [-800, -999, 14]),
    ],
)
def test_the_column_settles_what_a_cell_means(cells, values):
    assert_array_equal(read_column(cells).columns["y"], values)


@pytest.mark.parametrize("cells", [["red", "7", "blue", "green"], ["1A", "2B", "3C"]])
def test_a_column_of_mostly_words_is_text(cells):
    assert numeric(read_column(cells)) == ("x",)


@pytest.mark.parametrize("decimal", ".,")
def test_numbers_are_correctly_rounded(decimal):
    random = np.random.default_rng(0)
    texts = [
        f"{random.integers(10**9)}.{random.integers(10**18)}e{random.integers(-290, 290)}"
        for _ in range(2000)
    ]
    texts.append("9007199254740993.0000000001")
    table = read_column([text.replace(".", decimal) for text in texts])
    assert table.columns["y"].tolist() == [float(Fraction(text)) for text in texts]


def test_numbers_of_every_length_match_pythons_own(monkeypatch):
    monkeypatch.setattr("ui.tables.cells.CELLS_AT_ONCE", 500)
    random = np.random.default_rng(0)
    values = random.normal(size=3000) * 10.0 ** random.integers(-25, 25, 3000)
    texts = [f"{value:.{random.integers(19)}{random.choice([*'efG'])}}" for value in values]
    assert read_column(texts).columns["y"].tolist() == list(map(float, texts))


def test_digits_in_a_unit_or_a_power_count():
    assert_array_equal(read_column(["5 m2", "6 m2", "7 m3"]).columns["y"], [5, 6, nan])
    assert_array_equal(read_column(["2x10^3", "3x10^4", "4x12^3"]).columns["y"], [2e3, 3e4, nan])
