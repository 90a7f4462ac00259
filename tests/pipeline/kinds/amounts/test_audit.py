"""Several amounts, their blanks and total, working time, and the columns beside them."""

import numpy as np
import pandas as pd
import pytest

from evenhand import EvenhandError
from tests.pipeline.kinds.amounts.stored import amounts, derived, facts, notes, salaries

BOTH = {"salary": [100, 200, "", 400], "bonus": [10, "", 30, "n/a"]}
NAMES = ["salary", "bonus"]


def test_a_blank_bonus_is_zero(payroll):
    assert amounts(payroll(BOTH, amount=NAMES), "bonus") == [10, 0, 30, 0]


def test_blanks_that_became_zero_are_counted(payroll):
    assert "a blank was counted as 0 in 2 rows" in notes(payroll(BOTH, amount=NAMES))


def test_an_error_in_a_bonus_is_not_zero(payroll):
    assert amounts(payroll({"bonus": [10, "#REF!", ""]})) == [10, None, 0]


def test_the_guess_at_variable_pay_can_be_turned_off(payroll):
    assert amounts(payroll(BOTH, amount=NAMES, variable="(none)"), "bonus") == [10, None, 30, None]


@pytest.mark.parametrize(
    "name", ["Salary incl. bonus", "Pay and bonus", "Base + commission", "Overtime rate"]
)
def test_pay_with_a_bonus_in_its_name_is_not_variable(payroll, name):
    assert amounts(payroll({name: [10, ""]})) == [10, None]


def test_variable_pay_need_not_be_named_twice(payroll):
    assert payroll(BOTH, variable="bonus").models == NAMES


def test_amounts_may_be_joined_by_commas(payroll):
    assert payroll(BOTH, amount="salary,bonus").models == NAMES


def test_an_audit_opens_on_fixed_pay(payroll):
    assert amounts(payroll(BOTH, amount=NAMES[::-1])) == [100, 200, None, 400]


def test_an_audit_opens_on_its_total(payroll):
    assert amounts(payroll(BOTH, amount=NAMES, total=True)) == [110, 200, None, 400]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"salary": [1, 2]}, "adds up several"),
        ({"salary": ["£1", "£2"], "bonus": ["€1", "€3"]}, "Convert them"),
        ({"salary": [1, 2], "bonus": ["5%", "10%"]}, "in per cent"),
        ({"salary": [1, 2], "bonus %": [5, 10]}, "in per cent"),
        ({"salary": [10, 20], "bonus": [1, 3], "gross": [11, 23]}, '"gross" is a total already'),
    ],
)
def test_what_does_not_add_up_is_refused(payroll, columns, message):
    with pytest.raises(EvenhandError, match=message):
        payroll(columns, amount=list(columns), total=True)


def test_an_hourly_rate_plus_a_yearly_bonus_is_doubted_with_the_answer(payroll):
    audit = payroll({"rate": [12, 15], "bonus": [900, 2000]}, amount=["rate", "bonus"], total=True)
    assert "the total means nothing" in " ".join(audit.groups().warnings)


def test_zero_and_negative_pay_are_counted(payroll):
    assert "is 0 in 2 rows and negative in 1 row" in notes(payroll({"pay": [0, 5, -1, 0]}))


def test_those_left_out_are_counted_by_reason(payroll):
    audit = payroll({"pay": [0, 5, "", 7], "hours": [1, "", 1, 2]}, only_positive=True, hours="hours")
    assert facts(audit, "pay")["left_out"] == {"No amount": 1, "An amount of 0 or less": 1, "No hours": 1}


def test_those_left_out_are_told_with_the_answer(payroll):
    audit = payroll({"pay": [3, 5, "", 7], "hours": [1, "", 1, 2]}, hours="hours")
    assert "leave out 2 of the audit's 4 rows (no amount: 1, no hours: 1)" in " ".join(
        audit.groups().warnings
    )


def test_zero_pay_that_counts_is_told_with_the_answer(payroll):
    assert "is 0 or less in 1 of" in " ".join(payroll({"pay": [3, 5, 0, 7]}).groups().warnings)


