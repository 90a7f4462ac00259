"""Items and providers as the subjects of groups, check, compare, history and report."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import EvenhandError

USERS, ITEMS, PROVIDERS, K = 200, 300, 120, 5
RANDOM = np.random.default_rng(0)
# The first 100 providers have one item each, and the other 20 have ten.
PROVIDER = np.concatenate([np.arange(100), 100 + np.arange(200) // 10])
CATALOGUE = pd.DataFrame(
    {
        "item": np.arange(ITEMS),
        "provider": [f"p{number}" for number in PROVIDER],
        "category": [
            "|".join(RANDOM.choice(list("xyz"), RANDOM.integers(3), replace=False)) for _ in PROVIDER
        ],
        "country": np.where(PROVIDER % 2, "north", "south"),
        "price": RANDOM.integers(1, 100, ITEMS),
    }
)
IS_SMALL = PROVIDER < 100
HISTORY = pd.DataFrame(
    {"user": RANDOM.integers(USERS, size=3000), "item": RANDOM.integers(ITEMS, size=3000)}
).drop_duplicates()
SMALL_SELLERS = {"side": "providers", "where": "items<5"}


def lists_with(small_sellers_keep, seed):
    random = np.random.default_rng(seed)
    favour = np.where(IS_SMALL, small_sellers_keep, 1.0)
    items = [random.choice(ITEMS, K, replace=False, p=favour / favour.sum()) for _ in range(USERS)]
    places = {"user": np.repeat(np.arange(USERS), K), "rank": np.tile(np.arange(1, K + 1), USERS)}
    return pd.DataFrame({**places, "item": np.concatenate(items)})


LISTS = {
    "live": lists_with(1, 1),
    "same": lists_with(1, 2),
    "none": lists_with(0, 3),
    "cut": lists_with(0.2, 4),
}


def build(opened, name, lists, items=CATALOGUE):
    held_out = {"user": np.arange(USERS), "item": np.arange(USERS)}
    return opened.recommend(name, interactions=HISTORY, test=held_out, items=items, lists=lists, k=K)


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    return evenhand.open(tmp_path_factory.mktemp("audits"))


@pytest.fixture(scope="module")
def audit(opened):
    return build(opened, "shop", LISTS)


def by_hand(part):
    """The figures of a group that has this part of each item, under the last model."""
    exposure = np.zeros(ITEMS)
    for row in LISTS["cut"].itertuples():
        exposure[row.item] += 1 / np.log2(1 + row.rank)
    demand = np.bincount(HISTORY["item"], minlength=ITEMS)
    share = exposure @ part / exposure.sum()
    return {
        "exposure_share": share,
        "catalogue_share": part.mean(),
        "demand_share": demand @ part / demand.sum(),
        "catalogue_ratio": share / part.mean(),
        "demand_ratio": share / (demand @ part / demand.sum()),
    }


def assert_figures(row, part):
    expected = by_hand(np.asarray(part, float))
    assert {name: row[name] for name in expected} == pytest.approx(expected)


class TestFigures:
    def test_of_providers_in_bins(self, audit):
        small, _ = audit.groups("items", bin="items=5", side="providers")
        assert_figures(small, IS_SMALL)

    def test_of_items_in_bins(self, audit):
        _, dear = audit.groups("price", bin="price=50", side="items")
        assert_figures(dear, CATALOGUE["price"] >= 50)

    def test_a_filter_leaves_shares_of_the_whole_catalogue(self, audit):
        north, _ = audit.groups("country", **SMALL_SELLERS)
        assert_figures(north, IS_SMALL & (CATALOGUE["country"] == "north"))

    def test_an_item_is_shared_among_its_categories(self, audit):
        part = [("x" in names) / len(names.split("|")) for names in CATALOGUE["category"]]
        assert_figures(next(iter(audit.groups("category", side="items"))), part)

    def test_an_item_counts_in_full_under_a_yes_or_no_for_one_category(self, audit):
        _, yes, _ = audit.groups("in_x", side="items")
        assert_figures(yes, CATALOGUE["category"].str.contains("x"))

    def test_provider_coverage(self, audit):
        small, _ = audit.groups("items", bin="items=5", side="providers")
        listed = {item for item in LISTS["cut"]["item"] if IS_SMALL[item]}
        assert small["provider_coverage"] == pytest.approx(len(listed) / 100)

    @pytest.mark.parametrize(
        "asked", [{"by": "category"}, {"by": "provider"}, {"by": "price", "bin": "price=q3"}], ids=str
    )
    def test_items_agrees_with_the_group_table(self, audit, asked):
        for ours, engines in zip(audit.items(**asked), audit.groups(**asked, side="items"), strict=True):
            defined = {name: value for name, value in ours.items() if value is not None}
            assert defined == pytest.approx({name: engines[name] for name in defined})


class TestAttributes:
    def test_a_provider_has_a_column_in_which_its_items_agree(self, audit):
        assert [row["size"] for row in audit.groups("country", side="providers")] == [60, 60]

    def test_a_provider_lacks_a_column_in_which_they_differ(self, audit):
        with pytest.raises(EvenhandError, match="price"):
            audit.groups("price", side="providers")

    def test_an_item_has_the_size_of_its_provider(self, audit):
        sizes = {row["provider_items"]: row["size"] for row in audit.groups("provider_items", side="items")}
        assert sizes == {"1": 100, "10": 200}

    def test_a_providers_interactions_are_its_items(self, audit):
        counts = Counter(PROVIDER[HISTORY["item"]])
        rows = audit.groups("interactions", bin="interactions=12", side="providers")
        assert rows[1]["size"] == sum(count >= 12 for count in counts.values())

    def test_a_column_with_a_derived_name_is_kept_under_another(self, opened):
        audit = build(opened, "named", LISTS["live"], CATALOGUE.rename(columns={"country": "items"}))
        assert len(audit.groups("items_attribute", side="providers")) == 2

    def test_items_without_a_provider_are_counted(self, opened):
        audit = build(
            opened, "blank", LISTS["live"], CATALOGUE.assign(provider=CATALOGUE["provider"].mask(IS_SMALL))
        )
        assert "100 items have no provider" in " ".join(audit.groups(side="providers").warnings)

    def test_providers_are_refused_where_there_are_none(self, opened):
        with pytest.raises(EvenhandError, match="have no provider"):
            build(opened, "bare", LISTS["live"], items=None).groups(side="providers")

    def test_items_refuses_a_bin_that_it_would_ignore(self, audit):
        with pytest.raises(EvenhandError, match="grouped by country"):
            audit.items("country", bin="price=50")


class TestChance:
    @pytest.mark.parametrize(("model", "found"), [("same", False), ("cut", True)])
    def test_a_gap_is_found_only_where_there_is_one(self, audit, model, found):
        rows = audit.groups("items", bin="items=5", side="providers", model=model)
        assert any(row["significant"] for row in rows) == found

    def test_one_providers_items_are_not_so_many_witnesses(self, opened):
        """Only three providers are ever listed, and all happen to be in the north."""
        catalogue = CATALOGUE.assign(provider=np.arange(ITEMS) // 6)
        catalogue["country"] = np.where(catalogue["provider"] % 2, "north", "south")
        favoured = catalogue["item"][catalogue["provider"].isin([1, 3, 5])]
        lists = LISTS["live"].assign(item=np.resize(favoured, USERS * K))
        rows = build(opened, "few", lists, catalogue).groups(
            "country", side="items", measure="catalogue_ratio"
        )
        assert not any(row["significant"] for row in rows)

    def test_a_finding_counts_items_and_not_their_providers(self, audit):
        assert "the 200 with" in audit.groups("provider_items", side="items").findings[0]

    @pytest.mark.parametrize(("side", "size"), [("providers", "items"), ("items", "provider_items")])
    def test_a_search_finds_the_small_sellers(self, audit, side, size):
        first = audit.scan([size, "country"], side=side)[0]
        assert (first[size], first["significant"]) == ("1", True)

    def test_a_search_covers_popularity_and_does_not_take_it_for_sensitive(self, audit):
        found = audit.scan(side="items", depth=1)
        assert ("popularity" in found[0], "others_alike" in str(found)) == (True, False)

    def test_like_with_like(self, audit):
        small, _ = audit.groups("items", bin="items=5", within="country", side="providers")
        assert small["adjusted_ratio_high"] < 1


RULES = [
    "overall.exposure_share>=@base*0.8",
    "overall.demand_ratio>=@base*0.7",
    "overall.demand_ratio>=0.7",
    "overall.catalogue_ratio>=0.7",
]


class TestGate:
    @pytest.mark.parametrize("rule", RULES)
    @pytest.mark.parametrize(("model", "verdict"), [("same", "pass"), ("cut", "breach"), ("none", "breach")])
    def test_small_sellers(self, audit, rule, model, verdict):
        [row] = audit.check(**SMALL_SELLERS, model=model, base="live", require=rule)
        assert row["verdict"] == verdict

    def test_a_file_has_rules_on_several_sides(self, audit, tmp_path):
        spec = tmp_path / "gate.toml"
        spec.write_text(
            'model = "cut"\nbase = "live"\n[[check]]\nrequire = ["overall.ndcg>=0"]\n'
            '[[check]]\nside = "providers"\nby = "items"\nbin = "items=5"\n'
            'require = ["exposure_share>=@base*0.8"]\n'
        )
        assert [row["fails"] for row in audit.check(spec=spec)] == [False, True, False]

    def test_every_group_that_attributes_make(self, audit):
        asked = {"side": "providers", "model": "cut", "base": "live", "require": "demand_ratio>=@base*0.8"}
        assert not audit.check(over="items,country", **asked)

    def test_a_rule_on_the_whole_catalogues_share_is_refused(self, audit):
        with pytest.raises(EvenhandError, match="cannot fail"):
            audit.check(side="providers", model="cut", require="overall.demand_ratio>=0.8")

    def test_a_rule_on_the_users_is_sent_to_their_side(self, audit):
        with pytest.raises(EvenhandError, match="the users' figure"):
            audit.check(side="providers", model="cut", require="ndcg>=0.1")


@pytest.fixture(scope="module")
def later(opened):
    build(opened, "releases", {"live": LISTS["live"]})
    return build(opened, "releases", {"live": LISTS["cut"]})


class TestAcrossRuns:
    def test_the_gate_fails_a_cut_since_the_run_before(self, later):
        assert not later.check(**SMALL_SELLERS, require="overall.exposure_share>=@previous*0.8")

    def test_the_gate_keeps_the_earlier_runs_bins(self, later):
        rows = later.check("items", bin="items=q2", side="providers", require="exposure_share>=@previous*0.8")
        assert [row["fails"] for row in rows] == [True, False]

    def test_history_shows_the_cut(self, later):
        rows = later.history("items", bin="items=5", side="providers")
        assert [row["items"] for row in rows if row["significant"] and row["worse"]] == ["under 5"]


def test_a_model_that_takes_from_all_who_are_kept_does_not_beat_the_live_one(audit):
    rows = audit.compare("country", models=["same", "none"], **SMALL_SELLERS)
    assert rows[0]["frontier"]


def test_with_a_filter_the_best_model_is_chosen_on_the_measure_named(audit):
    compared = audit.compare("country", models=["same", "cut"], measure="catalogue_ratio", **SMALL_SELLERS)
    assert "on ndcg or catalogue_ratio" in str(compared)


def test_a_reports_command_names_the_side(audit, tmp_path):
    report = audit.report("country", side="providers", output=tmp_path / "providers.html")
    assert "--side providers" in report.read_text()


@pytest.mark.parametrize("kept", [SMALL_SELLERS, {"side": "items", "where": "provider_items<5"}])
def test_the_summarys_coverage_is_of_those_whom_the_filter_keeps(audit, kept):
    listed = np.isin(np.arange(ITEMS), LISTS["cut"]["item"])
    assert audit.groups("country", **kept).summary["coverage"] == pytest.approx(listed[IS_SMALL].mean())


def test_small_sellers_who_are_never_listed_fail_a_rule_on_their_coverage(audit):
    assert not audit.check(model="none", require="overall.coverage>=0.05", **SMALL_SELLERS).passed
