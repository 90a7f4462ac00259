"""How often a real gap makes a finding, beside the first release, and how many people it takes."""

import json
from collections.abc import Iterator
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

import evenhand
from benchmarks import release
from benchmarks.timing import Line
from benchmarks.trials import claims_a_gap, simulate, workers

TRIALS, TRIALS_OF_A_SIZE = 2_000, 300
SIZES = (25, 50, 100, 200, 400, 800, 1600, 3200)
GAPS = ((0.5, 0.3), (0.5, 0.4), (0.5, 0.45), (0.1, 0.05))


class Case(NamedTuple):
    sizes: tuple[int, ...]
    rates: tuple[float, ...]
    target: float


CASES = {
    "A real gap between two groups of 300": Case((300, 300), (0.4, 0.3), 0.72),
    "Three of five groups are harmed": Case((200,) * 5, (0.4, 0.4, 0.3, 0.3, 0.3), 0.58),
    "A minority is favoured, so the majority is harmed": Case(
        (100, 300, 300, 300), (0.47, 0.3, 0.3, 0.3), 0.82
    ),
    "Two large groups differ, beside four small ones": Case(
        (10_000, 5_000, *(30,) * 4), (0.3, 0.25, *(0.3,) * 4), 0.97
    ),
}


def run(scratch: Path) -> Iterator[Line]:
    folder = release.unpack(scratch)
    released = json.loads(release.output_of(__name__, folder)) if folder else {}
    with workers() as pool:
        for name, share in _shares_found(pool).items():
            before = f"{released[name]:.1%}" if released else "not measured, for want of git history"
            target = CASES[name].target
            yield Line(
                f"{name}: found", f"{share:.1%} (the release {before})", f"{target:.0%}", share >= target
            )
        for high, low in GAPS:
            work = f"People in each of two groups to find {low:.0%} against {high:.0%}, 4 times in 5"
            yield Line(work, _size_needed(pool, (high, low)))


def _shares_found(pool: Executor) -> dict[str, float]:
    return {name: _share_found(pool, case.sizes, case.rates, TRIALS) for name, case in CASES.items()}


def _size_needed(pool: Executor, rates: tuple[float, float]) -> str:
    for size in SIZES:
        if _share_found(pool, (size, size), rates, TRIALS_OF_A_SIZE) >= 0.8:
            return f"{size:,}"
    return "more"


def _share_found(pool: Executor, sizes: tuple[int, ...], rates: tuple[float, ...], trials: int) -> float:
    return simulate(pool, partial(_teams, sizes, rates), partial(_judge, rates), trials=trials)["found"]


def _teams(sizes: tuple[int, ...], rates: tuple[float, ...], random: np.random.Generator) -> pd.DataFrame:
    team = np.repeat(np.arange(len(sizes)), sizes)
    return pd.DataFrame({"team": team, "y": random.random(len(team)) < np.array(rates)[team]})


def _judge(rates: tuple[float, ...], audit: evenhand.Audit, where: str) -> dict[str, float]:
    """A finding counts if the group that it is about is truly harmed."""
    harmed = [f"people with team “{team}”" for team, rate in enumerate(rates) if rate < max(rates)]
    findings = [sentence for sentence in audit.groups("team", where=where).findings if claims_a_gap(sentence)]
    against_them = [sentence for sentence in findings if "in their favour" not in sentence]
    return {"found": any(group in sentence for group in harmed for sentence in against_them)}


if __name__ == "__main__":
    with workers() as own_pool:
        print(json.dumps(_shares_found(own_pool)))
