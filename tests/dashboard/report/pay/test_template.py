"""What the pay report says, and what it refuses."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest

from evenhand import EvenhandError
from evenhand_warehouse.tables.shortfalls import PEOPLE_TITLE
from tests.dashboard.report.pay.payrolls import audit_of, gap, payroll, staff, words
from tests.support import app_of

NOT_STATUTORY = "These are not the statutory figures"


@pytest.fixture(scope="module")
def audit(shared):
    return audit_of(shared, payroll(), "whole", total=True)


@pytest.fixture(scope="module")
def in_grades(shared):
    blocks = [
        *[("F", "exactly", 9, 0.95 * 1.1), ("M", "exactly", 9, 1.1)],
        *[("F", "nearly", 9, 950.4), ("M", "nearly", 9, 1000)],
        *[("F", "reversed", 9, 1080), ("M", "reversed", 9, 1000)],
        ("F", "theirs", 9, 3000),
    ]
    return words(shared.amounts("grades", data=staff(*blocks), amount="base"), each="grade")


@pytest.mark.parametrize(
    "row",
    [
        "exactly 9 9 5.0% 5% or more",
        "nearly 9 9 4.96% under 5%",
        "reversed 9 9 −8.0% 5% or more",
        "theirs 9 0 No men",
    ],
)
def test_a_category_is_marked_by_its_gap_before_rounding(in_grades, row):
    assert row in in_grades


def test_the_summary_names_the_marked_categories(in_grades):
    assert re.search(r"in 2 of the 3 categories .*: reversed \(−8.0%\) and exactly \(5.0%\)", in_grades)


def test_the_gap_is_against_men_though_women_are_paid_more(in_grades):
    assert re.search(r"mean pay of women is [\d.]+% higher than that of men", in_grades)


def test_a_column_that_may_be_variable_pay_is_named(in_grades):
    assert "with --variable. The file has “bonus”." in in_grades


def test_a_column_that_may_be_the_category_is_named(audit):
    assert "with --within or in the dashboard's Report dialog. The file has “grade”." in words(audit)


@pytest.mark.parametrize(
    ("asked", "alert"),
    [
        ({"reference": "sex=F"}, NOT_STATUTORY),
        ({"by": "origin", "reference": "origin=east", "within": "grade"}, NOT_STATUTORY),
        ({"by": ["sex", "origin"], "reference": "sex=M,origin=east"}, NOT_STATUTORY),
        ({"where": "grade=A"}, "statutory figures only if that keeps just the workers"),
    ],
)
def test_it_says_when_figures_are_not_the_statutory_ones(audit, asked, alert):
    assert alert in words(audit, **asked)


def test_other_groups_get_no_statutory_list(audit):
    assert "The UK's figures" not in words(audit, reference="origin=east")


def test_repeated_people_are_pointed_out(shared):
    data = payroll(people=200).sort_values("sex")
    data["who"] = [f"p{row // 2}" for row in range(200)]
    assert "100 people have 200 rows" in words(audit_of(shared, data, person="who"))


@pytest.fixture(scope="module")
def coded(shared):
    return audit_of(shared, payroll().replace({"sex": {"M": 1, "F": 2}}), "coded")


def test_codes_need_a_reference(coded):
    with pytest.raises(EvenhandError, match=r"do not say which are which\. Name the men with reference="):
        words(coded)


def test_a_coded_reference_is_taken_for_men_with_a_word(coded):
    assert "only if people with sex “1” are men" in words(coded, reference="sex=1")


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"by": "origin"}, "its sign depends on which"),
        ({"model": "bonus"}, "bonus is variable pay"),
        ({"measure": "median"}, "both means and medians"),
        ({"within": "sex"}, "a category would have only one of them"),
        ({"within": "grade", "each": "origin"}, "Give only one"),
        ({"where": "sex=M"}, "A gap needs two groups"),
        ({"individuals": True}, "Name those with controls="),
        ({"why": True}, "has no place for"),
    ],
)
def test_refusals(audit, asked, cause):
    with pytest.raises(EvenhandError, match=cause):
        words(audit, **asked)


def test_amounts_that_harm_are_not_pay(shared):
    with pytest.raises(EvenhandError, match="of which more is better"):
        words(shared.amounts("rates", data=payroll(), amount="base", adverse=True))


@pytest.fixture(scope="module")
def adjusted(audit):
    return words(audit, within="grade", controls=["grade", "tenure"], log=True)


def test_the_summary_has_the_gap_after_controls(adjusted):
    data = payroll()
    design = np.column_stack([data["sex"] == "F", pd.get_dummies(data["grade"]), data["tenure"]]).astype(
        float
    )
    term = np.linalg.lstsq(design, np.log(data["base"] + data["bonus"]))[0][0]
    assert f"the total pay of women is {100 * (1 - np.exp(term)):.1f}% lower" in adjusted


def test_the_gap_after_controls_follows_the_statutory_figures(adjusted):
    assert adjusted.index("The EU's seven indicators") < adjusted.index("Beyond the statutory figures")


@pytest.mark.parametrize("individuals", [False, True])
def test_people_are_listed_only_when_asked_for(audit, individuals):
    assert (PEOPLE_TITLE in words(audit, controls="tenure", individuals=individuals)) == individuals


def test_too_few_for_controls_cost_no_other_figure(shared):
    audit = audit_of(shared, payroll(people=25))
    assert re.search(
        "mean basic pay of women is .* The gap after controls was not estimated",
        words(audit, controls="tenure"),
    )


def test_a_sex_whose_pay_is_all_unknown_gets_no_share_of_a_band(shared):
    audit = audit_of(shared, staff(("F", "A", 9, None), ("M", "A", 9, 1000)))
    assert "quartile pay band Undefined" in words(audit)


def test_its_command_keeps_the_category(audit):
    command = re.search(r"evenhand report .*?report\.html", words(audit, within="grade"))[0]
    assert "--within" in shlex.split(command)


@pytest.mark.parametrize(("suffix", "start"), [("pdf", b"%PDF"), ("docx", b"PK")])
def test_it_is_written_for_paper(audit, tmp_path, suffix, start):
    path = audit.report(
        template="pay", within="grade", cover={"employer": "A"}, output=tmp_path / f"r.{suffix}"
    )
    assert path.read_bytes().startswith(start)


@pytest.fixture(scope="module")
def post(shared, audit, coded):
    client = app_of(shared._store).server.test_client()
    return lambda query: client.post("/report.html", data=f"template=pay&{query}")


@pytest.mark.parametrize(
    ("query", "column"),
    [
        ("audit=whole&by=origin&reference=origin=east&model=bonus&measure=median&within=origin", "total"),
        ("audit=coded&men=1", "base"),
    ],
)
def test_the_dialog_compares_women_with_men_whatever_the_page_shows(post, query, column):
    data = payroll()
    expected = gap(data.assign(total=data["base"] + data["bonus"]), column)
    assert f"is {expected:.1f}% lower" in post(f"{query}&by_sex=1&each=grade").text


def test_the_dialog_asks_which_code_is_men(post):
    assert "Choose the value of sex that stands for men" in post("audit=coded&by_sex=1").text


def test_the_report_says_which_codes_were_taken_for_whom(post):
    assert (
        "Women are those with sex “1”, and men those with sex “2”" in post("audit=coded&by_sex=1&men=2").text
    )


def test_pay_that_is_named_as_hourly_is_the_uks_figure(warehouse):
    audit = warehouse.amounts("a", data=payroll().rename(columns={"base": "Hourly pay"}), amount="Hourly pay")
    assert "only if the file's amounts are hourly" not in words(audit)
