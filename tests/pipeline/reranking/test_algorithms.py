"""Each algorithm, run on many lists at once, does to each what its paper says, and keeps its guarantees."""

from fractions import Fraction

import numpy as np
import pytest

from evenhand_pipeline.reranking.detconstsort import detconstsort, groups_shut_out
from evenhand_pipeline.reranking.detgreedy import detgreedy
from evenhand_pipeline.reranking.fair import Minimums, adjusted_levels, fair
from evenhand_pipeline.reranking.lists import Lists
from tests.pipeline.reranking import papers

SEEDS = range(4)


def random_lists(seed, *, groups, k=8, all_ranked=False):
    """Pools from one candidate up, in which some groups are rare or absent, and group 1 is far down."""
    random = np.random.default_rng(seed)
    sizes = random.integers(1, 25, 60)
    pools = []
    for size in sizes:
        pool = random.choice(groups, size, p=random.dirichlet(np.ones(groups)))
        pools.append(pool[np.argsort(random.random(size) + 0.5 * (pool == 1))])
    ranked = sizes
    if not all_ranked:
        ranked = np.minimum(sizes, random.integers(0, 30, len(sizes)))
    return Lists(np.concatenate(pools), sizes=sizes, ranked=ranked, k=k)


def pools_of(lists):
    pools = np.split(lists.groups, lists.starts[1:])
    return [(pool.tolist(), ranked) for pool, ranked in zip(pools, lists.ranked.tolist(), strict=True)]


def by_list(lists, values):
    return [part.tolist() for part in np.split(values, np.cumsum(lists.wanted)[:-1])]


def indices(lists, chosen):
    return by_list(lists, lists.rank[chosen] - 1)


def surpluses(lists, chosen):
    """How many more than its share each group holds of each prefix of each list."""
    for (pool, _), top in zip(pools_of(lists), by_list(lists, lists.groups[chosen]), strict=True):
        for length in range(1, len(top) + 1):
            for group in set(pool):
                yield top[:length].count(group) - Fraction(length * pool.count(group), len(pool))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("k", [1, 8, 100])
@pytest.mark.parametrize(
    ("ours", "theirs"), [(detgreedy, papers.detgreedy), (detconstsort, papers.detconstsort)]
)
def test_geyiks_algorithms_are_the_papers(ours, theirs, seed, k):
    lists = random_lists(seed, groups=2 + 2 * seed, k=k)
    assert indices(lists, ours(lists)) == [theirs(pool, ranked, k) for pool, ranked in pools_of(lists)]


@pytest.mark.parametrize("seed", SEEDS)
def test_detgreedy_gives_no_group_more_than_its_share_rounded_up(seed):
    lists = random_lists(seed, groups=6, all_ranked=True)
    assert max(surpluses(lists, detgreedy(lists))) < 1


@pytest.mark.parametrize("seed", SEEDS)
def test_detgreedy_gives_up_to_three_groups_their_share_rounded_down(seed):
    lists = random_lists(seed, groups=3, all_ranked=True)
    assert min(surpluses(lists, detgreedy(lists))) > -1


@pytest.mark.parametrize("seed", SEEDS)
def test_detconstsort_gives_any_number_of_groups_their_share_rounded_down(seed):
    lists = random_lists(seed, groups=6, all_ranked=True)
    assert min(surpluses(lists, detconstsort(lists))) > -1


def test_a_rare_group_at_the_top_is_shut_out_by_detconstsort():
    lists = Lists.of_one(np.array([1, 0, 0, 0, 0, 0]), k=2)
    assert groups_shut_out(lists, detconstsort(lists)).tolist() == [1]


@pytest.mark.parametrize("algorithm", [detgreedy, detconstsort])
def test_lists_in_which_nobody_has_a_rank_give_nothing(algorithm):
    lists = Lists(np.array([0, 1, 0]), sizes=np.array([2, 1]), ranked=np.array([0, 0]), k=5)
    assert algorithm(lists).tolist() == []


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("share", [0.3, 0.8])
def test_fa_ir_is_the_papers(seed, share):
    lists = random_lists(seed, groups=2, k=15)
    needed = Minimums(0.2).of(lists.wanted, np.full(len(lists), share))
    tables = by_list(lists, needed)
    expected = [papers.fair(*pool, table) for pool, table in zip(pools_of(lists), tables, strict=True)]
    assert indices(lists, fair(lists, needed)) == expected


@pytest.mark.parametrize("k", [1, 4, 7])
def test_fa_irs_tables_are_the_strictest_that_are_safe(k):
    shares = [Fraction(members, 13) for members in range(14)]
    tables = Minimums(0.1).of(np.full(len(shares), k), np.array(shares, float)).reshape(len(shares), k)
    assert tables.tolist() == [papers.fair_table(k, share, 0.1) for share in shares]


def test_fa_irs_level_is_the_published_one():
    assert adjusted_levels(100, np.array([0.5]), 0.1) == pytest.approx(0.0205, abs=1e-4)


def test_fa_ir_fails_a_fair_ranking_as_seldom_as_asked():
    needed = Minimums(0.1).of(np.array([100]), np.array([0.5]))
    held = np.random.default_rng(0).integers(0, 2, (20_000, 100)).cumsum(axis=1)
    assert (held < needed).any(axis=1).mean() == pytest.approx(0.1, abs=0.006)
