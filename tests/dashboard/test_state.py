import pytest

from evenhand import EvenhandError
from evenhand_dashboard.state import View


@pytest.mark.parametrize(
    ("query", "by"),
    [("", ("team",)), ("by=", ()), ("by=a,b", ("a", "b")), ("by=a&by=b&min_size=none", ("a", "b"))],
)
def test_a_link_is_grouped_by_its_attributes_or_else_the_audits_own(examples, query, by):
    assert View.from_query(query).grouped_by(examples.analyse("audit=shop").run) == by


def test_a_change_replaces_or_removes_a_parameter():
    assert View.from_query("a=1&b=2&c=3").changed({"a": ["4", "5"], "b": None}).link == "?c=3&a=4&a=5"


@pytest.mark.parametrize("written", ["1", "many", "inf", "nan"])
def test_a_number_outside_its_limits_is_refused(written):
    with pytest.raises(EvenhandError, match="Give a number from 2 up"):
        View.from_query(f"bins={written}").number("bins", 2)
