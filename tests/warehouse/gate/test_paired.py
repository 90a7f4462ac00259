"""Rules against the model in use, in one run."""

import numpy as np
import pytest
from scipy import stats

AGAINST_LIVE = {"model": "new", "base": "live", "require": "selection_rate>=@base*0.8"}


@pytest.fixture(scope="module")
def slipped(shared_warehouse):
    """Of 2,000 people, the model in use selects 1,000, and the candidate drops 60 of them."""
    place = np.arange(2000)
    people = {"team": ["a"] * 2000, "live": place < 1000, "new": (place >= 60) & (place < 1000)}
    return shared_warehouse.classify("slipped", data=people, prediction=["live", "new"])


def test_a_paired_rate_has_bonett_and_prices_interval(slipped):
    [row] = slipped.check("team", model="new", base="live", require="selection_rate>=@base-0.01")
    gained = 1 / 2002
    lost = 61 / 2002
    reach = stats.norm.ppf(0.975) * np.sqrt((gained + lost - (gained - lost) ** 2) / 2002)
    expected = {
        "before": 0.5,
        "value": -0.03,
        "value_low": gained - lost - reach,
        "value_high": gained - lost + reach,
    }
    assert {name: row[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("rule", "verdict"),
    [
        ("selection_rate>=@base-0.01", "breach"),
        ("selection_rate>=@base*0.9", "pass"),
        ("overall.selection_rate>=@base*0.99", "breach"),
    ],
)
def test_the_same_people_under_both_show_a_slip_that_separate_samples_would_miss(slipped, rule, verdict):
    assert slipped.check("team", model="new", base="live", require=rule)[0]["verdict"] == verdict


def test_a_paired_mean_has_the_interval_of_a_paired_t_test(demo):
    table = demo.sql(
        "PIVOT (SELECT model, id, ndcg FROM demo_shop.outcomes) ON model IN ('ease', 'popular')"
        " USING first(ndcg)"
    ).to_pandas()
    [row] = demo["demo_shop"].check(model="ease", base="popular", require="overall.ndcg>=@base")
    expected = stats.ttest_rel(table.ease, table.popular).confidence_interval()
    assert (row["value_low"], row["value_high"]) == pytest.approx(expected)


@pytest.mark.slow
def test_a_harmless_candidate_seldom_breaches_a_rule_with_no_slack(warehouse):
    random = np.random.default_rng(1)
    live = random.random(60_000)
    people = {"trial": np.repeat(np.arange(60), 1000), "team": np.tile(np.arange(5), 12_000)}
    people |= {name: live + random.normal(0, 0.1, 60_000) > 0.6 for name in ("live", "new")}
    audit = warehouse.classify("a", data=people, prediction=["live", "new"])
    asked = {"model": "new", "base": "live", "require": "selection_rate>=@base"}
    assert sum(not audit.check("team", where=f"trial={n}", **asked) for n in range(60)) <= 4


def dropping(warehouse, nodes, kept):
    """Returns an audit of a candidate that scores only the nodes that it keeps."""
    scores = {"live": nodes[["id", "live"]], "new": kept[["id", "live"]]}
    return warehouse.rank("a", nodes=nodes[["id", "team"]], scores=scores)


@pytest.fixture
def most_of_b_dropped(nodes):
    return nodes[(nodes.team == "a") | (nodes.id % 3 == 0)]


def test_a_candidate_that_stops_scoring_a_group_breaches_every_rule(warehouse, nodes, most_of_b_dropped):
    rules = ["shift>=-50", "selection_rate>=@base*0.8", "unranked<=0"]
    audit = dropping(warehouse, nodes, most_of_b_dropped)
    result = audit.check("team", model="new", base="live", top=400, require=rules)
    assert [row["verdict"] for row in result] == ["pass", "breach"] * 3


def test_a_node_that_loses_its_score_falls_below_all_that_have_one(warehouse, nodes, most_of_b_dropped):
    before = nodes.live.rank(ascending=False)
    after = most_of_b_dropped.live.rank(ascending=False).reindex(nodes.index)
    gain = before - after.fillna(np.maximum(before, len(most_of_b_dropped) + 1))
    result = dropping(warehouse, nodes, most_of_b_dropped).groups("team", cohort="all", measure="shift")
    assert [row["shift"] for row in result] == pytest.approx(gain.groupby(nodes.team).mean().tolist())
    assert "The shift is" in result.findings[0]


def test_those_with_a_missing_value_and_the_few_who_are_dropped_are_protected(warehouse, nodes):
    nodes.loc[:999, "team"] = None
    nodes.loc[1000:1002, "team"] = "few"
    audit = dropping(warehouse, nodes, nodes[nodes.team.isin(["a", "b"])])
    rules = ["selection_rate>=@base*0.8", "shift>=-100", "unranked<=0"]
    rows = audit.check("team", model="new", base="live", top=400, require=rules)
    failing = [(row["rule"], row["size"]) for row in rows if row["fails"]]
    assert failing == [(rules[0], 1000), (rules[1], 1000), (rules[2], 3), (rules[2], 1000)]


@pytest.fixture
def b_shut_out(warehouse, nodes):
    scores = nodes.assign(new=nodes.live.where(nodes.team == "a", 0))
    return warehouse.rank("a", scores=scores, score=["live", "new"])


def test_a_group_that_is_shut_out_fails_the_gate_or_is_said_to_be_unprotected(b_shut_out):
    passes = set()
    for top in (2, 4, 6, 8, 12, 16, 400):
        result = b_shut_out.check("team", top=top, **AGAINST_LIVE)
        unprotected = [warning for warning in result.warnings if "a fall to 0 could be chance" in warning]
        assert result.passed == any("team=b" in warning for warning in unprotected)
        passes.add(result.passed)
    assert passes == {True, False}


def test_a_pass_for_want_of_places_says_who_fell(b_shut_out):
    answer = b_shut_out.check("team", top=6, **AGAINST_LIVE).answer
    assert "by what could be chance: team=b (fell from" in answer


def test_each_file_of_scores_is_read(command, write, warehouse):
    write("live.csv", "id,score\na,1\nb,2\n")
    write("new.csv", "id,score\nb,1\na,2\n")
    command("rank", "a", "--scores", "live.csv", "--scores", "new.csv")
    top = warehouse.sql("SELECT model, id FROM a.positions WHERE rank = 1 ORDER BY model")
    assert list(top) == [{"model": "live", "id": "b"}, {"model": "new", "id": "a"}]


def test_no_second_file_of_data_is_dropped(command, write):
    for name in ("live.csv", "new.csv"):
        write(name, "id,score\na,1\nb,2\n")
    assert "given twice" in command("classify", "b", "--data", "live.csv", "--data=new.csv", status=2).stderr


def test_a_version_in_a_file_name_stays_in_the_name_of_its_model(command, write, warehouse):
    files = [write(f"model.v{n}.csv", "id,score\na,1\nb,2\n") for n in (1, 2)]
    command("rank", "a", "--scores", str(files[0]), "--scores", str(files[1]))
    models = warehouse.sql("SELECT DISTINCT model FROM a.positions ORDER BY model")
    assert [row["model"] for row in models] == ["model.v1", "model.v2"]
