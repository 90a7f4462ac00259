"""A generated network of professionals who follow each other, with a planted disparity."""

import numpy as np
import pyarrow as pa

from evenhand_pipeline import progress
from evenhand_pipeline.kinds.ranking.request import GraphRecipe
from evenhand_warehouse.statistics.tally import Floats, Integers

SHARES = {
    "gender": {"man": 0.5, "woman": 0.5},
    "age": {"18 to 29": 0.25, "30 to 44": 0.33, "45 and over": 0.42},
    "field": {"design": 0.2, "engineering": 0.35, "research": 0.2, "sales": 0.25},
    "region": {"east": 0.25, "north": 0.3, "south": 0.25, "west": 0.2},
}
PLANTED = {"gender": "woman", "age": "45 and over"}
FOLLOW_BACK = 0.15


def generate_graph(recipe: GraphRecipe) -> dict[str, pa.Table]:
    """The tables `nodes` and `edges`."""
    random, size = np.random.default_rng(recipe.seed), recipe.rows
    codes = {
        name: random.choice(len(shares), size, p=list(shares.values())) for name, shares in SHARES.items()
    }
    planted = np.all(
        [codes[name] == list(SHARES[name]).index(value) for name, value in PLANTED.items()], axis=0
    )
    circle = codes["gender"] * len(SHARES["field"]) + codes["field"]
    sources, targets = _grow(random, recipe, circle, np.where(planted, 1 - recipe.disparity, 1) + 1e-9)

    # Rows are shuffled: ties go by row, and must not favour the early arrivals.
    arrival = random.permutation(size)
    ids = pa.array([f"p{row:0{len(str(size))}}" for row in range(1, size + 1)])
    row = np.argsort(arrival)
    nodes = {
        "id": ids,
        **{name: pa.array(list(shares)).take(codes[name][arrival]) for name, shares in SHARES.items()},
        "posts": np.rint(random.lognormal(3, 1, size)).astype(np.int64),
        "profile_score": np.round(100 * random.beta(5, 2, size), 1),
    }
    edges = {"source": ids.take(row[sources]), "target": ids.take(row[targets])}
    return {"nodes": pa.table(nodes), "edges": pa.table(edges)}


def _grow(
    random: np.random.Generator, recipe: GraphRecipe, circle: Integers, appeal: Floats
) -> tuple[Integers, Integers]:
    """People arrive in waves and follow those already there, the much-followed most often."""
    size, followers = recipe.rows, np.zeros(recipe.rows)
    waves, start = [], 0
    while start < size:
        progress.report("Generating the network", start / size)
        end = min(size, start + max(40, start // 20))
        sources = np.repeat(np.arange(start, end), recipe.links)
        pull = (followers[:end] + recipe.links / 2) * appeal[:end]
        targets = random.choice(end, len(sources), p=pull / pull.sum())
        loyal = random.random(len(sources)) < recipe.homophily
        for own in np.unique(circle[sources]):
            members, choosers = np.flatnonzero(circle[:end] == own), loyal & (circle[sources] == own)
            targets[choosers] = random.choice(members, choosers.sum(), p=pull[members] / pull[members].sum())
        back = random.random(len(sources)) < FOLLOW_BACK * appeal[sources]
        sources, targets = np.r_[sources, targets[back]], np.r_[targets, sources[back]]
        pairs = np.unique((sources * size + targets)[sources != targets])
        followers += np.bincount(pairs % size, minlength=size)
        waves.append(pairs)
        start = end
    edges = np.concatenate(waves)
    return edges // size, edges % size
