"""Rows that are not independent, through the verbs: people who recur, and candidates who compete in pools."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.contingency_tables import StratifiedTable

TOP = 3


def make_log(seed=0, *, queries=150, people=120, penalty=0.0):
    random = np.random.default_rng(seed)
    sizes = random.integers(8, 20, queries)
    person = np.concatenate([random.choice(people, size, replace=False) for size in sizes])
    log = pd.DataFrame({"query": np.repeat(np.arange(queries), sizes), "id": person})
    log["team"] = np.array(["a", "b", "c"])[person % 3]
    log["job"] = np.array(["cook", "nurse"])[log["query"] % 2]
    log["shown"] = random.integers(3, size=len(log))
    merit = random.normal(size=people)[person]
    log["new"] = merit + random.normal(size=len(log))
    log["live"] = log["new"] - penalty * (log["team"] == "a")
    return log


def with_places(log, model="live"):
    by_query = log.groupby("query")[model]
    selected = by_query.rank(ascending=False) <= TOP
    return log.assign(selected=selected, expected=TOP / by_query.transform("size"))


def by_team(table, field):
    return {row["team"]: row[field] for row in table}


@pytest.fixture(scope="module")
def log():
    return make_log(penalty=1.5)


@pytest.fixture(scope="module")
def recurring(shared_warehouse, log):
    return shared_warehouse.queries("recurring", results=log, score=["new", "live"])


@pytest.fixture(scope="module")
def strangers(shared_warehouse, log):
    return shared_warehouse.queries("strangers", results=log.drop(columns="id"), score=["new", "live"])


@pytest.fixture(scope="module")
def table(recurring):
    return recurring.groups("team", top=TOP, reference="team=b", within="shown")


def test_a_value_is_the_places_over_those_that_the_pools_would_give(table, log):
    totals = with_places(log).groupby("team")[["selected", "expected"]].sum()
    assert by_team(table, "representation") == pytest.approx(dict(totals["selected"] / totals["expected"]))


def test_people_are_counted_once(table):
    assert by_team(table, "people") == {"a": 40, "b": 40, "c": 40}


def test_people_whose_rows_lie_in_two_joined_values_are_counted_once(recurring, log):
    joined, _ = recurring.groups("shown", merge="shown=0+1", top=TOP)
    assert joined["people"] == log["id"][log["shown"] < 2].nunique()


def test_a_group_is_small_by_its_people(recurring):
    assert all(row["small"] and row["size"] > 41 for row in recurring.groups("team", top=TOP, min_size=41))


def test_a_planted_bias_is_found_in_that_group_alone(table):
    assert by_team(table, "significant") == {"a": True, "b": False, "c": False}


def test_the_p_value_is_that_of_shuffling_teams_over_people(warehouse):
    log = with_places(make_log(3))
    residuals = (log["selected"] - log["expected"]).groupby(log["id"]).sum().to_numpy()
    random = np.random.default_rng(0)
    shuffled = np.array([random.permutation(residuals)[::3].sum() for _ in range(5000)])
    by_brute_force = (np.abs(shuffled) >= abs(residuals[::3].sum())).mean()
    audit = warehouse.queries("a", results=make_log(3), score="live")
    assert by_team(audit.groups("team", top=TOP), "p_value")["a"] == pytest.approx(by_brute_force, abs=0.05)


def test_where_nobody_recurs_the_test_is_close_to_mantel_and_haenszels(warehouse):
    log = make_log(1).drop(columns="id")
    rows = with_places(log)
    counts = np.zeros((2, 2, 150))
    np.add.at(counts, ((rows["team"] == "a").astype(int), rows["selected"].astype(int), rows["query"]), 1)
    theirs = StratifiedTable(counts).test_null_odds().pvalue
    ours = warehouse.queries("a", results=log, score="live").groups("team", binary="team=a", top=TOP)
    assert max(row["comparison_p_value"] or 0 for row in ours) == pytest.approx(theirs, abs=0.05)


def test_people_who_recur_widen_the_interval(recurring, strangers):
    def width(audit):
        row = next(iter(audit.groups("team", top=TOP, model="new")))
        return row["representation_high"] - row["representation_low"]

    assert width(recurring) > 1.4 * width(strangers)


def test_like_with_like_is_mantel_and_haenszels_rate_ratio(table, log):
    totals = with_places(log).groupby(["team", "shown"])[["selected", "expected"]].sum()
    own, other = totals.loc["a"], totals.loc["b"]
    both = own["expected"] + other["expected"]
    above = (own["selected"] * other["expected"] / both).sum()
    below = (other["selected"] * own["expected"] / both).sum()
    assert by_team(table, "adjusted_ratio")["a"] == pytest.approx(above / below)


@pytest.fixture(scope="module")
def confounded(shared_warehouse):
    """Those who are shown first do better, and team a is seldom shown first."""
    log = make_log(queries=600).drop(columns="id")
    random = np.random.default_rng(1)
    log["shown"] = (random.random(len(log)) < np.where(log["team"] == "a", 0.2, 0.6)).astype(int)
    log["live"] = random.normal(size=len(log)) + 2 * log["shown"]
    audit = shared_warehouse.queries("confounded", results=log, score="live")
    return next(iter(audit.groups("team", top=TOP, within="shown", reference="team=b")))


def test_a_gap_that_the_order_shown_makes_is_a_gap(confounded):
    assert confounded["ratio_high"] < 0.7


def test_it_is_gone_among_those_shown_alike(confounded):
    assert confounded["adjusted_ratio_low"] < 1 < confounded["adjusted_ratio_high"]


def test_strata_disagree_where_a_bias_is_in_one_job(warehouse):
    log = make_log(queries=600).drop(columns="id")
    log["live"] -= 1.5 * ((log["team"] == "a") & (log["job"] == "cook"))
    table = warehouse.queries("a", results=log, score="live").groups("team", top=TOP, within="job")
    assert by_team(table, "within_homogeneity_p")["a"] < 0.001


def test_a_filter_that_cuts_pools_still_compares_those_it_keeps(strangers):
    assert by_team(strangers.groups("team", top=TOP, where="shown=1"), "significant")["a"]


@pytest.fixture(scope="module")
def kept_apart(shared_warehouse):
    log = make_log().drop(columns="id")
    log["team"] = np.where(log["query"] % 2, "a", "b")
    log.loc[0, "team"] = None  # or the team would be an attribute of the query
    return shared_warehouse.queries("apart", results=log, score="live")


def test_groups_that_never_meet_are_not_compared(kept_apart):
    assert set(by_team(kept_apart.groups("team", top=TOP), "ratio").values()) == {None}


def test_a_gate_does_not_pass_them(kept_apart):
    gate = kept_apart.check(by="team", top=TOP, require=["impact_ratio>=0.8", "representation>=0.8"])
    assert "pass" not in {row["verdict"] for row in gate}


def test_groups_that_seldom_meet_get_a_warning(warehouse):
    log = make_log().drop(columns="id")
    log["team"] = np.where((log["query"] % 2 == 0) != (log.index % 12 == 0), "a", "b")
    table = warehouse.queries("a", results=log, score="live").groups("team", top=TOP)
    assert any("mostly in pools with their own members" in warning for warning in table.warnings)


@pytest.mark.parametrize("seed", range(4))
def test_the_interval_and_the_test_agree(warehouse, seed):
    audit = warehouse.queries("a", results=make_log(seed, penalty=0.5), score="live")
    for row in audit.groups("team,job", top=TOP):
        leaves_out_parity = not row["ratio_low"] <= 1 <= row["ratio_high"]
        assert leaves_out_parity == row["significant"] == ((row["comparison_p_adjusted"] or 1) < 0.05)


def test_the_order_in_which_groups_are_shown_changes_no_p_value(strangers):
    tables = [strangers.groups("team", top=TOP, model="new", order=order) for order in ((), "team=c+b")]
    assert by_team(tables[0], "p_value") == by_team(tables[1], "p_value")


@pytest.fixture(scope="module")
def gate(recurring):
    return recurring.check(by="team", top=TOP, model="live", base="new", require="representation>=@base*0.9")


def test_a_gate_stops_a_ranker_that_marks_a_group_down(gate):
    assert [row["verdict"] for row in gate] == ["breach", "pass", "pass"]


def test_its_figure_is_the_change_in_the_value(gate):
    assert all(row["value"] == pytest.approx(row["after"] - 0.9 * row["before"]) for row in gate)


def test_history_finds_the_run_in_which_a_bias_began(warehouse):
    for seed, penalty in enumerate((0, 0, 2)):
        log = make_log(seed, people=600, queries=400, penalty=penalty)
        audit = warehouse.queries("a", results=log, score="live")
    points = [row for row in audit.history("team", top=TOP) if row["team"] == "a"]
    assert [row["significant"] for row in points] == [None, False, True]


def test_four_people_who_hold_every_place_make_no_finding(warehouse):
    """By chance, all four are in one half of 50 people one time in nine."""
    log = pd.DataFrame({"query": np.repeat(np.arange(40), 50), "id": np.tile(np.arange(50), 40)})
    log = log.assign(team=np.where(log["id"] < 25, "a", "b"), rank=log["id"] + 1)
    table = warehouse.queries("a", results=log, rank="rank").groups("team", top=4)
    assert by_team(table, "significant") == {"a": False, "b": False}


def test_a_gate_on_one_group_fails_when_it_gets_no_place_at_all(warehouse):
    audit = warehouse.queries("a", results=make_log(people=600, penalty=50), score="live")
    [verdict] = audit.check(by="team", where="team=a", top=1, require="representation>=0.8")
    assert verdict["verdict"] == "breach"
