import pytest

import evenhand
from evenhand_warehouse.disclosure.four_fifths import under_four_fifths
from evenhand_warehouse.disclosure.margins import Ratio
from evenhand_warehouse.groups.cells import Group
from tests.support import people_from


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    counts = [("best", 1000, 500), ("far", 1000, 200), ("near", 1000, 380), ("few", 20, 7)]
    warehouse = evenhand.open(tmp_path_factory.mktemp("four fifths"))
    return str(warehouse.classify("a", data=people_from(["race"], counts), prediction="hired").groups("race"))


@pytest.mark.parametrize(
    "verdict", ["allowing for chance: far (", "may be above 0.80: near (", "could be chance: few ("]
)
def test_a_ratio_under_four_fifths_says_whether_it_could_be_chance(printed, verdict):
    assert verdict in printed


def exactly(*ratios):
    return {Group(("team",), (f"team{n}",)): Ratio(ratio, ratio, 1.5) for n, ratio in enumerate(ratios)}


def test_exactly_four_fifths_is_not_under_it():
    [verdict] = under_four_fifths(exactly(1, 0.16 / 0.2))  # 0.7999… in floating point
    assert verdict.startswith("None of the groups")


def test_one_group_alone_gets_no_all_clear():
    assert under_four_fifths(exactly(1)) == []


def test_a_long_list_counts_those_that_it_does_not_name():
    [verdict] = under_four_fifths(exactly(*[0.5] * 11))
    assert verdict.endswith("team7 (impact ratio 0.50); and 3 more.")


@pytest.mark.parametrize(("limit", "shown"), [(0.8001, "0.801"), (0.804, "0.804"), (0.7999, "0.799")])
def test_an_upper_limit_is_not_rounded_onto_four_fifths(limit, shown):
    [verdict] = under_four_fifths({Group(("team",), ("a",)): Ratio(0.75, 0.75, limit)})
    assert f"upper limit {shown})" in verdict
