"""The baselines for links, against networkx and a direct solve."""

import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from evenhand_pipeline.kinds.recommendation.audit import prepare
from evenhand_pipeline.kinds.recommendation.links import walks
from evenhand_pipeline.kinds.recommendation.models.for_links import (
    AdamicAdar,
    CommonNeighbours,
    PersonalisedPageRank,
)
from evenhand_pipeline.kinds.recommendation.request import RecommendRequest
from tests.pipeline.kinds.recommendation.links.network import LINKS, PEOPLE, SIZE, draft_links, offered


@pytest.fixture(scope="module")
def history():
    return prepare(RecommendRequest.of({"links": LINKS, "users": PEOPLE})).history


@pytest.fixture(scope="module")
def graph(history):
    return nx.from_scipy_sparse_array(history.training)


def scores_of(model, history):
    return model.fit(history, 0)(np.arange(SIZE))


def test_common_neighbours(history, graph):
    scores = scores_of(CommonNeighbours(), history)
    pairs = list(nx.non_edges(graph))
    assert [scores[pair] for pair in pairs] == [
        len(list(nx.common_neighbors(graph, *pair))) for pair in pairs
    ]


def test_adamic_adar(history, graph):
    scores = scores_of(AdamicAdar(), history)
    firsts, seconds, expected = zip(*nx.adamic_adar_index(graph), strict=True)
    assert scores[firsts, seconds] == pytest.approx(expected, abs=1e-11)


@pytest.mark.parametrize("damping", [0.01, 0.5, 0.85, 0.99])
@pytest.mark.parametrize("max_core", [0, SIZE], ids=["iterating", "eliminating"])
def test_personalised_pagerank(history, damping, max_core, monkeypatch):
    monkeypatch.setattr(walks, "MAX_CORE", max_core)
    monkeypatch.setattr(walks, "MAX_LINKS_ELIMINATED", 6)  # which leaves a core even of so few
    links = history.training.toarray()
    steps = links / np.maximum(links.sum(axis=1, keepdims=True), 1)
    expected = (1 - damping) * np.linalg.inv(np.eye(SIZE) - damping * steps)
    assert scores_of(PersonalisedPageRank(damping=damping), history) == pytest.approx(expected, abs=1e-8)


def test_exactly_those_with_a_common_friend_can_be_suggested(graph):
    pairs = [pair for pair in nx.non_edges(graph) if list(nx.common_neighbors(graph, *pair))]
    expected = {(str(first), str(second)) for pair in pairs for first, second in (pair, pair[::-1])}
    assert offered(draft_links("common_neighbours", k=SIZE), "common_neighbours") == expected


def test_the_auc_ranks_every_stranger(history, graph):
    scores = scores_of(CommonNeighbours(), history)
    held_out = history.held_out.toarray()
    expected = {}
    for person in np.flatnonzero(held_out.any(axis=1)):
        strangers = list(nx.non_neighbors(graph, person))
        expected[str(person)] = roc_auc_score(held_out[person, strangers], scores[person, strangers])
    outcomes = draft_links("common_neighbours").outcomes("common_neighbours")
    assert outcomes["auc"].to_dict() == pytest.approx(expected)


def test_ties_favour_neither_the_low_ids_nor_the_high():
    """Everyone is a friend of one hub, so all strangers tie."""
    star = [(0, leaf) for leaf in range(1, 401)]
    drafted = draft_links("common_neighbours", links=star, users=None, test=[(1, 2)])
    suggested = np.array([int(other) for _, other in offered(drafted, "common_neighbours")])
    assert np.mean(suggested <= 200) == pytest.approx(0.5, abs=0.04)
