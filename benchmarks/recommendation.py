"""The exact search beside FairRec's swarms: their times, and how often each misses a true extreme."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import evenhand
from benchmarks.timing import Line, seconds
from evenhand_pipeline.kinds.recommendation.generator import PROFILE, generate_shop
from evenhand_pipeline.kinds.recommendation.request import ShopRecipe

SEEDS, USERS = 20, 1_000_000


def run(scratch: Path) -> Iterator[Line]:
    warehouse = evenhand.open(scratch)
    if (Path(os.environ.get("EVENHAND_DATA", "")) / "ml-100k").is_dir():
        films = warehouse.recommend("films", dataset="ml-100k", models="ease")
        # FairRec's score: every age apart, and groups of at least 0.1% of the users.
        yield from _side_by_side(
            "MovieLens", warehouse, films, ["gender", "age", "occupation"], 1, "age=none"
        )
    else:
        yield Line("MovieLens", "skipped: EVENHAND_DATA has no ml-100k")

    tables = generate_shop(ShopRecipe(rows=USERS, attributes=len(PROFILE)))
    shop = warehouse.recommend("shop", **tables, models="ease")
    yield from _side_by_side(f"{USERS:,} users, 8 attributes", warehouse, shop, list(PROFILE), 20, None)


def _side_by_side(
    name: str,
    warehouse: evenhand.Warehouse,
    audit: evenhand.Audit,
    over: list[str],
    least: int,
    bins: str | None,
) -> Iterator[Line]:
    [truth] = warehouse.sql(f"""
        SELECT min(ndcg) AS lowest, max(ndcg) AS highest, count(*) AS groups FROM (
            SELECT avg(ndcg) AS ndcg FROM {audit.name}.subjects JOIN {audit.name}.outcomes USING (id)
            GROUP BY {", ".join(over)} HAVING count(*) >= {least}
        )
    """)
    for method, seeds in (("exact", 1), ("dpso", SEEDS)):

        def search(seed: int = 0, method: str = method) -> dict[str, Any]:
            options = {"over": over, "full": True, "min_size": least, "bin": bins, "sensitive": over[:1]}
            return warehouse[audit.name].scan(method=method, seed=seed, **options).summary

        found = [search(seed) for seed in range(seeds)]
        missed = sum(
            any(abs(each[end]["value"] - truth[end]) > 1e-9 for end in ("lowest", "highest"))
            for each in found
        )
        covered = np.mean([each["searched"] for each in found]) / truth["groups"]
        [taken] = seconds(search, rounds=3)
        result = f"{taken:.2f} s; met {covered:.0%} of {truth['groups']:,} groups"
        result += f"; missed an extreme in {missed} of {seeds} runs"
        target = "no miss" if method == "exact" else ""
        yield Line(f"{name}: {method}", result, target, not missed)
