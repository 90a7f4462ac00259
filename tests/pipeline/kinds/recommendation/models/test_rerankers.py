"""The promises of the re-rankers."""

from collections import Counter
from itertools import combinations, product
from statistics import fmean

import numpy as np
import pytest

from evenhand import EvenhandError
from tests.pipeline.kinds.recommendation.conftest import ByHand, draft_shop, fixed, make_shop

WEIGHTS = 1 / np.log2(np.arange(2, 7))


def calibrated_worth(items, *, scores, history, tiers, weight):
    lowest = min(scores.values())
    relevance = (fmean(scores[item] for item in items) - lowest) / (max(scores.values()) - lowest)
    listed = Counter(tiers[item] for item in items)
    chosen = Counter(tiers[item] for item in history)
    distance = (
        sum(abs(listed[tier] / len(items) - chosen[tier] / len(history)) for tier in listed | chosen) / 2
    )
    return (1 - weight) * relevance - weight * distance


@pytest.fixture(scope="module", params=[(0, 0.9), (1, 0.5), (2, 0)], ids=str)
def calibrated(request):
    """Each user's list, with what `calibrated_worth` needs to know of them."""
    seed, weight = request.param
    shop = make_shop(seed, items=16)
    scores = np.random.default_rng(seed).random((40, 16))
    drafted = draft_shop(fixed(scores), f"calibrate:weight={weight},label=c", **shop, k=3)
    by_hand = ByHand(shop)
    tiers = {int(item): tier for item, tier in drafted.facet("popularity").items()}
    users = []
    for user, listed in drafted.lists("c").items():
        about = {"scores": by_hand.candidates(user, scores), "history": by_hand.history[user]}
        users.append((listed, about | {"tiers": tiers, "weight": weight}))
    return users


def test_calibrate_finds_the_best_list_by_brute_force(calibrated):
    for listed, about in calibrated:
        best = max(calibrated_worth(items, **about) for items in combinations(about["scores"], 3))
        assert calibrated_worth(listed, **about) == pytest.approx(best)


def test_a_calibrated_list_is_in_the_order_of_its_scores(calibrated):
    for listed, about in calibrated:
        assert listed == sorted(set(listed), key=about["scores"].get, reverse=True)


class Exposed:
    """Lists before and after provider p was guaranteed a share."""

    def __init__(self, seed, share):
        shop = make_shop(seed, items=60)
        drafted = draft_shop("ease", f"exposure:items=provider=p,share={share},label=e", **shop)
        self.share = share
        self.members = set(shop["items"].query("provider == 'p'")["item"])
        self.before = drafted.lists("ease")
        self.after = drafted.lists("e")
        self.short = [user for user, items in self.before.items() if self.share_of(items) < share]

    def share_of(self, items):
        return WEIGHTS @ [item in self.members for item in items] / WEIGHTS.sum()

    def others_in(self, items):
        return [item for item in items if item not in self.members]


@pytest.fixture(scope="module", params=list(product(range(3), [0.1, 0.45, 0.8])), ids=str)
def exposed(request):
    return Exposed(*request.param)


def test_every_list_gives_the_share(exposed):
    assert min(map(exposed.share_of, exposed.after.values())) >= exposed.share


def test_every_list_is_full_of_distinct_items(exposed):
    assert {len(set(items)) for items in exposed.after.values()} == {5}


def test_only_the_lists_that_fell_short_change(exposed):
    assert [user for user, items in exposed.before.items() if items != exposed.after[user]] == exposed.short


def test_a_list_that_fell_short_exceeds_the_share_by_less_than_one_place(exposed):
    for user in exposed.short:
        assert exposed.share_of(exposed.after[user]) < exposed.share + WEIGHTS[0] / WEIGHTS.sum()


def test_the_other_items_keep_their_order(exposed):
    for user in exposed.short:
        kept = exposed.others_in(exposed.after[user])
        assert kept == exposed.others_in(exposed.before[user])[: len(kept)]


@pytest.fixture(scope="module")
def out_of_reach():
    items = {"item": range(1, 32), "solo": ["no"] * 30 + ["yes"]}
    return draft_shop("exposure:base=popular,items=solo=yes,share=0.9,label=e", items=items)


def test_a_share_that_cannot_be_met_puts_the_items_first(out_of_reach):
    assert {items[0] for items in out_of_reach.lists("e").values()} == {31}


def test_a_note_counts_the_lists_that_fall_short(out_of_reach):
    assert f"{len(out_of_reach.lists('e'))} lists fall short" in out_of_reach.notes


def test_a_base_that_was_not_asked_for_is_not_stored(out_of_reach):
    assert out_of_reach.models == ["e"]


def test_a_note_says_that_an_item_counts_in_full_for_a_category():
    assert "counts in full toward the share" in draft_shop("exposure:items=category=w").notes


@pytest.fixture(scope="module")
def for_team_a():
    return draft_shop("popular", "calibrate:users=team=a&activity>=1,label=c", "exposure:share=0.5,label=e")


def test_a_reranker_for_one_group_changes_only_that_groups_lists(for_team_a):
    base = for_team_a.lists("popular")
    teams = for_team_a.attribute("team")
    assert {teams[user] for user, items in for_team_a.lists("c").items() if items != base[user]} == {"a"}


def test_calibrate_lessens_the_popularity_lift(for_team_a):
    before, after = (for_team_a.outcomes(model)["popularity_lift"].mean() for model in ("popular", "c"))
    assert abs(after) < abs(before)


@pytest.mark.parametrize("model", ["c", "e"])
def test_a_reranked_list_has_no_auc(for_team_a, model):
    assert for_team_a.outcomes(model)["auc"].isna().all()


def test_a_model_with_the_name_of_an_earlier_base_keeps_its_own_scores():
    drafted = draft_shop("calibrate:base=ease", "popular:label=ease")
    assert drafted.lists("ease") == draft_shop("popular").lists("popular")


@pytest.mark.parametrize(
    ("models", "message"),
    [
        (["popular", "ease", "calibrate"], "base=, from: popular, ease"),
        (["calibrate:base=nothing"], 'no base with scores called "nothing"'),
        (["calibrate:users=team=c"], 'for users "team=c": there is no value "c"'),
        (["exposure:items=provider=s"], 'no value "s"'),
        (["exposure:items=maker=p"], 'no facet of the items called "maker"'),
    ],
)
def test_a_reranker_that_cannot_run_is_refused(models, message):
    with pytest.raises(EvenhandError, match=message):
        draft_shop(*models)
