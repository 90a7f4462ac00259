"""Each explanation against a direct calculation."""

import itertools
import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import hypergeom

import evenhand
from evenhand import EvenhandError
from evenhand_warehouse.statistics import prefixes
from tests.pipeline.kinds.ranking.definitions import (
    dense_pagerank,
    dense_similarity,
    random_network,
    thresholded,
)

WALKS = [
    "pagerank",
    "pagerank:normalise=symmetric",
    "attrirank",
    "degree",
    "fairpr:attribute=team,group=a,policy=uniform",
]
ADJACENCY, NODES = random_network(2, 80)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One warehouse for all of these audits."""
    return evenhand.open(tmp_path_factory.mktemp("why"))


@pytest.fixture(scope="module")
def audit(shared):
    return shared.rank("g", edges=sparse.csr_array(ADJACENCY), nodes=NODES, models=[*WALKS, "inform"])


def cases(*choices, quick):
    """Every combination of the choices. All but one are marked slow, since each is a whole explanation."""
    return [
        pytest.param(case, id=str(case), marks=() if case == quick else pytest.mark.slow)
        for case in itertools.product(*choices)
    ]


def explained(audit, *by, **options):
    return json.loads(audit.explain(*by, **options).to_json())


@pytest.fixture(scope="module", params=cases(WALKS, [None, "age>21"], quick=(WALKS[-1], "age>21")))
def walk(request, audit):
    """A question about a model whose scores travel, and its explanation."""
    model, where = request.param
    question = {"model": model, "where": where}
    return question, explained(audit, "team", **question)


def test_flows_add_up_to_each_groups_score(walk):
    _, explanation = walk
    for group in explanation["groups"]:
        inflows = [flow["score"] for flow in explanation["flows"] if flow["target"] == group["group"]]
        assert sum(inflows) == pytest.approx(group["score"], abs=1e-9)


def test_shares_of_score_are_those_of_the_group_table(audit, walk):
    question, explanation = walk
    expected = [row["score_share"] for row in audit.groups("team", **question)]
    assert [group["score_share"] for group in explanation["groups"]] == pytest.approx(expected, abs=1e-9)


@pytest.fixture(scope="module", params=cases(WALKS, [0, 3, 41], quick=(WALKS[1], 41)))
def one_node(request, audit):
    model, node = request.param
    return node, explained(audit, node=str(node), model=model)


def test_a_nodes_sources_and_teleport_add_up_to_its_score(one_node):
    _, explanation = one_node
    passed_on = sum(source["score"] for source in explanation["sources"])
    assert explanation["teleport"] + passed_on == pytest.approx(explanation["score"], abs=1e-10)


def test_a_nodes_sources_are_those_that_link_to_it(one_node):
    node, explanation = one_node
    assert {int(source["id"]) for source in explanation["sources"]} == set(np.flatnonzero(ADJACENCY[:, node]))


@pytest.mark.slow
def test_a_flow_is_the_damped_score_that_crosses_the_edges(audit):
    steps = ADJACENCY / np.maximum(ADJACENCY.sum(1, keepdims=True), 1e-300)
    expected = 0.85 * (dense_pagerank(ADJACENCY) * (NODES.team == "a")) @ steps @ (NODES.team == "b")
    flows = explained(audit, "team", model="pagerank")["flows"]
    [flow] = [flow for flow in flows if flow["source"] == {"team": "a"} and flow["target"] == {"team": "b"}]
    assert flow["score"] == pytest.approx(expected)


@pytest.fixture(scope="module")
def club(shared):
    graph = nx.Graph(list(nx.karate_club_graph().edges))
    nx.set_node_attributes(graph, dict(nx.karate_club_graph().nodes(data="club")), "club")
    return graph, explained(shared.rank("club", edges=graph, models="pagerank"), "club", top=10)


@pytest.mark.slow
def test_links_that_stay_inside_are_networkxs_mixing(club):
    graph, explanation = club
    mixing = pd.DataFrame(nx.attribute_mixing_dict(graph, "club")).to_numpy()
    expected = list(np.diag(mixing) / mixing.sum(1))
    assert [group["own_links"] for group in explanation["groups"]] == pytest.approx(expected)


@pytest.mark.slow
def test_the_assortativity_is_networkxs(club):
    graph, explanation = club
    expected = nx.attribute_assortativity_coefficient(graph, "club")
    assert f"assortativity {expected:.2f}" in " ".join(explanation["remarks"])


@pytest.fixture(scope="module")
def poorly_linked(shared):
    """The group that gets half as many links, when degree is the model."""
    team = np.arange(400) < 200
    is_linked = np.random.default_rng(0).random((400, 400)) < np.where(team, 0.01, 0.02)
    audit = shared.rank("links", edges=sparse.csr_array(is_linked), nodes={"team": team}, models="degree")
    return list(audit.explain("team", top=int((is_linked.sum(axis=0) >= 7).sum())))[-1]


@pytest.mark.slow
def test_a_poorly_linked_group_is_behind(poorly_linked):
    assert poorly_linked["gap"] < -0.3


@pytest.mark.slow
def test_no_gap_is_left_among_like_degree_when_degree_is_the_model(poorly_linked):
    assert poorly_linked["within_difference"] == 0


@pytest.fixture(scope="module")
def biased(shared):
    """An explanation of scores that give women a fifth of their PageRank."""
    graph = nx.barabasi_albert_graph(1500, 3, seed=0)
    women = np.random.default_rng(0).random(1500) < 0.5
    scores = np.array(list(nx.pagerank(graph).values())) * np.where(women, 0.2, 1)
    table = {"id": range(1500), "s": scores, "woman": women}
    return shared.rank("biased", edges=graph, scores=table, score="s").explain("woman", top=10)


@pytest.mark.slow
def test_like_degree_finds_the_ratio_of_a_biased_model(biased):
    assert list(biased)[1]["within_score_ratio"] == pytest.approx(0.2, abs=0.01)


@pytest.mark.slow
def test_like_degree_does_not_clear_a_biased_model_for_lack_of_matches(biased):
    assert "too few to tell" in str(biased)


@pytest.fixture(scope="module")
def two_clusters(shared):
    """Team a's explanation, and its share of the exposure in every order of the clusters."""
    teams = np.array(list("aabbab"))
    exposure = 1 / np.log2(np.arange(2, 8))
    orders = itertools.product(itertools.permutations(range(4)), itertools.permutations((4, 5)))
    shares = np.array([exposure @ (teams[[*top, *rest]] == "a") for top, rest in orders]) / exposure.sum()
    audit = shared.rank("clusters", scores={"team": teams, "s": [9, 8.9, 8.8, 8.7, 3, 2.9]}, score="s")
    return next(iter(audit.explain("team", delta=0.5))), shares


