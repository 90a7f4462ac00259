"""Splits, and lists that another system made."""

import numpy as np
import pandas as pd
import pytest

from evenhand import EvenhandError
from tests.pipeline.kinds.recommendation.conftest import fixed, split_by_hand


@pytest.fixture
def history(warehouse):
    return lambda: {(row["id"], int(row["item"])) for row in warehouse.sql("FROM r.training")}


def test_dates_split_like_numbers_whatever_the_order_of_the_rows(run, shop, history, tmp_path):
    expected = {
        (user, item) for user, items in split_by_hand(shop["interactions"])[0].items() for item in items
    }
    dated = (
        shop["interactions"]
        .sample(frac=1, random_state=0)
        .assign(time=lambda f: pd.Timestamp("2024-01-08") + pd.to_timedelta(f["time"], "D"))
    )
    dated.to_csv(tmp_path / "dated.csv", index=False)
    for interactions in (dated, tmp_path / "dated.csv", dated.assign(time=dated["time"].dt.date)):
        run("popular", interactions=interactions)
        assert history() == expected


def test_without_times_the_split_is_seeded(run, shop, history):
    def split(seed, order):
        audit = run(
            "popular",
            interactions=shop["interactions"].drop(columns="time").sample(frac=1, random_state=order),
            seed=seed,
            users=None,
        )
        assert "drawn at random" in audit.notes[0]
        return history()

    assert split(1, 0) == split(1, 1) != split(2, 0)
    assert len(history()) == sum(map(len, split_by_hand(shop["interactions"])[0].values()))


def test_leave_one_out_ranks_the_last_item_among_shared_negatives(run, shop, history, lists_of, outcomes_of):
    run("popular", "ease", split="leave-one-out", negatives=4, min_rating=None)
    rows = shop["interactions"].sort_values(["time", "item"]).drop_duplicates(["user", "item"])
    last = rows[rows.duplicated("user", keep=False)].groupby("user")["item"].last()
    assert set(lists_of("ease")) == set(last.index)
    for user, items in lists_of("ease").items():
        assert len(items) == 5
        assert set(items) == set(lists_of("popular")[user])
        assert set(items) & set(rows["item"][rows["user"] == user]) == {last[user]}
    ease = outcomes_of("ease")
    assert (ease["hit_rate"] == 1).all()
    assert (ease["auc"] - (5 - 1 / ease["mrr"]) / 4).abs().median() == 0


@pytest.fixture
def theirs(warehouse):
    """u1 to u4 have held-out items, u5 has none, and u4 has no profile."""

    def audit(rows, columns=("user", "item", "rank"), **options):
        return warehouse.recommend(
            "r",
            users={"user": ["u1", "u2", "u3", "u5"], "team": list("abcd")},
            interactions={"user": [f"u{n}" for n in range(1, 6)], "item": [1, 2, 2, 3, 4]},
            lists=pd.DataFrame(rows, columns=list(columns)),
            **{"k": 3, "test": {"user": ["u1", "u2", "u3", "u4", "u4"], "item": [10, 10, 9, 9, 10]}}
            | options,
        )

    return audit


def test_short_absent_repeated_and_stray_entries(theirs, outcomes_of, lists_of):
    rows = [
        ("u1", 77, 0),
        ("u1", 10, 1),
        ("u4", 9, 1),
        ("u4", 9, 2),
        ("u4", 10, 3),
        ("u4", 1, 4),
        ("u3", 1, 1),
        ("u5", 4, 1),
        ("x", 1, 1),
    ]
    audit = theirs(rows)
    second = 1 / np.log2(3)
    assert outcomes_of("lists")["ndcg"].to_dict() == pytest.approx(
        {"u1": second, "u2": 0, "u3": 0, "u4": 1.5 / (1 + second)}
    )
    assert lists_of("lists") == {"u1": [77, 10], "u3": [1], "u4": [9, 9, 10]}
    groups = audit.groups("team", min_size=1)
    assert (groups.summary["coverage"], groups.summary["auc"]) == (3 / 6, None)
    assert [row["popularity"] for row in groups] == [0, None, 20, 0]
    said = " ".join([*groups.warnings, *audit.notes])
    for words in (
        "1 user has no held-out",
        "1 user has no profile",
        "1 user has no list",
        "2 users have a list",
        "1 item has a place",
        "1 unknown user",
        "1 row repeats",
    ):
        assert words in said


def test_only_whole_candidates_have_an_auc(theirs, outcomes_of):
    columns = ("user", "item", "score", "model")
    top = [("u1", item, 0.5, "top") for item in (10, 9, 100)]
    whole = [("u1", item, score, "whole") for item, score in ((10, 2), (9, 2), (2, 1), (3, 3), (4, 0))]
    assert theirs(top + whole, columns).models == ["top", "whole"]
    assert outcomes_of("top")["auc"].isna().all()
    assert outcomes_of("whole")["auc"].to_dict() == {"u1": 2.5 / 4, "u2": 0, "u3": 0, "u4": 0}


