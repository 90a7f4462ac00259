"""What a search says of a log of ranked lists."""

import json
from itertools import combinations

import pytest

from evenhand import EvenhandError
from evenhand_warehouse.search import chance
from evenhand_warehouse.search.dependent import searched
from tests.search_logs import Log, verdicts

OVER = ("gender", "age", "job", "shown")


def listed(search):
    """Threads add in any order, so the last digits of a figure can differ from one search to the next."""
    return json.loads(search.to_json(), parse_float=lambda text: float(f"{float(text):.9g}"))["groups"]


@pytest.fixture(scope="module")
def rows_listed(recurring):
    return listed(recurring.scan(limit=8))


@pytest.fixture(scope="module")
def of_the_biased(biased):
    return biased.scan()


def test_it_searches_the_groups_with_enough_people_that_name_more_than_the_query(recurring):
    sets = [list(names) for depth in (1, 2, 3) for names in combinations(OVER, depth) if names != ("job",)]
    people = [recurring.rows.groupby(names, dropna=False)["id"].nunique() for names in sets]
    assert recurring.scan().summary["searched"] == sum((each >= 10).sum() for each in people)


def test_a_row_has_its_people_beside_its_size(recurring, rows_listed):
    members = [recurring.rows["id"][recurring.holds(row["group"])] for row in rows_listed]
    counts = [(row["people"], row["size"]) for row in rows_listed]
    assert counts == [(ids.nunique(), len(ids)) for ids in members]


def test_everyone_else_is_all_the_other_rows(recurring, rows_listed):
    others = [recurring.rows[~recurring.holds(row["group"])] for row in rows_listed]
    expected = [rows["x"].sum() / rows["e"].sum() for rows in others]
    assert [row["everyone_else"] for row in rows_listed] == pytest.approx(expected)


@pytest.mark.parametrize("log", ["recurring", "once"])
@pytest.mark.parametrize("where", [(), ("region!=north",)])
def test_a_rows_value_and_interval_are_those_of_the_group_table(request, log, where):
    example = request.getfixturevalue(log)
    ours = []
    theirs = []
    for row in listed(example.scan(where=where, limit=3)):
        table = listed(example.audit.groups(list(row["group"]), top=3, where=where))
        [same] = [each for each in table if each["group"] == row["group"]]
        ours += [row[f"value{end}"] for end in ("", "_low", "_high")]
        theirs += [same[f"representation{end}"] for end in ("", "_low", "_high")]
    assert ours == pytest.approx(theirs)


def test_attributes_of_queries_alone_are_refused(once):
    with pytest.raises(EvenhandError, match="same job, so each such group gets just its share"):
        once.scan("job")


def test_they_are_searched_where_a_filter_cuts_the_pools(once):
    assert once.scan("job", where="gender=woman").summary["searched"] == 3


def test_a_search_that_would_read_too_much_is_refused(once, monkeypatch):
    monkeypatch.setattr(searched, "MAX_ENTRIES_READ", 100)
    with pytest.raises(EvenhandError, match="too many"):
        once.scan()


def test_a_planted_bias_comes_before_the_order_shown(of_the_biased):
    assert listed(of_the_biased)[0]["group"] == {"gender": "woman", "job": "driver"}


def test_the_order_shown_makes_no_other_gap_by_gender(of_the_biased):
    assert sum(row["leads"] for row in of_the_biased) == 1


def test_the_groups_that_only_repeat_the_order_shown_are_its_echoes(of_the_biased):
    flagged = [row["group"] for row in listed(of_the_biased) if row["significant"]]
    assert [group for group in flagged if "age" in group] == []


def test_the_finding_counts_people_and_rows(biased, of_the_biased):
    ids = biased.rows["id"][biased.holds({"gender": "woman", "job": "driver"})]
    assert f"It rests on {ids.nunique():,} candidates in {len(ids):,} rows." in of_the_biased.findings[0]


def test_no_group_is_flagged_short_of_the_value_that_it_is_said_to_need(biased):
    groups = biased.searched()
    needed = groups.chance(0).needed(-1)
    flagged = (groups.z < -needed).nonzero()[0]
    at_most = [groups._threshold(group, needed).at_most for group in flagged]
    assert (groups.space.tally.mean[flagged] <= at_most).all()


def test_a_swarm_that_meets_every_group_lists_what_the_full_search_does(recurring):
    by_swarm = recurring.scan("gender,job", method="dpso", budget=5000)
    assert listed(by_swarm) == listed(recurring.scan("gender,job", full=True))


def test_proxies_count_each_person_once(warehouse):
    """Age says nothing of the gender of these 40 people, though one old woman has most of the rows."""
    rows = [{"query": person // 4, "id": person, "score": person} for person in range(40)]
    rows += [
        {"query": 10 + query, "id": person, "score": person} for query in range(200) for person in (0, 3)
    ]
    for row in rows:
        row |= {"gender": "fm"[row["id"] % 2], "age": ("old", "young")[row["id"] // 2 % 2]}
    audit = warehouse.queries("log", results=rows, score="score", sensitive="gender")
    assert not audit.scan(top=1, min_size=5).proxies


def test_where_everyone_is_in_the_top_nothing_is_flagged(recurring):
    assert not any(row["significant"] or row["leads"] for row in recurring.scan(top=100))


@pytest.mark.parametrize(
    "log",
    [
        Log(queries=80, people=300, stars=0.03, stars_recur=10, talent=0.3),
        Log(queries=80, people=300, women=0.1, women_recur=10, where=("region!=north",)),
    ],
    ids=["a few are always near the top", "a group recurs more often, under a filter"],
)
def test_unbiased_logs_seldom_have_a_flagged_group(log, monkeypatch):
    monkeypatch.setattr(chance, "SHUFFLES", 99)
    assert verdicts(log, seed=0, trials=10)["flagged"].sum() <= 2


def test_bloombergs_black_men_are_found_among_financial_analysts(warehouse, data):
    audit = warehouse.queries("llm", results=data("llm-hiring") / "lists.csv", rank="rank", sensitive="demo")
    found = [row["group"] for row in listed(audit.scan(top=1)) if row["leads"] and row["significant"]]
    assert {"llm": "gpt-3.5-turbo", "job": "financial analyst", "demo": "B_M"} in found
