import json

import pyarrow as pa
import pytest

from evenhand_warehouse.messages import option
from evenhand_warehouse.sql.deliveries import deliver
from evenhand_warehouse.sql.limits import Limits


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        ([1, None, -2], [1, None, -2]),
        ([None, None], [None, None]),
        ([2**52, 2**52, 1], [2**52, 2**52, 1]),
        ([1, -(2**53)], [1, "-9007199254740992"]),
        ([0.5, float("nan"), float("inf")], [0.5, "nan", "inf"]),
        ([True, None], ["true", None]),
        (["é", None, ""], ["é", None, ""]),
        (["a", "b\n", "\u202ec"], ["a", r"b\n", r"\u202ec"]),
        ([option("by")], ["by="]),
    ],
)
def test_a_grid_holds_only_what_a_browser_shows_truly(values, shown):
    [block], _ = deliver(pa.table({"a": values}), "grid", Limits())
    assert json.loads(block) == [{"name": "a", "values": shown}]


@pytest.mark.parametrize(("length", "cuts"), [(200, 0), (201, 1)])
def test_a_grid_says_that_it_shortened_a_value(length, cuts):
    assert len(deliver(pa.table({"a": ["b", "c" * length]}), "grid", Limits())[1]) == cuts
