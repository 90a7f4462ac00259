import csv
import io
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pyarrow.parquet as pq
import pytest

from evenhand import EvenhandError
from evenhand_warehouse.sql import views
from evenhand_warehouse.sql.confined import Queries
from evenhand_warehouse.sql.examples import examples
from evenhand_warehouse.sql.limits import Limits
from tests.support import PASSWORD, app_of, applicants

pytestmark = pytest.mark.slow

ENDLESS = "SELECT sum(hash(a.range + b.range)) FROM range(9999999) a, range(9999999) b"


def ask(store, sql, form="grid", **limits):
    answer = Queries(store, Limits(**limits)).run(sql, form, store.entries("hiring")[-1], "ana")
    with answer.file:
        content = answer.file.read()
    if form == "grid":
        content = {column["name"]: column["values"] for column in json.loads(content)}
    return content, answer.cuts


def test_a_query_joins_audits_and_reaches_earlier_runs(store, warehouse):
    warehouse.classify("hiring", data=applicants(seed=1), prediction="hired")
    warehouse.classify("other", data=applicants(100), prediction="hired")
    sql = """SELECT count(*) FILTER (a.prediction <> b.prediction) AS n, (SELECT count(*) FROM runs) AS runs
        FROM predictions a JOIN "hiring@1".predictions b USING (id) JOIN other.subjects USING (id)"""
    changed = (applicants().hired != applicants(seed=1).hired)[:100].sum()
    assert ask(store, sql) == ({"n": [changed], "runs": [3]}, [])


def test_a_query_reads_no_other_file_and_changes_nothing(store, write):
    store.accounts.add("ana", "analyst", PASSWORD)
    [own] = store.run("hiring").paths("subjects")
    secret = write("secret.txt", "secret")
    before = {path: path.read_bytes() for path in store.folder.parent.rglob("*") if path.is_file()}
    for sql in (
        f"FROM read_text('{secret}')",
        f"FROM read_blob('{store.folder}/catalog.sqlite')",
        f"FROM glob('{store.folder}/*')",
        f"ATTACH '{store.folder}/catalog.sqlite' AS c; FROM c.accounts",
        "FROM accounts",
        f"WITH x AS (COPY (SELECT 1) TO '{own}') FROM x",
        f"EXPORT DATABASE '{secret.parent}/out'",
        f"SET enable_external_access = true; FROM read_text('{secret}')",
        "DELETE FROM subjects",
        "FROM task",
    ):
        with pytest.raises(EvenhandError, match=r"query failed|cannot be changed"):
            ask(store, sql)
    assert before == {path: path.read_bytes() for path in store.folder.parent.rglob("*") if path.is_file()}


def test_an_endless_query_is_stopped_and_stalls_nobody(store):
    queries = Queries(store, Limits(seconds=8))
    home = store.entries("hiring")[-1]
    client = app_of(store).server.test_client()
    with ThreadPoolExecutor() as pool:
        endless = pool.submit(queries.run, ENDLESS, "grid", home, "ana")
        while not queries._asking:
            time.sleep(0.01)
        with pytest.raises(EvenhandError, match="still running"):
            queries.run("SELECT 1", "grid", home, "ana")
        queries.run("SELECT 1", "grid", home, "bob").file.close()
        assert client.get("/numbers/groups.csv?audit=hiring").status_code == 200
        with pytest.raises(EvenhandError, match="limit of 8 seconds"):
            endless.result()


@pytest.mark.skipif(sys.platform != "linux", reason="the cap holds on Linux")
def test_one_huge_value_meets_the_memory_cap(store):
    with pytest.raises(EvenhandError, match="1,000 MB of memory"):
        ask(store, "SELECT length(repeat('ab', 900000000 + range::INT)) FROM range(2)", megabytes=1000)


def test_a_result_says_how_it_was_cut(store):
    values, cuts = ask(store, "SELECT range AS n, repeat('x', 500) AS s, 2**60::BIGINT FROM range(5000)")
    assert len(values["n"]) == 1000
    assert cuts == [
        "There are more rows than these first 1,000.",
        "Values of over 200 characters are shortened.",
    ]


def test_a_download_says_how_it_was_cut(store):
    content, cuts = ask(store, "FROM range(50)", "parquet", saved_rows=10)
    assert pq.read_table(io.BytesIO(content)).num_rows == 10
    assert cuts == ["There are more rows than these first 10."]


def test_a_view_can_be_described(store):
    assert "id" in ask(store, "DESCRIBE subjects")[0]["column_name"]


def test_a_download_holds_no_formula(store):
    content, _ = ask(store, """SELECT '=1+1' AS "@a", -1 AS b, 2 AS b""", "csv")
    assert list(csv.reader(io.StringIO(content.decode()))) == [["'@a", "b", "b_1"], ["'=1+1", "-1", "2"]]


def test_every_example_runs(demo):
    store = demo._store
    for entry in store.latest():
        for title, sql in examples(store.open(entry), entry).items():
            with views.answering(sql, store.catalog.entries(), store.open, entry) as result:
                assert bool(result.fetchall()) != title.startswith("What changed"), sql
