"""The order of groups: that of their values' text, or the one that a question sets."""

import numpy as np
import pandas as pd
import pytest

from evenhand import EvenhandError
from evenhand_warehouse.asking import question_for
from evenhand_warehouse.disclosure.one_table import suppress
from evenhand_warehouse.groups import partitions
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.store.folder import Store
from tests.support import people_from

FANS = ["under 10k", "10k to 1M", "1M to 10M", "above 10M"]
# The first two tie for the highest rate, and so do the last two for the lowest.
TIED = [("a", 100, 60), ("b", 100, 60), ("c", 200, 120), ("d", 100, 20), ("e", 100, 20), ("f", 3, 1)]


@pytest.fixture(scope="module")
def accounts():
    random = np.random.default_rng(3)
    fans = random.choice([*FANS, None], 600)
    return pd.DataFrame(
        {
            "fans": fans,
            "declared": pd.Categorical(fans, FANS[::-1], ordered=True),
            "team": random.choice(["red", "green", "blue, dark", "65+"], 600),
            "age": random.integers(18, 70, 600),
            "hired": random.random(600) < np.where(fans == FANS[0], 0.2, 0.5),
        }
    )


@pytest.fixture(scope="module")
def followed(shared_warehouse, accounts):
    return shared_warehouse.classify("followed", data=accounts, prediction="hired")


@pytest.fixture(scope="module")
def tied(shared_warehouse):
    return shared_warehouse.classify("tied-teams", data=people_from(["team"], TIED), prediction="hired")


def values(result, attribute):
    return [row[attribute] for row in result]


def test_rows_come_in_the_order_that_their_text_shows(followed):
    assert values(followed.groups("fans"), "fans") == [*FANS, None]


def test_a_declared_order_comes_before_that_of_the_text(followed):
    assert values(followed.groups("declared"), "declared") == [*FANS[::-1], None]


def test_a_merged_value_stands_where_its_first_would(followed):
    result = followed.groups("fans", merge="fans=10k to 1M+under 10k:small")
    assert values(result, "fans") == ["small", "1M to 10M", "above 10M", None]


def test_one_against_the_rest_keeps_the_one_first(followed):
    result = followed.groups("fans", binary="fans=above 10M")
    assert values(result, "fans") == ["above 10M", "not above 10M", None]


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ("team=red+65++green", ["red", "65+", "green", "blue, dark"]),
        ("team=RED", ["red", "65+", "blue, dark", "green"]),
        ("team=green,blue, dark,red", ["green", "blue, dark", "red", "65+"]),
        ({"team": ["green", "red"]}, ["green", "red", "65+", "blue, dark"]),
    ],
)
def test_named_values_come_first_and_the_others_follow(followed, order, expected):
    assert values(followed.groups("team", order=order), "team") == expected


@pytest.mark.parametrize("name", ["warm", "red"])
def test_a_merged_value_is_placed_by_its_name_or_by_a_value_in_it(followed, name):
    result = followed.groups("team", merge="team=green+red:warm", order=f"team={name}")
    assert values(result, "team") == ["warm", "65+", "blue, dark"]


def test_bins_are_ordered_by_their_labels(followed):
    result = followed.groups("age", bin="age=30", order="age=30 and over")
    assert values(result, "age") == ["30 and over", "under 30"]


def test_an_order_of_automatic_bins_leaves_strata_unbinned(followed):
    last_bin = values(followed.groups("age"), "age")[-1]
    ordered = followed.groups("team", within="age", order=f"age={last_bin}")
    assert ordered.findings == followed.groups("team", within="age").findings


@pytest.mark.parametrize(
    ("order", "refusal"),
    [
        ("team=pink", 'no value "pink"'),
        ("tem=red", 'no attribute "tem"'),
        ("team", "write it like"),
        ("fans=(missing)", "missing value stay a group apart"),
        (["team=red", "team=green"], "has an order already"),
    ],
)
def test_a_bad_order_is_refused(followed, order, refusal):
    with pytest.raises(EvenhandError, match=refusal):
        followed.groups("age", order=order)


def all_that_is_said(result, attribute):
    rows = {row[attribute]: pytest.approx(row, nan_ok=True) for row in result}
    return rows, pytest.approx(result.summary), result.findings


@pytest.mark.parametrize("order", ["f+e+d+c+b+a", "b+e", "c+b+a"])
@pytest.mark.parametrize("where", [None, "team!=c"])
def test_an_order_changes_no_figure_reference_or_finding_even_among_ties(tied, order, where):
    ordered = tied.groups("team", order=f"team={order}", where=where)
    rows = {row["team"]: row for row in ordered}
    assert (rows, ordered.summary, ordered.findings) == all_that_is_said(
        tied.groups("team", where=where), "team"
    )


def test_the_order_of_the_text_changes_no_figure_reference_or_finding(followed, monkeypatch):
    ordered = followed.groups("fans", within="team")
    monkeypatch.setattr(partitions, "_as_its_text_shows", lambda run, partition: partition)
    alphabetical = followed.groups("fans", within="team")
    assert values(alphabetical, "fans") != values(ordered, "fans")
    rows = {row["fans"]: row for row in ordered}
    assert (rows, ordered.summary, ordered.findings) == all_that_is_said(alphabetical, "fans")


def test_history_orders_by_a_value_that_an_earlier_run_lacks(shared_warehouse):
    shared_warehouse.classify("grown", data=people_from(["team"], TIED[:2]), prediction="hired")
    audit = shared_warehouse.classify("grown", data=people_from(["team"], TIED[:3]), prediction="hired")
    assert len(audit.history("team", order="team=c")) == len(audit.history("team"))


def test_a_report_hides_the_same_groups_in_any_order(shared_warehouse):
    teams = [("a", 100, 60), ("b", 15, 6), ("c", 15, 7), ("d", 100, 20), ("e", 3, 1)]
    shared_warehouse.classify("covered", data=people_from(["team"], teams), prediction="hired")

    run = Store(shared_warehouse.folder).run("covered")

    def hidden(**asked):
        outcomes = outcomes_of(run, question_for(run, {"by": "team", **asked}))
        return {group.values for group in suppress(outcomes, 10).hidden}

    assert hidden(order="team=c") == hidden() == {("b",), ("e",)}


def test_an_order_changes_no_finding_on_who_moves(shared_warehouse):
    # Teams a and b each rise by one place, and c falls.
    teams = ["c", "a", "c", "b"] * 3
    old = -np.arange(12.0)
    scores = {"team": teams, "old": old, "new": old + np.tile([-1, 1], 6)}
    audit = shared_warehouse.rank("swapped", scores=scores, score=["old", "new"])
    asked = {"by": "team", "top": 12, "min_size": 2}
    assert audit.groups(**asked, order="team=b").findings == audit.groups(**asked).findings
