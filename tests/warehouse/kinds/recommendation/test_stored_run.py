"""A stored run of a recommender: its SQL views, its warnings, and the item side against plain loops."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import evenhand
from tests.pipeline.kinds.recommendation.conftest import ByHand, Drafted, make_shop, shop_options

SHOP = make_shop()
ITEMS = SHOP["items"].set_index("item")
BY_HAND = ByHand(SHOP)
TEAM_A = sorted(set(SHOP["users"].query("team == 'a'")["user"]) & set(BY_HAND.held_out))
OPTIONS = shop_options("popular", "exposure:share=0.5,label=more tail", "itemknn")


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    return evenhand.open(tmp_path_factory.mktemp("audits"))


@pytest.fixture(scope="module")
def audit(opened):
    return opened.recommend("r", **OPTIONS)


@pytest.fixture(scope="module")
def drafted():
    return Drafted(**OPTIONS)


@pytest.mark.usefixtures("audit")
class TestViews:
    @pytest.mark.parametrize("view", ["training", "held_out"])
    def test_the_split(self, opened, drafted, view):
        assert {(row["id"], row["item"]) for row in opened.sql(f"FROM r.{view}")} == getattr(drafted, view)

    def test_lists(self, opened, drafted):
        rows = opened.sql("""
            SELECT id, list(item::INT ORDER BY rank) AS items FROM r.lists WHERE model = 'itemknn' GROUP BY id
        """)
        assert {row["id"]: row["items"] for row in rows} == drafted.lists("itemknn")

    def test_outcomes(self, opened, drafted):
        rows = opened.sql("FROM r.outcomes WHERE model = 'itemknn'")
        assert {row["id"]: row["ndcg"] for row in rows} == drafted.outcomes("itemknn")["ndcg"].to_dict()

    def test_items(self, opened):
        providers = {int(row["item"]): row["provider"] for row in opened.sql("FROM r.items")}
        assert providers == ITEMS["provider"].to_dict()


def test_an_attribute_from_the_history_can_be_binned_and_filtered(audit):
    assert len(audit.groups("spending", bin="spending=q2", where="activity>=4")) == 2


def test_a_gap_by_activity_comes_with_a_caveat(audit):
    assert "partly the measure's own" in " ".join(audit.scan(over="activity", min_size=2).warnings)


def test_a_search_leaves_activity_out_unless_asked(audit):
    assert "activity (bound up with the outcome)" in " ".join(audit.scan(min_size=2).warnings)


def test_a_warning_counts_the_users_with_no_history(opened, caplog):
    test = {"user": [1, 3], "item": [2, 1]}
    opened.recommend("new", interactions={"user": [1, 2], "item": [1, 2]}, test=test, models="popular")
    assert "1 user has no history" in caplog.text


@pytest.fixture(scope="module")
def exposure(drafted):
    """What each item gets in the list of each user of team a."""
    lists = drafted.lists("itemknn")
    rows = [dict(zip(lists[user], 1 / np.log2(np.arange(2, 7)), strict=True)) for user in TEAM_A]
    return pd.DataFrame(rows).reindex(columns=ITEMS.index).fillna(0)


@pytest.fixture(scope="module")
def by_category(audit):
    return audit.items("category", where="team=a")


def test_categories_are_in_order_with_the_missing_one_last(by_category):
    assert [row["category"] for row in by_category] == [*"wxyz", None]


def test_each_categorys_measures(by_category, exposure):
    chosen = Counter(item for user in TEAM_A for item in BY_HAND.history[user])
    demand = pd.Series(chosen).reindex(ITEMS.index, fill_value=0)
    memberships = ITEMS["category"].replace("", "none").str.get_dummies()
    parts = memberships.div(memberships.sum(axis=1), axis=0)
    for row in by_category:
        part = parts[row["category"] or "none"]
        shares = exposure @ part / exposure.sum(axis=1)
        expected = {
            "items": (part > 0).sum(),
            "exposure_share": shares.mean(),
            "exposure_share_high": shares.mean() + stats.t.ppf(0.975, len(shares) - 1) * shares.sem(),
            "catalogue_share": part.mean(),
            "demand_share": demand @ part / demand.sum(),
            "coverage": exposure.any()[part > 0].mean(),
        }
        assert {name: row[name] for name in expected} == pytest.approx(expected)


def gini(amounts):
    amounts = amounts.to_numpy()
    return np.abs(np.subtract.outer(amounts, amounts)).mean() / 2 / amounts.mean()


def test_coverage_is_the_share_of_items_listed(by_category, exposure):
    assert by_category.summary["coverage"] == exposure.any().mean()


def test_the_items_gini_is_of_how_often_they_are_listed(by_category, exposure):
    assert by_category.summary["gini"] == pytest.approx(gini((exposure > 0).sum()))


def test_the_providers_gini_is_of_their_exposure(by_category, exposure):
    expected = gini(exposure.sum().groupby(ITEMS["provider"]).sum())
    assert by_category.summary["provider_gini"] == pytest.approx(expected)


def test_a_group_table_has_the_item_side_of_the_users_that_it_keeps(audit, by_category):
    assert audit.groups("team", where="team=a").summary["gini"] == by_category.summary["gini"]


def test_a_filter_changes_the_item_side(audit, by_category):
    assert audit.items().summary["gini"] != by_category.summary["gini"]


@pytest.fixture(scope="module")
def tiers(audit):
    return {row["popularity"]: row for row in audit.items()}


def test_the_head_has_a_fifth_of_the_demand_or_more(tiers):
    assert tiers["head"]["demand_share"] >= 0.19


def test_the_tail_has_a_fifth_of_the_demand_or_less(tiers):
    assert tiers["tail"]["demand_share"] < 0.21


def test_tail_exposure_is_the_tails_share(audit, tiers):
    assert audit.items().summary["tail_exposure"] == pytest.approx(tiers["tail"]["exposure_share"])


def test_a_guaranteed_share_shows_when_models_are_compared(audit):
    base, reranked, _ = audit.compare("team", min_size=1)
    assert reranked["tail_exposure"] >= 0.5 > base["tail_exposure"]


def test_the_command_prints_the_items_shares(command, opened, audit, by_category):
    printed = command("items", "r", "--by", "category", "--where", "team=a", "--warehouse", opened.folder)
    assert f"{next(iter(by_category))['exposure_share']:.1%}" in printed.stdout
