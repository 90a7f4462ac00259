import numpy as np
import pytest
from scipy import spatial, stats
from statsmodels.stats.contingency_tables import StratifiedTable
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from evenhand_warehouse.statistics import extremes, families, homogeneity, intervals, prefixes, significance
from evenhand_warehouse.statistics.divergences import DIVERGENCES
from evenhand_warehouse.statistics.estimator import Rates
from evenhand_warehouse.statistics.pairs import TwoRates
from evenhand_warehouse.statistics.stratified import Strata
from evenhand_warehouse.statistics.tally import Tally


def rates(yes, sizes):
    return Tally.unweighted(np.array(sizes, float), np.array(yes, float), np.array(yes, float))


def means(*samples):
    return Tally.unweighted(*(np.array([(sample**power).sum() for sample in samples]) for power in (0, 1, 2)))


def test_wilson_agrees_with_statsmodels():
    yes, sizes = np.array([0, 1, 5, 20, 805]), np.array([9, 1, 152, 20, 1795])
    expected = proportion_confint(yes, sizes, method="wilson")
    assert np.array(intervals.wilson(rates(yes, sizes))[1:]) == pytest.approx(np.array(expected))


@pytest.mark.parametrize("scale", [5, 60, 3000, 400_000])
def test_fisher_agrees_with_scipy(scale):
    random = np.random.default_rng(scale)
    sizes = random.integers(1, scale, (2, 25))
    yes = random.binomial(sizes, np.clip(random.random(25) + random.normal(0, 2 / scale**0.5, (2, 25)), 0, 1))
    expected = [stats.fisher_exact([y, n - y]).pvalue for y, n in zip(yes.T, sizes.T, strict=True)]
    figures = significance.rates_differ(rates(yes[0], sizes[0]), rates(yes[1], sizes[1]))
    assert figures == pytest.approx(expected, rel=1e-6, abs=1e-290)


@pytest.mark.parametrize("spread", [0.3, 3])
def test_means_are_tested_by_the_more_cautious_t(spread):
    random = np.random.default_rng(0)
    few, many = random.normal(0.5, spread, 12), random.normal(0, 1, 200)
    expected = max(stats.ttest_ind(few, many, equal_var=equal).pvalue for equal in (True, False))
    assert significance.means_differ(means(few), means(many)) == pytest.approx([expected])


def test_the_interval_of_a_mean_agrees_with_scipy():
    values = np.random.default_rng(0).normal(0.5, 3, 12)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert np.ravel(intervals.student(means(values))[1:]) == pytest.approx(expected)


def test_clopper_and_pearsons_limits_agree_with_statsmodels():
    expected = proportion_confint([0, 5, 20], [9, 152, 20], method="beta")
    limits = intervals.clopper_pearson(rates([0, 5, 20], [9, 152, 20]))[1:]
    assert np.array(limits) == pytest.approx(np.array(expected))


@pytest.mark.parametrize("yeses", [0, 3, 12])
def test_mid_p_agrees_with_scipys_hypergeometric(yeses):
    chance = stats.hypergeom(52, yeses + 20, 12)
    expected = 2 * min(chance.cdf(yeses - 1), chance.sf(yeses)) + chance.pmf(yeses)
    assert TwoRates(rates([yeses], [12]), rates([20], [40])).test() == pytest.approx([expected])


def test_a_band_of_prefixes_is_scipys_hypergeometric_interval():
    lengths = np.arange(1, 90)
    expected = stats.hypergeom(90, 25, lengths).interval(0.98)
    np.testing.assert_array_equal(prefixes.band(90, 25, lengths, 0.01), expected)


@pytest.fixture
def three_strata():
    """One comparison, and its tables as statsmodels takes them."""
    yeses = np.array([[300, 520, 410], [350, 500, 480]])
    sizes = np.array([[1000, 1200, 900], [1000, 1100, 900]])
    sides = rates(yeses[0], sizes[0]), rates(yeses[1], sizes[1])
    strata = Strata.matched(*sides, comparison=np.zeros(3, int), stratum=np.arange(3), of=1)
    return strata, StratifiedTable(np.stack([yeses, sizes - yeses], axis=1))


def test_the_stratified_test_agrees_with_statsmodels(three_strata):
    strata, tables = three_strata
    assert strata.rates_p() == pytest.approx([tables.test_null_odds(correction=False).pvalue])


def test_homogeneity_in_large_strata_is_close_to_breslow_and_days(three_strata):
    strata, tables = three_strata
    assert homogeneity.of_rates(strata).p_value == pytest.approx([tables.test_equal_odds().pvalue], rel=0.02)


def test_holm_leaves_a_test_that_was_not_made_undefined():
    assert np.isnan(significance.holm(np.array([np.nan, 0.01]))[0])


def test_holm_agrees_with_statsmodels_on_the_tests_that_were_made():
    p_values = np.random.default_rng(0).random(12) ** 3
    figures = significance.holm(np.r_[np.nan, p_values])
    assert figures[1:] == pytest.approx(multipletests(p_values, method="holm")[1])


@pytest.mark.parametrize("groups", [2, 3, 8, 200])
def test_the_level_for_all_pairs_is_the_studentized_ranges(groups):
    critical = stats.studentized_range.ppf(0.95, groups, np.inf) / np.sqrt(2)
    assert families.all_pairs_tail(groups) == pytest.approx(stats.norm.sf(critical), rel=1e-5)


def test_a_ratio_of_large_groups_has_the_textbook_interval():
    expected = confint_proportions_2indep(3000, 10_000, 4200, 12_000, compare="ratio", method="log")
    figures = TwoRates(rates([3000], [10_000]), rates([4200], [12_000])).ratio(0.025)[1:]
    assert np.ravel(figures) == pytest.approx(expected, abs=5e-4)


@pytest.mark.slow
@pytest.mark.parametrize("truth", [[0.3] * 6, [0.01] * 6, [0.002, 0.02, 0.1, 0.5, 0.98, 0.99]])
def test_ratios_to_the_highest_hold_together(truth):
    random = np.random.default_rng(0)
    sizes = np.array([20, 25, 60, 150, 400, 2000])
    ratios = np.array(truth) / max(truth)
    held = 0
    for _ in range(400):
        tally = rates(random.binomial(sizes, truth), sizes)
        low, high = extremes.ratio_to_highest(Rates(tally), np.arange(6), families.all_pairs_tail(6))
        held += np.all((low <= ratios) & (ratios <= high))
    assert held >= 0.95 * 400


def test_the_largest_gap_of_two_groups_is_their_one_difference():
    expected = TwoRates(rates([60], [100]), rates([30], [90])).difference(0.025)
    assert extremes.largest_gap(Rates(rates([60, 30], [100, 90])), np.arange(2)) == pytest.approx(
        np.ravel(expected)
    )


def test_divergences_agree_with_scipy():
    selected, population = np.array([0.0, 5, 15]), np.array([30.0, 50, 20])
    figures = {name: kind.of_counts(selected, population) for name, kind in DIVERGENCES.items()}
    js = spatial.distance.jensenshannon(selected, population) ** 2
    assert figures == pytest.approx({"kl": stats.entropy(selected, population), "js": js, "tv": 0.55})
