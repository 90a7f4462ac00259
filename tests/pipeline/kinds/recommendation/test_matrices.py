"""Interactions as a sparse matrix of users by items."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from evenhand import EvenhandError
from tests.pipeline.kinds.recommendation.conftest import Drafted

# User 1 and item 3 have no entry.
RATINGS = np.array([[5, 2, 0, 0], [0, 0, 0, 0], [4, 0, 3, 0]])
HELD_OUT = np.array([[0, 0, 1, 0], [0, 0, 0, 0], [0, 1, 0, 0]])
ENTRIES = {("0", "0"), ("0", "1"), ("2", "0"), ("2", "2")}
FORMS = [
    sparse.csr_array,
    sparse.csr_matrix,
    sparse.csc_array,
    sparse.coo_array,
    sparse.lil_array,
    sparse.dok_array,
]


def from_matrices(**options):
    matrices = {"interactions": sparse.csr_array(RATINGS), "test": sparse.csr_array(HELD_OUT)}
    return Drafted(**matrices | {"models": "popular"} | options)


@pytest.mark.parametrize("form", FORMS)
def test_ids_are_row_and_column_numbers(form):
    assert from_matrices(interactions=form(RATINGS)).training == ENTRIES


def test_a_matrix_holds_the_held_out_items():
    assert from_matrices().held_out == {("0", "2"), ("2", "1")}


def test_a_matrix_is_stored_as_the_table_of_its_entries_would_be(warehouse):
    ratings = np.random.default_rng(0).integers(6, size=(12, 15))
    users, items = ratings.nonzero()
    forms = {
        "matrix": sparse.csr_array(ratings),
        "entries": {"user": users, "item": items, "rating": ratings[users, items]},
    }
    for name, interactions in forms.items():
        warehouse.recommend(name, interactions=interactions, min_rating=2, models="ease")
    from_matrix, from_entries = (list(warehouse.sql(f"FROM {name}.outcomes ORDER BY id")) for name in forms)
    assert from_matrix == from_entries


def test_values_are_ratings():
    assert from_matrices(min_rating=4).training == {("0", "0"), ("2", "0")}


@pytest.mark.parametrize("dtype", [bool, int, np.float32])
def test_ones_are_no_ratings(dtype):
    with pytest.raises(EvenhandError, match="has no ratings for min_rating="):
        from_matrices(interactions=sparse.csr_array((RATINGS > 0).astype(dtype)), min_rating=1)


def with_stored(value):
    matrix = sparse.csr_array(RATINGS.astype(float))
    matrix.data[1] = value
    return matrix


@pytest.mark.parametrize("value", [0, np.nan])
def test_a_stored_zero_or_nan_is_no_interaction(value):
    assert from_matrices(interactions=with_stored(value), min_rating=0).training == ENTRIES - {("0", "1")}


def test_a_note_counts_stored_zeros():
    assert "1 stored entry is 0 or NaN" in from_matrices(interactions=with_stored(0)).notes


def in_two_parts():
    """The entry [0, 0] is given as 2 and 2."""
    return sparse.coo_array(([2, 2, 3, 5], ([0, 0, 0, 2], [0, 0, 1, 2])), shape=RATINGS.shape)


def test_repeated_entries_add_up_as_in_scipy():
    assert from_matrices(interactions=in_two_parts(), min_rating=4).training == {("0", "0"), ("2", "2")}


def test_the_users_matrix_is_left_as_it_was():
    matrix = in_two_parts()
    from_matrices(interactions=matrix)
    assert matrix.data.tolist() == [2, 2, 3, 5]


def test_an_empty_row_is_a_user():
    assert from_matrices().attribute("activity") == {"0": 2, "1": 0, "2": 2}


def test_an_empty_column_is_an_item():
    assert from_matrices().items == ["0", "1", "2", "3"]


def test_a_note_counts_the_empty_columns():
    assert "1 column of the matrix has no entry" in from_matrices().notes


def test_a_table_of_items_decides_which_empty_columns_count():
    assert from_matrices(items={"item": [0, 1, 2]}).items == ["0", "1", "2"]


PROFILES = pd.DataFrame({"team": ["a", "b", "c"]})


@pytest.mark.parametrize(
    "users",
    [PROFILES, PROFILES[::-1], PROFILES[::-1].reset_index(names="user"), {"team": ["a", "b", "c"]}],
    ids=["in order", "by index", "by column", "dictionary"],
)
def test_users_are_matched_with_rows(users):
    assert from_matrices(users=users).attribute("team") == {"0": "a", "1": "b", "2": "c"}


def test_a_filtered_frame_keeps_its_row_numbers():
    assert from_matrices(users=PROFILES.loc[[2]]).attribute("team") == {"2": "c", "0": None}


def test_items_with_no_ids_are_matched_with_columns():
    drafted = from_matrices(items=pd.DataFrame({"provider": list("pqrs")}))
    assert drafted.facet("provider") == {"0": "p", "1": "q", "2": "r", "3": "s"}


def test_a_note_says_that_users_were_matched_by_their_order():
    assert "taken for the matrix's rows, in order" in from_matrices(users=PROFILES).notes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"users": PROFILES[:2]}, "no ids and 2 rows, but the matrix has 3 rows"),
        ({"items": PROFILES}, "no ids and 3 rows, but the matrix has 4 columns"),
        ({"users": PROFILES.set_axis([1, 2, 3])}, 'the user "3" is no row of the matrix'),
        ({"users": PROFILES.assign(user=[1, 2, 3])}, 'the user "3" is no row of the matrix'),
        ({"users": PROFILES.set_axis(["ann", "bo", "cy"])}, 'the user "ann" is no row of the matrix'),
        ({"users": PROFILES, "id": "member"}, "no column of users"),
        ({"test": sparse.csr_array(HELD_OUT.T)}, "Give both one shape"),
        ({"interactions": sparse.csr_array(RATINGS.shape)}, "no entries"),
        ({"interactions": sparse.csr_array(RATINGS * 1j)}, "complex128"),
        ({"interactions": sparse.coo_array(np.ones(3)), "test": None}, "a row for each user"),
        ({"interactions": sparse.coo_array((1, 10**9)), "test": None}, "the limit is"),
        ({"interactions": with_stored(np.inf), "min_rating": 1}, r"entry \[0, 1\]: the rating is infinite"),
    ],
)
def test_what_cannot_be_matched_is_refused(options, message):
    with pytest.raises(EvenhandError, match=message):
        from_matrices(**options)
