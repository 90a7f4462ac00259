import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

import evenhand

BANDS = ["lower", "lower_middle", "upper_middle", "upper"]


def women(audit, **options):
    return audit.groups("sex", reference="sex=M", **options)[0]


def in_each_band(pay):
    """Deals out four places for each row in order, and shares them evenly among those who are tied."""
    places = pd.DataFrame({"pay": np.sort(np.repeat(pay, 4)), "band": np.repeat(BANDS, len(pay))})
    return pd.crosstab(places["pay"], places["band"], normalize="index").loc[pay]


def robust_error(amounts, weights):
    return sm.WLS(np.asarray(amounts), np.ones(len(amounts)), np.asarray(weights)).fit(cov_type="HC3").bse[0]


def test_a_median_is_numpys(plain, staff):
    assert women(plain)["median"] == staff.query("sex == 'F'")["pay"].median()


def test_a_weighted_median_is_that_of_repeated_rows(weighted, staff):
    rows = staff.query("sex == 'F'")
    assert women(weighted)["median"] == np.median(np.repeat(rows["pay"], rows["w"].astype(int)))


def test_the_summary_has_everyones_median(plain, staff):
    assert plain.groups("sex").summary["median"] == staff["pay"].median()


def test_the_ratio_is_of_medians_if_they_are_tested(plain, staff):
    medians = staff.groupby("sex")["pay"].median()
    assert women(plain, measure="median")["ratio"] == pytest.approx(medians["F"] / medians["M"])


def test_so_is_the_gap(plain, staff):
    gap = plain.groups("sex,grade", measure="median").summary["gap"]
    assert gap == np.ptp(staff.groupby(["sex", "grade"])["pay"].median())


@pytest.mark.parametrize(
    ("verb", "options"),
    [
        ("groups", {"by": "sex", "within": "grade"}),
        ("groups", {"by": "sex", "controls": "grade"}),
        ("explain", {"by": "sex", "controls": "grade"}),
        ("scan", {}),
    ],
)
def test_what_needs_totals_refuses_a_median(plain, verb, options):
    with pytest.raises(evenhand.EvenhandError, match="a median cannot be"):
        getattr(plain, verb)(measure="median", **options)


def test_a_rule_against_another_amount_goes_by_medians(plain, staff):
    verdict = plain.check(by="sex", model="pay", base="bonus", require="median>=@base")[0]
    rows = staff.query("sex == 'F'")
    assert verdict["value"] == rows["pay"].median() - rows["bonus"].median()


@pytest.mark.parametrize("band", BANDS)
def test_ties_are_shared_between_bands(plain, staff, band):
    shares = in_each_band(staff["pay"].to_numpy())[band].to_numpy()
    assert women(plain)[f"in_{band}_quartile"] == pytest.approx(shares[staff["sex"] == "F"].mean())


@pytest.mark.parametrize("band", BANDS)
def test_a_share_of_a_band_goes_by_weights(weighted, staff, band):
    rows = staff.loc[staff.index.repeat(staff["w"].astype(int))]
    shares = in_each_band(rows["pay"].to_numpy())[band].to_numpy()
    expected = shares[rows["sex"] == "F"].sum() / shares.sum()
    assert women(weighted)[f"share_of_{band}_quartile"] == pytest.approx(expected)


def test_bands_are_of_those_whom_the_filter_keeps(plain):
    (everyone,) = plain.groups("grade", where="grade=4")
    assert [everyone[f"in_{band}_quartile"] for band in BANDS] == pytest.approx([0.25] * 4)


def test_a_share_of_a_band_has_wilsons_interval(plain, staff):
    row = women(plain)
    size = len(staff) / 4
    limits = proportion_confint(row["share_of_upper_quartile"] * size, size, method="wilson")
    assert (row["share_of_upper_quartile_low"], row["share_of_upper_quartile_high"]) == pytest.approx(limits)


def test_its_test_is_fishers_for_one_of_four_bands(warehouse):
    sexes = ["F"] * 50 + ["M"] * 25 + ["F"] * 7 + ["M"] * 18
    audit = warehouse.amounts("a", data=pd.DataFrame({"sex": sexes, "pay": np.arange(100.0)}), amount="pay")
    expected = 4 * stats.fisher_exact([[7, 50], [18, 25]]).pvalue
    assert women(audit)["share_of_upper_quartile_p_adjusted"] == pytest.approx(expected)


def test_a_variable_amount_has_figures_of_those_who_receive_it(plain, staff):
    bonus = staff.query("sex == 'F'")["bonus"]
    received = bonus[bonus > 0]
    row = women(plain, model="bonus")
    expected = [len(received) / len(bonus), received.mean(), received.median()]
    assert [row["receiving"], row["mean_received"], row["median_received"]] == pytest.approx(expected)


def test_amounts_of_both_sorts_can_be_compared(plain):
    assert [row["model"] for row in plain.compare(by="sex")] == ["pay", "bonus"]


def test_a_weighted_mean_has_the_robust_error(weighted, staff):
    """Kish's size would give less, since the weights rise with pay."""
    rows = staff.query("sex == 'F'")
    row = women(weighted)
    error = (row["mean_high"] - row["mean"]) / 1.96
    assert error == pytest.approx(robust_error(rows["pay"], rows["w"]), rel=0.03)


@pytest.fixture(scope="module")
def survey(data, of_amounts):
    rows = pd.read_csv(data("acs") / "nist_acs_national2019.csv", dtype=str)
    rows = rows[rows["AGEP"].astype(int).between(25, 64) & ~rows["INDP_CAT"].isin(["N", "18"])]
    rows = rows[["SEX", "PINCP", "PWGTP"]].astype(float).query("PINCP > 0")
    audit = of_amounts.amounts("acs", data=rows.astype({"SEX": int}), amount="PINCP", weight="PWGTP")
    terms = sm.add_constant((rows["SEX"] == 2).astype(float))
    fit = sm.WLS(rows["PINCP"], terms, weights=rows["PWGTP"]).fit(cov_type="HC3")
    return audit.groups("SEX", reference="SEX=1")[1], fit


def test_the_surveys_gap_is_statsmodels(survey):
    row, fit = survey
    assert row["difference"] == pytest.approx(fit.params["SEX"])


def test_so_is_its_error(survey):
    row, fit = survey
    assert (row["difference_high"] - row["difference"]) / 1.96 == pytest.approx(fit.bse["SEX"], rel=0.02)
