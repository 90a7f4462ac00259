"""Each remedy keeps its guarantee on random graphs, and matches a direct version of its definition."""

import itertools
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import binom

import evenhand
from evenhand import EvenhandError
from evenhand_pipeline.kinds.ranking.choosing import choose_rankers
from evenhand_pipeline.reranking.fair import adjusted_levels
from tests.pipeline.kinds.ranking.definitions import (
    SEEDS,
    dense_pagerank,
    dense_similarity,
    distance,
    draft,
    draft_of_matrix,
    laplacian_of,
    normalised,
    random_network,
    scores_of,
    thresholded,
)

POLICIES = ["neighbourhood", "uniform", "proportional"]
IDENTITY = np.eye(40)
RESTART = np.full(40, 0.15 / 40)
K = 60
SWEPT_MODELS = [
    "pagerank",
    "inform:label=smooth",
    "fairpr:attribute=team+age,group=a+>=22,share=0.5,label=fairpr",
]


def both_ways(adjacency):
    return adjacency + adjacency.T - np.diag(np.diag(adjacency))


def strong_cosines(adjacency):
    return thresholded(dense_similarity("cosine", adjacency))


def order_of(model):
    """The rows of the ranked nodes, best first."""
    ranks = model.table["rank"]
    return np.argsort(ranks.to_numpy())[: len(ranks) - ranks.null_count].tolist()


@pytest.mark.parametrize("seed", SEEDS)
def test_informs_model_variant_solves_its_equation(seed):
    adjacency, _ = random_network(seed)
    undirected = both_ways(adjacency)
    system = 1.5 * IDENTITY - 0.85 * normalised(undirected) - 0.5 * normalised(strong_cosines(undirected))
    expected = np.linalg.solve(system, RESTART)
    assert distance(scores_of("inform:variant=model", adjacency), expected / expected.sum()) < 1e-9


@pytest.fixture(scope="module", params=SEEDS)
def reweighed(request):
    adjacency, _ = random_network(request.param)
    [model] = draft_of_matrix("inform:variant=graph,alpha=1e4", adjacency).models
    return adjacency, model


@pytest.mark.slow
def test_informs_graph_variant_descends_its_gradient(reweighed):
    adjacency, model = reweighed
    laplacian = laplacian_of(strong_cosines(both_ways(adjacency)))
    original = normalised(both_ways(adjacency))
    weights = original
    for _ in range(100):
        r = np.linalg.solve(IDENTITY - 0.85 * weights, RESTART)
        y = np.linalg.solve(IDENTITY - 0.85 * weights, 0.15 * laplacian @ r)
        gradient = 4 * (weights - original) + 2e4 * 0.85 * (np.outer(y, r) + np.outer(r, y))
        trial = weights - 5e-4 * (1 - IDENTITY / 2) * gradient
        weights = np.where((original > 0) & (trial >= 0), trial, weights)
    expected = np.linalg.solve(IDENTITY - 0.85 * weights, RESTART)
    assert distance(model.table["score"].to_numpy(), expected / expected.sum()) < 1e-9


@pytest.mark.slow
def test_informs_graph_variant_cuts_bias(reweighed):
    _, model = reweighed
    assert model.facts["bias_cut"] > 0


@pytest.mark.parametrize("seed", SEEDS)
def test_matrix_free_inform_smooths_over_every_cosine(seed):
    adjacency, _ = random_network(seed)
    laplacian = laplacian_of(dense_similarity("cosine", adjacency))
    expected = np.linalg.solve(IDENTITY + 0.5 * laplacian, dense_pagerank(adjacency))
    assert distance(scores_of("inform:threshold=none", adjacency), expected) < 1e-9


def test_informs_variants_cut_bias_on_ppi_as_published(warehouse, data):
    models = ["inform:variant=model|graph,similarity=cosine|jaccard"]
    warehouse.rank("ppi", edges=data("ppi") / "edges.csv", undirected=True, models=models)
    cuts = [row["bias_cut"] for row in warehouse.sql("FROM ppi.models")]
    assert cuts == pytest.approx([0.4650, 0.2659, 0.3982, 0.2061], abs=1e-4)


def dense_fair_pagerank(adjacency, inside, policy):
    spread = dense_pagerank(adjacency) if policy == "proportional" else np.ones(40)
    sides = ((inside, 0.3), (~inside, 0.7))
    steps = np.zeros((40, 40))
    for row, weights in zip(steps, adjacency, strict=True):
        rates = [due / weights[side].sum() if weights[side].any() else np.inf for side, due in sides]
        for (side, due), rate in zip(sides, rates, strict=True):
            if weights[side].any():
                row += weights * side * (rate if policy == "neighbourhood" else min(rates))
            row += (due - row[side].sum()) * spread * side / spread[side].sum()
    restart = sum(due * side / side.sum() for side, due in sides)
    return dense_pagerank(steps, restart)


class FairWalk(NamedTuple):
    adjacency: np.ndarray
    inside: np.ndarray
    policy: str
    scores: np.ndarray


@pytest.fixture(scope="module", params=list(itertools.product(SEEDS, POLICIES)), ids=str)
def fair_walk(request):
    seed, policy = request.param
    adjacency, nodes = random_network(seed)
    scores = scores_of(f"fairpr:attribute=team,group=a,share=0.3,policy={policy}", adjacency, nodes)
    return FairWalk(
        adjacency=adjacency, inside=(nodes["team"] == "a").to_numpy(), policy=policy, scores=scores
    )


def test_fair_pagerank_follows_its_definition(fair_walk):
    expected = dense_fair_pagerank(fair_walk.adjacency, fair_walk.inside, fair_walk.policy)
    assert distance(fair_walk.scores, expected) < 1e-9


