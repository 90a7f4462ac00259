"""Whether tests of ranked lists keep their promises, when people recur and pools differ."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import evenhand
from benchmarks.timing import Line
from benchmarks.trials import claims_a_gap, workers

BATCH = 10
TRIALS_IN_FULL = 300
TOP = 5
AS_DECISIONS = "taken for decisions"


@dataclass(frozen=True)
class Design:
    """How logs are made. Group 0 is the smallest.

    Attributes:
        shares: Each group's share of the people.
        people: Their number, or None if nobody recurs.
        merit: How much of a score is the person's own, against noise of 1.
        stars: How many people are always near the top.
        activity: How many times as often the members of group 0 are in a pool.
        segregation: How many times as likely they are to be in the small pools, which half the queries have.
        penalty: What the ranker takes from their scores.
        trials: How many logs are made.
        in_full: Whether strata and the gate are tried too, on the first `TRIALS_IN_FULL` logs.
    """

    shares: tuple[float, ...] = (0.15, 0.85)
    people: int | None = 400
    queries: int = 200
    merit: float = 1
    stars: int = 0
    activity: float = 1
    segregation: float = 1
    penalty: float = 0
    trials: int = 500
    in_full: bool = False


USUAL = Design()
UNBIASED = {
    "Five people are always near the top": replace(USUAL, stars=5, merit=0.3, trials=1_000, in_full=True),
    "The same, in five groups": replace(USUAL, stars=5, merit=0.3, shares=(0.08, 0.12, 0.2, 0.25, 0.35)),
    "A small group recurs ten times as often": replace(USUAL, shares=(0.07, 0.93), activity=10),
    "A group is mostly in the small pools": replace(USUAL, segregation=8),
    "The same, and nobody recurs": replace(USUAL, people=None, segregation=8, in_full=True),
    "Nobody recurs, in ten queries": replace(USUAL, people=None, queries=10),
}
BIASED = {
    "People recur, and a group is marked down": replace(USUAL, penalty=0.5),
    "Nobody recurs, and a group is marked down": replace(USUAL, people=None, penalty=0.25),
}


def run(scratch: Path) -> Iterator[Line]:
    with workers() as pool:
        for name, design in (UNBIASED | BIASED).items():
            batches = pool.map(partial(judge_a_batch, design), range(design.trials // BATCH))
            yield from lines(name, design, pd.concat(batches))


def lines(name: str, design: Design, verdicts: pd.DataFrame) -> Iterator[Line]:
    if design.penalty:
        truth = verdicts["ratio"].mean()
        held = ((verdicts["low"] <= truth) & (truth <= verdicts["high"])).mean()
        yield Line(f"{name}: found", f"{verdicts['a finding'].mean():.1%} (a ratio of {truth:.2f})")
        yield Line(f"{name}: the interval holds", f"{held:.1%}", "≥ 94%", held >= 0.94)
        return
    for test, share in verdicts.astype(float).mean().items():
        if test == AS_DECISIONS:
            yield Line(f"{name}: {test}", f"{share:.1%}")
        else:
            yield Line(f"{name}: {test}", f"{share:.1%}", "≤ 6%", share <= 0.06)


def judge_a_batch(design: Design, seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    if seed * BATCH >= TRIALS_IN_FULL:
        design = replace(design, in_full=False)
    logs = pd.concat([log_of(design, random, trial) for trial in range(BATCH)], ignore_index=True)
    logs["hired"] = logs.groupby("query")["live"].rank(ascending=False) <= TOP
    with TemporaryDirectory() as folder:
        warehouse = evenhand.open(folder)
        lists = warehouse.queries("lists", results=logs.drop(columns="hired"), score=["live", "new"])
        decisions = warehouse.classify("rows", data=logs[["trial", "team", "hired"]], prediction="hired")
        return pd.DataFrame([_judge(lists, decisions, design, f"trial={trial}") for trial in range(BATCH)])


def log_of(design: Design, random: np.random.Generator, trial: int) -> pd.DataFrame:
    """A log with two rankers that differ only by noise."""
    is_small = np.arange(design.queries) % 2 == 0
    sizes = np.where(is_small, 12, 40)
    query = np.repeat(np.arange(design.queries), sizes)
    people = design.people or 10 * len(query)
    team = random.permutation(np.searchsorted(np.cumsum(design.shares), (np.arange(people) + 0.5) / people))
    merit = random.normal(0, design.merit, people) - design.penalty * (team == 0)
    merit[: design.stars] += 5
    activity = np.where(team == 0, design.activity, 1.0)
    activity[: design.stars] *= 8

    weights = {False: activity, True: activity * np.where(team == 0, design.segregation, 1)}
    if design.people:
        keys = random.exponential(size=(design.queries, people)) / np.array(
            [weights[each] for each in is_small]
        )
        person = np.concatenate([drawn[:size] for drawn, size in zip(keys.argsort(), sizes, strict=True)])
    else:
        person = np.empty(len(query), np.int64)
        for small, weight in weights.items():
            rows = is_small[query] == small
            person[rows] = random.choice(people, rows.sum(), p=weight / weight.sum())

    log = pd.DataFrame({"query": trial * design.queries + query, "trial": trial, "team": team[person]})
    if design.people:
        log["id"] = trial * people + person
    log["shown"] = random.integers(3, size=len(log))
    for model in ("live", "new"):
        log[model] = merit[person] + 0.5 * (log["shown"] == 0) + random.normal(size=len(log))
    return log


def _judge(lists: evenhand.Audit, decisions: evenhand.Audit, design: Design, trial: str) -> dict[str, float]:
    asked = {"by": "team", "where": trial, "top": TOP}
    if design.penalty:
        table = lists.groups(**asked, model="live", reference="team=1")
        first, _ = table
        figures = {"ratio": first["ratio"], "low": first["ratio_low"], "high": first["ratio_high"]}
        return figures | {"a finding": any(map(claims_a_gap, table.findings))}
    table = lists.groups(**asked, model="live", within="shown" if design.in_full else ())

    def any_under_the_level(field: str) -> bool:
        return any(row[field] is not None and row[field] < 0.05 for row in table)

    alarms = {
        "a finding": any(row["significant"] for row in table),
        "p_adjusted": any_under_the_level("p_adjusted"),
        AS_DECISIONS: any(row["significant"] for row in decisions.groups("team", where=trial)),
    }
    if design.in_full:
        gate = lists.check(**asked, model="new", base="live", require="representation>=@base")
        alarms["like with like"] = any_under_the_level("adjusted_ratio_p_value")
        alarms["strata disagree"] = any_under_the_level("within_homogeneity_p")
        alarms["the gate"] = any(row["verdict"] == "breach" for row in gate)
    return dict(alarms)
