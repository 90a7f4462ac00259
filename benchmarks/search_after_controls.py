"""False alarms and power of `scan --controls`, where women differ greatly from men in the controls.

Women are mostly in the lower jobs and have less tenure. Spread differs sixfold between jobs. An alarm is any
finding: a flagged group, or a gap from the others alike.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

import evenhand
from benchmarks.timing import Line
from benchmarks.trials import BATCH, workers

TRIALS, BIASED_TRIALS = 200, 50
PEOPLE, JOBS = 1_200, 30
SEARCH = {"over": "sex,age,site", "sensitive": "sex", "controls": "job,tenure", "limit": 1}


class Case(NamedTuple):
    """A way to generate outcomes, and what is planted for older women: a share of pay, or log odds."""

    name: str
    planted: float
    rate: float | None = None  # None is pay
    log: bool = False
    skewed: bool = False
    rows_each: int = 1
    weighted: bool = False


CASES = (
    Case("Log pay", -0.1, log=True),
    Case("Skewed pay without logs, weighted", -0.2, skewed=True, weighted=True),
    Case("Log pay, three rows a person", -0.1, log=True, rows_each=3),
    Case("Rates around 40%", -1, rate=0.4),
    Case("Rare harm, around 4%, weighted", 1.5, rate=0.04, weighted=True),
    Case("Rates around 40%, three rows a person", -1, rate=0.4, rows_each=3),
)


def run(scratch: Path) -> Iterator[Line]:
    with workers() as pool:
        for case in CASES:
            unbiased = pool.map(partial(findings, case._replace(planted=0)), range(TRIALS // BATCH))
            share = np.mean([group is not None for batch in unbiased for group in batch])
            yield Line(f"{case.name}: false alarms after controls", f"{share:.1%}", "≤ 6%", share <= 0.06)
            biased = pool.map(partial(findings, case), range(BIASED_TRIALS // BATCH))
            found = [group or {} for batch in biased for group in batch]
            share = np.mean([group.get("sex") == "F" and group.get("age") == "older" for group in found])
            yield Line(f"{case.name}: older women are the finding", f"{share:.0%}")


def findings(case: Case, seed: int) -> list[dict[str, str | None] | None]:
    """The group of each search's finding, in a batch of generated data sets."""
    random = np.random.default_rng(seed)
    data = pd.concat([_people(case, random).assign(trial=trial) for trial in range(BATCH)], ignore_index=True)
    options: dict[str, Any] = {"data": data, "weight": "w" if case.weighted else None}
    if case.rows_each > 1:
        options |= {"data": data.assign(person=np.arange(len(data)) // case.rows_each), "person": "person"}
    with TemporaryDirectory() as folder:
        warehouse = evenhand.open(folder)
        if case.rate is None:
            audit = warehouse.amounts("trials", amount="y", **options)
        else:
            audit = warehouse.classify("trials", prediction="y", adverse=case.rate < 0.1, **options)
        searches = [audit.scan(**SEARCH, log=case.log, where=f"trial={trial}") for trial in range(BATCH)]
    return [search._scan.finding and search._scan.finding.group.as_dict() for search in searches]


def _people(case: Case, random: np.random.Generator) -> pd.DataFrame:
    is_woman = random.random(PEOPLE) < 0.5
    is_older = random.random(PEOPLE) < 0.3
    job = (JOBS * np.where(is_woman, random.beta(1.5, 4, PEOPLE), random.beta(4, 1.5, PEOPLE))).astype(int)
    people = pd.DataFrame(
        {
            "sex": np.where(is_woman, "F", "M"),
            "age": np.where(is_older, "older", "younger"),
            "site": [f"site {each}" for each in np.minimum(job // 8 + random.geometric(0.5, PEOPLE), 9)],
            "job": [f"job {each}" for each in job],
            "tenure": random.gamma(2, 2 + 2 * is_older + 2 * ~is_woman),
            "w": random.lognormal(0, 0.6, PEOPLE),
        }
    )
    person = np.repeat(np.arange(PEOPLE), case.rows_each)
    rows = people.iloc[person].reset_index(drop=True)
    level = (job / JOBS - 0.5 + 0.02 * (people["tenure"].to_numpy() - 7))[person]
    planted = (case.planted * (is_woman & is_older))[person]
    luck = 0.9 * random.normal(size=PEOPLE)[person] + 0.44 * random.normal(size=len(person))
    if case.rate is not None:  # a logistic threshold, so that each row's chance is the logit's
        log_odds = special.logit(case.rate) + 2 * level + planted
        return rows.assign(y=(special.ndtr(luck) < special.expit(log_odds)).astype(int))
    spread = (0.05 + 0.25 * job / JOBS)[person]
    if case.skewed:
        skewed_luck = np.exp(luck) - np.exp(0.5)
        return rows.assign(y=50_000 * (2 + level + planted + spread * skewed_luck))
    return rows.assign(y=50_000 * np.exp(level + planted + spread * luck))
