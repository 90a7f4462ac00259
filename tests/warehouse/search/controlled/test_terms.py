"""A term's evidence, against a regression that is fitted with it."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from tests.segregated import CONTROLS, audit_of_pay, audit_of_promotions, staff


def row_of(search, **values):
    wanted = {"sex": None, "age": None} | values
    [row] = [row for row in search if all(row.get(name) == value for name, value in wanted.items())]
    return row


def every_group(audit, **options):
    return audit.scan("sex,age", controls=CONTROLS, limit=100, **options)


@pytest.fixture
def data():
    data = staff(seed=1)
    return data.assign(older_woman=1.0 * ((data["sex"] == "F") & (data["age"] == "older")))


@pytest.mark.parametrize("seed", range(3))
def test_a_gap_is_the_coefficient_of_a_weighted_fit(warehouse, seed):
    data = staff(seed=seed, of_older_women=-0.05)
    row = row_of(every_group(audit_of_pay(warehouse, data, weight="w")), sex="F", age="older")
    data["g"] = 1.0 * ((data["sex"] == "F") & (data["age"] == "older"))
    fit = smf.wls("pay ~ g + job + tenure", data, weights=data["w"]).fit()
    assert row["adjusted_difference"] == pytest.approx(fit.params["g"])


def test_with_logs_it_is_the_exponential(warehouse, data):
    row = row_of(every_group(audit_of_pay(warehouse, data), log=True), sex="F", age="older")
    fit = smf.ols("np.log(pay) ~ older_woman + job + tenure", data).fit()
    assert row["adjusted_ratio"] == pytest.approx(np.exp(fit.params["older_woman"]))


def test_the_gap_from_the_others_alike_has_a_term_for_the_context(warehouse, data):
    row = row_of(every_group(audit_of_pay(warehouse, data)), sex="F", age="older")
    fit = smf.ols("pay ~ older_woman + age + job + tenure", data).fit()
    assert row["alike_adjusted_difference"] == pytest.approx(fit.params["older_woman"])


def test_the_others_alike_leave_out_those_whose_sensitive_value_is_missing(warehouse, data):
    data.loc[data.index[data["sex"] == "M"][:60], "sex"] = None
    row = row_of(every_group(audit_of_pay(warehouse, data)), sex="F", age="older")
    data["context"] = 1.0 * ((data["age"] == "older") & data["sex"].notna())
    fit = smf.ols("pay ~ older_woman + context + job + tenure", data).fit()
    assert row["alike_adjusted_difference"] == pytest.approx(fit.params["older_woman"])


def test_z_is_by_the_residuals_own_spread_where_that_is_the_larger(warehouse, data):
    data["pay"] += 9_000 * data["older_woman"] * np.random.default_rng(0).normal(size=len(data))
    row = row_of(every_group(audit_of_pay(warehouse, data)), sex="F", age="older")
    fit = smf.ols("pay ~ job + tenure", data).fit()
    term = smf.ols("older_woman ~ job + tenure", data).fit().resid
    variance = np.sum(term**2 * fit.resid**2 / (1 - fit.get_influence().hat_matrix_diag))
    assert row["z"] == pytest.approx(term @ fit.resid / np.sqrt(variance))


def test_the_z_of_a_rate_is_close_to_that_of_the_score_test(warehouse):
    data = staff(2_000, of_women=-0.04)
    row = row_of(every_group(audit_of_promotions(warehouse, data)), sex="F")
    fit = smf.glm("promoted ~ job + tenure", data, family=sm.families.Binomial()).fit()
    [chi_square], *_ = fit.score_test(exog_extra=1.0 * (data[["sex"]] == "F").to_numpy())
    assert row["z"] == pytest.approx(-np.sqrt(chi_square), rel=0.03)


def test_the_gap_in_a_rate_is_close_to_the_fitted_one(warehouse):
    data = staff(2_000, of_women=-0.06)
    row = row_of(every_group(audit_of_promotions(warehouse, data)), sex="F")
    fit = smf.glm("promoted ~ sex + job + tenure", data, family=sm.families.Binomial()).fit()
    women = data[data["sex"] == "F"]
    expected = fit.predict(women.assign(sex="M")).mean()
    assert row["adjusted_difference"] == pytest.approx(women["promoted"].mean() - expected, abs=0.01)


def test_copies_of_a_person_prove_no_more_than_the_person(warehouse, data):
    once = row_of(every_group(audit_of_pay(warehouse, data)), sex="F", age="older")
    copies = pd.concat([data.assign(who=data.index)] * 4)
    repeated = row_of(every_group(audit_of_pay(warehouse, copies, person="who")), sex="F", age="older")
    assert repeated["z"] == pytest.approx(once["z"], rel=0.1)
