"""Single nodes, with their groups and their positions under both models."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from evenhand_warehouse import quoting
from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.groups.values import MISSING, label_of
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers

MAX_DETAILS = 8


@dataclass(frozen=True)
class Positions:
    """Under one model. An unscored node has NaN."""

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
        rows = selection.select(
            f"{key_columns(cells.partitions)}, rank, score, selected, base_rank, base_score, base_selected",
            f"WHERE {condition} ORDER BY rank, base_rank, id",
        )

        def positions(label: str, prefix: str) -> Positions:
            rank, score, selected = (rows[prefix + name].to_numpy() for name in ("rank", "score", "selected"))
            return Positions(label, rank.astype(float), score, selected.astype(bool))

        return cls(
            cells.locate(rows), positions(selection.base.label, "base_"), positions(selection.model.label, "")
        )

    def __len__(self) -> int:
        return len(self.group)

    @property
    def direction(self) -> Floats:
        """1 for promoted, −1 for demoted. To have no rank is to be below every rank."""
        base, model = (np.nan_to_num(side.rank, nan=2.0**62) for side in (self.base, self.model))
        signs: Floats = np.sign(base - model)
        return signs


@dataclass(frozen=True)
class Detail:
    id: str
    attributes: dict[str, str]


def details(selection: Selection, cells: Cells, condition: str) -> list[Detail]:
    """Who the nodes are, in the order of `Nodes.where`. The attributes that make the groups come first."""
    attributes = sorted(selection.run.manifest.attributes, key=lambda a: a.name not in cells.attributes)
    shown = attributes[:MAX_DETAILS]
    columns = ", ".join(["id", *(attribute.column for attribute in shown)])
    return [
        Detail(
            row["id"], {a.name: MISSING if row[a.column] is None else label_of(row[a.column]) for a in shown}
        )
        for row in selection.select(columns, f"WHERE {condition} ORDER BY rank, base_rank, id").to_pylist()
    ]


def with_id(node: str) -> str:
    return f"id = {quoting.text(node)}"
