"""Which nodes and links are drawn, and what flows along them, against networkx."""

import itertools
from collections import Counter
from typing import NamedTuple

import networkx as nx
import numpy as np
import pytest

import evenhand
from evenhand_warehouse.groups.table import group_table
from evenhand_warehouse.kinds.ranking.network import inflows
from evenhand_warehouse.kinds.ranking.network.inflows import Carried
from evenhand_warehouse.kinds.ranking.network.neighbourhood import MAX_NEIGHBOURS, MAX_SELECTED, neighbourhood
from evenhand_warehouse.kinds.ranking.nodes import in_rows
from evenhand_warehouse.kinds.ranking.options import RankingQuestion
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.store import parts
from evenhand_warehouse.store.folder import Store

SIZE = 140
TEAMS = "abc"
DAMPING = 0.85


class Case(NamedTuple):
    """A node of the graph is the number of its stored row."""

    graph: nx.Graph
    selection: Selection
    selected: list[int]
    kept: set[int]


def stored(warehouse, graph):
    nodes = {"id": list(graph), "team": [TEAMS[node % 3] for node in graph], "age": list(graph)}
    scores = {"id": list(graph), "given": [(node * 37) % SIZE for node in graph]}
    warehouse.rank("g", edges=graph, nodes=nodes, scores=scores, models="pagerank")
    return Store(warehouse.folder).run("g")


def question(**options):
    return RankingQuestion.of({"by": ["team"], "model": "given", **options}, attributes=["team", "age"])


@pytest.fixture(scope="module", params=["directed", "undirected"])
def graph_and_run(request, tmp_path_factory):
    """A weighted graph with self-loops, and with a node that has no links."""
    random = np.random.default_rng(3)
    graph = nx.gnm_random_graph(SIZE, 600, seed=3, directed=request.param == "directed")
    graph.add_edges_from((node, node) for node in range(0, SIZE, 7))
    graph.remove_edges_from([edge for edge in graph.edges if 34 in edge])
    for edge in graph.edges:
        graph.edges[edge]["weight"] = int(random.integers(1, 5))
    return graph, stored(evenhand.open(tmp_path_factory.mktemp("network")), graph)


@pytest.fixture(scope="module", params=[(1, 12, 0), (20, 60, 30), (1, 125, 0)], ids=str)
def case(request, graph_and_run):
    first, last, min_age = request.param
    graph, run = graph_and_run
    best_first = sorted(graph, key=lambda node: -((node * 37) % SIZE))
    kept = set(range(min_age, SIZE))
    selection = Selection(run, question(ranks=f"{first}:{last}", where=[f"age>={min_age}"]))
    return Case(graph, selection, [node for node in best_first[first - 1 : last] if node in kept], kept)


def weight_between(graph, first, second):
    ends = [(first, second), (second, first)]
    return sum(graph.edges[edge]["weight"] for edge in ends if first != second and graph.has_edge(*edge))


def neighbours_of(case):
    def strength(node):
        with_selected = sum(weight_between(case.graph, node, one) for one in case.selected[:MAX_SELECTED])
        return with_selected, sum(weight_between(case.graph, node, other) for other in case.graph), -node

    outside = case.kept - set(case.selected)
    return sorted((node for node in outside if strength(node)[0]), key=strength, reverse=True)


def test_the_selected_come_best_first_and_then_their_strongest_neighbours(case):
    expected = case.selected[:MAX_SELECTED] + neighbours_of(case)[:MAX_NEIGHBOURS]
    assert neighbourhood(case.selection).rows.tolist() == expected


def test_those_left_out_are_counted(case):
    around = neighbourhood(case.selection)
    assert (around.all_selected, around.all_neighbours) == (len(case.selected), len(neighbours_of(case)))


def test_every_link_between_the_nodes_is_listed_once_with_its_weight(case):
    around = neighbourhood(case.selection)
    listed = []
    for pair in around.pairs:
        source, target = around.rows[[pair.source, pair.target]]
        listed.append((source, target, pair.weight))
        if pair.weight_back:
            listed.append((target, source, pair.weight_back))
    among = case.graph.subgraph(around.rows.tolist()).to_directed().edges(data="weight")
    assert sorted(listed) == sorted(link for link in among if link[0] != link[1])