def test_scored_candidates_give_what_their_model_gives_and_can_be_reranked(run, shop, lists_of, outcomes_of):
    scores = np.random.default_rng(0).integers(9, size=(40, 30))
    history, _ = split_by_hand(shop["interactions"])
    rows = [
        (u, item, scores[int(u[1:]), item - 1])
        for u in history
        for item in range(30, 0, -1)
        if item not in history[u]
    ]
    remedies = [
        f"{name}:base={base},label={name} {base}"
        for name in ("calibrate", "exposure")
        for base in ("lists", "Fixed")
    ]
    run(fixed(scores), *remedies, lists=pd.DataFrame(rows, columns=["user", "item", "score"]))
    for prefix in ("", "calibrate ", "exposure "):
        assert lists_of(f"{prefix}lists") == lists_of(f"{prefix}Fixed")
        pd.testing.assert_frame_equal(
            *(outcomes_of(prefix + base).drop(columns="model") for base in ("lists", "Fixed"))
        )


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([("1", 10, 1)], {}, r"none of its users ‹1›.*u1, u2"),
        ([("u5", 10, 1)], {}, r"none of its users ‹u5› has held-out items"),
        ([("u1", "i10", 1)], {}, r"none of its items ‹i10›.*1, 2, 3, 4, 9"),
        ([("u1", 10, "top")], {}, 'row 1: the rank "top" is not a number'),
        ([("u1", 10, 1)], {"columns": ("user", "item", "order")}, "no column called rank or score"),
        ([("u1", 10, 1)], {"columns": ("who", "item", "rank")}, "no column of users"),
        ([("u1", 10, 1)], {"models": "calibrate"}, "needs scores"),
        (
            [("u1", 10, 1)],
            {"models": "popular", "test": {"user": ["u1"] * 10, "item": range(10, 20)}},
            "None of the held-out",
        ),
        (
            [("u1", 1, 1)],
            {"test": {"user": ["u1"] * 10, "item": [f"0{n}" for n in range(10)]}},
            "held out by anyone",
        ),
        ([("u1", 10, 1)], {"min_rating": 4}, "no ratings"),
        ([("u1", 10, 1)], {"split": "random"}, "a split of its own"),
        ([("u1", 10, 1)], {"k": 0}, "--k 0"),
        ([("u1", 10, 1)], {"provider": "maker"}, "Give that with --items"),
        ([("u1", 10, 1)], {"items": {"item": ["a"]}}, "none of its ids"),
    ],
)
def test_what_cannot_be_scored_is_refused(theirs, rows, options, message):
    with pytest.raises(EvenhandError, match=message):
        theirs(rows, **options)


def test_a_providers_spellings_are_one_provider(run):
    audit = run("popular", items={"item": range(1, 31), "provider": ["Oak", "oak ", "Oak", "007", "n/a"] * 6})
    assert [(row["provider"], row["items"]) for row in audit.items("provider")] == [
        ("007", 6),
        ("Oak", 18),
        (None, 6),
    ]


def test_recboles_files(write, command, warehouse):
    write(
        "a.inter",
        "user_id:token\titem_id:token\ttimestamp:float\n" + "".join(f"1\t{n}\t{n}\n" for n in range(6)),
    )
    write("a.item", "item_id:token\tclass:token_seq\n" + "".join(f"{n}\tWar Sci-Fi\n" for n in range(6)))
    command("recommend", "r", "--interactions", "a.inter", "--items", "a.item")
    assert [row["category"] for row in warehouse["r"].items("category")] == ["Sci-Fi", "War"]
    assert "50.0%" in command("items", "r", "--by", "category").stdout
    write("seats.csv", "item,class\n" + "".join(f"{n},economy\n" for n in range(6)))
    command("recommend", "r", "--interactions", "a.inter", "--items", "seats.csv")
    assert [row["class"] for row in warehouse["r"].items("class")] == ["economy"]


def test_a_remedy_that_asks_nothing_keeps_the_ranks_of_tied_scores(theirs, lists_of):
    rows = [("u1", item, rank, 0.5) for rank, item in enumerate((10, 3, 9, 2), 1)]
    theirs(
        rows,
        ("user", "item", "rank", "score"),
        models=["calibrate:weight=0,label=c", "exposure:share=0,label=e"],
    )
    assert lists_of("c") == lists_of("e") == {"u1": [10, 3, 9]}


def test_files_name_their_models_and_skipped_ranks_are_noted(warehouse, write):
    lists = [write(f"als_0.{n}.csv", f"user,item,rank\n1,2,{n}\n") for n in (1, 5)]
    audit = warehouse.recommend(
        "r", interactions={"user": [1, 2], "item": [1, 2]}, test={"user": [1, 3], "item": [2, 1]}, lists=lists
    )
    assert audit.models == ["als_0.1", "als_0.5"]
    assert ["als_0.5" in note for note in audit.notes if "skip numbers" in note] == [True]
    assert "1 user has no history" in " ".join(audit.groups("activity").warnings)


def test_mistakes_that_would_give_plausible_numbers(run, shop):
    twice = pd.DataFrame({"user": "u0", "item": range(1, 31), "rank": [*range(15)] * 2})
    with pytest.raises(EvenhandError, match="call their column model"):
        run(lists=twice)
    with pytest.raises(EvenhandError, match="Take them out of --interactions"):
        run("ease", test=shop["interactions"][::3])
    with pytest.raises(EvenhandError, match="base=, from: popular, ease"):
        run("popular", "ease", "calibrate")
    audit = run(lists={"old": twice[:15], "new": twice[15:]}, models={"baseline": "popular"})
    assert audit.models == ["old", "new", "baseline"]
    assert "the split falls among equal times" in " ".join(audit.notes)
