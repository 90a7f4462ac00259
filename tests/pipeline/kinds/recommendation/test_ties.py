"""Tied scores and ranks, against brute force over their orders."""

from collections import Counter
from itertools import chain, groupby, permutations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

import evenhand
from evenhand import EvenhandError
from evenhand_pipeline.kinds.recommendation import diversity, serving
from tests.pipeline.kinds.recommendation.conftest import ByHand, Drafted, draft_shop, fixed, make_shop


def possible_lists(scores, k):
    """Every top k that some order of the ties gives. All are equally likely."""
    choices = []
    room = k
    for _, tie in groupby(sorted(scores, key=scores.get, reverse=True), scores.get):
        tie = list(tie)
        choices.append(list(permutations(tie, min(room, len(tie)))))
        room -= min(room, len(tie))
    return [list(chain(*parts)) for parts in product(*choices)]


# With few levels of score, each user has hundreds of possible lists.
MANY_ORDERS = [pytest.param(1, 4, 3, marks=pytest.mark.slow), pytest.param(2, 1, 2, marks=pytest.mark.slow)]


@pytest.mark.parametrize(("seed", "levels", "k"), [(0, 8, 4), (3, 15, 5), (4, 5, 1), *MANY_ORDERS])
def test_each_measure_is_its_mean_over_every_order(monkeypatch, seed, levels, k):
    monkeypatch.setattr(serving, "BATCH_ENTRIES", 400)
    monkeypatch.setattr(diversity, "BATCH_ENTRIES", 400)
    shop = make_shop(seed)
    scores = np.random.default_rng(seed).integers(levels, size=(40, 30))
    outcomes = draft_shop(fixed(scores), **shop, k=k).outcomes("Fixed").to_dict("index")
    by_hand = ByHand(shop)
    for user in by_hand.held_out:
        lists = possible_lists(by_hand.candidates(user, scores), k)
        means = pd.DataFrame(by_hand.measures(user, items) for items in lists).mean().to_dict()
        assert {name: outcomes[user][name] for name in means} == pytest.approx(means, nan_ok=True)


def test_popular_has_scikit_learns_measures_with_ties(shop):
    outcomes = draft_shop("popular").outcomes("popular")
    by_hand = ByHand(shop)
    for user, held_out in by_hand.held_out.items():
        unseen = [item for item in range(1, 31) if item not in by_hand.history[user]]
        truth = [item in held_out for item in unseen]
        scores = [by_hand.counts[item] for item in unseen]
        expected = [metrics.ndcg_score([truth], [scores], k=5), metrics.roc_auc_score(truth, scores)]
        assert outcomes.loc[user, ["ndcg", "auc"]].tolist() == pytest.approx(expected)


