"""Leaving out the people for whom nothing was decided."""

import pandas as pd
import pytest

import evenhand
from evenhand import EvenhandError
from tests.pipeline.kinds.classification.test_outcomes import draft

ROWS = (
    "id,sex,outcome,w\n1,f,Withdrew,x\n2,f,Hired,1\n3,m,,x\n4,m,Rejected,1\n5,m,withdrew ,1\n6,m,Hired,{}\n"
)
OPTIONS = {"prediction": "outcome", "positive": "Hired", "exclude": ["Withdrew", "(blank)"], "weight": "w"}


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undecided")
    (folder / "d.csv").write_text(ROWS.format(1))
    return evenhand.open(folder / "audits").classify("a", data=folder / "d.csv", **OPTIONS)


def test_they_count_in_no_group(audit):
    assert [(row["size"], row["selected"]) for row in audit.groups("sex")] == [(1, 1), (2, 1)]


def test_a_note_counts_each_value(audit):
    assert "3 rows left out, having no decision: 2 withdrew, 1 (blank)" in " ".join(audit.notes)


def test_a_result_says_how_many_are_left_out(audit):
    assert "3 people had no decision, and the audit leaves them out." in " ".join(
        audit.groups("sex").warnings
    )


def test_a_fault_keeps_its_line(write):
    with pytest.raises(EvenhandError, match="line 7"):
        draft(write("d.csv", ROWS.format("x")), **OPTIONS)


def test_people_whom_only_one_model_skips_are_never_left_out(write):
    table = write("d.csv", "sex,live,new\nf,,\nm,1,1\nf,1,\nf,0,\n")
    with pytest.raises(EvenhandError, match=r"line 4: new has no decision, and live has one.* 2 rows"):
        draft(table, prediction=["live", "new"], exclude="(blank)")


def test_a_code_is_found_however_the_file_writes_it(write):
    table = write("d.csv", "sex;score\nf;-1,0\nm;0,75\nf;-1\nf;0,25\n")
    assert draft(table, score="score", threshold=0.5, exclude="-1").ids.to_pylist() == ["2", "4"]


def test_a_code_may_be_given_as_the_file_writes_it(write):
    table = write("d.csv", "sex;score\nf;-1,0\nm;0,75\nf;0,25\n")
    assert draft(table, score="score", threshold=0.5, exclude="-1,0").ids.to_pylist() == ["2", "3"]


@pytest.mark.parametrize("code", [9, 9.0, "9.0"], ids=repr)
@pytest.mark.parametrize(
    "values", [[0, 9, 1], [0.0, 9.0, 1.0], [0.25, 9.0, 0.75], ["0", "9.0", "1"]], ids=str
)
def test_a_code_may_be_whole_or_not(values, code):
    drafted = draft(pd.DataFrame({"y": values}), score="y", threshold=0.5, exclude=code)
    assert drafted.ids.to_pylist() == ["1", "3"]
