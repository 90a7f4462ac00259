"""Each group's gap from the reference, across runs."""

import pytest

import evenhand
from tests.segregated import CONTROLS, audit_of_pay, audit_of_promotions, staff

ADJUSTED = {"controls": CONTROLS, "log": True}


@pytest.fixture(scope="module")
def years(tmp_path_factory):
    """Everyone gets a rise in the second, and a gap opens in the third."""
    warehouse = evenhand.open(tmp_path_factory.mktemp("years"))
    for seed, (rise, gap) in enumerate([(1, 0), (1.2, 0), (1.2, -0.06)]):
        data = staff(seed=seed, of_women=gap)
        audit_of_pay(warehouse, data.assign(pay=rise * data["pay"]))
    return warehouse


def of_women(history, field):
    return [row[field] for row in history if row["sex"] == "F"]


@pytest.mark.parametrize("field", ["ratio", "difference_low", "adjusted_ratio", "adjusted_ratio_high"])
def test_each_runs_gap_is_that_of_its_group_table(years, field):
    tables = [years[f"a@{run}"].groups(**ADJUSTED) for run in (1, 2, 3)]
    expected = [of_women(table, field)[0] for table in tables]
    assert of_women(years["a"].history(**ADJUSTED), field) == pytest.approx(expected)


def test_a_rise_for_everyone_changes_no_gap_and_a_new_gap_does(years):
    _, *changes = of_women(years["a"].history(**ADJUSTED), "adjusted_ratio_change_p_adjusted")
    assert [p < 0.05 for p in changes] == [False, True]


def test_a_change_after_controls_has_a_sentence(years):
    assert "on the mean pay, the ratio after controls went from" in str(years["a"].history(**ADJUSTED))


def test_a_named_reference_is_used(years):
    assert {row["compared_with"] for row in years["a"].history(reference="sex=F")} == {None, "sex=F"}


def test_the_reference_stays_the_same_when_another_group_was_best_off(warehouse):
    audit_of_pay(warehouse, staff(of_women=0.6))
    assert of_women(audit_of_pay(warehouse, staff()).history(), "ratio")[0] > 1


def test_a_run_that_lacks_a_control_keeps_its_unadjusted_gap(warehouse):
    audit_of_pay(warehouse, staff().drop(columns="tenure"))
    first = next(row for row in audit_of_pay(warehouse, staff()).history(**ADJUSTED) if row["sex"] == "F")
    assert (first["ratio"] is None, first["adjusted_ratio"] is None) == (False, True)


def test_decisions_have_gaps_only_when_they_are_asked_for(warehouse):
    audit = audit_of_promotions(warehouse, staff())
    assert ("ratio" in audit.history()[0], "adjusted_ratio" in audit.history(controls=CONTROLS)[0]) == (
        False,
        True,
    )
