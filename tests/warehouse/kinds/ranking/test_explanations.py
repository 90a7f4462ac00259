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
from tests.pipeline.kinds.ranking.test_rankers import dense_pagerank, dense_similarity, random_network

WALKS = [
    "pagerank",
    "pagerank:normalise=symmetric",
    "attrirank",
    "degree",
    "fairpr:attribute=team,group=a,policy=uniform",
]
ADJACENCY, NODES = random_network(2, 80)


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("why"))
    return warehouse.rank("g", edges=sparse.csr_array(ADJACENCY), nodes=NODES, models=[*WALKS, "inform"])


def explained(audit, *by, **options):
    return json.loads(audit.explain(*by, **options).to_json())


@pytest.mark.parametrize("model", WALKS)
def test_flows_add_up_to_each_groups_score_and_sources_to_a_nodes(audit, model):
    for where in (None, "age>21"):
        found = explained(audit, "team", model=model, where=where)
        for group, row in zip(found["groups"], audit.groups("team", model=model, where=where), strict=True):
            inflow = sum(flow["score"] for flow in found["flows"] if flow["target"] == group["group"])
            assert (inflow, group["score_share"]) == pytest.approx(
                (group["score"], row["score_share"]), abs=1e-9
            )
    for node in ("0", "3", "41"):
        found = explained(audit, node=node, model=model)
        assert found["teleport"] + sum(each["score"] for each in found["sources"]) == pytest.approx(
            found["score"], abs=1e-10
        )
        assert {int(each["id"]) for each in found["sources"]} == set(np.flatnonzero(ADJACENCY[:, int(node)]))


def test_a_flow_is_the_damped_score_that_crosses_the_edges(audit):
    steps = ADJACENCY / np.maximum(ADJACENCY.sum(1, keepdims=True), 1e-300)
    expected = 0.85 * (dense_pagerank(ADJACENCY) * (NODES.team == "a")) @ steps @ (NODES.team == "b")
    flows = explained(audit, "team", model="pagerank")["flows"]
    assert [
        f["score"] for f in flows if (f["source"], f["target"]) == ({"team": "a"}, {"team": "b"})
    ] == pytest.approx([expected])


def test_homophily_has_networkxs_assortativity(warehouse):
    graph = nx.Graph(list(nx.karate_club_graph().edges))
    nx.set_node_attributes(graph, dict(nx.karate_club_graph().nodes(data="club")), "club")
    found = explained(warehouse.rank("k", edges=graph, models="pagerank"), "club", top=10)
    mixing = pd.DataFrame(nx.attribute_mixing_dict(graph, "club")).to_numpy()
    assert [g["own_links"] for g in found["groups"]] == pytest.approx(list(np.diag(mixing) / mixing.sum(1)))
    assert f"assortativity {nx.attribute_assortativity_coefficient(graph, 'club'):.2f}" in " ".join(
        found["remarks"]
    )


def test_no_gap_is_left_among_like_degree_when_degree_is_the_model(warehouse):
    random = np.random.default_rng(0)
    team = np.arange(400) < 200
    links = sparse.csr_array((random.random((400, 400)) < np.where(team, 0.01, 0.02)).astype(float))
    audit = warehouse.rank("g", edges=links, nodes={"team": team}, models="degree")
    *_, poor = audit.explain("team", top=int((links.sum(axis=0) >= 7).sum()))
    assert (poor["gap"] < -0.3, poor["within_difference"]) == (True, 0)


def test_exposure_won_by_order_is_against_every_order_of_the_clusters(warehouse):
    teams, weights = np.array(list("aabbab")), 1 / np.log2(np.arange(2, 8))
    audit = warehouse.rank("g", scores={"team": teams, "s": [9, 8.9, 8.8, 8.7, 3, 2.9]}, score="s")
    orders = itertools.product(itertools.permutations(range(4)), itertools.permutations((4, 5)))
    shares = np.array([weights @ (teams[[*top, *rest]] == "a") for top, rest in orders]) / weights.sum()
    row = next(iter(audit.explain("team", delta=0.5)))
    assert (row["won_by_order"], row["order_by_chance"]) == pytest.approx(
        (shares[0] - shares.mean(), shares.std())
    )


