"""A range of ranks: which it is, its clusters of near-equal scores, and what it holds."""

import networkx as nx
import numpy as np
import pytest

import evenhand
from evenhand import EvenhandError
from evenhand_warehouse.groups.table import group_table
from evenhand_warehouse.kinds.ranking import scores
from evenhand_warehouse.kinds.ranking.clusters import cluster_starts, round_numbers
from evenhand_warehouse.kinds.ranking.mapping import rank_mapping
from evenhand_warehouse.kinds.ranking.options import RankingQuestion
from evenhand_warehouse.kinds.ranking.selection import Selection

CLUB = nx.karate_club_graph()
OLD = np.arange(34.0)  # the last nodes rank first
NEW = np.roll(OLD, -2)  # the two that were first are now last


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("selection"))
    warehouse.rank("g", edges=CLUB, scores={"id": list(CLUB), "old": OLD, "new": NEW})
    return warehouse._store.run("g")


def select(run, **options):
    return Selection(run, RankingQuestion.of({"by": "club", **options}))


def test_a_range_ends_at_the_last_rank(run):
    assert select(run, ranks="30:99").name == "ranks 30 to 34"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ranks": "5:2"}, "give the first and last rank"),
        ({"ranks": "five"}, "give the first and last rank"),
        ({"ranks": "35:40"}, "the last rank is 34"),
        ({"ranks": "1:2", "top": 2}, "Give one of them"),
    ],
)
def test_a_bad_range_is_refused(run, options, message):
    with pytest.raises(EvenhandError, match=message):
        select(run, **options)


def test_the_edges_among_the_selected_are_networkxs(run):
    assert scores.extent(select(run, top=10)).edges == CLUB.subgraph(np.argsort(-NEW)[:10]).number_of_edges()


def test_the_histogram_is_numpys(run):
    assert scores.histogram(select(run, top=10), 5).nodes.tolist() == np.histogram(NEW, 5)[0].tolist()


def test_a_bar_of_the_histogram_knows_its_ranks(run):
    *_, second, highest = np.histogram(NEW, 5)[0]
    assert scores.histogram(select(run), 5).ranks[-2] == (highest + 1, highest + second)


def test_the_mapping_links_clusters_that_share_nodes(run):
    selection = select(run, top=8)
    mapping = rank_mapping(selection, group_table(selection).cells, delta=3)
    assert mapping.links() == [(0, 0, 2), (1, 0, 2), (1, 1, 2)]


def test_a_cluster_may_span_exactly_delta():
    assert cluster_starts(np.array([0.8, 0.7, 0.65, 0.5]), 0.1) == [0, 2, 3]


def test_round_numbers_are_exact():
    assert round_numbers(0.55, 2) == [0.6, 0.8, 1, 1.5, 2]
