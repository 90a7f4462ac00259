import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import StratifiedTable
from statsmodels.stats.proportion import proportions_ztest

from evenhand_warehouse.statistics import hypergeometric, two_by_two
from evenhand_warehouse.statistics.stratified import Strata
from evenhand_warehouse.statistics.tally import Tally


def tables(count, largest, seed=0):
    """Rows of yeses, size, the other side's yeses and its size."""
    random = np.random.default_rng(seed)
    sizes = random.integers(1, largest, (2, count))
    yeses = random.binomial(sizes, random.uniform(0.1, 0.9, count) * [[0.8], [1]])
    return np.array([yeses[0], sizes[0], yeses[1], sizes[1]]).T


def sides(rows):
    yes, size, other_yes, other_size = np.asarray(rows, float).T
    return Tally.unweighted(size, yes, yes), Tally.unweighted(other_size, other_yes, other_yes)


def square(yes, size, other_yes, other_size):
    return [[yes, size - yes], [other_yes, other_size - other_yes]]


def as_strata(own, other):
    entries = np.arange(len(own.count))
    return Strata.matched(own, other, comparison=0 * entries, stratum=entries, of=1)


@pytest.mark.parametrize("largest", [4, 40, 2500])
def test_the_exact_test_is_scipys(largest):
    rows = tables(60, largest)
    expected = [stats.fisher_exact(square(*row)).pvalue for row in rows]
    assert hypergeometric.fisher(*sides(rows)) == pytest.approx(expected, rel=1e-6, abs=1e-200)


def test_z_is_that_of_statsmodels():
    rows = tables(40, 300)
    expected = [proportions_ztest(row[[0, 2]], row[[1, 3]])[0] for row in rows]
    assert two_by_two.pooled_z(*sides(rows)) == pytest.approx(expected)


def test_z_is_0_where_everyone_has_one_outcome():
    assert two_by_two.pooled_z(*sides([(0, 5, 0, 9), (5, 5, 9, 9)])).tolist() == [0, 0]


def test_the_shortfall_is_the_expected_count_less_the_observed():
    rows = tables(40, 300)
    expected = [stats.contingency.expected_freq(square(*row))[0, 0] - row[0] for row in rows]
    assert two_by_two.shortfall(*sides(rows)) == pytest.approx(expected)


@pytest.mark.parametrize(("count", "largest"), [(1, 200), (5, 100), (400, 4)])
def test_the_common_odds_ratio_and_its_limits_are_those_of_statsmodels(count, largest):
    rows = tables(count, largest)
    peer = StratifiedTable([square(*row) for row in rows])
    ours = np.ravel(two_by_two.common_odds_ratio(as_strata(*sides(rows))))
    assert ours == pytest.approx([peer.oddsratio_pooled, *peer.oddsratio_pooled_confint()])


def test_weights_that_are_all_alike_change_no_limit_of_the_odds_ratio():
    plain = sides(tables(6, 50))
    weighted = [Tally(t.count, 7 * t.total, 7 * t.total, 7 * t.count, 49 * t.count) for t in plain]
    expected = np.ravel(two_by_two.common_odds_ratio(as_strata(*plain)))
    assert np.ravel(two_by_two.common_odds_ratio(as_strata(*weighted))) == pytest.approx(expected)
