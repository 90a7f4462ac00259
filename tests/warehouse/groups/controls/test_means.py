import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols, wls

from tests.staff import WOMEN, by_sex, staff

CONTROLS = "grade,tenure,tenure^2"
FORMULA = "C(sex, Treatment('M')) + C(grade) + tenure + I(tenure**2)"
TERM = "C(sex, Treatment('M'))[T.F]"
ENDS = ("", "_low", "_high")


def women(audit, **options):
    return by_sex(audit, CONTROLS, categorical="grade", **options)[0]


def with_limits(row, name):
    return [row[name + end] for end in ENDS]


def of_peer(fit, term=TERM):
    return np.array([fit.params[term], *fit.conf_int().loc[term]])


def peer(outcome):
    return ols(f"{outcome} ~ {FORMULA}", staff()).fit(cov_type="HC3", use_t=True)


def test_the_difference_and_its_limits_are_those_of_statsmodels(staff_audit):
    assert with_limits(women(staff_audit), "adjusted_difference") == pytest.approx(
        of_peer(peer("pay")), rel=1e-3
    )


def test_with_logs_the_ratio_and_its_limits_are_those_of_statsmodels(staff_audit):
    expected = np.exp(of_peer(peer("np.log(pay)")))
    assert with_limits(women(staff_audit, log=True), "adjusted_ratio") == pytest.approx(expected, abs=1e-4)


def test_the_p_value_is_that_of_statsmodels(staff_audit):
    p_value = women(staff_audit, model="fair")["adjusted_ratio_p_value"]
    assert p_value == pytest.approx(peer("fair").pvalues[TERM], abs=1e-3)


def test_the_fit_is_that_of_statsmodels(staff_audit):
    result = by_sex(staff_audit, CONTROLS, categorical="grade", log=True)
    assert result.controls["r_squared"] == pytest.approx(peer("np.log(pay)").rsquared)


def test_the_ratio_is_against_what_the_fit_predicts_for_the_same_people_in_the_reference(staff_audit):
    as_men = peer("pay").predict(staff()[:WOMEN].assign(sex="M"))
    assert women(staff_audit)["adjusted_ratio"] == pytest.approx(
        staff()["pay"][:WOMEN].mean() / as_men.mean()
    )


def test_with_logs_the_difference_is_what_undoing_the_ratio_would_add(staff_audit):
    pay = staff()["pay"][:WOMEN]
    raised = pay / np.exp(peer("np.log(pay)").params[TERM])
    assert women(staff_audit, log=True)["adjusted_difference"] == pytest.approx((pay - raised).mean())


def test_several_groups_are_fitted_together(staff_audit):
    rows = staff_audit.groups("team", reference="team=a", controls="tenure", model="pay")
    expected = ols("pay ~ team + tenure", staff()).fit().params[["team[T.b]", "team[T.c]"]]
    assert [row["adjusted_difference"] for row in rows] == pytest.approx([0, *expected])


def test_the_p_value_allows_for_the_number_of_groups(staff_audit):
    row = staff_audit.groups("team", reference="team=a", controls="tenure", model="pay")[1]
    alone = ols("pay ~ team + tenure", staff()).fit(cov_type="HC3", use_t=True).pvalues["team[T.b]"]
    assert row["adjusted_ratio_p_value"] == pytest.approx(1 - (1 - alone) ** 2, abs=1e-3)


def test_another_amount_can_be_a_control(staff_audit):
    data = staff()
    expected = ols("bonus ~ C(sex, Treatment('M')) + pay", data[data["team"] != "a"]).fit().params[TERM]
    row = by_sex(staff_audit, "pay", model="bonus", where="team=b+c")[0]
    assert row["adjusted_difference"] == pytest.approx(expected)


def test_a_regressions_predictions_take_controls(warehouse):
    audit = warehouse.classify(
        "a", data=staff()[["sex", "grade", "tenure", "pay"]], prediction="pay", task="regression"
    )
    row = audit.groups("sex", reference="sex=M", controls=CONTROLS, categorical="grade")[0]
    assert row["adjusted_difference"] == pytest.approx(peer("pay").params[TERM])


def test_copies_of_each_person_leave_the_interval_as_it_was(warehouse, staff_audit):
    copies = pd.concat([staff()[["sex", "grade", "tenure", "badge", "pay"]]] * 3)
    audit = warehouse.amounts("a", data=copies, amount="pay", person="badge")
    expected = with_limits(women(staff_audit), "adjusted_ratio")
    assert with_limits(women(audit), "adjusted_ratio") == pytest.approx(expected)


def test_rounding_makes_no_gap_where_the_controls_set_the_amount(staff_audit):
    row = by_sex(staff_audit, "grade,tenure", model="by_scale")[0]
    assert (row["adjusted_difference"], row["adjusted_ratio_p_value"]) == (0, 1)


def test_an_exact_fit_of_a_few_people_shows_no_more_than_a_shuffle_would(warehouse):
    data = {"sex": list("FFFMMM"), "tenure": [1, 2, 3, 1, 2, 3.5], "pay": [4, 4, 4, 5, 5, 5]}
    row = by_sex(warehouse.amounts("a", data=data, amount="pay"), "tenure", min_size=1)[0]
    assert row["adjusted_ratio_p_value"] == pytest.approx(2 / 20)


def test_the_unit_of_a_control_is_of_no_account(warehouse, staff_audit):
    data = staff()[["sex", "grade", "pay"]].assign(tenure=staff()["tenure"] * 1e200)
    row = women(warehouse.amounts("a", data=data, amount="pay"))
    assert row["adjusted_ratio_low"] == pytest.approx(women(staff_audit)["adjusted_ratio_low"])


def test_a_collinear_control_is_named(staff_audit):
    assert by_sex(staff_audit, "tenure,months,grade").controls["dropped"] == ["months"]


def test_a_comparison_that_rests_on_one_person_has_no_figure(staff_audit):
    assert "rest on a single person" in by_sex(staff_audit, "desk").findings[-1]


def test_logibs_coefficient(warehouse, data):
    audit = warehouse.amounts("a", data=data("logib") / "employees.csv", amount="pay")
    controls = "education,service,experience,experience^2,level,position"
    row = by_sex(audit, controls, categorical="level,position", log=True)[0]
    assert round(np.log(row["adjusted_ratio"]), 3) == -0.026


def test_the_weighted_survey_has_the_ratio_and_limits_of_statsmodels(warehouse, data):
    survey = pd.read_csv(data("acs") / "nist_acs_national2019.csv", dtype=str)
    survey = survey[survey["AGEP"].astype(int).between(25, 64) & ~survey["INDP_CAT"].isin(["N", "18"])]
    survey = survey[["SEX", "AGEP", "EDU", "INDP_CAT", "PINCP", "PWGTP"]].astype(float).query("PINCP > 0")
    audit = warehouse.amounts("a", data=survey, amount="PINCP", weight="PWGTP")
    row = audit.groups(
        "SEX", reference="SEX=1", controls="EDU,INDP_CAT,AGEP,AGEP^2", categorical="EDU,INDP_CAT", log=True
    )[1]
    formula = "np.log(PINCP) ~ SEX + C(EDU) + C(INDP_CAT) + AGEP + I(AGEP**2)"
    fit = wls(formula, survey, weights=survey["PWGTP"]).fit(cov_type="HC3", use_t=True)
    assert with_limits(row, "adjusted_ratio") == pytest.approx(np.exp(of_peer(fit, "SEX")), abs=2e-4)
