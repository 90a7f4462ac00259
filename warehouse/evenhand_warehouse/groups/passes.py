"""Makes two passes over a run's rows at once, since one alone leaves most of a second core idle."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
AT_ONCE = 2  # each holds its own totals in memory


def side_by_side(passes: Sequence[Callable[[], T]]) -> list[T]:
    """Returns the result of each, in order. Give the longest first."""
    with ThreadPoolExecutor(AT_ONCE) as threads:
        return list(threads.map(lambda one_pass: one_pass(), passes))
