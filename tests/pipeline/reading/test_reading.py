import csv
import gzip
import io
import random

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from evenhand import EvenhandError
from evenhand_pipeline.reading import numbering
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.sources import read_table
from evenhand_warehouse.messages import Notes

WORDS = ["007", "NA", "Zoë", "two words", "a,b", 'say "hi"', "x;y", "#tag", "line\nbreak", "", "1.50"]


def rows_of(table):
    return [list(row) for row in zip(*(values.to_pylist() for values in table.values), strict=True)]


@pytest.mark.parametrize("seed", range(60))
def test_a_random_table_in_a_random_dialect_reads_back(write, seed):
    pick = random.Random(seed)
    words = pick.sample(WORDS, 4)
    rows = [[f"r{n}", *pick.choices(words, k=2)] for n in range(pick.randint(3, 30))]
    text = io.StringIO()
    dialect = {
        "delimiter": pick.choice(",;\t|"),
        "lineterminator": pick.choice(["\n", "\r\n"]),
        "quoting": pick.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    }
    csv.writer(text, **dialect).writerows([["id", "left", "right"], *rows])
    content = (pick.choice(["", "# a comment\n\n", "A title\n"]) + text.getvalue()).encode(
        pick.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    )
    table = read_table(write("t.csv", pick.choice([bytes, gzip.compress])(content)), "nodes")
    assert (table.names, rows_of(table)) == (["id", "left", "right"], rows)


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_frames_and_parquet_read_alike(tmp_path, make):
    columns = {"id": ["007", "7"], "age": [30, 41]}
    pd.DataFrame(columns).to_parquet(tmp_path / "t.parquet")
    for source in (make(columns), tmp_path / "t.parquet"):
        assert rows_of(read_table(source, "nodes")) == [["007", 30], ["7", 41]]


def test_places_count_the_files_own_lines(write):
    table = read_table(write("t.csv", '# note\nid,text\n\na,"two\nlines"\n,\nb,x\n'), "nodes")
    assert [table.place(row) for row in (-1, 0, 1)] == ["line 2", "line 4", "line 7"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("id,a\n1,x\n2,x,y\n3,x\n", "line 3: it has 3 fields"),
        ("id,a,b\n1,x,y\n2,x\n3,x,y\n", "line 3: it has 2 fields"),
        ('id,a\n1,"x\n2,y\n3,z\n', "line 2: a quotation mark"),
        ('id,a\n1,"x\n2,"y\n3,z\n', "line 2: a quotation mark"),
        ("id,a\n1,é\n".encode() + b"2,\xe9\n", "line 3: the encoding"),
        (b"PAR1 cut short", "not whole Parquet"),
        (b"\x00\x01\x02", "neither text"),
    ],
)
def test_doubt_is_refused_with_its_place(write, content, message):
    with pytest.raises(EvenhandError, match=f"t.csv.*{message}"):
        read_table(write("t.csv", content), "nodes")


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (["1", "2.5", "N/A", ""], [1.0, 2.5, None, None]),
        (["F", "F", "T"], ["F", "F", "T"]),
        (["007", "7"], ["007", "7"]),
        (["Female", "female ", "Female", "?"], ["Female", "Female", "Female", None]),
        (["NA", "FR", "DE"], ["NA", "FR", "DE"]),
        (["NA", "north", "south"], [None, "north", "south"]),
        (["12345678901234567", "12345678901234568"], ["12345678901234567", "12345678901234568"]),
    ],
)
def test_attributes_are_cast_on_purpose(write, written, read):
    table = read_table(write("t.csv", "id,a\n" + "".join(f"x,{value}\n" for value in written)), "nodes")
    assert read_attributes(table.columns[1:], Notes())["a"].to_pylist() == read


@pytest.mark.parametrize("bits", [64, 9])
def test_ids_are_numbered_alike_by_sorting_even_when_hashes_clash(monkeypatch, bits):
    monkeypatch.setattr(numbering, "HASH_BITS", bits)
    monkeypatch.setattr(numbering, "BLOCK", 700)
    pick = random.Random(0)
    columns = [
        pa.array([f"é{pick.randrange(900)}" for _ in range(size)], pa.string()) for size in (0, 2000, 2000)
    ]
    expected, (codes, ids) = pa.concat_arrays(columns).dictionary_encode(), numbering._by_sorting(columns)
    assert (codes.tolist(), ids) == (expected.indices.to_pylist(), expected.dictionary)