def test_a_bonus_that_nobody_got_is_zero(payroll):
    assert amounts(payroll({"salary": [1, 2], "bonus": ["", ""]}, amount=NAMES), "bonus") == [0, 0]


@pytest.mark.parametrize(("where", "is_told"), [((), True), ("Statistical population=1", False)])
def test_those_whom_logib_would_not_count_are_told_of(payroll, where, is_told):
    audit = payroll({"pay": [3, 5, 1, 7], "Statistical population": [1, 1, 2, 1]})
    assert ("Logib counts only" in " ".join(audit.groups(by="sex", where=where).warnings)) == is_told


@pytest.mark.parametrize("label", ["Total", ""])
def test_a_row_of_totals_in_a_frame_is_refused(warehouse, label):
    data = pd.DataFrame({"sex": ["f", "m", "f", label], "pay": [10, 20, 40, 70]})
    with pytest.raises(EvenhandError, match=r"row 4: .*row of totals"):
        warehouse.amounts("a", data=data, amount="pay")


def test_a_bonus_that_is_the_sum_of_many_is_kept_beside_ordinary_pay(payroll):
    columns = {"pay": [30_000] * 21, "bonus": [500] * 20 + [10_000]}
    assert payroll(columns, amount=["pay", "bonus"]).subjects == 21


def test_pay_that_happens_to_be_the_sum_of_a_few_is_kept(payroll):
    assert payroll({"pay": [10, 20, 40, 70]}).subjects == 4


# ---- Working time


@pytest.mark.parametrize("shares", [[1, 0.5, 0.8], [100, 50, 80], ["100%", "50%", "80%"]])
def test_pay_is_scaled_to_full_time(payroll, shares):
    audit = payroll({"pay": [100, 60, 80], "fte": shares}, fte="fte")
    assert amounts(audit) == pytest.approx([100, 120, 100])


def test_the_amount_as_paid_is_kept(payroll):
    assert amounts(payroll({"pay": [100, 60], "h": [10, 0]}, hours="h"), column="paid") == [100, 60]


def test_weekly_hours_divide_yearly_pay(payroll):
    assert amounts(payroll({"pay": [20800, 15600], "h": [40, 20]}, hours="h", weeks=52)) == [10, 15]


def test_hours_fill_in_for_those_with_no_share(payroll):
    columns = {"pay": [100, 30], "fte": [100, 0], "h": [0, 40]}
    assert amounts(payroll(columns, fte="fte", hours="h", full_time_hours=160)) == [100, 120]


@pytest.mark.parametrize(
    ("shares", "message"),
    [
        ([100, 80, 0.5], "line 4: .*Write them alike"),
        ([1, 0.8, 50], "line 4: .*over twice full time"),
        ([37.5, 40, 20], "looks like hours"),
        ([1, -1, 1], "line 3: .*negative"),
    ],
)
def test_unclear_shares_are_refused(payroll, shares, message):
    with pytest.raises(EvenhandError, match=message):
        payroll({"pay": [1, 2, 4], "fte": shares}, fte="fte")


def test_hours_and_shares_together_need_the_hours_of_full_time(payroll):
    with pytest.raises(EvenhandError, match="full_time_hours"):
        payroll({"pay": [1, 2], "fte": [1, 1], "h": [1, 1]}, fte="fte", hours="h")


def test_an_hourly_rate_is_not_divided_by_hours(payroll):
    with pytest.raises(EvenhandError, match="scaled twice"):
        payroll({"Hourly rate": [12, 15], "h": [40, 20]}, hours="h")


SHARES = np.tile([1, 1, 0.5], 20)


def test_pay_that_is_scaled_twice_is_doubted_with_the_answer(payroll):
    audit = payroll({"pay": salaries(60), "fte": SHARES}, fte="fte")
    assert "scaled twice" in " ".join(audit.groups().warnings)


def test_part_timers_pay_that_is_not_scaled_is_noted(payroll):
    assert 'give fte="fte"' in notes(payroll({"pay": salaries(60) * SHARES, "fte": SHARES}))


def test_runs_per_hour_and_as_paid_mean_different_things(payroll):
    columns = {"pay": salaries(60), "h": [100] * 60}
    payroll(columns)
    assert "differ in hours" in " ".join(payroll(columns, hours="h").history(by="sex").warnings)


