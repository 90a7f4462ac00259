"""Each group's share of the top k for every k, and the band that chance would give."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.estimates import plain
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.kinds.ranking.why.exhibit import GROUP, DoesNotHoldError, Exhibit, column
from evenhand_warehouse.kinds.ranking.why.flows import group_of_each
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.statistics import prefixes
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.tally import Floats, Integers, divide

EVERY_K_UP_TO, MAX_GROUPS = 100, 200
METHOD = (
    "If attributes were shuffled over these nodes, no group would leave its band, at any cut-off, 19 times"
    " in 20. Tied places are shared out."
)
COLUMNS = (
    GROUP,
    column("node_share", "Share of nodes", form=Form.SHARE),
    column("under_chance", "Under chance in the top"),
    column("over_chance", "Over chance in the top"),
)


@dataclass(frozen=True)
class Curve:
    group: Group
    overall: float
    ks: Integers
    share: Floats
    low: Floats
    high: Floats

    def records(self) -> list[dict[str, Any]]:
        columns = (self.ks.tolist(), *map(plain, (self.share, self.low, self.high)))
        names = ("k", "share", "chance_low", "chance_high")
        return [
            {"group": self.group, **dict(zip(names, row, strict=True))} for row in zip(*columns, strict=True)
        ]

    def outside(self, side: int) -> str:
        """The cut-offs at which it is under its band, for −1, or over it, as ranges."""
        beyond = self.share < self.low - 1e-12 if side < 0 else self.share > self.high + 1e-12
        ends = np.flatnonzero(np.diff(np.r_[False, beyond, False])).reshape(-1, 2) - [0, 1]
        spans = [f"{self.ks[a]:,}" + f" to {self.ks[b]:,}" * bool(b > a) for a, b in ends]
        return (
            ", ".join(spans)
            if len(spans) <= 3
            else f"parts of {self.ks[ends[0, 0]]:,} to {self.ks[ends[-1, 1]]:,}"
        )


def curves(selection: Selection, cells: Cells, shown: Sequence[int] | None = None) -> list[Curve]:
    """Past `EVERY_K_UP_TO` the cut-offs are spaced out. The bands allow for all groups, shown or not."""
    if shown is None and len(cells.sizes) > MAX_GROUPS:
        raise DoesNotHoldError(
            f"There are over {MAX_GROUPS} groups. Choose fewer attributes, or merge values."
        )
    wanted = tuple(range(len(cells.sizes)) if shown is None else shown)
    key = ("cut-offs", selection.model.file, selection.condition, cells.partitions, wanted)
    return selection.run.remember(key, lambda: _curves(selection, cells, wanted))


def _curves(selection: Selection, cells: Cells, wanted: Sequence[int]) -> list[Curve]:
    run, ranked, count = selection.run, selection.model.facts["scored"], len(cells.sizes)
    table = run.query(f"SELECT rank, score FROM {run.scan(selection.model.file)}")
    order = np.argsort(table["rank"].to_numpy())[:ranked]
    groups, scores = group_of_each(selection, cells)[order], table["score"].to_numpy()[order]
    spaced = np.rint(np.geomspace(min(EVERY_K_UP_TO, ranked), ranked, 120)).astype(np.int64)
    ks = np.unique(np.r_[1 : min(EVERY_K_UP_TO, ranked), spaced])
    ties = np.flatnonzero(np.r_[True, np.diff(scores) != 0, True])

    def among_the_first(members: Any) -> Floats:
        return np.asarray(np.interp(ks, ties, np.r_[0, np.cumsum(members)][ties]))

    kept, size = among_the_first(groups < count), int(cells.sizes.sum())
    tail = prefixes.tail_for_all_prefixes(size, ALPHA / (count if count > 2 else 1))
    found = []
    for group in wanted:
        # Under a filter a shared tie can make the length a fraction, so the band is of both its neighbours.
        members, lengths = int(cells.sizes[group]), (np.floor(kept + 1e-9), np.ceil(kept - 1e-9))
        low, high = prefixes.band(size, members, lengths[0].astype(np.int64), tail)
        high = np.minimum(high + lengths[1] - lengths[0], kept)
        shares = (divide(each, kept) for each in (among_the_first(groups == group), low, high))
        found.append(Curve(cells.group(group), members / size, ks, *shares))
    return found


def beyond_chance(selection: Selection, cells: Cells) -> Exhibit:
    records = [
        {
            "group": c.group,
            "node_share": c.overall,
            "under_chance": c.outside(-1) or None,
            "over_chance": c.outside(1) or None,
        }
        for c in curves(selection, cells)
    ]
    return Exhibit(records, COLUMNS, [METHOD])
