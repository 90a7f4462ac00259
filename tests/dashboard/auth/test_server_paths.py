"""No message that reaches a browser shows a path on the server."""

import io
import re
import sys
import tempfile
from pathlib import Path

import pytest

import evenhand
from evenhand_dashboard.auth.server_paths import without_paths
from evenhand_warehouse.store.disk import writing_to
from tests.dashboard.auth.test_sign_in import open_page
from tests.support import app_of


@pytest.fixture
def warehouse(tmp_path):
    return evenhand.open(tmp_path / "a team's (private) folder" / "audits")


@pytest.fixture
def damaged(store):
    store.run("hiring").paths("subjects")[0].write_bytes(b"not Parquet")
    return app_of(evenhand.open(store.folder)._store).server.test_client()


@pytest.mark.parametrize("path", ["/panels.json", "/numbers/groups.csv", "/report.html"])
def test_a_damaged_file_goes_by_its_audits_name(damaged, path):
    assert (
        "damaged: subjects.0.parquet of hiring@1 cannot be read." in damaged.get(f"{path}?audit=hiring").text
    )


@pytest.mark.parametrize("query", ["?audit=hiring", "?audit=hiring&tab=sql", "?audit=nothing", ""])
def test_no_page_shows_the_warehouses_folder(damaged, query):
    assert "private" not in open_page(damaged, query).text


@pytest.mark.slow
def test_a_query_of_a_damaged_audit_names_no_path(damaged):
    assert (
        "subjects.0.parquet of hiring@1" in damaged.post("/query.csv", data="audit=hiring&sql=SELECT+1").text
    )


def test_a_warehouse_that_is_the_place_of_an_error_is_left_out(warehouse):
    text = app_of(warehouse._store).server.test_client().get("/report.html?audit=x").text
    assert text == 'There is no audit "x", nor any other.'


def test_an_upload_that_cannot_be_kept_names_no_path_or_flag(store):
    store.uploads.folder.write_text("a file where the folder should be")
    text = app_of(store).server.test_client().post("/upload?name=a.csv", data=b"a\n1\n").text
    assert re.fullmatch(r"The server's storage cannot be written \([\w ]+\)\.", text)


def test_outside_a_request_an_error_keeps_its_path(store):
    app_of(store).server.test_client().get("/report.html?audit=x")
    with pytest.raises(evenhand.EvenhandError) as raised, writing_to(store.folder):
        raise OSError
    assert str(store.folder) in str(raised.value)


@pytest.mark.parametrize("removed", [False, True])
def test_an_uploads_path_becomes_its_name(store, removed):
    upload = store.uploads.add("people.csv", io.BytesIO(b"a\n1\n"), "ana")
    if removed:
        store.trash.remove("upload", upload.id, "ana")
    assert without_paths(store, f"Cannot read {store.uploads.path(upload)}.") == "Cannot read people.csv."


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (f"No such file: '{Path(tempfile.gettempdir(), 'tmp1', 'a.csv')}'", "No such file: '…/a.csv'"),
        (f"{Path(sys.prefix, 'lib', 'fit.py')}:12: Warning", "…/fit.py:12: Warning"),
        (f"It is in {sys.prefix}.", "It is in a folder on the server."),
        (r'  File "C:\Users\Ana Ruiz\model.py", line 3, in rank', '  File "…/model.py", line 3, in rank'),
    ],
)
def test_of_any_other_path_only_the_last_name_is_kept(warehouse, text, shown):
    assert without_paths(warehouse._store, text) == shown


@pytest.mark.parametrize(
    "text",
    [
        'The weight "n/a" is not a number.',
        "1/2/2020",
        "https://example.org/usr/x",
        'No value "/jobs/sales/12".',
    ],
)
def test_other_text_with_slashes_is_left_alone(warehouse, text):
    assert without_paths(warehouse._store, text) == text
