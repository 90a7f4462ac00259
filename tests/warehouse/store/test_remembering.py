import pickle
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from evenhand_warehouse.store.remembering import Remembering


def test_threads_that_ask_at_once_share_one_computation():
    cache = Remembering()
    everyone_is_asking = threading.Barrier(4)
    asked = threading.Semaphore(0)

    def compute():
        for _ in range(4):
            assert asked.acquire(timeout=30)
        return object()

    def ask(_):
        everyone_is_asking.wait()
        asked.release()
        return cache.remember("key", compute)

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(ask, range(4)))) == 1


def test_one_slow_answer_holds_up_no_other_key():
    cache = Remembering()
    with ThreadPoolExecutor(1) as pool:

        def ask_another_thread():
            return pool.submit(cache.remember, "inner", lambda: 7).result(timeout=30)

        assert cache.remember("outer", ask_another_thread) == 7


def test_a_computation_may_ask_for_another_key():
    cache = Remembering()
    assert cache.remember("outer", lambda: cache.remember("inner", lambda: 1) + 1) == 2


def test_a_failure_is_not_kept():
    cache = Remembering()
    with pytest.raises(ZeroDivisionError):
        cache.remember("key", lambda: 1 / 0)
    assert cache.remember("key", lambda: 1) == 1


def test_a_pickled_run_answers_queries(store):
    run = store.run("hiring")
    count = f"SELECT count(*) FROM {run.scan('subjects')}"
    expected = run.query(count)
    assert pickle.loads(pickle.dumps(run)).query(count) == expected


def test_a_pickled_store_finds_its_runs(store):
    assert pickle.loads(pickle.dumps(store)).run("hiring").entry == store.run("hiring").entry


def test_unpickling_needs_no_warehouse(store):
    run = store.run("hiring")
    pickled = pickle.dumps((store, run))
    shutil.rmtree(store.folder)
    _, copy = pickle.loads(pickled)
    assert copy.manifest == run.manifest
    assert not store.folder.exists()
