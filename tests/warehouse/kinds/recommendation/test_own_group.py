"""The interval and the test of the own-group excess."""

import numpy as np
import pytest
from scipy import sparse, stats

from evenhand_warehouse.kinds.recommendation.own_group import Mixing

SIZE = 300


def choices(random, appeal, count):
    """An array in which everyone has chosen `count` others, the appealing more often."""
    keys = random.exponential(size=(SIZE, SIZE)) / appeal
    np.fill_diagonal(keys, np.inf)
    return sparse.csr_array((keys <= np.sort(keys)[:, [count - 1]]).astype(float))


def figures_of(groups, friends, suggestions):
    mixing = Mixing.of(groups, kept=np.ones(SIZE, bool), friends=friends, suggestions=suggestions)
    return mixing.by_group(2, min_size=20)


@pytest.mark.parametrize("minority", [0.5, 0.12])
def test_a_few_people_who_are_suggested_to_all_raise_few_false_alarms(minority):
    random = np.random.default_rng(0)
    friends = choices(random, np.ones(SIZE), 8)
    suggestions = choices(random, 1 / np.arange(1, SIZE + 1) ** 2, 10)
    alarms = 0
    for _ in range(150):
        groups = (random.random(SIZE) < minority).astype(int)
        alarms += (figures_of(groups, friends, suggestions).p_adjusted < 0.05).any()
    assert alarms <= 9


@pytest.mark.parametrize("pull", [1, 1.3, 1.45, 1.6, 3])
def test_the_interval_and_the_test_agree(pull):
    random = np.random.default_rng(1)
    groups = np.arange(SIZE) % 2
    suggestions = choices(random, np.where(groups[:, None] == groups, pull, 1), 10)
    figures = figures_of(groups, choices(random, np.ones(SIZE), 8), suggestions)
    assert list(figures.p_adjusted < 0.05) == list((figures.excess.low > 0) | (figures.excess.high < 0))


def test_a_real_pull_is_found():
    random = np.random.default_rng(2)
    groups = np.arange(SIZE) % 2
    suggestions = choices(random, np.where(groups[:, None] == groups, 2, 1), 10)
    assert (figures_of(groups, choices(random, np.ones(SIZE), 8), suggestions).excess.low > 0).all()


def test_the_interval_of_a_share_is_near_that_of_leaving_each_person_out():
    random = np.random.default_rng(3)
    groups = np.arange(SIZE) % 2
    links = choices(random, 1 / np.arange(1, SIZE + 1), 40)
    alike = links.toarray() * (groups[:, None] == groups)
    without_one = []
    for person in range(SIZE):
        stays = np.arange(SIZE) != person
        shares = (alike @ stays) / (links @ stays)
        without_one.append(shares[stays & (groups == 0)].mean())
    error = np.sqrt((SIZE - 1) * np.var(without_one))
    value, _, high = figures_of(groups, links, links).suggestions
    assert high[0] - value[0] == pytest.approx(stats.t.ppf(0.975, SIZE / 2 - 1) * error, rel=0.05)
