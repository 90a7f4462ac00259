"""Whether the intervals for gaps in means and medians hold the truth, and how often a finding is false."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

import evenhand
from benchmarks.timing import Line, seconds
from evenhand_warehouse.asking import question_for
from evenhand_warehouse.groups import findings
from evenhand_warehouse.groups.cells import count_cells
from evenhand_warehouse.groups.estimators import estimator_of
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.groups.strength import Strength
from evenhand_warehouse.groups.table import group_table
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.statistics.contrasts import Contrast
from evenhand_warehouse.statistics.families import Family
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run

TRIALS, TRIALS_OF_FINDINGS = 4_000, 400
ROWS = 1_000_000
TARGET = 0.93
MEDIAN_PAY = 40_000
PARETO_INDEX = 2.5
STEP = 1.1  # from one point of the pay scale to the next


class Shape(NamedTuple):
    """How pay is spread. `of_score` turns a standard normal score into pay."""

    words: str
    of_score: Callable[[Floats], Floats]
    has_target: bool = False


@dataclass(frozen=True)
class Design:
    """Two groups, of which the second is the reference.

    Attributes:
        people: Their number in each group.
        ratio: What the first group's pay is multiplied by.
        weights: The standard deviation of the logarithm of a survey weight.
        lean: How far high earners are drawn more often, in standard deviations. Weights make up for that.
        rows: The mean number of rows of a person, who has 80% of the variance of their score.
    """

    people: tuple[int, ...]
    ratio: float = 1 / STEP**2
    weights: float = 0
    lean: float = 0
    rows: float = 1


def _log_normal(deviation: float) -> Callable[[Floats], Floats]:
    return lambda score: MEDIAN_PAY * np.exp(deviation * score)


def _pareto(score: Floats) -> Floats:
    return np.asarray(MEDIAN_PAY * special.ndtr(-score) ** (-1 / PARETO_INDEX))


def _on_a_scale(score: Floats) -> Floats:
    """The median is only just on its point, which is the hardest case."""
    return MEDIAN_PAY * STEP ** np.floor(0.5 * score / np.log(STEP) + 0.02)


SHAPES = {
    "usual": Shape("log pay has an SD of 0.5", _log_normal(0.5), has_target=True),
    "scale": Shape("the same on a scale with steps of 10%", _on_a_scale, has_target=True),
    "skewed": Shape("an SD of 1.0", _log_normal(1)),
    "very_skewed": Shape("an SD of 1.5", _log_normal(1.5)),
    "pareto": Shape(f"a Pareto tail of {PARETO_INDEX}", _pareto),
}
DESIGNS = {
    "20 against 20": Design((20, 20)),
    "20 against 200": Design((20, 200)),
    "20 who are paid 95% more, against 200": Design((20, 200), ratio=STEP**7),
    "100 against 100": Design((100, 100)),
    "20 against 20, weighted": Design((20, 20), weights=0.6),
    "20 against 200, weighted": Design((20, 200), weights=0.6),
    "20 who are paid 95% more, against 200, weighted": Design((20, 200), ratio=STEP**7, weights=0.6),
    "50 against 50, high earners oversampled": Design((50, 50), lean=0.5),
    "50 against 50, high earners undersampled": Design((50, 50), lean=-0.4),
    "20 against 20, three rows each": Design((20, 20), rows=3),
    "20 against 80, three rows each": Design((20, 80), rows=3),
}
WITH_NO_GAP = {
    "Two groups of 20": Design((20, 20), ratio=1),
    "Four groups of 20 to 400": Design((20, 40, 100, 400), ratio=1),
}


def run(scratch: Path) -> Iterator[Line]:
    yield Line("Coverage of gaps: of the mean's difference and ratio, then the median's", "")
    for name, design in DESIGNS.items():
        stored = _stored(scratch, design, trials=TRIALS, amounts=list(SHAPES))
        for model, shape in SHAPES.items():
            shares = coverage(stored, model, design)
            line = Line(f"{name}: {shape.words}", "  ".join(f"{share:.1%}" for share in shares))
            if shape.has_target:
                line = Line(line.work, line.result, f"≥ {TARGET:.0%}", min(shares) >= TARGET)
            yield line
    for name, design in WITH_NO_GAP.items():
        stored = _stored(scratch, design, trials=TRIALS_OF_FINDINGS, amounts=["usual", "very_skewed"])
        for model in ("usual", "very_skewed"):
            share = false_alarms(stored, model)
            yield Line(
                f"{name}, {SHAPES[model].words}: false findings", f"{share:.1%}", "≤ 6%", share <= 0.06
            )
    yield time_of_a_table(scratch)


def generated(design: Design, trials: int, random: np.random.Generator) -> pd.DataFrame:
    """Returns the rows of all the trials, with a column of pay for each shape."""
    team = np.tile(np.repeat(np.arange(len(design.people)), design.people), trials)
    score = random.normal(design.lean, 1, len(team))
    weight = random.lognormal(0, design.weights, len(team)) * np.exp(-design.lean * score)
    who = np.repeat(np.arange(len(team)), 1 + random.poisson(design.rows - 1, len(team)))
    score = score[who]
    if design.rows > 1:
        score = np.sqrt(0.8) * score + np.sqrt(0.2) * random.normal(size=len(who))
    factor = np.where(team[who] == 0, design.ratio, 1)
    pay = {name: np.round(factor * shape.of_score(score), 2) for name, shape in SHAPES.items()}
    return pd.DataFrame(
        {"who": who, "trial": who // sum(design.people), "team": team[who], "w": weight[who], **pay}
    )


def coverage(stored: Run, model: str, design: Design) -> list[float]:
    """Returns how often each interval holds the truth. One pass counts the groups of all the trials."""
    outcomes = outcomes_of(stored, question_for(stored, {"bin": "trial=none", "model": model}))
    grouping = Grouping(stored, outcomes.question)
    partitions = [grouping.of(stored.attribute(name, "by")) for name in ("trial", "team")]
    measures = [outcomes.testable("mean"), outcomes.testable("median")]
    cells = count_cells(outcomes, partitions, measures, max_groups=None)
    groups, references = np.arange(len(cells.sizes)).reshape(-1, 2).T

    shares = []
    for measure, truth in zip(measures, _mean_and_median(SHAPES[model]), strict=True):
        pair = estimator_of(cells, measure).pair(groups, references)
        contrast = Contrast.of(pair, Family(2, all_pairs=False))
        for (_, low, high), gap, rounding in (
            (contrast.difference, truth * (design.ratio - 1), 0.02),  # pay is rounded to the cent
            (contrast.ratio, design.ratio, 1e-6),
        ):
            shares.append(float(np.mean((low <= gap + rounding) & (gap - rounding <= high))))
    return shares


def false_alarms(stored: Run, model: str) -> float:
    """Returns the share of trials in which any finding, on the mean or the median, claims a gap."""
    alarms = 0
    for trial in range(TRIALS_OF_FINDINGS):
        question = question_for(stored, {"by": "team", "model": model, "where": f"trial={trial}"})
        found = findings.find(group_table(outcomes_of(stored, question)))
        alarms += any(finding.strength in (Strength.HEADLINE, Strength.SMALL) for finding in found)
    return alarms / TRIALS_OF_FINDINGS


def time_of_a_table(scratch: Path) -> Line:
    people = (ROWS // 5,) * 5
    runs = [
        _stored(scratch, Design(people, weights=weights), trials=1, amounts=["usual"]) for weights in (0, 0.6)
    ]

    def ask(stored: Run) -> None:
        stored.forget()
        table = group_table(outcomes_of(stored, question_for(stored, {"by": "team"})))
        table.summary()
        findings.find(table)

    plain, weighted = seconds(lambda: ask(runs[0]), lambda: ask(runs[1]))
    return Line(
        f"Means, medians and bands of {ROWS:,} rows", f"{plain:.2f} s (with weights {weighted:.2f} s)"
    )


def _mean_and_median(shape: Shape) -> tuple[float, float]:
    """Returns the true ones, the first by summing over a fine grid of scores."""
    scores, step = np.linspace(-12, 12, 2_400_001, retstep=True)
    density = np.exp(-(scores**2) / 2) / np.sqrt(2 * np.pi)
    return float(shape.of_score(scores) @ density * step), float(shape.of_score(np.zeros(1))[0])


def _stored(scratch: Path, design: Design, *, trials: int, amounts: list[str]) -> Run:
    data = generated(design, trials, np.random.default_rng(0))
    person = ["who"] if design.rows > 1 else []
    weight = ["w"] if design.weights or design.lean else []
    evenhand.open(scratch).amounts(
        "trials",
        data=data[["trial", "team", *person, *weight, *amounts]],
        amount=amounts,
        person="who" if person else None,
        weight="w" if weight else None,
    )
    return Store(scratch).run("trials")
