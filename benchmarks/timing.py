"""How every benchmark measures and reports."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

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


def peer(work: str, folder: Path) -> tuple[np.ndarray, float]:
    """The result of a function of peers.py, and its seconds."""
    words = [Path(sys.prefix, "peers", "bin", "python"), Path(__file__).with_name("peers.py"), work, folder]
    said = subprocess.run(
        words, check=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ).stdout
    return np.load(folder / "result.npy"), float(said.splitlines()[-1])


def command(*words: object) -> tuple[float, float]:
    """The seconds and peak gigabytes of a whole evenhand command."""
    # Through a small process, since a child's peak starts from the memory of its parent.
    watcher = (
        "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True);"
        " print(r.getrusage(-1).ru_maxrss)"
    )
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", watcher, sys.executable, "-m", "evenhand", *map(str, words)],
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(done.stderr)
    return time.perf_counter() - start, int(done.stdout.splitlines()[-1]) * (
        1 if sys.platform == "darwin" else 1024
    ) / 1e9


def within(work: str, distance: float, most: float) -> Line:
    return Line(f"  {work}", f"{distance:.1e}", f"{most:g}", bool(distance <= most))
