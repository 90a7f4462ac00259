"""Single nodes, with their groups and their positions under both models."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa

from evenhand_warehouse import quoting
from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.groups.values import MISSING, label_of
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers

MAX_DETAILS = 8
BELOW_EVERY_RANK = 2.0**62
ORDER = "ORDER BY rank, base_rank, id"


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
        rows = selection.select(
            f"{key_columns(cells.partitions)}, rank, score, selected, base_rank, base_score, base_selected",
            f"WHERE {condition} {ORDER}",
        )
        return cls(
            group=cells.locate(rows),
            base=_positions(rows, selection.base.label, prefix="base_"),
            model=_positions(rows, selection.model.label, prefix=""),
        )

    def __len__(self) -> int:
        return len(self.group)

    @property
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
