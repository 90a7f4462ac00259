"""Gaps in generated pay after controls: whether their intervals cover, and their time and memory."""

import resource
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

import evenhand
from benchmarks.timing import ROUNDS, Line, command, ratio, within
from evenhand_warehouse.asking import question_for
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.controls import means
from evenhand_warehouse.groups.controls.sample import sample_of
from evenhand_warehouse.groups.reference import named_reference
from evenhand_warehouse.groups.table import asked_cells
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.store.folder import Store

TRIALS, TRIALS_OF_SKEWED = 1_500, 600
MIN_COVERAGE = 0.93
ROWS = 1_000_000
TITLES, MANY_TITLES = 200, 2_000
MIN_SPEED_UP = 10
MAX_GROWTH = 1.25
GAP = -0.1  # in log pay, for women
CONTROLS = "title,tenure,tenure^2"
ASKED = {"by": "sex", "reference": "sex=M", "controls": CONTROLS}


@dataclass(frozen=True)
class Payroll:
    """How data sets are made. Women are more often in the titles that pay less.

    Attributes:
        deviation: That of log pay. Title and tenure make two fifths of its variance.
        weighted: Whether each person has a survey weight.
        rows: The mean number of a person's rows, which share three quarters of their luck.
    """

    women: int
    men: int
    titles: int = 8
    deviation: float = 0.5
    weighted: bool = False
    rows: int = 1


USUAL = Payroll(women=100, men=100)
SMALL = Payroll(women=20, men=200)
PAYROLLS = {
    "100 women and 100 men": USUAL,
    "20 women and 200 men": SMALL,
    "20 and 20": Payroll(women=20, men=20),
    "100 and 100 in 60 titles": replace(USUAL, titles=60),
    "40 and 160, with weights": Payroll(women=40, men=160, weighted=True),
    "30 and 90, who recur": Payroll(women=30, men=90, rows=3),
    "100 and 100, deviation 1": replace(USUAL, deviation=1),
    "20 and 200, deviation 1": replace(SMALL, deviation=1),
    "100 and 100, deviation 1.5": replace(USUAL, deviation=1.5),
}


class Timed(NamedTuple):
    seconds: float
    of_cpu: float


def run(scratch: Path) -> Iterator[Line]:
    yield from coverage(scratch)
    yield from memory(scratch)
    yield from speed(scratch)


