"""Replicates side by side, as people and Prism lay them out."""

import numpy as np
import pytest

from tests.csv_files import DOSES, replicate_rows
from tests.tables.rows import read
from ui.text.column_names import families


@pytest.mark.parametrize(
    "names",
    ["rep1,rep2,rep3", "OD_1 (nm),OD_2 (nm),OD_3 (nm)", "Trial A,Trial B,Trial C", "v,v,v", "y1,y2,y3"],
)
def test_replicates_are_all_y(names):
    table = read(f"dose,{names}\n" + replicate_rows([1]))
    assert table.x == ("dose",) and len(table.y) == 3 and len(set(families(table.y))) == 1


@pytest.mark.parametrize(
    "head",
    [
        "dose,A1,A2,A3,B1,B2,B3,C1,C2,C3",
        "dose,A_rep1,A_rep2,A_rep3,B_rep1,B_rep2,B_rep3,C_rep1,C_rep2,C_rep3",
        "dose,A,A,A,B,B,B,C,C,C",
        "dose,A,,,B,,,C,,",
        "dose,A:Y1,A:Y2,A:Y3,B:Y1,B:Y2,B:Y3,C:Y1,C:Y2,C:Y3",
        "dose,A,,,B,,,C,,\n,1,2,3,1,2,3,1,2,3",
        "dose,A,,,B,,,C,,\n" + ",1.0,2.0,3.0" * 3,
        ",A,,,B,,,C,,\ndose,1,2,3,1,2,3,1,2,3",
        "Plate 7\n\n,A,A,A,B,B,B,C,C,C\ndose" + ",Rep 1,Rep 2,Rep 3" * 3,
        "dose,A,,,B,,,C,,\nX,A:Y1,A:Y2,A:Y3,B:Y1,B:Y2,B:Y3,C:Y1,C:Y2,C:Y3",
    ],
)
def test_a_plate_is_three_sets_of_three(head):
    table = read(f"{head}\n{replicate_rows()}")
    assert table.x == ("dose",) and table.columns["dose"].tolist() == DOSES
    assert families(table.y) == [*"AAABBBCCC"] and not table.left_out


def test_numbered_drugs_keep_their_numbers():
    table = read("dose,Drug 1,,,Drug 2,,,Drug 3,,\n" + replicate_rows())
    assert set(families(table.y)) == {"Drug 1", "Drug 2", "Drug 3"}


@pytest.mark.parametrize(
    "text",
    [
        "dose,Drug 1,Drug 2,Drug 3\n" + replicate_rows([1]),
        "dose,OD450,OD600,OD650\n" + replicate_rows([1]),
        "dose,v1,v2,v3\n" + replicate_rows([0.001, 1, 1000], 1),
        "x1,x2,y1,y2\n1,1.1,2,2.1\n2,2.1,4,4.2\n3,3.2,6,6.1\n4,4.1,8,8.3\n",
    ],
)
def test_other_numbered_columns_are_not_replicates(text):
    assert len({*families(read(text).y)}) == len(read(text).y)


def test_a_starred_value_is_left_out_and_named():
    table = read("dose,rep1,rep2\n1,10,11\n2,20,95.5*\n3,30,31\n4,40,41\n")
    assert np.isnan(table.columns["rep2"][1]) and table.y == ("rep1", "rep2")
    assert table.left_out == ("Left out “95.5*” in “rep2”, row 2, for the *.",) and not table.notes


def test_a_column_for_each_drug_is_fitted_but_a_count_and_its_complement_are_not():
    assert read("dose,Aspirin,Ibuprofen,Naproxen\n" + replicate_rows(repeats=1)).y == (
        "Aspirin",
        "Ibuprofen",
        "Naproxen",
    )
    assert len(read("dose,dead,alive\n" + replicate_rows((0.3, 1), 1)).y) == 1


def test_a_name_at_the_head_of_each_block_is_the_group_of_its_rows():
    blocks = [
        name + "".join(f",{line}" for line in replicate_rows([1]).splitlines(True)) for name in ("A", "B")
    ]
    text = "drug,dose,rep1,rep2,rep3\n" + "".join(blocks)
    assert read(text).group == "drug" and read(text).columns["drug"].tolist() == [*"A" * 8, *"B" * 8]
    as_typed = read(text, **{"merged:drug": "For its own row"})
    assert as_typed.columns["drug"][1] == ""


@pytest.mark.parametrize(("middles", "count"), [((1, 1, 1), 3), ((0.1, 1, 10), 1)])
def test_columns_of_any_names_are_all_fitted_if_their_values_agree(middles, count):
    assert len(read("strength,Ann,Ben,Cy\n" + replicate_rows(middles, 1)).y) == count
