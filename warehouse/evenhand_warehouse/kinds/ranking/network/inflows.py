"""What reaches the selection, or one node, along its links.

That is score, where the model's scores travel along edges. With any other model it is only the links' weight.
"""

from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np
from scipy import sparse

from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.kinds.ranking.network import stored
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.kinds.ranking.why import flows
from evenhand_warehouse.statistics.tally import Floats, Integers


class Carried(Enum):
    """What an amount is of."""

    SCORE = "score"
    LINKS = "links"
    WEIGHT = "weight"  # of links that do not all weigh 1


@dataclass(frozen=True, kw_only=True)
class GroupInflows:
    """What reaches the selected nodes, from anywhere.

    Attributes:
        between: A sparse matrix. It has a row for each source group and a last for the nodes that the filter
            leaves out, and a column for the selected nodes of each group.
        carried: What its amounts are of.
    """

    between: Any
    carried: Carried


@dataclass(frozen=True, kw_only=True)
class NodeInflows:
    """What reaches one node.

    Attributes:
        rows: The nodes that link to it, by what they bring and then by rank.
        groups: The group of each. One that the filter leaves out has the number after the last group's.
        amounts: What each brings.
        restarts: The score that reaches it along no edge.
        carried: What the amounts are of.
    """

    rows: Integers
    groups: Integers
    amounts: Floats
    restarts: float
    carried: Carried


def into_selection(selection: Selection, cells: Cells) -> GroupInflows:
    """Returns what reaches the selected nodes of each group."""
    run = selection.run
    groups = flows.group_of_each(selection, cells)
    is_selected = stored.flags_for(run, stored.selected_rows(selection))
    columns = _flow_columns(selection)
    shape = (len(cells.sizes) + 1, len(cells.sizes))
    between = sparse.csr_array(shape)
    has_weights = False
    for part in stored.edges_in_parts(run):
        edges = stored.only(part, is_selected[part.targets])
        ends = (groups[edges.sources], groups[edges.targets])
        between += sparse.csr_array((_amounts(edges, columns), ends), shape=shape)
        has_weights |= bool((edges.weights != 1).any())
    return GroupInflows(between=between, carried=_carried(selection, has_weights=has_weights))


def into_node(selection: Selection, cells: Cells, row: int) -> NodeInflows:
    """Returns what reaches the node in this stored row."""
    edges = flows.edges(selection, f"target = {row}")
    columns = _flow_columns(selection)
    amounts = _amounts(edges, columns)
    ranks = stored.ranks(selection)[edges.sources]
    order = np.lexsort((edges.sources, ranks, -amounts))  # no rank is NaN, which comes last
    restarts = 0.0
    if columns:
        restarts = float(columns["teleport"][row])
    return NodeInflows(
        rows=edges.sources[order],
        groups=flows.group_of_each(selection, cells)[edges.sources[order]],
        amounts=amounts[order],
        restarts=restarts,
        carried=_carried(selection, has_weights=bool((edges.weights != 1).any())),
    )


def _flow_columns(selection: Selection) -> dict[str, Floats] | None:
    if not selection.facts.flow:
        return None
    return flows.flow_columns(selection)


def _amounts(edges: flows.Edges, columns: dict[str, Floats] | None) -> Floats:
    if columns is None:
        return edges.weights
    return flows.passed(columns, edges)


def _carried(selection: Selection, *, has_weights: bool) -> Carried:
    if selection.facts.flow:
        return Carried.SCORE
    if has_weights:
        return Carried.WEIGHT
    return Carried.LINKS
