"""How every benchmark measures and reports."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

ROUNDS = 5


@dataclass(frozen=True)
class Line:
    work: str
    result: str
    target: str = ""
    met: bool = True


def seconds(*works: Callable[[], object], rounds: int = ROUNDS) -> list[float]:
    """The median time of each, after a warm-up. They take turns, so that a busy spell slows them alike."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds + 1):
        for work, taken in zip(works, times, strict=True):
            start = time.perf_counter()
            work()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken[1:]) for taken in times]


def ratio(work: str, ours: float, peer: str, theirs: float, target: float | None = None) -> Line:
    result = f"{theirs / ours:,.1f}× ({ours:.3g} s; {peer} {theirs:.3g} s)"
    return Line(work, result, f"{target:,g}×", theirs / ours >= target) if target else Line(work, result)


def python(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
