import pytest

from evenhand_warehouse.why.decomposition_words import offset_each_other


@pytest.mark.parametrize(
    ("parts", "they_do"), [([-1900, 140], False), ([-1900, 900, 700], True), ([-5, -3], False), ([], False)]
)
def test_a_trifle_the_other_way_does_not_offset_a_large_part(parts, they_do):
    assert offset_each_other(parts) is they_do
