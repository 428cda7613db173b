"""What is typed or pasted reads as the same text does in a file, and needs no pandas."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core import InputError
from ui.tables import read_table
from ui.text.cells import read_cell
from ui.text.plain_table import read_plain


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
def test_a_plain_paste_reads_as_a_file_does(header, separator, mark):
    rows = [*header, ["1.5", "-10"], ["2.125", "NA"], ["4", "2.5e-3"]]
    text = "\r\n".join(separator.join(cell.replace(".", mark) for cell in row) for row in rows)
    names, columns, _ = read_plain(text)
    pd.testing.assert_frame_equal(
        pd.DataFrame(dict(zip(names, columns, strict=True))), read_table(text.encode(), "t").frame
    )
    assert columns[0].tolist() == [1.5, 2.125, 4]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,2\n2,4\n3,6,5\n4,8", "Line 3 has 3 cells"),
        ("d,y\n2024-01-05,2", "2024-01-05.*line 2"),
        ("1\t1,234\n2\t5,678", "thousands"),
        ("x,y", "No rows"),
    ],
)
def test_a_paste_that_is_not_plain_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_plain(text)


def test_neither_needs_pandas_or_arrow():
    script = (
        "import sys; sys.modules.update(pandas=None, pyarrow=None)\n"
        "from ui.text.cells import read_cell; from ui.text.plain_table import read_plain\n"
        "assert read_cell('20%') == 20 and read_cell('1970-02', True) == 31\n"
        "assert read_plain('x y\\n1 2').names == ('x', 'y')"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parents[2])
