"""How often the intervals of a gap's decomposition hold the truth."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.timing import Line
from evenhand_pipeline.kinds.amounts.audit import draft_amounts
from evenhand_pipeline.kinds.amounts.request import AmountsRequest
from evenhand_pipeline.kinds.classification.audit import draft_classification
from evenhand_pipeline.kinds.classification.request import ClassifyRequest
from evenhand_warehouse.asking import question_for
from evenhand_warehouse.groups.table import group_table
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.store.preview import Preview
from evenhand_warehouse.why.decomposition import Split, decompose
from evenhand_warehouse.why.gap import Gap

TRIALS = 400
TARGET = 0.93
JOBS = 8
JOB_EFFECTS = np.linspace(-0.4, 0.4, JOBS)
JOBS_OF_THE_REFERENCE = np.linspace(1, 2, JOBS) / np.linspace(1, 2, JOBS).sum()
JOBS_OF_THE_GROUP = JOBS_OF_THE_REFERENCE[::-1]
TENURE_GAP, TENURE_EFFECT = -0.4, 0.15  # in standard deviations, and for each
LEFT = -0.05
NOISE = 0.4  # with the controls, log pay has a standard deviation of 0.5
OF_A_RATE = 0.5  # what each of those effects comes to in a probability


class Setting(NamedTuple):
    title: str
    people: int = 300
    share: float = 0.5  # who are in the group
    log: bool = True
    weighted: bool = False
    rows_each: int = 1
    decisions: bool = False


SETTINGS = (
    Setting("log pay, 300 people"),
    Setting("log pay, 30 against 270", share=0.1),
    Setting("skewed pay without logs", log=False),
    Setting("log pay with weights", weighted=True),
    Setting("log pay, 150 people of 3 rows", people=150, rows_each=3),
    Setting("decisions, 600 people", people=600, decisions=True),
)


def run(scratch: Path) -> Iterator[Line]:
    for setting in SETTINGS:
        truth = _truth(setting)
        held = dict.fromkeys(truth, 0)
        for trial in range(TRIALS):
            split = _split(setting, np.random.default_rng(trial))
            figures = {part.names[0]: part.figure for part in split.parts}
            figures |= {"explained": split.explained, "left": split.unexplained}
            for name, value in truth.items():
                held[name] += figures[name].low <= value <= figures[name].high
        result = ", ".join(f"{name} {count / TRIALS:.1%}" for name, count in held.items())
        is_met = min(held.values()) >= TARGET * TRIALS
        yield Line(f"Coverage of parts: {setting.title}", result, f"≥ {TARGET:.0%}", is_met)


def _truth(setting: Setting) -> dict[str, float]:
    scale = OF_A_RATE if setting.decisions else 1
    job = scale * float((JOBS_OF_THE_GROUP - JOBS_OF_THE_REFERENCE) @ JOB_EFFECTS)
    tenure = scale * TENURE_GAP * TENURE_EFFECT
    return {"job": job, "tenure": tenure, "explained": job + tenure, "left": scale * LEFT}


def _table(setting: Setting, random: np.random.Generator) -> pd.DataFrame:
    """The outcome's mean is linear in the controls, on the scale that is fitted, so the truth is known."""
    people = setting.people
    in_group = np.arange(people) < setting.share * people
    job = np.where(
        in_group,
        random.choice(JOBS, people, p=JOBS_OF_THE_GROUP),
        random.choice(JOBS, people, p=JOBS_OF_THE_REFERENCE),
    )
    tenure = random.uniform(-(3**0.5), 3**0.5, people) + TENURE_GAP * in_group
    person = np.repeat(np.arange(people), setting.rows_each)
    mean = (JOB_EFFECTS[job] + TENURE_EFFECT * tenure + LEFT * in_group)[person]
    noise = NOISE * (0.8 * random.normal(size=people)[person] + 0.6 * random.normal(size=len(person)))
    if setting.decisions:
        outcome = random.random(len(person)) < 0.5 + OF_A_RATE * mean
    elif setting.log:
        outcome = np.exp(mean + noise)
    else:
        outcome = (1.5 + mean) * np.exp(noise - NOISE**2 / 2)
    columns = {"team": np.where(in_group, "b", "a"), "job": job.astype(str), "tenure": tenure}
    table = pd.DataFrame({name: values[person] for name, values in columns.items()}).assign(outcome=outcome)
    if setting.weighted:
        table["weight"] = random.lognormal(0, 0.7, len(person))
    if setting.rows_each > 1:
        table["employee"] = person
    return table


def _split(setting: Setting, random: np.random.Generator) -> Split:
    table = _table(setting, random)
    if setting.decisions:
        draft = draft_classification(ClassifyRequest.of({"data": table, "prediction": "outcome"}))
    else:
        given = {
            "data": table,
            "amount": "outcome",
            "weight": "weight" if setting.weighted else None,
            "person": "employee" if setting.rows_each > 1 else None,
        }
        draft = draft_amounts(AmountsRequest.of(given))
    asked = {"by": "team", "reference": "team=a", "controls": "job,tenure", "categorical": "job"}
    with Preview(draft) as preview:
        question = question_for(preview, asked | {"log": setting.log and not setting.decisions})
        gap = Gap.of(group_table(outcomes_of(preview, question)))
        assert gap
        return decompose(gap)
