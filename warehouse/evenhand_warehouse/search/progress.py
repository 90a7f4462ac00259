"""How far a search has got. Whoever watches it can also end it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum
from typing import NamedTuple


class Stage(Enum):
    """The steps of a search, in order."""

    COUNTING = "Counting"
    LISTING = "Listing the groups"
    SHUFFLING = "Shuffling the outcomes"
    SORTING = "Picking out the clearest groups"


class Part(NamedTuple):
    """One of several searches that are made in turn. Its `number` is from 0."""

    number: int = 0
    parts: int = 1
    name: str = ""


class Position(NamedTuple):
    """A stage, with how many of its steps are done. Its `total` is 0 if that cannot be known."""

    stage: Stage
    done: int = 0
    total: int = 0
    part: Part = Part()

    @property
    def share(self) -> float:
        """How much of the search is behind it, from 0 to 1, with each part and stage counting alike."""
        within_stage = self.done / self.total if self.total else 0
        within_part = (list(Stage).index(self.stage) + within_stage) / len(Stage)
        return (self.part.number + within_part) / self.part.parts


class StoppedError(Exception):
    """A search was ended by whoever watched it."""


class Progress:
    """What a search tells its watcher. Another thread may read `position`."""

    def __init__(self, should_stop: Callable[[], bool] = lambda: False) -> None:
        self.position = Position(Stage.COUNTING)
        self._should_stop = should_stop

    def move_to(self, position: Position) -> None:
        if self._should_stop():
            raise StoppedError
        self.position = position


_watcher: ContextVar[Progress | None] = ContextVar("watcher", default=None)


@contextmanager
def watched(progress: Progress) -> Iterator[None]:
    """Makes any search that runs meanwhile, on this thread, report to `progress`."""
    token = _watcher.set(progress)
    try:
        yield
    finally:
        _watcher.reset(token)


def begin_part(part: Part) -> None:
    """Reports the start of one of several searches."""
    if progress := _watcher.get():
        progress.move_to(Position(Stage.COUNTING, part=part))


def begin(stage: Stage, total: int = 0) -> None:
    """Reports the start of a stage that has so many steps."""
    if progress := _watcher.get():
        progress.move_to(Position(stage, total=total, part=progress.position.part))


def advance(steps: int = 1) -> None:
    """Reports some more steps. Every long loop calls it, since only here can a search be ended."""
    if progress := _watcher.get():
        position = progress.position
        progress.move_to(position._replace(done=position.done + steps))
