"""The permutation test, against distributions that are known exactly."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from evenhand_warehouse.statistics import shuffles
from evenhand_warehouse.statistics.shuffles import Units, p_values

MONTE_CARLO = 0.045  # three standard errors of 999 shuffles, at worst


def units_of(block, group, value, expected=1.0):
    block = np.array(block)
    value = np.array(value, float)
    value -= (np.bincount(block, value) / np.bincount(block))[block]
    ones = np.ones(len(block), np.int64)
    return Units.sorted(
        block=block, group=np.array(group, int), value=value, count=ones, expected=expected * ones
    )


def first_places(pools, won):
    """Pools of four groups with one member each. Group 0 wins some, and group 1 the rest."""
    winner = np.repeat(np.arange(pools) >= won, 4)
    group = np.tile(np.arange(4), pools)
    return units_of(np.repeat(np.arange(pools), 4), group, group == winner)


def as_far(distribution, observed):
    counts = np.arange(distribution.support()[1] + 1)
    distance = abs(observed - distribution.mean()) - 1e-9
    return distribution.pmf(counts)[abs(counts - distribution.mean()) >= distance].sum()


@pytest.mark.parametrize("won", [5, 8, 13, 16])
def test_first_places_follow_the_binomial(won):
    exact = as_far(stats.binom(40, 0.25), won)
    assert p_values(first_places(40, won), 4)[0] == pytest.approx(exact, abs=MONTE_CARLO)


@pytest.mark.parametrize("seed", range(3))
def test_skewed_values_follow_every_way_to_choose_the_group(seed):
    values = np.random.default_rng(seed).lognormal(0, 1.5, 12)
    values -= values.mean()
    totals = np.abs([sum(chosen) for chosen in combinations(values, 3)])
    exact = (totals >= abs(values[:3].sum()) - 1e-9).mean()
    found = p_values(units_of([0] * 12, np.arange(12) >= 3, values), 2)
    assert found[0] == pytest.approx(exact, abs=MONTE_CARLO)


@pytest.mark.parametrize("places", [24, 28, 36])
def test_a_large_block_follows_the_hypergeometric(places):
    group = np.arange(1000) >= 100
    selected = np.concatenate([np.arange(100) < places, np.arange(900) < 300 - places])
    exact = as_far(stats.hypergeom(1000, 300, 100), places)
    assert p_values(units_of([0] * 1000, group, selected), 2)[0] == pytest.approx(exact, abs=MONTE_CARLO)


def test_the_blocks_that_there_is_no_work_for_keep_their_variance(monkeypatch):
    monkeypatch.setattr(shuffles, "MAX_WORK", 50_000)
    exact = as_far(stats.binom(4000, 0.25), 1040)
    assert p_values(first_places(4000, 1040), 4)[0] == pytest.approx(exact, abs=MONTE_CARLO)


def test_a_group_that_recurs_more_often_raises_few_false_alarms():
    random = np.random.default_rng(0)
    group = np.arange(200) >= 25
    rows = np.where(group, 4, 40)
    logs = [units_of([0] * 200, group, rows * random.normal(size=200), rows) for _ in range(40)]
    assert sum(p_values(units, 2)[0] < 0.05 for units in logs) <= 5


def test_no_p_is_under_one_in_a_thousand():
    assert p_values(first_places(40, 40), 4)[0] == 0.001


def test_many_groups_get_enough_shuffles_for_one_to_stand_out():
    group = np.tile(np.arange(60), 20)
    assert p_values(units_of(np.repeat(np.arange(20), 60), group, group == 0), 60)[0] * 60 < 0.05


def test_two_groups_are_one_test():
    first, second = p_values(units_of([0] * 500, np.arange(500) % 2, np.arange(500) ** 2 % 7), 2)
    assert first == second


def test_the_order_of_the_units_changes_nothing():
    random = np.random.default_rng(0)
    columns = np.array(
        [random.integers(5, size=60), random.integers(3, size=60), random.integers(4, size=60)]
    )
    assert p_values(units_of(*columns), 3).tolist() == p_values(units_of(*columns[:, ::-1]), 3).tolist()


def test_a_group_with_no_units_has_no_test():
    assert np.isnan(p_values(first_places(10, 3), 5)[4])