def two_sides(size=40, k=1, **options):
    """Side a wants item 1, and side b item 2. The items are equally popular."""
    users = [f"u{n}" for n in range(size)]
    return {
        "users": {"user": users, "side": ["a", "b"] * (size // 2)},
        "items": {"item": [1, 2, 3], "provider": ["low", "high", "other"]},
        "interactions": {"user": [*users, "u-", "u-"], "item": [3] * size + [1, 2]},
        "test": {"user": users, "item": [1, 2] * (size // 2)},
        "k": k,
        **options,
    }


def alike(size=40, **options):
    return Drafted(**two_sides(size, **options))


def by_side(drafted, measure="ndcg"):
    """The mean of side a and of side b, under the last model."""
    return drafted.outcomes(drafted.models[-1])[measure].groupby(drafted.attribute("side")).mean().tolist()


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
def test_groups_that_were_treated_alike_have_no_gap(source, k, ndcg):
    assert by_side(alike(k=k, **TIED[source])) == pytest.approx([ndcg, ndcg])


@pytest.fixture(scope="module")
def shared_hits(tmp_path_factory):
    return evenhand.open(tmp_path_factory.mktemp("audits")).recommend("r", **two_sides(models="popular"))


def test_a_shared_hit_makes_no_finding_in_a_table(shared_hits):
    rows = shared_hits.groups("side", measure="hit_rate")
    assert [(row["hit_rate"], row["p_value"]) for row in rows] == [(0.5, pytest.approx(1))] * 2


def test_a_shared_hit_makes_no_finding_in_a_search(shared_hits):
    assert not any(row["significant"] for row in shared_hits.scan(over="side", measure="hit_rate"))


def test_a_shared_hit_passes_the_gate(shared_hits):
    assert shared_hits.check(by="side", require="hit_rate>=0.45", fail_on="estimate").passed


def test_a_note_counts_the_users_with_ties(shared_hits):
    assert "items tie for a place in the list for 40 of 40 users" in shared_hits.notes[-1]


def test_the_ranks_of_a_tie_skip_nothing():
    assert "skip numbers" not in alike(**TIED["mean ranks"]).notes


def test_ranks_settle_tied_scores():
    assert by_side(alike(lists=both_items(score=0.5).assign(rank=[2, 1] * 40))) == [0, 1]


@pytest.mark.parametrize("model", ["popular", "calibrate:base=popular", "exposure:base=popular,share=0"])
def test_a_tie_favours_no_item(model):
    lists = alike(2000, models=model).lists(model)
    assert np.mean([items == [1] for items in lists.values()]) == pytest.approx(0.5, abs=0.04)


def test_every_order_of_a_tie_is_drawn_as_often():
    rows = [(f"u{n}", item, 0.5) for n in range(3000) for item in (1, 2, 3)]
    drafted = alike(3000, k=3, lists=pd.DataFrame(rows, columns=["user", "item", "score"]))
    orders = Counter(map(tuple, drafted.lists("lists").values()))
    assert stats.chisquare([orders[order] for order in permutations((1, 2, 3))]).pvalue > 0.01


def test_the_order_of_a_file_changes_no_list():
    lists = both_items(score=0.5)
    drafted = alike(lists={"sorted": lists, "shuffled": lists.sample(frac=1, random_state=0)})
    assert drafted.lists("sorted") == drafted.lists("shuffled")


def test_users_whom_a_reranker_leaves_alone_keep_their_measures():
    side_a, _ = by_side(alike(models="calibrate:base=popular,users=side=b"), "hit_rate")
    assert side_a == 0.5


def test_a_row_given_twice_is_no_tie_with_itself():
    lists = both_items().assign(score=[0.9, 0.1] * 40)
    assert by_side(alike(lists=pd.concat([lists, lists]))) == [1, 0]


def ranked_lists(ranks, **columns):
    """The same list for each of 40 users."""
    one_list = pd.DataFrame({"item": range(1, len(ranks) + 1), "rank": ranks, **columns})
    return pd.DataFrame({"user": [f"u{n}" for n in range(40)]}).merge(one_list, how="cross")


STACKS = {
    "alike": ranked_lists([*range(1, 11)] * 2),
    "with rows dropped": ranked_lists([*range(1, 11)] * 2).sample(frac=0.85, random_state=0),
    "short, with rows dropped": ranked_lists([1, 2] * 2).sample(frac=0.85, random_state=0),
    "one from 0": ranked_lists([*range(10), *range(1, 11)]),
    "with their own scores": ranked_lists([1, 2, 3] * 2, score=[9, 8, 7, 0.3, 0.2, 0.1]),
}


@pytest.mark.parametrize("stack", STACKS)
def test_two_models_lists_are_not_taken_for_ties(stack):
    with pytest.raises(EvenhandError, match="call their column model"):
        alike(lists=STACKS[stack])


@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize("method", ["min", "max", "average"])
def test_each_numbering_of_ties_is_read(method, start):
    ranks = stats.rankdata([1, 1, 2, 2, 2, 3], method) - 1 + start
    assert by_side(alike(lists=ranked_lists(ranks))) == [0.5, 0.5]


def test_equal_scores_show_that_dense_ranks_are_ties():
    assert by_side(alike(lists=ranked_lists([1, 1, 2, 2], score=[9, 9, 4, 4]))) == [0.5, 0.5]


def test_a_sample_of_a_long_tie_has_its_diversity():
    drafted = Drafted(
        items={"item": range(600), "category": ["low"] * 300 + ["high"] * 300},
        interactions={"user": ["u0"], "item": [1]},
        test={"user": [f"u{n}" for n in range(200)], "item": [0] * 200},
        models=fixed(np.zeros((200, 600))),
    )
    assert drafted.outcomes("Fixed")["diversity"].mean() == pytest.approx(300 / 599, abs=0.003)


def test_a_negligible_tie_leaves_ndcg_as_other_tools_give_it():
    """Of 2,000 users, one has a tie: for places 9 and 10."""
    first = [("u0", f"x{rank}", rank) for rank in range(1, 9)]
    lists = pd.DataFrame([*first, ("u0", "1", 9), ("u0", "2", 9)], columns=["user", "item", "rank"])
    assert alike(2000, k=10, lists=lists).outcomes("lists")["ndcg"]["u0"] == pytest.approx(1 / np.log2(10))