def generated(payroll: Payroll, trials: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    is_woman = np.tile(np.arange(payroll.women + payroll.men) < payroll.women, trials)
    people = len(is_woman)
    rank = random.random(people) ** np.where(is_woman, 1.3, 1)
    title = (rank * payroll.titles).astype(int)
    tenure = random.uniform(0, 30, people)
    who = np.repeat(np.arange(people), 1 + random.poisson(payroll.rows - 1, people))

    by_title = np.sqrt(12 * 0.3) * title / payroll.titles
    by_tenure = np.sqrt(0.1) * (tenure - tenure**2 / 60) / 4.47  # that is its standard deviation
    luck = np.sqrt(0.45) * random.normal(size=people)[who] + np.sqrt(0.15) * random.normal(size=len(who))
    log_pay = 10 + payroll.deviation * ((by_title + by_tenure)[who] + luck) + GAP * is_woman[who]
    weights = random.lognormal(0, 0.6, people) if payroll.weighted else np.ones(people)
    return pd.DataFrame(
        {
            "trial": who // (payroll.women + payroll.men),
            "who": who,
            "sex": np.where(is_woman, "F", "M")[who],
            "title": np.char.add("t", title.astype(str))[who],
            "tenure": tenure[who],
            "weight": weights[who],
            "pay": np.exp(log_pay),
        }
    )


def coverage(scratch: Path) -> Iterator[Line]:
    yield Line("Coverage of the 95% intervals after controls: the ratio's, and the difference's", "")
    for name, payroll in PAYROLLS.items():
        has_a_target = payroll.deviation == USUAL.deviation
        data = generated(payroll, TRIALS if has_a_target else TRIALS_OF_SKEWED)
        evenhand.open(scratch).amounts(
            "trials",
            data=data[["sex", "title", "tenure", "pay", "weight", *(["who"] if payroll.rows > 1 else [])]],
            amount="pay",
            weight="weight",
            person="who" if payroll.rows > 1 else None,
        )
        for log in (True, False):
            covered = _covered(scratch, data, log=log)
            work = f"  {name}, {'with' if log else 'without'} --log"
            result = "{:.1%} and {:.1%}".format(*covered)
            if has_a_target:
                yield Line(work, result, f"≥ {MIN_COVERAGE:.0%}", min(covered) >= MIN_COVERAGE)
            else:
                yield Line(work, result)


def _truth(data: pd.DataFrame, *, log: bool) -> tuple[float, float]:
    """Returns the ratio and the difference in all the data sets together, by a plain dense fit."""
    is_woman = (data["sex"] == "F").to_numpy()
    mean = data["pay"][is_woman].mean()
    if log:
        return np.exp(GAP), mean * (1 - np.exp(-GAP))
    columns = np.column_stack([is_woman, data["tenure"], data["tenure"] ** 2, pd.get_dummies(data["title"])])
    columns = columns.astype(float)
    term = np.linalg.solve(columns.T @ columns, columns.T @ data["pay"].to_numpy())[0]
    return mean / (mean - term), term


def _covered(scratch: Path, data: pd.DataFrame, *, log: bool) -> tuple[float, float]:
    """Reads all the data sets in one pass and fits each, which is far quicker than a table for each."""
    stored = Store(scratch).run("trials")
    outcomes = outcomes_of(stored, question_for(stored, ASKED | {"log": log}))
    cells = asked_cells(outcomes)
    compared = Compared.of(
        cells, outcomes.tested, min_size=1, named=named_reference(cells, outcomes.question)
    )
    everyone = sample_of(outcomes, cells, outcomes.tested)
    truths = _truth(data, log=log)

    hits = []
    for rows in data.groupby("trial").indices.values():
        sample = everyone.only(rows)
        if sample.person is not None:
            sample = replace(sample, person=sample.person - sample.person.min())
        pair = means.adjust(sample, compared).pair
        estimates = pair.ratio(compared.family.tail), pair.difference(compared.family.tail)
        hits.append(
            [low[0] <= truth <= high[0] for (_, low, high), truth in zip(estimates, truths, strict=True)]
        )
    of_ratio, of_difference = np.mean(hits, axis=0)
    return of_ratio, of_difference


def _store_a_large_one(scratch: Path, titles: int, rows: int) -> pd.DataFrame:
    data = generated(Payroll(women=rows // 2, men=rows // 2, titles=titles), trials=1)
    data = data[["sex", "title", "tenure", "pay"]]
    evenhand.open(scratch).amounts("large", data=data, amount="pay")
    return data


def memory(scratch: Path, rows: int = ROWS) -> Iterator[Line]:
    asked = ["groups", "large", "--by", "sex", "--reference", "sex=M", "--warehouse", scratch]
    peaks = []
    for titles in (TITLES, MANY_TITLES):
        _store_a_large_one(scratch, titles, rows)
        _, plain = command(*asked)
        seconds, peak = command(*asked, "--controls", CONTROLS, "--log")
        peaks.append(peak)
        result = f"{peak:.2f} GB in {seconds:.1f} s (without controls {plain:.2f} GB)"
        yield Line(f"The whole command on {rows:,} rows with {titles:,} titles", result)
    growth = peaks[1] / peaks[0]
    yield Line(
        "  memory with ten times the titles", f"{growth:.2f}×", f"≤ {MAX_GROWTH}×", growth <= MAX_GROWTH
    )


def speed(scratch: Path, rows: int = ROWS) -> Iterator[Line]:
    """statsmodels takes a minute or more and about 10 GB, so it runs once, and last."""
    from statsmodels.formula.api import ols

    data = _store_a_large_one(scratch, TITLES, rows)
    audit = evenhand.open(scratch)["large"]
    found = {}

    def our_table() -> None:
        audit._run.forget()  # or a later round would be answered from memory
        found["table"] = audit.groups(**ASKED, log=True)
        str(found["table"])

    def their_matrix() -> None:
        found["model"] = ols("np.log(pay) ~ I(1.0 * (sex == 'F')) + title + tenure + I(tenure**2)", data)

    def their_fit() -> None:
        found["fit"] = found["model"].fit(cov_type="HC3", use_t=True)

    ours = Timed(*np.median([_timed(our_table) for _ in range(ROUNDS + 1)][1:], axis=0))
    matrix, fit = _timed(their_matrix), _timed(their_fit)
    work = f"The group table of {rows:,} rows with {TITLES} titles, after controls"
    yield ratio(work, ours.seconds, "statsmodels", matrix.seconds + fit.seconds, MIN_SPEED_UP)
    yield ratio("  against its fit alone, given the matrix", ours.seconds, "statsmodels", fit.seconds)
    yield ratio("  the same in CPU time", ours.of_cpu, "statsmodels", fit.of_cpu)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    yield Line("  peak memory with statsmodels", f"{peak / 1e9:.1f} GB")

    [term] = [name for name in found["fit"].params.index if "sex" in name]
    theirs = np.exp([found["fit"].params[term], *found["fit"].conf_int().loc[term]])
    figures = [found["table"][0][f"adjusted_ratio{end}"] for end in ("", "_low", "_high")]
    yield within("the ratio and its limits, against statsmodels", np.abs(figures - theirs).max(), 1e-6)


def _timed(work: Callable[[], None]) -> Timed:
    start, start_of_cpu = time.perf_counter(), time.process_time()
    work()
    return Timed(time.perf_counter() - start, time.process_time() - start_of_cpu)
