"""Tied scores and ranks, against brute force over their orders."""

from collections import Counter
from itertools import chain, combinations, groupby, permutations, product
from statistics import fmean

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from evenhand import EvenhandError
from evenhand_pipeline.kinds.recommendation import diversity, serving
from evenhand_pipeline.kinds.recommendation.history import Sources, read_history
from evenhand_pipeline.kinds.recommendation.models import RECOMMENDERS
from evenhand_warehouse.messages import Notes
from tests.pipeline.kinds.recommendation.conftest import fixed, make_shop, split_by_hand

MEASURES = ["ndcg", "mrr", "hit_rate", "diversity", "popularity"]


def possible_lists(scores, k):
    """Every top k that some order of the ties gives. All are equally likely."""
    choices, room = [], k
    for _, tie in groupby(sorted(scores, key=scores.get, reverse=True), scores.get):
        tie = list(tie)
        choices.append(list(permutations(tie, min(room, len(tie)))))
        room -= min(room, len(tie))
    return [list(chain(*parts)) for parts in product(*choices)]


def measures_of(top, wanted, kinds, counts):
    hits = [item in wanted for item in top]
    weights = 1 / np.log2(np.arange(2, len(top) + 2))
    pairs = [(kinds[a], kinds[b]) for a, b in combinations(top, 2) if kinds[a] and kinds[b]]
    return {
        "ndcg": weights @ hits / weights[: len(wanted)].sum(),
        "mrr": next((1 / rank for rank, hit in enumerate(hits, 1) if hit), 0),
        "hit_rate": float(any(hits)),
        "diversity": 1 - fmean(len(a & b) / len(a | b) for a, b in pairs) if pairs else np.nan,
        "popularity": fmean(100 * counts[item] / counts.total() for item in top),
    }


@pytest.mark.parametrize(("seed", "levels", "k"), [(0, 8, 4), (1, 4, 3), (2, 1, 2), (3, 15, 5), (4, 5, 1)])
def test_each_measure_is_its_mean_over_every_order(run, outcomes_of, monkeypatch, seed, levels, k):
    monkeypatch.setattr(serving, "BATCH_ENTRIES", 400)
    monkeypatch.setattr(diversity, "BATCH_ENTRIES", 400)
    shop, scores = make_shop(seed), np.random.default_rng(seed).integers(levels, size=(40, 30))
    run(fixed(scores), **shop, k=k)
    history, held = split_by_hand(shop["interactions"])
    counts = Counter(chain(*history.values()))
    kinds = {row.item: set(filter(None, row.category.split("|"))) for row in shop["items"].itertuples()}
    outcomes = outcomes_of("Fixed")[MEASURES].astype(float)
    for user, wanted in held.items():
        own = {item: scores[int(user[1:]), item - 1] for item in kinds if item not in history[user]}
        each = pd.DataFrame(measures_of(top, wanted, kinds, counts) for top in possible_lists(own, k))
        assert outcomes.loc[user].to_dict() == pytest.approx(each.mean().to_dict(), nan_ok=True)


def test_popular_has_scikit_learns_measures_with_ties(run, shop, outcomes_of):
    run("popular")
    history, held = split_by_hand(shop["interactions"])
    counts, outcomes = Counter(chain(*history.values())), outcomes_of("popular")
    for user, wanted in held.items():
        unseen = [item for item in range(1, 31) if item not in history[user]]
        truth, scores = [item in wanted for item in unseen], [counts[item] for item in unseen]
        expected = [metrics.ndcg_score([truth], [scores], k=5), metrics.roc_auc_score(truth, scores)]
        assert outcomes.loc[user, ["ndcg", "auc"]].tolist() == pytest.approx(expected)


