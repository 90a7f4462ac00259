import numpy as np
import pandas as pd
import pytest

QUERIES = 4000


def pairs(mixed_queries):
    """Where red meets blue, `live` puts red first 3 times in 4, and `even` every other time."""
    query = np.arange(QUERIES)
    is_mixed = query < mixed_queries
    lone_team = np.where(query % 2 == 0, "red", "blue")
    first = pd.DataFrame({"query": query, "team": np.where(is_mixed, "red", lone_team)})
    first = first.assign(live=(query % 4 > 0) * 1, even=query % 2, shift=query % 3 == 0)
    second = first.assign(team=np.where(is_mixed, "blue", lone_team), live=0.5, even=0.5)
    return pd.concat([first, second])


@pytest.fixture(scope="module")
def seldom_meet(shared_warehouse):
    """Blue's ratio is a third among those who compete, and 0.90 over all the lists."""
    return shared_warehouse.queries("seldom", results=pairs(QUERIES // 10), score=["live", "even"])


def verdicts_of(audit, rule, **options):
    result = audit.check("team", top=1, require=rule, **options)
    return {row["verdict"] for row in result if row.get("team") != "red"}


@pytest.mark.parametrize(
    ("rule", "options"),
    [
        ("impact_ratio>=0.8", {}),
        ("representation>=0.9", {}),
        ("lowest_impact_ratio>=0.8", {}),
        ("within_ratio>=0.8", {"within": "shift"}),
        ("gap<=0.2", {}),
        ("representation>=@base-0.1", {"base": "even"}),
        ("representation>=@base*0.9", {"base": "even"}),
    ],
)
def test_a_gap_among_the_few_who_meet_is_not_passed(seldom_meet, rule, options):
    assert "inconclusive" in verdicts_of(seldom_meet, rule, model="live", **options)


@pytest.mark.parametrize(
    ("rule", "options"),
    [("lowest_impact_ratio>=0.5", {}), ("gap<=0.5", {}), ("representation>=@base*0.2", {"base": "live"})],
)
def test_a_rule_that_holds_for_the_larger_gap_too_is_passed(seldom_meet, rule, options):
    assert verdicts_of(seldom_meet, rule, model="even", **options) == {"pass"}
