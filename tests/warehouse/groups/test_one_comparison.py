"""A row's ratio, difference, test and sentence are one comparison."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages import history
from evenhand_dashboard.state import View
from tests.pipeline.kinds.recommendation.conftest import make_shop
from tests.support import people_from, row_of

THREE_TEAMS = [("red", 1000, 600), ("green", 1000, 450), ("blue", 1000, 300)]
TWO_SEXES = [("f", 300, 90), ("m", 300, 116)]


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


def test_a_middle_group_is_tested_against_the_group_of_its_ratio(decisions):
    green = row_of(decisions("team", THREE_TEAMS).groups("team"), team="green")
    assert (green["compared_with"], green["significant"]) == ("team=red", True)
    assert (green["ratio"], green["difference"]) == pytest.approx((0.75, -0.15))


def test_json_names_the_reference_as_it_names_a_group(decisions):
    rows = json.loads(decisions("team", THREE_TEAMS).groups("team").to_json())["groups"]
    assert [row["compared_with"] for row in rows] == [{"team": "red"}] * 3


def test_every_harmed_group_has_a_finding_the_worst_first(decisions):
    assert decisions("team", THREE_TEAMS).groups("team").findings[1:] == [
        "Of 1,000 people with team “green”, 45.0% were hired, against 60.0% of 1,000 with team “red”: a ratio"
        " of 0.75 (0.68 to 0.83). That is unlikely to be chance (p < 0.001)."
    ]


def test_the_released_p_value_still_compares_with_everyone_else(decisions):
    assert row_of(decisions("team", THREE_TEAMS).groups("team"), team="green")["p_value"] == pytest.approx(1)


def test_a_table_for_people_has_only_the_one_comparison(decisions):
    header = str(decisions("team", THREE_TEAMS).groups("team")).splitlines()[2].split()
    assert header == ["team", "size", "selected", "selection_rate", "ratio", "difference", "p"]


def test_two_groups_are_one_test(decisions):
    women = row_of(decisions("sex", TWO_SEXES).groups("sex"), sex="f")
    assert women["p_adjusted"] == women["p_value"] == pytest.approx(0.0314, abs=1e-4)
    assert women["comparison_p_adjusted"] == women["comparison_p_value"] == pytest.approx(0.0266, abs=1e-4)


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


def test_the_gap_and_the_impact_ratio_of_two_groups_have_the_rows_own_intervals(decisions):
    result = decisions("sex", TWO_SEXES).groups("sex")
    women, summary = row_of(result, sex="f"), result.summary
    assert (women["impact_ratio_low"], women["impact_ratio_high"]) == pytest.approx(
        (0.6176, 0.9715), abs=1e-4
    )
    assert (women["ratio_low"], women["ratio_high"]) == pytest.approx((0.6176, 0.9715), abs=1e-4)
    assert summary["demographic_parity_difference_low"] == pytest.approx(-women["difference_high"])


def test_means_are_compared_by_the_wider_of_welchs_and_students_intervals(warehouse):
    random = np.random.default_rng(0)
    few, many = random.normal(9, 0.3, 25), random.normal(10, 2, 200)
    data = {"team": ["few"] * 25 + ["many"] * 200, "pay": np.r_[few, many]}
    audit = warehouse.classify("a", data=data, prediction="pay", task="regression")
    row = row_of(audit.groups("team"), team="few")
    tests = [stats.ttest_ind(few, many, equal_var=equal) for equal in (True, False)]
    limits = np.array([test.confidence_interval() for test in tests])
    assert (row["difference_low"], row["difference_high"]) == pytest.approx((limits.min(), limits.max()))
    assert row["comparison_p_value"] == pytest.approx(max(test.pvalue for test in tests))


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


def test_a_small_lucky_group_is_not_the_reference_and_a_note_says_who_is_highest(decisions):
    result = decisions("team", [("lucky", 20, 13), ("large", 2000, 1200), ("low", 500, 200)]).groups("team")
    low = row_of(result, team="low")
    assert (low["compared_with"], low["impact_ratio"]) == ("team=large", pytest.approx(0.4 / 0.65))
    assert "so it compares with lucky" in str(result)


def test_one_lucky_group_among_several_does_not_hide_a_certain_gap(decisions):
    counts = [("a", 10_000, 4800), ("b", 10_000, 4300), ("lucky", 30, 20), *((t, 1000, 470) for t in "xyz")]
    row = row_of(decisions("team", counts).groups("team"), team="b")
    assert (row["compared_with"], row["significant"]) == ("team=a", True)


def test_a_gap_between_two_other_groups_is_not_passed_over(decisions):
    audit = decisions("team", [("few", 20, 10), ("a", 2000, 1100), ("b", 2000, 900)])
    assert "Two of the other groups do differ" in audit.groups("team", reference="team=few").findings[0]


def test_groups_that_are_all_unknown_are_not_called_too_small(decisions):
    [finding] = decisions("sex", [("Unknown", 500, 100), ("Not recorded", 500, 200)]).groups("sex").findings
    assert "none is the reference" in finding


def test_where_a_yes_harms_the_reference_has_the_fewest(decisions):
    blue = row_of(decisions("team", THREE_TEAMS, adverse=True).groups("team"), team="red")
    assert (blue["compared_with"], blue["ratio"]) == ("team=blue", pytest.approx(2))


def test_small_and_incomplete_groups_are_on_neither_side(decisions):
    rows = decisions("sex", [*TWO_SEXES, ("x", 10, 10), (None, 300, 290)]).groups("sex")
    assert [(row["compared_with"], row["significant"]) for row in rows] == [
        ("sex=m", True),
        ("sex=m", False),
        (None, False),
        (None, False),
    ]


def test_no_finding_says_what_is_ruled_out(decisions):
    result = decisions("sex", [("f", 300, 174), ("m", 300, 180)]).groups("sex")
    assert result.summary["ratio_ruled_out"] == pytest.approx(
        searched_ratio_limits((174, 300), (180, 300), 0.05)[0]
    )
    assert "of those with sex “f” is not below 0.86 times theirs" in result.findings[0]


def test_with_nobody_selected_in_a_group_nothing_is_ruled_out(decisions):
    findings = decisions("sex", [("f", 20, 0), ("m", 100, 6)]).groups("sex").findings
    assert "no size of gap is ruled out" in findings[0]


def test_where_a_yes_harms_it_is_a_high_ratio_that_is_ruled_out(decisions):
    result = decisions("sex", [("f", 300, 174), ("m", 300, 180)], adverse=True).groups("sex")
    assert result.summary["ratio_ruled_out"] == pytest.approx(
        searched_ratio_limits((180, 300), (174, 300), 0.05)[1]
    )


@pytest.mark.parametrize("unknown", ["Unknown", "Decline to self-identify"])
def test_people_who_gave_no_answer_are_not_the_reference(decisions, unknown):
    audit = decisions("sex", [("m", 200, 100), ("f", 200, 84), (unknown, 500, 400)], not_missing=unknown)
    women = row_of(audit.groups("sex"), sex="f")
    assert (women["ratio"], women["impact_ratio"]) == pytest.approx((0.84, 0.84))


def test_unknown_is_still_tested_and_gated(decisions):
    audit = decisions("sex", [("m", 200, 100), ("f", 200, 100), ("Unknown", 200, 20)])
    assert row_of(audit.groups("sex"), sex="Unknown")["significant"]
    assert not audit.check("sex", require="impact_ratio>=0.8")


def test_the_opposite_of_an_answer_is_an_answer(decisions):
    audit = decisions("proof", [("Provided", 200, 60), ("Not provided", 200, 160)])
    assert row_of(audit.groups("proof"), proof="Provided")["compared_with"] == "proof=Not provided"


def test_unknown_can_be_named_as_the_reference(decisions):
    audit = decisions("sex", [("m", 200, 100), ("Unknown", 200, 20)])
    assert row_of(audit.groups("sex", reference="sex=Unknown"), sex="m")["ratio"] == pytest.approx(5)


@pytest.mark.parametrize(
    ("lower", "is_small"), [(math.log(60_000), False), (math.log(100_000) - 0.012, True)]
)
def test_a_gap_in_a_mean_is_small_only_beside_its_spread(warehouse, lower, is_small):
    noise = np.tile([-0.3, 0.3], 10_000)
    data = {"sex": np.repeat(["f", "m"], 20_000), "pay": np.r_[lower + noise, math.log(100_000) + noise]}
    [finding] = warehouse.classify("a", data=data, prediction="pay", task="regression").groups("sex").findings
    assert ("detectable but small" in finding) == is_small


def test_a_gap_of_rates_is_in_points(decisions):
    assert "demographic_parity_difference: 30.0 points (" in str(
        decisions("team", THREE_TEAMS).groups("team")
    )


def test_so_is_a_recommenders_gap_in_hit_rate(warehouse):
    printed = str(warehouse.recommend("shop", **make_shop()).groups("team", measure="hit_rate", min_size=5))
    [gap] = [line for line in printed.splitlines() if line.startswith("gap: ")]
    assert " points (" in gap


def test_and_the_gap_of_each_run_in_the_history_tab(decisions):
    decisions("team", THREE_TEAMS)
    analysis = Analysis(decisions("team", THREE_TEAMS)._store, View.from_query("audit=a&by=team"))
    assert str(history._draw_table(analysis)).count("30.0 points (") == 2


def test_decisions_are_not_called_a_model(warehouse, report_text):
    people = people_from(["sex"], TWO_SEXES).assign(shortlisted=lambda frame: frame["hired"])
    audit = warehouse.classify("a", data=people, prediction=["shortlisted", "hired"])
    for text in (str(audit.groups("sex")), report_text(audit, "sex").partition("Inputs")[0]):
        assert not {"model", "models", "prediction", "predicted"} & set(
            text.lower().replace(")", " ").split()
        )


@pytest.mark.parametrize(
    ("column", "options", "words"),
    [
        ("Approved", {}, "30.0% were approved"),
        ("callback", {}, "30.0% had a yes for “callback”"),
        ("y_pred", {}, "30.0% were selected"),
        ("hired", {"positive": "false"}, "61.3% had the decision “false”"),
        ("flagged", {"adverse": True}, "38.7% were flagged"),
    ],
)
def test_a_finding_says_the_outcome_in_the_files_own_words(warehouse, column, options, words):
    people = people_from(["sex"], TWO_SEXES).rename(columns={"hired": column})
    assert (
        words in warehouse.classify("a", data=people, prediction=column, **options).groups("sex").findings[0]
    )


def test_an_outcome_whose_name_goes_against_its_direction_is_pointed_out(warehouse):
    people = people_from(["sex"], TWO_SEXES).rename(columns={"hired": "rejected"})
    [warning] = warehouse.classify("a", data=people, prediction="rejected").groups("sex").warnings
    assert "counts being rejected as favourable" in warning


def test_a_reports_findings_have_the_figures_of_its_tables(warehouse, report_text):
    people = pd.concat(people_from(["sex"], TWO_SEXES).assign(site=site) for site in ("north", "south"))
    audit = warehouse.classify("a", data=people.reset_index(drop=True), prediction="hired")
    [alone] = audit.groups("sex").findings
    assert alone in report_text(audit, "sex,site")
