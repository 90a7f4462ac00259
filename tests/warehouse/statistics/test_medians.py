import numpy as np
import pytest
from scipy import stats

from evenhand_warehouse.groups.medians import medians_in
from evenhand_warehouse.groups.row_values import RowValues
from evenhand_warehouse.statistics.contrasts import Contrast
from evenhand_warehouse.statistics.families import Family

FIRST, SECOND = np.array([0]), np.array([1])


def medians(*groups, weights=None, person=None):
    values = np.concatenate(groups).astype(float)
    cell = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    weights = np.ones(len(values)) if weights is None else np.asarray(weights, float)
    return medians_in(RowValues(len(groups), cell, values, weights, person))


def by_the_paper(values, level):
    """Hettmansperger and Sheather's interval, in their own terms."""
    ordered, n = np.sort(values), len(values)

    def confidence(d):
        return 1 - 2 * stats.binom.cdf(d - 1, n, 0.5)

    d = max(d for d in range(1, n // 2 + 1) if confidence(d) >= level)
    i = (confidence(d) - level) / (confidence(d) - confidence(d + 1))
    weight = (n - d) * i / (d + (n - 2 * d) * i)
    return (
        weight * ordered[d] + (1 - weight) * ordered[d - 1],
        weight * ordered[n - d - 1] + (1 - weight) * ordered[n - d],
    )


def skewed(size, seed=0):
    return np.random.default_rng(seed).lognormal(0, 1, size)


@pytest.mark.parametrize("seed", range(5))
def test_whole_weights_give_the_median_of_repeated_values(seed):
    random = np.random.default_rng(seed)
    values, weights = random.integers(20, size=8), random.integers(1, 4, size=8)
    assert medians(values, weights=weights).group_values[0] == np.median(np.repeat(values, weights))


@pytest.mark.parametrize("weights", [[0.1, 0.2, 0.3], [0.7, 0.1, 0.8]])
def test_rounding_in_weights_does_not_hide_an_exact_half(weights):
    assert medians([1, 2, 4], weights=weights).group_values[0] == 3


def test_nor_does_a_long_sum_of_them():
    assert medians(np.arange(200_000), weights=np.full(200_000, 0.1)).group_values[0] == 99_999.5


@pytest.mark.parametrize(("size", "level"), [(6, 0.95), (11, 0.95), (20, 0.99), (57, 0.9), (3000, 1 - 1e-9)])
def test_limits_are_hettmansperger_and_sheathers(size, level):
    _, low, high = medians(skewed(size)).limits(FIRST, (1 - level) / 2)
    assert (low[0], high[0]) == pytest.approx(by_the_paper(skewed(size), level))


def test_five_values_rule_nothing_out():
    _, low, high = medians(skewed(5)).estimate()
    assert (low[0], high[0]) == (-np.inf, np.inf)


def test_equal_weights_change_no_limit():
    weighted = medians(skewed(30), weights=np.full(30, 0.3)).estimate()
    assert np.array(weighted) == pytest.approx(np.array(medians(skewed(30)).estimate()))


def test_copies_of_a_person_make_a_median_no_surer():
    once = medians(skewed(40)).estimate()
    copied = medians(np.repeat(skewed(40), 10), person=np.repeat(np.arange(40), 10)).estimate()
    assert np.array(copied) == pytest.approx(np.array(once), rel=0.03)


def test_a_difference_combines_the_limits_by_mover():
    own, other = skewed(25), 2 * skewed(60, seed=1)
    (low, _), (_, high) = by_the_paper(own, 0.95), by_the_paper(other, 0.95)
    margin = np.hypot(np.median(own) - low, high - np.median(other))
    difference = medians(own, other).pair(FIRST, SECOND).difference(0.025)
    assert difference.low[0] == pytest.approx(np.median(own) - np.median(other) - margin)


def test_p_is_the_level_at_which_the_ratio_touches_parity():
    pair = medians(skewed(40), 2 * skewed(60, seed=1)).pair(FIRST, SECOND)
    assert pair.ratio(pair.test()[0] / 2).high[0] == pytest.approx(1)


def test_a_group_is_tested_against_the_median_of_all_the_others():
    groups = [skewed(40), 1.5 * skewed(30, seed=1), 2 * skewed(50, seed=2)]
    of_two = medians(groups[0], np.concatenate(groups[1:])).p_values(1)
    assert medians(*groups).p_values(None)[0] == pytest.approx(of_two[0])


def test_two_medians_of_nothing_do_not_differ():
    contrast = Contrast.of(
        medians([0] * 40 + [5] * 2, [0] * 40 + [9] * 12).pair(FIRST, SECOND), Family(2, all_pairs=False)
    )
    assert (contrast.p_value[0], contrast.significant[0]) == (1, False)


def test_a_gap_is_covered_where_both_medians_could_jump_a_step():
    """Plain MOVER misses a quarter of the time here: each median is barely on its step."""
    random = np.random.default_rng(0)
    trials = 400
    groups = [np.where(random.random(100) < share, 2, 1) for share in (0.501, 0.499) for _ in range(trials)]
    _, low, high = medians(*groups).pair(np.arange(trials), trials + np.arange(trials)).difference(0.025)
    assert np.mean((low <= 1) & (high >= 1)) > 0.93
