"""The pay report's figures, against pandas."""

import numpy as np
import pytest

from tests.dashboard.report.pay.payrolls import audit_of, gap, payroll, sheets, women_in_the_bands

RECIPIENTS = "Variable pay, of those who go"  # a sheet's name is cut short


@pytest.fixture(scope="module", params=[(0, 203), (1, 150)])
def written(request, shared):
    data = payroll(*request.param)
    tables = sheets(audit_of(shared, data, total=True), within="grade", suppress=0)
    return data.assign(total=data["base"] + data["bonus"]), tables


@pytest.mark.parametrize("how", ["mean", "median"])
@pytest.mark.parametrize(
    ("sheet", "column"),
    [("Total pay", "total"), ("Basic pay", "base"), ("Variable pay, of everyone", "bonus")],
)
def test_gaps_of_everyone(written, sheet, column, how):
    data, tables = written
    assert tables[sheet].loc["F", f"{how}_gap_per_cent"] == pytest.approx(gap(data, column, how))


@pytest.mark.parametrize("how", ["mean", "median"])
def test_the_bonus_gap_is_of_those_who_got_one(written, how):
    data, tables = written
    expected = gap(data[data["bonus"] > 0], "bonus", how)
    assert tables[RECIPIENTS].loc["F", f"{how}_gap_per_cent"] == pytest.approx(expected)


def test_the_share_of_each_sex_who_got_a_bonus(written):
    data, tables = written
    expected = 100 * (data["bonus"] > 0).groupby(data["sex"]).mean()
    assert tables[RECIPIENTS]["receiving_per_cent"].to_dict() == pytest.approx(expected.to_dict())


@pytest.mark.parametrize(("pay", "column"), [("total", "total"), ("basic", "base")])
def test_bands_share_out_ties(written, pay, column):
    data, tables = written
    bands = tables[f"Quartile bands of {pay} pay"].loc["F"]
    assert bands.to_numpy() == pytest.approx(women_in_the_bands(data, column))


@pytest.mark.parametrize(
    ("field", "column"), [("pay", "total"), ("basic_pay", "base"), ("variable_pay_of_all", "bonus")]
)
def test_gaps_in_each_category(written, field, column):
    data, tables = written
    expected = {grade: gap(rows, column) for grade, rows in data.groupby("grade")}
    assert tables["Categories of worker"][f"{field}_gap_per_cent"].to_dict() == pytest.approx(expected)


@pytest.fixture(scope="module")
def hourly(shared):
    data = payroll()
    data["hours"] = np.where((data["sex"] == "F") & (data["tenure"] < 10), 900, 1800)
    return data, sheets(audit_of(shared, data, hours="hours"))


def test_pay_is_per_hour(hourly):
    data, tables = hourly
    expected = gap(data.assign(rate=data["base"] / data["hours"]), "rate")
    assert tables["Basic pay per hour"].loc["F", "mean_gap_per_cent"] == pytest.approx(expected)


def test_bonuses_stay_as_they_were_paid(hourly):
    data, tables = hourly
    expected = gap(data[data["bonus"] > 0], "bonus")
    assert tables[RECIPIENTS].loc["F", "mean_gap_per_cent"] == pytest.approx(expected)


def test_weights_count_as_repeated_rows(shared):
    data = payroll()
    data["w"] = 1 + data["tenure"] % 3
    found = sheets(audit_of(shared, data, weight="w"))["Quartile bands of basic pay"].loc["F"]
    repeated = data.loc[data.index.repeat(data["w"])]
    assert found.to_numpy() == pytest.approx(women_in_the_bands(repeated, "base"))


def test_the_bands_are_of_women_and_men_alone(shared):
    data = payroll()
    data.loc[:9, "sex"] = "X"
    data.loc[10:14, "sex"] = None
    found = sheets(audit_of(shared, data))["Quartile bands of basic pay"].loc["F"]
    assert found.to_numpy() == pytest.approx(women_in_the_bands(data[15:], "base"))


def test_one_whose_pay_is_blank_still_counts_for_bonuses(shared):
    data = payroll()
    data.loc[:19, "base"] = None
    found = sheets(audit_of(shared, data))[RECIPIENTS].loc["F", "mean_gap_per_cent"]
    assert found == pytest.approx(gap(data[data["bonus"] > 0], "bonus"))


def test_other_groups_are_each_against_the_reference(shared):
    data = payroll()
    found = sheets(audit_of(shared, data), reference="origin=north")["Basic pay"]["median_gap_per_cent"]
    medians = data.groupby("origin")["base"].median()
    expected = 100 * (1 - medians.drop("north") / medians["north"])
    assert found.dropna().to_dict() == pytest.approx(expected.to_dict())
