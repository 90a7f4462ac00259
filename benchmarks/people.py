"""Whether tests of decisions keep their promises when people recur, and what going by people costs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import special

import evenhand
from benchmarks.timing import Line, seconds
from evenhand_warehouse.asking import question_for
from evenhand_warehouse.groups.cells import count_cells
from evenhand_warehouse.groups.estimators import estimator_of
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.groups.table import GroupTable, group_table
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.statistics.contrasts import Contrast
from evenhand_warehouse.statistics.families import Family
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run

TRIALS, TRIALS_WITHIN = 1_000, 250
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
    for name, design in (UNBIASED | BIASED).items():
        random = np.random.default_rng(0)
        trials = TRIALS_WITHIN if design.stratum_size else TRIALS
        data = pd.concat(
            [generated(design, random).assign(trial=n) for n in range(trials)], ignore_index=True
        )
        data["who"] += data["trial"] * sum(design.people)
        share_with_a_gap = _within_strata if design.stratum_size else _all_at_once
        by_people, by_rows = (
            share_with_a_gap(_stored(scratch, data=data, design=design, person=person), trials)
            for person in ("who", None)
        )
        result = f"{by_people:.1%} (without --person {by_rows:.0%})"
        if design.penalty:
            yield Line(f"{name}: found", result)
        else:
            yield Line(f"{name}: false alarms", result, "≤ 6%", by_people <= 0.06)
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


def time_of_a_table(scratch: Path) -> Line:
    random = np.random.default_rng(0)
    who = random.permutation(np.r_[np.arange(PEOPLE), random.integers(PEOPLE, size=ROWS - PEOPLE)])
    data = pd.DataFrame(
        {"who": who, "team": np.array(list("abcde"))[who % 5], "y": random.random(ROWS) < 0.3}
    )
    runs = [_stored(scratch, data=data, design=USUAL, person=person) for person in ("who", None)]

    def table(stored: Run) -> GroupTable:
        stored.forget()
        return group_table(outcomes_of(stored, question_for(stored, {"by": "team"})))

    by_people, by_rows = seconds(*(partial(table, stored) for stored in runs))
    result = f"{by_people:.2f} s (without --person {by_rows:.2f} s)"
    return Line(f"A table of {ROWS:,} rows of {PEOPLE:,} people", result)


def _stored(scratch: Path, *, data: pd.DataFrame, design: Design, person: str | None) -> Run:
    evenhand.open(scratch).classify(
        "trials",
        data=data if person else data.drop(columns="who"),
        prediction="y",
        person=person,
        weight="w" if design.weighted else None,
        task="regression" if design.rate is None else "classification",
    )
    return Store(scratch).run("trials")


def _all_at_once(stored: Run, trials: int) -> float:
    """Returns the share of data sets in which a group differs from the last, as a named reference.

    One pass counts the groups of all the data sets, which is a hundred times quicker than a table for each.
    """
    outcomes = outcomes_of(stored, question_for(stored, {"bin": "trial=none"}))
    grouping = Grouping(stored, outcomes.question)
    partitions = [grouping.of(stored.attribute(name, "by")) for name in ("trial", "team")]
    cells = count_cells(outcomes, partitions, [outcomes.tested], max_groups=None)
    rows = np.arange(len(cells.sizes)).reshape(trials, -1)
    groups = rows.shape[1]
    pair = estimator_of(cells, outcomes.tested).pair(rows[:, :-1].ravel(), np.repeat(rows[:, -1], groups - 1))
    significant = Contrast.of(pair, Family(groups, all_pairs=False)).significant
    return float(significant.reshape(trials, -1).any(axis=1).mean())


def _within_strata(stored: Run, trials: int) -> float:
    """Returns the share of data sets whose table has a gap within requisitions."""
    found = 0
    for trial in range(trials):
        question = question_for(stored, {"by": "team", "within": "requisition", "where": f"trial={trial}"})
        alike = group_table(outcomes_of(stored, question)).like_with_like
        assert alike
        found += int(alike.compared.contrast.significant.any())
    return found / trials
