"""Reads an upload in a process of its own, so that no file can stall the server or use up its memory."""

import json
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_dashboard.labels import naming_by_labels
from evenhand_dashboard.workshop import Sample
from evenhand_pipeline.builder import builders
from evenhand_pipeline.reading import conventions
from evenhand_pipeline.reading.files import Alias
from evenhand_pipeline.reading.sources import read_table
from evenhand_pipeline.reading.table import Table
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import naming_options
from evenhand_warehouse.readable import shortened

MAX_SECONDS = 60
MAX_ROWS = 5
MAX_COLUMNS = 2_000
MAX_CHARACTERS = 60
MAX_VALUES = 20


def sample_of(name: str, path: Path, role: str, sheet: str | None) -> Sample:
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=json.dumps([name, str(path), role, sheet]).encode(),
            capture_output=True,
            timeout=MAX_SECONDS,
        )
        return Sample(**json.loads(child.stdout))
    except (subprocess.TimeoutExpired, ValueError):
        raise EvenhandError(
            f"{name} could not be read within {MAX_SECONDS} seconds. Try again, or save it as Parquet."
        ) from None


def _read(upload: Alias, role: str) -> Table:
    """Reads it as whichever builder has its own way to, or else as an ordinary table."""
    usual_names: list[str] = []
    for builder in builders().values():
        table = builder.preview(upload, role)
        if table is not None:
            return table
        for names in builder.usual_columns().values():
            usual_names += names
    return read_table(upload, role, usual_names)


def _sample(table: Table) -> Sample:
    columns = table.values[:MAX_COLUMNS]
    starts = [values[:MAX_ROWS].to_pylist() for values in columns]
    return Sample(
        names=table.names[:MAX_COLUMNS],
        rows=[list(map(_cell, row)) for row in zip(*starts, strict=True)],
        size=len(table),
        values=[_few_values(values) for values in columns],
        notes=[str(note) for note in table.notes],
        blanks=[_count_blanks(values) for values in columns],
    )


def _cell(value: object) -> str:
    return "" if value is None else shortened(str(value), MAX_CHARACTERS)


def _few_values(values: pa.Array) -> list[str]:
    """Returns a column's distinct values, or none if they are many."""
    if pa.types.is_nested(values.type):
        return []
    distinct = values.unique().drop_null()
    if len(distinct) > MAX_VALUES:
        return []
    return sorted({str(value.as_py()).strip() for value in distinct} - {""})


def _count_blanks(values: pa.Array) -> int:
    blanks = int(values.null_count)
    if pa.types.is_string(values.type):
        blanks += pc.sum(pc.equal(pc.utf8_trim_whitespace(values), "")).as_py() or 0
    return blanks


def main() -> None:
    name, path, role, sheet = json.load(sys.stdin)
    options = [declared for builder in builders().values() for declared in builder.options()]
    with (
        naming_options(naming_by_labels(options)),
        conventions.following(conventions.Conventions(sheet=sheet)),
    ):
        try:
            found = _sample(_read(Alias(name, Path(path)), role))
        except EvenhandError as error:
            found = Sample(fault=str(error))
    json.dump(asdict(found), sys.stdout)


if __name__ == "__main__":
    main()
