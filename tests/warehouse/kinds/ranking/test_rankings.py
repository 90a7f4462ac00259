"""Who gains and who loses between two rankings, and what a range of ranks is worth."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import evenhand
from tests.support import row_of


def changes(result):
    return [finding for finding in result.findings if finding.startswith("From ")]


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One warehouse for all of these audits."""
    return evenhand.open(tmp_path_factory.mktemp("rankings"))


@pytest.fixture(scope="module")
def nodes():
    """The new model marks team b down."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"team": np.tile(["a", "b"], 300), "old": random.normal(size=600)})
    frame["new"] = frame["old"] - 0.8 * (frame["team"] == "b")
    for model in ("old", "new"):
        frame[f"{model}_rank"] = frame[model].rank(ascending=False)
    return frame


@pytest.fixture(scope="module")
def two_models(shared, nodes):
    return shared.rank("marked", scores=nodes[["team", "old", "new"]], score=["old", "new"])


@pytest.fixture(scope="module")
def low_at_the_bottom(shared):
    nodes = {"side": ["low" if n >= 200 and n % 4 else "high" for n in range(400)], "s": range(400, 0, -1)}
    return shared.rank("low", scores=nodes, score="s")


@pytest.fixture(scope="module")
def blind(shared, nodes):
    """The new model marks a fifth of the nodes down, whatever their team."""
    marked = np.random.default_rng(1).random(len(nodes)) < 0.2
    table = nodes[["team", "old"]].assign(new=nodes["old"] - np.where(marked, 5, 0))
    return shared.rank("blind", scores=table, score=["old", "new"])


def test_a_group_that_loses_rank_is_named_with_its_size_and_interval(two_models, nodes):
    cohort = nodes[(nodes["old_rank"] <= 100) | (nodes["new_rank"] <= 100)]
    others, own = (team["old_rank"] - team["new_rank"] for _, team in cohort.groupby("team"))
    limits = np.array(
        [stats.ttest_ind(own, others, equal_var=equal).confidence_interval() for equal in (True, False)]
    )
    expected = (
        f"nodes with team “b” lose rank: they move {own.mean():.1f} places on average. That rests on"
        f" {len(own)} nodes in the top 100 of either model. The other {len(others)} move"
        f" {others.mean():+.1f}: a difference of {own.mean() - others.mean():.1f} ({limits.min():.1f} to"
        f" {limits.max():.1f})."
    )
    assert expected.replace("-", "−") in " ".join(changes(two_models.groups("team", top=100)))


@pytest.mark.parametrize("cohort", ["either", "selected"])
@pytest.mark.slow
def test_a_change_that_is_blind_to_the_groups_blames_none(blind, cohort):
    findings = changes(blind.groups("team", top=100, cohort=cohort))
    assert {"could be chance" in finding for finding in findings} == {True}


def test_a_move_that_could_be_chance_is_described_with_the_nodes_that_it_rests_on(blind):
    groups = blind.groups("team", top=100, cohort="all")
    gainer = max(groups, key=lambda row: row["shift"])
    expected = (
        f"gain rank most steadily: {gainer['shift']:+.1f} places on average"
        f" (the rest: −{gainer['shift']:.1f}). That rests on 300 nodes, and could be chance"
    )
    assert expected in changes(groups)[0]


def test_those_pushed_out_are_counted_whatever_the_cohort(two_models, nodes):
    pushed_out = ((nodes["team"] == "b") & (nodes["old_rank"] <= 100) & (nodes["new_rank"] > 100)).sum()
    findings = changes(two_models.groups("team", top=100, cohort="selected"))
    of_team_b = " ".join(finding for finding in findings if "team “b”" in finding)
    assert f"with {pushed_out} pushed out and 0 new" in of_team_b


def test_a_model_beside_itself_has_no_changes(two_models):
    assert changes(two_models.groups("team", model="old")) == []


@pytest.mark.slow
def test_the_order_of_a_tie_makes_nobody_gain(warehouse):
    nodes = {
        "team": ["a"] * 200 + ["b"] * 200,
        "old": [1.0] * 400,
        "new": np.random.default_rng(0).random(400),
    }
    findings = changes(warehouse.rank("g", scores=nodes, score=["old", "new"]).groups("team", top=100))
    assert {"could be chance" in finding and "shared out" in finding for finding in findings} == {True}


def test_on_weibo_men_with_few_fans_gain_under_inform(warehouse, data):
    data("weibo")
    first = changes(warehouse.rank("weibo", dataset="weibo").groups())[0]
    claim = "gender “male” and fans “under 10k” gain rank most steadily: +2.2 places on average"
    assert f"{claim} (the rest: −0.24). That rests on 5 nodes" in first


@pytest.fixture(scope="module")
def bottom(low_at_the_bottom):
    return low_at_the_bottom.groups("side", ranks="201:400")


@pytest.fixture(scope="module")
def middle(low_at_the_bottom):
    return low_at_the_bottom.groups("side", ranks="201:300")


def test_a_group_that_fills_the_bottom_is_compared_with_one_that_does_not(bottom):
    assert row_of(bottom, side="low")["compared_with"] == "side=high"


def test_a_group_that_fills_the_bottom_leads_the_findings(bottom):
    assert bottom.findings[0].startswith("Of 150 nodes with side “low”, 100.0% are in ranks 201 to 400")


def test_the_four_fifths_guideline_is_not_applied_to_the_bottom(bottom):
    assert "four-fifths" not in str(bottom)


def test_a_search_finds_the_group_that_fills_the_bottom(low_at_the_bottom):
    assert low_at_the_bottom.scan("side", ranks="201:400")[0]["side"] == "low"


def test_a_range_in_the_middle_favours_nobody(middle):
    assert "their favour" not in middle.findings[0]


def test_a_range_in_the_middle_rules_out_no_ratio(middle):
    assert middle.summary["ratio_ruled_out"] is None
