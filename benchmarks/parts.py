"""How often the intervals of a gap's decomposition hold the truth.

It calls the statistics directly, since an audit for each trial would take ten times as long. So it lacks the
widening that `explain` gives what is left of a rate.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.timing import Line
from evenhand_warehouse.statistics.design import Category, Design, Number
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.oaxaca import Oaxaca
from evenhand_warehouse.why.decomposition import with_limits

TRIALS = 1_500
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
            shares = [split.part([0]), split.part([1]), split.part([0, 1]), split.unexplained()]
            for (name, value), share in zip(truth.items(), shares, strict=True):
                _, low, high = with_limits(share, split.freedom, ALPHA / 2)
                held[name] += low <= value <= high
        result = ", ".join(f"{name} {count / TRIALS:.1%}" for name, count in held.items())
        is_met = min(held.values()) >= TARGET * TRIALS
        yield Line(f"Coverage of parts: {setting.title}", result, f"≥ {TARGET:.0%}", is_met)


def _truth(setting: Setting) -> dict[str, float]:
    scale = OF_A_RATE if setting.decisions else 1
    job = scale * float((JOBS_OF_THE_GROUP - JOBS_OF_THE_REFERENCE) @ JOB_EFFECTS)
    tenure = scale * TENURE_GAP * TENURE_EFFECT
    return {"job": job, "tenure": tenure, "explained": job + tenure, "left": scale * LEFT}


def _split(setting: Setting, random: np.random.Generator) -> Oaxaca:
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
        outcome = (random.random(len(person)) < 0.5 + OF_A_RATE * mean).astype(float)
    elif setting.log:
        outcome = mean + noise
    else:
        outcome = (1.5 + mean) * np.exp(noise - NOISE**2 / 2)
    return Oaxaca.of(
        Design.of([Category(job[person], JOBS), Number(tenure[person])], len(person)),
        outcome,
        in_group=in_group[person],
        weights=random.lognormal(0, 0.7 if setting.weighted else 0, len(person)),
        person=person if setting.rows_each > 1 else None,
    )
