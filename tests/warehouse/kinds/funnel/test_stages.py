import json

import pandas as pd
import pytest

from tests.warehouse.kinds.funnel.conftest import STAGES, of_counts

AGAINST_WHITE = {"by": "race", "reference": "race=White"}


def at(result, stage, **group):
    [row] = [row for row in result.stages if (row["stage"], row["group"]) == (stage, group)]
    return row


def built(funnels, counts, stages=("first", "second")):
    return funnels.funnel("made", data=of_counts(counts, stages), stages=stages)


def test_the_first_finding_in_teal_is_the_exam(teal):
    assert (
        teal.groups("race").findings[0].startswith("At the stage “exam”, of 48 applicants with race “Black”")
    )


def test_a_good_bottom_line_is_not_left_to_reassure(teal):
    [whole] = [
        each for each in teal.groups(**AGAINST_WHITE).findings if each.startswith("For the whole process")
    ]
    assert "does not undo the gap at a single stage" in whole


def test_a_later_lead_of_a_group_that_was_thinned_out_has_a_caution(teal):
    [later] = [each for each in teal.groups("race").findings if each.startswith("At the stage “promotion”")]
    assert "a smaller share of those with race “Black” had got past “exam”" in later


def test_more_if_even_is_what_an_even_stage_gives(teal):
    if_even = 48 * (206 / 259) * (11 / 26)
    row = at(teal.groups(**AGAINST_WHITE), "exam", race="Black")
    assert row["more_if_even"] == pytest.approx(if_even - 11)


def test_a_group_that_does_better_would_gain_nobody(teal):
    assert at(teal.groups(**AGAINST_WHITE), "promotion", race="Black")["more_if_even"] == 0


def test_where_none_of_a_group_got_further_everyones_later_rate_stands_in(funnels):
    audit = built(funnels, {"Black": (50, 0, 0), "White": (100, 50, 10)})
    assert at(audit.groups(**AGAINST_WHITE), "first", race="Black")["more_if_even"] == pytest.approx(25 * 0.2)


def test_the_stage_that_loses_most_is_that_of_the_lowest_ratio(funnels):
    audit = built(funnels, {"Black": (2000, 1000, 200), "White": (2000, 1400, 700)})
    [most] = [each for each in audit.groups(**AGAINST_WHITE).findings if "loses most" in each]
    assert most.startswith("At the stage “second”")


@pytest.mark.parametrize("stage", STAGES)
def test_a_stages_rows_are_those_of_its_own_table(audit, stage):
    alone = json.loads(audit.groups(stage=stage).to_json())["groups"]
    beside = [row for row in audit.groups().stages if row["stage"] == stage]
    fields = ["group", "size", "ratio", "ratio_low", "ratio_high", "comparison_p_adjusted", "compared_with"]
    assert [[row[name] for name in fields] for row in beside] == [
        [row[name] for name in fields] for row in alone
    ]


def test_each_groups_withdrawals_are_counted_at_their_stage(audit, applications):
    withdrew = ((applications["offer"] == "Withdrew") & (applications["team"] == "b")).sum()
    assert at(audit.groups(), "offer", team="b")["undecided"] == withdrew


def test_one_correction_covers_the_stages_and_the_whole(teal):
    black, _ = teal.groups(**AGAINST_WHITE, stage="exam")
    assert black["comparison_p_adjusted"] == pytest.approx(3 * black["comparison_p_value"])


def test_a_single_stage_is_tested_as_a_single_decision_is(funnels):
    data = of_counts({"Black": (300, 90), "White": (300, 116)}, ["hired"])
    staged, _ = funnels.funnel("one", data=data, stages="hired").groups("race")
    plain, _ = funnels.classify("plain", data=data, prediction="hired").groups("race")
    assert staged["comparison_p_adjusted"] == plain["comparison_p_adjusted"]


def test_with_no_gap_each_stage_says_what_is_ruled_out(funnels):
    audit = built(funnels, {"Black": (400, 200, 100), "White": (400, 200, 100)})
    bounds = [
        audit.groups(**AGAINST_WHITE, stage=stage).summary["ratio_ruled_out"] for stage in ("first", "second")
    ]
    said = " ".join(audit.groups(**AGAINST_WHITE).findings)
    assert f"{bounds[0]:.2f} at “first”, {bounds[1]:.2f} at “second”" in said


def test_a_stage_with_too_few_people_is_not_passed_over_in_silence(funnels):
    audit = built(funnels, {"Black": (100, 10, 1), "White": (100, 12, 9)})
    assert "Nothing can be said either way of “second”" in " ".join(audit.groups(**AGAINST_WHITE).findings)


