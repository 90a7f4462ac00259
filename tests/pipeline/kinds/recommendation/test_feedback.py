"""Rows that a rating or a judgement says are no positives."""

import numpy as np
import pandas as pd
import pytest

from evenhand import EvenhandError
from tests.pipeline.kinds.recommendation.conftest import Drafted, draft_shop, fixed, make_shop

SECOND_PLACE = 1 / np.log2(3)
NO_AND_YES = [
    ("relevance", "0", "1"),
    ("Rel", "-1", "2"),
    ("relevance", "", "0.5"),
    ("relevance", "not relevant", "Relevant"),
    ("label", "0.0", "1.0"),
    ("clicked", "false", "TRUE"),
    ("is_click", "n/a", "1"),
    ("liked", "no", "yes"),
    ("rating", "0", "3"),
    ("rating", "-1", ""),
    ("score", "0", "1"),
    ("relevance_score", "0", "3"),
]


def judge(test, **options):
    """u1 is shown a, and then b."""
    return Drafted(
        interactions={"user": ["u1", "u2", "u2"], "item": ["c", "a", "b"]},
        lists={"live": pd.DataFrame({"user": "u1", "item": ["a", "b"], "rank": [1, 2]})},
        test=test,
        k=2,
        **options,
    )


def rows_of_u1(**columns):
    return pd.DataFrame({"user": "u1", "item": ["a", "b"], **columns})


@pytest.mark.parametrize(("column", "no", "yes"), NO_AND_YES)
def test_a_held_out_no_is_no_hit(write, column, no, yes):
    drafted = judge(write("test.csv", f"user,item,{column}\nu1,a,{no}\nu1,b,{yes}\n"))
    assert drafted.outcomes("live")["ndcg"]["u1"] == pytest.approx(SECOND_PLACE)


@pytest.mark.parametrize("values", [[False, True], [np.nan, 1.0], [-1, 1], pd.Categorical(["no", "yes"])])
def test_a_frames_no_is_no_hit(values):
    assert judge(rows_of_u1(label=values)).outcomes("live")["ndcg"]["u1"] == pytest.approx(SECOND_PLACE)


def what_is_stored(interactions):
    draft = draft_shop("ease", interactions=interactions, min_rating=None).draft
    return draft.attributes, draft.tables, draft.models


@pytest.fixture(scope="module")
def stored_without_the_noes():
    return what_is_stored(make_shop()["interactions"].query("rating > 2").drop(columns="rating"))


@pytest.mark.parametrize(("column", "no", "yes"), NO_AND_YES)
def test_interactions_with_a_no_might_as_well_be_absent(
    stored_without_the_noes, shop, write, column, no, yes
):
    rows = shop["interactions"]
    judged = rows.drop(columns="rating").assign(**{column: np.where(rows["rating"] > 2, yes, no)})
    assert what_is_stored(write("log.csv", judged.to_csv(index=False))) == stored_without_the_noes


def test_recboles_label_is_read(write):
    log = write("a.inter", "user_id:token\titem_id:token\tlabel:float\n1\t1\t1.0\n1\t2\t0.0\n2\t3\t1.0\n")
    drafted = Drafted(interactions=log, test={"user": [1], "item": [3]}, models="popular")
    assert drafted.training == {("1", "1"), ("2", "3")}


def test_an_item_judged_zero_is_a_negative_in_the_auc():
    drafted = Drafted(
        interactions={"user": ["u1", "u1", "u2"], "item": ["c", "d", "b"], "label": [1, 0, 1]},
        test=rows_of_u1(relevance=[0, 1]),
        models=fixed(np.array([[3, 2, 9, 1]])),
    )
    assert drafted.outcomes("Fixed")["auc"]["u1"] == 0.5  # b beats d, and loses to a


def test_a_note_counts_the_rows_left_out():
    test = {"user": ["u1"] * 3, "item": ["a", "b", "c"], "relevance": [0, 1, None]}
    assert "2 rows left out (1 blank)" in judge(test).notes


NOTHING_FOR_U2 = {"user": ["u1", "u2"], "item": ["b", "c"], "relevance": [1, 0]}


def test_a_user_with_no_relevant_item_is_not_scored():
    assert list(judge(NOTHING_FOR_U2).outcomes("live").index) == ["u1"]


def test_a_note_counts_the_users_with_no_relevant_item():
    assert "1 user has rows but no positive" in judge(NOTHING_FOR_U2).notes


@pytest.mark.parametrize(
    ("columns", "options", "held"),
    [
        ({"relevance": [1, 2]}, {"rating": "relevance", "min_rating": 2}, ["b"]),
        ({"rating": [0, 2]}, {"min_rating": 0}, ["a", "b"]),
        ({"rating": [5, 5], "label": [0, 1]}, {"min_rating": 4}, ["b"]),
        ({"rating": [3, 5], "label": [1, 1]}, {"min_rating": 4}, ["b"]),
        ({"clicked": [1, 0], "purchased": [0, 1]}, {}, ["a", "b"]),
        ({"clicked": [1, 1], "purchased": [0, 1]}, {"rating": "purchased"}, ["b"]),
        ({"kept": ["no", "yes"]}, {"rating": "kept"}, ["b"]),
        ({"score": [-0.5, 0.5]}, {}, ["a", "b"]),
        ({"rating": ["PG", "R"]}, {}, ["a", "b"]),
        ({"relevance": [0, 1], "score": [87, 12]}, {}, ["b"]),
        ({"relevance": [0, 1], "clicks": [1, 1]}, {}, ["b"]),
        ({"label": [0, 1], "clicked": [1, 0]}, {}, ["b"]),
        ({"label": [1, 0], "relevance": [0, 1]}, {}, ["b"]),
        ({"label": ["Decca", "Stax"], "clicked": [0, 1]}, {}, ["b"]),
        ({"clicked": [1, 0], "purchased": [0, 1]}, {"rating": "purchased"}, ["b"]),
        ({"relevance": [1, 0], "label": [0, 1]}, {"rating": "label"}, ["b"]),
    ],
)
def test_ratings_and_judgements_together(columns, options, held):
    assert judge(rows_of_u1(**columns), **options).held_out == {("u1", item) for item in held}


