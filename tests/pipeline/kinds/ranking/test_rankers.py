"""Each ranker against a dense, direct version of its definition, and against networkx."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from evenhand import EvenhandError
from evenhand_pipeline.kinds.ranking import likeness, products, similarity
from evenhand_pipeline.kinds.ranking.factored import factored_sums
from evenhand_pipeline.kinds.ranking.kernel import Kernel
from tests.pipeline.kinds.ranking.definitions import (
    SEEDS,
    dense_kernel,
    dense_pagerank,
    dense_similarity,
    distance,
    draft,
    draft_of_matrix,
    features,
    laplacian_of,
    normalised,
    notes_of,
    random_network,
    scores_of,
    thresholded,
)

SLOW = pytest.mark.slow
RANKERS = ["pagerank", "attrirank", "degree", "inform", "fairpr:attribute=team,group=a"]


@pytest.mark.parametrize("seed", SEEDS)
def test_pagerank_agrees_with_networkx(seed):
    adjacency, nodes = random_network(seed)
    graph = nx.from_numpy_array(adjacency, create_using=nx.DiGraph)
    expected = nx.pagerank(graph, alpha=0.9, personalization=dict(nodes["age"]), tol=1e-15, max_iter=2000)
    scores = scores_of("pagerank:damping=0.9,teleport=age", adjacency, nodes)
    assert distance(scores, list(expected.values())) < 1e-9


@pytest.mark.parametrize("damping", [0, 0.85, pytest.param(0.999, marks=SLOW)])
@pytest.mark.parametrize("shape", [nx.path_graph, nx.cycle_graph])
def test_pagerank_converges_on_chains_and_cycles(shape, damping):
    adjacency = nx.to_numpy_array(shape(400, create_using=nx.DiGraph))
    start = np.eye(400)[0]
    scores = scores_of(f"pagerank:damping={damping},teleport=start", adjacency, {"start": start})
    assert distance(scores, dense_pagerank(adjacency, start, damping)) < 1e-9


def test_scores_that_cannot_be_proven_are_refused():
    adjacency, _ = random_network(0)
    with pytest.raises(EvenhandError, match="did not converge"):
        scores_of("inform:alpha=1e13", adjacency)


@pytest.mark.parametrize("seed", SEEDS)
def test_symmetric_pagerank_solves_its_equation(seed):
    adjacency, _ = random_network(seed)
    adjacency += adjacency.T
    expected = np.linalg.solve(np.eye(40) - 0.85 * normalised(adjacency), np.ones(40))
    assert distance(scores_of("pagerank:normalise=symmetric", adjacency), expected / expected.sum()) < 1e-9


def test_degree_agrees_with_networkx():
    adjacency, _ = random_network(0)
    graph = nx.from_numpy_array(adjacency, create_using=nx.DiGraph)
    assert scores_of("degree", adjacency) == pytest.approx(
        list(dict(graph.in_degree(weight="weight")).values())
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_attrirank_restarts_by_likeness(seed):
    adjacency, nodes = random_network(seed)
    expected = dense_pagerank(adjacency, dense_kernel(nodes).sum(1))
    assert distance(scores_of("attrirank", adjacency, nodes), expected) < 1e-9


@pytest.mark.parametrize("seed", SEEDS)
def test_attriranks_shortcut_expands_the_kernel_to_second_order(seed):
    adjacency, nodes = random_network(seed)
    x = features(nodes)
    weights = np.exp(-0.5 * (x**2).sum(1))
    dots = x @ x.T
    kernel = np.outer(weights, weights) * (1 + dots + dots**2 / 2)
    expected = dense_pagerank(adjacency, kernel.sum(1))
    assert distance(scores_of("attrirank:kernel=taylor", adjacency, nodes), expected) < 1e-9


@pytest.mark.parametrize("numbers", [pytest.param(1, marks=SLOW), 2, pytest.param(3, marks=SLOW)])
def test_attriranks_linear_time_sums_are_the_pairwise_ones(numbers):
    random = np.random.default_rng(numbers)
    values = np.column_stack([random.lognormal(size=3000), random.normal(size=(3000, 2))])[:, :numbers]
    kernel = Kernel(
        numbers=(values - values.mean(0)) / values.std(0),
        categories=random.integers(3, size=(3000, 2)),
        profile=np.arange(3000),
        counts=random.integers(1, 4, 3000).astype(float),
        gamma=1 / (2 + numbers),
    )
    expected = kernel.sums()
    assert distance(factored_sums(kernel), expected) < 1e-11 * expected.sum()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", ["cosine", "jaccard", "attributes"])
def test_inform_smooths_over_the_thresholded_similarity(monkeypatch, seed, kind):
    monkeypatch.setattr(similarity, "BLOCK_PAIRS", 50)
    adjacency, nodes = random_network(seed)
    laplacian = laplacian_of(thresholded(dense_similarity(kind, adjacency, nodes)))
    expected = np.linalg.solve(np.eye(40) + 2 * laplacian, dense_pagerank(adjacency))
    assert distance(scores_of(f"inform:alpha=2,similarity={kind}", adjacency, nodes), expected) < 1e-9


@pytest.mark.parametrize("kind", ["cosine", "jaccard", "attributes"])
def test_inform_records_the_share_of_the_bias_that_it_cuts(kind):
    adjacency, nodes = random_network(0)
    laplacian = laplacian_of(thresholded(dense_similarity(kind, adjacency, nodes)))
    before = dense_pagerank(adjacency)
    after = np.linalg.solve(np.eye(40) + 2 * laplacian, before)
    [model] = draft_of_matrix(f"inform:alpha=2,similarity={kind}", adjacency, nodes).models
    expected = 1 - (after @ laplacian @ after) / (before @ laplacian @ before)
    assert model.facts["bias_cut"] == pytest.approx(expected)


@pytest.mark.parametrize(("kind", "cut"), [("cosine", 0.4498), ("jaccard", 0.2698)])
def test_inform_cuts_bias_on_ppi_as_its_authors_found(warehouse, data, kind, cut):
    models = ["pagerank:normalise=symmetric,label=plain", f"inform:base=plain,similarity={kind}"]
    warehouse.rank("ppi", edges=data("ppi") / "edges.csv", undirected=True, models=models)
    assert list(warehouse.sql("FROM ppi.models"))[1]["bias_cut"] == pytest.approx(cut, abs=5e-5)


@pytest.mark.parametrize("model", RANKERS)
def test_a_ranker_ignores_the_order_of_nodes(model):
    adjacency, nodes = random_network(0)
    order = np.random.default_rng(1).permutation(40)
    shuffled = scores_of(model, adjacency[order][:, order], nodes.iloc[order].reset_index(drop=True))
    assert shuffled == pytest.approx(scores_of(model, adjacency, nodes)[order], abs=1e-11)


@pytest.mark.parametrize("model", RANKERS)
def test_a_ranker_ties_twins(model):
    adjacency, nodes = random_network(0)
    scores = scores_of(model, np.kron(np.eye(2), adjacency), pd.concat([nodes, nodes], ignore_index=True))
    assert list(scores[:40]) == list(scores[40:])


class TestInSinglePrecision:
    @pytest.fixture
    def twin_graphs(self, monkeypatch):
        monkeypatch.setattr(products, "MIN_EDGES_FOR_SINGLE_PRECISION", 0)
        adjacency, _ = random_network(0, 150)
        return np.kron(np.eye(2), adjacency)

    def test_the_scores_are_the_same(self, twin_graphs):
        assert distance(scores_of("pagerank", twin_graphs), dense_pagerank(twin_graphs)) < 1e-11

    def test_twins_stay_tied(self, twin_graphs):
        scores = scores_of("pagerank", twin_graphs)
        assert list(scores[:150]) == list(scores[150:])


class TestAModelThatIsTooLarge:
    @pytest.fixture(autouse=True)
    def _low_limits(self, monkeypatch):
        monkeypatch.setattr(similarity, "MAX_PAIRS", 10)
        monkeypatch.setattr(likeness, "MAX_PAIRS_UNASKED", 10)

    def test_is_left_out_of_the_defaults(self):
        run = draft(edges=nx.karate_club_graph())
        assert [model.label for model in run.models] == ["pagerank", "attrirank"]

    def test_is_noted(self):
        assert "inform was left out" in notes_of(draft(edges=nx.karate_club_graph()))

    def test_is_refused_if_it_was_named(self):
        with pytest.raises(EvenhandError, match="the limit is 10"):
            draft(edges=nx.karate_club_graph(), models="inform")
