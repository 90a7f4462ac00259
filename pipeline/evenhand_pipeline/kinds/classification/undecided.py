"""`--exclude`: people for whom nothing was decided, such as applicants who withdrew."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading.attributes import visible
from evenhand_pipeline.reading.casts import as_text
from evenhand_pipeline.reading.table import Column, Table
from evenhand_pipeline.reading.yes_no import plain_spelling, plain_values
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Flags
from evenhand_warehouse.wording import counted

BLANK = "(blank)"


def without(data: Table, decisions: Sequence[Column], excluded: Sequence[str], notes: Notes) -> Table:
    values = list(dict.fromkeys(map(plain_spelling, excluded)))
    found = np.array([_rows_with(values, column) for column in decisions])  # by model, value and row
    undecided = np.asarray(found.any(axis=1))
    left = undecided.any(axis=0)
    _refuse_what_only_some_skip(data, decisions, undecided)
    if left.all():
        raise EvenhandError(
            f"{option('exclude')} leaves no row of {data.name}. Name only what is no decision."
        )
    totals = found.any(axis=0).sum(axis=1)
    counts = ", ".join(f"{total:,} {value}" for value, total in zip(values, totals, strict=True))
    notes.add(f"{data.name}: {counted(int(left.sum()), 'row')} left out, having no decision: {counts}.")
    return data.keeping(pc.indices_nonzero(pa.array(~left)))


def _rows_with(values: Sequence[str], column: Column) -> list[Flags]:
    encoded = as_text(column).fill_null("").dictionary_encode()
    written = visible(encoded.dictionary)
    as_read = np.array([value or BLANK for value in plain_values(column, written)])
    as_written = np.array([plain_spelling(text or "") for text in written.to_pylist()])
    codes = encoded.indices.to_numpy()
    return [((as_read == value) | (as_written == value))[codes] for value in values]


def _refuse_what_only_some_skip(data: Table, decisions: Sequence[Column], undecided: Flags) -> None:
    """A candidate that decides nothing for a group would take that group out of the comparison."""
    rows = np.flatnonzero(undecided.any(axis=0) & ~undecided.all(axis=0))
    if len(rows):
        lacking, having = (decisions[int(pick(undecided[:, rows[0]]))] for pick in (np.argmax, np.argmin))
        raise data.fault(
            int(rows[0]),
            f"{lacking.name} has no decision, and {having.name} has one. The columns differ so in"
            f" {counted(len(rows), 'row')}, and {option('exclude')} would hide whom one of them skips. Write what"
            " happens to those people, or audit each column by itself.",
        )
