"""A row's ratio, difference and test are one comparison."""

import math

import numpy as np
import pytest
from scipy import optimize, stats

from tests.support import row_of


def limits_of_a_rate(yes, size, tail):
    low = stats.beta.ppf(tail, yes + 1 / 3, size - yes + 2 / 3) if yes else 0
    high = stats.beta.isf(tail, yes + 2 / 3, size - yes + 1 / 3) if yes < size else 1
    return yes / size, low, high


def searched_ratio_limits(own, other, tail):
    """The ratios r at which MOVER's interval for own − r × other touches 0."""
    (a, a_low, a_high), (b, b_low, b_high) = limits_of_a_rate(*own, tail), limits_of_a_rate(*other, tail)
    low = optimize.brentq(lambda r: a - r * b - math.hypot(a - a_low, r * (b_high - b)), 0, a / b)
    high = optimize.brentq(lambda r: a - r * b + math.hypot(a_high - a, r * (b - b_low)), a / b, 1e4)
    return low, high


def test_a_middle_group_is_compared_with_the_best(three_teams):
    expected = {"compared_with": "team=red", "ratio": 0.75, "difference": -0.15, "significant": True}
    green = row_of(three_teams, team="green")
    assert {name: green[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("raw", "adjusted", "p"),
    [("p_value", "p_adjusted", 0.0314), ("comparison_p_value", "comparison_p_adjusted", 0.0266)],
)
def test_two_groups_are_one_test(two_sexes, raw, adjusted, p):
    women = row_of(two_sexes, sex="f")
    assert women[adjusted] == women[raw] == pytest.approx(p, abs=1e-4)


@pytest.mark.parametrize("reference", [None, "team=red"])
@pytest.mark.parametrize(("yes", "size"), [(450, 1000), (1, 25), (7, 40)])
def test_a_ratios_limits_are_those_that_a_search_finds(decisions, reference, yes, size):
    counts = [("red", 900, 600), ("green", size, yes), ("blue", 500, 200), ("grey", 500, 100)]
    green = row_of(decisions("team", counts).groups("team", reference=reference), team="green")
    if reference:
        tail = (1 - 0.95 ** (1 / 3)) / 2
    else:
        tail = stats.norm.sf(stats.studentized_range.ppf(0.95, 4, np.inf) / math.sqrt(2))
    expected = searched_ratio_limits((yes, size), (600, 900), tail)
    assert (green["ratio_low"], green["ratio_high"]) == pytest.approx(expected, rel=1e-4)


def test_p_is_never_under_the_exact_mid_p(decisions):
    few = row_of(decisions("team", [("few", 20, 0), ("many", 40, 7)]).groups("team"), team="few")
    by_chance = stats.hypergeom(60, 7, 20)
    assert few["comparison_p_value"] >= by_chance.pmf(0) * (1 - 1e-9)


@pytest.mark.parametrize("name", ["ratio", "impact_ratio"])
def test_both_ratios_of_two_groups_have_the_same_interval(two_sexes, name):
    women = row_of(two_sexes, sex="f")
    assert [women[f"{name}_low"], women[f"{name}_high"]] == pytest.approx([0.6176, 0.9715], abs=1e-4)


def test_the_gap_between_two_groups_has_the_interval_of_their_difference(two_sexes):
    lower_limit = two_sexes.summary["demographic_parity_difference_low"]
    assert lower_limit == pytest.approx(-row_of(two_sexes, sex="f")["difference_high"])


@pytest.fixture(scope="module")
def two_means(shared_warehouse):
    """A small group's row, and Student's and Welch's tests of it against a large one."""
    random = np.random.default_rng(0)
    few = random.normal(9, 0.3, 25)
    many = random.normal(10, 2, 200)
    data = {"team": ["few"] * 25 + ["many"] * 200, "pay": np.r_[few, many]}
    audit = shared_warehouse.classify("means", data=data, prediction="pay", task="regression")
    tests = [stats.ttest_ind(few, many, equal_var=equal) for equal in (True, False)]
    return row_of(audit.groups("team"), team="few"), tests


def test_means_have_the_wider_of_welchs_and_students_intervals(two_means):
    row, tests = two_means
    limits = np.array([test.confidence_interval() for test in tests])
    assert [row["difference_low"], row["difference_high"]] == pytest.approx([limits.min(), limits.max()])


def test_means_have_the_larger_of_welchs_and_students_p_values(two_means):
    row, tests = two_means
    assert row["comparison_p_value"] == pytest.approx(max(test.pvalue for test in tests))


@pytest.mark.slow
def test_the_gap_between_skewed_means_holds_its_level(warehouse):
    random, sizes, trials = np.random.default_rng(0), (25, 400), 150
    team = np.tile(np.repeat(["few", "many"], sizes), trials)
    data = {
        "trial": np.repeat(range(trials), sum(sizes)),
        "team": team,
        "pay": random.lognormal(0, 1.5, len(team)),
    }
    audit = warehouse.classify("a", data=data, prediction="pay", task="regression")
    gaps = [audit.compare("team", where=f"trial={trial}")[0] for trial in range(trials)]
    assert np.mean([gap["gap_low"] > 0 for gap in gaps]) <= 0.05  # each group's own limits miss in 1 of 8


def test_a_low_ratio_is_ruled_out_by_its_one_sided_limit(decisions):
    result = decisions("sex", [("f", 300, 174), ("m", 300, 180)]).groups("sex")
    low, _ = searched_ratio_limits((174, 300), (180, 300), 0.05)
    assert result.summary["ratio_ruled_out"] == pytest.approx(low)


def test_where_a_yes_harms_it_is_a_high_ratio_that_is_ruled_out(decisions):
    result = decisions("sex", [("f", 300, 174), ("m", 300, 180)], adverse=True).groups("sex")
    assert result.summary["ratio_ruled_out"] == pytest.approx(
        searched_ratio_limits((180, 300), (174, 300), 0.05)[1]
    )
