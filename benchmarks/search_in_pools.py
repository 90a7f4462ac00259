"""False alarms and power of `scan` on generated logs of ranked lists, through the public API."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.timing import Line
from benchmarks.trials import workers
from tests.search_logs import Log, verdicts

TRIALS = 500
BATCH = 10  # logs that are stored together
TRIALS_OF_POWER = 100
MAX_FALSE_ALARMS = 0.06

WITH_SHOWN = ("gender", "age", "job", "shown")
MIXED_POOLS = Log(pools=(6, 60), queries=100, sorting=8)
HEAVY_FEW = Log(women=0.07, women_recur=15, queries=300)
UNBIASED = {
    "people recur": Log(),
    "a few people are always near the top": Log(stars=0.02, talent=0.3),
    "those few are also in many pools": Log(stars=0.02, stars_recur=15, talent=0.3),
    "pools differ in size and make-up": MIXED_POOLS,
    "a small group recurs 15 times as often": HEAVY_FEW,
    "that, and a few are always near the top": replace(HEAVY_FEW, stars=0.04, talent=0.1),
    "nobody recurs": Log(people=None),
    "nobody recurs, and only the first counts": Log(people=None, pools=(8, 8), top=1, queries=400),
    "nobody recurs, and pools differ": replace(MIXED_POOLS, people=None),
    "a filter cuts the pools": replace(MIXED_POOLS, stars=0.02, where=("region!=north",)),
    "a filter cuts them, and nobody recurs": replace(MIXED_POOLS, people=None, where=("region!=north",)),
    "rows have attributes, and some values are missing": Log(over=WITH_SHOWN, unknown=0.1, stars=0.02),
}
# Groups that name `shown` are rightly flagged here, so only a gap by gender is a false alarm.
ORDER_MATTERS = {
    "people recur": Log(over=WITH_SHOWN, first_shown=3),
    "nobody recurs": Log(over=WITH_SHOWN, first_shown=3, people=None),
}
BIASED = {
    "people recur": Log(bias=0.8, queries=300),
    "a few people are always near the top": Log(bias=0.8, queries=300, stars=0.02),
    "nobody recurs": Log(bias=0.8, people=None),
}


def run(scratch: Path) -> Iterator[Line]:
    with workers() as pool:

        def shares(log: Log, trials: int) -> pd.Series:
            return pd.concat(pool.map(partial(verdicts, log, trials=BATCH), range(trials // BATCH))).mean()

        for name, log in UNBIASED.items():
            yield _false_alarms(f"scan, no bias: {name}", shares(log, TRIALS).drop("planted"))
        for name, log in ORDER_MATTERS.items():
            yield _false_alarms(
                f"scan, only the order shown matters: {name}", shares(log, TRIALS)[["gap by gender"]]
            )
        for name, log in BIASED.items():
            found = shares(log, TRIALS_OF_POWER)["planted"]
            yield Line(f"scan, women marked down as drivers: {name}", f"found in {found:.0%}")


def _false_alarms(work: str, shares: pd.Series) -> Line:
    result = ", ".join(f"{claim} {share:.1%}" for claim, share in shares.items())
    return Line(work, result, f"{MAX_FALSE_ALARMS:.0%}", bool(shares.max() <= MAX_FALSE_ALARMS))
