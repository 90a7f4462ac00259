import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import EvenhandError


def stored(warehouse, column):
    return [row[column] for row in warehouse.sql("FROM d.predictions")]


@pytest.mark.parametrize(
    ("content", "positive", "labels", "predictions"),
    [
        ("Yes,1.0\n no,0\n,TRUE\n", None, [True, False, None], [True, False, True]),
        ("good,good\nbad,fair\n", "Good", [True, False], [True, False]),
        (">50K,1\n<=50K,0\n", ">50K", [True, False], [True, False]),
        ("2,1\n1,1\n", 2, [True, False], [False, False]),
        ("0,no\n1,yes\n", 0, [True, False], [True, False]),
    ],
)
def test_outcomes_become_yes_or_no(warehouse, write, content, positive, labels, predictions):
    warehouse.classify("d", data=write("d.csv", f"y_true,y_pred\n{content}"), positive=positive)
    assert (stored(warehouse, "label"), stored(warehouse, "prediction")) == (labels, predictions)


@pytest.mark.parametrize(
    ("threshold", "predictions"), [(2, [False, True, True]), ("median", [False, False, True])]
)
def test_a_threshold_includes_itself_and_the_median_does_not(warehouse, threshold, predictions):
    warehouse.classify("d", data={"risk": [1, 2, 3]}, score="risk", threshold=threshold)
    assert stored(warehouse, "prediction") == predictions


def test_each_score_may_have_its_own_threshold(warehouse):
    warehouse.classify("d", data={"a": [1, 2], "b": [10, 20]}, score=["a", "b"], threshold=[2, 30])
    assert stored(warehouse, "prediction") == [False, True, False, False]


def test_demographics_join_by_id_and_the_unmatched_are_reported(warehouse, write):
    data = write("d.csv", "applicant_id,hired,hired\n007,yes,x\n7,no,x\nlone,no,x\n")
    people = write("p.csv", "sex,Applicant_ID\nm,7\nf,007\nf,stranger\n")
    audit = warehouse.classify("d", data=data, attributes=people, prediction="hired")
    assert [tuple(row.values()) for row in warehouse.sql("FROM d.subjects")] == [
        ("007", "f"),
        ("7", "m"),
        ("lone", None),
    ]
    assert ["lone" in audit.notes[0], "stranger" in audit.notes[1]] == [True, True]


Y = {"prediction": "y"}


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("a,y\nx,1\nx,\n", Y, "line 3: the prediction in y is missing"),
        ("a,y\nx,good\nx,N/A\n", Y | {"positive": "good"}, "line 3: the prediction in y is missing"),
        ("y\n1\n\n0\n", Y | {"label": "t"}, 'no column "t"'),
        ("a,y\nx,1\nx,0.9\n", Y | {"positive": 1}, "line 3: .*--score y"),
        ("a,y\nx,1\nx,7\n", Y, "line 3: .*--positive.*--score"),
        ("a,y\nx,yes\nx,maybe\n", Y, "line 3: .*maybe.*--positive"),
        ("a,y\nx,good\nx,bad\n", Y | {"positive": "god"}, "Choose from: good, bad"),
        ("t,y\ngood,pass\nbad,fail\n", Y | {"label": "t", "positive": "good"}, "line 2: .*Spell them alike"),
        ("a,y\nx,0.5\nx,\n", {"score": "y", "threshold": 0.5}, "line 3: the score is empty"),
        ("a,y\nx,OK\nx,NO\nx,NA\n", Y | {"positive": "OK"}, "line 4: the prediction in y is missing"),
        ("a,y\nx,yes\nx,no\nx,None\n", Y | {"positive": "yes"}, "line 4: .*not be counted as a no"),
        ("a,y\nx,good\nx,unknown\n", Y | {"positive": "good"}, "line 3: .*not be counted as a no"),
        ("t,y\n0,1\n1,5\n1,9\n", Y | {"label": "t", "positive": 1}, "line 3: .*--score y"),
        ("t,y\n0,yes\n1,no\n2,no\n", Y | {"label": "t", "positive": 0}, "line 2: .*Spell them alike"),
        ("a,y\nx,good\n", Y | {"positive": ["good", "bad"]}, "takes one"),
        ("a,y\nx,1\n", {"prediction": pd.Series([1])}, "name of a column"),
        ("a,y\nx,0.5\n", {"score": "y", "threshold": [1, 2]}, "one for each --score"),
        ("a,y\nx,0.5\n", {"score": "y"}, "--threshold"),
        ("a,y\nx,0.5\n", {"score": "y", "threshold": "half"}, "give a number, or median"),
        ("a,y\nx,1\n", {}, "--prediction"),
        ("id,y\np1,1\np1,0\n", Y, 'line 3: the id "p1"'),
        ("w,y\n1,1\n-1,0\n", Y | {"weight": "w"}, "line 3: the weight -1 is negative"),
        ("id,y\n1,1\n", Y | {"attributes": {"id": ["x"], "a": [1]}}, "none of its ids"),
        ("a,y\nx,high\n", Y | {"task": "regression"}, 'line 2: the prediction "high" is not a number'),
    ],
)
def test_doubt_is_refused_with_its_line_and_flag(warehouse, write, content, options, message):
    with pytest.raises(EvenhandError, match=message):
        warehouse.classify("d", data=write("d.csv", content), **options)
    assert not warehouse.folder.exists()


