"""Which gap is explained."""

import pytest

from evenhand_warehouse.groups import findings
from evenhand_warehouse.why.gap import Gap
from tests.support import people_from

COUNTS = [("a", 200, 120), ("b", 200, 60), ("c", 200, 90), ("d", 5, 0), (None, 50, 5)]
ROW_OF = {"a": 0, "b": 1, "c": 2, "d": 3, None: 4}


@pytest.fixture(scope="module")
def table(tabled):
    return tabled(people_from(["team"], COUNTS), "team")


def test_it_is_at_first_the_leading_finding(table):
    assert Gap.of(table).sentence == findings.find(table)[0].sentence


def test_a_chosen_group_has_the_figures_of_its_row(table):
    fields = table.rows[ROW_OF["c"]].fields
    expected = (fields["difference"], fields["difference_low"], fields["difference_high"])
    assert Gap.of(table, ROW_OF["c"]).difference == pytest.approx(expected)


@pytest.mark.parametrize(("team", "words"), [("a", "is the reference"), ("d", "too few"), (None, "missing")])
def test_a_group_with_no_gap_gives_way_to_the_worst_off_and_says_why(table, team, words):
    gap = Gap.of(table, ROW_OF[team])
    assert (gap.group.values, words in gap.aside) == (("b",), True)


def test_one_group_has_no_gap(tabled):
    assert Gap.of(tabled(people_from(["team"], [("a", 50, 10), ("b", 3, 1)]), "team")) is None
