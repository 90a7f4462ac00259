"""Each remedy keeps its guarantee on random graphs, and matches a direct version of its definition."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import binom

from evenhand import EvenhandError
from evenhand_pipeline.kinds.ranking.models.fair import adjusted_level, least_counts
from tests.pipeline.kinds.ranking.test_rankers import (
    SEEDS,
    dense_pagerank,
    dense_similarity,
    inverse_root,
    random_network,
    scores_of,
)


def normalise(matrix):
    return inverse_root(matrix.sum(1))[:, None] * matrix * inverse_root(matrix.sum(1))


def dense_alike(adjacency, thresholded=True):
    alike = dense_similarity("cosine", adjacency, None)
    alike[alike < thresholded * (alike[alike > 0].mean() + 0.75 * alike[alike > 0].std())] = 0
    alike = normalise(alike)
    return alike, np.diag(alike.sum(1)) - alike


def order_of(warehouse, model):
    rows = warehouse.sql(
        f"SELECT id::INT AS id FROM g.positions WHERE model = '{model}' AND rank > 0 ORDER BY rank"
    )
    return [row["id"] for row in rows]


@pytest.mark.parametrize("seed", SEEDS)
def test_informs_model_and_graph_variants_follow_their_definitions(warehouse, seed):
    adjacency = random_network(seed)[0]
    both = adjacency + adjacency.T - np.diag(np.diag(adjacency))
    (alike, laplacian), steps, eye = dense_alike(both), normalise(both), np.eye(40)
    x = np.linalg.solve(1.5 * eye - 0.85 * steps - 0.5 * alike, np.full(40, 0.15 / 40))
    assert np.abs(scores_of(warehouse, "inform:variant=model", adjacency) - x / x.sum()).sum() < 1e-9
    moved = steps.copy()
    for _ in range(100):
        r = np.linalg.solve(eye - 0.85 * moved, np.full(40, 0.15 / 40))
        y = np.linalg.solve(eye - 0.85 * moved, 0.15 * laplacian @ r)
        trial = moved - 5e-4 * (1 - eye / 2) * (
            4 * (moved - steps) + 2e4 * 0.85 * (np.outer(y, r) + np.outer(r, y))
        )
        moved = np.where((steps > 0) & (trial >= 0), trial, moved)
    r = np.linalg.solve(eye - 0.85 * moved, np.ones(40))
    assert (
        np.abs(scores_of(warehouse, "inform:variant=graph,alpha=1e4", adjacency) - r / r.sum()).sum() < 1e-9
    )
    assert next(iter(warehouse.sql("FROM g.models")))["bias_cut"] > 0


@pytest.mark.parametrize("seed", SEEDS)
def test_matrix_free_inform_smooths_over_every_cosine(warehouse, seed):
    adjacency = random_network(seed)[0]
    expected = np.linalg.solve(np.eye(40) + 0.5 * dense_alike(adjacency, False)[1], dense_pagerank(adjacency))
    assert np.abs(scores_of(warehouse, "inform:threshold=none", adjacency) - expected).sum() < 1e-9


def test_informs_variants_cut_bias_on_ppi_as_published(warehouse, data):
    models = ["inform:variant=model|graph,similarity=cosine|jaccard"]
    warehouse.rank("ppi", edges=data("ppi") / "edges.csv", undirected=True, models=models)
    cuts = [row["bias_cut"] for row in warehouse.sql("FROM ppi.models")]
    assert cuts == pytest.approx([0.4650, 0.2659, 0.3982, 0.2061], abs=1e-4)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("policy", ["neighbourhood", "uniform", "proportional"])
def test_fair_pagerank_gives_the_group_its_share(warehouse, seed, policy):
    adjacency, nodes = random_network(seed)
    inside = (nodes["team"] == "a").to_numpy()
    spread = dense_pagerank(adjacency) if policy == "proportional" else np.ones(40)
    sides, steps = ((inside, 0.3), (~inside, 0.7)), np.zeros((40, 40))
    for row, weights in zip(steps, adjacency, strict=True):
        rates = [due / weights[side].sum() if weights[side].any() else np.inf for side, due in sides]
        for (side, due), rate in zip(sides, rates, strict=True):
            if weights[side].any():
                row += weights * side * (rate if policy == "neighbourhood" else min(rates))
            row += (due - row[side].sum()) * spread * side / spread[side].sum()
    restart = sum(due * side / side.sum() for side, due in sides)
    found = scores_of(warehouse, f"fairpr:attribute=team,group=a,share=0.3,policy={policy}", adjacency, nodes)
    assert np.abs(found - dense_pagerank(steps, restart)).sum() < 1e-9
    assert found[inside].sum() == pytest.approx(0.3, abs=1e-9)


def test_fa_irs_level_is_the_published_one_and_fails_a_fair_ranking_as_seldom():
    level = adjusted_level(100, 0.5, 0.1)
    assert level == pytest.approx(0.0205, abs=1e-4)
    prefixes = np.random.default_rng(0).integers(0, 2, (20_000, 100)).cumsum(axis=1)
    assert (prefixes < least_counts(100, 0.5, level)).any(axis=1).mean() == pytest.approx(0.1, abs=0.006)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("ascending", [False, True])
def test_rerankers_hold_every_prefix_of_tied_and_missing_scores(warehouse, seed, ascending):
    random = np.random.default_rng(seed)
    team = random.choice(["a", "b", "c", "d"], 300, p=[0.5, 0.3, 0.15, 0.05])
    merit = np.where(
        random.random(300) < 0.9, random.integers(-5, 5, 300) - 4 * (team == "b") * (-1) ** ascending, np.nan
    )
    models = [
        "fair:attribute=team,group=b,share=0.4,k=60,label=fair",
        "detconstsort:attribute=team,k=60,label=even",
    ]
    table = pd.DataFrame({"id": range(300), "team": team, "merit": merit})
    warehouse.rank("g", scores=table, score="merit", ascending=ascending, models=models)
    base, fair, even = (order_of(warehouse, model) for model in ("merit", "fair", "even"))
    lengths = np.arange(1, 61)
    needed, held = binom.ppf(adjusted_level(60, 0.4, 0.1), lengths, 0.4), np.cumsum(team[fair[:60]] == "b")
    assert (held >= needed).all()
    assert held[-1] == max(needed[-1], (team[base[:60]] == "b").sum())
    for name in "abcd":
        assert (np.cumsum(team[even[:60]] == name) >= lengths * (team[base] == name).sum() // len(base)).all()
        assert all(
            [n for n in order if team[n] == name] == [n for n in base if team[n] == name]
            for order in (fair, even)
        )
    for order in (fair, even):
        assert order[60:] == [node for node in base if node not in order[:60]]


def test_detconstsort_alternates_two_equal_groups(warehouse):
    table = {"id": range(12), "side": list("AAAAAABBBBBB"), "s": range(12, 0, -1)}
    warehouse.rank("g", scores=table, score="s", models="detconstsort:attribute=side,k=6,label=even")
    assert order_of(warehouse, "even")[:6] == [0, 6, 1, 7, 2, 8]


def test_degree_is_networkxs(warehouse):
    adjacency = random_network(0)[0]
    graph = nx.from_numpy_array(adjacency, create_using=nx.DiGraph)
    assert scores_of(warehouse, "degree", adjacency) == pytest.approx(
        [d for _, d in graph.in_degree(weight="weight")]
    )


def test_a_sweep_spreads_the_models_that_take_it_and_compare_finds_the_frontier(warehouse):
    adjacency, nodes = random_network(1, 120)
    models = [
        "pagerank",
        "inform:label=smooth",
        "fairpr:attribute=team+age,group=a+>=22,share=0.5,label=fairpr",
    ]
    audit = warehouse.rank(
        "g", edges=sparse.csr_array(adjacency), nodes=nodes, models=models, sweep={"alpha": [0.5, 4]}
    )
    assert audit.models == ["pagerank", "smooth:alpha=0.5", "smooth:alpha=4", "fairpr"]
    rows, laplacian = audit.compare("team", top=30).to_pandas(), dense_alike(adjacency)[1]
    scores = warehouse.sql("FROM g.positions").to_pandas().groupby("model", sort=False).score
    assert rows.individual_bias.tolist() == pytest.approx(
        [(x := scores.get_group(m).values) @ laplacian @ x for m in audit.models]
    )
    costs = rows[["ndkl", "individual_bias"]].assign(tau=-rows.kendall_tau).to_numpy()
    assert rows.frontier.tolist() == [
        not ((costs <= own).all(1) & (costs < own).any(1)).any() for own in costs
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": "fairpr"}, "needs attribute="),
        ({"models": "fairpr:attribute=team,group=z"}, 'no value "z"'),
        ({"models": "fair:attribute=team,group=a,share=0.9"}, "Lower share="),
        ({"models": "inform:base=fair"}, "needs attribute="),
        ({"models": "inform:variant=graph,alpha=1e10"}, "alpha"),
        ({"models": "pagerank", "sweep": "alpha=1,2"}, "no --model has a parameter alpha"),
    ],
)
def test_what_cannot_be_done_is_refused(warehouse, options, message):
    adjacency, nodes = random_network(0)
    with pytest.raises(EvenhandError, match=message):
        warehouse.rank("g", edges=sparse.csr_array(adjacency), nodes=nodes, **options)
