"""Which group the others are compared with."""

import pytest

from tests.support import people_from, row_of


@pytest.fixture(scope="module")
def with_a_lucky_group(shared_warehouse):
    people = people_from(["team"], [("lucky", 20, 13), ("large", 2000, 1200), ("low", 500, 200)])
    return shared_warehouse.classify("lucky", data=people, prediction="hired").groups("team")


def test_a_small_lucky_group_is_not_the_reference(with_a_lucky_group):
    assert row_of(with_a_lucky_group, team="low")["compared_with"] == "team=large"


def test_the_impact_ratio_goes_by_the_lucky_group_all_the_same(with_a_lucky_group):
    assert row_of(with_a_lucky_group, team="low")["impact_ratio"] == pytest.approx(0.4 / 0.65)


def test_a_note_says_whom_the_impact_ratio_goes_by(with_a_lucky_group):
    assert "so it compares with lucky" in str(with_a_lucky_group)


def test_one_lucky_group_among_several_does_not_hide_a_certain_gap(decisions):
    counts = [("a", 10_000, 4800), ("b", 10_000, 4300), ("lucky", 30, 20), *((t, 1000, 470) for t in "xyz")]
    row = row_of(decisions("team", counts).groups("team"), team="b")
    assert row["compared_with"] == "team=a"
    assert row["significant"]


def test_where_a_yes_harms_the_reference_has_the_fewest(decisions):
    audit = decisions("team", [("red", 100, 60), ("green", 100, 45), ("blue", 100, 30)], adverse=True)
    red = row_of(audit.groups("team"), team="red")
    assert red["compared_with"] == "team=blue"
    assert red["ratio"] == pytest.approx(2)


def test_small_and_incomplete_groups_are_on_neither_side(decisions):
    rows = decisions("sex", [("f", 300, 90), ("m", 300, 116), ("x", 10, 10), (None, 300, 290)]).groups("sex")
    assert [(row["compared_with"], row["significant"]) for row in rows] == [
        ("sex=m", True),
        ("sex=m", False),
        (None, False),
        (None, False),
    ]


@pytest.fixture(scope="module")
def led_by_the_ineligible(shared_warehouse):
    """A ranking in which a small group and those with no team come first."""
    teams = ["tiny"] * 2 + [None] * 20 + ["big"] * 40
    return shared_warehouse.rank("ineligible", scores={"team": teams, "m": range(62, 0, -1)}, score="m")


def test_small_and_missing_groups_are_never_the_highest(led_by_the_ineligible):
    ratios = {row["team"]: row["impact_ratio"] for row in led_by_the_ineligible.groups("team", top=32)}
    assert ratios == {"big": 1, "tiny": 4, None: 4}


def test_only_a_group_under_the_minimum_is_marked_small(led_by_the_ineligible):
    assert [row["team"] for row in led_by_the_ineligible.groups("team", top=32) if row["small"]] == ["tiny"]


def test_there_is_no_impact_ratio_if_only_they_are_selected(led_by_the_ineligible):
    assert [row["impact_ratio"] for row in led_by_the_ineligible.groups("team", top=22)] == [None] * 3


@pytest.mark.parametrize("unknown", ["Unknown", "Decline to self-identify"])
def test_people_who_gave_no_answer_are_not_the_reference(decisions, unknown):
    audit = decisions("sex", [("m", 200, 100), ("f", 200, 84), (unknown, 500, 400)], not_missing=unknown)
    women = row_of(audit.groups("sex"), sex="f")
    assert women["ratio"] == women["impact_ratio"] == pytest.approx(0.84)


@pytest.fixture(scope="module")
def with_unknown(shared_warehouse):
    people = people_from(["sex"], [("m", 200, 100), ("f", 200, 100), ("Unknown", 200, 20)])
    return shared_warehouse.classify("unknown", data=people, prediction="hired")


def test_unknown_is_still_tested(with_unknown):
    assert row_of(with_unknown.groups("sex"), sex="Unknown")["significant"]


def test_unknown_is_still_gated(with_unknown):
    assert not with_unknown.check("sex", require="impact_ratio>=0.8")


def test_unknown_can_be_named_as_the_reference(with_unknown):
    assert row_of(with_unknown.groups("sex", reference="sex=Unknown"), sex="m")["ratio"] == pytest.approx(5)


def test_the_opposite_of_an_answer_is_an_answer(decisions):
    audit = decisions("proof", [("Provided", 200, 60), ("Not provided", 200, 160)])
    assert row_of(audit.groups("proof"), proof="Provided")["compared_with"] == "proof=Not provided"
