from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn import datasets

import ui
from tests.tables.rows import first_choice, labels, read
from ui.tables import read_table


def test_only_text_with_few_values_is_offered_as_a_filter():
    table = read("name,side,y\n" + "".join(f"n{row},{'LR'[row % 2]},{row}\n" for row in range(100)))
    assert labels(table) == {"side": ("L", "R")}


def test_dates_count_as_days():
    table = read("when,a,y\n1970-01-02 06:00,1,1\n,1,2\n1969-12-31 00:00,2,3\n")
    assert table.usable["when"].date and table.usable["when"].values[[0, 2]].tolist() == [1.25, -1]


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        (",a,b,c\n0,5,1,9\n1,7,3,2\n2,6,8,4", ("a", "c")),
        ("No.,a,b\n1,5,1\n2,7,3\n4,6,8", ("a", "b")),
        ("a,b,CustomerID\n5,1,907\n7,3,112\n6,8,530", ("a", "b")),
        ("car,a,b\n1,5,1\n2,7,3\n3,6,8", ("a", "b")),
        ("k,a,b,c\n9,5,1,0\n9,7,3,0\n9,6,8,0", ("a", "b")),
        ("mean,year,unc\n5,2001,0.1\n7,2002,0.2\n6,2003,0.3", ("year", "mean")),
        ("y,x\n5,1\n7,2\n6,3", ("x", "y")),
        ("price,area,age\n5,10,3\n7,30,9\n6,20,4", ("area", "price")),
        ("hours,score\n1,5\n2,7\n3,6", ("hours", "score")),
        ("dose,response,sd\n0,5,1\n1,7,2\n2,6,4\n3,9,3\n4,12,5", ("dose", "response")),
        ("conc,rate\n1,5\n2,7\n3,8", ("conc", "rate")),
        ("conc,rate\n0.5,1\n2,2\n8,3", ("conc", "rate")),
        ("t,x,y\n0,5,1\n1,7,3\n2,6,8", ("t", "y")),
        ("hours,passed\n1,no\n2,no\n3,yes\n5,yes", ("hours", "passed")),
        ("1,3\n2,5\n3,7", ("Column 1", "Column 2")),
        ("1,3,9\n2,5,4\n3,7,6", ("Column 2", "Column 3")),
    ],
)
def test_first_choice(text, choice):
    assert first_choice(read(text)) == choice


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("id,a\n1,5\n2,7\n3,6", ("id", "a")),
        ("a,id\n5,1\n7,2\n6,3", ("id", "a")),
        ("a,b\n1,5\n1,7", ("a", "b")),
        ("x,y\n1,0.1\n2,0.1\n3,0.1", ("x", "y")),
        ("id,a,b\n1,0,5\n2,0,7\n3,0,6", ("a", "b")),
    ],
)
def test_a_constant_or_a_row_number_serves_when_there_is_nothing_else(text, choice):
    assert first_choice(read_table(text.encode(), "t.csv")) == choice


def test_one_column_has_no_x_but_the_row_number():
    assert first_choice(read("a\n1\n5")) == (None, "a")


@pytest.mark.parametrize(
    ("name", "rows", "choice"),
    [("penguins.csv", 342, ("flipper_length_mm", "bill_depth_mm")), ("co2.csv", 521, ("date", "co2_ppm"))],
)
def test_built_in_data(name, rows, choice):
    table = read_table((Path(ui.__file__).parent / "scene" / "datasets" / name).read_bytes(), name)
    complete = np.isfinite([column.values for column in table.usable.values()]).all(axis=0)
    assert (complete.sum(), table.notes, first_choice(table)) == (rows, (), choice)


def experiment(header, **columns):
    """Columns that are not given are measured."""
    random, count = np.random.default_rng(1), len(next(iter(columns.values())))
    cells = [columns.get(name, random.uniform(5, 50, count).round(2)) for name in header.split(",")]
    return read("\n".join([header, *(",".join(map(str, row)) for row in zip(*cells, strict=True))]))


