"""What is typed or pasted reads as the same text does in a file."""

import numpy as np
import pytest

from core import InputError
from ui.tables import read_table
from ui.text.cells import read_cell, read_list, read_spans, within


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2050-06", "2050-06-01"),
        ("2050", "2050-01-01"),
        ("31/01/2024", "2024-01-31"),
        ("Jan 31, 2024 6:00 PM", "2024-01-31 18:00"),
        ("2020Q3", "2020-07-01"),
        ("2024-01-31T01:00:00+05:30", "2024-01-30 19:30"),
        ("0001-01-01", "0001-01-01"),
    ],
)
def test_typed_dates(text, moment):
    days = (np.datetime64(moment) - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
    assert read_cell(text, True) == days


@pytest.mark.parametrize(
    ("text", "cause"), [("03/04/2024", "2024-03-04 or 2024-04-03"), ("2023-02-30", "not a date")]
)
def test_a_doubtful_date_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_cell(text, True)


@pytest.mark.parametrize(("text", "value"), [("20%", 20), ("12 kg", 12), ("300 K", 300), ("1:30", 1.5)])
def test_typed_numbers(text, value):
    assert read_cell(text) == value


@pytest.mark.parametrize("header", [[], [["x", "y"]]])
@pytest.mark.parametrize(
    ("separator", "mark"), [("\t", "."), ("\t", ","), (",", "."), (", ", "."), (";", ","), ("  ", ".")]
)
def test_a_paste_of_plain_numbers(header, separator, mark):
    rows = [*header, ["1.5", "-10"], ["2.125", "NA"], ["4", "2.5e-3"]]
    text = "\r\n".join(separator.join(cell.replace(".", mark) for cell in row) for row in rows)
    columns = read_table(text.encode(), "t").columns
    assert list(columns) == (header or [["Column 1", "Column 2"]])[0]
    np.testing.assert_array_equal(list(columns.values()), [[1.5, 2.125, 4], [-10, np.nan, 2.5e-3]])


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("1, 2,  -3", [1, 2, -3]),
        ("0.1,0.2,0.3", [0.1, 0.2, 0.3]),
        ("100 200\t.5", [100, 200, 0.5]),
        ("0,5; 1,5", [0.5, 1.5]),
        ("5 mg", [5]),
        ("[1e-3, 2]", [0.001, 2]),
        (" ", []),
    ],
)
def test_a_list_is_read_as_people_type_it(typed, values):
    assert read_list(typed) == values


def test_lists_of_dates_and_doubtful_numbers():
    assert read_list("1970-01-02, 1970-01-03 1971", True) == [1, 2, 365]
    assert read_list("Jan 5, 1970", True) == [4]
    with pytest.raises(InputError, match="could be"):
        read_list("1,234")


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("3", [3]),
        ("Year = 3", [3]),
        ("2 to 4", [2, 3, 4]),
        ("4-2", [2, 3, 4]),
        ("-1 – 0", [-1, 0]),
        ("-1..0; 5", [-1, 0, 5]),
        ("> 3", [4, 5]),
        ("x ≤ 0 or 4, 5", [-1, 0, 4, 5]),
        ("1 < x <= 3", [2, 3]),
        ("!= 0", [-1, 1, 2, 3, 4, 5]),
        ("1e-3 to 1,5", [1]),
    ],
)
def test_a_span_keeps_the_values_that_it_names(text, wanted):
    values = np.arange(-1.0, 6)
    assert values[within(values, read_spans(text, False))].tolist() == wanted
