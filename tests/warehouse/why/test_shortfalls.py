"""The people furthest from what the controls predict."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from tests.warehouse.why.payroll import ASKED, payroll

STAFF = payroll()
AS_MEN = STAFF.assign(sex="m")


def listed(audit, **options):
    return (
        audit.explain(**ASKED | options, individuals=True).tables["individuals"].to_pandas().set_index("id")
    )


@pytest.fixture(scope="module")
def audit(paid):
    return paid(STAFF)


def test_the_list_is_of_all_below_the_references_terms_the_furthest_first(audit):
    shortfall = smf.ols("pay ~ sex + job + tenure", STAFF).fit().predict(AS_MEN) - STAFF.pay
    expected = shortfall.set_axis(STAFF.id).sort_values(ascending=False)
    assert list(listed(audit).index) == list(expected[expected > 0].index)


def test_a_prediction_from_logs_is_smeared(audit):
    fit = smf.ols("np.log(pay) ~ sex + job + tenure", STAFF).fit()
    expected = np.exp(fit.predict(AS_MEN)).set_axis(STAFF.id) * np.exp(fit.resid[STAFF.sex == "m"]).mean()
    rows = listed(audit, log=True)
    assert list(rows.predicted) == pytest.approx(list(expected[rows.index]))


def test_peers_are_the_references_others_in_the_same_job(audit):
    men = STAFF[STAFF.sex == "m"].job.value_counts()
    rows = listed(audit)
    assert list(rows.reference_peers) == list(rows.job.map(men).fillna(0) - (rows.group == "sex=m"))


def test_where_higher_is_worse_those_above_are_listed(paid):
    rows = listed(paid(STAFF, adverse=True))
    assert list(rows.shortfall) == pytest.approx(list((rows.actual - rows.predicted).abs()))


def test_ids_stay_with_their_amounts_when_rows_are_left_out(paid):
    rows = listed(paid(STAFF.assign(tenure=STAFF.tenure.mask(STAFF.index % 5 == 0))), where="job=job 2+job 3")
    assert list(rows.actual) == list(STAFF.set_index("id").pay[rows.index])


@pytest.mark.parametrize("rows_each", [1, 2])
def test_someone_alone_in_a_job_is_counted_and_not_listed(paid, rows_each):
    alone = pd.DataFrame(
        {"id": "chief", "sex": "f", "job": "chief", "tenure": 9.0, "pay": [9e4, 8e4][:rows_each]}
    )
    audit = paid(pd.concat([STAFF, alone]).rename(columns={"id": "who"}), person="who")
    rows = audit.explain(**ASKED, individuals=True).tables["individuals"]
    is_counted = any(f"no prediction for {rows_each} " in note for note in rows.warnings)
    assert (is_counted, [row for row in rows if row["job"] == "chief"]) == (True, [])


def test_the_list_is_said_to_be_no_finding(audit):
    assert "not a finding about anyone" in str(audit.explain(**ASKED))


def test_someone_with_several_rows_is_listed_once(paid):
    months = payroll(people=100).rename(columns={"id": "who"}).loc[np.repeat(np.arange(100), 12)]
    explained = paid(months.reset_index(drop=True), person="who").explain(**ASKED)
    assert explained.tables["individuals"].to_pandas()["person"].nunique() == 20
