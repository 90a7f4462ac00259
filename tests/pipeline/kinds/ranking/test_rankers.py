"""Each ranker against a dense, direct version of its definition, and against networkx."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from evenhand import EvenhandError
from evenhand_pipeline.kinds.ranking import likeness, products, similarity
from evenhand_pipeline.kinds.ranking.factored import factored_sums
from evenhand_pipeline.kinds.ranking.kernel import Kernel

SEEDS = range(4)


def random_network(seed, size=40):
    """Weighted and directed, with dangling nodes, self-loops, an isolated node and missing attributes."""
    random = np.random.default_rng(seed)
    adjacency = (random.random((size, size)) < 0.1) * random.uniform(0.1, 5, (size, size))
    adjacency[:4] = adjacency[:, 0] = 0
    nodes = pd.DataFrame(
        {"team": random.choice(["a", "b", "c", None], size), "age": random.integers(20, 26, size)}
    )
    return adjacency, nodes


def scores_of(warehouse, model, adjacency, nodes=None):
    warehouse.rank("g", edges=sparse.csr_array(adjacency), nodes=nodes, models=model)
    return warehouse.sql("SELECT score FROM g.positions ORDER BY id::INT").to_arrow()["score"].to_numpy()


def dense_pagerank(adjacency, teleport=None, damping=0.85):
    teleport = np.ones(len(adjacency)) if teleport is None else teleport
    teleport = teleport / teleport.sum()
    steps = np.array([row / row.sum() if row.any() else teleport for row in adjacency])
    return np.linalg.solve(np.eye(len(steps)) - damping * steps.T, (1 - damping) * teleport)


def features(nodes):
    age = (nodes["age"] - nodes["age"].mean()) / nodes["age"].std(ddof=0)
    return np.column_stack([age, pd.get_dummies(nodes["team"], dummy_na=True)]).astype(float)


def dense_kernel(nodes, gamma=0.5):
    x = features(nodes)
    return np.exp(-gamma * ((x[:, None] - x[None]) ** 2).sum(axis=2))


def inverse_root(values):
    return np.array([value**-0.5 if value else 0 for value in values])


def dense_similarity(kind, adjacency, nodes):
    if kind == "attributes":
        return dense_kernel(nodes)
    if kind == "jaccard":
        sets = [set(np.flatnonzero(row)) for row in adjacency]
        return np.array([[len(a & b) / max(len(a | b), 1) for b in sets] for a in sets])
    rows = inverse_root(adjacency.sum(1))[:, None] * adjacency * inverse_root(adjacency.sum(0))
    rows = rows * inverse_root((rows**2).sum(1))[:, None]
    return rows @ rows.T


@pytest.mark.parametrize("seed", SEEDS)
def test_pagerank_agrees_with_networkx(warehouse, seed):
    adjacency, nodes = random_network(seed)
    graph = nx.from_numpy_array(adjacency, create_using=nx.DiGraph)
    expected = nx.pagerank(graph, alpha=0.9, personalization=dict(nodes["age"]), tol=1e-15, max_iter=2000)
    found = scores_of(warehouse, "pagerank:damping=0.9,teleport=age", adjacency, nodes)
    assert np.abs(found - list(expected.values())).sum() < 1e-9


@pytest.mark.parametrize("damping", [0, 0.85, 0.999])
@pytest.mark.parametrize("shape", [nx.path_graph, nx.cycle_graph])
def test_pagerank_converges_on_chains_and_cycles(warehouse, shape, damping):
    adjacency = nx.to_numpy_array(shape(400, create_using=nx.DiGraph))
    start = np.eye(400)[0]
    found = scores_of(warehouse, f"pagerank:damping={damping},teleport=start", adjacency, {"start": start})
    assert np.abs(found - dense_pagerank(adjacency, start, damping)).sum() < 1e-9


def test_scores_that_cannot_be_proven_are_refused(warehouse):
    with pytest.raises(EvenhandError, match="did not converge"):
        scores_of(warehouse, "inform:alpha=1e13", random_network(0)[0])


@pytest.mark.parametrize("seed", SEEDS)
def test_symmetric_pagerank_solves_its_equation(warehouse, seed):
    adjacency = random_network(seed)[0]
    adjacency += adjacency.T
    scale = inverse_root(adjacency.sum(1))
    expected = np.linalg.solve(np.eye(40) - 0.85 * scale[:, None] * adjacency * scale, np.ones(40))
    found = scores_of(warehouse, "pagerank:normalise=symmetric", adjacency)
    assert np.abs(found - expected / expected.sum()).sum() < 1e-9


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kernel", ["exact", "taylor"])
def test_attrirank_restarts_by_likeness(warehouse, seed, kernel):
    adjacency, nodes = random_network(seed)
    x = features(nodes)
    w, products = np.exp(-0.5 * (x**2).sum(1)), x @ x.T
    pairs = dense_kernel(nodes) if kernel == "exact" else np.outer(w, w) * (1 + products + products**2 / 2)
    found = scores_of(warehouse, f"attrirank:kernel={kernel}", adjacency, nodes)
    assert np.abs(found - dense_pagerank(adjacency, pairs.sum(1))).sum() < 1e-9


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", ["cosine", "jaccard", "attributes"])
def test_inform_smooths_over_the_thresholded_similarity(warehouse, monkeypatch, seed, kind):
    monkeypatch.setattr(similarity, "BLOCK_PAIRS", 50)
    adjacency, nodes = random_network(seed)
    alike = dense_similarity(kind, adjacency, nodes)
    alike[alike < alike[alike > 0].mean() + 0.75 * alike[alike > 0].std()] = 0
    alike = inverse_root(alike.sum(1))[:, None] * alike * inverse_root(alike.sum(1))
    laplacian, base = np.diag(alike.sum(1)) - alike, dense_pagerank(adjacency)
    expected = np.linalg.solve(np.eye(40) + 2 * laplacian, base)
    assert (
        np.abs(scores_of(warehouse, f"inform:alpha=2,similarity={kind}", adjacency, nodes) - expected).sum()
        < 1e-9
    )
    [model] = warehouse.sql("FROM g.models")
    assert model["bias_cut"] == pytest.approx(1 - expected @ laplacian @ expected / (base @ laplacian @ base))


@pytest.mark.parametrize(
    "name", ["pagerank", "attrirank", "degree", "inform", "fairpr:attribute=team,group=a"]
)
def test_every_ranker_ignores_the_order_of_nodes_and_ties_twins(warehouse, name):
    adjacency, nodes = random_network(0)
    order = np.random.default_rng(1).permutation(40)
    shuffled = scores_of(
        warehouse, name, adjacency[order][:, order], nodes.iloc[order].reset_index(drop=True)
    )
    assert shuffled == pytest.approx(scores_of(warehouse, name, adjacency, nodes)[order], abs=1e-11)
    doubled = scores_of(
        warehouse, name, np.kron(np.eye(2), adjacency), pd.concat([nodes, nodes], ignore_index=True)
    )
    assert list(doubled[:40]) == list(doubled[40:])


@pytest.mark.parametrize(("kind", "cut"), [("cosine", 0.4498), ("jaccard", 0.2698)])
def test_inform_cuts_bias_on_ppi_as_its_authors_found(warehouse, data, kind, cut):
    models = ["pagerank:normalise=symmetric,label=plain", f"inform:base=plain,similarity={kind}"]
    warehouse.rank("ppi", edges=data("ppi") / "edges.csv", undirected=True, models=models)
    assert list(warehouse.sql("FROM ppi.models"))[1]["bias_cut"] == pytest.approx(cut, abs=5e-5)


def test_a_default_model_that_is_too_large_is_left_out_but_a_named_one_is_refused(warehouse, monkeypatch):
    monkeypatch.setattr(similarity, "MAX_PAIRS", 10)
    monkeypatch.setattr(likeness, "MAX_PAIRS_UNASKED", 10)
    audit = warehouse.rank("g", edges=nx.karate_club_graph())
    assert audit.models == ["pagerank", "attrirank"]
    assert "inform was left out" in audit.notes[0]
    with pytest.raises(EvenhandError, match="the limit is 10"):
        warehouse.rank("g", edges=nx.karate_club_graph(), models="inform")


@pytest.mark.parametrize("numbers", [1, 2, 3])
def test_attriranks_linear_time_sums_are_the_pairwise_ones(numbers):
    random = np.random.default_rng(numbers)
    values = np.column_stack([random.lognormal(size=3000), random.normal(size=(3000, 2))])[:, :numbers]
    kernel = Kernel(
        (values - values.mean(0)) / values.std(0),
        random.integers(3, size=(3000, 2)),
        np.arange(3000),
        random.integers(1, 4, 3000) * 1.0,
        1 / (2 + numbers),
    )
    expected = kernel.sums()
    assert np.abs(factored_sums(kernel) - expected).sum() < 1e-11 * expected.sum()


def test_single_precision_steps_end_at_the_same_scores_and_keep_twins_tied(warehouse, monkeypatch):
    monkeypatch.setattr(products, "ROUGH_EDGES", 0)
    adjacency = np.kron(np.eye(2), random_network(0, 150)[0])
    found = scores_of(warehouse, "pagerank", adjacency)
    assert np.abs(found - dense_pagerank(adjacency)).sum() < 1e-11
    assert list(found[:150]) == list(found[150:])
