"""Single nodes, with their groups and their positions under both models."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa

from evenhand_warehouse import quoting
from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.groups.values import MISSING, label_of
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers
from evenhand_warehouse.store.run import Run

MAX_DETAILS = 8
BELOW_EVERY_RANK = 2.0**62
ORDER = "ORDER BY rank, base_rank, id"
POSITIONS = "rank, score, selected, base_rank, base_score, base_selected"


@dataclass(frozen=True, kw_only=True)
class Positions:
    """Some nodes' positions under the model with this label. An unscored node has NaN."""

    label: str
    rank: Floats
    score: Floats
    selected: Flags


@dataclass(frozen=True)
class Nodes:
    group: Integers
    base: Positions
    model: Positions

    @classmethod
    def where(cls, selection: Selection, cells: Cells, condition: str) -> Self:
        """Returns the nodes that meet a condition in SQL, in order of rank."""
        rows = selection.select(f"{key_columns(cells.partitions)}, {POSITIONS}", f"WHERE {condition} {ORDER}")
        return cls.of(selection, cells, rows)

    @classmethod
    def of(cls, selection: Selection, cells: Cells, rows: pa.Table) -> Self:
        """Returns the nodes of a query that selected the cells' key columns and `POSITIONS`."""
        return cls(
            group=cells.locate(rows),
            base=_positions(rows, selection.base.label, prefix="base_"),
            model=_positions(rows, selection.model.label, prefix=""),
        )

    def __len__(self) -> int:
        return len(self.group)

    @cached_property
    def direction(self) -> Floats:
        """1 for promoted, −1 for demoted. To have no rank is to be below every rank."""
        before = np.nan_to_num(self.base.rank, nan=BELOW_EVERY_RANK)
        after = np.nan_to_num(self.model.rank, nan=BELOW_EVERY_RANK)
        signs: Floats = np.sign(before - after)
        return signs


def _positions(rows: pa.Table, label: str, *, prefix: str) -> Positions:
    return Positions(
        label=label,
        rank=rows[f"{prefix}rank"].to_numpy().astype(float),
        score=rows[f"{prefix}score"].to_numpy(),
        selected=rows[f"{prefix}selected"].to_numpy().astype(bool),
    )


@dataclass(frozen=True)
class Detail:
    id: str
    attributes: dict[str, str]


def details(selection: Selection, cells: Cells, condition: str) -> list[Detail]:
    """Returns who the nodes are, in the order of `Nodes.where`. Attributes that make the groups lead."""
    attributes = selection.run.manifest.attributes
    grouping = [attribute for attribute in attributes if attribute.name in cells.attributes]
    others = [attribute for attribute in attributes if attribute.name not in cells.attributes]
    shown = [*grouping, *others][:MAX_DETAILS]
    columns = ", ".join(["id", *(attribute.column for attribute in shown)])
    described = []
    for row in selection.select(columns, f"WHERE {condition} {ORDER}").to_pylist():
        labels = {attribute.name: _label(row[attribute.column]) for attribute in shown}
        described.append(Detail(row["id"], labels))
    return described


def _label(value: Any) -> str:
    if value is None:
        return MISSING
    return label_of(value)


def with_id(node: str) -> str:
    """Returns the condition in SQL that one node meets."""
    return f"id = {quoting.text(node)}"


def numbered(selection: Selection) -> str:
    """Returns SQL for every node, with the number of its stored row as `node`. Edges name it by that."""
    return f"({selection.everyone}) POSITIONAL JOIN range({selection.run.manifest.subjects}) AS n(node)"


def row_of(selection: Selection, node: str) -> int | None:
    """Returns the stored row of the node with this id, if there is one and the filter keeps it."""
    sql = f"SELECT node FROM {numbered(selection)} WHERE {with_id(node)} AND ({selection.condition})"
    rows: list[int] = selection.run.query(sql)["node"].to_pylist()
    return rows[0] if rows else None


def in_rows(selection: Selection, cells: Cells, rows: Integers) -> tuple[list[str], Nodes]:
    """Returns the ids and the nodes of some stored rows, in their order. The filter must keep them."""
    listed = ", ".join(str(row) for row in rows)
    sql = f"""
        SELECT id, {key_columns(cells.partitions)}, {POSITIONS} FROM {numbered(selection)}
        WHERE node IN ({listed}) ORDER BY node
    """
    _, places = np.unique(rows, return_inverse=True)
    found = selection.run.query(sql).take(places)
    return found["id"].to_pylist(), Nodes.of(selection, cells, found)


def ids_in_rows(run: Run, rows: Integers) -> list[str]:
    """Returns the ids of any number of stored rows, whatever the filter."""
    ids: list[str] = run.query(f"SELECT id FROM {run.scan('subjects')}")["id"].take(rows).to_pylist()
    return ids
