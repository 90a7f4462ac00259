"""The generated network."""

import networkx as nx
import pandas as pd
import pytest

import evenhand
from evenhand import EvenhandError
from evenhand_pipeline.kinds.ranking.generator import generate_graph
from evenhand_pipeline.kinds.ranking.request import GraphRecipe


class Generated:
    def __init__(self, **options):
        tables = generate_graph(GraphRecipe(rows=5000, **options))
        nodes = tables["nodes"].to_pandas().set_index("id")
        self.graph = nx.from_pandas_edgelist(tables["edges"].to_pandas(), create_using=nx.DiGraph)
        nx.set_node_attributes(self.graph, nodes["gender"].to_dict(), "gender")
        self.followers = pd.Series(dict(self.graph.in_degree))
        older_women = (nodes["gender"] == "woman") & (nodes["age"] == "45 and over")
        self.ratio_of_followers = self.followers[older_women].mean() / self.followers[~older_women].mean()

    def assortativity(self):
        return nx.attribute_assortativity_coefficient(self.graph, "gender")


@pytest.fixture(scope="module")
def planted():
    return Generated()


@pytest.fixture(scope="module")
def even():
    return Generated(homophily=0, disparity=0)


def test_the_same_seed_writes_the_same_file(tmp_path):
    first = evenhand.generate_graph(tmp_path / "a", rows=200, seed=3)
    again = evenhand.generate_graph(tmp_path / "b", rows=200, seed=3)
    assert first["edges"].read_bytes() == again["edges"].read_bytes()


def test_it_overwrites_nothing(tmp_path):
    evenhand.generate_graph(tmp_path, rows=200, seed=3)
    with pytest.raises(EvenhandError, match="would be lost"):
        evenhand.generate_graph(tmp_path, rows=200, seed=4)


@pytest.mark.slow
def test_homophily_is_the_assortativity(planted):
    assert planted.assortativity() == pytest.approx(0.6, abs=0.05)


@pytest.mark.slow
def test_there_is_no_homophily_unless_asked_for(even):
    assert even.assortativity() == pytest.approx(0, abs=0.05)


@pytest.mark.slow
def test_older_women_have_fewer_followers(planted):
    assert planted.ratio_of_followers < 0.6


@pytest.mark.slow
def test_there_is_no_disparity_unless_asked_for(even):
    assert even.ratio_of_followers >= 0.6


@pytest.mark.slow
def test_followers_gather_at_hubs(planted, even):
    for network in (planted, even):
        assert network.followers.max() > 20 * network.followers.mean()
