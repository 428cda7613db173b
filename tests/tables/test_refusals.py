import gzip

import numpy as np
import pytest

from core import InputError
from tests.tables.rows import first_choice
from ui.scene.sheet import MAX_POINTS
from ui.tables import read_table
from ui.tables.reader import MAX_BYTES

REFUSED = {
    "empty": (b"", "empty"),
    "white space": (b" \r\n\t\n", "white space"),
    "separators": (b",,\n,,\n", "empty"),
    "comments": (b"# one\n# two\n", "only comments"),
    "header only": (b"x,y\n", "No rows of numbers"),
    "prose": (b"Dear Ann,\nthe data will follow.\n", "No rows of numbers"),
    "random bytes": (np.random.default_rng(0).bytes(5000), "binary"),
    "zeros": (bytes(5000), "binary"),
    "compressed": (gzip.compress(b"x,y\n1,2\n" * 50, mtime=0), "binary"),
    "pdf": (b"%PDF-1.4\n1 0 obj\n2 0 obj\n", "binary"),
    "json": (b'[{"x": 1, "y": 2},\n{"x": 2, "y": 3}]', "JSON"),
    "open quote": (b'x,y\n1,2\n2,"3\n4,5\n', "line 3 is never closed"),
    "many columns": (b"1," * 5000 + b"1\n", "5,001 columns"),
    "one endless line": (b"1," * 2_000_000, "too many columns"),
    "short rows under wide ones": (b"1," * 900 + b"\n" + b"1," * 900 + b"\n" + b"1\n" * 100_000, "cells"),
}


@pytest.mark.parametrize(("data", "cause"), REFUSED.values(), ids=REFUSED)
def test_refusals_name_the_file_and_the_cause(data, cause):
    with pytest.raises(InputError, match=f"mine.csv.*{cause}"):
        read_table(data, "mine.csv")


def test_too_many_bytes():
    with pytest.raises(InputError, match="100 MB"):
        read_table(bytes(MAX_BYTES + 1), "a.csv")


def test_a_smaller_upload_limit_scales_the_others():
    with pytest.raises(InputError, match="100,000 rows"):
        read_table(b"1,2\n" * 100_001, "a.csv", most_bytes=10**7)


def test_the_row_limit_is_exact_and_progress_rises_to_one():
    data, shares = b"x,y\n" + b"1,2\n" * MAX_POINTS, []
    assert len(read_table(data, "a.csv", progress=shares.append).columns["y"]) == MAX_POINTS
    assert shares == sorted(shares) and len(set(shares)) > 3 and shares[-1] == 1
    for extra in (1, 5000):
        with pytest.raises(InputError, match="1,000,000 rows"):
            read_table(data + b"1,2\n" * extra, "a.csv")


def test_mangled_text_gives_a_table_or_a_message():
    random = np.random.default_rng(0)
    pieces = [*',,;\t |"\n\n\n#-.%(', "1", "2.5", "NA", "x", "Total", "3/4/2024", "1:30", "é", "1e999"]
    read = 0
    for _ in range(200):
        parts = list("day,x,y\n2024-01-05,1.5,10\n2024-01-06,2.5,30\n2024-01-07,4,25\n")
        for position in random.integers(len(parts), size=random.integers(1, 25)):
            parts[position] = random.choice(pieces)
        try:
            table = read_table("".join(parts).encode(), "a.csv")
            x, y = first_choice(table)
        except InputError:
            continue
        read += 1
        assert all(table.columns)
        assert x != y and np.isfinite(table.usable[y].values).any()
    assert read > 20
