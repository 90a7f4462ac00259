"""A real scheduler and two workers on loopback give this machine's results, even when one is killed."""

import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from distributed import Client
from scipy import sparse

from evenhand import EvenhandError
from evenhand_pipeline import cluster
from evenhand_pipeline.kinds.ranking import products
from evenhand_pipeline.kinds.recommendation import serving
from tests.browser.serving import free_port
from tests.pipeline.kinds.ranking.test_rankers import random_network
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
    def __init__(self, stack, folder):
        self.stack, self.folder, self.address = stack, folder, f"tcp://127.0.0.1:{free_port()}"
        self.start("scheduler", "--port", self.address.rpartition(":")[2])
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
        while len(self.workers) < 2:
            self.workers.append(self.start("worker", self.address, "--nthreads", "2", "--no-nanny"))
        with Client(self.address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        return self.address


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with ExitStack() as stack:
        yield Processes(stack, tmp_path_factory.mktemp("dask"))


def both_ways(warehouse, dask, monkeypatch, verb, views, kill_at, **options):
    """One worker is killed as the nth task is handed out."""
    getattr(warehouse, verb)("here", **options)
    submit, tasks = cluster.Cluster.result, []

    def result(self, future):
        tasks.append(future)
        if len(tasks) == kill_at:
            dask.workers.pop(0).kill()
        return submit(self, future)

    monkeypatch.setattr(cluster.Cluster, "result", result)
    getattr(warehouse, verb)("there", scheduler=dask.with_two_workers(), **options)
    assert len(tasks) > kill_at
    for view in views:
        here, there = (list(warehouse.sql(f"FROM {name}.{view} ORDER BY ALL")) for name in ("here", "there"))
        assert here == there


def test_pagerank_over_blocks_of_edges(warehouse, dask, monkeypatch):
    monkeypatch.setattr(products, "BLOCK_EDGES", 60)
    adjacency, nodes = random_network(0)
    models = ["pagerank:damping=0.5", "fairpr:attribute=team,group=a,damping=0.5"]
    both_ways(
        warehouse,
        dask,
        monkeypatch,
        "rank",
        ["positions"],
        20,
        edges=sparse.csr_array(adjacency),
        nodes=nodes,
        models=models,
    )


def test_each_users_lists(warehouse, dask, monkeypatch):
    monkeypatch.setattr(serving, "BATCH_ENTRIES", 300)
    options = make_shop() | {"models": ["ease", "calibrate"], "negatives": 8}
    both_ways(warehouse, dask, monkeypatch, "recommend", ["outcomes", "lists"], 2, **options)


def test_trials_with_a_model_that_only_this_machine_has(warehouse, dask, monkeypatch, write):
    monkeypatch.chdir(write("on_the_cluster.py", OWN).parent)
    options = {
        "data": applicants(),
        "label": "hired",
        "sensitive": "sex",
        "models": ["hardt", "on_the_cluster.Older"],
        "jobs": 1,
    }
    both_ways(warehouse, dask, monkeypatch, "experiment", ["predictions"], 1, **options)


def test_a_scheduler_that_is_not_there_is_refused_by_its_address(warehouse, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    with pytest.raises(EvenhandError, match=(address := f"tcp://127.0.0.1:{free_port()}")):
        warehouse.rank("g", scores={"s": [1, 2]}, scheduler=address)
