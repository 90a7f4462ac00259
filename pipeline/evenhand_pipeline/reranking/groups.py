"""The groups that a remedy is for, named as questions name them."""

import re
from collections.abc import Sequence
from typing import Annotated

import numpy as np
import pyarrow as pa
from pydantic import Field

from evenhand_pipeline.reading.casts import is_numeric
from evenhand_pipeline.specs import Names
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups import conditions
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.messages import Notes
from evenhand_warehouse.question import Question
from evenhand_warehouse.statistics.tally import Flags, Integers
from evenhand_warehouse.store.preview import Preview
from evenhand_warehouse.store.repeated import Repeated

Attribute = Annotated[Names, Field(description="the attribute that makes the groups, or several joined by +")]
Group = Annotated[
    str, Field(description="the group to lift: a value of each attribute, or a limit like >=45")
]
Columns = Sequence[tuple[str, Repeated]]  # attributes, each with its name

JOINING_PLUS = re.compile(r"\+(?!\+|$)")  # not one that ends a value, as in 65+
COMPARISON = re.compile(r"\s*([<>]|!=)")


def members(columns: Columns, group: str, noun: str) -> Flags:
    """Returns which subjects are in a group.

    Args:
        columns: The attributes that make the group.
        group: A value or a limit for each, joined by +. With one attribute, + joins several of its values.
        noun: What a refusal calls a subject.
    """
    names = [name for name, _ in columns]
    values = [group]
    if len(columns) > 1:
        values = JOINING_PLUS.split(group)
    if len(values) != len(columns):
        raise EvenhandError(f"give group= one value for each of {'+'.join(names)}, joined by +.")
    rules = [_rule(name, value) for name, value in zip(names, values, strict=True)]
    inside = np.ones(len(columns[0][1]), bool)
    for (name, column), rule in zip(columns, rules, strict=True):
        with Preview.of_attributes({name: column.values}) as run:
            condition = conditions.to_sql(run, [rule], called="group")
            rows = run.query(f"SELECT coalesce({condition}, false) AS inside FROM subjects")
        inside &= rows["inside"].to_numpy()[column.index]
    if inside.all():
        raise EvenhandError(f"every {noun} has {' and '.join(rules)}. Name another group.")
    if not inside.any():
        raise EvenhandError(f"no {noun} has {' and '.join(rules)}. Name another group.")
    return inside


def _rule(attribute: str, value: str) -> str:
    """Returns a condition as a filter has it: `team=a`, or `age>=45`."""
    if COMPARISON.match(value):
        return f"{attribute}{value}"
    return f"{attribute}={value}"


def numbered(columns: Columns, notes: Notes) -> Integers:
    """Returns the number of each subject's combination of values. To have no value counts as one."""
    groups = np.zeros(len(columns[0][1]), np.int64)
    for name, column in columns:
        codes = _codes(name, column, notes)
        groups *= codes.max() + 1
        groups += codes
        groups[:] = pa.array(groups).dictionary_encode().indices  # so that the numbers stay small
    return groups


def _codes(name: str, column: Repeated, notes: Notes) -> Integers:
    # Quartiles are of all rows. Anything else can be told from the few values that the rows repeat.
    may_need_bins = is_numeric(column.values.type)
    with Preview.of_attributes({name: column[:] if may_need_bins else column.values}) as run:
        [attribute] = run.manifest.attributes
        partition = Grouping(run, Question()).of(attribute)
        codes = partition.codes(run.query(f"SELECT {partition.key_sql} AS value FROM subjects")["value"])
    if partition.note:
        notes.add(partition.note)
    return codes if may_need_bins else codes[column.index]
