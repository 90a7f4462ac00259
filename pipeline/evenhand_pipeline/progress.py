"""How long steps report themselves, without knowing who listens."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol


class Listener(Protocol):
    def __call__(self, step: str, done: float | None) -> None:
        """`done` runs from 0 to 1, and is None when the step cannot tell."""


_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(step: str, done: float | None = None) -> None:
    if listener := _listener.get():
        listener(step, done)


def blocks(step: str, total: int, size: int) -> Iterator[slice]:
    """Slices that cover `total` rows, reporting each."""
    for start in range(0, total, max(size, 1)):
        report(step, start / total)
        yield slice(start, min(start + max(size, 1), total))