def test_a_stage_that_few_of_the_reference_came_to_is_still_tested(funnels):
    audit = built(funnels, {"Asian": (200, 150, 20), "Black": (200, 150, 120), "White": (25, 15, 8)})
    said = " ".join(audit.groups(**AGAINST_WHITE).findings)
    assert "At the stage “second”, of 150 applicants with race “Asian”" in said


def test_the_printed_result_has_each_stages_verdict_on_four_fifths(teal):
    assert "At the stage “exam”, below the four-fifths guideline" in str(teal.groups(**AGAINST_WHITE))


def test_the_json_of_one_stage_has_no_stages(teal):
    assert "stages" not in json.loads(teal.groups("race", stage="exam").to_json())


def at_sites(funnels, counts_by_site):
    sites = [
        of_counts(counts, ("first", "second")).assign(site=site) for site, counts in counts_by_site.items()
    ]
    return funnels.funnel("sites", data=pd.concat(sites), stages="first,second")


def test_a_reference_in_the_middle_does_not_hide_a_gap_between_the_others(funnels):
    audit = built(funnels, {"Asian": (400, 240, 120), "Black": (400, 160, 80), "White": (30, 15, 7)})
    said = " ".join(audit.groups(**AGAINST_WHITE).findings)
    assert "At the stage “first”, no group differs from the reference by more than chance, but two" in said


def test_a_stage_with_a_gap_between_other_groups_is_not_said_to_have_none(funnels):
    audit = built(funnels, {"Asian": (400, 240, 120), "Black": (400, 160, 80), "White": (50, 25, 12)})
    said = " ".join(audit.groups(**AGAINST_WHITE).findings)
    assert "No gap by race is more than chance at the stage “second”, but" in said


def test_a_stage_with_a_gap_only_like_with_like_is_not_said_to_have_none(funnels):
    easy = {"Black": (400, 280, 140), "White": (100, 90, 45)}
    hard = {"Black": (100, 20, 10), "White": (400, 210, 105)}
    audit = at_sites(funnels, {"easy": easy, "hard": hard})
    said = " ".join(audit.groups(**AGAINST_WHITE, within="site").findings)
    assert "No gap by race is more than chance at the stage “second”, but" in said


@pytest.fixture(scope="module")
def uneven(funnels):
    """The sites pull opposite ways at the first stage, and undo that at the second."""
    north = {"Black": (200, 80, 60), "White": (200, 160, 60)}
    south = {"Black": (200, 160, 60), "White": (200, 80, 60)}
    return at_sites(funnels, {"north": north, "south": south})


def test_strata_that_disagree_at_a_stage_are_warned_of_though_they_agree_on_the_whole(uneven):
    warnings = " ".join(uneven.groups(**AGAINST_WHITE, within="site").warnings)
    assert "At the stage “first”, the gap for applicants with race “Black” is not the same" in warnings


def test_a_stratum_is_tested_under_the_correction_for_the_stages(uneven):
    worst = next(iter(uneven.groups(**AGAINST_WHITE, within="site", stage="first").strata))
    strata, tables = 2, 3
    assert worst["fisher_p_adjusted"] / worst["fisher_p_value"] == pytest.approx(strata * tables)


def test_a_table_of_two_groups_says_that_its_intervals_allow_for_the_stages(teal):
    assert "allow for chance among the 2 stages and the whole" in str(teal.groups("race", stage="exam"))


@pytest.fixture(scope="module")
def offers_still_open(funnels):
    counts = {"Black": (200, 60, 30), "White": (200, 140, 70)}
    closed = of_counts(counts, ("first", "second")).assign(job="closed")
    waiting = closed.assign(job="open", second=closed.second.where(closed.second.isna(), "Pending"))
    audit = funnels.funnel(
        "open", data=pd.concat([closed, waiting]), stages="first,second", exclude="Pending"
    )
    return audit.groups(**AGAINST_WHITE, where="job=open")


def test_passing_a_stage_is_not_called_selection_while_the_last_is_open(offers_still_open):
    assert offers_still_open.findings[0].endswith("about 80 more would have passed it.")


def test_more_if_even_is_unknown_while_the_last_stage_is_open(offers_still_open):
    assert at(offers_still_open, "first", race="Black")["more_if_even"] is None


def test_the_table_of_stages_says_why_more_if_even_is_unknown(offers_still_open):
    assert "nobody was decided at the last stage" in str(offers_still_open)
