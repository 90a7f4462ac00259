"""Like with like, on rare outcomes, tiny strata, weights and strata that disagree."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import StratifiedTable

from evenhand_warehouse.statistics import homogeneity
from evenhand_warehouse.statistics.stratified import Strata
from evenhand_warehouse.statistics.tally import Tally
from tests.support import people_from, row_of

RARE = [("few", "x", 10, 1), ("few", "y", 10, 0), ("many", "x", 1000, 4), ("many", "y", 1000, 4)]
OPPOSITE = [("eng", "m", 500, 300), ("eng", "f", 500, 150), ("care", "m", 500, 150), ("care", "f", 500, 300)]


def women(audit, within="dept"):
    return row_of(audit.groups("sex", reference="sex=m", within=within), sex="f")


def pay_audit(warehouse, rows, **options):
    data = pd.DataFrame(rows, columns=["dept", "sex", "pay", "w"][: len(rows[0])])
    return warehouse.classify("a", data=data, prediction="pay", task="regression", **options)


@pytest.fixture(scope="module")
def few(shared_warehouse):
    """The row of a small group that has one yes, where a yes is rare."""
    audit = shared_warehouse.classify("rare", data=people_from(["team", "site"], RARE), prediction="hired")
    return row_of(audit.groups("team", reference="team=many", within="site"), team="few")


@pytest.fixture(scope="module")
def opposite(shared_warehouse):
    """An audit whose gaps in two departments cancel."""
    return shared_warehouse.classify(
        "opposite", data=people_from(["dept", "sex"], OPPOSITE), prediction="hired"
    )


@pytest.fixture(scope="module")
def opposite_table(opposite):
    return opposite.groups("sex", reference="sex=m", within="dept")


def test_a_rare_outcome_has_the_exact_conditional_test(few):
    none_by_chance = stats.hypergeom.pmf(0, 1010, 5, 10) * stats.hypergeom.pmf(0, 1010, 4, 10)
    assert few["within_p_value"] == pytest.approx(1 - none_by_chance)


@pytest.mark.parametrize("name", ["within_ratio", "adjusted_ratio"])
def test_one_rare_outcome_does_not_rule_out_parity(few, name):
    assert few[f"{name}_low"] <= 1 <= few[f"{name}_high"]


def test_the_exact_test_is_that_of_every_way_to_deal_the_yeses(decisions):
    tables = {"a": (4, 3, 5, 1), "b": (8, 6, 9, 2), "c": (10, 5, 7, 3)}
    counts = [(dept, "f", size, yes) for dept, (size, yes, _, _) in tables.items()]
    counts += [(dept, "m", size, yes) for dept, (_, _, size, yes) in tables.items()]
    each = [stats.hypergeom(n + m, x + y, n).pmf(range(n + 1)) for n, x, m, y in tables.values()]
    chances = np.zeros(23)
    for dealt in itertools.product(*(range(len(pmf)) for pmf in each)):
        chances[sum(dealt)] += np.prod([pmf[yes] for pmf, yes in zip(each, dealt, strict=True)])
    expected = chances[chances <= chances[14] * (1 + 1e-9)].sum()
    assert women(decisions("dept,sex", counts))["within_p_value"] == pytest.approx(expected)


def test_strata_that_disagree_are_named_with_their_rates(opposite_table):
    [warning] = opposite_table.warnings
    assert (
        "“eng” their selection rate is 30.0% against 60.0% for those with sex “m”, and in dept “care”"
        in warning
    )


def test_gaps_that_cancel_are_said_to_be_hidden_by_their_average(opposite_table):
    assert "hides gaps that differ" in opposite_table.findings[-1]


def test_gaps_that_cancel_are_not_said_to_be_ruled_out(opposite_table):
    assert "confidence" not in opposite_table.findings[-1]


def test_a_report_names_strata_without_their_figures(opposite, report_text):
    text = report_text(opposite, "sex", within="dept", reference="sex=m")
    assert "compares lowest in dept “eng”, and highest in dept “care”." in text


def test_in_large_strata_the_test_of_agreement_is_close_to_breslow_and_days(decisions):
    tables = {"a": (400, 120, 500, 200), "b": (300, 130, 350, 150), "c": (600, 100, 400, 110)}
    counts = [(dept, "f", size, yes) for dept, (size, yes, _, _) in tables.items()]
    counts += [(dept, "m", size, yes) for dept, (_, _, size, yes) in tables.items()]
    peer = StratifiedTable([[[x, n - x], [y, m - y]] for n, x, m, y in tables.values()])
    found = women(decisions("dept,sex", counts))["within_homogeneity_p"]
    assert found == pytest.approx(peer.test_equal_odds(adjust=True).pvalue, rel=0.1)


@pytest.mark.slow
def test_tiny_strata_that_agree_seldom_seem_not_to():
    random, trials, strata = np.random.default_rng(0), 600, 100
    comparison, rate = np.repeat(np.arange(trials), strata), random.uniform(0.05, 0.7, trials * strata)
    sides = []
    for size in random.poisson([[2], [3]], (2, len(rate))):
        yes = random.binomial(size, rate).astype(float)
        sides.append(Tally.unweighted(size.astype(float), yes, yes))
    tiny = Strata.matched(*sides, comparison=comparison, stratum=comparison, of=trials)
    assert 0.02 < np.mean(homogeneity.of_rates(tiny).p_value < 0.05) < 0.075


def test_opposite_gaps_in_pay_are_noticed(warehouse):
    gaps = {"eng": -10, "care": 10}
    rows = [(d, s, 100 + n + gap * (s == "f")) for d, gap in gaps.items() for s in "fm" for n in range(20)]
    assert women(pay_audit(warehouse, rows))["within_homogeneity_p"] < 0.001


@pytest.mark.parametrize(("lead", "reverses"), [(2, False), (60, True)])
def test_a_gap_reverses_only_by_more_than_chance(decisions, lead, reverses):
    counts = [("hard", "f", 900, 180 + lead), ("hard", "m", 300, 60), ("easy", "f", 300, 180 + lead)]
    audit = decisions("dept,sex", [*counts, ("easy", "m", 900, 540)])
    result = audit.groups("sex", reference="sex=m", within="dept")
    assert row_of(result, sex="f")["within_reversed"] == reverses
    assert any("reverses" in warning for warning in result.warnings) == reverses


def test_a_reference_that_is_worse_off_in_every_stratum_is_said_to_be(decisions):
    counts = [("x", "f", 900, 540), ("y", "f", 100, 10), ("x", "m", 100, 80), ("y", "m", 900, 270)]
    findings = decisions("dept,sex", counts).groups("sex", within="dept").findings
    assert findings[-1].endswith("So it is those with sex “f” who are worse off.")


def test_a_report_has_no_figure_that_rests_on_one_match(decisions, report_text):
    audit = decisions("dept,sex", [("x", "f", 300, 90), ("y", "f", 1, 1), ("y", "m", 300, 150)])
    assert "there is too little to compare" in report_text(audit, "sex", within="dept")


def test_a_stratum_counts_by_its_weight(warehouse):
    depts = [("a", 10, [10] * 50), ("b", 50, [1] * 45 + [91] * 5)]
    rows = [
        (dept, sex, 100 - gap * (sex == "f"), w)
        for dept, gap, weights in depts
        for sex in "fm"
        for w in weights
    ]
    row = women(pay_audit(warehouse, rows, weight="w"))
    assert [row["within_difference"], row["adjusted_difference"]] == pytest.approx([-30] * 2)


def test_matched_pairs_have_the_paired_t_interval(warehouse):
    random = np.random.default_rng(0)
    men = random.normal(100, 30, 25)
    theirs = men - random.normal(3, 2, 25)
    rows = [(f"d{n}", sex, pay[n]) for sex, pay in (("m", men), ("f", theirs)) for n in range(25)]
    row = women(pay_audit(warehouse, rows))
    expected = stats.ttest_rel(theirs, men).confidence_interval()
    assert (row["adjusted_difference_low"], row["adjusted_difference_high"]) == pytest.approx(
        tuple(expected), abs=0.01
    )


def test_in_large_strata_the_ratios_limits_are_close_to_greenland_and_robinss(decisions):
    tables = np.array([(800, 80, 500, 70), (300, 150, 900, 560), (600, 200, 400, 170)])
    counts = [(f"d{n}", "f", size, yes) for n, (size, yes, _, _) in enumerate(tables)]
    counts += [(f"d{n}", "m", size, yes) for n, (_, _, size, yes) in enumerate(tables)]
    n, x, m, y = tables.T
    top, bottom = (x * m / (n + m)).sum(), (y * n / (n + m)).sum()
    error = np.sqrt(((n * m * (x + y) - x * y * (n + m)) / (n + m) ** 2).sum() / (top * bottom))
    row = women(decisions("dept,sex", counts))
    found = [row[f"adjusted_ratio{end}"] for end in ("_low", "", "_high")]
    assert found == pytest.approx(top / bottom * np.exp(np.array([-1.96, 0, 1.96]) * error), abs=0.01)


def test_only_the_adjusted_ratio_has_the_rows_own_reference(decisions):
    rates = {"red": 300, "green": 225, "blue": 150}
    audit = decisions("team,site", [(team, site, 500, yes) for team, yes in rates.items() for site in "xy"])
    green = row_of(audit.groups("team", within="site"), team="green")
    assert green["adjusted_ratio"] == pytest.approx(0.75)
    assert green["within_ratio"] == pytest.approx(1)  # against everyone else


@pytest.mark.parametrize("shared", [[], [("low", "m", 30, 0)]], ids=["nobody", "nobody who was hired"])
def test_no_gap_is_left_at_zero_for_want_of_anyone_to_compare(decisions, shared):
    audit = decisions("dept,sex", [("low", "f", 60, 0), ("high", "m", 60, 30), *shared])
    result = audit.groups("sex", within="dept")
    assert [(row["within_difference"], row["adjusted_difference"]) for row in result] == [(None, None)] * 2
    assert "too little to compare" in result.findings[-1]


def test_no_gap_is_left_at_zero_for_want_of_nodes_of_like_degree(warehouse):
    hubs, leaves = [f"h{n}" for n in range(30)], [f"l{n}" for n in range(60)]
    edges = pd.DataFrame([(leaf, hub) for leaf in leaves for hub in hubs], columns=["source", "target"])
    nodes = {"id": hubs + leaves, "team": ["a"] * 40 + ["b"] * 50}
    audit = warehouse.rank("g", edges=edges, nodes=nodes, models="pagerank")
    assert [row["within_difference"] for row in audit.explain("team", top=30)] == [None, None]
