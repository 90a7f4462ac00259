"""False alarms in audits of links, on generated networks whose groups are treated alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx
import numpy as np
import pandas as pd

import evenhand
from benchmarks.timing import Line
from benchmarks.trials import workers
from evenhand_warehouse.statistics.intervals import ALPHA

TRIALS = 500
MAX_FALSE_ALARMS = 0.06
PEOPLE = 400
FRIENDS_SOUGHT = 5
CLOSES_A_TRIANGLE = 0.6
CLAIMS = {"NDCG": "ndcg", "exposure": "exposure"}


@dataclass(frozen=True)
class Network:
    """People who seek out those with many friends, and their friends' friends.

    Attributes:
        minority: The share of people who are in the second of two groups.
        keep_apart: Whether each group is a network of its own. Otherwise groups are dealt at random.
    """

    minority: float
    keep_apart: bool = False


UNBIASED = {
    "two halves, dealt at random": Network(0.5),
    "a group of 12%, dealt at random": Network(0.12),
    "two like halves that keep to themselves": Network(0.5, keep_apart=True),
}


def run(scratch: Path) -> Iterator[Line]:
    with workers() as pool:
        for name, network in UNBIASED.items():
            shares = pd.DataFrame(pool.map(partial(_alarms, network), range(TRIALS), chunksize=10)).mean()
            result = ", ".join(f"{claim} {share:.1%}" for claim, share in shares.items())
            is_met = bool(shares.max() <= MAX_FALSE_ALARMS)
            yield Line(f"links, no bias: {name}", result, f"{MAX_FALSE_ALARMS:.0%}", is_met)


def _alarms(network: Network, seed: int) -> dict[str, bool]:
    random = np.random.default_rng(seed)
    sizes = [round(PEOPLE * (1 - network.minority)), round(PEOPLE * network.minority)]
    groups = np.repeat(["first", "second"], sizes)
    if network.keep_apart:
        graph = nx.disjoint_union_all(_friendships(size, random) for size in sizes)
    else:
        graph = _friendships(PEOPLE, random)
        groups = random.permutation(groups)

    users = {"id": np.arange(PEOPLE), "group": groups}
    with TemporaryDirectory() as folder:
        audit = evenhand.open(folder).recommend("trial", links=graph, users=users, models="adamic_adar")
        tables = {claim: audit.groups("group", measure=measure) for claim, measure in CLAIMS.items()}
    alarms = {claim: any(row["significant"] for row in table) for claim, table in tables.items()}
    if not network.keep_apart:  # or else nobody has a friend or a suggestion in the other group
        alarms["own group"] = any(row["own_group_p_adjusted"] < ALPHA for row in tables["NDCG"])
    return alarms


def _friendships(size: int, random: np.random.Generator) -> nx.Graph:
    return nx.powerlaw_cluster_graph(size, FRIENDS_SOUGHT, CLOSES_A_TRIANGLE, seed=random)
