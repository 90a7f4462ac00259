"""Each user's measures, against scikit-learn and plain loops."""

import numpy as np
import pytest
from sklearn import metrics

from evenhand_pipeline.kinds.recommendation import serving
from tests.pipeline.kinds.recommendation.conftest import ByHand, draft_shop, fixed, make_shop


@pytest.fixture(
    scope="module", params=[0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2, 3))]
)
def scored_at_random(request):
    """A run, the same by hand, and each user's candidates from the best down."""
    shop = make_shop(request.param)
    scores = np.random.default_rng(request.param).random((40, 30))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(serving, "BATCH_ENTRIES", 200)  # several batches
        drafted = draft_shop(fixed(scores), **shop)
    by_hand = ByHand(shop)
    ranked = {}
    for user in by_hand.held_out:
        candidates = by_hand.candidates(user, scores)
        ranked[user] = sorted(candidates, key=candidates.get, reverse=True)
    return drafted, by_hand, ranked


def test_each_user_with_held_out_items_gets_their_best_candidates(scored_at_random):
    drafted, _, ranked = scored_at_random
    assert drafted.lists("Fixed") == {user: items[:5] for user, items in ranked.items()}


def test_every_measure_of_every_user(scored_at_random):
    drafted, by_hand, ranked = scored_at_random
    outcomes = drafted.outcomes("Fixed").to_dict("index")
    for user in outcomes.keys() | ranked.keys():
        truth = [item in by_hand.held_out[user] for item in ranked[user]]
        falling = range(len(truth), 0, -1)
        expected = by_hand.measures(user, ranked[user][:5])
        expected["ndcg"] = metrics.ndcg_score([truth], [falling], k=5)
        expected["auc"] = metrics.roc_auc_score(truth, falling)
        expected["popularity_lift"] = expected["popularity"] - by_hand.popularity(by_hand.history[user])
        assert outcomes[user] == pytest.approx(expected, nan_ok=True)
