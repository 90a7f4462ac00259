import numpy as np
import pytest

from tests.staff import by_sex, for_a_report, staff


def test_everyone_is_in_the_fit_or_counted_under_one_reason(staff_audit):
    controls = by_sex(staff_audit, "rating,score", model="bonus", log=True).controls
    assert controls["size"] + sum(each["size"] for each in controls["left_out"]) == len(staff())


def test_each_row_says_how_many_of_it_are_in_the_fit(staff_audit):
    assert [row["adjusted_size"] for row in by_sex(staff_audit, "rating")] == [120, 234]


def test_an_uneven_loss_is_given_by_group(staff_audit):
    [warning] = by_sex(staff_audit, "rating").warnings
    assert "40 of 160 (25%) with sex “F”, 6 of 240 (2.5%) with sex “M”" in warning


def test_an_even_loss_is_only_counted(staff_audit):
    warnings = by_sex(staff_audit, "tenure", model="bonus", log=True).warnings
    assert warnings[-1].endswith("leave out 80 people, because their amount is 0, which has no log.")


def test_the_gap_among_the_same_people_is_given_without_controls(staff_audit):
    means = staff().dropna(subset="rating").groupby("sex")["pay"].mean()
    assert by_sex(staff_audit, "rating")[0]["same_people_difference"] == pytest.approx(
        means["F"] - means["M"]
    )


def test_with_logs_it_is_of_geometric_means(staff_audit):
    kept = staff().dropna(subset="rating")
    logs = np.log(kept["pay"]).groupby(kept["sex"]).mean()
    row = by_sex(staff_audit, "rating", log=True)[0]
    assert row["same_people_ratio"] == pytest.approx(np.exp(logs["F"] - logs["M"]))


def test_a_report_does_not_count_a_few_who_are_left_out(staff_audit):
    controlled = for_a_report(staff_audit, "score", private_under=5).controlled
    assert controlled.rests_on == "all but a few of 400 people"


def test_a_report_still_says_that_some_are(staff_audit):
    assert "leave out a few people" in " ".join(for_a_report(staff_audit, "score", private_under=5).warnings)


def test_a_report_does_not_give_a_few_by_group(staff_audit):
    assert "6 of 240" not in " ".join(for_a_report(staff_audit, "rating", private_under=10).warnings)
