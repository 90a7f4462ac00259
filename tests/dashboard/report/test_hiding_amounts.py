"""What the standard report hides of amounts."""

import numpy as np
import pytest

from tests.dashboard.report.pay.payrolls import audit_of, payroll, staff
from tests.dashboard.report.reading import sheets, words


def hidden_groups(audit, **options):
    table = sheets(audit, "sex", **options)["Groups"]
    return set(table["sex"][table["hidden"]])


@pytest.fixture(scope="module")
def lone_bonus(shared):
    blocks = [("F", "A", 30, 900, 9), ("M", "A", 30, 1000, 9), ("X", "A", 30, 1000, 1)]
    return audit_of(shared, staff(*blocks), "lone", total=True)


def test_a_large_group_with_one_bonus_is_hidden(lone_bonus):
    assert hidden_groups(lone_bonus, model="bonus") == {"X"}


def test_its_pay_is_not(lone_bonus):
    assert hidden_groups(lone_bonus, model="base") == set()


def test_no_other_amount_stands_beside_one_that_would_give_a_bonus_away(lone_bonus):
    assert "Amounts" not in sheets(lone_bonus, "sex", model="base")


def test_the_report_says_why(lone_bonus):
    assert "or under 5 whose bonus is known and not 0" in words(lone_bonus, "sex", model="bonus")


def test_a_large_group_with_few_known_amounts_is_hidden(shared):
    data = staff(("F", "A", 30, 900), ("M", "A", 30, 1000), ("X", "A", 2, 4321), ("X", "A", 28, None))
    assert hidden_groups(audit_of(shared, data)) == {"X"}


def test_many_bonuses_of_one_person_are_one_persons(shared):
    data = staff(("X", "A", 30, 1000, 12), ("F", "A", 30, 900, 9), ("M", "A", 30, 1000, 9))
    data["who"] = ["only"] * 12 + [f"p{row}" for row in range(78)]
    assert hidden_groups(audit_of(shared, data, person="who"), model="bonus") == {"X"}


def test_a_small_employer_keeps_its_two_main_groups(shared):
    data = staff(("F", "A", 6, 900), ("M", "A", 7, 1000), ("X", "A", 1, 4321))
    assert hidden_groups(audit_of(shared, data)) == {"X"}


@pytest.mark.parametrize(("recipients", "is_shown"), [(1, False), (5, True)])
def test_a_like_with_like_figure_needs_enough_bonuses_in_the_strata_compared(shared, recipients, is_shown):
    data = staff(("M", "A", 30, 1000, 9), ("F", "A", 30, 900, recipients), ("F", "B", 30, 900, 9))
    tables = sheets(audit_of(shared, data), "sex", reference="sex=M", model="bonus", within="grade")
    assert tables["Groups"].set_index("sex")["adjusted_ratio"].notna()["F"] == is_shown


@pytest.mark.parametrize(("people", "suppress", "is_shown"), [(11, 5, False), (12, 5, True), (11, 0, True)])
def test_a_medians_interval_does_not_tell_the_top_pay_of_a_few(shared, people, suppress, is_shown):
    data = staff(*[("F", "A", 1, 900 + step) for step in range(people)], ("M", "A", 30, 1000))
    table = sheets(audit_of(shared, data), "sex", suppress=suppress)["Groups"].set_index("sex")
    assert (table.loc["F", "median_low"] >= 900) == is_shown


@pytest.fixture(scope="module")
def with_a_chief(shared):
    data = payroll()
    is_chief = data.index == data.index[data["sex"] == "M"][0]
    data["base"] = (data["base"] - 3000 * (data["sex"] == "F")).mask(is_chief, 187_654)
    data["role"] = np.where(is_chief, "chief", "staff")
    data["is_chief"] = is_chief.astype(int)
    return audit_of(shared, data, "chief")


@pytest.mark.parametrize("control", ["role", "is_chief"])
def test_a_control_that_singles_one_person_out_does_not_give_their_amount(with_a_chief, control):
    report = sheets(with_a_chief, "sex", reference="sex=M", controls=control)
    women, men = (row for _, row in report["After controls, sex"].sort_values("sex").iterrows())
    of_the_other_men = women["mean"] - women["adjusted_difference"]
    left_out = men["size"] * men["mean"] - men["adjusted_size"] * of_the_other_men
    assert left_out > 187_654 + 4 * 20_000


def test_nor_does_a_stratum_that_has_all_but_one(with_a_chief):
    groups = sheets(with_a_chief, "sex", reference="sex=M", within="role")["Groups"]
    assert groups["within_difference"].isna().all()


def test_nor_does_the_account_of_the_gap(with_a_chief):
    assert "who have the same role" not in words(with_a_chief, "sex", reference="sex=M", why=True)


def test_what_is_hidden_is_not_said_to_have_nobody_to_compare_with(with_a_chief):
    assert "cannot be compared" not in words(with_a_chief, "sex", reference="sex=M", within="role")
