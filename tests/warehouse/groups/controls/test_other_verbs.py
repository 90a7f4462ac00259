"""Odd controls and measures, in the verbs that take them from the group table."""

import numpy as np
import pytest

import evenhand
from tests.staff import by_sex, staff


def explain(audit, controls, **options):
    return audit.explain("sex", reference="sex=M", controls=controls, **options)


@pytest.fixture(scope="module")
def hiring(shared_warehouse):
    people = staff()[["sex", "job", "team"]]
    row = np.arange(len(people))
    people = people.assign(screened=row % 4 > 0, hired=np.where(row % 4 > 0, row % 3 > 0, np.nan))
    return shared_warehouse.funnel("odd_jobs", data=people, stages=["screened", "hired"])


@pytest.mark.parametrize(("model", "measure"), [("bonus", "receiving"), ("pay", "in_upper_quartile")])
def test_a_gap_in_a_share_has_no_cost_and_no_list(staff_audit, model, measure):
    assert list(explain(staff_audit, "grade", model=model, measure=measure).tables) == ["parts"]


def test_the_individuals_of_a_share_are_refused(staff_audit):
    with pytest.raises(evenhand.EvenhandError, match="is for a mean amount"):
        explain(staff_audit, "grade", model="bonus", measure="receiving", individuals=True)


def test_the_list_has_another_amount_that_is_a_control(staff_audit):
    listed = explain(staff_audit, "pay,grade", model="bonus").tables["individuals"]
    assert {(row["pay"], row["grade"]) for row in listed} <= set(zip(staff().pay, staff().grade, strict=True))


def test_an_amount_that_is_not_logged_with_the_outcome_is_said_not_to_be(staff_audit):
    warnings = by_sex(staff_audit, "pay", model="bonus", log=True).warnings
    assert any(warning.startswith("pay is held constant as it is") for warning in warnings)


def test_a_control_that_restates_the_outcome_gets_nobody_a_pass(staff_audit):
    checked = staff_audit.check(by="sex", model="pay", controls="monthly", require="adjusted_ratio>=0.95")
    assert checked[0]["verdict"] == "inconclusive"


def test_a_search_warns_of_a_control_that_restates_the_outcome(staff_audit):
    warnings = staff_audit.scan(over="sex,team", model="pay", controls="monthly").warnings
    assert any(warning.startswith("monthly all but restates") for warning in warnings)


def test_what_a_search_could_have_missed_is_called_a_difference(staff_audit):
    searched = staff_audit.scan(over="sex", model="fair", controls="grade,tenure", categorical="grade")
    assert "only at a difference after controls of" in str(searched)


def test_a_warning_on_overlap_is_not_repeated_at_each_stage(hiring):
    warnings = hiring.groups("sex", reference="sex=M", controls="job").warnings
    assert sum("with nobody of the reference group" in warning for warning in warnings) == 1


def test_the_stages_at_which_it_holds_too_are_named(hiring):
    warnings = hiring.groups("sex", reference="sex=M", controls="job").warnings
    assert any("hold at the stages “screened”, “hired” too" in warning for warning in warnings)


def test_a_split_says_that_it_keeps_those_whom_the_group_table_leaves_out(hiring):
    assert "whom this split keeps" in " ".join(explain(hiring, "job").conclusion)


@pytest.mark.parametrize("rule", ["mean>=95%", "gap<=5%"])
def test_a_percentage_is_no_limit_on_money(staff_audit, rule):
    with pytest.raises(evenhand.EvenhandError, match="in the amount's own units"):
        staff_audit.check(by="sex", model="pay", require=rule)


def test_a_search_can_hold_another_amount_constant(staff_audit):
    assert staff_audit.scan(over="sex,team", model="bonus", controls="pay").summary["controls"]["size"] == 400
