import io
import os
import subprocess
import sys
import time

import pytest

from evenhand import EvenhandError
from evenhand._jobs import supervisor, worker
from evenhand._jobs.workshop import Workshop
from tests.support import applicants

PLUGIN = """
import os, time
def slow(adjacency, nodes, seconds=600, path="text"):
    print(f"pid {os.getpid()}", flush=True)
    time.sleep(seconds)
    return adjacency.sum(axis=0)
"""


def upload(store, name, content):
    return store.uploads.add(
        name, io.BytesIO(content.encode() if isinstance(content, str) else content), "ana"
    )


def queue(store, form, name, **values):
    return store.jobs.add(name, {"form": form, "values": values}, "ana")


def run_now(store, form, name, **values):
    workshop = Workshop(store)
    workshop.check(workshop.forms[form], name, values)
    job = queue(store, form, name, **values)
    worker.run(type(store)(store.folder, job=job), store.jobs.get(job))
    return store.jobs.get(job)


def until(condition):
    for _ in range(1200):
        if found := condition():
            return found
        time.sleep(0.05)
    pytest.fail("it never happened")


@pytest.fixture
def slow_job(store, tmp_path, monkeypatch, write):
    """Queues a job of an installed model that sleeps."""
    (tmp_path / "plugin-1.dist-info").mkdir()
    write("plugin-1.dist-info/METADATA", "Name: plugin\nVersion: 1\n")
    write("plugin-1.dist-info/entry_points.txt", "[evenhand.rankers]\nslow = slow_plugin:slow\n")
    write("slow_plugin.py", PLUGIN)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)
    edges = upload(store, "e.csv", "source,target\na,b\n").id
    return lambda **parameters: queue(store, "rank", "slow", edges=edges, models={"slow": parameters})


def worker_of(store, job):
    return int(until(lambda: store.jobs.log(job).partition("pid ")[2]).split()[0])


@pytest.mark.slow
def test_generated_files_feed_each_kind_of_audit(store, warehouse):
    for form in ("table", "graph", "interactions", "searches"):
        assert run_now(store, f"generate_{form}", "g", rows="300").state == "done"
    ids = {each.name.removeprefix("g-").removesuffix(".csv"): each.id for each in store.uploads.all()}
    plans = {
        "classify": {"data": ids["table"], "prediction": ["label"]},
        "experiment": {
            "data": [ids["table"]],
            "label": "label",
            "sensitive": ["gender"],
            "models": {"logistic": {}},
        },
        "rank": {
            "edges": ids["edges"],
            "nodes": ids["nodes"],
            "models": {"pagerank": {"damping": "0.5|0.9"}},
        },
        "recommend": {name: ids[name] for name in ("interactions", "users", "items")} | {"k": "5"},
        "queries": {"results": [ids["results"]], "subjects": ids["people"], "score": ["live", "new"]},
    }
    for form, values in plans.items():
        job = run_now(store, form, form, **values)
        assert job.state == "done", job.message
        run = store.run(form)
        assert (run.entry.author, run.manifest.provenance.origin[:9]) == ("ana", "Generated")
    assert warehouse["rank"].models == ["pagerank:damping=0.5", "pagerank:damping=0.9"]
    assert "g-edges.csv" in store.run("rank").manifest.provenance.command


@pytest.mark.slow
def test_a_failure_names_the_upload_and_the_box(store):
    data = upload(store, "people.csv", "sex,outcome\nf,kept\nm,dropped\n").id
    job = run_now(store, "classify", "x", data=data, prediction=["outcome"])
    assert job.state == "failed"
    assert "people.csv" in job.message
    assert "“Positive value”" in job.message
    assert str(store.folder) not in job.message


@pytest.mark.parametrize(
    ("form", "values"),
    [
        ("rank", {"edges": "../catalog.sqlite"}),
        ("rank", {"dataset": "../x"}),
        ("rank", {"models": {"math.sqrt": {}}}),
        ("rank", {"models": {"slow": {"path": "1"}}}),
        ("rank", {"models": {"slow": {"seconds": "a/path"}}}),
        ("experiment", {"models": {"hardt": {"base": "sklearn.svm.SVC"}}}),
        ("experiment", {"models": {"hardt": {"constraint": "dp,base=sklearn.svm.SVC"}}}),
        ("experiment", {"models": {"logistic": {}}, "dataset": ["acs-income"]}),
        ("generate_table", {"rows": "9999999"}),
    ],
)
def test_a_form_takes_no_path_or_import(store, slow_job, form, values):
    workshop, file = Workshop(store), store.uploads.all()[0].id
    with pytest.raises(EvenhandError, match=r"uploads|there is no|no built-in|give|Give|comma|up to"):
        workshop.check(workshop.forms[form], "x", {"edges": file, "data": [file]} | values)


@pytest.mark.slow
def test_columns_are_recognised(store):
    workshop = Workshop(store)
    file = upload(store, "a.csv", applicants().rename(columns={"hired": "Y_pred"}).to_csv(index=False))
    assert workshop.recognise(workshop.forms["classify"], {"data": file.id}) == {
        "id": "id",
        "prediction": "Y_pred",
    }


def test_an_upload_overwrites_nothing(store):
    names = [upload(store, name, content).name for name, content in (("../a.csv", "x"), ("a.csv", "y"))]
    assert names == ["a.csv", "a (2).csv"]


@pytest.mark.slow
def test_a_preview_names_the_file_that_cannot_be_read(store):
    assert "a.csv" in Workshop(store).sample(upload(store, "a.csv", b"\0\1")).fault


def test_a_form_refuses_more_than_its_server_should_make(store):
    workshop = Workshop(store)
    with pytest.raises(EvenhandError, match=r"“People” \(3000000\): a form takes a number up to 2,000,000"):
        workshop.check(workshop.forms["generate_table"], "x", {"rows": "3000000"})


@pytest.mark.slow
def test_a_preview_counts_the_blank_cells_that_its_first_rows_do_not_show(store):
    sheet = upload(store, "a.csv", "sex,hired\n" + "f,yes\n" * 9 + "m, \n,no\nm,\n")
    assert Workshop(store).sample(sheet).blanks == [1, 2]


def test_a_job_is_cancelled_or_killed_and_the_next_one_runs(store, slow_job):
    cancelled, killed, skipped, last = slow_job(), slow_job(), slow_job(), slow_job(seconds="0")
    store.jobs.cancel(skipped, "ana")
    with supervisor.supervising(store):
        worker_of(store, cancelled)
        store.jobs.cancel(cancelled, "ana")
        os.kill(worker_of(store, killed), 9)
        until(lambda: not store.jobs.unfinished())
    states = [store.jobs.get(job).state for job in (cancelled, killed, skipped, last)]
    assert states == ["cancelled", "failed", "cancelled", "done"]
    assert [entry.job for entry in store.catalog.history("slow")] == [last]


def test_no_job_looks_busy_after_the_server_dies(store, slow_job):
    job = slow_job()
    words = [
        sys.executable,
        "-m",
        "evenhand",
        "serve",
        "--port",
        "0",
        "--no-browser",
        "--warehouse",
        store.folder,
    ]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as server:
        try:
            worker_of(store, job)
        finally:
            server.kill()
    until(lambda: store.jobs.get(job).state == "failed")
    store.jobs.start(orphan := slow_job())  # as after a power cut
    with supervisor.supervising(store):
        until(lambda: not store.jobs.unfinished())
    assert store.jobs.get(orphan).message == supervisor.STOPPED
