"""The built-in recommenders, against scikit-learn."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import cosine_similarity

from evenhand_pipeline.kinds.recommendation.generator import generate_shop
from evenhand_pipeline.kinds.recommendation.interactions import read_history
from evenhand_pipeline.kinds.recommendation.models.baselines import Ease, ItemKnn
from evenhand_pipeline.kinds.recommendation.request import RecommendRequest, ShopRecipe
from evenhand_warehouse.messages import Notes
from tests.pipeline.kinds.recommendation.conftest import Drafted, draft_shop, make_shop

ALS = "als:factors=10,l2=1"


def history_of(**options):
    return read_history(RecommendRequest.of(options), Notes())


def scores_of(model, history):
    return model.fit(history, 0)(np.arange(len(history.users)))


@pytest.fixture(scope="module")
def history():
    return history_of(**make_shop())


@pytest.fixture(scope="module")
def cosines(history):
    return cosine_similarity(history.training.toarray().T) * (1 - np.eye(history.item_count))


def test_ease_is_a_ridge_regression_of_each_item_on_the_others(history):
    scores = scores_of(Ease(l2=7), history)
    chosen = history.training.toarray()
    for item in range(history.item_count):
        others = np.delete(chosen, item, axis=1)
        ridge = Ridge(7, fit_intercept=False).fit(others, chosen[:, item])
        assert scores[:, item] == pytest.approx(ridge.predict(others), abs=1e-9)


def test_itemknn_adds_up_cosines(history, cosines):
    assert scores_of(ItemKnn(), history) == pytest.approx(history.training @ cosines)


def test_each_item_votes_for_only_its_neighbours(history, cosines):
    votes = np.sort(cosines, axis=1)[:, -3:].sum(axis=1)
    assert scores_of(ItemKnn(neighbours=3), history).sum(axis=1) == pytest.approx(history.training @ votes)


def test_neighbours_that_tie_share_their_places():
    history = history_of(
        interactions={"user": ["u"] * 4, "item": [1, 2, 3, 4]}, test={"user": ["u"], "item": [5]}
    )
    [scores] = scores_of(ItemKnn(neighbours=1), history)
    assert scores == pytest.approx([1, 1, 1, 1, 0])


@pytest.fixture(scope="module")
def all_models():
    tables = generate_shop(ShopRecipe(rows=600, items=100))
    return Drafted(**tables, models=["popular", "itemknn", "ease", ALS])


@pytest.mark.slow
@pytest.mark.parametrize("model", ["itemknn", "ease", ALS])
def test_a_personal_model_beats_popular(all_models, model):
    assert all_models.outcomes(model)["ndcg"].mean() > 2 * all_models.outcomes("popular")["ndcg"].mean()


def test_als_repeats_with_a_seed():
    drafted = draft_shop(ALS, f"{ALS},label=again")
    assert drafted.lists(ALS) == drafted.lists("again")
