"""Runs searches on threads of their own, a few at a time, for as long as someone asks for them."""

import threading
import time
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from cachetools import LRUCache

from evenhand_warehouse.search.progress import Position, Progress, StoppedError, watched

T = TypeVar("T")

MAX_RUNNING = 2  # the server's other cores are for pages
MAX_KEPT = 32
# In seconds. A page that waits asks twice a second, or once if its window is hidden.
PATIENCE = 30  # a search ends when nobody has asked for it for so long
SHORT_PATIENCE = 4  # or for so long, if a reader has stopped it or another search needs its place
FAILURE_KEPT = 10  # long enough for every panel that waits to hear of it


class Search(Generic[T]):
    """One search, shared by all who ask for the same thing.

    Attributes:
        started: When it began, by the clock of `Searches`.
        last_asked: When anyone last asked for it.
        is_doubted: Whether a reader has stopped it since then.
        ended: Set when it has a result or a failure, or was stopped.
    """

    def __init__(self, started: float, should_stop: "Callable[[Search[T]], bool]") -> None:
        self.started = started
        self.last_asked = started
        self.is_doubted = False
        self.ended = threading.Event()
        self.progress = Progress(lambda: should_stop(self))
        self.result: T | None = None
        self.failure: Exception | None = None
        self.failed_at = 0.0


class Searches(Generic[T]):
    """The searches that are running, and the latest that have ended."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._running: dict[Hashable, Search[T]] = {}
        self._ended: LRUCache[Hashable, Search[T]] = LRUCache(MAX_KEPT)
        self._last_turned_away = -float("inf")

    def ask(self, key: Hashable, work: Callable[[], T], *, wait: float = 0) -> T | Position | None:
        """Returns a search's result, or how far it has got, or None if it must wait for others to end.

        It is started if there is room, and whatever it failed with is raised. Ask again to keep it going.

        Args:
            key: Everything that the result depends on.
            work: Does the search.
            wait: The seconds to wait for it, counted from its start, so that a quick one needs one request.
        """
        search = self._find_or_start(key, work)
        if search is None:
            return None
        search.ended.wait(search.started + wait - self._clock())
        if search.failure:
            raise search.failure
        if search.result is None:
            return search.progress.position
        return search.result

    def let_go(self, key: Hashable) -> None:
        """Notes that a reader wants a search no more. It soon ends, unless another reader asks for it."""
        with self._lock:
            if key in self._running:
                self._running[key].is_doubted = True

    def _find_or_start(self, key: Hashable, work: Callable[[], T]) -> Search[T] | None:
        now = self._clock()
        with self._lock:
            ended = self._ended.get(key)
            if ended and (ended.failure is None or now - ended.failed_at < FAILURE_KEPT):
                return ended
            search = self._running.get(key)
            if search:
                search.last_asked = now
                search.is_doubted = False
                return search
            if len(self._running) >= MAX_RUNNING:
                self._last_turned_away = now
                return None
            search = Search(now, self._is_abandoned)
            threading.Thread(target=self._run, args=(key, search, work), name="search", daemon=True).start()
            self._running[key] = search
            return search

    def _is_abandoned(self, search: Search[T]) -> bool:
        now = self._clock()
        is_in_the_way = now - self._last_turned_away < SHORT_PATIENCE
        patience = SHORT_PATIENCE if search.is_doubted or is_in_the_way else PATIENCE
        return now - search.last_asked > patience

    def _run(self, key: Hashable, search: Search[T], work: Callable[[], T]) -> None:
        try:
            with watched(search.progress):
                search.result = work()
        except StoppedError:
            pass  # nothing of it is kept
        except Exception as error:
            search.failed_at = self._clock()
            search.failure = error
        finally:
            with self._lock:
                del self._running[key]
                if search.result is not None or search.failure:
                    self._ended[key] = search
            search.ended.set()
