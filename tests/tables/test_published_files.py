"""Files as people publish them, against fits that were solved independently."""

import csv
import json

import numpy as np
import pytest

from tests.tables.rows import first_choice, rows_of
from ui.tables import read_table


def test_every_published_fit(reference):
    files = json.loads((reference / "files" / "index.json").read_text(encoding="utf-8"))["files"]
    assert files
    for entry in files:
        table = read_table((reference / "files" / entry["file"]).read_bytes(), entry["file"])
        for fit in entry["fits"]:
            *x, y = (list(table.columns)[n] if isinstance(n, int) else n for n in (*fit["x"], fit["y"]))
            rows = np.column_stack([table.usable[name].values for name in (*x, y)])
            rows = rows[np.isfinite(rows).all(axis=1)]
            assert (len(rows_of(table)), len(rows)) == (fit["data_rows"], fit["usable_rows"]), entry["file"]
            if len(x) == 1:
                weights = np.polynomial.Polynomial.fit(*rows.T, fit["degree"]).convert().coef
            else:
                weights = np.linalg.lstsq(np.c_[np.ones(len(rows)), rows[:, :-1]], rows[:, -1])[0]
            assert weights == pytest.approx([fit["intercept"], *fit["coefficients"]], rel=1e-8), entry["file"]


def test_nist_sets_are_read_to_the_last_bit(reference):
    paths = sorted((reference / "nist").glob("*.csv"))
    assert paths
    for path in paths:
        _, *rows = csv.reader(path.read_text().splitlines())
        table = read_table(path.read_bytes(), path.name)
        assert rows_of(table) == [list(map(float, row)) for row in rows], path.name


def test_first_choice_passes_over_the_row_number(reference):
    table = read_table((reference / "files" / "Advertising.csv").read_bytes(), "Advertising.csv")
    assert first_choice(table) == ("TV", "Sales")


def test_first_choice_in_the_laboratory(reference):
    entries = json.loads((reference / "lab" / "index.json").read_text(encoding="utf-8"))
    entries = [entry for entry in entries if "x" in entry["right"]]
    assert entries
    for entry in entries:
        table, right = read_table((reference / "lab" / entry["file"]).read_bytes(), "t"), entry["right"]
        chosen = (*first_choice(table), table.sigma, table.group)
        assert chosen == tuple(map(right.get, ("x", "y", "error bars", "group"))), entry["file"]
