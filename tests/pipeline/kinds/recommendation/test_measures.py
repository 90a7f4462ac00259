"""Each user's measures and the item side, against scikit-learn and plain loops."""

from collections import Counter
from itertools import combinations
from statistics import fmean

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

import evenhand
from evenhand_pipeline.kinds.recommendation import serving
from tests.pipeline.kinds.recommendation.conftest import fixed, make_shop, split_by_hand


@pytest.mark.parametrize("seed", range(4))
def test_every_measure_of_every_user(run, lists_of, outcomes_of, monkeypatch, seed):
    monkeypatch.setattr(serving, "BATCH_ENTRIES", 200)  # several batches
    shop, scores = make_shop(seed), np.random.default_rng(seed).random((40, 30))
    run(fixed(scores), **shop)
    history, held = split_by_hand(shop["interactions"])
    counts = Counter(item for items in history.values() for item in items)
    kinds = {row.item: set(filter(None, row.category.split("|"))) for row in shop["items"].itertuples()}
    lists, outcomes = lists_of("Fixed"), outcomes_of("Fixed")
    assert set(outcomes.index) == set(held)

    def popularity(items):
        return fmean(100 * counts[item] / counts.total() for item in items)

    for user, wanted in held.items():
        own = dict(enumerate(scores[int(user[1:])], 1))
        ranked = sorted(set(own) - set(history[user]), key=lambda item: (-own[item], item))
        truth, top = [item in wanted for item in ranked], ranked[:5]
        pairs = [(kinds[a], kinds[b]) for a, b in combinations(top, 2) if kinds[a] and kinds[b]]
        expected = {
            "ndcg": metrics.ndcg_score([truth], [range(len(ranked), 0, -1)], k=5),
            "mrr": next((1 / rank for rank, hit in enumerate(truth[:5], 1) if hit), 0),
            "hit_rate": float(any(truth[:5])),
            "auc": metrics.roc_auc_score(truth, [own[item] for item in ranked]),
            "diversity": 1 - fmean(len(a & b) / len(a | b) for a, b in pairs) if pairs else np.nan,
            "popularity": popularity(top),
            "popularity_lift": popularity(top) - popularity(history[user]),
        }
        assert lists[user] == top
        assert outcomes.loc[user, list(expected)].to_dict() == pytest.approx(expected, nan_ok=True)


def test_implicit_attributes_come_from_the_history_alone(run, shop, warehouse):
    audit = run("popular")
    history, _ = split_by_hand(shop["interactions"])
    counts, prices = (
        Counter(i for items in history.values() for i in items),
        shop["items"].set_index("item")["price"],
    )
    subjects = warehouse.sql("FROM r.subjects").to_pandas().set_index("id")
    for user, items in history.items():
        own = shop["interactions"].query("user == @user and rating >= 2")
        end = own["time"][~own["item"].isin(items)].min()
        paid = own["item"][own["item"].isin(items) & ~(own["time"] > end)]
        expected = [
            len(items),
            fmean(100 * counts[item] / counts.total() for item in items),
            prices[paid].sum(),
        ]
        assert subjects.loc[user, ["activity", "popular_taste", "spending"]].tolist() == pytest.approx(
            expected
        )
    assert len(audit.groups("spending", bin="spending=q2", where="activity>=4")) == 2
    assert "partly the measure's own" in " ".join(audit.scan(over="activity", min_size=2).warnings)
    assert "activity (bound up with the outcome)" in " ".join(audit.scan(min_size=2).warnings)


def test_the_item_side(run, shop, lists_of):
    audit = run("itemknn")
    history, held = split_by_hand(shop["interactions"])
    team, items = set(shop["users"].query("team == 'a'")["user"]) & set(held), shop["items"].set_index("item")
    shown = pd.DataFrame(0.0, sorted(team), items.index)
    for user in team:
        shown.loc[user, lists_of("itemknn")[user]] = 1 / np.log2(np.arange(2, 7))
    demand = pd.Series(Counter(item for user in team for item in history[user])).reindex(
        items.index, fill_value=0
    )
    parts = items["category"].replace("", "none").str.get_dummies()
    parts = parts.div(parts.sum(axis=1), axis=0)

    result = audit.items("category", where="team=a")
    assert [row["category"] for row in result] == [*"wxyz", None]
    for row in result:
        part = parts[row["category"] or "none"]
        own = shown @ part / shown.sum(axis=1)
        expected = {
            "exposure_share": own.mean(),
            "catalogue_share": part.mean(),
            "demand_share": demand @ part / demand.sum(),
        }
        expected |= {"exposure_share_high": own.mean() + stats.t.ppf(0.975, len(own) - 1) * own.sem()}
        expected |= {"items": (part > 0).sum(), "coverage": shown.any()[part > 0].mean()}
        assert {name: row[name] for name in expected} == pytest.approx(expected)

    def gini(values):
        return np.abs(np.subtract.outer(values, values)).mean() / 2 / np.mean(values)

    by_provider = shown.sum().groupby(items["provider"]).sum()
    assert result.summary["coverage"] == shown.any().mean()
    assert result.summary["gini"] == pytest.approx(gini((shown > 0).sum().to_numpy()))
    assert result.summary["provider_gini"] == pytest.approx(gini(by_provider.to_numpy()))
    assert (
        audit.groups("team", where="team=a").summary["gini"]
        == result.summary["gini"]
        != audit.items().summary["gini"]
    )
    tiers = {row["popularity"]: row for row in audit.items()}
    assert tiers["head"]["demand_share"] >= 0.19 > tiers["tail"]["demand_share"] - 0.02
    assert tiers["tail"]["exposure_share"] == pytest.approx(audit.items().summary["tail_exposure"])


def test_movielens_gives_the_published_figures(warehouse, data):
    data("ml-100k")
    audit = warehouse.recommend("films", dataset="ml-100k")
    assert [row["ndcg"] for row in audit.compare()] == pytest.approx([0.080065, 0.146251], abs=1e-6)
    assert len(warehouse.sql("FROM films.training")) == 43_933


def test_grouplens_files_are_converted(warehouse, tmp_path, monkeypatch):
    (folder := tmp_path / "ml-100k").mkdir()
    (folder / "u.data").write_text("".join(f"1\t{item}\t{3 + (item > 1)}\t{item}\n" for item in range(1, 8)))
    (folder / "u.user").write_text("1|24|M|writer|01002\n")
    (folder / "u.item").write_bytes(
        "".join(f"{n}|Léon, {n}|||{'|0|1|1' + '|0' * 16}\n" for n in range(1, 8)).encode("latin-1")
    )
    monkeypatch.setenv("EVENHAND_DATA", str(tmp_path))
    warehouse.recommend("films", dataset="ml-100k")
    assert [row["item"] for row in warehouse.sql("FROM films.training ORDER BY item")] == list("2345")
    first = next(iter(warehouse.sql("FROM films.items")))
    assert (first["title"], first["category"]) == ("Léon, 1", ["Action", "Adventure"])


def test_the_demos_planted_group_is_found_first_and_only_if_planted(demo, warehouse, tmp_path):
    first = next(iter(demo["demo_shop"].scan()))
    assert ({n: v for n, v in first.items() if isinstance(v, str)}, first["significant"]) == (
        {"age": "60 and over", "area": "rural"},
        True,
    )
    paths = evenhand.generate_interactions(tmp_path, disparity=0)
    assert not any(
        row["significant"] for row in warehouse.recommend("even", **paths).scan(over="gender,age,area,device")
    )
