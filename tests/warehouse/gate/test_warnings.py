import pytest

from tests.support import people_from


@pytest.mark.parametrize(
    ("rule", "warns"),
    [
        ("overall.selection_rate>=0.1", False),
        ("selection_rate>=0.1", True),
        ("demographic_parity_ratio>=0.5", True),
    ],
)
def test_small_groups_are_mentioned_only_for_a_rule_that_goes_by_groups(warehouse, rule, warns):
    people = people_from(["team"], [("a", 100, 50), ("b", 100, 50), ("c", 5, 2)])
    result = warehouse.classify("a", data=people, prediction="hired").check(by="team", require=rule)
    assert any("fewer than 20 members" in warning for warning in result.warnings) == warns
