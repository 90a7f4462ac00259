import numpy as np
import pytest
from scipy import spatial, stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from evenhand_warehouse.statistics import extremes, families, intervals, significance
from evenhand_warehouse.statistics.divergences import DIVERGENCES
from evenhand_warehouse.statistics.pairs import TwoRates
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
    found = significance.rates_differ(rates(yes[0], sizes[0]), rates(yes[1], sizes[1]))
    assert found == pytest.approx(expected, rel=1e-6, abs=1e-290)


@pytest.mark.parametrize("spread", [0.3, 3])
def test_means_are_tested_by_the_more_cautious_t(spread):
    random = np.random.default_rng(0)
    few, many = random.normal(0.5, spread, 12), random.normal(0, 1, 200)
    expected = max(stats.ttest_ind(few, many, equal_var=equal).pvalue for equal in (True, False))
    assert significance.means_differ(means(few), means(many)) == pytest.approx([expected])
    assert np.ravel(intervals.student(means(few))[1:]) == pytest.approx(
        stats.ttest_1samp(few, 0).confidence_interval()
    )


def test_holm_agrees_with_statsmodels_and_skips_the_untested():
    p_values = np.random.default_rng(0).random(12) ** 3
    found = significance.holm(np.r_[np.nan, p_values])
    assert np.isnan(found[0])
    assert found[1:] == pytest.approx(multipletests(p_values, method="holm")[1])


@pytest.mark.parametrize("groups", [2, 3, 8, 200])
def test_the_level_for_all_pairs_is_the_studentized_ranges(groups):
    critical = stats.studentized_range.ppf(0.95, groups, np.inf) / np.sqrt(2)
    assert families.all_pairs_tail(groups) == pytest.approx(stats.norm.sf(critical), rel=1e-5)


def test_a_ratio_of_large_groups_has_the_textbook_interval():
    expected = confint_proportions_2indep(3000, 10_000, 4200, 12_000, compare="ratio", method="log")
    found = TwoRates(rates([3000], [10_000]), rates([4200], [12_000])).ratio(0.025)[1:]
    assert np.ravel(found) == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize("truth", [[0.3] * 6, [0.01] * 6, [0.002, 0.02, 0.1, 0.5, 0.98, 0.99]])
def test_ratios_to_the_highest_hold_together(truth):
    random, sizes, truth = np.random.default_rng(0), np.array([20, 25, 60, 150, 400, 2000]), np.array(truth)
    ratios, held = truth / truth.max(), 0
    for _ in range(400):
        tally = rates(random.binomial(sizes, truth), sizes)
        low, high = extremes.ratio_to_highest(tally, tally, np.arange(6), families.all_pairs_tail(6))
        held += np.all((low <= ratios) & (ratios <= high))
    assert held >= 0.95 * 400


def test_divergences_agree_with_scipy():
    selected, population = np.array([0.0, 5, 15]), np.array([30.0, 50, 20])
    found = {name: kind.of_counts(selected, population) for name, kind in DIVERGENCES.items()}
    js = spatial.distance.jensenshannon(selected, population) ** 2
    assert found == pytest.approx({"kl": stats.entropy(selected, population), "js": js, "tv": 0.55})
