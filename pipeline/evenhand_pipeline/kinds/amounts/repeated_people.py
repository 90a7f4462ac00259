"""Spots a row for each person in each period by the table's shape, whatever its column of ids is called."""

from collections.abc import Collection, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.kinds.amounts import words
from evenhand_pipeline.kinds.amounts.amounts import Amount
from evenhand_pipeline.reading.casts import as_text, is_numeric
from evenhand_pipeline.reading.table import Column, Table
from evenhand_pipeline.usual_prompts import usable_columns
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.persons import is_a_persons_id

MAX_PERIODS = 400
MIN_PEOPLE = 10
MIN_ROWS_FOR_EACH = 1.5
MIN_SHARE_OF_PERIODS = 0.4  # that a person has a row for, on average
MAX_EXCEPTIONS = 0.05  # as a share: corrections add rows, and a few people's attributes change


def doubt_the_people(
    amounts: Sequence[Amount],
    data: Table,
    notes: Notes,
    *,
    attributes: Collection[str],
    sensitive: Collection[str],
    but: Collection[str],
) -> None:
    """Warns, with every figure, that rows which are counted as people seem to be people's periods.

    Args:
        amounts: They take the warning.
        data: The rows.
        notes: They take it too.
        attributes: The names of the columns that are stored.
        sensitive: The names of those that a person keeps from row to row.
        but: The names of the columns that cannot say who a row is about.
    """
    columns = usable_columns(data, but=but)
    lasting = [column for column in columns if column.name in sensitive]
    for period in columns:
        periods = _distinct(period) if words.names_a_period(period.name) else 0
        if not 2 <= periods <= MAX_PERIODS:
            continue
        most_people = len(data) / max(MIN_ROWS_FOR_EACH, MIN_SHARE_OF_PERIODS * periods)
        for person in columns:
            people = _distinct(person)
            if not MIN_PEOPLE <= people <= most_people or people * periods < len(data) * (1 - MAX_EXCEPTIONS):
                continue
            if _pairs(person, period) < len(data) * (1 - MAX_EXCEPTIONS):
                continue
            if any(_pairs(person, column) > people * (1 + MAX_EXCEPTIONS) for column in lasting):
                continue
            if person.name in attributes and is_a_persons_id(person.name, distinct=people):
                return  # its name draws a warning already
            doubt = (
                f"The {len(data):,} rows seem to be of {people:,} people, with one for each “{person.name}”"
                f" in each “{period.name}”. Each row counts as a different person, so over several periods"
                " the sizes are too large, and a gap can seem surer than it is."
            )
            notes.add(doubt, advice=f"Give {option('person', person.name)}, or keep one period in the file.")
            for amount in amounts:
                amount.doubts.append(doubt)
            return


def _values(column: Column) -> pa.Array:
    return column.values if is_numeric(column.values.type) else as_text(column)


def _distinct(column: Column) -> int:
    return int(pc.count_distinct(_values(column)).as_py())


def _pairs(one: Column, other: Column) -> int:
    """Returns how many different pairs of values two columns have."""
    both = pa.table({"one": _values(one), "other": _values(other)})
    return len(both.group_by(["one", "other"]).aggregate([]))
