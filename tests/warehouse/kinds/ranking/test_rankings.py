"""Who gains and who loses between two rankings, and what a range of ranks is worth."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.support import row_of


def changes(result):
    return [finding for finding in result.findings if finding.startswith("From ")]


@pytest.fixture
def nodes():
    """The new model marks team b down."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"team": np.tile(["a", "b"], 300), "old": random.normal(size=600)})
    frame["new"] = frame["old"] - 0.8 * (frame["team"] == "b")
    for model in ("old", "new"):
        frame[f"{model}_rank"] = frame[model].rank(ascending=False)
    return frame


@pytest.fixture
def two_models(warehouse, nodes):
    return warehouse.rank("g", scores=nodes[["team", "old", "new"]], score=["old", "new"])


@pytest.fixture
def low_at_the_bottom(warehouse):
    nodes = {"side": ["low" if n >= 200 and n % 4 else "high" for n in range(400)], "s": range(400, 0, -1)}
    return warehouse.rank("g", scores=nodes, score="s")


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
def test_a_change_that_is_blind_to_the_groups_blames_none(warehouse, nodes, cohort):
    nodes["new"] = nodes["old"] - 5 * (np.random.default_rng(1).random(len(nodes)) < 0.2)
    audit = warehouse.rank("g", scores=nodes[["team", "old", "new"]], score=["old", "new"])
    said = changes(audit.groups("team", top=100, cohort=cohort))
    assert said
    assert all("could be chance" in sentence for sentence in said)


def test_those_pushed_out_are_counted_whatever_the_cohort(two_models, nodes):
    pushed_out = ((nodes["team"] == "b") & (nodes["old_rank"] <= 100) & (nodes["new_rank"] > 100)).sum()
    said = changes(two_models.groups("team", top=100, cohort="selected"))
    assert any("team “b”" in each and f"with {pushed_out} pushed out and 0 new" in each for each in said)


def test_a_model_beside_itself_has_no_changes(two_models):
    assert changes(two_models.groups("team", model="old")) == []


def test_the_order_of_a_tie_makes_nobody_gain(warehouse):
    nodes = {
        "team": ["a"] * 200 + ["b"] * 200,
        "old": [1.0] * 400,
        "new": np.random.default_rng(0).random(400),
    }
    said = changes(warehouse.rank("g", scores=nodes, score=["old", "new"]).groups("team", top=100))
    assert said
    assert all("could be chance" in sentence and "shared out" in sentence for sentence in said)


def test_on_weibo_men_with_few_fans_gain_under_inform(warehouse, data):
    data("weibo")
    first = changes(warehouse.rank("weibo", dataset="weibo").groups())[0]
    assert "gender “male” and fans “under 10k” gain rank: they move +2.2 places" in first
    assert "That rests on 5 nodes" in first


def test_a_group_that_fills_the_bottom_is_the_harmed_one(low_at_the_bottom):
    result = low_at_the_bottom.groups("side", ranks="201:400")
    assert row_of(result, side="low")["compared_with"] == "side=high"
    assert result.findings[0].startswith("Of 150 nodes with side “low”, 100.0% are in ranks 201 to 400")
    assert "four-fifths" not in str(result)


def test_the_search_agrees(low_at_the_bottom):
    assert low_at_the_bottom.scan("side", ranks="201:400")[0]["side"] == "low"


def test_a_range_in_the_middle_favours_nobody(low_at_the_bottom):
    result = low_at_the_bottom.groups("side", ranks="201:300")
    assert ("their favour" in result.findings[0], result.summary["ratio_ruled_out"]) == (False, None)
