import numpy as np
import pytest

from evenhand_pipeline.kinds.queries.relevance import Grades, mean_among, pairs_won


@pytest.mark.parametrize("grades", [1, 2, 5, 1000])
def test_pairs_won_are_those_that_a_count_of_every_pair_gives(grades):
    random = np.random.default_rng(grades)
    pool = np.sort(random.integers(0, 12, 200)).astype(np.int32)
    relevance = np.where(pool == 3, np.nan, random.integers(0, grades, 200))
    first = random.integers(0, 9, 200).astype(np.int32)
    place = np.where(first == 0, 99, first)
    expected = []
    for row in range(200):
        rivals = place[(pool == pool[row]) & (relevance < relevance[row])]
        won = (rivals > place[row]) + (rivals == place[row]) / 2
        expected.append(won.mean() if len(rivals) else np.nan)
    assert pairs_won(pool, relevance, first) == pytest.approx(expected, nan_ok=True)


def test_peers_share_a_pool_and_a_grade():
    relevance = np.array([1, 2, 1, 1, 1, 0, np.nan, np.nan])
    peers = Grades.of(relevance).peers(np.array([0, 0, 0, 1, 1, 1, 2, 2], np.int32), relevance)
    assert peers.tolist() == [0, -1, 0, 1, 1, -1, -1, -1]


def test_few_values_are_each_a_grade():
    assert not Grades.of(np.tile(np.arange(20.0), 5)).are_cut


def test_a_larger_log_is_cut_into_more_grades():
    assert [len(Grades.of(np.arange(float(rows))).lowest) for rows in (400, 40_000)] == [20, 200]


def test_a_value_that_most_rows_have_is_a_grade_of_its_own():
    relevance = np.concatenate([np.zeros(730), np.linspace(0.01, 1, 270)])
    assert Grades.of(relevance).lowest[:2].tolist() == [0, 0.01]


def test_a_mean_among_peers_leaves_out_what_is_undefined():
    means = mean_among(np.array([0, 0, 0, -1]), np.array([1, 0, np.nan, 1]))
    assert means == pytest.approx([0.5, 0.5, 0.5, np.nan], nan_ok=True)
