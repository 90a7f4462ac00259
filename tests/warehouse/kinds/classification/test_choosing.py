"""Choosing among classifiers: the best of those that meet some rules."""

import json

import numpy as np
import pytest

import evenhand
from evenhand import EvenhandError

GAP = "demographic_parity_difference"


def decisions_in(warehouse):
    """Groups of 200, of whom 140 and 60 are truly positive. A model selects the first so many of each."""
    place = np.tile(np.arange(200), 2)
    group = np.repeat(["a", "b"], 200)

    def first(a, b):
        return place < np.where(group == "a", a, b)

    models = {
        "exact": first(140, 60),
        "near": first(110, 100),
        "even": first(170, 170),
        "always": first(200, 200),
    }
    models["nearly always"] = first(200, 199)
    return warehouse.classify(
        "e", data={"group": group, "label": first(140, 60), **models}, prediction=list(models)
    )


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    return decisions_in(evenhand.open(tmp_path_factory.mktemp("choosing")))


def chosen(result):
    return [row["model"] for row in result]


@pytest.mark.parametrize(
    ("options", "models"),
    [
        ({"best": "accuracy"}, ["exact"]),
        ({"best": "accuracy", "require": f"{GAP}<=0.05"}, ["near"]),
        ({"best": "accuracy", "require": f"{GAP} < 5%"}, ["even"]),
        ({"best": "accuracy", "require": f"{GAP}_high<0.1"}, ["even"]),
        ({"require": [f"{GAP}<0.5", "accuracy>0.7"]}, ["exact", "near"]),
        ({"best": GAP, "require": "selection_rate>0.9"}, []),
    ],
)
@pytest.mark.slow
def test_the_best_is_among_those_that_meet_the_rules(audit, options, models):
    assert chosen(audit.compare(**options)) == models


@pytest.mark.slow
def test_a_rule_that_is_met_only_by_the_estimate_is_pointed_out(audit):
    assert "interval crosses the limit" in audit.compare(best="accuracy", require=f"{GAP}<=0.05").warnings[-1]


@pytest.fixture(scope="module")
def compared(audit):
    return audit.compare()


def test_a_model_that_predicts_one_class_is_flagged(compared):
    assert [row["model"] for row in compared if row["one_class"]] == ["always", "nearly always"]


def test_a_model_that_predicts_one_class_is_neither_on_the_frontier_nor_off_it(compared):
    assert [row["frontier"] for row in compared] == [True, True, True, None, None]


def test_a_warning_names_the_models_that_predict_one_class(compared):
    assert "for nearly everyone: always, nearly always" in compared.warnings[-1]


def test_the_answer_says_that_they_were_left_aside(audit):
    answer = audit.compare(best=GAP, require="selection_rate>0.9").answer
    assert "leaving aside always, nearly always for predicting one class" in answer


@pytest.fixture(scope="module")
def one_model(tmp_path_factory):
    """It rightly predicts an outcome that 5 in 1,000 have."""
    rare = np.arange(1000) < 5
    table = {"group": ["a", "b"] * 500, "label": rare, "prediction": rare}
    return evenhand.open(tmp_path_factory.mktemp("rare")).classify("e", data=table)


def test_a_rare_outcome_rightly_predicted_is_not_flagged(one_model):
    assert [row["one_class"] for row in one_model.compare()] == [False]


@pytest.mark.slow
def test_when_none_qualifies_the_answer_names_the_nearest(audit):
    assert "The nearest to accuracy<0.1 is even, at 0.65." in audit.compare(require="accuracy<0.1").answer


IMPOSSIBLE = ("compare", "e", "--best", "accuracy", "--require", "accuracy>0.9", "--require", f"{GAP}<0.1")


def test_that_none_qualifies_is_a_plain_answer(warehouse, command):
    decisions_in(warehouse)
    assert f"No model meets accuracy>0.9 and {GAP}<0.1." in command(*IMPOSSIBLE).stdout


def test_that_none_qualifies_is_said_beside_empty_json(warehouse, command):
    decisions_in(warehouse)
    done = command(*IMPOSSIBLE, "--format", "json")
    assert json.loads(done.stdout) == []
    assert "No model meets" in done.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"best": "acuracy"}, 'Did you mean "accuracy"'),
        ({"best": "selection_rate"}, "with a better end"),
        ({"require": f"{GAP}<0.1", "where": "group=a"}, "Fewer than two groups"),
        ({"require": "accuracy"}, "write a rule like"),
        ({"require": f"{GAP}<5"}, "Write 0.05, or 5%"),
        ({"require": "accuracy>high"}, "not a number"),
    ],
)
def test_a_bad_objective_or_rule_is_refused(one_model, options, message):
    with pytest.raises(EvenhandError, match=message):
        one_model.compare(**options)