def test_fair_pagerank_gives_the_group_its_share(fair_walk):
    assert fair_walk.scores[fair_walk.inside].sum() == pytest.approx(0.3, abs=1e-9)


class Reranked(NamedTuple):
    team: np.ndarray
    base: list[int]
    fair: list[int]
    even: list[int]


@pytest.fixture(scope="module", params=list(itertools.product(SEEDS, [False, True])), ids=str)
def reranked(request):
    """Tied and missing scores, which put team b behind."""
    seed, ascending = request.param
    random = np.random.default_rng(seed)
    team = random.choice(["a", "b", "c", "d"], 300, p=[0.5, 0.3, 0.15, 0.05])
    is_scored = random.random(300) < 0.9
    handicap = 4 if ascending else -4
    merit = random.integers(-5, 5, 300) + np.where(team == "b", handicap, 0)
    table = pd.DataFrame({"id": range(300), "team": team, "merit": np.where(is_scored, merit, np.nan)})
    models = [f"fair:attribute=team,group=b,share=0.4,k={K}", f"detconstsort:attribute=team,k={K}"]
    run = draft(scores=table, score="merit", ascending=ascending, models=models)
    return Reranked(team, *(order_of(model) for model in run.models))


@pytest.fixture(scope="module")
def needed():
    return binom.ppf(adjusted_levels(K, np.array([0.4]), 0.1), np.arange(1, K + 1), 0.4)


def test_fa_ir_holds_enough_of_the_group_in_every_prefix(reranked, needed):
    assert (np.cumsum(reranked.team[reranked.fair[:K]] == "b") >= needed).all()


def test_fa_ir_lifts_no_more_than_it_must(reranked, needed):
    before = (reranked.team[reranked.base[:K]] == "b").sum()
    assert (reranked.team[reranked.fair[:K]] == "b").sum() == max(needed[-1], before)


def test_detconstsort_holds_each_groups_share_in_every_prefix(reranked):
    for name in "abcd":
        due = np.arange(1, K + 1) * (reranked.team[reranked.base] == name).sum() // len(reranked.base)
        assert (np.cumsum(reranked.team[reranked.even[:K]] == name) >= due).all()


def test_a_reranker_keeps_each_groups_own_order(reranked):
    def members(order, name):
        return [node for node in order if reranked.team[node] == name]

    for order, name in itertools.product([reranked.fair, reranked.even], "abcd"):
        assert members(order, name) == members(reranked.base, name)


def test_a_reranker_leaves_the_rest_as_it_was(reranked):
    for order in (reranked.fair, reranked.even):
        assert order[K:] == [node for node in reranked.base if node not in order[:K]]


def test_detconstsort_alternates_two_equal_groups():
    table = {"id": range(12), "side": list("AAAAAABBBBBB"), "s": range(12, 0, -1)}
    run = draft(scores=table, score="s", models="detconstsort:attribute=side,k=6")
    assert order_of(run.models[-1])[:6] == [0, 6, 1, 7, 2, 8]


def test_detgreedy_takes_the_best_node_of_the_groups_that_may_come_next():
    table = {"id": range(9), "side": list("AAAAAABBB"), "s": range(9, 0, -1)}
    run = draft(scores=table, score="s", models="detgreedy:attribute=side,k=6")
    assert order_of(run.models[-1]) == [0, 1, 6, 2, 3, 7, 4, 5, 8]


class Swept(NamedTuple):
    adjacency: np.ndarray
    labels: list[str]
    compared: pd.DataFrame
    positions: pd.DataFrame


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("swept"))
    adjacency, nodes = random_network(1, 120)
    audit = warehouse.rank(
        "g", edges=sparse.csr_array(adjacency), nodes=nodes, models=SWEPT_MODELS, sweep={"alpha": [0.5, 4]}
    )
    return Swept(
        adjacency=adjacency,
        labels=audit.models,
        compared=audit.compare("team", top=30).to_pandas(),
        positions=warehouse.sql("FROM g.positions").to_pandas(),
    )


def test_a_sweep_spreads_the_models_that_take_it():
    chosen = choose_rankers(SWEPT_MODELS, ["alpha=0.5,4"])
    assert [model.label for model in chosen] == ["pagerank", "smooth:alpha=0.5", "smooth:alpha=4", "fairpr"]


@pytest.mark.slow
def test_one_laplacian_judges_every_model(swept):
    laplacian = laplacian_of(strong_cosines(swept.adjacency))
    scores = [swept.positions.score[swept.positions.model == label].to_numpy() for label in swept.labels]
    assert swept.compared.individual_bias.tolist() == pytest.approx([x @ laplacian @ x for x in scores])


@pytest.mark.slow
def test_the_frontier_is_the_models_that_no_other_beats(swept):
    costs = swept.compared[["ndkl", "individual_bias"]].assign(tau=-swept.compared.kendall_tau).to_numpy()
    is_beaten = [((costs <= cost).all(1) & (costs < cost).any(1)).any() for cost in costs]
    assert (~swept.compared.frontier).tolist() == is_beaten


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": "fairpr"}, "needs attribute="),
        ({"models": "fairpr:attribute=team,group=z"}, 'no value "z"'),
        ({"models": "fair:attribute=team,group=a,share=0.9"}, "Lower share="),
        ({"models": "inform:base=fair"}, "needs attribute="),
        ({"models": "inform:variant=graph,alpha=1e10"}, "alpha"),
        ({"models": "pagerank", "sweep": "alpha=1,2"}, "no model has a parameter alpha"),
    ],
)
def test_what_cannot_be_done_is_refused(options, message):
    adjacency, nodes = random_network(0)
    with pytest.raises(EvenhandError, match=message):
        draft(edges=sparse.csr_array(adjacency), nodes=nodes, **options)