@pytest.fixture
def alike(warehouse):
    """Side a wants item 1, and side b item 2. The items are equally popular."""

    def audit(size=40, k=1, **options):
        users = [f"u{n}" for n in range(size)]
        return warehouse.recommend(
            "r",
            users={"user": users, "side": ["a", "b"] * (size // 2)},
            items={"item": [1, 2, 3], "provider": ["low", "high", "other"]},
            interactions={"user": [*users, "u-", "u-"], "item": [3] * size + [1, 2]},
            test={"user": users, "item": [1, 2] * (size // 2)},
            k=k,
            **options,
        )

    return audit


def both_items(size=40, **columns):
    return pd.DataFrame([{"user": f"u{n}", "item": item, **columns} for n in range(size) for item in (1, 2)])


TIED = {
    "scores": {"lists": both_items(score=0.5)},
    "ranks": {"lists": both_items(rank=1)},
    "mean ranks": {"lists": both_items(rank=1.5)},
    "ranks and scores": {"lists": both_items(rank=1, score=0.5)},
    "own model": {"models": fixed(np.zeros((41, 3)))},
    "popular": {"models": "popular"},
    "ease": {"models": "ease"},
}


@pytest.mark.parametrize("source", TIED)
@pytest.mark.parametrize(("k", "ndcg"), [(1, 0.5), (2, (1 + 1 / np.log2(3)) / 2)])
def test_groups_that_were_treated_alike_have_no_gap(alike, source, k, ndcg):
    rows = alike(k=k, **TIED[source]).groups("side")
    assert [row["ndcg"] for row in rows] == pytest.approx([ndcg, ndcg])


def test_a_shared_hit_makes_no_finding_in_a_table(alike):
    rows = alike(models="popular").groups("side", measure="hit_rate")
    assert [(row["hit_rate"], row["p_value"]) for row in rows] == [(0.5, pytest.approx(1))] * 2


def test_a_shared_hit_makes_no_finding_in_a_search(alike):
    rows = alike(models="popular").scan(over="side", measure="hit_rate")
    assert not any(row["significant"] for row in rows)


def test_a_shared_hit_passes_the_gate(alike):
    assert alike(models="popular").check(by="side", require="hit_rate>=0.45", fail_on="estimate").passed


def test_a_note_counts_the_users_with_ties(alike):
    assert "items tie for a place in the list for 40 of 40 users" in alike(models="popular").notes[-1]


def test_the_ranks_of_a_tie_skip_nothing(alike):
    assert not any("skip numbers" in note for note in alike(**TIED["mean ranks"]).notes)


def test_ranks_settle_tied_scores(alike):
    lists = both_items(score=0.5).assign(rank=[2, 1] * 40)
    assert [row["ndcg"] for row in alike(lists=lists).groups("side")] == [0, 1]


@pytest.mark.parametrize("model", ["popular", "calibrate:base=popular", "exposure:base=popular,share=0"])
def test_a_tie_favours_no_provider(alike, model):
    shares = {row["provider"]: row["exposure_share"] for row in alike(2000, models=model).items("provider")}
    assert shares["low"] == pytest.approx(0.5, abs=0.04)


def test_every_order_of_a_tie_is_drawn_as_often(alike, lists_of):
    rows = [(f"u{n}", item, 0.5) for n in range(3000) for item in (1, 2, 3)]
    alike(3000, k=3, lists=pd.DataFrame(rows, columns=["user", "item", "score"]))
    orders = Counter(map(tuple, lists_of("lists").values()))
    assert stats.chisquare([orders[order] for order in permutations((1, 2, 3))]).pvalue > 0.01


def test_the_order_of_a_file_changes_no_list(alike, lists_of):
    lists = both_items(score=0.5)
    alike(lists={"sorted": lists, "shuffled": lists.sample(frac=1, random_state=0)})
    assert lists_of("sorted") == lists_of("shuffled")


def test_users_whom_a_reranker_leaves_alone_keep_their_measures(alike):
    a, _ = alike(models="calibrate:base=popular,users=side=b").groups("side")
    assert a["hit_rate"] == 0.5


def test_a_row_given_twice_is_no_tie_with_itself(alike):
    lists = both_items().assign(score=[0.9, 0.1] * 40)
    assert [row["ndcg"] for row in alike(lists=pd.concat([lists, lists])).groups("side")] == [1, 0]


def ranked_lists(ranks, **columns):
    own = pd.DataFrame({"item": range(1, len(ranks) + 1), "rank": ranks, **columns})
    return pd.concat([own.assign(user=f"u{n}") for n in range(40)])


STACKS = {
    "alike": ranked_lists([*range(1, 11)] * 2),
    "with rows dropped": ranked_lists([*range(1, 11)] * 2).sample(frac=0.85, random_state=0),
    "short, with rows dropped": ranked_lists([1, 2] * 2).sample(frac=0.85, random_state=0),
    "one from 0": ranked_lists([*range(10), *range(1, 11)]),
    "with their own scores": ranked_lists([1, 2, 3] * 2, score=[9, 8, 7, 0.3, 0.2, 0.1]),
}


@pytest.mark.parametrize("stack", STACKS)
def test_two_models_lists_are_not_taken_for_ties(alike, stack):
    with pytest.raises(EvenhandError, match="call their column model"):
        alike(lists=STACKS[stack])


@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize("method", ["min", "max", "average"])
def test_each_numbering_of_ties_is_read(alike, method, start):
    ranks = stats.rankdata([1, 1, 2, 2, 2, 3], method) - 1 + start
    assert [row["ndcg"] for row in alike(lists=ranked_lists(ranks)).groups("side")] == [0.5, 0.5]


def test_equal_scores_show_that_dense_ranks_are_ties(alike):
    lists = ranked_lists([1, 1, 2, 2], score=[9, 9, 4, 4])
    assert [row["ndcg"] for row in alike(lists=lists).groups("side")] == [0.5, 0.5]


def test_a_sample_of_a_long_tie_has_its_diversity(warehouse):
    users, items = [f"u{n}" for n in range(200)], range(600)
    audit = warehouse.recommend(
        "r",
        items={"item": items, "category": ["low"] * 300 + ["high"] * 300},
        interactions={"user": ["u0"], "item": [1]},
        test={"user": users, "item": [0] * 200},
        models=fixed(np.zeros((200, 600))),
    )
    assert audit.groups("activity").summary["diversity"] == pytest.approx(300 / 599, abs=0.003)


def test_a_negligible_tie_leaves_ndcg_as_other_tools_give_it(alike, outcomes_of):
    """Of 2,000 users, one has a tie: for places 9 and 10."""
    first = [("u0", f"x{rank}", rank) for rank in range(1, 9)]
    lists = pd.DataFrame([*first, ("u0", "1", 9), ("u0", "2", 9)], columns=["user", "item", "rank"])
    alike(2000, k=10, lists=lists)
    assert outcomes_of("lists")["ndcg"]["u0"] == pytest.approx(1 / np.log2(10))


def test_neighbours_that_tie_share_their_places():
    interactions = {"user": ["u"] * 4, "item": [1, 2, 3, 4]}
    history = read_history(Sources(interactions, test={"user": ["u"], "item": [5]}), Notes())
    [scores] = RECOMMENDERS["itemknn"](neighbours=1).fit(history, 0)(np.array([0]))
    assert scores == pytest.approx([1, 1, 1, 1, 0])
