import itertools
import math

import numpy as np
import pytest
from scipy import special, stats

from evenhand_warehouse.kinds.queries import skew
from tests.warehouse.kinds.queries.logs import plain_min_skew, plain_ndkl


def one_pool(members, listed):
    return skew.Tops(
        pools=1,
        pool=np.zeros(len(members), int),
        members=np.array(members),
        is_known=np.ones(len(members), bool),
        listed=np.array(listed, int),
    )


def over_every_order(measure, members, places):
    pool = np.repeat(range(len(members)), members).tolist()
    return np.mean([measure(list(top), pool) for top in itertools.permutations(pool, places)])


SMALL_POOLS = [((3, 4), 3), ((1, 2, 3), 6), ((1, 5), 1), ((2, 2, 2, 1), 4), ((4,), 2)]


@pytest.mark.parametrize(("members", "places"), SMALL_POOLS)
def test_ndkl_by_chance_is_the_mean_over_every_order(members, places):
    [found] = skew.ndkl_by_chance(one_pool(members, [0] * places))
    assert found == pytest.approx(over_every_order(plain_ndkl, members, places), abs=1e-12)


@pytest.mark.parametrize(("members", "places"), SMALL_POOLS)
def test_min_skew_by_chance_is_near_the_mean_over_every_order(members, places):
    found = skew.mean_min_skew_by_chance(one_pool(members, [0] * places))
    assert found == pytest.approx(over_every_order(plain_min_skew, members, places), abs=0.006)


def test_ndkl_by_chance_of_a_long_list_is_that_of_scipys_distribution(monkeypatch):
    monkeypatch.setattr(skew, "BATCH_PREFIXES", 100)
    members, places = (5, 95, 200), 250
    length = np.arange(1, places + 1)
    count = np.arange(201)[:, None]
    divergence = sum(
        (
            stats.binom.pmf(count, size, 0.5)
            * stats.binom.pmf(length - count, 300 - size, 0.5)
            / stats.binom.pmf(length, 300, 0.5)
            * special.rel_entr(count / length, size / 300)
        ).sum(axis=0)
        for size in members
    )
    expected = np.average(divergence, weights=1 / np.log2(1 + length))
    assert skew.ndkl_by_chance(one_pool(members, [0] * places))[0] == pytest.approx(expected, abs=1e-6)


def test_a_finite_min_skew_is_the_published_formula():
    assert skew.min_skew(one_pool((10, 10), [0, 0, 0, 1]))[0] == pytest.approx(math.log((1 / 4) / (1 / 2)))


@pytest.mark.parametrize("members", [1, 5, 10, 15, 50])
def test_no_place_is_worse_than_one_and_worse_than_parity(members):
    [with_none] = skew.min_skew(one_pool((members, 100 - members), [1] * 10))
    [with_one] = skew.min_skew(one_pool((members, 100 - members), [0] + [1] * 9))
    assert -math.inf < with_none < min(with_one, 0)
