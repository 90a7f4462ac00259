"""Rules that are refused."""

import numpy as np
import pytest

from evenhand import EvenhandError


@pytest.fixture(scope="module")
def second_run(shared_warehouse, add_run):
    add_run(shared_warehouse, "a")
    return add_run(shared_warehouse, "a", adverse=True)


@pytest.fixture(scope="module")
def rankers(shared_warehouse):
    scores = {"team": ["a", "b"] * 100, "live": np.arange(200), "other": np.ones(200)}
    return shared_warehouse.rank("rankers", scores=scores, score=["live", "other"])


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (None, "nothing to check"),
        ("impact_ratoi>=0.8", 'Did you mean "impact_ratio"'),
        ("impact_ratio_low>=0.8", "already goes by the interval"),
        ("selection_rate>=@last", "name an earlier run"),
        ("selection_rate>=@previous-10%", "points or a share"),
        ("selected>=50%", "is no share"),
        ("recall>=0.5", "write overall.recall for everyone"),
        ("selection_rate>=@base", "in an audit that has both"),
        ("selection_rate>=@2", "the runs before a@2 are: 1"),
        ("selection_rate>=@1", "differ in adverse="),
    ],
)
def test_a_bad_rule_is_refused(second_run, rule, message):
    with pytest.raises(EvenhandError, match=message):
        second_run.check(require=rule)


def test_a_rule_on_everyones_rate_is_not_taken_for_one_on_each_group(warehouse):
    people = {"team": ["a"] * 40, "hired": [0, 1] * 20, "able": [0, 1] * 20}
    audit = warehouse.classify("a", data=people, prediction="hired", label="able")
    with pytest.raises(EvenhandError, match=r"write tpr for each group, or overall\.recall for everyone"):
        audit.check("team", require="recall>=0.5")


@pytest.mark.parametrize("rule", ["shift>=-5", "kendall_tau>=0.9", "selection_rate>=@base"])
def test_a_ranker_is_never_passed_against_itself(rankers, rule):
    with pytest.raises(EvenhandError, match="base="):
        rankers.check("team", model="live", require=rule)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"require": "base_selected>=@base"}, "already goes by the base"),
        ({"require": "divergence<=0.1"}, "is no single number. Use ndkl"),
        ({"require": "selection_rate>=@base*0.8", "top": 5000}, "every node is selected"),
    ],
)
def test_a_rule_on_a_ranking_that_cannot_be_judged_is_refused(rankers, options, message):
    with pytest.raises(EvenhandError, match=message):
        rankers.check("team", model="other", base="live", **options)


@pytest.fixture(scope="module")
def below_zero(shared_warehouse):
    amounts = -np.arange(100.0)
    people = {"team": ["a"] * 100, "live": amounts, "new": amounts}
    return shared_warehouse.classify("debts", data=people, prediction=["live", "new"], task="regression")


def test_a_figure_below_zero_takes_slack_as_an_amount(below_zero):
    assert below_zero.check("team", model="new", base="live", require="mean_prediction>=@base-1")


def test_a_factor_on_a_figure_below_zero_is_refused(below_zero):
    with pytest.raises(EvenhandError, match="below 0"):
        below_zero.check("team", model="new", base="live", require="mean_prediction>=@base*0.9")


def test_an_unknown_base_is_refused_even_if_no_rule_uses_it(below_zero):
    with pytest.raises(EvenhandError, match='base=: there is no model "nonsense"'):
        below_zero.check("team", model="new", base="nonsense", require="mean_prediction<=0")


def test_a_second_model_to_check_is_not_dropped(command, warehouse):
    people = {"team": ["a", "b"], "live": [0, 1], "new": [1, 0]}
    warehouse.classify("a", data=people, prediction=["live", "new"])
    flags = ["--by", "team", "--model", "new", "--model", "live", "--require", "impact_ratio>=0"]
    assert "--model is given twice" in command("check", "a", *flags, status=2).stderr
