"""A network of friends that is small enough for brute force."""

import networkx as nx
import numpy as np
import pandas as pd

from tests.pipeline.kinds.recommendation.conftest import Drafted

SIZE = 60
GRAPH = nx.powerlaw_cluster_graph(SIZE - 2, 3, 0.6, seed=1)  # the last two people have no link
LINKS = pd.DataFrame(list(GRAPH.edges), columns=["source", "target"])
PEOPLE = pd.DataFrame(
    {
        "id": np.arange(SIZE),
        "team": np.resize(["a", "b", "a", "c", "b", "a", None], SIZE),
        "age": np.arange(SIZE) * 7 % 50 + 20,
    }
)
VECTORS = np.random.default_rng(0).normal(size=(SIZE, 4)).round(4)


def draft_links(*models, **options):
    return Drafted(**{"links": LINKS, "users": PEOPLE, "k": 5, "models": models or ["adamic_adar"]} | options)


def offered(drafted, model):
    """Each pair of a person and someone who is suggested to them."""
    return {(person, str(other)) for person, others in drafted.lists(model).items() for other in others}
