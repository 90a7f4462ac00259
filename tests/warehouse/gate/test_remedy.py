"""The choice of a model in a page's words, and what it costs."""

import re

import pandas as pd
import pytest

import evenhand
from evenhand_warehouse.asking import question_for
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.gate.gains import Effect, gains
from evenhand_warehouse.gate.remedy import base_of, parse_rule, remedy
from evenhand_warehouse.gate.rule_words import rule_in_words
from evenhand_warehouse.groups.comparison import compare
from evenhand_warehouse.kind import each_model
from tests.dashboard.report.reading import page
from tests.warehouse.kinds.classification.test_choosing import GAP, decisions_in


@pytest.fixture(scope="module")
def choosing(tmp_path_factory):
    """Accuracy and the gap are 100% and 40 for exact, 82.5% and 5 for near, and 65% and 0 for even."""
    warehouse = evenhand.open(tmp_path_factory.mktemp("remedy"))
    decisions_in(warehouse)
    return warehouse


@pytest.fixture(scope="module")
def models(choosing):
    run = choosing._store.run("e")
    return each_model(run, question_for(run, {"by": "group"}))


@pytest.fixture(scope="module")
def compared(models):
    return compare(models)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"{GAP}<5%", "parity gap under 5 points"),
        (f"{GAP}<=0.07", "parity gap at most 7 points"),
        (f"{GAP}_high<1%", "parity gap under 1 point, even allowing for chance"),
        (f"{GAP}_low<1%", "parity gap under 1 point, at the low end of its interval"),
        ("accuracy>82.5%", "accuracy over 82.5%"),
        ("demographic_parity_ratio>=0.8", "parity ratio at least 0.8"),
        ("needs_sensitive<1", "no need to know a person's group"),
    ],
)
def test_a_rule_reads_in_the_units_shown(compared, text, words):
    assert rule_in_words(parse_rule(compared, text)) == words


@pytest.mark.parametrize(
    ("require", "best"),
    [([], "even"), ([f"{GAP}<=5%"], "near"), (["accuracy>80%"], "near"), (["accuracy>90%"], "exact")],
)
def test_unasked_it_is_best_on_what_the_rules_leave_open(compared, require, best):
    assert remedy(compared, best=None, require=require, base="exact").best == best


def test_where_the_base_is_best_the_alternative_is_the_next_best(compared):
    assert remedy(compared, best="accuracy", require=[], base="exact").alternative == "near"


def test_it_has_the_doubts_of_the_command(compared, choosing):
    [doubt] = remedy(compared, best="accuracy", require=[f"{GAP}<=5%"], base="exact").choice.doubts
    typed = choosing["e"].compare(best="accuracy", require=f"{GAP}<=5%").warnings[-1]
    assert doubt == typed.replace(f"{GAP}<=5%", "“parity gap at most 5 points”")


def test_the_nearest_misses_by_the_least(compared):
    chosen = remedy(compared, best=None, require=["accuracy>90%", f"{GAP}<10%"], base="exact")
    assert chosen.choice.answer.endswith("the nearest is near, which misses “accuracy over 90%”.")


def test_a_model_that_predicts_one_class_is_never_the_nearest(compared):
    assert remedy(compared, best=None, require=["selection_rate>99%"], base="exact").candidate == "even"


def test_a_remedy_gains_in_fairness_and_costs_quality(compared, models):
    differences = remedy(compared, best=None, require=[f"{GAP}<=5%"], base="exact").differences(models)
    assert [(each.measure.name, each.effect) for each in differences] == [
        (GAP, Effect.GAINS),
        ("accuracy", Effect.LOSES),
    ]


def test_a_change_between_overlapping_intervals_is_no_gain(compared, models):
    gap, _ = remedy(compared, best=GAP, require=[], base="near").differences(models)
    assert gap.effect is Effect.UNCLEAR


def test_a_report_has_the_choice_and_its_cost(choosing):
    report = page(choosing["e"], "group", require=f"{GAP}<=5%", against="exact")
    assert "Accuracy falls from 100.0% to 82.5%: a change of −17.5 points" in report


@pytest.mark.slow
def test_an_experiments_base_is_what_its_remedies_start_from(warehouse):
    models = ["reweighing", "logistic", "feld"]
    warehouse.experiment(
        "x", dataset="generated:rows=300", models=models, binary="gender=man", jobs=1, folds=2
    )
    run = warehouse._store.run("x")
    assert base_of(run, question_for(run, {}), None) == "logistic"


@pytest.mark.parametrize(
    ("best", "require", "ignored"),
    [(None, [], ["accuracy"]), ("accuracy", [], ["parity gap"]), (None, [f"{GAP}<=5%"], [])],
)
def test_a_choice_says_what_it_takes_no_account_of(compared, best, require, ignored):
    expected = [f"This choice takes no account of {words}, since no rule limits it." for words in ignored]
    assert remedy(compared, best=best, require=require, base="exact").left_open == expected


def applicants(hidden_are_hired):
    """Two screens with no true outcome. Group c has three members, whom a report hides with group d."""
    groups = ["a"] * 100 + ["b"] * 100 + ["c"] * 3 + ["d"] * 4
    hidden = [hidden_are_hired] * 7
    old = [place < 60 for place in range(100)] + [place < 20 for place in range(100)] + [False] * 7
    new = [place < 50 for place in range(100)] + [place < 45 for place in range(100)] + hidden
    return pd.DataFrame({"group": groups, "old": old, "new": new})


def choice_in_the_report(warehouse, name, people, **building):
    warehouse.classify(name, data=people, prediction=["new", "old"], **building)
    report = page(warehouse[name], "group", require=[f"{GAP}<=10%", "selection_rate>10%"])
    return re.search(r"(?s)of the run, on the same groups.*?Method", report)[0]


def test_a_report_has_the_choice_where_there_is_no_true_outcome(choosing):
    assert "The only model that meets" in choice_in_the_report(choosing, "screens", applicants(True))


def test_a_reports_choice_tells_nothing_of_hidden_outcomes(choosing):
    hired = choice_in_the_report(choosing, "hired", applicants(True))
    assert hired == choice_in_the_report(choosing, "turned_down", applicants(False))


def test_a_report_says_that_it_checked_no_rule_where_there_is_one_model(choosing):
    choosing.classify("alone", data=applicants(True), prediction="old")
    assert "no rule is checked" in page(choosing["alone"], "group", require=f"{GAP}<=10%")


def test_a_report_says_what_a_models_flag_means(choosing):
    assert "Looks fair only because it predicts one class" in page(choosing["e"], "group", best=GAP)


def test_the_tally_counts_the_groups_that_are_not_judged(choosing):
    choosing.classify("small", data=applicants(True), prediction=["old", "new"])
    run = choosing._store.run("small")
    old, new = each_model(run, question_for(run, {"by": "group"})).values()
    assert "2 of them cannot be judged" in gains(old, new).tally()


@pytest.fixture(scope="module")
def ranking(choosing):
    scores = pd.DataFrame({"id": range(100), "first": range(100), "second": range(100)})
    nodes = pd.DataFrame({"id": range(100), "group": ["a", "b"] * 50})
    choosing.rank("ranking", scores=scores, nodes=nodes)
    return choosing["ranking"]


def test_a_rankings_cost_is_not_measured_from_another_base_than_its_measures(ranking):
    with pytest.raises(EvenhandError, match="own measures are against first"):
        page(ranking, "group", best="ndkl", against="second")


def test_a_tie_for_the_best_is_told(ranking):
    warnings = ranking.compare(by="group", best="ndkl").warnings
    assert "Tied with first on ndkl, so just as good: second." in warnings
