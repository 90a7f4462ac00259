"""What a warehouse keeps beside its runs: accounts, uploads, jobs, saved views, checkpoints and the trash."""

import io

import pyarrow as pa
import pytest

from evenhand import EvenhandError
from evenhand_warehouse.store import jobs
from evenhand_warehouse.store.folder import Store
from tests.support import PASSWORD


@pytest.fixture
def empty(tmp_path):
    return Store(tmp_path / "audits")


def upload(store, name, content=b"id\n1\n"):
    return store.uploads.add(name, io.BytesIO(content), "ana")


def test_changing_a_role_keeps_the_password(empty):
    empty.accounts.add("Ana", "viewer", PASSWORD)
    before = empty.accounts.find("ana")
    empty.accounts.change("ANA", "analyst", None)
    after = empty.accounts.find("ana")
    assert after.role == "analyst"
    assert after.password_hash == before.password_hash


def test_a_short_password_is_refused(empty):
    with pytest.raises(EvenhandError, match="8 to 1,000 characters"):
        empty.accounts.add("ana", "viewer", "short")


def test_other_content_under_a_taken_name_is_numbered(empty):
    names = [upload(empty, "C:\\folder\\a.csv.gz", content).name for content in (b"1", b"2", b"3")]
    assert names == ["a.csv.gz", "a (2).csv.gz", "a (3).csv.gz"]


def test_the_same_file_is_kept_once(empty):
    assert upload(empty, "a.csv") == upload(empty, "a.csv")


def test_a_job_that_fails_while_it_is_being_cancelled_is_cancelled(empty):
    job_id = empty.jobs.add("a", {}, "ana")
    empty.jobs.start(job_id)
    empty.jobs.cancel(job_id, "bob")
    empty.jobs.finish(job_id, "failed", "It was killed.")
    assert empty.jobs.get(job_id).state == "cancelled"


def test_a_long_log_shows_its_last_whole_lines(empty, monkeypatch):
    monkeypatch.setattr(jobs, "MAX_LOG_BYTES_SHOWN", 10)
    empty.jobs.folder.mkdir(parents=True)
    empty.jobs.log_path(1).write_bytes(b"the start\nthe end")
    assert empty.jobs.log(1) == "…\nthe end"


def test_an_unfinished_job_cannot_be_removed(empty):
    job_id = empty.jobs.add("a", {}, "ana")
    with pytest.raises(EvenhandError, match="has changed"):
        empty.trash.remove("job", str(job_id), "ana")


def test_purging_everything_deletes_only_the_removed_uploads(empty):
    kept = upload(empty, "kept.csv")
    empty.trash.remove("upload", upload(empty, "gone.csv").id, "ana")
    empty.trash.purge(None)
    assert list(empty.uploads.folder.iterdir()) == [empty.uploads.path(kept)]


def test_a_saved_view_comes_back_with_its_run(store):
    runs = store.entries("hiring")
    store.views.add(" A  view ", "", runs[0], "?audit=hiring", "ana")
    store.trash.remove_runs(runs, "ana")
    assert store.views.all() == []
    store.trash.restore_runs("hiring")
    assert [view.title for view in store.views.all()] == ["A view"]


def test_a_checkpoint_loads_as_it_was_saved(empty):
    table = pa.table({"n": [1, 2]})
    empty.checkpoints.save("key", {"seconds": 1}, table)
    assert empty.checkpoints.load("key") == ({"seconds": 1}, table)
