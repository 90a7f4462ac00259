"""The gate where the selection cuts through a tie."""

import numpy as np
import pandas as pd
import pytest

AGAINST_LIVE = {"model": "new", "base": "live", "require": "selection_rate>=@base*0.8"}
RULES = [
    {"require": "within_ratio>=@base*0.5", "within": "half"},
    {"require": "impact_ratio>=@base*0.5"},
    {"require": "impact_ratio>=@base*0.5", "reference": "team=c"},
    {"require": "impact_ratio>=0.8", "reference": "team=c"},
    {"require": "selection_rate>=@base*0.5"},
]


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "teams", "levels"), [(0, "bc", 1), (1, "abc", 1), (2, "abc", 3)])
def test_a_tie_never_passes_where_the_same_order_without_one_fails(warehouse, seed, teams, levels):
    random, place = np.random.default_rng(seed), np.arange(3000)
    table = pd.DataFrame({"id": place, "team": np.sort(random.choice(list(teams), 3000)), "half": place % 2})
    table = table.assign(live=random.random(3000), tied=random.integers(levels, size=3000))
    table["untied"] = table.tied * 3000 - place
    audit = warehouse.rank("a", scores=table, score=["live", "tied", "untied"])
    failures = 0
    for rule in RULES:
        for fail_on in ("breach", "estimate", "inconclusive"):
            asked = {"base": "live", "top": 400, "fail_on": fail_on, **rule}
            if not audit.check("team", model="untied", **asked):
                failures += 1
                result = audit.check("team", model="tied", **asked)
                assert not result.passed, asked
                assert any("node table" in row["reason"] for row in result if row["fails"]), asked
    assert failures >= len(RULES)


