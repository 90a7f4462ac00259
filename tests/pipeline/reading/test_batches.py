import tracemalloc

import pandas as pd
import pytest

from evenhand import EvenhandError
from evenhand_pipeline.reading.sources import concatenate, read_batches, read_table
from tests.pipeline.reading.support import notes_of, places_of, rows_of

UNTIDY = (
    'A title\nid,text,\n1,"two\n\nlines, é",\n\n# a "comment\n2, "b",\n'
    ',,\nid,text,\n#3,c\n4,"""",,\n5,e,\n6,f,'
)
SIZES = [1, 20]


def everything_of(table):
    categories = {index: order and order.to_pylist() for index, order in table.categories.items()}
    return [table.names, rows_of(table), places_of(table), notes_of(table), table.sha256, categories]


def in_batches(path, size):
    return concatenate(read_batches(path, "data", batch_bytes=size))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_size_of_a_batch_changes_nothing_in_text(write, size, encoding, line_end):
    path = write("t.csv", UNTIDY.replace("\n", line_end), encoding)
    assert everything_of(in_batches(path, size)) == everything_of(read_table(path, "data"))


@pytest.mark.parametrize("size", [1, 100])
def test_the_size_of_a_batch_changes_nothing_in_parquet(tmp_path, size):
    frame = pd.DataFrame(
        {
            "band": pd.Categorical(["old", None, "young"] * 3, ["young", "unused", "old"], ordered=True),
            "dept": pd.Categorical([3, 1, 2] * 3),
            "tags": [["a"], [], ["b", "c"]] * 3,
        }
    )
    path = tmp_path / "t.parquet"
    frame.to_parquet(path, row_group_size=4)
    assert everything_of(in_batches(path, size)) == everything_of(read_table(path, "data"))


@pytest.mark.parametrize("size", [500, 10**6])
@pytest.mark.parametrize("fault", [b"1,2,3,4\n", b'1,"x,2\n', b"Total,,9\n", b"1,\0,2\n"])
def test_the_size_of_a_batch_changes_no_refusal(write, size, fault):
    path = write("t.csv", b"id,a,b\n" + b"1,x,2\n" * 250 + fault + b"1,x,2\n" * 20)
    with pytest.raises(EvenhandError, match="line 252: "):
        in_batches(path, size)


def test_a_batch_knows_its_own_lines(write):
    batches = read_batches(write("t.csv", "id,a\n1,x\n\n2,y\n"), "data", batch_bytes=1)
    assert [places_of(batch) for batch in batches] == [["line 2"], ["line 4"]]


def test_a_batch_of_parquet_knows_its_own_rows(tmp_path):
    pd.DataFrame({"a": [7, 8]}).to_parquet(tmp_path / "t.parquet")
    batches = read_batches(tmp_path / "t.parquet", "data", batch_bytes=1)
    assert [places_of(batch) for batch in batches] == [["row 1"], ["row 2"]]


@pytest.mark.parametrize("name", ["t.csv", "t.parquet"])
def test_a_file_with_no_rows_is_one_empty_batch(tmp_path, name):
    frame = pd.DataFrame({"a": [], "b": []})
    frame.to_csv(tmp_path / "t.csv", index=False)
    frame.to_parquet(tmp_path / "t.parquet")
    assert [batch.names for batch in read_batches(tmp_path / name, "data")] == [["a", "b"]]


def test_a_text_file_is_never_held_whole(write):
    path = write("t.csv", "id,a\n" + f"1,{'x' * 97}\n" * 80_000)
    tracemalloc.start()
    try:
        for _ in read_batches(path, "data", batch_bytes=2**17):
            pass
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < path.stat().st_size / 2


@pytest.mark.parametrize("size", SIZES)
def test_the_title_of_a_second_export_is_seen_across_batches(write, size):
    path = write("t.csv", "March,\nid,a\n1,x\n2,x\nApril,\n\nid,a\n3,x\n")
    with pytest.raises(EvenhandError, match="line 5: this looks like the title"):
        in_batches(path, size)
