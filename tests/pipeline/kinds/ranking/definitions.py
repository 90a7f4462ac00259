"""Dense, direct versions of the rankers' definitions, and ways to build an audit without storing it."""

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from evenhand_pipeline.kinds.ranking.audit import draft_ranking
from evenhand_pipeline.kinds.ranking.request import RankRequest

SEEDS = range(4)


def draft(**options):
    return draft_ranking(RankRequest.of(options))


def draft_of_matrix(models, adjacency, nodes=None):
    return draft(edges=sparse.csr_array(adjacency), nodes=nodes, models=models)


def scores_of(model, adjacency, nodes=None):
    [outcomes] = draft_of_matrix(model, adjacency, nodes).models
    return outcomes.table["score"].to_numpy()


def by_id(run, column="score"):
    """A column of the last model's table, by node."""
    return dict(zip(run.ids.to_pylist(), run.models[-1].table[column].to_pylist(), strict=True))


def attribute_by_id(run, name):
    return dict(zip(run.ids.to_pylist(), run.attributes[name].to_pylist(), strict=True))


def notes_of(run):
    return " ".join(str(note) for note in run.provenance.notes)


def pagerank_of(edges, **options):
    return by_id(draft(edges=edges, models="pagerank", **options))


def networkx_pagerank(graph):
    return {str(node): score for node, score in nx.pagerank(graph, tol=1e-14, max_iter=999).items()}


def distance(scores, expected):
    return np.abs(scores - expected).sum()


def random_network(seed, size=40):
    """Weighted and directed, with dangling nodes, self-loops, an isolated node and missing attributes."""
    random = np.random.default_rng(seed)
    adjacency = (random.random((size, size)) < 0.1) * random.uniform(0.1, 5, (size, size))
    adjacency[:4] = 0
    adjacency[:, 0] = 0
    nodes = pd.DataFrame(
        {"team": random.choice(["a", "b", "c", None], size), "age": random.integers(20, 26, size)}
    )
    return adjacency, nodes


def dense_pagerank(adjacency, teleport=None, damping=0.85):
    if teleport is None:
        teleport = np.ones(len(adjacency))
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


def normalised(matrix):
    return inverse_root(matrix.sum(1))[:, None] * matrix * inverse_root(matrix.sum(0))


def dense_similarity(kind, adjacency, nodes=None):
    if kind == "attributes":
        return dense_kernel(nodes)
    if kind == "jaccard":
        linked = adjacency > 0
        both = (linked[:, None] & linked[None]).sum(axis=2)
        either = (linked[:, None] | linked[None]).sum(axis=2)
        return both / np.maximum(either, 1)
    rows = normalised(adjacency)
    rows = rows * inverse_root((rows**2).sum(1))[:, None]
    return rows @ rows.T


def thresholded(similarity):
    positive = similarity[similarity > 0]
    return np.where(similarity < positive.mean() + 0.75 * positive.std(), 0, similarity)


def laplacian_of(similarity):
    scaled = normalised(similarity)
    return np.diag(scaled.sum(1)) - scaled
