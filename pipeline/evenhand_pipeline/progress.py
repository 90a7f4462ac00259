"""How long steps report themselves, without knowing who listens."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol


class Listener(Protocol):
    """Is told of each step, as a progress bar or a job's record is."""

    def __call__(self, step: str, done: float | None) -> None:
        """`done` runs from 0 to 1, and is None when the step cannot tell."""


_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    """Sends whatever is reported meanwhile to the listener."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(step: str, done: float | None = None) -> None:
    """Says what is being done, and what share of it is done if that is known."""
    if listener := _listener.get():
        listener(step, done)


def blocks(step: str, total: int, size: int) -> Iterator[slice]:
    """Yields slices of `size` rows that cover `total` rows, and reports each as part of the step."""
    size = max(size, 1)
    for start in range(0, total, size):
        report(step, start / total)
        yield slice(start, min(start + size, total))