def test_a_change_of_currency_between_runs_is_doubted(payroll):
    payroll({"pay": [f"£{pay}" for pay in salaries(60)]})
    audit = payroll({"pay": [f"€{pay}" for pay in salaries(60)]})
    assert "was in £, and is now in €" in " ".join(audit.history(by="sex").warnings)


# ---- Other columns


@pytest.fixture
def described(payroll):
    pay = salaries(40)
    columns = {
        "Salary": pay,
        "Employee No": range(100, 140),
        "Payroll number": range(500, 540),
        "First name": [f"first{number % 9}" for number in range(40)],
        "Employee": [f"Generated Person{number}" for number in range(40)],
        "Department name": ["a", "b"] * 20,
        "Notes": [""] * 40,
        "Per hour": (pay / 1950).round(2),
        "Pay band": np.digitize(pay, [30_000, 50_000]),
        "Bracket": np.where(pay < 40_000, "under 40k", "40k or more"),
        "Pay grade": np.digitize(pay, [30_000, 50_000]),
        "Tenure": np.argsort(np.argsort(pay)),
    }
    return payroll(columns)


def test_names_and_empty_columns_are_no_attributes(described):
    assert not {"First name", "Employee", "Notes", "Employee No"} & set(described.attributes)


def test_what_restates_pay_is_derived_but_not_a_grade(described):
    assert derived(described) == {"Payroll number", "Per hour", "Pay band", "Bracket"}


def test_a_salary_describes_a_borrower(payroll):
    assert derived(payroll({"apr": salaries(40, seed=1) / 1e4, "salary": salaries(40)})) == set()


def test_attributes_come_from_a_second_table(warehouse):
    pay = {"staff_id": ["a", "b"], "pay": [1, 2]}
    people = {"staff_id": ["b", "a"], "sex": ["m", "f"], "name": ["B", "A"]}
    assert warehouse.amounts("a", data=pay, attributes=people, amount="pay").attributes == ["sex"]


# ---- Long names

AGE = "Age\n(date of birth, year of birth, age)"
WAGE = "Basic wage\n(according to activity rate)"
FORM = {"sex": ["f", "m"] * 20, AGE: range(20, 60), WAGE: salaries(40), "Rate (per hour)": [1, 2] * 20}


@pytest.mark.parametrize("name", [WAGE, WAGE.replace("\n", " "), "basic wage"])
def test_an_amount_goes_by_its_long_name_or_its_short_one(warehouse, name):
    assert warehouse.amounts("a", data=FORM, amount=name).models == ["Basic wage"]


def test_attributes_lose_their_remarks_and_keep_their_units(warehouse):
    assert warehouse.amounts("a", data=FORM, amount=WAGE).attributes == ["sex", "Age", "Rate (per hour)"]


def test_a_question_may_use_the_long_name(warehouse):
    audit = warehouse.amounts("a", data=FORM, amount=WAGE)
    assert len(audit.groups(by=f"sex,{AGE}", where=f"{AGE}<22")) == 2


def test_a_control_may_use_the_long_name(warehouse):
    audit = warehouse.amounts("a", data=FORM, amount=WAGE)
    long, short = (audit.groups(by="sex", controls=f"{age},{age}^2") for age in (AGE, "Age"))
    assert [row["adjusted_difference"] for row in long] == pytest.approx(
        [row["adjusted_difference"] for row in short]
    )


def test_logibs_workbook_gives_the_pay_that_logib_works_out(warehouse, data):
    warehouse.amounts(
        "a",
        data=data("logib") / "Example_data_sheet_M1.xlsx",
        amount=["Basic wage", "Allowances", "13th monthly wage", "Special payments"],
        total=True,
        fte="Employees paid monthly: Activity rate in %",
        hours="Employees paid hourly: number of paid hours during the reference month",
        full_time_hours=40 * 52 / 12,
    )
    published = pd.read_csv(data("logib") / "employees.csv", index_col="id")["pay"]
    read = {int(row["id"]): row["amount"] for row in warehouse.sql("FROM a.amounts WHERE model = 'total'")}
    assert [read[key] for key in published.index] == pytest.approx(list(published), abs=0.006)