@pytest.mark.slow
def test_a_group_that_the_order_of_a_tie_leaves_unjudged_fails_the_strict_gate(warehouse):
    place = np.arange(3000)
    table = pd.DataFrame({"id": place, "team": np.resize(list("abc"), 3000), "half": place // 1500})
    table = table.assign(live=place % 1500, tied=1)
    table = table.sort_values("team", key=lambda team: team != "a", kind="stable").assign(untied=-place)
    audit = warehouse.rank("a", scores=table, score=["live", "tied", "untied"])
    asked = {"base": "live", "top": 600, "within": "half", "require": "within_ratio>=@base-5"}
    for model in ("untied", "tied"):
        assert audit.check("team", model=model, **asked)
        strict = audit.check("team", model=model, fail_on="inconclusive", **asked)
        assert [(row["group"], row["verdict"]) for row in strict if row["fails"]] == [("team=a", "skipped")]


@pytest.mark.slow
def test_the_strict_gate_says_when_a_sorted_table_may_be_why_it_fails(warehouse):
    place = np.arange(4000)
    table = pd.DataFrame({"id": place, "team": np.where(place < 200, "a", "b"), "live": 1})
    table["half"] = ["x"] * 80 + ["y", "x"] * 1960
    model = "detconstsort:attribute=half,k=1000,label=new"
    audit = warehouse.rank("a", scores=table, score="live", models=model)
    asked = {"model": "new", "base": "live", "top": 1000, "require": "selection_rate>=@base*0.8"}
    for fail_on, passes in (("breach", True), ("inconclusive", False)):
        result = audit.check("team", fail_on=fail_on, **asked)
        assert result.passed == passes
        assert any("shuffle the table" in warning for warning in result.warnings) != passes


@pytest.mark.parametrize("rule", ["selection_rate>=@base*0.8", "selection_rate>=0.08", "impact_ratio>=0.8"])
def test_a_lucky_order_of_tied_rows_hides_no_bias(warehouse, nodes, rule):
    table = nodes
    table["new"] = np.where((table.team == "a") | (table.id % 4 == 0), 1, 0)
    tied = table.groupby("team").new.mean() * 400 / table.new.sum()
    audit = warehouse.rank("a", scores=table.sort_values("team", ascending=False), score=["live", "new"])
    assert audit.groups("team", top=400)[1]["selected"] == 400
    row = audit.check("team", model="new", base="live", top=400, require=rule)[1]
    assert row["verdict"] == "breach"
    assert row["reason"].partition(";")[0] == "with tied places shared out"
    expected = tied / tied.max() if "impact" in rule else tied
    assert row["value"] + 0.8 * (row["before"] or 0) == pytest.approx(expected["b"])


@pytest.mark.parametrize("groups", [{"by": "team"}, {"over": "team"}])
def test_a_ranker_that_ties_everyone_fails_where_the_order_shuts_a_group_out(warehouse, nodes, groups):
    audit = warehouse.rank("a", scores=nodes.assign(new=1).sort_values("team"), score=["live", "new"])
    [row] = [row for row in audit.check(**groups, top=400, **AGAINST_LIVE) if row["fails"]]
    assert {row["group"]: row["after"]} == {"team=b": 0}
    assert row["reason"].startswith("with a tie in the order of the node table")


def test_a_reranker_that_leaves_a_tie_alone_is_not_blamed_for_it(warehouse, nodes):
    table = nodes.assign(live=1).sort_values("team")
    model = "fair:attribute=team,group=a,k=100,label=new"
    audit = warehouse.rank("a", scores=table, score="live", models=model)
    result = audit.check("team", top=100, **AGAINST_LIVE)
    assert [row["after"] for row in result] == [row["before"] for row in result]
    assert sum("cuts through a tie in live" in warning for warning in result.warnings) == 1
    assert result.passed


@pytest.mark.parametrize("since", ["base", "previous"])
@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.slow
def test_a_sorted_table_fails_a_reranked_tie_with_a_remedy_that_works(warehouse, nodes, since, shuffled):
    table = nodes.assign(live=1).sort_values("team").assign(half=["a"] * 80 + ["b", "a"] * 1960)
    table = table.sample(frac=1, random_state=0) if shuffled else table
    for k in (10, 100):
        model = f"fair:attribute=half,group=b,share=0.6,k={k},label=new"
        audit = warehouse.rank("a", scores=table, score="live", models=model)
    rule = f"selection_rate>=@{since}*0.8"
    result = audit.check("team", model="new", base="live", top=100, require=rule)
    assert result.passed == shuffled
    assert any("shuffle the table" in warning for warning in result.warnings) != shuffled


def hidden_by_the_order():
    """The candidate scores 200 of b alone, and the order of the rest, all tied, gives a as many places."""
    place = np.arange(2000)
    raw = 2000.0 - 2 * (place % 1000) - (place >= 1000)
    raw[1000] = raw[0]
    new = np.where((place >= 1000) & (place < 1200), 2000 - place, 0)
    return pd.DataFrame({"id": place, "team": np.where(place < 1000, "a", "b"), "raw": raw, "new": new})


@pytest.mark.parametrize("groups", [{"by": "team"}, {"over": "team"}])
def test_another_tie_that_a_reranker_settled_hides_no_bias(warehouse, groups):
    model = "detconstsort:base=raw,attribute=team,k=10,label=live"
    audit = warehouse.rank("a", scores=hidden_by_the_order(), score=["raw", "new"], models=model)
    [row] = [row for row in audit.check(**groups, top=400, **AGAINST_LIVE) if row["fails"]]
    assert {row["group"]: row["after"]} == pytest.approx({"team=a": 200 / 1800})


def test_the_order_of_a_tie_does_not_hide_that_a_remedy_was_dropped(warehouse):
    model = "detconstsort:attribute=team,k=300,label=live"
    audit = warehouse.rank("a", scores=hidden_by_the_order(), score="new", models=model)
    [row] = [row for row in audit.check("team", top=400, **AGAINST_LIVE) if row["fails"]]
    assert {row["group"]: row["after"]} == pytest.approx({"team=a": 200 / 1800})


@pytest.fixture(scope="module")
def reranked_above_a_tie(shared_warehouse):
    table = hidden_by_the_order()
    table.loc[[0, 1000], "new"] = 5000
    model = "fair:attribute=team,group=b,k=10,label=served"
    for score in ("raw", "new"):
        audit = shared_warehouse.rank(
            "served", scores=table, score=score, nodes=table[["id", "team"]], models=model
        )
    return audit


def test_a_tie_below_what_was_reranked_hides_no_fall_since_the_last_run(reranked_above_a_tie):
    assert not reranked_above_a_tie.check(
        "team", model="served", top=400, require="selection_rate>=@previous*0.8"
    )


def test_a_tie_below_what_was_reranked_is_still_shared_out(reranked_above_a_tie):
    rule = "selection_rate>=@base*0.8"
    row = reranked_above_a_tie.check("team", model="served", base="new", top=400, require=rule)[0]
    assert row["reason"] == "with tied places shared out"
    assert row["after"] == pytest.approx((1 + 199 * 999 / 1799) / 1000)


def test_a_group_that_breaches_in_one_order_is_not_called_unprotected(warehouse):
    place = np.arange(1000)
    table = {"id": place, "team": np.where(place < 40, "a", "b"), "live": 1 * (place < 990), "new": place}
    audit = warehouse.rank("a", scores=table, score=["live", "new"])
    result = audit.check("team", top=30, **AGAINST_LIVE)
    assert result[0]["verdict"] == "breach"
    assert not any("team=a" in warning for warning in result.warnings)
