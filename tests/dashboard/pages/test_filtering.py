"""What the filter's editor offers, and the conditions that it writes."""

import pytest

from evenhand_dashboard.pages import filtering, regrouping
from evenhand_dashboard.state import View
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.store.folder import Store


def test_values_are_offered_as_shown_with_what_the_other_conditions_leave(warehouse):
    people = {
        "age": [20, 22, 30, 50, None, 21],
        "sex": ["f", "f", "f", "m", "f", "m"],
        "hired": [True, False] * 3,
    }
    warehouse.classify("few", data=people, prediction="hired")
    view = View.from_query("audit=few&bin=age=25,45&where=sex=f&where=AGE<21")
    offered = filtering.offered(Store(warehouse.folder), view, "age")
    assert list(offered.items()) == [("under 25", 2), ("25 to under 45", 1), ("(missing)", 1)]


@pytest.mark.parametrize(
    ("low", "high", "names"),
    [("", "", []), ("5", "", ["5 and over"]), ("", "5", ["under 5"]), ("-1", "1,000", ["-1 to under 1000"])],
)
def test_a_typed_range_is_named_as_a_bin_is(low, high, names):
    assert filtering.range_named(low, high) == names


def test_a_range_that_runs_backwards_is_refused():
    with pytest.raises(EvenhandError, match="above the first"):
        filtering.range_named("5", "3")


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("age=under 25", "Only age: under 25"),
        ("sex!=f", "Without sex: f"),
        ("age>=25", "Only age>=25"),
        ("income=<=50K", "Only income: <=50K"),
    ],
)
def test_a_chip_says_whom_a_filter_keeps(condition, words):
    [chip] = regrouping.rule_chips(View((("where", condition),)))
    assert chip.children[0].children == words
