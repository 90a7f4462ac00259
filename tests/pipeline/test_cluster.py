"""A real scheduler and two workers on loopback give this machine's results, even when one is killed."""

import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from evenhand import EvenhandError
from evenhand_pipeline import cluster
from evenhand_pipeline.kinds.ranking import products
from evenhand_pipeline.kinds.recommendation import serving
from tests.browser.serving import free_port
from tests.pipeline.kinds.recommendation.conftest import make_shop
from tests.support import applicants

OWN = """
class Older:
    def fit(self, X, y):
        self.age = X["age"].median()
    def predict(self, X):
        return (X["age"] > self.age).astype(int)
"""


class Processes:
    """A scheduler and its workers, which end with the stack."""

    def __init__(self, stack, folder):
        port = free_port()
        self.stack = stack
        self.folder = folder
        self.address = f"tcp://127.0.0.1:{port}"
        self.start("scheduler", "--port", str(port))
        self.workers = []

    def start(self, *words):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        program = [Path(sys.executable).with_name("dask"), *words, *local]
        process = self.stack.enter_context(
            subprocess.Popen(program, cwd=self.folder, stderr=subprocess.DEVNULL)
        )
        self.stack.callback(process.kill)
        return process

    def with_two_workers(self):
        from distributed import Client

        while len(self.workers) < 2:
            self.workers.append(self.start("worker", self.address, "--nthreads", "2", "--no-nanny"))
        with Client(self.address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        return self.address


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with ExitStack() as stack:
        yield Processes(stack, tmp_path_factory.mktemp("dask"))


@pytest.fixture
def both_ways(warehouse, dask, monkeypatch):
    """Builds an audit here and on the cluster, and returns the rows of some views from each."""

    def build(verb, options, *, views, kill_at):
        """One worker is killed as the result of task number `kill_at` is awaited."""
        getattr(warehouse, verb)("here", **options)
        real_result = cluster.Cluster.result
        awaited = []

        def result(self, future):
            awaited.append(future)
            if len(awaited) == kill_at:
                dask.workers.pop(0).kill()
            return real_result(self, future)

        monkeypatch.setattr(cluster.Cluster, "result", result)
        getattr(warehouse, verb)("there", scheduler=dask.with_two_workers(), **options)
        assert len(awaited) > kill_at, "the work ended before a worker was killed"
        here = [list(warehouse.sql(f"FROM here.{view} ORDER BY ALL")) for view in views]
        there = [list(warehouse.sql(f"FROM there.{view} ORDER BY ALL")) for view in views]
        return here, there

    return build


def test_pagerank_over_blocks_of_edges(both_ways, monkeypatch):
    monkeypatch.setattr(products, "BLOCK_EDGES", 60)
    random = np.random.default_rng(0)
    options = {
        "edges": sparse.csr_array(random.random((40, 40)) * (random.random((40, 40)) < 0.15)),
        "nodes": {"team": ["a", "b"] * 20},
        "models": ["pagerank:damping=0.5", "fairpr:attribute=team,group=a,damping=0.5"],
    }
    here, there = both_ways("rank", options, views=["positions"], kill_at=20)
    assert here == there


def test_each_users_lists(both_ways, monkeypatch):
    monkeypatch.setattr(serving, "BATCH_ENTRIES", 300)
    options = make_shop() | {"models": ["ease", "calibrate"], "negatives": 8}
    here, there = both_ways("recommend", options, views=["outcomes", "lists"], kill_at=2)
    assert here == there


def test_trials_with_a_model_that_only_this_machine_has(both_ways, monkeypatch, write):
    monkeypatch.chdir(write("on_the_cluster.py", OWN).parent)
    options = {
        "data": applicants(),
        "label": "hired",
        "sensitive": "sex",
        "models": ["hardt", "on_the_cluster.Older"],
        "jobs": 1,
    }
    here, there = both_ways("experiment", options, views=["predictions"], kill_at=1)
    assert here == there


@pytest.mark.slow
def test_a_scheduler_that_is_not_there_is_refused_by_its_address(warehouse, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    address = f"tcp://127.0.0.1:{free_port()}"
    with pytest.raises(EvenhandError, match=address):
        warehouse.rank("g", scores={"s": [1, 2]}, scheduler=address)


@pytest.mark.parametrize("threads", [True, False])
def test_without_a_cluster_results_come_in_order(threads):
    assert list(cluster.mapped(str, range(20), threads=threads)) == [str(number) for number in range(20)]
