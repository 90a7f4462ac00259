"""Small generated logs, and their measures worked out one query at a time."""

import math

import numpy as np
import pandas as pd

from evenhand_warehouse.asking import question_for
from evenhand_warehouse.kind import outcomes_of


def random_log(seed=0, queries=40, sizes=(2, 14)):
    """`live` has no ties. `rough` has ties, and leaves some out. Some have no `race`."""
    random = np.random.default_rng(seed)
    query = np.repeat(np.arange(queries), random.integers(*sizes, queries))
    rows = len(query)
    relevance = random.integers(0, 4, rows)
    return pd.DataFrame(
        {
            "query": [f"q{number}" for number in query],
            "job": np.where(query % 3 == 0, "nurse", "driver"),
            "sex": random.choice(["f", "m"], rows, p=[0.3, 0.7]),
            "race": random.choice(["a", "b", "c", None], rows, p=[0.5, 0.3, 0.1, 0.1]),
            "relevance": relevance,
            "live": relevance + random.normal(0, 1.5, rows),
            "new": relevance + random.normal(0, 1, rows),
            "rough": np.where(random.random(rows) < 0.15, np.nan, random.integers(0, 3, rows)),
        }
    )


def built(warehouse, log, name="s", score=("live", "new", "rough"), **options):
    return warehouse.queries(name, results=log, score=list(score), **{"relevance": "relevance"} | options)


def results_of(warehouse, name="s", **options):
    run = warehouse._store.run(name)
    return outcomes_of(run, question_for(run, options))


def in_order(log, model):
    """Returns each query's rows, best first."""
    return [pool.sort_values(model, ascending=False) for _, pool in log.groupby("query", sort=False)]


def places_of(top, size):
    return math.ceil(size * int(top[:-1]) / 100) if isinstance(top, str) else top


def plain_ndkl(listed, pool):
    total = weights = 0
    for length in range(1, len(listed) + 1):
        shares = {group: listed[:length].count(group) / length for group in listed[:length]}
        divergence = sum(p * math.log(p * len(pool) / pool.count(group)) for group, p in shares.items())
        total += divergence / math.log2(1 + length)
        weights += 1 / math.log2(1 + length)
    return total / weights


def plain_min_skew(listed, pool):
    skews = []
    for group in set(pool) - {None}:
        due = len(listed) * pool.count(group) / len(pool)
        skews.append(math.log((listed.count(group) or min(0.5, due / 2)) / due))
    return min(skews, default=math.nan)


def plain_gain(grades):
    return sum(grade / math.log2(1 + rank) for rank, grade in enumerate(grades, 1))


def groups_of(pool, attribute):
    return [None if pd.isna(value) else value for value in pool[attribute]]
