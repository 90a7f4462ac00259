"""Whether tests of decisions keep their promises when people recur, and what going by people costs."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy import special

import evenhand
from benchmarks.timing import Line, seconds
from benchmarks.trials import workers

BATCH = 50
TRIALS = 400
TRIALS_BY_ROWS = 10  # of each batch: those false alarms are too many to need more
ROWS, PEOPLE = 1_000_000, 300_000


@dataclass(frozen=True)
class Design:
    """How data sets are made. A row's merit is normal, and it is selected if that is high enough.

    Attributes:
        people: Their number in each group.
        rows: The mean number of rows of a person in each group.
        skew: The standard deviation of the logarithm of that number.
        likeness: The share of the variance of merit that is the person's own.
        rate: About the share that is selected, or None to audit the merit itself as an amount.
        stratum_size: The mean number of rows in a requisition, if groups are compared within those.
        weighted: Whether each person has a survey weight.
        penalty: What is taken from the merit of the first group.
    """

    people: tuple[int, ...] = (40, 160)
    rows: tuple[float, ...] = (5, 5)
    skew: float = 1
    likeness: float = 0.6
    rate: float | None = 0.3
    stratum_size: int = 0
    weighted: bool = False
    penalty: float = 0


USUAL = Design()
UNBIASED = {
    "Fifty copies of each of 40 people": Design(people=(20, 20), rows=(50, 50), skew=0, likeness=1),
    "Skewed numbers of rows, in four groups": Design(people=(20, 40, 80, 160), rows=(5, 5, 5, 5)),
    "Ten people in each group": Design(people=(10, 10), rows=(10, 10), skew=0.5),
    "A rate of 3%": Design(people=(20, 400), rows=(20, 5), skew=0.5, rate=0.03),
    "A small group recurs ten times as often": Design(people=(20, 300), rows=(20, 2), skew=0.5),
    "Survey weights": replace(USUAL, weighted=True),
    "Amounts": replace(USUAL, rate=None),
    "Within requisitions of five": replace(USUAL, stratum_size=5),
}
BIASED = {
    "People differ, and a group is marked down": Design(people=(150, 150), penalty=0.4),
    "Only rows differ, and a group is marked down": Design(people=(150, 150), likeness=0, penalty=0.2),
}


def run(scratch: Path) -> Iterator[Line]:
    with workers() as pool:
        for name, design in (UNBIASED | BIASED).items():
            batches = pool.map(partial(judge_a_batch, design), range(TRIALS // BATCH))
            shares = pd.concat(batches).astype(float).mean()
            by_rows = f"without --person {shares['by rows']:.0%}"
            if design.penalty:
                yield Line(f"{name}: found", f"{shares['by people']:.0%} ({by_rows})")
            else:
                result = f"{shares['by people']:.1%} ({by_rows})"
                yield Line(f"{name}: false alarms", result, "≤ 6%", shares["by people"] <= 0.06)
    yield time_of_a_table(scratch)


def generated(design: Design, random: np.random.Generator) -> pd.DataFrame:
    group = np.repeat(np.arange(len(design.people)), design.people)
    factor = random.lognormal(-(design.skew**2) / 2, design.skew, len(group))
    rows = np.maximum(np.rint(np.array(design.rows)[group] * factor), 1).astype(int)
    who = np.repeat(np.arange(len(group)), rows)
    merit = np.sqrt(design.likeness) * random.normal(size=len(group))[who]
    merit += np.sqrt(1 - design.likeness) * random.normal(size=len(who)) - design.penalty * (group[who] == 0)
    data = pd.DataFrame({"who": who, "team": np.char.add("t", group[who].astype(str))})
    if design.stratum_size:
        strata = len(who) // design.stratum_size
        stratum = random.integers(strata, size=len(who))
        merit += random.normal(0, 0.5, strata)[stratum]
        data["requisition"] = np.char.add("r", stratum.astype(str))
    if design.weighted:
        data["w"] = random.lognormal(0, 0.6, len(group))[who]
    data["y"] = merit if design.rate is None else merit > special.ndtri(1 - design.rate)
    return data


def judge_a_batch(design: Design, seed: int) -> pd.DataFrame:
    """Returns whether each data set has a significant gap, by people and by rows."""
    logging.getLogger("evenhand").setLevel(logging.ERROR)
    random = np.random.default_rng(seed)
    data = pd.concat([generated(design, random).assign(trial=n) for n in range(BATCH)], ignore_index=True)
    data["who"] += data["trial"] * sum(design.people)
    build = partial(_audit, data=data, design=design)
    with TemporaryDirectory() as folder:
        by_people = build(Path(folder, "people"), person="who")
        by_rows = build(Path(folder, "rows"), person=None)
        verdicts = {
            "by people": pd.Series([_finds_a_gap(by_people, design, n) for n in range(BATCH)]),
            "by rows": pd.Series([_finds_a_gap(by_rows, design, n) for n in range(TRIALS_BY_ROWS)]),
        }
    return pd.DataFrame(verdicts)


def time_of_a_table(scratch: Path) -> Line:
    random = np.random.default_rng(0)
    who = random.permutation(np.r_[np.arange(PEOPLE), random.integers(PEOPLE, size=ROWS - PEOPLE)])
    data = pd.DataFrame(
        {"who": who, "team": np.array(list("abcde"))[who % 5], "y": random.random(ROWS) < 0.3}
    )
    for name, person in (("people", "who"), ("rows", None)):
        _audit(scratch / name, data=data, design=USUAL, person=person)

    def table(name: str) -> object:
        # Opened anew, so that no answer is remembered.
        return evenhand.open(scratch / name)["trials"].groups("team").findings

    by_people, by_rows = seconds(partial(table, "people"), partial(table, "rows"))
    result = f"{by_people:.2f} s (without --person {by_rows:.2f} s)"
    return Line(f"A table of {ROWS:,} rows of {PEOPLE:,} people", result)


def _audit(folder: Path, *, data: pd.DataFrame, design: Design, person: str | None) -> evenhand.Audit:
    return evenhand.open(folder).classify(
        "trials",
        data=data,
        prediction="y",
        person=person,
        weight="w" if design.weighted else None,
        task="regression" if design.rate is None else "classification",
    )


def _finds_a_gap(audit: evenhand.Audit, design: Design, trial: int) -> bool:
    where = f"trial={trial}"
    if design.stratum_size:
        rows = audit.groups("team", where=where, within="requisition")
        p_values = [row["adjusted_ratio_p_value"] for row in rows]
        return any(p_value is not None and p_value < 0.05 for p_value in p_values)
    return any(row["significant"] for row in audit.groups("team", where=where, min_size=10))