def test_exposure_won_by_order_is_against_the_mean_over_every_order(two_clusters):
    row, shares = two_clusters
    assert row["won_by_order"] == pytest.approx(shares[0] - shares.mean())


def test_chance_moves_exposure_by_its_deviation_over_every_order(two_clusters):
    row, shares = two_clusters
    assert row["order_by_chance"] == pytest.approx(shares.std())


@pytest.fixture(scope="module")
def ranks(shared, audit):
    """Each node's rank, in a column for each model."""
    positions = shared.sql("SELECT id::INT AS id, model, rank FROM g.positions").to_pandas()
    return positions.pivot(index="id", columns="model", values="rank")


@pytest.fixture(scope="module")
def by_degree(audit):
    return explained(audit, "team", model="degree", top=80)


@pytest.fixture(scope="module")
def alike():
    similarity = thresholded(dense_similarity("cosine", ADJACENCY))
    np.fill_diagonal(similarity, 0)
    return similarity


@pytest.mark.slow
def test_movers_run_from_the_greatest_gain_to_the_greatest_loss(by_degree, ranks):
    shifts = sorted(ranks["pagerank"] - ranks["degree"], reverse=True)
    assert [mover["shift"] for mover in by_degree["movers"]] == shifts[:8] + shifts[-8:]


@pytest.mark.slow
def test_pairs_are_the_widest_gaps_between_similar_nodes(by_degree, ranks, alike):
    rank = ranks["degree"].to_numpy()
    gaps = np.where(alike > 0, rank - rank[:, None], 0).max(axis=1)
    assert [pair["other_rank"] - pair["rank"] for pair in by_degree["pairs"]] == sorted(gaps, reverse=True)[
        :16
    ]


@pytest.mark.slow
def test_similar_nodes_are_the_five_most_alike(audit, alike):
    expected = sorted(alike[20][alike[20] > 0], reverse=True)[:5]
    assert [node["similarity"] for node in explained(audit, node=20)["similar"]] == pytest.approx(expected)


class TestTheBand:
    LENGTHS = np.arange(1, 601)
    TAIL = prefixes.tail_for_all_prefixes(600, 0.05)

    @pytest.mark.parametrize("k", [1, 17, 300, 599])
    def test_is_hypergeometric(self, k):
        low, high = prefixes.band(600, 200, self.LENGTHS, self.TAIL)
        assert [low[k - 1], high[k - 1]] == list(hypergeom.ppf([self.TAIL, 1 - self.TAIL], 600, 200, k))

    @pytest.mark.slow
    def test_holds_at_every_cut_off_at_once(self):
        low, high = prefixes.band(600, 200, self.LENGTHS, self.TAIL)
        shuffled = np.random.default_rng(0).permuted(np.tile(self.LENGTHS <= 200, (4000, 1)), axis=1)
        counts = shuffled.cumsum(axis=1)
        assert 0.005 < ((counts < low) | (counts > high)).any(axis=1).mean() < 0.05


@pytest.fixture(scope="module")
def sorted_by_team(shared):
    table = pd.DataFrame({"team": ["a"] * 100 + ["b"] * 100, "flat": 1.0, "falling": np.arange(200, 0, -1)})
    return shared.rank("sorted", scores=table, score=["flat", "falling"])


@pytest.fixture(scope="module")
def team_b_last(sorted_by_team):
    return sorted_by_team.explain("team", model="falling")


def test_the_order_of_a_tie_puts_no_group_under_chance(sorted_by_team):
    assert [row["under_chance"] for row in sorted_by_team.explain("team", model="flat")] == [None, None]


def test_shares_at_each_cut_off_are_counts(team_b_last):
    shares = team_b_last.tables["cut_offs"].to_pandas().query("group == 'team=b'")
    assert shares.share.tolist() == pytest.approx((np.maximum(shares.k - 100, 0) / shares.k).tolist())


def test_a_group_at_the_bottom_is_under_chance(team_b_last):
    assert [bool(row["under_chance"]) for row in team_b_last] == [False, True]


def test_ready_scores_lack_the_explanations_that_need_a_graph(sorted_by_team):
    absent = sorted_by_team.explain("team", model="flat").absent
    assert set(absent) == {"score_sources", "flows", "homophily", "like_degree", "movers", "pairs"}


def test_a_node_of_ready_scores_says_why_it_has_no_sources(sorted_by_team):
    assert "are imported" in str(sorted_by_team.explain(node="1"))


@pytest.mark.slow
def test_a_score_that_does_not_travel_has_no_teleport(audit):
    assert explained(audit, node="5", model="inform")["teleport"] is None


def test_an_unknown_node_is_refused(audit):
    with pytest.raises(EvenhandError, match="no node"):
        audit.explain(node="nobody")