def test_a_name_keeps_its_kind(warehouse):
    warehouse.rank("d", scores={"m": [1, 2]})
    with pytest.raises(EvenhandError, match="is a ranking audit"):
        warehouse.classify("d", data={"y": [0, 1]}, prediction="y")


def test_the_generator_follows_its_parameters(tmp_path):
    groups = ["f+old:share=1,rate=0.2,flip_up=0.5", "m+old:share=3,rate=0.8,flip_down=0.25"]
    options = {
        "rows": 60_000,
        "features": 2,
        "eps": [0.1, 0.4],
        "sensitive": "sex,age",
        "groups": groups,
        "proxy": 0.8,
    }
    table = pd.read_csv(evenhand.generate_table(tmp_path, **options)["data"])
    found = [
        (table["sex"] == "f").mean(),
        *table.groupby("sex")["label"].mean(),
        *((table[x] == table["label"]).mean() for x in ("x1", "x2")),
        np.corrcoef(table["proxy"], table["sex"] == "m")[0, 1],
    ]
    assert found == pytest.approx([0.25, 0.2 + 0.8 * 0.5, 0.8 * 0.75, 0.6, 0.9, 0.8], abs=0.012)
    with pytest.raises(EvenhandError, match="rate cannot be 2"):
        evenhand.generate_table(tmp_path, groups="f:rate=2")


def test_people_with_no_decision_can_be_left_out_and_faults_keep_their_lines(warehouse, write):
    rows = "id,sex,outcome,w\n1,f,Withdrew,x\n2,f,Hired,1\n3,m,,x\n"
    rows += "4,m,Rejected,1\n5,m,withdrew ,1\n6,m,Hired,{}\n"
    asked = {"prediction": "outcome", "positive": "Hired", "exclude": ["Withdrew", "(blank)"], "weight": "w"}
    audit = warehouse.classify("a", data=write("d.csv", rows.format(1)), **asked)
    groups = audit.groups("sex")
    assert [(row["size"], row["selected"]) for row in groups] == [(1, 1), (2, 1)]
    assert any("3 rows left out, having no decision: 2 withdrew, 1 (blank)" in note for note in audit.notes)
    assert "3 people had no decision, and the audit leaves them out." in str(groups)
    with pytest.raises(EvenhandError, match="line 7"):
        warehouse.classify("a", data=write("d.csv", rows.format("x")), **asked)


def test_people_whom_only_one_model_skips_are_never_left_out(warehouse, write):
    data = write("d.csv", "sex,live,new\nf,,\nm,1,1\nf,1,\nf,0,\n")
    with pytest.raises(EvenhandError, match=r"line 4: new has no decision, and live has one.* 2 rows"):
        warehouse.classify("a", data=data, prediction=["live", "new"], exclude="(blank)")


def test_those_who_stay_keep_their_row_numbers_and_a_code_may_have_a_decimal_comma(warehouse, write):
    data = write("d.csv", "sex;score\nf;-1,0\nm;0,75\nf;-1\nf;0,25\n")
    warehouse.classify("a", data=data, score="score", threshold=0.5, exclude="-1")
    assert [row["id"] for row in warehouse.sql("SELECT id FROM a.subjects ORDER BY id")] == ["2", "4"]


def test_a_code_to_leave_out_may_be_given_as_the_file_writes_it(warehouse, write):
    data = write("d.csv", "sex;score\nf;-1,0\nm;0,75\nf;0,25\n")
    audit = warehouse.classify("a", data=data, score="score", threshold=0.5, exclude="-1,0")
    assert [row["size"] for row in audit.groups("sex")] == [1, 1]


def test_values_that_differ_by_a_full_stop_are_pointed_out(warehouse, write):
    audit = warehouse.classify("a", data=write("d.csv", "sex,prediction\nman,1\nman.,0\nDr.,1\n"))
    [note] = [note for note in audit.notes if "full stop" in note]
    assert "'man.' and 'man'" in note
    assert "Dr." not in note
    assert sorted(row["size"] for row in audit.groups("sex", merge="sex=man+man.")) == [1, 2]
