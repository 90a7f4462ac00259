"""Amounts that are in several currencies, or for several periods."""

import numpy as np
import pandas as pd
import pytest

from evenhand_warehouse.kinds.amounts import periods
from tests.pipeline.kinds.amounts.stored import notes, salaries

PAY = salaries(200)
IS_HOURLY = np.arange(200) < 60
BASIS = np.where(IS_HOURLY, "Hourly", "Annual")
MIXED = np.where(IS_HOURLY, PAY / 1950, PAY).round(2)
CURRENCIES = np.where(IS_HOURLY, "SEK", "EUR")


def warnings(audit, **question):
    return " ".join(audit.groups(by="sex", **question).warnings)


def clusters(amounts):
    bins = np.floor(np.log(amounts) / periods.BIN).astype(np.int64)
    return periods.two_clusters(*np.unique(bins, return_counts=True))


def test_each_currency_is_counted(payroll):
    assert "SEK in 60 rows, EUR in 140 rows" in notes(payroll({"pay": PAY, "Currency": CURRENCIES}))


@pytest.mark.parametrize("name", ["Currency", "Paid in"])
def test_a_column_of_currencies_is_told_with_every_answer(payroll, name):
    assert "no figure here can be relied on" in warnings(payroll({"pay": PAY, name: CURRENCIES}))


def test_one_currency_at_a_time_needs_no_warning(payroll):
    assert "currenc" not in warnings(payroll({"pay": PAY, "Currency": CURRENCIES}), where="Currency=EUR")


def test_a_currency_that_is_held_alike_leaves_those_figures_standing(payroll):
    audit = payroll({"pay": PAY, "Currency": CURRENCIES})
    assert "Only the figures that hold" in warnings(audit, controls="Currency", log=True)


def test_converted_pay_needs_no_warning(payroll):
    assert "currenc" not in warnings(payroll({"Salary (EUR)": PAY, "Currency": CURRENCIES}))


def test_two_marks_of_one_currency_need_no_warning(payroll):
    assert "currenc" not in warnings(payroll({"pay": PAY, "Currency": ["EUR", "€"] * 100}))


def test_a_pay_basis_is_named_as_the_cause(payroll):
    assert "different periods, going by “Pay basis”" in warnings(payroll({"pay": MIXED, "Pay basis": BASIS}))


def test_a_pay_basis_beside_yearly_figures_needs_no_warning(payroll):
    assert "period" not in warnings(payroll({"pay": np.where(IS_HOURLY, PAY / 3, PAY), "Pay basis": BASIS}))


def test_clusters_are_told_in_a_report(payroll, report_text):
    assert "two clusters" in report_text(payroll({"pay": MIXED}), by="sex")


def test_a_filter_that_keeps_one_cluster_needs_no_warning(payroll):
    audit = payroll({"pay": MIXED, "site": np.where(IS_HOURLY, "shop", "office")})
    assert "period" not in warnings(audit, where="site=office")


def test_bonuses_may_fall_into_clusters(payroll):
    assert "period" not in notes(payroll({"bonus": MIXED}))


@pytest.mark.parametrize(
    ("size", "others", "factor"),
    [(300, 1, 1950), (12, 4, 1950), (300, 90, 12), (300, 30, 1 / 12), (5000, 50, 170)],
)
def test_another_period_is_found(size, others, factor):
    factors = np.where(np.arange(size) < others, factor, 1)
    found = [clusters(salaries(size, seed, spread=0.35) / factors) is not None for seed in range(40)]
    assert np.mean(found) >= 0.9


@pytest.mark.parametrize("size", [10, 50, 1000, 20_000])
@pytest.mark.parametrize("spread", [0.3, 0.7, 1.2])
def test_skewed_pay_is_one_cluster(size, spread):
    assert sum(clusters(salaries(size, seed, spread)) is not None for seed in range(50)) <= 1


def test_part_timers_are_no_cluster():
    assert clusters(salaries(2000, spread=0.15) * np.tile([1, 0.25], 1000)) is None


@pytest.mark.parametrize("year", [2018, 2019])
def test_the_surveys_incomes_are_one_cluster(data, year):
    incomes = pd.read_csv(data("acs") / f"nist_acs_national{year}.csv", usecols=["PINCP"], na_values="N")
    assert clusters(incomes["PINCP"][incomes["PINCP"] > 0].to_numpy()) is None
