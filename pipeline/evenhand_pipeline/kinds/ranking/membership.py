"""The groups that a remedy is for, named as questions name them."""

import re
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from evenhand_pipeline.kinds.ranking.ranker import Context
from evenhand_pipeline.specs import Names
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups import conditions
from evenhand_warehouse.groups.cells import distinct_rows
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.question import Question
from evenhand_warehouse.statistics.tally import Flags, Integers
from evenhand_warehouse.store.preview import Preview

Attribute = Annotated[Names, Field(description="the attribute that makes the groups, or several joined by +")]
Group = Annotated[
    str, Field(description="the group to lift: a value of each attribute, or a limit like >=45")
]
Share = Annotated[float | None, Field(gt=0, lt=1, description="the group's due; else its share of the nodes")]

JOINING_PLUS = re.compile(r"\+(?!\+|$)")  # not one that ends a value, as in 65+
COMPARISON = re.compile(r"\s*([<>]|!=)")


def members(context: Context, attributes: Sequence[str], group: str) -> Flags:
    """Returns which nodes are in a group.

    Args:
        context: The model's context.
        attributes: The attributes that make the group.
        group: A value or a limit for each, joined by +. With one attribute, + joins several of its values.
    """
    values = [group]
    if len(attributes) > 1:
        values = JOINING_PLUS.split(group)
    if len(values) != len(attributes):
        raise EvenhandError(f"give group= one value for each of {'+'.join(attributes)}, joined by +.")
    columns = [context.network.attribute(name, "attribute=") for name in attributes]
    rules = [_rule(name, value) for (name, _), value in zip(columns, values, strict=True)]
    with Preview.of_attributes(dict(columns)) as run:
        condition = conditions.to_sql(run, rules, called="group")
        rows = run.query(f"SELECT coalesce({condition}, false) AS inside FROM subjects")
        inside: Flags = rows["inside"].to_numpy()
    if inside.all():
        raise EvenhandError(f"every node has {' and '.join(rules)}. Name another group.")
    if not inside.any():
        raise EvenhandError(f"no node has {' and '.join(rules)}. Name another group.")
    return inside


def _rule(attribute: str, value: str) -> str:
    """Returns a condition as a filter has it: `team=a`, or `age>=45`."""
    if COMPARISON.match(value):
        return f"{attribute}{value}"
    return f"{attribute}={value}"


def groups(context: Context, attributes: Sequence[str]) -> Integers:
    """Returns the number of each node's combination of values. To have no value counts as one."""
    columns = dict(context.network.attribute(name, "attribute=") for name in attributes)
    codes = []
    with Preview.of_attributes(columns) as run:
        for attribute in run.manifest.attributes:
            partition = Grouping(run, Question()).of(attribute)
            if partition.note:
                context.notes.add(partition.note)
            keys = run.query(f"SELECT {partition.key_sql} AS value FROM subjects")["value"]
            codes.append(partition.codes(keys))
    _, group_of_each = distinct_rows(np.column_stack(codes))
    return group_of_each
