"""Graphs as Python holds them, against networkx's PageRank."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from evenhand import EvenhandError
from tests.pipeline.kinds.ranking.definitions import networkx_pagerank, pagerank_of

TRIPLES = [(1, 2, 3.0), (1, 3, 1.0), (3, 1, 2.0), (3, 4, 1.0)]
FRAME = pd.DataFrame(TRIPLES, columns=["source", "target", "weight"])


def weighted(kind):
    graph = kind()
    graph.add_weighted_edges_from(TRIPLES)
    return graph


@pytest.mark.parametrize(
    "edges",
    [
        pytest.param(TRIPLES, id="triples"),
        pytest.param([(1, 2, 3), (1, 3), (3, 1, {"weight": 2}), (3, 4, {})], id="pairs among triples"),
        pytest.param(FRAME.to_numpy().tolist(), id="lists of floats"),
        pytest.param(FRAME.to_dict("records"), id="records"),
        pytest.param(list(FRAME.itertuples()), id="named tuples with an index"),
        pytest.param(list(weighted(nx.DiGraph).edges(data=True)), id="a list of networkx's edges"),
    ],
)
def test_a_list_of_edges_keeps_its_weights(edges):
    assert pagerank_of(edges) == pytest.approx(networkx_pagerank(weighted(nx.DiGraph)), abs=1e-10)


@pytest.mark.parametrize("pairs", [[(1, 2), (2, 3)], [("a", "b")], [((0, 0), (0, 1)), ((0, 1), 7)]])
def test_a_list_of_pairs(pairs):
    assert pagerank_of(pairs) == pytest.approx(networkx_pagerank(nx.DiGraph(pairs)), abs=1e-10)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("data", [True, "weight"])
def test_a_view_of_edges_keeps_its_graphs_direction(kind, data):
    graph = weighted(kind)
    assert pagerank_of(graph.edges(data=data)) == pytest.approx(networkx_pagerank(graph), abs=1e-10)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_a_view_without_data_has_no_weights(kind):
    graph = kind([(1, 2), (1, 2), (1, 3), (3, 4)])
    assert pagerank_of(graph.edges) == pytest.approx(networkx_pagerank(graph), abs=1e-10)


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        ([], "has no edges"),
        ([(1, 2), (3,)], r"row 2: give \(source, target\)"),
        ([(1, 2, 3, 4)], r"row 1: give \(source, target\)"),
        ([(1, 2), (None, 3)], "row 2: the source is empty"),
        ([(1, 2, "friend")], 'row 1: the weight "friend" is not a number'),
        ([["source", "target"], ["a", "b"]], "row 1: this looks like a header"),
        (nx.MultiGraph([(1, 2)]).edges(keys=True, data=True), "a multigraph's keys"),
        (sparse.csr_array(np.ones((2, 3))), r"shape \(2, 3\)"),
        (sparse.csr_array(np.array([[0, 1j], [0, 0]])), "complex numbers"),
        (nx.Graph([(1, "1")]), 'two nodes are both written "1"'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_object_is_refused_by_its_cause(edges, message):
    with pytest.raises(EvenhandError, match=message):
        pagerank_of(edges)


def test_a_list_of_a_multigraphs_keys_is_refused():
    with pytest.raises(EvenhandError, match="multigraph's keys"):
        pagerank_of(list(nx.MultiDiGraph([(1, 2), (1, 2), (2, 3)]).edges))
