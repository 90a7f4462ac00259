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
FOLLOW_BACK = 0.15  # the chance that a follow is returned
MIN_APPEAL = 1e-9  # so that even a circle of the planted group alone has somebody to follow
MIN_WAVE = 40


def generate_graph(recipe: GraphRecipe) -> dict[str, pa.Table]:
    """Returns the tables `nodes` and `edges`. Until they are made, people go by their order of arrival."""
    random = np.random.default_rng(recipe.seed)
    size = recipe.rows
    codes = {}
    for name, shares in SHARES.items():
        codes[name] = random.choice(len(shares), size, p=list(shares.values()))
    is_planted = np.ones(size, bool)
    for name, value in PLANTED.items():
        is_planted &= codes[name] == list(SHARES[name]).index(value)
    appeal = np.where(is_planted, 1 - recipe.disparity, 1) + MIN_APPEAL
    circle = codes["gender"] * len(SHARES["field"]) + codes["field"]
    sources, targets = _grow(random, recipe, circle=circle, appeal=appeal)

    # Rows are shuffled: ties go by row, and must not favour the early arrivals.
    person_in_row = random.permutation(size)
    row_of_person = np.argsort(person_in_row)
    digits = len(str(size))
    ids = pa.array([f"p{row:0{digits}}" for row in range(1, size + 1)])
    nodes = {"id": ids}
    for name, shares in SHARES.items():
        nodes[name] = pa.array(list(shares)).take(codes[name][person_in_row])
    nodes["posts"] = np.rint(random.lognormal(3, 1, size)).astype(np.int64)
    nodes["profile_score"] = np.round(100 * random.beta(5, 2, size), 1)
    edges = {"source": ids.take(row_of_person[sources]), "target": ids.take(row_of_person[targets])}
    return {"nodes": pa.table(nodes), "edges": pa.table(edges)}


def _grow(
    random: np.random.Generator, recipe: GraphRecipe, *, circle: Integers, appeal: Floats
) -> tuple[Integers, Integers]:
    """Returns the sources and targets of the edges, by preferential attachment.

    People arrive in waves and follow those already there, the much-followed most often.

    Args:
        random: The source of chance.
        recipe: The size, and how many each newcomer follows.
        circle: Each person's circle, within which a share of their follows is kept.
        appeal: How well each person attracts followers, from 0 to 1.
    """
    size = recipe.rows
    followers = np.zeros(size)
    waves = []
    start = 0
    while start < size:
        progress.report("Generating the network", start / size)
        # Each wave adds a twentieth, so that counts of followers are never far out of date.
        end = min(size, start + max(MIN_WAVE, start // 20))
        sources = np.repeat(np.arange(start, end), recipe.links)
        # Half a newcomer's links are added, so that someone with no followers can still gain some.
        pull = (followers[:end] + recipe.links / 2) * appeal[:end]
        targets = random.choice(end, len(sources), p=pull / pull.sum())

        stays_in_circle = random.random(len(sources)) < recipe.homophily
        for number in np.unique(circle[sources]):
            members = np.flatnonzero(circle[:end] == number)
            redrawn = stays_in_circle & (circle[sources] == number)
            targets[redrawn] = random.choice(members, redrawn.sum(), p=pull[members] / pull[members].sum())

        returned = random.random(len(sources)) < FOLLOW_BACK * appeal[sources]
        # Each edge is written as one number, so that repeats are easy to drop.
        follows = sources * size + targets
        follows_back = targets * size + sources
        apart = sources != targets
        edges = np.unique(np.concatenate([follows[apart], follows_back[apart & returned]]))
        followers += np.bincount(edges % size, minlength=size)
        waves.append(edges)
        start = end
    edges = np.concatenate(waves)
    return edges // size, edges % size
