"""A ranking built from what an earlier audit stored."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import EvenhandError
from evenhand_pipeline.kinds.ranking.audit import draft_ranking
from evenhand_pipeline.kinds.ranking.request import RankRequest
from tests.support import applicants

SIZE = 40
GRADES = ["trainee", "junior", "senior"]
NODES = pd.DataFrame(
    {
        "id": range(SIZE),
        "team": ["a", "b"] * (SIZE // 2),
        "grade": pd.Categorical([GRADES[node % 3] for node in range(SIZE)], GRADES, ordered=True),
    }
)
READY = np.r_[np.nan, np.random.default_rng(0).random(SIZE - 1)]
GRAPHS = {
    "directed": nx.gnm_random_graph(SIZE, 120, seed=1, directed=True),
    "undirected": nx.gnm_random_graph(SIZE, 80, seed=2),
}
for graph in GRAPHS.values():
    nx.set_edge_attributes(graph, {edge: 1 + sum(edge) % 3 for edge in graph.edges}, "weight")


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("earlier"))
    scores = pd.DataFrame({"id": range(SIZE), "pagerank": READY})
    for name, edges in GRAPHS.items():
        inputs = {"edges": edges, "weight": "weight", "nodes": NODES, "scores": scores}
        warehouse.rank(name, **inputs, ascending=True, sensitive="team", models="degree")
    warehouse.rank("no_graph", scores=scores)
    warehouse.classify("hiring", data=applicants(40), prediction="hired")
    return warehouse._store


def drafted(store, audit, **options):
    return draft_ranking(RankRequest.of({"from_audit": audit, **options}), store)


@pytest.fixture(scope="module")
def draft(store):
    return drafted(store, "directed")


@pytest.mark.parametrize("name", GRAPHS)
def test_pagerank_on_the_stored_graph_is_networkxs(store, name):
    draft = drafted(store, name)
    expected = nx.pagerank(GRAPHS[name], tol=1e-13, max_iter=1000)
    scores = dict(
        zip(map(int, draft.ids.to_pylist()), draft.models[-1].table["score"].to_pylist(), strict=True)
    )
    assert scores == pytest.approx(expected, abs=1e-9)


def test_ready_scores_are_kept_and_computed_ones_are_told_from_them(draft):
    assert [model.label for model in draft.models] == ["pagerank", "attrirank", "computed pagerank"]


def test_ready_scores_rank_as_they_did(draft):
    ranks = draft.models[0].table["rank"].to_numpy()
    np.testing.assert_array_equal(ranks, pd.Series(READY).rank())


def test_a_named_model_takes_the_place_of_the_usual_ones(store):
    draft = drafted(store, "directed@1", models=["degree"])
    assert [model.label for model in draft.models] == ["pagerank", "degree"]


def test_the_sensitive_attributes_are_kept(draft):
    assert draft.sensitive == ["team"]


def test_an_attributes_order_is_kept(draft):
    assert draft.attributes["grade"].dictionary.to_pylist() == GRADES


def test_degrees_stay_derived(draft):
    assert draft.derived == {"degree", "in_degree", "out_degree"}


@pytest.mark.parametrize(
    ("audit", "options", "words"),
    [
        ("hiring", {}, "not a ranking"),
        ("no_graph", {}, "has no graph"),
        ("nothing", {}, "no such audit"),
        ("directed", {"dataset": "weibo"}, "Give one of them"),
        ("directed", {"nodes": NODES}, "Give one of them"),
    ],
)
def test_what_cannot_be_taken_is_refused(store, audit, options, words):
    with pytest.raises(EvenhandError, match=words):
        drafted(store, audit, **options)
