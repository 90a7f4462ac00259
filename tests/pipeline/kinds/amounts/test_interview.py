"""What New audit proposes and asks about a payroll."""

import numpy as np
import pandas as pd
import pytest

from tests.interface.test_interviews import Desk, numbers, open_keys
from tests.pipeline.kinds.amounts.stored import amounts, salaries
from tests.spreadsheets import workbook

SHARES = np.tile([1, 1, 0.5], 20)
PAYROLL = pd.DataFrame(
    {
        "Employee ID": [f"E{number}" for number in range(60)],
        "Name": [f"Generated {number}" for number in range(60)],
        "Gender": ["Female", "Male"] * 30,
        "Status": ["Active"] * 58 + ["On leave", "Terminated"],
        "Hire date": pd.date_range("2020-01-01", periods=60).astype(str),
        "Performance score": [1, 2, 3] * 20,
        "Pay grade": [1, 2] * 30,
        "FTE": SHARES,
        "Total pay": salaries(60) * SHARES + 100,
        "Annual salary": salaries(60) * SHARES,
        "Bonus": [500, None, None, 900] * 15,
    }
)
ANSWERS = {"total": "yes", "working_time.Annual salary": "fte:FTE"}


@pytest.fixture
def desk(warehouse):
    return Desk(warehouse)


@pytest.mark.parametrize(
    ("content", "form"),
    [
        (PAYROLL, "amounts"),
        ("sex,pay\nf,£10\nm,£20\n", "amounts"),
        ("Geschlecht;Bruttolohn\nw;3100,50\nm;3300,00\n", "amounts"),
        ("race,salary,interest rate\na,100,4.5%\nb,200,5%\n", "amounts"),
        ("sex,salary,promoted\nf,10,yes\nm,20,no\n", "classify"),
        ("sex,salary,status\nf,10,Hired\nm,20,Rejected\n", "classify"),
        ("sex,salary,prediction\nf,10,1\nm,20,0\n", "classify"),
        ("sex,expected salary,x\nf,10,1\nm,20,0\n", "classify"),
        ("sex,own_rent\nf,1\nm,2\nf,0\n", "classify"),
        ("sex,age,income\nf,20,1000\nm,30,2000\n", "classify"),
        ("sex,salary,exam,promotion\nf,10,yes,yes\nm,20,yes,no\nf,30,no,\n", "funnel"),
        ("source,target,fee\na,b,3\nb,c,4\n", "rank"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "payroll",
)
def test_the_kind_of_audit_is_proposed(desk, content, form):
    assert desk.drop(content).form == form


def test_base_pay_and_bonus_are_proposed(desk):
    assert desk.drop(PAYROLL).values["amount"] == ["Annual salary", "Bonus"]


def test_a_rate_of_interest_is_proposed_as_harmful(desk):
    assert desk.drop("race,salary,APR\na,100,4.5\nb,200,5\n").values["adverse"] is True


def test_only_what_the_file_cannot_tell_is_asked(desk):
    assert open_keys(desk.drop(PAYROLL)) == list(ANSWERS)


def test_those_who_get_each_amount_are_counted(desk):
    assert numbers(desk.drop(PAYROLL, ANSWERS)) == [60, 60, 30, 60]


def test_the_answers_reach_the_audit(desk):
    expected = (PAYROLL["Annual salary"] + PAYROLL["Bonus"].fillna(0)) / SHARES
    assert amounts(desk.build(desk.drop(PAYROLL, ANSWERS))) == pytest.approx(list(expected))


def test_names_are_not_offered_as_groups(desk):
    [groups] = [prompt for prompt in desk.drop(PAYROLL).prompts if prompt.key == "sensitive"]
    assert "Name" not in [reply.value for reply in groups.replies]


def test_a_word_among_amounts_can_be_left_out(desk):
    review = desk.drop("sex,pay\nf,10\nm,20\nf,TBC\nm,35\n", {"word.pay.TBC": "unknown"})
    assert numbers(review) == [4, 3, 1]


def test_zeros_can_be_left_out(desk):
    assert numbers(desk.drop("sex,pay\nf,10\nm,20\nf,0\nm,35\n", {"only_positive": "exclude"})) == [4, 3, 1]


def test_weekly_hours_are_asked_about(desk):
    answers = {"working_time.salary": "hours:hours", "weeks.salary": "52.18"}
    review = desk.drop("sex,salary,hours\nf,20872,40\nm,15654,20\n", answers)
    assert amounts(desk.build(review)) == pytest.approx([10, 15])


def test_attributes_are_found_on_another_sheet(desk):
    content = workbook(
        Pay=PAYROLL[["Employee ID", "Annual salary"]], Staff=PAYROLL[["Employee ID", "Gender"]]
    )
    assert desk.build(desk.drop(content, {"sheet": "Pay"}, "payroll.xlsx")).attributes == ["Gender"]


def test_logibs_workbook_is_audited_as_logib_does(desk, data):
    answers = {
        "sheet": "data_sheet_template",
        "total": "yes",
        "working_time.Basic wage": "fte:Employees paid monthly: Activity rate in %",
        "hourly_paid.Employees paid hourly: number of paid hours during the reference month": "yes",
        "full_time_hours": "173.33",
    }
    content = (data("logib") / "Example_data_sheet_M1.xlsx").read_bytes()
    audit = desk.build(desk.drop(content, answers, "logib.xlsx"))
    means = {row["Gender"]: row["mean"] for row in audit.groups(where="Statistical population=1")}
    assert means["F"] == pytest.approx(6619.33, abs=0.01)
