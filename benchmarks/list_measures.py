"""The measures of ranked lists beside FairRankTune's and ranx's, and false alarms among equals."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import evenhand
from benchmarks.timing import Line, peer, within
from benchmarks.trials import workers

TOP = 5
BATCH = 10
TRIALS = 500
AMONG_EQUALS = ("exposure_for_relevance", "relative_pairwise_accuracy")


@dataclass(frozen=True)
class Design:
    """A log whose ranker goes by relevance and noise alone, where a small group differs in relevance.

    Attributes:
        lead: How far that group's merit is above the other's, in standard deviations.
        grades: How many values relevance has, or None if it is continuous.
        people: Their number, or None if nobody recurs.
        noise: The ranker's, in standard deviations of merit.
    """

    lead: float
    grades: int | None = 5
    people: int | None = None
    noise: float = 0.7
    queries: int = 200
    pool: int = 30


DESIGNS = {
    "A small group is less relevant": Design(lead=-1),
    "A small group is more relevant": Design(lead=1),
    "The same, and people recur": Design(lead=1, people=400),
    "Relevance is continuous": Design(lead=1, grades=None),
    "The same, and the ranker is exact": Design(lead=1, grades=None, noise=0),
}


def run(scratch: Path) -> Iterator[Line]:
    yield from beside_the_peers(scratch)
    with workers() as pool:
        for name, design in DESIGNS.items():
            verdicts = pd.concat(pool.map(partial(judge_a_batch, design), range(TRIALS // BATCH)))
            for test, share in verdicts.mean().items():
                yield Line(f"{name}: {test}", f"{share:.1%}", "≤ 6%", share <= 0.06)


def beside_the_peers(scratch: Path) -> Iterator[Line]:
    log = log_of(Design(lead=0.5, pool=40), np.random.default_rng(0))
    log["relevance"] /= log["relevance"].max()  # FairRankTune takes it from 0 to 1
    log.to_parquet(scratch / "log.parquet")
    audit = evenhand.open(scratch).queries("lists", results=log, score="live", relevance="relevance")
    yield Line("Measures of 200 generated lists", "the largest difference from the peer's")

    whole_lists = audit.groups(by="team", top="100%")
    (ndkl, *of_groups), _ = peer("fairranktune_measures", scratch)
    # It adds 1e-7 to every share.
    yield within("NDKL, FairRankTune", abs(whole_lists.summary["ndkl"] - ndkl), 1e-5)
    for name, theirs in zip(
        ("exposure", "exposure_per_relevance"), np.split(np.array(of_groups), 2), strict=True
    ):
        ours = [row[name] for row in sorted(whole_lists, key=lambda row: row["team"])]
        yield within(f"{name}, FairRankTune", float(np.abs(ours - theirs).max()), 1e-9)

    theirs, _ = peer("ranx_ndcg", scratch)
    ours = [audit.groups(by="team", top=top).summary["ndcg"] for top in (1, 10, 40)]
    yield within("NDCG at 1, 10 and 40, ranx", float(np.abs(ours - theirs).max()), 1e-9)


def judge_a_batch(design: Design, seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    verdicts = []
    with TemporaryDirectory() as folder:
        warehouse = evenhand.open(folder)
        # Each log is an audit of its own, since its size sets how finely relevance is cut.
        for _ in range(BATCH):
            log = log_of(design, random)
            audit = warehouse.queries("lists", results=log, score="live", relevance="relevance")
            tables = {name: audit.groups(by="team", top=TOP, measure=name) for name in AMONG_EQUALS}
            verdicts.append({name: any(row["significant"] for row in rows) for name, rows in tables.items()})
    return pd.DataFrame(verdicts)


def log_of(design: Design, random: np.random.Generator) -> pd.DataFrame:
    rows = design.queries * design.pool
    people = design.people or rows
    is_small = random.random(people) < 0.2
    own_merit = random.normal(design.lead * is_small, 0.7)
    own_noise = random.normal(0, design.noise * 0.7, people)
    person = np.arange(rows)
    if design.people:
        person = np.concatenate([random.permutation(people)[: design.pool] for _ in range(design.queries)])
    merit = own_merit[person] + random.normal(0, 0.7, rows)
    relevance = np.exp(merit)
    if design.grades:
        merit = relevance = np.clip(np.rint(merit + 1), 0, design.grades - 1)
    return pd.DataFrame(
        {
            "query": np.arange(rows) // design.pool,
            "id": person,
            "team": np.where(is_small[person], "small", "large"),
            "relevance": relevance,
            "live": merit + own_noise[person] + random.normal(0, design.noise * 0.7, rows),
        }
    )
