from datetime import datetime

import numpy as np
import pandas as pd
import pytest

from tests.tables.rows import numeric, read

DAYS = [datetime(2023, 12, 31), datetime(2024, 2, 29), datetime(2024, 3, 4)]
MOMENTS = [datetime(2023, 12, 31, 0, 5), datetime(2024, 2, 29, 12, 30), datetime(2024, 3, 4, 23, 59)]


def read_column(cells, **answers):
    rows = (f'"{cell}",{row}' for row, cell in enumerate(cells))
    return read("\n".join(["date,y", *rows]), **answers)


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d.%m.%y", "%m/%d/%y"),
        *("%d %b %Y", "%d-%b-%y", "%B %d, %Y", "%A, %d %B %Y", "%d%b%Y"),
    ],
)
@pytest.mark.parametrize("clock", ["", " %H:%M", "T%H:%M:%S.%fZ", " %I:%M:%S %p"])
def test_spellings(spelling, clock):
    moments = MOMENTS if clock else DAYS
    table = read_column([moment.strftime(spelling + clock) for moment in moments])
    assert table.columns["date"].tolist() == moments
    assert numeric(table) == ("date", "y")


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("1958-03", "1958-03-01"),
        ("Mar 1958", "1958-03-01"),
        ("2020Q3", "2020-07-01"),
        ("3rd May 1610", "1610-05-03"),
        ("3. März 2024", "2024-03-03"),
        ("5 de enero de 2024", "2024-01-05"),
        ("2024年1月31日", "2024-01-31"),
        ("45322", "2024-01-31"),
        ("2024-01-31T01:00:00+05:30", "2024-01-30 19:30"),
    ],
)
def test_other_spellings(text, moment):
    assert read_column([text, "NA", text]).columns["date"].tolist() == [
        pd.Timestamp(moment),
        None,
        pd.Timestamp(moment),
    ]


def test_ambiguous_order_is_the_users_choice():
    cells = ["03/04/2024", "05/06/2024"]
    table = read_column(cells)
    (question,) = table.questions
    assert "03/04/2024" in " ".join(table.notes)
    assert read_column(cells, **{question.key: "Day first"}).columns["date"][0] == datetime(2024, 4, 3)
    assert read_column(cells, **{question.key: "Month first"}).columns["date"][0] == datetime(2024, 3, 4)
    assert read_column(cells, **{question.key: "left over"}).questions == table.questions


def test_a_monthly_series_is_not_taken_for_twelve_days_a_year():
    months = pd.date_range("2020-01-01", periods=30, freq="MS")
    assert read_column(months.strftime("%d/%m/%Y")).columns["date"].tolist() == months.tolist()


def test_a_logger_runs_on_from_one_day_to_the_next():
    hours = pd.date_range("2020-01-01", periods=72, freq="h")
    assert read_column(hours.strftime("%d/%m/%Y %H:%M")).columns["date"].tolist() == hours.tolist()


def test_one_late_row_settles_the_order_of_all():
    table = read_column(["03/04/2024"] * 1000 + ["13/04/2024"])
    assert table.columns["date"][0] == datetime(2024, 4, 3)
    assert table.questions == ()


def test_an_impossible_date_is_missing_and_noted():
    table = read_column(["2023-02-27", "2023-02-30", "2023-03-01"])
    assert np.isnat(table.columns["date"]).tolist() == [False, True, False]
    assert "2023-02-30" in " ".join(table.notes)


def test_seasons_are_not_months():
    assert numeric(read_column(["2009-10", "2010-11", "2011-12"])) == ("y",)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1:30", "2:15"], [1.5, 2.25]),
        (["1:30 PM", "12:00 AM"], [13.5, 0]),
        (["45:00", "1:30:00"], [0.75, 1.5]),
    ],
)
def test_times_alone_are_numbers(cells, values):
    assert read_column(cells).columns["date"].tolist() == values
