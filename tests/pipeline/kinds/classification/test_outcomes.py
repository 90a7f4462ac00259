"""Decisions, scores and true outcomes, as they are read."""

import numpy as np
import pandas as pd
import pytest

from evenhand import EvenhandError
from evenhand_pipeline.kinds.classification.audit import draft_classification
from evenhand_pipeline.kinds.classification.request import ClassifyRequest


def draft(data, **options):
    return draft_classification(ClassifyRequest.of({"data": data, **options}))


def decisions_of(data, **options):
    """Each model's decisions."""
    return [model.table["prediction"].to_pylist() for model in draft(data, **options).models]


@pytest.mark.parametrize(
    ("content", "positive", "outcomes"),
    [
        ("Yes,1.0\n no,0\n,TRUE\n", None, [(True, True), (False, False), (None, True)]),
        ("good,good\nbad,fair\n", "Good", [(True, True), (False, False)]),
        (">50K,1\n<=50K,0\n", ">50K", [(True, True), (False, False)]),
        ("2,1\n1,1\n", 2, [(True, False), (False, False)]),
        ("0,no\n1,yes\n", 0, [(True, True), (False, False)]),
    ],
)
def test_outcomes_become_yes_or_no(write, content, positive, outcomes):
    drafted = draft(write("d.csv", f"y_true,y_pred\n{content}"), positive=positive)
    labels = drafted.tables["truth"]["label"].to_pylist()
    predictions = drafted.models[0].table["prediction"].to_pylist()
    assert list(zip(labels, predictions, strict=True)) == outcomes


@pytest.mark.parametrize("positive", [1, 1.0, "1.0", np.float64(1), np.int64(1)], ids=repr)
@pytest.mark.parametrize("dtype", [int, float, str, "category"])
def test_a_positive_number_may_be_whole_or_not(dtype, positive):
    data = pd.DataFrame({"y": [2, 1, 3]}).astype(dtype)
    assert decisions_of(data, prediction="y", positive=positive) == [[False, True, False]]


def test_a_threshold_includes_itself():
    assert decisions_of({"risk": [1, 2, 3]}, score="risk", threshold=2) == [[False, True, True]]


def test_the_median_does_not_include_itself():
    assert decisions_of({"risk": [1, 2, 3]}, score="risk", threshold="median") == [[False, False, True]]


def test_each_score_may_have_its_own_threshold():
    decisions = decisions_of({"a": [1, 2], "b": [10, 20]}, score=["a", "b"], threshold=[2, 30])
    assert decisions == [[False, True], [False, False]]


def test_that_everyone_has_one_decision_is_private():
    [note] = draft({"y": [1, 1]}, prediction="y").provenance.notes
    assert note.private


def test_how_to_choose_another_column_is_advice():
    [note] = draft({"prediction": [0, 1]}).provenance.notes
    assert note.advice.startswith("Choose another with")


Y = {"prediction": "y"}


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("a,y\nx,1\nx,\n", Y, "line 3: the prediction in y is missing"),
        ("a,y\nx,good\nx,N/A\n", Y | {"positive": "good"}, "line 3: the prediction in y is missing"),
        ("y\n1\n\n0\n", Y | {"label": "t"}, 'no column "t"'),
        ("a,y\nx,1\nx,0.9\n", Y | {"positive": 1}, 'line 3: .*score="y"'),
        ("a,y\nx,1\nx,7\n", Y, "line 3: .*positive=.*score="),
        ("a,y\nx,yes\nx,maybe\n", Y, "line 3: .*maybe.*positive="),
        ("a,y\nx,good\nx,bad\n", Y | {"positive": "god"}, "Choose from: good, bad"),
        ("t,y\ngood,pass\nbad,fail\n", Y | {"label": "t", "positive": "good"}, "line 2: .*Spell them alike"),
        ("a,y\nx,0.5\nx,\n", {"score": "y", "threshold": 0.5}, "line 3: the score is empty"),
        ("a,y\nx,OK\nx,NO\nx,NA\n", Y | {"positive": "OK"}, "line 4: the prediction in y is missing"),
        ("a,y\nx,yes\nx,no\nx,None\n", Y | {"positive": "yes"}, "line 4: .*not be counted as a no"),
        ("a,y\nx,good\nx,unknown\n", Y | {"positive": "good"}, "line 3: .*not be counted as a no"),
        ("a,y\nx,1\nx,2\nx,late\n", Y | {"positive": 1}, "line 4: .*is among numbers"),
        ("t,y\n0,1\n1,5\n1,9\n", Y | {"label": "t", "positive": 1}, 'line 3: .*score="y"'),
        ("t,y\n0,yes\n1,no\n2,no\n", Y | {"label": "t", "positive": 0}, "line 2: .*Spell them alike"),
        ("a,y\nx,good\n", Y | {"positive": ["good", "bad"]}, "takes one"),
        ("a,y\nx,1\n", {"prediction": pd.Series([1])}, "name of a column"),
        ("a,y\nx,0.5\n", {"score": "y", "threshold": [1, 2]}, "one for each score="),
        ("a,y\nx,0.5\n", {"score": "y"}, "threshold="),
        ("a,y\nx,0.5\n", {"score": "y", "threshold": "half"}, "give a number, or median"),
        ("a,y\nx,1\n", {}, "prediction="),
        ("id,y\np1,1\np1,0\n", Y, 'line 3: the id "p1"'),
        ("w,y\n1,1\n-1,0\n", Y | {"weight": "w"}, "line 3: the weight -1 is negative"),
        ("a,y\nx,high\n", Y | {"task": "regression"}, 'line 2: the prediction "high" is not a number'),
    ],
)
def test_doubt_is_refused_with_its_line_and_option(write, content, options, message):
    with pytest.raises(EvenhandError, match=message):
        draft(write("d.csv", content), **options)
