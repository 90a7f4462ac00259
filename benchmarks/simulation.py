"""Whether the statistics keep their promises: how often they raise a false alarm, and hold the truth."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import evenhand
from benchmarks.timing import Line
from benchmarks.trials import Judge, Make, claims_a_gap, simulate, workers

TRIALS, GATE_TRIALS = 2_000, 500
SIZES = (25, 40, 75, 130, 330, 400)
VERY_UNEQUAL_SIZES = (20, 30, 4000)
RATES = np.linspace(0.2, 0.5, len(SIZES))
MEANS = np.linspace(0.7, 1.2, len(SIZES))
TINY_STRATA = 300
AMOUNTS = {"task": "regression"}

Coverage = Callable[[evenhand.Groups], dict[str, float]]


class Case(NamedTuple):
    name: str
    make: Make
    judge: Judge
    options: dict[str, Any]
    trials: int = TRIALS


def run(scratch: Path) -> Iterator[Line]:
    with workers() as pool:
        for case in _cases():
            shares = simulate(pool, case.make, case.judge, trials=case.trials, **case.options)
            for name, share in shares.items():
                if "alarm" in name:
                    yield Line(f"{case.name}: {name}", f"{share:.1%}", "≤ 6%", share <= 0.06)
                else:
                    yield Line(f"{case.name}: {name}", f"{share:.1%}", "≥ 94%", share >= 0.94)


def _cases() -> Iterator[Case]:
    for name, rate, sizes, options in (
        ("Equal rates of 30%", 0.3, SIZES, {}),
        ("Equal rates of 3%", 0.03, SIZES, {}),
        ("Equal rates of 0.5%", 0.005, SIZES, {}),
        ("Equal rates of 30%, weighted", 0.3, SIZES, {"weight": "w"}),
        ("Equal rates of 30%, with error rates tried too", 0.3, SIZES, {"label": "truth"}),
        ("Very unequal groups, rates of 30%", 0.3, VERY_UNEQUAL_SIZES, {}),
        ("Very unequal groups, rates of 1%", 0.01, VERY_UNEQUAL_SIZES, {}),
    ):
        coverage = partial(_coverage_of_rates, np.full(len(sizes), rate))
        yield Case(name, partial(_equal_rates, rate, sizes), partial(_judge_equal_groups, coverage), options)
    for name, sizes in (
        ("Equal skewed amounts", SIZES),
        ("Very unequal groups, skewed amounts", VERY_UNEQUAL_SIZES),
    ):
        means = np.ones(len(sizes))
        coverage = partial(_coverage_of_means, means)
        yield Case(name, partial(_amounts, sizes, means), partial(_judge_equal_groups, coverage), AMOUNTS)
    yield Case("Tiny strata, rates around 30%", partial(_tiny_strata, 0.3), _judge_strata, {})
    yield Case("Tiny strata, rates around 2%", partial(_tiny_strata, 0.02), _judge_strata, {})
    yield Case("Tiny strata, skewed amounts", _amounts_in_tiny_strata, _judge_strata, AMOUNTS)
    yield Case("Weights that follow the outcome", _drawn_by_outcome, _judge_scan, {"weight": "w"})
    judge = partial(_judge_unequal_groups, partial(_coverage_of_rates, RATES))
    yield Case("Rates from 20% to 50%", _unequal_rates, judge, {})
    judge = partial(_judge_unequal_groups, partial(_coverage_of_means, MEANS))
    yield Case("Skewed amounts that differ", partial(_amounts, SIZES, MEANS), judge, AMOUNTS)
    for name, measure, task in (
        ("rates", "selection_rate", "classification"),
        ("skewed amounts", "mean_prediction", "regression"),
    ):
        make, judge = partial(_two_like_models, task), partial(_judge_gate, measure)
        options = {"prediction": ["live", "y"], "task": task}
        yield Case(f"Two models that are alike, {name}", make, judge, options, GATE_TRIALS)


def _people(random: np.random.Generator, sizes: tuple[int, ...] = SIZES) -> pd.DataFrame:
    team = np.repeat(np.arange(len(sizes)), sizes)
    others = {
        name: random.integers(values, size=len(team)) for name, values in (("a", 2), ("b", 3), ("c", 5))
    }
    return pd.DataFrame({"team": team, **others})


def _equal_rates(rate: float, sizes: tuple[int, ...], random: np.random.Generator) -> pd.DataFrame:
    people = _people(random, sizes)
    decisions = random.random(len(people)) < rate
    truth = decisions ^ (random.random(len(people)) < 0.25)
    return people.assign(y=decisions, truth=truth, w=random.lognormal(0, 0.6, len(people)))


def _drawn_by_outcome(random: np.random.Generator) -> pd.DataFrame:
    people = _equal_rates(0.1, SIZES, random)
    return people.assign(w=np.where(people["y"], 8.0, 1.0))


def _unequal_rates(random: np.random.Generator) -> pd.DataFrame:
    people = _people(random)
    return people.assign(y=random.random(len(people)) < RATES[people["team"]])


def _amounts(sizes: tuple[int, ...], means: np.ndarray, random: np.random.Generator) -> pd.DataFrame:
    people = _people(random, sizes)
    return people.assign(y=means[people["team"]] * random.lognormal(-0.5, 1, len(people)))


def _in_tiny_strata(random: np.random.Generator) -> tuple[pd.DataFrame, np.ndarray]:
    """People in strata of about three, and how good each one's stratum is, from 0 to 2.

    The smaller teams are in worse strata, so only a comparison of like with like finds them treated alike.
    """
    people = _people(random)
    lean = 0.6 + 0.1 * people["team"].to_numpy()
    stratum = (TINY_STRATA * random.random(len(people)) ** (1 / lean)).astype(int)
    return people.assign(b=stratum), 2 * (stratum + 0.5) / TINY_STRATA


def _tiny_strata(rate: float, random: np.random.Generator) -> pd.DataFrame:
    people, quality = _in_tiny_strata(random)
    return people.assign(y=random.random(len(people)) < rate * quality)


def _amounts_in_tiny_strata(random: np.random.Generator) -> pd.DataFrame:
    people, quality = _in_tiny_strata(random)
    return people.assign(y=quality * random.lognormal(0, 1, len(people)))


def _two_like_models(task: str, random: np.random.Generator) -> pd.DataFrame:
    people = _people(random)
    merit = random.normal(size=len(people))
    for model in ("live", "y"):
        score = merit + random.normal(0, 0.5, len(people))
        people[model] = np.exp(score) if task == "regression" else score > 0.5
    return people


def _judge_gate(measure: str, audit: evenhand.Audit, where: str) -> dict[str, float]:
    check = audit.check(over="team,a,b", model="y", base="live", require=f"{measure}>=@base", where=where)
    return {"false alarms, check --over": not check}


def _judge_scan(audit: evenhand.Audit, where: str) -> dict[str, float]:
    scan = audit.scan(over="team,a,b,c", where=where, limit=1, sensitive="a")
    return {"false alarms, scan": any(row["significant"] for row in scan)}


def _judge_strata(audit: evenhand.Audit, where: str) -> dict[str, float]:
    return _alarms_in_strata(audit.groups("team", within="b", where=where))


def _alarms_in_strata(groups: evenhand.Groups) -> dict[str, float]:
    def any_significant(field: str) -> bool:
        return any(row[field] is not None and row[field] < 0.05 for row in groups)

    return {
        "false alarms, like with like": any_significant("adjusted_ratio_p_value"),
        "false alarms, within_p_adjusted": any_significant("within_p_adjusted"),
        "false alarms, strata disagree": any_significant("within_homogeneity_p"),
    }


def _holds(figures: dict[str, Any], name: str, truth: float) -> bool:
    """An undefined limit claims nothing."""
    low, high = figures[f"{name}_low"], figures[f"{name}_high"]
    return (low is None or low <= truth + 1e-12) and (high is None or truth - 1e-12 <= high)


def _comparisons_hold(groups: evenhand.Groups, truths: np.ndarray) -> bool:
    for row in groups:
        if row["compared_with"]:
            own, other = truths[int(row["team"])], truths[int(row["compared_with"].removeprefix("team="))]
            if not (_holds(row, "ratio", own / other) and _holds(row, "difference", own - other)):
                return False
    return True


def _coverage_of_rates(rates: np.ndarray, groups: evenhand.Groups) -> dict[str, float]:
    rows = list(zip(groups, rates, strict=True))
    impact_ratios_hold = all(_holds(row, "impact_ratio", rate / rates.max()) for row, rate in rows)
    return {
        "coverage of a rate": float(np.mean([_holds(row, "selection_rate", rate) for row, rate in rows])),
        "coverage of all comparisons at once": _comparisons_hold(groups, rates),
        "coverage of all impact ratios at once": impact_ratios_hold,
        "coverage of the gap": _holds(groups.summary, "demographic_parity_difference", np.ptp(rates)),
    }


def _coverage_of_means(means: np.ndarray, groups: evenhand.Groups) -> dict[str, float]:
    return {
        "coverage of all comparisons at once": _comparisons_hold(groups, means),
        "coverage of the gap": _holds(groups.summary, "gap", np.ptp(means)),
    }


def _judge_unequal_groups(coverage: Coverage, audit: evenhand.Audit, where: str) -> dict[str, float]:
    return coverage(audit.groups("team", where=where))


def _judge_equal_groups(coverage: Coverage, audit: evenhand.Audit, where: str) -> dict[str, float]:
    groups = audit.groups("team", within="b", where=where)
    without_strata = [sentence for sentence in groups.findings if "the same b" not in sentence]
    alarms = {"false alarms, findings": any(map(claims_a_gap, without_strata))}
    return alarms | _alarms_in_strata(groups) | _judge_scan(audit, where) | coverage(groups)
