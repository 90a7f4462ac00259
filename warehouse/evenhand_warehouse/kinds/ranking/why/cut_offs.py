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
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, divide

EVERY_K_UP_TO = 100
SPACED_CUT_OFFS = 120  # past those, evenly on a log scale
MAX_GROUPS = 200
MAX_RANGES_LISTED = 3
NOISE = 1e-12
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


@dataclass(frozen=True, kw_only=True)
class Curve:
    """One group at every cut-off.

    Attributes:
        group: The group.
        overall: Its share of all nodes.
        ks: The cut-offs.
        share: Its share of the top k, at each.
        low: The lowest share that chance would give, at each.
        high: The highest.
    """

    group: Group
    overall: float
    ks: Integers
    share: Floats
    low: Floats
    high: Floats

    def records(self) -> list[dict[str, Any]]:
        rows = zip(self.ks.tolist(), plain(self.share), plain(self.low), plain(self.high), strict=True)
        return [
            {"group": self.group, "k": k, "share": share, "chance_low": low, "chance_high": high}
            for k, share, low, high in rows
        ]

    def outside(self, side: int) -> str:
        """Returns the cut-offs at which it is under its band, for −1, or over it, for 1, as ranges."""
        if side < 0:
            return self._as_ranges(self.share < self.low - NOISE)
        return self._as_ranges(self.share > self.high + NOISE)

    def _as_ranges(self, flagged: Flags) -> str:
        steps = np.diff(flagged.astype(int), prepend=0, append=0)
        firsts = self.ks[np.flatnonzero(steps == 1)]
        lasts = self.ks[np.flatnonzero(steps == -1) - 1]
        if len(firsts) > MAX_RANGES_LISTED:
            return f"parts of {firsts[0]:,} to {lasts[-1]:,}"
        ranges = []
        for first, last in zip(firsts, lasts, strict=True):
            if first == last:
                ranges.append(f"{first:,}")
            else:
                ranges.append(f"{first:,} to {last:,}")
        return ", ".join(ranges)


def curves(selection: Selection, cells: Cells, shown: Sequence[int] | None = None) -> list[Curve]:
    """Returns the curves of the groups in these rows of the cells, or of all. Bands allow for every group."""
    if shown is None:
        if len(cells.sizes) > MAX_GROUPS:
            raise DoesNotHoldError(
                f"There are over {MAX_GROUPS} groups. Choose fewer attributes, or merge values."
            )
        shown = range(len(cells.sizes))
    wanted = tuple(shown)
    key = ("cut-offs", selection.model.file, selection.condition, cells.partitions, wanted)
    return selection.run.remember(key, lambda: _curves(selection, cells, wanted))


def _curves(selection: Selection, cells: Cells, wanted: Sequence[int]) -> list[Curve]:
    run = selection.run
    table = run.query(f"SELECT rank, score FROM {run.scan(selection.model.file)}")
    order = np.argsort(table["rank"].to_numpy())[: selection.facts.scored]
    group_at = group_of_each(selection, cells)[order]
    scores = table["score"].to_numpy()[order]
    ks = _cut_offs(selection.facts.scored)
    ends_of_ties = np.flatnonzero(np.concatenate([[True], np.diff(scores) != 0, [True]]))

    def count_in_each_top(flagged: Flags) -> Floats:
        """Counts in a straight line across each tie, which shares its places out."""
        counts = np.concatenate([[0], np.cumsum(flagged)])
        return np.asarray(np.interp(ks, ends_of_ties, counts[ends_of_ties]))

    group_count = len(cells.sizes)
    population = int(cells.sizes.sum())
    comparisons = group_count if group_count > 2 else 1  # of two groups, each mirrors the other
    tail = prefixes.tail_for_all_prefixes(population, ALPHA / comparisons)
    # Under a filter a shared tie can make a top's length a fraction, so the band is of both its neighbours.
    lengths = count_in_each_top(group_at < group_count)
    shorter = np.floor(lengths + 1e-9)
    longer = np.ceil(lengths - 1e-9)
    results = []
    for group in wanted:
        members = int(cells.sizes[group])
        low, high_of_shorter = prefixes.band(population, members, shorter.astype(np.int64), tail)
        high = np.minimum(high_of_shorter + longer - shorter, lengths)
        curve = Curve(
            group=cells.group(group),
            overall=members / population,
            ks=ks,
            share=divide(count_in_each_top(group_at == group), lengths),
            low=divide(low, lengths),
            high=divide(high, lengths),
        )
        results.append(curve)
    return results


def _cut_offs(ranked: int) -> Integers:
    last_unspaced = min(EVERY_K_UP_TO, ranked)
    spaced = np.rint(np.geomspace(last_unspaced, ranked, SPACED_CUT_OFFS)).astype(np.int64)
    return np.unique(np.concatenate([np.arange(1, last_unspaced), spaced]))


def beyond_chance(selection: Selection, cells: Cells) -> Exhibit:
    """Returns the cut-offs at which each group is outside its band."""
    records = [
        {
            "group": curve.group,
            "node_share": curve.overall,
            "under_chance": curve.outside(-1) or None,
            "over_chance": curve.outside(1) or None,
        }
        for curve in curves(selection, cells)
    ]
    return Exhibit(records, COLUMNS, [METHOD])
