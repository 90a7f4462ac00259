"""The nodes of the groups that a remedy is for."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from evenhand_pipeline.kinds.ranking.ranker import Context
from evenhand_pipeline.reranking.groups import Columns, numbered
from evenhand_pipeline.reranking.groups import members as members_among
from evenhand_warehouse.statistics.tally import Flags, Integers
from evenhand_warehouse.store.repeated import Repeated

Share = Annotated[float | None, Field(gt=0, lt=1, description="the group's due; else its share of the nodes")]


def members(context: Context, attributes: Sequence[str], group: str) -> Flags:
    """Returns which nodes are in a group."""
    return members_among(_columns(context, attributes), group, "node")


def groups(context: Context, attributes: Sequence[str]) -> Integers:
    """Returns the number of each node's group."""
    return numbered(_columns(context, attributes), context.notes)


def _columns(context: Context, attributes: Sequence[str]) -> Columns:
    columns = [context.network.attribute(name, "attribute=") for name in attributes]
    return [(name, Repeated(values, np.arange(len(values)))) for name, values in columns]
