import pytest

from tests.staff import WOMEN, by_sex, for_a_report, staff


def warned(audit, controls):
    return " ".join(by_sex(audit, controls).warnings)


def test_those_in_categories_without_the_reference_are_counted(staff_audit):
    assert "Of 160 people with sex “F”, 43 (27%) are in 3 categories of job" in warned(staff_audit, "job")


def test_those_categories_are_named_largest_first(staff_audit):
    assert "“nurse” (30), “aide” (10), “typist” (3)" in warned(staff_audit, "job")


def test_those_outside_on_any_control_are_counted_once(staff_audit):
    women, men = staff()[:WOMEN], staff()[WOMEN:]
    inside = women["job"].isin(men["job"]) & women["height"].between(men["height"].min(), men["height"].max())
    assert by_sex(staff_audit, "job,height")[0]["outside_reference"] == (~inside).sum()


def test_those_beyond_the_range_of_the_reference_are_warned_of(staff_audit):
    assert "beyond the range of height" in warned(staff_audit, "height")


def test_a_control_that_all_but_gives_the_group_away_is_named(staff_audit):
    assert "locker all but gives away who has sex “F”" in warned(staff_audit, "tenure,locker")


@pytest.mark.parametrize("control", ["salutation", "shoe"])
def test_one_that_wholly_does_leaves_no_figure(staff_audit, control):
    row = by_sex(staff_audit, ["tenure", control])[0]
    assert {row[name] for name in row if name.startswith(("adjusted_ratio", "adjusted_diff"))} == {None}


def test_the_reason_names_it(staff_audit):
    assert "means that salutation gives away who is in the group" in str(by_sex(staff_audit, "salutation"))


def test_a_report_names_no_category_of_a_few(staff_audit):
    warnings = " ".join(for_a_report(staff_audit, "job", private_under=5).warnings)
    assert ("aide" in warnings, "typist" in warnings) == (True, False)


def test_a_report_does_not_count_a_few_lone_members(staff_audit):
    assert "A few categories of job" in " ".join(for_a_report(staff_audit, "job", private_under=5).warnings)


def test_a_report_has_no_figure_that_rests_on_a_few(warehouse):
    data = staff()[["sex", "desk", "pay"]]
    data.loc[:2, "desk"] = "back"
    table = for_a_report(warehouse.amounts("a", data=data, amount="pay"), "desk", private_under=5)
    assert table.rows[0].undefined["adjusted_ratio"].startswith("fewer than 5 on one side")
