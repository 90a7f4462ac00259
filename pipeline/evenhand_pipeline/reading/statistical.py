"""Reads the files of Stata, SPSS and SAS. Where values have labels, the labels become the values."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pyarrow as pa

from evenhand_pipeline.reading.files import Stream
from evenhand_pipeline.reading.table import Table
from evenhand_pipeline.reading.typed import from_objects, typed_table
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.wording import exact

READERS = {"Stata": "read_dta", "SPSS": "read_sav", "SAS": "read_sas7bdat", "SAS transport": "read_xport"}
TRANSPORT_RECORD_BYTES = 80


def read_statistical(stream: Stream, file_format: str) -> Table:
    """Reads a file whose format is a key of `READERS`."""
    import pyreadstat

    def damaged(reason: object) -> EvenhandError:
        return EvenhandError(f"{stream.name} is not a whole {file_format} file ({reason}). Write it again.")

    # That format does not say how many rows it has, so only its length can show that some are lost.
    if file_format == "SAS transport" and len(stream.read()) % TRANSPORT_RECORD_BYTES:
        raise damaged("it is cut short")
    # Stata's labels come last, and would be lost in silence.
    if stream.head().startswith(b"<stata_dta>") and b"</stata_dta>" not in stream.read():
        raise damaged("it is cut short")
    read = getattr(pyreadstat, READERS[file_format])
    try:
        with stream.open() as opened:
            variables, metadata = read(opened, output_format="dict")
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise damaged(error) from error

    columns = []
    labelled_names = []
    partly_labelled = set()
    for index, (name, values) in enumerate(variables.items()):
        column = from_objects(values)
        if metadata.readstat_variable_types[name] == "float" and pa.types.is_floating(column.type):
            column = column.cast(pa.float32()).cast(pa.string()).cast(pa.float64())  # so that 0.7 stays 0.7
        declared_labels = metadata.variable_value_labels.get(name, {})
        labels = {code: label for code, label in declared_labels.items() if label.strip()}
        codes = set(column.unique().drop_null().to_pylist()) if labels else set()
        if codes & set(labels):
            column = _labelled(column, labels)
            labelled_names.append(name)
            if codes - set(labels):  # as where 99 among ages is "Refused"
                partly_labelled.add(index)
        columns.append(column)

    table = typed_table(stream.name, list(variables), columns, sha256=stream.sha256)
    if labelled_names:
        table.notes.add(f"{stream.name}: labels were read in place of codes in {listing(labelled_names)}.")
    return replace(table, spelled=frozenset(partly_labelled))


def _labelled(column: pa.Array, labels: Mapping[Any, str]) -> pa.Array:
    """Returns a column as text: each value's label, or its own spelling if it has none."""
    encoded = column.dictionary_encode()
    spellings = []
    for code in encoded.dictionary.to_pylist():
        if code in labels:
            spellings.append(labels[code])
        elif isinstance(code, float):
            spellings.append(exact(code))
        else:
            spellings.append(str(code))
    return pa.array(spellings, pa.string()).take(encoded.indices)
