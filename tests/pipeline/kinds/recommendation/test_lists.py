"""Lists that another system made."""

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import EvenhandError
from tests.pipeline.kinds.recommendation.conftest import ByHand, Drafted, draft_shop, fixed, make_shop

SECOND_PLACE = 1 / np.log2(3)


def with_lists(rows, columns=("user", "item", "rank"), **options):
    """u1 to u4 have held-out items, u5 has none, and u4 has no profile."""
    return {
        "users": {"user": ["u1", "u2", "u3", "u5"], "team": list("abcd")},
        "interactions": {"user": [f"u{n}" for n in range(1, 6)], "item": [1, 2, 2, 3, 4]},
        "test": {"user": ["u1", "u2", "u3", "u4", "u4"], "item": [10, 10, 9, 9, 10]},
        "lists": pd.DataFrame(rows, columns=list(columns)),
        "k": 3,
        **options,
    }


# Short, absent, repeated and stray entries.
UNTIDY = with_lists(
    [
        ("u1", 77, 0),
        ("u1", 10, 1),
        ("u3", 1, 1),
        ("u5", 4, 1),
        ("x", 1, 1),
        ("u4", 9, 1),
        ("u4", 9, 2),
        ("u4", 10, 3),
        ("u4", 1, 4),
    ]
)


def test_untidy_entries_keep_their_places():
    assert Drafted(**UNTIDY).lists("lists") == {"u1": [77, 10], "u3": [1], "u4": [9, 9, 10]}


def test_untidy_entries_earn_nothing():
    expected = {"u1": SECOND_PLACE, "u2": 0, "u3": 0, "u4": 1.5 / (1 + SECOND_PLACE)}
    assert Drafted(**UNTIDY).outcomes("lists")["ndcg"].to_dict() == pytest.approx(expected)


@pytest.mark.parametrize("words", ["1 unknown user", "1 row repeats"])
def test_a_note_counts_untidy_rows(words):
    assert words in Drafted(**UNTIDY).notes


@pytest.fixture(scope="module")
def untidy_groups(tmp_path_factory):
    return (
        evenhand.open(tmp_path_factory.mktemp("audits")).recommend("r", **UNTIDY).groups("team", min_size=1)
    )


def test_a_stray_item_covers_none_of_the_catalogue(untidy_groups):
    assert untidy_groups.summary["coverage"] == 3 / 6


def test_ranks_alone_have_no_auc(untidy_groups):
    assert untidy_groups.summary["auc"] is None


def test_a_stray_item_has_a_popularity_of_0_and_an_absent_list_none(untidy_groups):
    assert [row["popularity"] for row in untidy_groups] == [0, None, 20, 0]


@pytest.mark.parametrize(
    "words",
    [
        "1 user has no held-out",
        "1 user has no profile",
        "1 user has no list",
        "2 users have a list",
        "1 item has a place",
    ],
)
def test_a_warning_counts_each_gap_in_the_data(untidy_groups, words):
    assert words in " ".join(untidy_groups.warnings)


@pytest.fixture(scope="module")
def top_and_whole():
    top = [("u1", item, 0.5, "top") for item in (10, 9, 100)]
    whole = [("u1", item, score, "whole") for item, score in ((10, 2), (9, 2), (2, 1), (3, 3), (4, 0))]
    return Drafted(**with_lists(top + whole, ("user", "item", "score", "model")))


def test_a_column_names_the_models(top_and_whole):
    assert top_and_whole.models == ["top", "whole"]


def test_scores_that_were_cut_to_the_top_have_no_auc(top_and_whole):
    assert top_and_whole.outcomes("top")["auc"].isna().all()


def test_whole_candidates_have_an_auc(top_and_whole):
    assert top_and_whole.outcomes("whole")["auc"].to_dict() == {"u1": 2.5 / 4, "u2": 0, "u3": 0, "u4": 0}


@pytest.fixture(scope="module")
def model_and_its_candidates():
    scores = np.random.default_rng(0).integers(9, size=(40, 30))
    by_hand = ByHand(make_shop())
    rows = []
    for user in by_hand.history:
        rows += [(user, item, score) for item, score in reversed(by_hand.candidates(user, scores).items())]
    rerankers = []
    for base in ("lists", "Fixed"):
        rerankers += [f"{name}:base={base},label={name} {base}" for name in ("calibrate", "exposure")]
    return draft_shop(fixed(scores), *rerankers, lists=pd.DataFrame(rows, columns=["user", "item", "score"]))


