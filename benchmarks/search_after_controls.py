"""False alarms and power of `scan --controls`, where women differ greatly from men in the controls.

Women are mostly in the lower jobs and have less tenure. Spread differs sixfold between jobs. An alarm is any
finding: a flagged group, or a gap from the others alike.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from benchmarks.timing import Line
from benchmarks.trials import BATCH, workers
from evenhand_pipeline.kinds.amounts.audit import draft_amounts
from evenhand_pipeline.kinds.amounts.request import AmountsRequest
from evenhand_pipeline.kinds.classification.audit import draft_classification
from evenhand_pipeline.kinds.classification.request import ClassifyRequest
from evenhand_warehouse.asking import question_for
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.search.options import SearchOptions
from evenhand_warehouse.search.scan import scan
from evenhand_warehouse.store.preview import Preview

TRIALS, BIASED_TRIALS = 200, 30
PEOPLE, JOBS = 1_200, 30
SEARCH = SearchOptions(over=("sex", "age", "site"), limit=1)


class Case(NamedTuple):
    """A way to generate outcomes, and what is planted for older women: a share of pay, or log odds."""

    name: str
    planted: float
    rate: float | None = None  # None is pay
    log: bool = False
    skewed: bool = False
    rows_each: int = 1
    weighted: bool = False
    adverse: bool = False
    trials: int = TRIALS


CASES = (
    Case("Log pay", -0.1, log=True),
    Case("Skewed pay without logs, weighted", -0.2, skewed=True, weighted=True),
    Case("Log pay, three rows a person", -0.1, log=True, rows_each=3),
    Case("Rates around 40%", -1, rate=0.4, trials=500),  # it comes nearest to the level
    Case("Rare harm, around 4%, weighted", 1.5, rate=0.04, weighted=True, adverse=True),
    Case("Rates around 40%, three rows a person", -1, rate=0.4, rows_each=3),
)


def run(scratch: Path) -> Iterator[Line]:
    with workers() as pool:
        for case in CASES:
            without_a_gap = partial(_finding, case._replace(planted=0))
            unbiased = pool.map(without_a_gap, range(case.trials), chunksize=BATCH)
            share = np.mean([bool(group) for group in unbiased])
            yield Line(f"{case.name}: false alarms after controls", f"{share:.1%}", "≤ 6%", share <= 0.06)
            found = list(pool.map(partial(_finding, case), range(BIASED_TRIALS)))
            share = np.mean([bool(group) for group in found])
            exactly = np.mean([group.get("sex") == "F" and group.get("age") == "older" for group in found])
            yield Line(f"{case.name}: a planted gap is found", f"{share:.0%}, as older women's {exactly:.0%}")


def _finding(case: Case, seed: int) -> dict[str, str | None]:
    """The group of the search's finding in one data set, which is never stored. It is empty for none."""
    data = _people(case, np.random.default_rng(seed))
    options: dict[str, Any] = {"data": data, "sensitive": "sex", "weight": "w" if case.weighted else None}
    if case.rows_each > 1:
        options |= {"data": data.assign(person=data.index // case.rows_each), "person": "person"}
    if case.rate is None:
        draft = draft_amounts(AmountsRequest.of(options | {"amount": "y"}))
    else:
        options |= {"prediction": "y", "adverse": case.adverse}
        draft = draft_classification(ClassifyRequest.of(options))
    with Preview(draft) as preview:
        question = question_for(preview, {"controls": "job,tenure", "log": case.log})
        finding = scan(outcomes_of(preview, question), SEARCH).finding
    return finding.group.as_dict() if finding else {}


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
