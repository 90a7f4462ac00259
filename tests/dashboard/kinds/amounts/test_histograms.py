"""Histograms of amounts, against numpy's, and what they keep from a viewer."""

import numpy as np
import pytest

from evenhand_dashboard.kinds.amounts.histograms import Histograms
from evenhand_warehouse.groups.row_values import RowValues


def counted(*groups, weight=None, person=None, fewest=1):
    cell = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    value = np.concatenate(groups).astype(float)
    values = RowValues(len(groups), cell, value, np.ones(len(cell)) if weight is None else weight, person)
    return Histograms.of(values, np.array([len(group) >= 20 for group in groups]), fewest=fewest)


def pay(seed, size=300):
    return np.random.default_rng(seed).lognormal(10, 0.5, size)


@pytest.mark.parametrize("seed", range(5))
def test_shares_are_numpys(seed):
    first, second, weight = pay(seed), pay(seed + 9) - 30_000, pay(seed + 20, 600)
    found = counted(first, second, weight=weight)
    expected, _ = np.histogram(second, [-np.inf, *found.edges, np.inf], weights=weight[300:])
    assert found.shares[1] == pytest.approx(expected / expected.sum())


def test_outliers_do_not_stretch_the_axis():
    assert counted([*pay(0), *[1e9] * 9]).edges[-1] < 200_000


def test_a_large_group_far_above_the_others_is_on_the_axis():
    assert counted(pay(0, 5000), np.full(20, 500_000)).edges[-1] > 500_000


def test_many_zeros_stand_apart():
    found = counted([*[0] * 700, *pay(0)])
    assert (found.zeros[0], found.shares[0].sum()) == pytest.approx((0.7, 0.3))


@pytest.mark.parametrize("amount", [0, 0.3, -5, 1e12])
def test_one_amount_for_all_has_one_bar(amount):
    assert sorted(counted([amount] * 30).shares[0])[-1] == 1


@pytest.mark.parametrize("seed", range(5))
def test_for_a_viewer_no_bar_is_of_fewer_than_five(seed):
    sizes = np.array([[303], [24], [7]])
    people = counted(*(pay(seed, size) for size in sizes.ravel()), fewest=5).shares * sizes
    assert people[people > 0].min() > 4.999


def test_for_a_viewer_no_bar_is_of_the_rows_of_one_person():
    found = counted(np.repeat(pay(0, 43), 12), person=np.repeat(np.arange(43), 12), fewest=5)
    assert found.shares[found.shares > 0].min() * 43 > 4.999


@pytest.mark.parametrize("few", [[1, 2, 3, 4], [*[0] * 50, 9_000]])
def test_for_a_viewer_a_group_with_the_amounts_of_a_few_is_withheld(few):
    found = counted(pay(0), few, fewest=5)
    assert (found.withheld.tolist(), found.shares[1].sum()) == ([False, True], 0)
