"""What is held out, and what a user's history says of them."""

import pandas as pd
import pytest

from evenhand import EvenhandError
from tests.pipeline.kinds.recommendation.conftest import ByHand, draft_shop, make_shop

SHOP = make_shop()
BY_HAND = ByHand(SHOP)


def pairs_of(items_by_user):
    return {(user, str(item)) for user, items in items_by_user.items() for item in items}


@pytest.fixture(scope="module")
def by_time():
    return draft_shop("popular")


def test_each_users_last_fifth_is_held_out(by_time):
    assert by_time.held_out == pairs_of(BY_HAND.held_out)


def test_a_note_says_that_the_split_falls_among_equal_times(by_time):
    assert "the split falls among equal times" in by_time.notes


@pytest.mark.parametrize("form", ["timestamps", "dates", "text"])
def test_dates_split_like_numbers_whatever_the_order_of_the_rows(write, form):
    rows = SHOP["interactions"].sample(frac=1, random_state=0)
    rows["time"] = pd.Timestamp("2024-01-08") + pd.to_timedelta(rows["time"], "D")
    forms = {
        "timestamps": rows,
        "dates": rows.assign(time=rows["time"].dt.date),
        "text": write("dated.csv", rows.to_csv(index=False)),
    }
    assert draft_shop("popular", interactions=forms[form]).training == pairs_of(BY_HAND.history)


def without_times(seed, order=0):
    rows = SHOP["interactions"].drop(columns="time").sample(frac=1, random_state=order)
    return draft_shop("popular", interactions=rows, seed=seed, users=None)


def test_without_times_a_note_says_that_the_split_is_random():
    assert "drawn at random" in without_times(1).notes


def test_a_random_split_ignores_the_order_of_the_rows():
    assert without_times(1, order=0).training == without_times(1, order=1).training


def test_a_random_split_goes_by_its_seed():
    assert without_times(1).training != without_times(2).training


def test_a_random_split_holds_out_as_many():
    assert len(without_times(1).held_out) == len(pairs_of(BY_HAND.held_out))


@pytest.fixture(scope="module")
def one_out():
    return draft_shop("popular", "ease", split="leave-one-out", negatives=4, min_rating=None)


def test_leave_one_out_lists_the_last_item_and_none_other_that_the_user_chose(one_out):
    rows = SHOP["interactions"].sort_values(["time", "item"]).drop_duplicates(["user", "item"])
    chosen = rows[rows.duplicated("user", keep=False)].groupby("user")["item"].agg(list)
    listed = {user: set(items) & set(chosen[user]) for user, items in one_out.lists("ease").items()}
    assert listed == {user: {items[-1]} for user, items in chosen.items()}


def test_each_user_ranks_their_item_and_the_sampled_ones(one_out):
    assert {len(items) for items in one_out.lists("ease").values()} == {5}


def test_every_model_meets_the_same_sample(one_out):
    popular = one_out.lists("popular")
    assert all(set(items) == set(popular[user]) for user, items in one_out.lists("ease").items())


def test_the_auc_is_among_the_sampled_items(one_out):
    outcomes = one_out.outcomes("ease")
    rank = 1 / outcomes["mrr"]
    assert (outcomes["auc"] - (5 - rank) / 4).abs().median() == 0


@pytest.mark.parametrize(("negatives", "sampled"), [(None, 99), (0, None)])
def test_leave_one_out_samples_99_unless_told_otherwise(negatives, sampled):
    drafted = draft_shop("popular", split="leave-one-out", negatives=negatives)
    assert drafted.draft.facts["negatives"] == sampled


def test_a_test_file_that_is_still_in_the_interactions_is_refused():
    with pytest.raises(EvenhandError, match="Take them out of interactions="):
        draft_shop("ease", test=SHOP["interactions"][::3])


def test_activity_is_the_length_of_the_history(by_time):
    activity = by_time.attribute("activity")
    assert all(activity[user] == len(items) for user, items in BY_HAND.history.items())


def test_popular_taste_is_the_mean_popularity_of_the_history(by_time):
    taste = by_time.attribute("popular_taste")
    for user, items in BY_HAND.history.items():
        assert taste[user] == pytest.approx(BY_HAND.popularity(items))


def test_spending_counts_the_repeats_before_the_history_ends(by_time):
    spending = by_time.attribute("spending")
    prices = SHOP["items"].set_index("item")["price"]
    for user, rows in SHOP["interactions"].query("rating >= 2").groupby("user"):
        in_history = rows["item"].isin(BY_HAND.history[user])
        is_later = rows["time"] > rows["time"][~in_history].min()
        assert spending[user] == prices[rows["item"][in_history & ~is_later]].sum()
