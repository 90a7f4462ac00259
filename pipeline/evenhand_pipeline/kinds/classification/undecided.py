"""Leaves out the people for whom nothing was decided, such as applicants who withdrew."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading.attributes import visible
from evenhand_pipeline.reading.casts import as_text
from evenhand_pipeline.reading.table import Column, Table
from evenhand_pipeline.reading.yes_no import BLANK, plain_spelling, plain_values
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Flags
from evenhand_warehouse.wording import counted


def without_undecided(
    data: Table, decisions: Sequence[Column], excluded: Sequence[str], notes: Notes
) -> tuple[Table, dict[str, int]]:
    """Returns the rows that have a decision, and how many others each excluded value left out.

    Args:
        data: A row for each person.
        decisions: Its columns of decisions or scores.
        excluded: The values that stand for no decision.
        notes: Is told how many rows have each of them.
    """
    values = list(dict.fromkeys(plain_spelling(value) for value in excluded))
    matches = np.array([_rows_with(values, column) for column in decisions])  # by column, value and row
    undecided = np.asarray(matches.any(axis=1))  # by column and row
    _refuse_what_only_some_skip(data, decisions, undecided)
    left_out = undecided.any(axis=0)
    if left_out.all():
        raise EvenhandError(
            f"{option('exclude')} leaves no row of {data.name}. Name only what is no decision."
        )
    totals = matches.any(axis=0).sum(axis=1)
    counts = ", ".join(f"{total:,} {value}" for value, total in zip(values, totals, strict=True))
    notes.add(f"{data.name}: {counted(int(left_out.sum()), 'row')} left out, having no decision: {counts}.")

    # Where two columns give a row different reasons, it counts under the first.
    reasons = matches[:, :, left_out].max(axis=0).argmax(axis=0)
    as_given = {plain_spelling(value): value for value in excluded}
    rows_by_value = {as_given[value]: int((reasons == index).sum()) for index, value in enumerate(values)}
    return data.keeping(pc.indices_nonzero(pa.array(~left_out))), rows_by_value


def _rows_with(values: Sequence[str], column: Column) -> list[Flags]:
    """Marks the rows that have each value, as it is read or as the file writes it, such as -1,0."""
    encoded = as_text(column).fill_null("").dictionary_encode()
    spellings = visible(encoded.dictionary)
    as_read = np.array([value or BLANK for value in plain_values(column, spellings)])
    as_written = np.array([plain_spelling(text or "") for text in spellings.to_pylist()])
    codes = encoded.indices.to_numpy()
    return [((as_read == value) | (as_written == value))[codes] for value in values]


def _refuse_what_only_some_skip(data: Table, decisions: Sequence[Column], undecided: Flags) -> None:
    """A model that decides nothing for a group would take that group out of the comparison."""
    rows = np.flatnonzero(undecided.any(axis=0) & ~undecided.all(axis=0))
    if not len(rows):
        return
    row = int(rows[0])
    skipping = decisions[int(undecided[:, row].argmax())]
    deciding = decisions[int(undecided[:, row].argmin())]
    raise data.fault(
        row,
        f"{skipping.name} has no decision, and {deciding.name} has one. The columns differ so in"
        f" {counted(len(rows), 'row')}, and {option('exclude')} would hide whom one of them skips. Write what"
        " happens to those people, or audit each column by itself.",
    )
