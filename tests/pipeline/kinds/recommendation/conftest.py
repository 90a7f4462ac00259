import numpy as np
import pandas as pd
import pytest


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


def split_by_hand(interactions, least=2):
    history, held = {}, {}
    for user, rows in interactions[interactions["rating"] >= least].groupby("user"):
        items = list(dict.fromkeys(item for _, item in sorted(zip(rows["time"], rows["item"], strict=True))))
        cut = len(items) - (-(-len(items) // 5) if len(items) >= 5 else 0)
        history[user] = items[:cut]
        if items[cut:]:
            held[user] = items[cut:]
    return history, held


@pytest.fixture
def shop():
    return make_shop()


@pytest.fixture
def run(warehouse, shop):
    return lambda *models, **options: warehouse.recommend(
        "r", **shop | {"min_rating": 2, "k": 5, "models": models} | options
    )


@pytest.fixture
def lists_of(warehouse):
    def lists(model):
        sql = f"SELECT id, list(item::INT ORDER BY rank) AS items FROM r.lists WHERE model = '{model}'"
        sql += " GROUP BY id"
        return {row["id"]: row["items"] for row in warehouse.sql(sql)}

    return lists


@pytest.fixture
def outcomes_of(warehouse):
    return lambda model: warehouse.sql(f"FROM r.outcomes WHERE model = '{model}'").to_pandas().set_index("id")


def fixed(scores):
    """A model with these scores for users u0, u1, … and items 1, 2, …"""
    return type(
        "Fixed", (), {"fit": lambda self, interactions: None, "score": lambda self, users: scores[users]}
    )
