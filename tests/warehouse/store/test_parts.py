import shutil
from dataclasses import replace

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import evenhand
from evenhand import EvenhandError
from evenhand_warehouse.sql import views
from evenhand_warehouse.sql.confined import Queries
from evenhand_warehouse.store import parts
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.manifest import Provenance
from evenhand_warehouse.store.preview import Preview
from evenhand_warehouse.store.writing import Draft, ModelOutcomes


def numbers(size):
    return pa.table({"n": np.arange(size)})


def draft_of(size, **tables):
    """A draft whose id, attribute, weight and score are all the subject's row number."""
    row = np.arange(size, dtype=float)
    yes = np.ones(size, bool)
    return Draft(
        kind="classification",
        ids=pa.array(np.arange(size)).cast(pa.string()),
        attributes={"row": pa.array(row)},
        derived=frozenset(),
        sensitive=[],
        models=[ModelOutcomes("m", "imported", pa.table({"score": row, "prediction": yes}))],
        tables={"truth": pa.table({"label": yes, "weight": row}).to_batches(777), **tables},
        facts={},
        provenance=Provenance([], {}, []),
    )


@pytest.fixture
def parts_of_ten(monkeypatch):
    monkeypatch.setattr(parts, "ROWS_PER_PART", 10)


@pytest.mark.usefixtures("parts_of_ten")
class TestWriting:
    @pytest.mark.parametrize(("size", "rows"), [(0, [0]), (9, [9]), (20, [10, 10]), (21, [10, 10, 1])])
    def test_every_part_but_the_last_is_full(self, tmp_path, size, rows):
        assert [part.rows for part in parts.write_parts(tmp_path, "t", numbers(size))] == rows

    @pytest.mark.parametrize("batch", [1, 7, 10, 23])
    def test_the_parts_do_not_depend_on_how_the_rows_arrive(self, tmp_path, batch):
        table = numbers(45)
        pieces = [table.slice(0, 0), *table.to_batches(batch), table.slice(0, 0)]
        written = parts.write_parts(tmp_path, "t", iter(pieces))
        stored = [pq.read_table(tmp_path / part.file)["n"].to_pylist() for part in written]
        assert stored == [list(range(start, min(start + 10, 45))) for start in range(0, 45, 10)]

    def test_parts_are_written_before_the_last_batch_is_read(self, tmp_path):
        def batches():
            yield from numbers(25).to_batches(5)
            assert len(list(tmp_path.iterdir())) == 2

        parts.write_parts(tmp_path, "t", batches())

    def test_a_batch_of_other_types_is_refused(self, tmp_path):
        with pytest.raises(ValueError, match="same columns"):
            parts.write_parts(tmp_path, "t", [numbers(10), pa.table({"n": [0.5]})])

    def test_a_table_of_no_batches_is_refused(self, tmp_path):
        with pytest.raises(ValueError, match="one batch at least"):
            parts.write_parts(tmp_path, "t", [])

    def test_categories_in_batches_are_refused(self, tmp_path):
        batches = [pa.table({"size": pa.array(["small"]).dictionary_encode()})]
        with pytest.raises(ValueError, match="given whole"):
            Store(tmp_path).publish("a", draft_of(3, items=batches))

    def test_a_model_of_too_few_rows_is_refused(self, tmp_path):
        with pytest.raises(ValueError, match="one row for each subject"):
            Store(tmp_path).publish("a", replace(draft_of(3), models=draft_of(2).models))

    def test_a_refusal_among_the_batches_leaves_no_part_behind(self, tmp_path):
        def batches():
            yield numbers(25)
            raise EvenhandError("line 26 is bad")

        with pytest.raises(EvenhandError, match="line 26"):
            Store(tmp_path).publish("a", draft_of(3, edges=batches()))
        assert list(tmp_path.glob("runs/*")) == []

    def test_one_part_of_each_table_holds_the_same_subjects(self, tmp_path):
        run = Store(tmp_path).publish("a", draft_of(25))
        joined = " POSITIONAL JOIN ".join(run.scan(name, part=2) for name in ("subjects", "truth", "model0"))
        rows = run.query(f"SELECT a0, weight, score FROM {joined}").to_pylist()
        assert rows == [{"a0": n, "weight": n, "score": n} for n in range(20, 25)]


def test_a_preview_reads_a_table_that_comes_in_batches():
    with Preview(draft_of(2000)) as run:
        assert run.query(f"FROM {run.scan('truth')}")["weight"].to_pylist() == list(range(2000))


