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
from evenhand_warehouse.messages import Message
from evenhand_warehouse.question import Question
from evenhand_warehouse.statistics.tally import Flags, Integers
from evenhand_warehouse.store.preview import Preview

Attribute = Annotated[Names, Field(description="the attribute that makes the groups, or several joined by +")]
Group = Annotated[
    str, Field(description="the group to lift: a value of each attribute, or a limit like >=45")
]
Share = Annotated[float | None, Field(gt=0, lt=1, description="the group's due; else its share of the nodes")]


def members(context: Context, attributes: Sequence[str], group: str) -> Flags:
    """With one attribute, + joins several of its values."""
    values = re.split(r"\+(?!\+|$)", group) if len(attributes) > 1 else [group]
    if len(values) != len(attributes):
        raise EvenhandError(f"give group= one value for each of {'+'.join(attributes)}, joined by +.")
    chosen = [context.network.attribute(name, "attribute=") for name in attributes]
    rules = [
        name + "=" * (not re.match(r"\s*([<>]|!=)", value)) + value
        for (name, _), value in zip(chosen, values, strict=True)
    ]
    with Preview.of_attributes(dict(chosen)) as run:
        sql = conditions.to_sql(run, rules, called="group")
        inside: Flags = run.query(f"SELECT coalesce({sql}, false) AS x FROM subjects")["x"].to_numpy()
    if inside.all() or not inside.any():
        raise EvenhandError(
            f"{'every' if inside.any() else 'no'} node has {' and '.join(rules)}. Name another group."
        )
    return inside


def groups(context: Context, attributes: Sequence[str]) -> Integers:
    """Each node's combination of values, missing being one."""
    with Preview.of_attributes(
        dict(context.network.attribute(name, "attribute=") for name in attributes)
    ) as run:
        parts = [Grouping(run, Question()).of(attribute) for attribute in run.manifest.attributes]
        context.notes.extend(Message(part.note) for part in parts if part.note)
        codes = [part.codes(run.query(f"SELECT {part.key_sql} AS x FROM subjects")["x"]) for part in parts]
    return distinct_rows(np.column_stack(codes))[1]
