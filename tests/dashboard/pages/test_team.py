"""What an analyst's buttons do, and what the Jobs page and the SQL tab are sent."""

import io
import json
from typing import ClassVar
from urllib.parse import urlencode

import pytest
from plotly.io.json import to_json_plotly

from evenhand._jobs import worker
from evenhand_dashboard.pages.team import data
from evenhand_dashboard.state import View
from evenhand_dashboard.workshop import Sample
from evenhand_warehouse.store.folder import Store
from tests.support import app_of, applicants


def client_of(store):
    return app_of(store).server.test_client()


def press(store, **sent):
    return client_of(store).post("/action", data=sent).json


def test_an_audit_that_was_removed_is_restored_by_its_undo(store):
    undo = press(store, action="remove", kind="run", key="hiring")["undo"]
    assert press(store, action="restore", **undo) == {"words": "Restored hiring@1."}


def test_an_unknown_action_is_refused(warehouse):
    assert "no such action" in press(warehouse._store, action="purge")["words"]


def test_restoring_what_is_not_removed_names_no_path(store):
    assert press(store, action="restore", kind="run", key="hiring")["words"].startswith("There is no removed")


@pytest.mark.parametrize(("second_note", "saved"), [("", 1), ("Another note", 2)])
def test_a_view_that_is_sent_twice_is_saved_once(store, second_note, saved):
    for note in ("", second_note):
        press(store, action="save", title="By sex", note=note, link="?audit=hiring")
    assert len(store.views.all()) == saved


def test_a_view_that_was_removed_can_be_saved_again(store):
    press(store, action="save", title="By sex", link="?audit=hiring")
    press(store, action="remove", kind="view", key=store.views.all()[0].id)
    press(store, action="save", title="By sex", link="?audit=hiring")
    assert len(store.views.all()) == 1


class WorkshopOfAWideFile:
    """Starts no process to read an upload."""

    forms: ClassVar = {}

    def sample(self, upload):
        names = [f"c{number}" for number in range(300)]
        return Sample(names=names, rows=[names], size=1000, blanks=[0] * 299 + [7], cut_short=True)


@pytest.fixture
def preview(warehouse):
    upload = warehouse._store.uploads.add("wide.csv", io.BytesIO(b"c0\n1\n"), "ana")
    return to_json_plotly(data.layout(warehouse._store, WorkshopOfAWideFile(), View((("file", upload.id),))))


@pytest.mark.parametrize(
    "words",
    ["Over 1,000 rows, 300 columns.", "The other columns are c20, c21", "in the first 1,000 rows: c299 (7)."],
)
def test_a_preview_says_what_it_leaves_out(preview, words):
    assert words in preview


def poll(store, **watched):
    """Returns the Jobs page's new properties, by their components' ids."""
    outputs = [("jobs", "children"), ("watched", "data"), ("made", "data")]
    request = {
        "output": "..jobs.children...watched.data...made.data..",
        "outputs": [{"id": name, "property": prop} for name, prop in outputs],
        "inputs": [{"id": "poll", "property": "n_intervals", "value": 1}],
        "state": [{"id": "watched", "property": "data", "value": {"job": None} | watched}],
    }
    return client_of(store).post("/_dash-update-component", json=request).json["response"]


def jobs_page(store, **watched):
    return json.dumps(poll(store, **watched)["jobs"], ensure_ascii=False)


def run_job(store, form, **values):
    job = store.jobs.add("screen", {"form": form, "values": values}, "ana")
    worker.run(Store(store.folder, job=job), store.jobs.get(job))


@pytest.fixture
def after_a_job(warehouse):
    store = warehouse._store
    people = store.uploads.add("people.csv", io.BytesIO(applicants().to_csv(index=False).encode()), "ana")
    run_job(store, "classify", data=people.id, prediction=["hired"])
    return store


def test_a_job_says_that_its_audit_was_removed(after_a_job):
    after_a_job.trash.remove_runs(after_a_job.entries("screen"), "vic")
    assert "Its audit, screen@1, was removed by vic on" in jobs_page(after_a_job)


def test_a_job_leads_to_its_audit_again_once_that_is_restored(after_a_job):
    after_a_job.trash.remove_runs(after_a_job.entries("screen"), "vic")
    after_a_job.trash.restore_runs("screen")
    assert "?audit=screen%401" in jobs_page(after_a_job)


def test_a_job_says_that_the_file_it_generated_was_removed(warehouse):
    store = warehouse._store
    run_job(store, "generate_table", rows="100")
    store.trash.remove("upload", store.uploads.all()[0].id, "vic")
    assert "Its file, screen-table.csv, was removed by vic on" in jobs_page(store)


@pytest.mark.parametrize(("was_unfinished", "made"), [(True, {"data": "?audit=screen%401"}), (False, None)])
def test_an_audit_opens_only_for_a_reader_who_saw_its_job_end(after_a_job, was_unfinished, made):
    assert poll(after_a_job, job="1", is_unfinished=was_unfinished).get("made") == made


@pytest.fixture
def failed_job(after_a_job):
    """The page of a job whose message and log are as a library might leave them."""
    store = after_a_job
    path = store.uploads.path(store.uploads.all()[0])
    job = store.jobs.add("broken", {"form": "classify", "values": {}}, "ana")
    store.jobs.finish(job, "failed", f"Cannot map {path}.")
    store.jobs.folder.mkdir(exist_ok=True)
    store.jobs.log_path(job).write_text(f"File \"{worker.__file__}\", line 1, in run\nOSError: '{path}'\n")
    return jobs_page(store, job=str(job))


@pytest.mark.parametrize(
    "words", ['"Cannot map people.csv."', "OSError: 'people.csv'", r"File \"…/worker.py\", line 1"]
)
def test_a_jobs_message_and_log_show_names_for_paths(failed_job, words):
    assert words in failed_job


@pytest.mark.slow
def test_a_result_of_300_columns_is_sent_whole(store):
    sql = "SELECT " + ", ".join(f"{number} AS c{number}" for number in range(300))
    with client_of(store).post("/query.json", data=urlencode({"audit": "hiring", "sql": sql})) as response:
        assert [column["values"] for column in response.json] == [[number] for number in range(300)]


def test_another_audits_views_are_described_only_when_asked_for(store, warehouse):
    warehouse.classify("loans", data=applicants().rename(columns={"age": "tenure"}), prediction="hired")
    client = client_of(store)
    queries = ("audit=hiring", "other=loans")
    assert ["tenure" in client.get(f"/views.json?{query}").text for query in queries] == [False, True]
