import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from evenhand_pipeline.reading import casts, glances, spool
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.sources import read_batches, read_table
from evenhand_warehouse.errors import EvenhandError

ROWS = 3000


@pytest.fixture(autouse=True)
def _on_disk(monkeypatch):
    monkeypatch.setattr(spool, "MAX_BYTES_IN_MEMORY", 1)


def in_batches(path):
    return spool.spooled(read_batches(path, "data", batch_bytes=2000))


@pytest.fixture(params=["csv", "parquet"])
def path(request, write, tmp_path):
    """A table whose rules can be settled only by a whole column, or by another column."""
    if request.param == "csv":
        rows = [f"{'man' if n < 900 else 'Man'};1,{n % 7}00;{n},5;\n" for n in range(ROWS)]
        return write("data.csv", "sex;pay;hours;\n" + "".join(rows))
    level = pa.DictionaryArray.from_arrays([1] * (ROWS - 1) + [0], ["low", "high"], ordered=True)
    pq.write_table(pa.table({"level": level, "age": range(ROWS)}), tmp_path / "data.parquet")
    return tmp_path / "data.parquet"


def test_columns_read_as_they_do_in_a_whole_table(path):
    whole = read_table(path, "data")
    expected = read_attributes(whole.columns, whole.notes)
    with in_batches(path) as table:
        found = read_attributes(map(table.whole, table.columns), table.head.notes)
    assert (found, list(table.head.notes)) == (expected, list(whole.notes))


def test_the_input_counts_every_row(path):
    with in_batches(path) as table:
        assert table.as_input("data") == read_table(path, "data").as_input("data")


def test_a_fault_in_a_late_batch_has_its_line(write):
    with in_batches(write("data.csv", "a,b\n" + "1,2\n" * ROWS + "1,x\n")) as table:
        column = table.whole(table.columns[1])
    with pytest.raises(EvenhandError, match=f"line {ROWS + 2}:"):
        casts.as_numbers(column, "score", "Fix it.")


def test_a_form_reads_only_the_start(write, monkeypatch):
    monkeypatch.setattr(glances, "MAX_CELLS", 1)
    with glances.taking(glances.Glance()), in_batches(write("data.csv", "a,b\n" + "1,2\n" * ROWS)) as table:
        assert table.rows == glances.MIN_ROWS
