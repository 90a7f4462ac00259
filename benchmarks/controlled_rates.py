"""Rates after controls: false alarms and coverage on generated decisions, and the time on a million rows.

Each data set has a reference, a group that is treated alike and one that is not. Both differ from the
reference in the controls. The two comparisons share one level, so a false alarm is due in 2.5% of them.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import pandas as pd
from scipy import special

import evenhand
from benchmarks.timing import Line, command
from benchmarks.trials import simulate, workers
from evenhand_warehouse.statistics.logistic import Logistic

TRIALS = 200
ODDS_RATIO = 0.5  # of the harmed group
GROUPS = np.array(["reference", "alike", "harmed"])
CONTROLS = {"controls": "score,job", "categorical": "job"}
MIN_COVERAGE = 0.93
MAX_FALSE_ALARMS = 0.04


@dataclass(frozen=True)
class Design:
    """How decisions are generated.

    Attributes:
        reference: Its number of people.
        group: That of each other group.
        base: The log odds of a yes at a score of 0.
        shift: How far the other groups' scores are from the reference's, in standard deviations.
        rows_each: The mean number of rows of a person. With several, people differ in their log odds too.
        weighted: Whether rows have log-normal weights.
    """

    reference: int = 500
    group: int = 300
    base: float = -0.5
    jobs: int = 5
    shift: float = -0.5
    rows_each: int = 1
    weighted: bool = False


RARE = Design(reference=1_000, group=1_000, base=-4.3, jobs=20, shift=-0.3)
DESIGNS = {
    "a common outcome": Design(),
    "a rare outcome, 20 jobs": RARE,
    "groups of 30, a reference of 60": Design(reference=60, group=30),
    "a reference of 250 in 80 jobs": Design(reference=250, group=1_000, base=-2, jobs=80, shift=1),
    "scores 2.5 deviations apart": Design(reference=300, base=-4, jobs=3, shift=2.5),
    "people with 4 rows each": Design(reference=100, group=60, rows_each=4),
    "survey weights": Design(weighted=True),
}


def run(scratch: Path) -> Iterator[Line]:
    with workers() as pool:
        for name, design in DESIGNS.items():
            judge = partial(_judge, _truth(design))
            shares = simulate(pool, partial(_decisions, design), judge, trials=TRIALS, **_options(design))
            yield from _lines(name, shares)
        biased = simulate(pool, partial(_decisions, RARE), _judge_with_the_bias, trials=TRIALS // 2)
    yield Line("A rare outcome, with Firth's bias left in: false alarms", f"{biased['false alarms']:.1%}")
    yield _time(scratch)


def _lines(name: str, shares: dict[str, float]) -> Iterator[Line]:
    alarms = shares.pop("false alarms")
    found = shares.pop("found")
    yield Line(
        f"Rates after controls, {name}: false alarms", f"{alarms:.1%}", "≤ 4%", alarms <= MAX_FALSE_ALARMS
    )
    for field, share in shares.items():
        yield Line(f"  both intervals of {field} cover", f"{share:.1%}", "≥ 93%", share >= MIN_COVERAGE)
    yield Line(f"  an odds ratio of {ODDS_RATIO} is found", f"{found:.0%}")


def _options(design: Design) -> dict[str, Any]:
    if design.rows_each > 1:
        return {"person": "person"}
    return {"weight": "weight"} if design.weighted else {}


def _with_chances(design: Design, random: np.random.Generator) -> pd.DataFrame:
    """Each row has its own `chance`, and the `fair_chance` that it would have in the reference."""
    group = np.repeat([0, 1, 2], [design.reference, design.group, design.group])
    people = len(group)
    person = np.repeat(np.arange(people), random.geometric(1 / design.rows_each, people))
    score = random.normal(design.shift * (group > 0))[person]
    job = (design.jobs * random.random(len(person)) ** np.where(group[person] > 0, 1.5, 1)).astype(int)
    log_odds = design.base + score + np.linspace(-0.7, 0.7, design.jobs)[job]
    if design.rows_each > 1:
        log_odds += random.normal(scale=1.5, size=people)[person]
    return pd.DataFrame(
        {
            "group": GROUPS[group[person]],
            "person": person,
            "score": score,
            "job": job,
            "weight": random.lognormal(sigma=0.8, size=len(person)),
            "fair_chance": special.expit(log_odds),
            "chance": special.expit(log_odds + np.log(ODDS_RATIO) * (group[person] == 2)),
        }
    )


def _decisions(design: Design, random: np.random.Generator) -> pd.DataFrame:
    rows = _with_chances(design, random)
    rows["y"] = random.random(len(rows)) < rows["chance"]
    return rows[["group", "score", "job", "y", *_options(design).values()]]


def _truth(design: Design) -> dict[str, tuple[float, float]]:
    """Returns each figure for the group that is treated alike, and for the harmed one."""
    many = _with_chances(replace(design, reference=0, group=200_000), np.random.default_rng(0))
    own, fair = many.loc[many["group"] == "harmed", ["chance", "fair_chance"]].mean()
    truth = {"adjusted_difference": (0.0, own - fair), "adjusted_ratio": (1.0, own / fair)}
    if design.rows_each == 1:  # among people who differ unseen, the odds ratio is nearer to 1
        truth["adjusted_odds_ratio"] = (1.0, ODDS_RATIO)
    return truth


def _judge(truth: dict[str, tuple[float, float]], audit: evenhand.Audit, where: str) -> dict[str, float]:
    result = audit.groups("group", reference="group=reference", where=where, **CONTROLS)
    by_name = {row["group"]: row for row in result}
    rows = by_name["alike"], by_name["harmed"]
    alike, harmed = map(_is_significant, rows)
    verdicts = {"false alarms": float(alike), "found": float(harmed)}
    for field, values in truth.items():
        verdicts[field] = all(_covers(row, field, value) for row, value in zip(rows, values, strict=True))
    return verdicts


def _is_significant(row: dict[str, Any]) -> bool:
    p_value = row["adjusted_ratio_p_value"]
    return p_value is not None and p_value < 0.05


def _covers(row: dict[str, Any], field: str, value: float) -> bool:
    """A limit that is not given claims nothing."""
    low, high = row[f"{field}_low"], row[f"{field}_high"]
    return (low is None or low <= value) and (high is None or value <= high)


def _judge_with_the_bias(audit: evenhand.Audit, where: str) -> dict[str, float]:
    with mock.patch.object(Logistic, "expected", Logistic.chances):
        return _judge({}, audit, where)


def _time(scratch: Path) -> Line:
    design = Design(reference=500_000, group=250_000, jobs=200)
    audit = evenhand.open(scratch).classify(
        "million", data=_decisions(design, np.random.default_rng(0)), prediction="y"
    )
    start = time.process_time()
    audit.groups("group", reference="group=reference", **CONTROLS)
    cpu_seconds = time.process_time() - start
    flags = [word for name, value in CONTROLS.items() for word in (f"--{name}", value)]
    seconds, gigabytes = command("groups", "million", "--by", "group", *flags, "--warehouse", scratch)
    result = f"{seconds:.1f} s, {gigabytes:.2f} GB ({cpu_seconds:.1f} s of CPU in Python)"
    return Line("A million decisions, after a score and 200 jobs: the whole command", result)