class TestOrder:
    """There are over ten parts, each of several row groups, and eight threads."""

    SIZE = 120_001

    @pytest.fixture(scope="class")
    @classmethod
    def run(cls, tmp_path_factory):
        warehouse = evenhand.open(tmp_path_factory.mktemp("order"))
        warehouse.classify("small", data={"y": [0, 1]}, prediction="y")
        draft = replace(draft_of(cls.SIZE), facts=warehouse._store.run("small").manifest.facts)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(parts, "ROWS_PER_PART", 9_001)
            patch.setattr(parts, "ROWS_PER_GROUP", 2_500)
            return warehouse._store.publish("a", draft)

    @pytest.mark.parametrize(
        "sql",
        [
            "SELECT a0, score FROM {subjects} POSITIONAL JOIN {model}",
            "SELECT a0, s FROM {subjects} POSITIONAL JOIN (SELECT score + 0 AS s FROM {model})",
            "SELECT * FROM (SELECT a0 + 0 FROM {subjects}) POSITIONAL JOIN range({size})",
            "SELECT score, row_number() OVER () - 1 FROM {model}",
        ],
    )
    def test_a_scan_keeps_it(self, run, sql):
        sql = sql.format(subjects=run.scan("subjects"), model=run.scan("model0"), size=self.SIZE)
        with duckdb.connect(config={"threads": 8}) as connection:
            for column in connection.sql(sql).to_arrow_table().columns:
                np.testing.assert_array_equal(column, np.arange(self.SIZE))

    @pytest.mark.parametrize("first", [0, 50_000])
    def test_the_sql_views_keep_it(self, run, first):
        sql = f"SELECT id::INT, weight, score FROM a.predictions WHERE score >= {first}"
        with views.answering(sql, [run.entry], lambda _: run, threads=8) as result:
            for column in result.to_arrow_table().columns:
                np.testing.assert_array_equal(column, np.arange(first, self.SIZE))


def lose(path, other):
    path.unlink()


def drop_a_row(path, other):
    pq.write_table(pq.read_table(path).slice(1), path)


def cut_short(path, other):
    path.write_bytes(path.read_bytes()[:-20])


def swap(path, other):
    content = path.read_bytes()
    assert len(content) == other.stat().st_size  # or their sizes would tell them apart
    path.write_bytes(other.read_bytes())
    other.write_bytes(content)


def flip_a_bit(path, other):
    scores = pq.read_metadata(path).row_group(0).column(0)
    content = bytearray(path.read_bytes())
    content[scores.data_page_offset + scores.total_compressed_size - 1] ^= 1
    path.write_bytes(content)


@pytest.fixture(scope="module")
def three_parts(tmp_path_factory):
    """An audit of three people, with a part for each."""
    warehouse = evenhand.open(tmp_path_factory.mktemp("parts"))
    scores = {"id": ["x", "y", "z"], "team": ["a", "b", "a"], "m": [1.1, 1.2, 1.3]}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parts, "ROWS_PER_PART", 1)
        warehouse.classify("a", data=scores, score="m", threshold=1)
    return warehouse.folder


@pytest.fixture
def in_parts(three_parts, tmp_path):
    return evenhand.open(shutil.copytree(three_parts, tmp_path / "copy"))


@pytest.fixture(params=[lose, drop_a_row, cut_short, swap, flip_a_bit])
def damaged(request, in_parts):
    [folder] = in_parts.folder.glob("runs/*")
    request.param(folder / "model0.1.parquet", folder / "model0.2.parquet")
    return in_parts


def test_a_group_question_refuses_a_damaged_part(damaged):
    with pytest.raises(EvenhandError, match=r"a@1 is damaged: .*model0\.1\.parquet"):
        damaged["a"].groups("team")


def test_sql_refuses_a_damaged_part(damaged):
    with pytest.raises(EvenhandError, match=r"a@1 is damaged: .*model0\.1\.parquet"):
        damaged.sql("FROM a.predictions")


@pytest.mark.slow
def test_confined_sql_refuses_a_damaged_part(damaged):
    store = damaged._store
    with pytest.raises(EvenhandError, match=r"a@1 is damaged: .*model0\.1\.parquet"):
        Queries(store).run("FROM predictions", "grid", store.entries("a")[0], "ana")


def test_verification_names_a_damaged_part(damaged):
    [fault] = damaged.verify()
    assert "model0.1.parquet" in fault["fault"]


@pytest.mark.slow
def test_confined_sql_reads_every_part(in_parts):
    store = in_parts._store
    answer = Queries(store).run("SELECT id, score FROM predictions", "csv", store.entries("a")[0], "ana")
    with answer.file:
        assert answer.file.read().decode().split() == ["id,score", "x,1.1", "y,1.2", "z,1.3"]


def test_an_export_joins_the_parts_in_one_file(in_parts, tmp_path):
    paths = in_parts["a"].export(tmp_path / "out")
    assert pq.read_table(paths["predictions"])["score"].to_pylist() == [1.1, 1.2, 1.3]


def test_a_restored_run_has_every_part(in_parts):
    in_parts.remove("a")
    in_parts.restore("a")
    assert sum(row["size"] for row in in_parts["a"].groups("team")) == 3


def test_purging_deletes_every_part(in_parts):
    in_parts.remove("a")
    in_parts._store.trash.purge("a")
    assert list(in_parts.folder.rglob("*.parquet")) == []