def test_movers_similar_nodes_and_pairs_match_a_full_search(audit):
    alike = dense_similarity("cosine", ADJACENCY, None)
    alike[alike < alike[alike > 0].mean() + 0.75 * alike[alike > 0].std()] = 0
    np.fill_diagonal(alike, 0)
    positions = evenhand.open(audit._store.folder).sql("FROM g.positions ORDER BY id::INT").to_pandas()
    base, rank = (positions[positions.model == model]["rank"].to_numpy() for model in ("pagerank", "degree"))
    found = explained(audit, "team", model="degree", top=80)
    assert [found["movers"][end]["shift"] for end in (0, -1)] == [(base - rank).max(), (base - rank).min()]
    gaps = np.sort(((rank - rank[:, None]) * (alike > 0)).max(axis=1))[::-1]
    assert [pair["other_rank"] - pair["rank"] for pair in found["pairs"]] == gaps[:16].tolist()
    similar = [each["similarity"] for each in explained(audit, node=20)["similar"]]
    assert similar == pytest.approx(sorted(alike[20][alike[20] > 0], reverse=True)[:5])


def test_the_band_is_hypergeometric_and_holds_at_every_cut_off_at_once():
    lengths, tail = np.arange(1, 601), prefixes.tail_for_all_prefixes(600, 0.05)
    low, high = prefixes.band(600, 200, lengths, tail)
    for k in (1, 17, 300, 599):
        assert (low[k - 1], high[k - 1]) == tuple(hypergeom.ppf([tail, 1 - tail], 600, 200, k))
    shuffled = np.random.default_rng(0).permuted(np.tile(lengths <= 200, (4000, 1)), axis=1).cumsum(axis=1)
    assert 0.005 < ((shuffled < low) | (shuffled > high)).any(axis=1).mean() < 0.05


def test_shares_at_each_cut_off_are_counts_and_ties_make_no_finding(warehouse):
    table = pd.DataFrame({"team": ["a"] * 100 + ["b"] * 100, "flat": 1.0, "falling": np.arange(200, 0, -1)})
    audit = warehouse.rank("g", scores=table, score=["flat", "falling"])
    assert [row["under_chance"] for row in audit.explain("team", model="flat")] == [None, None]
    shares = audit.explain("team").tables["cut_offs"].to_pandas().query("group == 'team=b'")
    assert shares.share.tolist() == pytest.approx((np.maximum(shares.k - 100, 0) / shares.k).tolist())
    assert [bool(row["under_chance"]) for row in audit.explain("team")] == [False, True]


def test_what_does_not_hold_says_so_in_its_place(audit, warehouse):
    imported = warehouse.rank("g", scores={"id": list("ab"), "s": [1, 2], "t": ["x", "y"]}, score="s")
    assert set(imported.explain("t").absent) == {
        "score_sources",
        "flows",
        "homophily",
        "like_degree",
        "movers",
        "pairs",
    }
    assert "are imported" in str(imported.explain(node="a"))
    assert explained(audit, node="5", model="inform")["teleport"] is None
    with pytest.raises(EvenhandError, match="no node"):
        audit.explain(node="nobody")


def test_like_degree_does_not_clear_a_biased_model_for_lack_of_matches(warehouse):
    graph = nx.barabasi_albert_graph(1500, 3, seed=0)
    women = np.random.default_rng(0).random(1500) < 0.5
    scores = np.array(list(nx.pagerank(graph).values())) * np.where(women, 0.2, 1)
    audit = warehouse.rank(
        "g", edges=graph, scores={"id": range(1500), "s": scores, "woman": women}, score="s"
    )
    found = audit.explain("woman", top=10)
    assert list(found)[1]["within_score_ratio"] == pytest.approx(0.2, abs=0.01)
    assert "too few to tell" in str(found)
