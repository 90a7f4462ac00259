"""The start of an upload, as the reader sees it."""

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_dashboard.labels import naming_by_labels
from evenhand_dashboard.workshop import Sample, Values
from evenhand_pipeline.builder import builders
from evenhand_pipeline.reading import conventions, glances
from evenhand_pipeline.reading.files import Alias
from evenhand_pipeline.reading.sources import read_table
from evenhand_pipeline.reading.table import Table
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import naming_options
from evenhand_warehouse.readable import shortened

MAX_ROWS = 5
MAX_COLUMNS = 2_000
MAX_CHARACTERS = 60
MAX_VALUES = 20


def sample_of(upload: Alias, role: str, reading: Values) -> Sample:
    """Returns a file's sample, or the reason that it has none. `reading` has options of `Conventions`."""
    options = [declared for builder in builders().values() for declared in builder.options()]
    with naming_options(naming_by_labels(options)):
        try:
            with conventions.following(conventions.Conventions.of(reading)):
                return _sample(read_upload(upload, role))
        except EvenhandError as error:
            return Sample(fault=str(error))


def read_upload(upload: Alias, role: str) -> Table:
    """Reads a file for the option `role`, within the glance that is being taken."""
    glance = glances.current()
    assert glance
    key = (upload, role, conventions.current().sheet, conventions.current().no_header)
    if key not in glance.tables:
        glance.tables[key] = _read(upload, role)
    return glance.lend(glance.tables[key])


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
    notes = [str(note) for note in table.notes]
    if table.cut_short:
        notes.insert(
            0, f"The file is large, so this is from its first {len(table):,} rows. A job reads them all."
        )
    return Sample(
        names=table.names[:MAX_COLUMNS],
        rows=[list(map(_cell, row)) for row in zip(*starts, strict=True)],
        size=len(table),
        values=[_few_values(values) for values in columns],
        notes=notes,
        cut_short=table.cut_short,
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