def test_a_test_files_relevance_is_read_where_only_the_history_has_ratings():
    history = {"user": ["u1", "u2", "u2"], "item": ["c", "a", "b"], "rating": [5, 5, 5]}
    drafted = Drafted(interactions=history, test=rows_of_u1(relevance=[0, 1]), min_rating=4, models="popular")
    assert drafted.held_out == {("u1", "b")}


def learn(columns, **options):
    """u1's history is a, b and c."""
    history = pd.DataFrame({"user": "u1", "item": ["a", "b", "c"], **columns})
    return Drafted(interactions=history, test={"user": ["u1"], "item": ["d"]}, models="popular", **options)


# The last column of each is the one that is not read.
UNREAD = [
    ({"purchased": [1, 1, 1], "clicked": [0, 1, 0]}, {"rating": "purchased"}),
    ({"rating": [4, 5, 5], "liked": [None, None, "yes"]}, {"min_rating": 4}),
    ({"rating": [4, 5, 5], "liked": [None, None, "yes"]}, {}),
    ({"rating": [3, 4, 5], "label": [0, 1, 1]}, {"min_rating": 3}),
    ({"plays": [3, 4, 5], "rating": [1, 2, 3]}, {"rating": "plays"}),
    ({"label": [1, 1, 1], "clicked": [0, 1, 0]}, {}),
    ({"watched": ["2024-01-03"] * 3}, {}),
    ({"watched": pd.to_datetime(["2024-01-03"] * 3)}, {}),
    ({"label": ["Sony", "EMI", "EMI"]}, {}),
    ({"label": ["Sony", "EMI", "300"]}, {}),
    ({"label": ["good", "bad", "neutral"]}, {}),
    ({"label": [["x"], ["y"], []]}, {}),
    ({"label": [np.nan] * 3}, {}),
    ({"grade": [0, 1, 3]}, {}),
    ({"y": [-4, 0, 1]}, {}),
    ({"reward": [0, 0.5, 1]}, {}),
    ({"interaction": [np.nan, 1, 0]}, {}),
    ({"interaction": ["2", "maybe", "0.0"]}, {}),
    ({"rating": [3, 3, 3], "interaction": [0, 1, 1]}, {}),
    ({"kept": ["No", "Yes", None]}, {}),
    ({"kept": [False, True, True]}, {}),
    ({"vote": [-1, 1, 1]}, {}),
]


WITH_OTHER_MEANINGS = [
    ({"purchased": [0, 1, 2]}, {"time": "purchased"}),
    ({"bought": [0, 5, 9]}, {"price": "bought"}),
    ({"price": [0, 5, 9], "sex": ["F", "M", "F"], "seconds": [1, 2, 3]}, {}),
    ({"": [0, 1, 2]}, {}),
]


@pytest.mark.parametrize(("columns", "options"), UNREAD + WITH_OTHER_MEANINGS)
def test_a_column_that_is_not_read_drops_no_row(columns, options):
    assert len(learn(columns, **options).training) == 3


@pytest.mark.parametrize(("columns", "options"), UNREAD)
def test_a_note_names_a_column_that_is_not_read(columns, options):
    assert f"whatever its {list(columns)[-1]}." in learn(columns, **options).notes


@pytest.mark.parametrize(("columns", "options"), WITH_OTHER_MEANINGS)
def test_a_column_with_another_meaning_gets_no_note(columns, options):
    assert "whatever its" not in learn(columns, **options).notes


def test_a_note_counts_the_blank_ratings_that_stay():
    assert "1 row has no number, yes or no in kept" in learn({"kept": [0, 1, None]}, rating="kept").notes


def test_which_option_to_give_is_advice_that_a_report_can_leave_out():
    notes = learn({"rating": [1, 2, 3]}).draft.provenance.notes
    [note] = [note for note in notes if "min_rating" in note.options]
    assert note.text == "the interactions table: every row counts as a positive."


def test_too_few_positives_are_traced_to_their_column():
    log = pd.DataFrame({"user": "u1", "item": range(9), "liked": ["yes"] + [None] * 8})
    with pytest.raises(EvenhandError, match="Going by liked, 8 of 9 rows were left out"):
        Drafted(interactions=log)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"relevance": ["yes", "maybe"]}, 'row 2: relevance is "maybe"'),
        ({"label": ["0", "maybe"]}, 'row 2: label is "maybe"'),
        ({"relevance": [0, 0]}, "no row is a positive, going by relevance"),
    ],
)
def test_unusable_judgements_are_refused(columns, message):
    with pytest.raises(EvenhandError, match=message):
        judge(rows_of_u1(**columns))
