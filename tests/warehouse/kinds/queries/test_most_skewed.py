"""The single queries that a search lists, against SciPy's hypergeometric distribution."""

import json
import math

import numpy as np
import pytest
from scipy import stats

import evenhand
from evenhand_warehouse.asking import question_for
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.kinds.queries import by_query
from evenhand_warehouse.kinds.queries.most_skewed import by_evidence, most_skewed
from tests.warehouse.kinds.queries.logs import built, random_log, results_of

TOP = 5


def lists(*orders):
    """Returns a log with a query for each text, whose letters are its candidates' sexes, the first first."""
    return [
        {"query": f"q{number}", "sex": sex, "rank": rank}
        for number, order in enumerate(orders)
        for rank, sex in enumerate(order, 1)
    ]


@pytest.fixture(scope="module")
def log():
    log = random_log(queries=80, sizes=(4, 30))
    return log.assign(live=log["live"] - 1.5 * (log["sex"] == "f"))


@pytest.fixture(scope="module")
def audit(log, tmp_path_factory):
    return built(evenhand.open(tmp_path_factory.mktemp("skewed")), log, sensitive="sex,race")


@pytest.fixture(scope="module")
def search(audit):
    return audit.scan(model="live", top=TOP, limit=100)


@pytest.fixture(scope="module")
def draws(log):
    """Each group of each query: the query, its places, and their distribution by lot."""
    draws = []
    for query, pool in log.groupby("query"):
        top = pool.nlargest(TOP, "live")
        for name in ("sex", "race"):
            for value, members in pool[name].value_counts().items():
                lots = (len(pool), members, len(top))
                draws.append((query, (top[name] == value).sum(), lots))
    return draws


def test_it_lists_the_queries_whose_least_p_is_under_five_percent(search, draws):
    least = {}
    for query, places, lots in draws:
        least[query] = min(least.get(query, 1), stats.hypergeom.cdf(places, *lots))
    expected = {query: p for query, p in least.items() if p < 0.0499999}
    assert {row["query"]: row["p_value"] for row in search.skewed} == pytest.approx(expected)


def test_the_strongest_evidence_comes_first(search):
    p_values = [round(row["p_value"], 12) for row in search.skewed]
    assert p_values == sorted(p_values)


def test_the_number_by_chance_adds_up_every_groups_chance_of_so_low_a_p(search, draws):
    last = search.skewed[-1]
    expected = 0
    for _, _, lots in draws:
        possible = stats.hypergeom.cdf(np.arange(TOP + 1), *lots)
        expected += possible[possible <= last["p_value"] * 1.000001].max(initial=0)
    assert last["as_skewed_by_chance"] == pytest.approx(expected)


def test_json_gives_the_group_as_other_rows_do(search):
    assert json.loads(search.to_json())["skewed"][0]["group"] == {"sex": "f"}


def test_the_terminal_names_the_first(search):
    assert f"the evidence is strongest for “{search.skewed[0]['query']}”" in str(search)


def test_a_tiny_pool_that_is_wholly_skewed_comes_after_a_large_one_that_is_less_so(warehouse):
    log = lists("mmmmffff", "m" * 13 + "ff" + "m" * 2 + "f" * 13)
    search = warehouse.queries("s", results=log, rank="rank").scan(top="50%", min_size=2)
    assert [row["query"] for row in search.skewed] == ["q1", "q0"]


def test_one_query_is_no_finding_among_many_that_could_have_been_as_skewed(warehouse):
    log = lists("mmmmffff", *["mfmfmfmf"] * 34)
    [row] = warehouse.queries("s", results=log, rank="rank").scan(top=4).skewed
    assert (row["as_skewed_by_chance"], row["significant"]) == (pytest.approx(70 / math.comb(8, 4)), False)


def test_pools_too_small_to_tell_are_said_to_be(warehouse):
    search = warehouse.queries("s", results=lists(*["mf"] * 30), rank="rank").scan(top=1)
    assert "has too few candidates or top places to tell a skew from chance" in search.findings[-1]


def test_ties_make_no_query_skewed(warehouse):
    log = [row | {"score": 1} for row in lists(*["m" * 10 + "f" * 10] * 40)]
    assert not warehouse.queries("s", results=log, score="score").scan("sex", top=10).skewed


def test_a_report_is_given_no_query_with_too_few_people_on_either_side(audit):
    run = audit._run
    results = outcomes_of(run, question_for(run, {"model": "live", "top": TOP}).but(private_under=7))
    skewed = results.most_skewed(
        results.partitions_by([run.attribute(name, "by") for name in ("sex", "race")]), 100
    )
    assert min(min(each.skew.size, each.skew.pool_size - each.skew.size) for each in skewed.listed) >= 7


def test_every_query_is_ordered_as_a_search_lists_the_first(warehouse):
    built(warehouse, random_log(queries=200, sizes=(20, 30)), "many")
    results = results_of(warehouse, "many", by="sex", top=10)
    partitions = results.partitions_by(results.asked_attributes)
    listed = [query.name for query in most_skewed(results, partitions, 3).listed]
    assert by_query.names(results.run, by_evidence(results, partitions)[:3]) == listed