def test_the_first_links_connect_all_that_is_connected(case):
    around = neighbourhood(case.selection)
    drawn = nx.empty_graph(around.rows.tolist())
    drawn.add_edges_from(around.rows[[pair.source, pair.target]] for pair in around.pairs[: len(drawn) - 1])
    whole = case.graph.subgraph(drawn).to_undirected()
    assert sorted(map(sorted, nx.connected_components(drawn))) == sorted(
        map(sorted, nx.connected_components(whole))
    )


def test_the_first_links_of_a_clique_make_no_hub(warehouse):
    clique = nx.complete_graph(20)
    clique.add_edges_from((node, 20) for node in range(1, 20))  # node 0 has the fewest links
    pairs = neighbourhood(Selection(stored(warehouse, clique), question())).pairs[:40]
    ends = Counter(itertools.chain.from_iterable((pair.source, pair.target) for pair in pairs))
    assert max(ends.values()) <= 5


def test_nodes_are_described_in_the_order_asked_for(case):
    rows = np.array([90, 41, 90, 77])
    ids, nodes = in_rows(case.selection, group_table(case.selection).cells, rows)
    expected = [(str(row), row % 3, (row * 37) % SIZE) for row in rows]
    assert list(zip(ids, nodes.group, nodes.model.score, strict=True)) == expected


def test_links_to_the_selection_are_added_up_by_the_groups_at_their_ends(case):
    expected = np.zeros((4, 3))
    for source, target, weight in case.graph.to_directed().in_edges(case.selected, data="weight"):
        expected[source % 3 if source in case.kept else 3, target % 3] += weight
    reaching = inflows.into_selection(case.selection, group_table(case.selection).cells)
    assert reaching.between.toarray().tolist() == expected.tolist()


@pytest.fixture(scope="module")
def walk(graph_and_run):
    """The top 12 of PageRank, each node's score, and what each edge passes on."""
    graph, run = graph_and_run
    graph = graph.to_directed()
    scores = nx.pagerank(graph, DAMPING, tol=1e-13, max_iter=1000)
    passed = {
        (source, target): DAMPING * scores[source] * weight / graph.out_degree(source, "weight")
        for source, target, weight in graph.edges(data="weight")
    }
    return Selection(run, question(model="pagerank", top=12)), scores, passed


def test_the_score_that_reaches_the_selection_is_what_the_walk_passes_on(walk):
    selection, scores, passed = walk
    top = sorted(scores, key=scores.get)[-12:]
    expected = np.zeros((4, 3))
    for (source, target), score in passed.items():
        if target in top:
            expected[source % 3, target % 3] += score
    reaching = inflows.into_selection(selection, group_table(selection).cells)
    assert reaching.between.toarray() == pytest.approx(expected, abs=1e-8)


def test_a_nodes_sources_come_by_the_score_that_they_pass_on(walk):
    selection, _, passed = walk
    expected = {source: score for (source, target), score in passed.items() if target == 7}
    reaching = inflows.into_node(selection, group_table(selection).cells, 7)
    assert reaching.rows.tolist() == sorted(expected, key=expected.get, reverse=True)


@pytest.mark.parametrize("node", [7, 34, 100])
def test_a_nodes_sources_and_restarts_add_up_to_its_score(walk, node):
    selection, scores, _ = walk
    reaching = inflows.into_node(selection, group_table(selection).cells, node)
    assert reaching.amounts.sum() + reaching.restarts == pytest.approx(scores[node], abs=1e-8)


def test_with_imported_scores_only_the_weight_of_links_is_claimed(case):
    reaching = inflows.into_node(case.selection, group_table(case.selection).cells, 7)
    expected = {source: weight for source, _, weight in case.graph.to_directed().in_edges(7, data="weight")}
    brought = dict(zip(reaching.rows.tolist(), reaching.amounts.tolist(), strict=True))
    assert (reaching.carried, brought) == (Carried.WEIGHT, expected)


def test_a_graph_in_several_parts_has_the_same_neighbourhood(graph_and_run, warehouse, monkeypatch):
    graph, whole = graph_and_run
    monkeypatch.setattr(parts, "ROWS_PER_PART", 200)
    in_parts = stored(warehouse, graph)
    first, second = (neighbourhood(Selection(run, question(top=12))) for run in (whole, in_parts))
    assert (len(in_parts.paths("edges")) > 1, second.pairs) == (True, first.pairs)
