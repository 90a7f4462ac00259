"""What the pay report hides."""

import pytest

from tests.dashboard.report.pay.payrolls import audit_of, sheets, staff, words

SMALL_EMPLOYER = [("F", "A", 6, 900), ("M", "A", 7, 1000)]
TWO_GRADES = [("F", "A", 10, 900), ("M", "A", 10, 1000), ("F", "B", 20, 1960), ("M", "B", 20, 2000)]


@pytest.fixture(scope="module")
def with_a_third_group(shared):
    return audit_of(shared, staff(*SMALL_EMPLOYER, ("X", "A", 1, 4321)), "third")


def test_a_small_employer_gets_its_gap_though_a_third_group_is_hidden(with_a_third_group):
    assert "of women is 10.0% lower than that of men" in words(with_a_third_group)


def test_a_third_group_of_one_is_hidden(with_a_third_group):
    assert sheets(with_a_third_group)["Basic pay"].loc["X"].filter(regex="mean|median").isna().all()


def test_the_report_says_how_to_see_what_is_hidden(with_a_third_group):
    assert "A private copy, with --suppress 0, has every figure" in words(with_a_third_group)


def test_a_private_copy_hides_nobody(with_a_third_group):
    assert "4,321.00" in words(with_a_third_group, suppress=0)


def test_no_gap_is_given_against_a_hidden_reference(shared):
    audit = audit_of(shared, staff(("F", "A", 30, 900), ("M", "A", 2, 1000)))
    assert "10.0%" not in words(audit)


@pytest.fixture(scope="module")
def one_woman_got_a_bonus(shared):
    return sheets(audit_of(shared, staff(("F", "A", 30, 900, 1), ("M", "A", 30, 1000, 9)), total=True))


@pytest.mark.parametrize("sheet", ["Variable pay, of those who go", "Variable pay, of everyone", "Basic pay"])
def test_no_mean_gives_away_a_lone_bonus(one_woman_got_a_bonus, sheet):
    assert one_woman_got_a_bonus[sheet]["mean"].isna().all()


def test_no_gap_in_variable_pay_rests_on_a_lone_bonus(one_woman_got_a_bonus):
    assert one_woman_got_a_bonus["Variable pay, of everyone"]["mean_gap_per_cent"].isna().all()


def test_the_gap_in_basic_pay_goes_too_if_nobody_else_got_a_bonus(shared):
    audit = audit_of(shared, staff(("F", "A", 30, 900, 1), ("M", "A", 30, 1000)), total=True)
    assert sheets(audit)["Basic pay"].loc["F", ["mean", "mean_gap_per_cent"]].isna().all()


@pytest.fixture(scope="module")
def one_on_leave_got_a_bonus(shared):
    data = staff(("F", "A", 30, 876.54, 9), ("M", "A", 30, 1000, 9), ("F", "A", 1, None, 1))
    return sheets(audit_of(shared, data, total=True))


def test_one_on_leave_costs_no_statutory_gap(one_on_leave_got_a_bonus):
    assert "Hidden" not in " ".join(one_on_leave_got_a_bonus["The UK s figures"]["result"])


def test_that_gap_has_only_the_decimal_that_is_published(one_on_leave_got_a_bonus):
    assert one_on_leave_got_a_bonus["Basic pay"].loc["F", "mean_gap_per_cent"] == pytest.approx(12.3)


@pytest.mark.parametrize("sheet", ["Variable pay, of those who go", "Variable pay, of everyone", "Basic pay"])
def test_no_mean_gives_away_her_bonus(one_on_leave_got_a_bonus, sheet):
    assert one_on_leave_got_a_bonus[sheet]["mean"].isna().all()


def test_the_headline_stays_beside_a_lone_bonus(one_woman_got_a_bonus):
    assert one_woman_got_a_bonus["Total pay"].loc["F", "mean"] == pytest.approx(900 + 700 / 30)


@pytest.fixture(scope="module")
def a_pair_in_one_grade(shared):
    data = staff(*TWO_GRADES, ("F", "C", 1, 5000), ("M", "C", 1, 5010))
    return sheets(audit_of(shared, data), within="grade")["Categories of worker"]


def test_a_small_category_has_neither_gap_nor_mark(a_pair_in_one_grade):
    assert a_pair_in_one_grade.loc["C", ["pay_gap_per_cent", "pay_5_or_more"]].isna().all()


def test_the_next_smallest_covers_it(a_pair_in_one_grade):
    assert a_pair_in_one_grade["pay_gap_per_cent"].dropna().to_dict() == pytest.approx({"B": 2})


def test_the_category_that_covers_keeps_its_mark(a_pair_in_one_grade):
    assert a_pair_in_one_grade.loc["A", "pay_5_or_more"] == 1


def test_many_unlisted_men_are_cover_enough(shared):
    data = staff(*TWO_GRADES, ("F", "C", 1, 5000), ("M", "C", 12, 5010))
    table = sheets(audit_of(shared, data), within="grade")["Categories of worker"]
    assert table["pay_gap_per_cent"].dropna().to_dict() == pytest.approx({"A": 10, "B": 2})


def test_one_person_with_many_rows_is_still_one(shared):
    data = staff(("F", "A", 12, 900), ("M", "A", 12, 1000))
    data["who"] = ["only"] * 12 + [f"m{number}" for number in range(12)]
    assert "900.00" not in words(audit_of(shared, data, person="who"))
