"""Searches that run apart from requests. The clock is the test's, so nothing here waits for time to pass."""

import threading

import pytest

from evenhand_dashboard.searches import FAILURE_KEPT, MAX_RUNNING, PATIENCE, SHORT_PATIENCE, Searches
from evenhand_warehouse.search import progress
from evenhand_warehouse.search.progress import Position

LONG = 60


class Work:
    """A search that waits until it is told to finish."""

    def __init__(self):
        self.starts = 0
        self._told = threading.Semaphore(0)
        self._started = threading.Event()

    def __call__(self):
        self.starts += 1
        self.thread = threading.current_thread()
        self._started.set()
        for _ in range(2):
            self._told.acquire(timeout=LONG)
            progress.advance()
        return "found"

    def finish(self):
        assert self._started.wait(LONG)
        self._told.release(2)
        self.thread.join(LONG)
        self._started.clear()


class Bench:
    def __init__(self):
        self.now = 0
        self.searches = Searches(lambda: self.now)
        self.works = {}

    def ask(self, key="a"):
        return self.searches.ask(key, self.works.setdefault(key, Work()))

    def survives(self, key="a"):
        """Lets a search go on to its end, and returns whether it has a result."""
        self.works[key].finish()
        return self.searches.ask(key, lambda: "started again", wait=0) == "found"


@pytest.fixture
def bench():
    bench = Bench()
    yield bench
    for work in bench.works.values():
        work._told.release(2)


def test_a_search_that_is_running_gives_its_position(bench):
    assert isinstance(bench.ask(), Position)


def test_a_quick_search_is_answered_at_the_first_asking():
    assert Searches().ask("a", lambda: "found", wait=LONG) == "found"


def test_readers_who_ask_the_same_share_one_search(bench):
    bench.ask()
    bench.ask()
    bench.works["a"].finish()
    assert (bench.ask(), bench.works["a"].starts) == ("found", 1)


def test_only_so_many_run_at_once(bench):
    answers = [bench.ask(key) for key in range(MAX_RUNNING + 1)]
    assert [answer is None for answer in answers] == [False] * MAX_RUNNING + [True]


def test_one_that_had_to_wait_starts_when_there_is_room(bench):
    for key in range(MAX_RUNNING + 1):
        bench.ask(key)
    bench.works[0].finish()
    assert bench.ask(MAX_RUNNING) is not None


@pytest.mark.parametrize(("silence", "survives"), [(PATIENCE - 1, True), (PATIENCE + 1, False)])
def test_a_search_ends_when_nobody_has_asked_for_long(bench, silence, survives):
    bench.ask()
    bench.now += silence
    assert bench.survives() == survives


def test_a_search_that_is_let_go_ends_soon(bench):
    bench.ask()
    bench.searches.let_go("a")
    bench.now += SHORT_PATIENCE + 1
    assert not bench.survives()


def test_one_readers_stop_does_not_end_anothers_search(bench):
    bench.ask()
    bench.searches.let_go("a")
    bench.ask()
    bench.now += SHORT_PATIENCE + 1
    assert bench.survives()


def test_a_search_that_was_left_makes_way_for_one_that_waits(bench):
    for key in range(MAX_RUNNING):
        bench.ask(key)
    bench.now += SHORT_PATIENCE + 1
    bench.ask("waiting")
    assert not bench.survives(0)


def fail():
    raise MemoryError


def test_a_failure_is_raised_to_whoever_asks():
    with pytest.raises(MemoryError):
        Searches().ask("a", fail, wait=LONG)


def test_a_search_that_failed_is_tried_again_later(bench):
    with pytest.raises(MemoryError):
        bench.searches.ask("a", fail, wait=LONG)
    bench.now += FAILURE_KEPT
    assert bench.searches.ask("a", lambda: "found", wait=LONG) == "found"
