"""`compare --best` and `--require`."""

import json

import numpy as np
import pytest

from evenhand import EvenhandError

GAP = "demographic_parity_difference"


@pytest.fixture
def audit(warehouse):
    """Groups of 200, of whom 140 and 60 are truly positive. A model selects the first so many of each."""
    place, group = np.tile(np.arange(200), 2), np.repeat(["a", "b"], 200)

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


def chosen(result):
    return [row["model"] for row in result]


def test_the_best_is_among_those_that_meet_the_rules(audit):
    assert chosen(audit.compare(best="accuracy")) == ["exact"]
    assert chosen(audit.compare(best="accuracy", require=f"{GAP}<=0.05")) == ["near"]
    assert chosen(audit.compare(best="accuracy", require=f"{GAP} < 5%")) == ["even"]
    assert chosen(audit.compare(best="accuracy", require=f"{GAP}_high<0.1")) == ["even"]
    assert chosen(audit.compare(require=[f"{GAP}<0.5", "accuracy>0.7"])) == ["exact", "near"]
    assert "interval crosses the limit" in audit.compare(best="accuracy", require=f"{GAP}<=0.05").warnings[-1]


def test_a_model_that_predicts_one_class_is_flagged_and_never_chosen(audit):
    compared = audit.compare()
    assert [(row["one_class"], row["frontier"]) for row in compared] == [(False, True)] * 3 + [
        (True, None)
    ] * 2
    assert "for nearly everyone: always, nearly always" in compared.warnings[-1]
    result = audit.compare(best=GAP, require="selection_rate>0.9")
    assert chosen(result) == []
    assert "leaving aside always, nearly always for predicting one class" in result.answer


def test_a_rare_outcome_rightly_predicted_is_not_flagged(warehouse):
    rare = np.arange(1000) < 5
    audit = warehouse.classify("e", data={"group": np.arange(1000) % 2, "label": rare, "prediction": rare})
    assert [row["one_class"] for row in audit.compare()] == [False]


def test_none_qualifying_is_a_plain_answer(audit, command):
    words = ("compare", "e", "--best", "accuracy", "--require", "accuracy>0.9", "--require", f"{GAP}<0.1")
    assert f"No model meets accuracy>0.9 and {GAP}<0.1." in command(*words).stdout
    done = command(*words, "--format", "json")
    assert (json.loads(done.stdout), "No model meets" in done.stderr) == ([], True)
    assert "The nearest to accuracy<0.1 is even, at 0.65." in audit.compare(require="accuracy<0.1").answer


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
def test_a_bad_objective_or_rule_is_refused(audit, options, message):
    with pytest.raises(EvenhandError, match=message):
        audit.compare(**options)