@pytest.mark.parametrize("reranker", ["", "calibrate ", "exposure "])
def test_scored_candidates_give_their_models_lists(model_and_its_candidates, reranker):
    lists = model_and_its_candidates.lists
    assert lists(f"{reranker}lists") == lists(f"{reranker}Fixed")


@pytest.mark.parametrize("reranker", ["", "calibrate ", "exposure "])
def test_scored_candidates_give_their_models_measures(model_and_its_candidates, reranker):
    outcomes = model_and_its_candidates.outcomes
    pd.testing.assert_frame_equal(outcomes(f"{reranker}lists"), outcomes(f"{reranker}Fixed"))


ONE_HIT = [("u1", 10, 1)]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([("1", 10, 1)], {}, r"none of its users ‹1›.*u1, u2"),
        ([("u5", 10, 1)], {}, r"none of its users ‹u5› has held-out items"),
        ([("u1", "i10", 1)], {}, r"none of its items ‹i10›.*1, 2, 3, 4, 9"),
        ([("u1", 10, "top")], {}, 'row 1: the rank "top" is not a number'),
        (ONE_HIT, {"columns": ("user", "item", "order")}, "no column called rank or score"),
        (ONE_HIT, {"columns": ("who", "item", "rank")}, "no column of users"),
        (ONE_HIT, {"models": "calibrate"}, "needs scores, and the lists have only ranks"),
        (ONE_HIT, {"models": "calibrate:base=lists"}, "needs scores, and lists has only ranks"),
        (
            ONE_HIT,
            {"models": "popular", "test": {"user": ["u1"] * 10, "item": range(10, 20)}},
            "None of the held-out",
        ),
        (
            [("u1", 1, 1)],
            {"test": {"user": ["u1"] * 10, "item": [f"0{n}" for n in range(10)]}},
            "held out by anyone",
        ),
        (ONE_HIT, {"min_rating": 4}, "no ratings"),
        (ONE_HIT, {"split": "random"}, "a split of its own"),
        (ONE_HIT, {"negatives": 5}, "bring their own candidates"),
        (ONE_HIT, {"interactions": None}, "nothing to audit"),
        (ONE_HIT, {"k": 0}, "k=0"),
        (ONE_HIT, {"provider": "maker"}, "Give that with items="),
        (ONE_HIT, {"items": {"item": ["a"]}}, "none of its ids"),
    ],
)
def test_what_cannot_be_scored_is_refused(rows, options, message):
    with pytest.raises(EvenhandError, match=message):
        Drafted(**with_lists(rows, **options))


@pytest.mark.parametrize("model", ["calibrate:weight=0", "exposure:share=0"])
def test_a_reranker_that_asks_nothing_keeps_the_ranks_of_tied_scores(model):
    rows = [("u1", item, rank, 0.5) for rank, item in enumerate((10, 3, 9, 2), 1)]
    drafted = Drafted(**with_lists(rows, ("user", "item", "rank", "score"), models=model))
    assert drafted.lists(model) == {"u1": [10, 3, 9]}


@pytest.fixture
def from_files(write):
    lists = [write(f"als_0.{rank}.csv", f"user,item,rank\nu1,10,{rank}\n") for rank in (1, 5)]
    return Drafted(**with_lists([], lists=lists))


def test_files_name_their_models(from_files):
    assert from_files.models == ["als_0.1", "als_0.5"]


def test_only_ranks_that_skip_numbers_are_noted(from_files):
    [note] = [note.text for note in from_files.draft.provenance.notes if "skip numbers" in note.text]
    assert "als_0.5" in note


def test_dictionaries_name_lists_and_models():
    lists = pd.DataFrame(ONE_HIT, columns=["user", "item", "rank"])
    drafted = Drafted(**with_lists([], lists={"old": lists, "new": lists}, models={"baseline": "popular"}))
    assert drafted.models == ["old", "new", "baseline"]
