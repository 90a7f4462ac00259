"""The spread of totals, against every shuffle, against leaving each cluster out, and against statsmodels."""

from itertools import permutations, product

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import sparse, stats

from evenhand_warehouse.statistics.covariances import (
    Entries,
    Influence,
    inflation_across_cells,
    under_shuffles,
)
from evenhand_warehouse.statistics.dependent_pairs import Precision
from evenhand_warehouse.statistics.intervals import near_mid_p
from evenhand_warehouse.statistics.tally import Tally


def each_row_an_entry(cluster, cell, observed, expected):
    return Entries.taken_whole(np.array(cluster), np.array(cell), observed=observed, expected=expected)


def as_values(entries):
    return sparse.csr_array(np.diag(1 / np.bincount(entries.cell, entries.expected)))


@pytest.fixture
def people():
    """Thirty people in three groups, with different numbers of rows."""
    random = np.random.default_rng(0)
    rows = random.integers(1, 9, 30)
    return each_row_an_entry(np.arange(30), np.arange(30) % 3, random.binomial(rows, 0.4) * 1.0, rows * 1.0)


@pytest.mark.parametrize("seed", range(3))
def test_the_covariance_is_that_over_every_shuffle_inside_pools(seed):
    random = np.random.default_rng(seed)
    pool = np.array([0, 0, 0, 0, 1, 1, 1])
    cell = np.array([0, 1, 2, 2, 0, 0, 1])
    observed = random.random(7)
    expected = (np.bincount(pool, observed) / np.bincount(pool))[pool]
    entries = each_row_an_entry(pool, cell, observed, expected)
    weights = as_values(entries)

    shuffles = product(permutations(cell[:4]), permutations(cell[4:]))
    values = [np.bincount([*first, *second], observed) @ weights for first, second in shuffles]
    spread = under_shuffles(entries, weights, block=pool, fixed_totals=True)
    assert spread.covariance.toarray() == pytest.approx(np.cov(np.transpose(values), bias=True))


def test_groups_that_never_share_a_pool_cannot_vary():
    entries = each_row_an_entry([0, 0, 1, 1], [0, 0, 1, 1], np.array([1.0, 0, 1, 0]), np.full(4, 0.5))
    spread = under_shuffles(entries, as_values(entries), block=entries.cluster, fixed_totals=True)
    assert spread.of_differences(np.array([0]), np.array([1])).tolist() == [0]


def test_the_sandwich_is_that_of_statsmodels():
    random = np.random.default_rng(1)
    cluster = random.integers(12, size=200)
    cell = random.integers(3, size=200)
    observed = random.random(200) + random.random(12)[cluster]
    entries = each_row_an_entry(cluster, cell, observed, np.ones(200))
    spread = Influence.of(entries, as_values(entries), block=cell).spread(few_are_allowed_for=False)
    fit = sm.OLS(observed, np.eye(3)[cell]).fit(
        cov_type="cluster", cov_kwds={"groups": cluster, "use_correction": False}
    )
    assert spread.covariance.toarray() == pytest.approx(fit.cov_params())


def test_the_jackknife_leaves_each_person_out_in_turn(people):
    influence = Influence.of(people, as_values(people), block=people.cell)
    observed = people.observed[people.cell == 0]
    expected = people.expected[people.cell == 0]
    without_each = (observed.sum() - observed) / (expected.sum() - expected)
    clusters = expected.sum() ** 2 / (expected**2).sum()
    variance = (1 - 1 / clusters) * ((without_each - observed.sum() / expected.sum()) ** 2).sum()
    assert influence.spread(few_are_allowed_for=True).apart[0] == pytest.approx(variance)


def test_a_change_among_people_of_one_row_has_the_paired_t_interval():
    before, after = np.random.default_rng(2).random((2, 15))
    sides = [each_row_an_entry(np.arange(15), [0] * 15, values, np.ones(15)) for values in (before, after)]
    earlier, later = (Influence.of(side, as_values(side), block=side.cell) for side in sides)
    low, high = stats.ttest_rel(after, before).confidence_interval()
    margin = later.margin_of_change(earlier, 1, tail=0.025, one_row=np.zeros(1))
    assert margin == pytest.approx([(high - low) / 2])


def test_people_who_fare_alike_in_three_strata_triple_the_variance(people):
    cell = np.concatenate([people.cell * 3 + stratum for stratum in range(3)])
    copies = each_row_an_entry(
        np.tile(people.cluster, 3), cell, np.tile(people.observed, 3), np.tile(people.expected, 3)
    )
    inflation = inflation_across_cells(copies, block=cell % 3, group_of_cell=np.arange(9) // 3)
    assert inflation == pytest.approx(3)


def test_a_rate_with_the_binomial_variance_has_the_usual_limits():
    value, ceiling, variance, freedom = np.array([[0.3], [1], [0.3 * 0.7 / 40], [1e9]])
    usual = near_mid_p(Tally.unweighted(np.array([40.0]), np.array([12.0]), np.array([12.0])))
    limits = Precision(value, ceiling, variance, at=value, freedom=freedom).limits(0.025)
    assert np.ravel(limits) == pytest.approx(np.ravel(usual))


def test_an_amount_has_students_limits():
    value, ceiling, variance, freedom = np.array([[-5], [np.nan], [4], [9]])
    _, low, high = Precision(value, ceiling, variance, at=value, freedom=freedom).limits(0.025)
    assert [low[0], high[0]] == pytest.approx(stats.t.interval(0.95, 9, loc=-5, scale=2))
