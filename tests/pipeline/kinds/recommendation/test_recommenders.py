"""The built-in recommenders, and the promises of the re-rankers."""

from itertools import combinations

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import cosine_similarity

import evenhand
from evenhand import EvenhandError
from evenhand_pipeline.kinds.recommendation.history import Sources, read_history
from evenhand_pipeline.kinds.recommendation.models import RECOMMENDERS
from evenhand_warehouse.messages import Notes
from tests.pipeline.kinds.recommendation.conftest import fixed, make_shop, split_by_hand

WEIGHTS = 1 / np.log2(np.arange(2, 7))


def scores_of(name, shop, **parameters):
    history = read_history(Sources(**shop), Notes())
    return RECOMMENDERS[name](**parameters).fit(history, 0)(np.arange(40)), history.training.toarray()


def test_ease_is_a_ridge_regression_of_each_item_on_the_others(shop):
    scores, x = scores_of("ease", shop, l2=7)
    for item in range(30):
        others = np.delete(x, item, axis=1)
        assert scores[:, item] == pytest.approx(
            Ridge(7, fit_intercept=False).fit(others, x[:, item]).predict(others), abs=1e-9
        )


def test_itemknn_adds_up_cosines(shop):
    scores, x = scores_of("itemknn", shop)
    cosines = cosine_similarity(x.T) * (1 - np.eye(30))
    assert scores == pytest.approx(x @ cosines)
    nearest = np.sort(cosines, axis=1)[:, -3:].sum(axis=1)
    assert scores_of("itemknn", shop, neighbours=3)[0].sum(axis=1) == pytest.approx(x @ nearest)


def test_personal_models_beat_popular_and_repeat_with_a_seed(warehouse, tmp_path):
    paths = evenhand.generate_interactions(tmp_path, rows=600, items=100)
    models = ["popular", "itemknn", "ease", "als:factors=10,l2=1", "als:factors=10,l2=1,label=again"]
    popular, *personal = (row["ndcg"] for row in warehouse.recommend("r", **paths, models=models).compare())
    assert min(personal) > 2 * popular
    assert personal[-1] == personal[-2]


@pytest.mark.parametrize(("seed", "weight"), [(0, 0.9), (1, 0.5), (2, 0)])
def test_calibrate_is_the_best_list_by_brute_force(run, warehouse, lists_of, seed, weight):
    shop, scores = make_shop(seed, items=16), np.random.default_rng(seed).random((40, 16))
    run(fixed(scores), f"calibrate:weight={weight},label=c", **shop, k=3)
    history, _ = split_by_hand(shop["interactions"])
    tiers = {int(row["item"]): row["popularity"] for row in warehouse.sql("FROM r.items")}
    for user, listed in lists_of("c").items():
        own = {item: scores[int(user[1:]), item - 1] for item in tiers if item not in history[user]}
        least, span = min(own.values()), np.ptp(list(own.values()))

        def worth(items, user=user, own=own, least=least, span=span):
            mixes = [
                [np.mean([tiers[i] == tier for i in each]) for tier in ("head", "middle", "tail")]
                for each in (items, history[user])
            ]
            return (1 - weight) * np.mean([(own[i] - least) / span for i in items]) - weight * np.abs(
                np.subtract(*mixes)
            ).sum() / 2

        assert worth(listed) == pytest.approx(max(map(worth, combinations(own, 3))))
        assert listed == sorted(set(listed), key=own.get, reverse=True)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("share", [0.1, 0.45, 0.8])
def test_exposure_is_guaranteed_in_each_list_and_changes_no_more_than_it_must(run, lists_of, seed, share):
    shop = make_shop(seed, items=60)
    run("ease", f"exposure:items=provider=p,share={share},label=e", **shop)
    ours, before = set(shop["items"].query("provider == 'p'")["item"]), lists_of("ease")
    for user, listed in lists_of("e").items():
        got, had = (
            WEIGHTS @ [item in ours for item in items] / WEIGHTS.sum() for items in (listed, before[user])
        )
        assert got >= share
        assert len(set(listed)) == 5
        if had >= share:
            assert listed == before[user]
        else:
            assert got < share + WEIGHTS[0] / WEIGHTS.sum()
            others = [item for item in listed if item not in ours]
            assert others == [item for item in before[user] if item not in ours][: len(others)]


def test_a_share_that_cannot_be_met_is_said_and_the_best_is_done(run, lists_of):
    audit = run(
        "exposure:base=popular,items=solo=yes,share=0.9,label=e",
        items={"item": range(1, 32), "solo": ["no"] * 30 + ["yes"]},
    )
    assert {items[0] for items in lists_of("e").values()} == {31}
    assert f"{len(lists_of('e'))} lists fall short" in audit.notes[-1]
    assert audit.models == ["e"]


def test_a_remedy_for_one_group_leaves_the_others_alone(run, lists_of):
    audit = run("popular", "calibrate:users=team=a&activity>=1,label=c", "exposure:share=0.5,label=e")
    changed = {user for user, items in lists_of("c").items() if items != lists_of("popular")[user]}
    assert changed
    assert all(int(user[1:]) % 2 == 0 for user in changed)
    base, calibrated, exposed = audit.compare("team", min_size=1)
    assert abs(calibrated["popularity_lift"]) < abs(base["popularity_lift"])
    assert exposed["tail_exposure"] >= 0.5 > base["tail_exposure"]
    assert (calibrated["auc"], exposed["auc"]) == (None, None)


class Own:
    def __init__(self, favourite=None):
        self.favourite = favourite

    def fit(self, interactions, item_ids):
        self.scores = np.where(np.array(item_ids) == str(self.favourite), 1, -np.inf)
        interactions.data[:] = 0  # it must harm no other model

    def score(self, users):
        return np.tile(self.scores, (len(users), 1))


def test_the_users_own_model(run, lists_of):
    audit = run(Own(29), "popular")
    assert {tuple(items) for items in lists_of("Own").values()} == {(29,)}
    assert "shorter than 5" in " ".join(audit.groups(model="Own").warnings)
    assert audit.groups(model="popular").summary["ndcg"] == run("popular").groups().summary["ndcg"]


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (fixed(np.zeros((40, 3))), r"shape \(\d+, 3\)"),
        (fixed(np.full((40, 30), np.nan)), 'scored nan for the user "u0" and the item "1"'),
        (fixed(np.zeros((2, 30))), "raised IndexError"),
        ("collections.Counter", "fit.interactions. and score"),
        ("eese", 'Did you mean "ease"'),
        ("calibrate:base=nothing", 'no base with scores called "nothing"'),
        ("calibrate:users=team=c", 'for users "team=c": there is no value "c"'),
        ("exposure:items=provider=s", 'no value "s"'),
        ("exposure:items=maker=p", 'no facet of the items called "maker"'),
    ],
)
def test_a_bad_model_is_refused(run, warehouse, model, message):
    with pytest.raises(EvenhandError, match=message):
        run(model)
    assert "r" not in warehouse