DOSES = np.repeat([0, 0.1, 0.3, 1, 3, 10], 3)
HOURS = np.tile([0.3, 0.6, 1.1, 2, 3.9, 7, 12, 24], 4) + np.arange(32) / 100
SUBJECTS = np.repeat([1, 2, 3, 4], 8)


@pytest.mark.parametrize(
    ("header", "columns", "roles"),
    [
        ("a,b", {"b": DOSES}, ("b", "a", None)),
        ("a,b", {"a": DOSES}, ("a", "b", None)),
        ("a,b", {"b": [1, 2, 5, 10, 20, 50]}, ("b", "a", None)),
        ("a,b", {"b": [20, 25, 30, 35, 40]}, ("b", "a", None)),
        ("rep,a,b", {"rep": [1, 2, 3] * 6, "b": DOSES}, ("b", "a", None)),
        ("conc,time", {"conc": DOSES}, ("conc", "time", None)),
        ("conc,time", {"time": [0, 5, 10, 15, 30, 60]}, ("time", "conc", None)),
        ("Run,conc,density", {"Run": [1, 2, 3] * 6, "conc": DOSES}, ("conc", "density", "Run")),
        ("od,a,Plate", {"Plate": [7, 8, 9] * 6, "a": DOSES}, ("a", "od", "Plate")),
        (
            "len,supp,dose",
            {"supp": ["VC", "OJ"] * 9, "dose": np.repeat([0.5, 1, 2], 6)},
            ("dose", "len", "supp"),
        ),
        (
            "Subject,Wt,Dose,Time,conc",
            {"Subject": SUBJECTS, "Wt": SUBJECTS * 3.1 + 60, "Dose": 5 - SUBJECTS / 8, "Time": HOURS},
            ("Time", "conc", "Subject"),
        ),
        ("dose,r1,r2,r3", {"dose": DOSES[::3]}, ("dose", "r1", None)),
    ],
)
def test_what_the_experimenter_set_is_x(header, columns, roles):
    table = experiment(header, **columns)
    assert (*first_choice(table), table.group, table.doubtful) == (*roles, False)


@pytest.mark.parametrize(
    ("header", "bars"),
    [
        *(
            (f"dose,response,{name}", name)
            for name in ["SD", "Std. Error", "resp_sd", "sem (mV)", "y err", "yerr"]
        ),
        *((f"dose,response,{name}", None) for name in ["dose sd", "x err", "SD card GB", "% error", "dx"]),
        ("dose,sd,response", None),
        ("dose,dose sd,response,response sd", "response sd"),
        ("dose,mean,n,sd", "sd"),
        ("dose,response,mass,sd", None),
    ],
)
def test_only_the_uncertainty_of_y_weights_the_fit(header, bars):
    table = experiment(header, dose=DOSES)
    assert (table.x, table.sigma) == (("dose",), bars)
    assert table.y[0] in ("response", "mean")


@pytest.mark.parametrize(
    ("name", "choice"),
    [("engel", ("income", "foodexp")), ("nile", ("year", "volume")), ("longley", ("YEAR", "TOTEMP"))],
)
def test_tables_of_statsmodels(name, choice):
    assert first_choice(read(getattr(sm.datasets, name).load_pandas().data.to_csv())) == choice


def test_a_named_target_gets_its_closest_input_and_the_doubt_is_kept():
    frame = datasets.load_diabetes(as_frame=True, scaled=False).frame
    table = read(frame.to_csv())
    closest = frame.corr("spearman")["target"].drop("target").abs().idxmax()
    assert (*first_choice(table), table.doubtful) == (closest, "target", True)


@pytest.mark.parametrize(
    ("name", "outcome"), [("stackloss", "STACKLOSS"), ("scotland", "YES"), ("statecrime", "violent")]
)
def test_a_wide_table_gets_an_outcome_from_one_end_and_its_closest_input(name, outcome):
    frame = getattr(sm.datasets, name).load_pandas().data
    table, closeness = read(frame.to_csv(index=False)), frame.corr("spearman")[outcome].drop(outcome).abs()
    assert table.y == (outcome,) and table.doubtful
    assert closeness[table.x[0]] > closeness.max() - 0.05
