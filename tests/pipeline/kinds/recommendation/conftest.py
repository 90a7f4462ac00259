import math
from collections import Counter
from itertools import chain, combinations
from statistics import fmean

import numpy as np
import pandas as pd
import pytest

from evenhand_pipeline.kinds.recommendation.audit import draft_recommendation
from evenhand_pipeline.kinds.recommendation.request import RecommendRequest


def make_shop(seed=0, users=40, items=30):
    """Small enough for brute force, with tied times, repeated rows and users who have too few to hold out."""
    random = np.random.default_rng(seed)
    who = np.repeat(np.arange(users), random.integers(2, 25, users))
    appeal = 1 / np.arange(2, items + 2)
    interactions = pd.DataFrame(
        {"user": [f"u{n}" for n in who], "item": random.choice(items, len(who), p=appeal / appeal.sum()) + 1}
        | {"rating": random.integers(1, 6, len(who)), "time": random.integers(6, size=len(who))}
    )
    kinds = ["|".join(random.choice(list("wxyz"), random.integers(4), replace=False)) for _ in range(items)]
    catalogue = {
        "item": np.arange(1, items + 1),
        "category": kinds,
        "provider": random.choice(list("pqr"), items),
    }
    return {
        "interactions": interactions,
        "users": pd.DataFrame(
            {"user": [f"u{n}" for n in range(users)], "team": np.resize(["a", "b"], users)}
        ),
        "items": pd.DataFrame(catalogue | {"price": random.integers(1, 9, items)}),
    }


def split_by_hand(interactions, min_rating=2):
    """Each user's history, and the held-out items of those who have any."""
    history = {}
    held_out = {}
    for user, rows in interactions[interactions["rating"] >= min_rating].groupby("user"):
        in_order = sorted(zip(rows["time"], rows["item"], strict=True))
        items = list(dict.fromkeys(item for _, item in in_order))
        history[user] = items
        if len(items) >= 5:
            cut = len(items) - math.ceil(len(items) / 5)
            history[user] = items[:cut]
            held_out[user] = items[cut:]
    return history, held_out


class ByHand:
    """A shop's split, and the measures of a list by plain loops."""

    def __init__(self, shop):
        self.history, self.held_out = split_by_hand(shop["interactions"])
        self.counts = Counter(chain(*self.history.values()))
        self.categories = {
            row.item: set(row.category.split("|")) - {""} for row in shop["items"].itertuples()
        }

    def candidates(self, user, scores):
        """The user's score for each item outside their history, given a matrix as for `fixed`."""
        row = scores[int(user[1:])]
        return {item: row[item - 1] for item in self.categories if item not in self.history[user]}

    def popularity(self, items):
        return 100 * fmean(self.counts[item] for item in items) / self.counts.total()

    def diversity(self, items):
        known = [self.categories[item] for item in items if self.categories[item]]
        similarities = [len(a & b) / len(a | b) for a, b in combinations(known, 2)]
        return 1 - fmean(similarities) if similarities else np.nan

    def measures(self, user, items):
        hits = [item in self.held_out[user] for item in items]
        weights = [1 / math.log2(rank + 1) for rank in range(1, len(items) + 1)]
        gain = sum(weight for weight, hit in zip(weights, hits, strict=True) if hit)
        precisions = [fmean(hits[: place + 1]) for place, hit in enumerate(hits) if hit]
        users = sum(1 for history in self.history.values() if history)
        return {
            "recall": sum(hits) / len(self.held_out[user]),
            "precision": fmean(hits),
            "map": sum(precisions) / len(self.held_out[user]),
            "novelty": fmean(-math.log2(max(self.counts[item], 1) / users) for item in items),
            "ndcg": gain / sum(weights[: len(self.held_out[user])]),
            "mrr": 1 / (hits.index(True) + 1) if any(hits) else 0,
            "hit_rate": float(any(hits)),
            "diversity": self.diversity(items),
            "popularity": self.popularity(items),
        }


class Drafted:
    """A run that is built but not stored, which is many times quicker to read than through SQL."""

    def __init__(self, **options):
        self.draft = draft_recommendation(RecommendRequest.of(options))
        self.users = self.draft.ids.to_pylist()
        self.items = self.draft.tables["items"]["item"].to_pylist()
        self.models = [model.label for model in self.draft.models]
        self.notes = " ".join(map(str, self.draft.provenance.notes))

    @property
    def training(self):
        return self._pairs("history")

    @property
    def held_out(self):
        return self._pairs("held_out")

    def attribute(self, name):
        return dict(zip(self.users, self.draft.attributes[name].to_pylist(), strict=True))

    def facet(self, name):
        values = self.draft.tables["items"][self.draft.facts["facets"][name]]
        return dict(zip(self.items, values.to_pylist(), strict=True))

    def lists(self, model):
        """Each user's items in order, as numbers."""
        lists = {}
        for row in self.draft.tables[self._model(model).facts["lists"]].to_pylist():
            lists.setdefault(self.users[row["subject"]], []).append(int(self.items[row["item_row"]]))
        return lists

    def outcomes(self, model):
        """The measures of each user with held-out items."""
        return self._model(model).table.to_pandas().set_axis(self.users).dropna(subset="ndcg")

    def _model(self, label):
        return self.draft.models[self.models.index(label)]

    def _pairs(self, table):
        rows = self.draft.tables[table].to_pylist()
        return {(self.users[row["subject"]], self.items[row["item_row"]]) for row in rows}


def shop_options(*models, **options):
    """The options that `split_by_hand` agrees with."""
    return make_shop() | {"min_rating": 2, "k": 5, "models": models} | options


def draft_shop(*models, **options):
    return Drafted(**shop_options(*models, **options))


@pytest.fixture
def shop():
    return make_shop()


def fixed(scores):
    """A model with these scores for users u0, u1, … and items 1, 2, …"""

    class Fixed:
        def fit(self, interactions):
            pass

        def score(self, users):
            return scores[users]

    return Fixed
