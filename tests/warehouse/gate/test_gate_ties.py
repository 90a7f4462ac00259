"""`check` where the selection cuts through a tie."""

import numpy as np
import pandas as pd
import pytest

RULES = [
    {"require": "within_ratio>=@base*0.5", "within": "half"},
    {"require": "impact_ratio>=@base*0.5"},
    {"require": "impact_ratio>=@base*0.5", "reference": "team=c"},
    {"require": "impact_ratio>=0.8", "reference": "team=c"},
    {"require": "selection_rate>=@base*0.5"},
]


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
