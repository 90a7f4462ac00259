"""Whether the statistics keep their promises: false alarms, coverage, and how many people a finding takes.

Each data set goes through the public API. They are stored in batches, and picked out with a filter.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import evenhand
from benchmarks.timing import Line

TRIALS, GATE_TRIALS, POWER_TRIALS, BATCH = 2_000, 500, 300, 50
SIZES = (25, 40, 75, 130, 330, 400)
POWER_SIZES = (25, 50, 100, 200, 400, 800, 1600, 3200)
POWER_GAPS = ((0.5, 0.3), (0.5, 0.4), (0.5, 0.45), (0.1, 0.05))

Make = Callable[[np.random.Generator], pd.DataFrame]
Judge = Callable[[evenhand.Audit, str], dict[str, float]]


def run(scratch: Path) -> Iterator[Line]:
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:

        def simulate(make: Make, judge: Judge, trials: int, **options: Any) -> "pd.Series[float]":
            batches = pool.map(partial(_batch, make, judge, options), range(trials // BATCH))
            return pd.DataFrame([verdict for batch in batches for verdict in batch]).mean()

        cases = {"a rate of 30%": (0.3, None), "a rate of 3%": (0.03, None), "30%, weighted": (0.3, "w")}
        for name, (rate, weight) in cases.items():
            shares = simulate(partial(_unbiased, rate), partial(_judge_equal, rate), TRIALS, weight=weight)
            yield from _lines(f"Equal groups, {name}", shares)
        yield from _lines(
            "Equal groups, skewed amounts", simulate(_amounts, _judge_alarms, TRIALS, task="regression")
        )
        shares = simulate(_drawn_by_outcome, _judge_scan, TRIALS, weight="w")
        yield from _lines("Equal groups, weights that follow the outcome", shares)
        yield from _lines("Rates from 20% to 50%", simulate(_unequal, _judge_unequal, TRIALS))
        for name, measure, task in (
            ("rates", "selection_rate", "classification"),
            ("skewed amounts", "mean_prediction", "regression"),
        ):
            make, judge = partial(_two_like_models, task), partial(_judge_gate, measure)
            shares = simulate(make, judge, GATE_TRIALS, prediction=["live", "y"], task=task)
            yield from _lines(f"Two models that are alike, {name}", shares)
        for high, low in POWER_GAPS:
            found = (
                size
                for size in POWER_SIZES
                if simulate(partial(_two_groups, size, high, low), _judge_power, POWER_TRIALS)["found"] >= 0.8
            )
            yield Line(
                f"People in each of two groups to find {low:.0%} against {high:.0%}, 4 times in 5",
                f"{next(found, 'more')}",
            )


def _lines(case: str, shares: "pd.Series[float]") -> Iterator[Line]:
    for name, share in shares.items():
        alarm = "alarm" in str(name)
        yield Line(
            f"{case}: {name}",
            f"{share:.1%}",
            "≤ 6%" if alarm else "≥ 94%",
            share <= 0.06 if alarm else share >= 0.94,
        )


def _batch(make: Make, judge: Judge, options: dict[str, Any], seed: int) -> list[dict[str, float]]:
    random = np.random.default_rng(seed)
    data = pd.concat([make(random).assign(trial=trial) for trial in range(BATCH)], ignore_index=True)
    with TemporaryDirectory() as folder:
        audit = evenhand.open(folder).classify("trials", data=data, **({"prediction": "y"} | options))
        return [judge(audit, f"trial={trial}") for trial in range(BATCH)]


def _people(random: np.random.Generator) -> pd.DataFrame:
    team = np.repeat(np.arange(len(SIZES)), SIZES)
    others = {
        name: random.integers(values, size=len(team)) for name, values in (("a", 2), ("b", 3), ("c", 5))
    }
    return pd.DataFrame({"team": team, **others})


def _unbiased(rate: float, random: np.random.Generator) -> pd.DataFrame:
    people = _people(random)
    return people.assign(y=random.random(len(people)) < rate, w=random.lognormal(0, 0.6, len(people)))


def _drawn_by_outcome(random: np.random.Generator) -> pd.DataFrame:
    people = _unbiased(0.1, random)
    return people.assign(w=np.where(people["y"], 8.0, 1.0))


def _amounts(random: np.random.Generator) -> pd.DataFrame:
    people = _people(random)
    return people.assign(y=random.lognormal(0, 1, len(people)))


RATES = np.linspace(0.2, 0.5, len(SIZES))


def _unequal(random: np.random.Generator) -> pd.DataFrame:
    people = _people(random)
    return people.assign(y=random.random(len(people)) < RATES[people["team"]])


def _two_groups(size: int, high: float, low: float, random: np.random.Generator) -> pd.DataFrame:
    return pd.DataFrame(
        {"team": np.repeat([0, 1], size), "y": random.random(2 * size) < np.repeat([high, low], size)}
    )


def _two_like_models(task: str, random: np.random.Generator) -> pd.DataFrame:
    people = _people(random)
    merit = random.normal(size=len(people))
    scores = {name: merit + random.normal(0, 0.5, len(people)) for name in ("live", "y")}
    return people.assign(
        **{name: np.exp(x) if task == "regression" else x > 0.5 for name, x in scores.items()}
    )


def _judge_gate(measure: str, audit: evenhand.Audit, where: str) -> dict[str, float]:
    check = audit.check(over="team,a,b", model="y", base="live", require=f"{measure}>=@base", where=where)
    return {"false alarms, check --over": not check}


def _judge_scan(audit: evenhand.Audit, where: str) -> dict[str, float]:
    scan = audit.scan(over="team,a,b,c", where=where, limit=1, sensitive="a")
    return {"false alarms, scan": any(row["significant"] for row in scan)}


def _judge_alarms(audit: evenhand.Audit, where: str) -> dict[str, float]:
    groups = audit.groups("team", within="b", where=where)
    return {
        "false alarms, groups": any(row["p_adjusted"] < 0.05 for row in groups),
        "false alarms, within": any(row["within_p_adjusted"] < 0.05 for row in groups),
    } | _judge_scan(audit, where)


def _coverage(audit: evenhand.Audit, where: str, rates: Any) -> dict[str, float]:
    groups = audit.groups("team", where=where)
    table = groups.to_pandas()

    def held(figures: Any, name: str, truth: Any) -> Any:
        return (figures[f"{name}_low"] <= truth) & (truth <= figures[f"{name}_high"])

    return {
        "coverage of a rate": held(table, "selection_rate", rates).mean(),
        "coverage of all ratios at once": held(table, "impact_ratio", rates / rates.max()).all(),
        "coverage of the gap": held(groups.summary, "demographic_parity_difference", np.ptp(rates)),
    }


def _judge_equal(rate: float, audit: evenhand.Audit, where: str) -> dict[str, float]:
    return _judge_alarms(audit, where) | _coverage(audit, where, np.full(len(SIZES), rate))


def _judge_unequal(audit: evenhand.Audit, where: str) -> dict[str, float]:
    return _coverage(audit, where, RATES)


def _judge_power(audit: evenhand.Audit, where: str) -> dict[str, float]:
    return {"found": "unlikely to be chance" in audit.groups("team", where=where).findings[0]}
