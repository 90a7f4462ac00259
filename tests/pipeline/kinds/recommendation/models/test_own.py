"""The user's own recommender."""

import numpy as np
import pytest

from evenhand import EvenhandError
from tests.pipeline.kinds.recommendation.conftest import draft_shop, fixed, shop_options


class OneItem:
    def __init__(self, favourite=None):
        self.favourite = favourite

    def fit(self, interactions, item_ids):
        self.scores = np.where(np.array(item_ids) == str(self.favourite), 1, -np.inf)
        interactions.data[:] = 0

    def score(self, users):
        return np.tile(self.scores, (len(users), 1))


@pytest.mark.parametrize("model", [OneItem(29), {"name": OneItem, "favourite": 29}], ids=["object", "class"])
def test_it_gets_the_ids_and_can_bar_items(model):
    drafted = draft_shop(model)
    assert {tuple(items) for items in drafted.lists(drafted.models[0]).values()} == {(29,)}


def test_what_it_does_to_the_interactions_harms_no_other_model():
    assert draft_shop(OneItem(29), "ease").lists("ease") == draft_shop("ease").lists("ease")


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (fixed(np.zeros((40, 3))), r"shape \(\d+, 3\)"),
        (fixed(np.full((40, 30), np.nan)), 'scored nan for the user "u0" and the item "1"'),
        (fixed(np.full((40, 30), "high")), "its scores are not numbers"),
        (fixed(np.zeros((2, 30))), 'models="Fixed": it raised IndexError'),
        ("collections.Counter", "fit.interactions. and score"),
        ("eese", 'Did you mean "ease"'),
    ],
)
def test_a_bad_model_is_refused(model, message):
    with pytest.raises(EvenhandError, match=message):
        draft_shop(model)


def test_nothing_is_stored_if_a_later_model_fails(warehouse):
    with pytest.raises(EvenhandError):
        warehouse.recommend("r", **shop_options("popular", fixed(np.zeros((2, 30)))))
    assert "r" not in warehouse
