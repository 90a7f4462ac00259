"""A report can say what the gap goes with."""

import pytest

from evenhand import EvenhandError
from tests.dashboard.report.reading import words
from tests.support import people_from

# Each team hires both sexes alike, and most women apply to the one that hires few.
TEAMS = [("f", "a", 100, 80), ("f", "b", 400, 80), ("m", "a", 400, 320), ("m", "b", 100, 20)]


def report_on(warehouse, counts, **options):
    audit = warehouse.classify("a", data=people_from(["sex", "team"], counts), prediction="hired")
    return words(audit, "sex", **options)


def test_it_names_the_attribute_that_the_gap_goes_with(shared):
    assert "of the gap goes with team" in report_on(shared, TEAMS, why=True)


def test_it_is_left_out_unless_asked_for(shared):
    assert "goes with" not in report_on(shared, TEAMS)


def test_it_does_not_depend_on_the_outcomes_of_a_hidden_group(shared):
    def account(hired):
        hidden = [("x", "a", 3, hired), ("y", "b", 3, 1)]
        text = report_on(shared, TEAMS + hidden, why=True)
        return text.partition("What the gap goes with")[2].partition("Groups")[0]

    assert "team" in account(hired=0)
    assert account(hired=0) == account(hired=3)


@pytest.mark.parametrize("extra", [{"why": True}, {"best": "accuracy"}])
def test_the_hiring_tables_refuse_what_they_have_no_place_for(shared, extra):
    with pytest.raises(EvenhandError, match="only the law's tables"):
        report_on(shared, TEAMS, template="hiring", **extra)


def test_a_rankings_account_is_that_of_explain(demo):
    audit = demo["demo_network"]
    headline = audit.explain("gender,age").conclusion[1]
    assert headline in words(audit, "gender,age", why=True)
