"""A model's scores as a whole: their histogram, and what the selection holds."""

from dataclasses import dataclass

import numpy as np

from evenhand_warehouse import quoting
from evenhand_warehouse.kinds.ranking.facts import RunFacts
from evenhand_warehouse.kinds.ranking.network import stored
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.statistics.tally import Floats, Integers


@dataclass(frozen=True)
class Histogram:
    edges: Floats  # of the bins, and so one more than they
    nodes: Integers
    selected: Integers
    ranks: list[tuple[int, int] | None]  # the first and last in each bin, or None if it is empty


@dataclass(frozen=True, kw_only=True)
class Extent:
    """What the selection holds."""

    nodes: int
    edges: int | None  # between selected nodes; None without a graph
    low: float | None
    high: float | None


def histogram(selection: Selection, bins: int) -> Histogram:
    columns = "coalesce(min(score), 0) AS low, coalesce(max(score), 0) AS high"
    key = ("ends of the scores", selection.model.file, selection.condition)
    ends = selection.run.remember(key, lambda: selection.totals(columns))
    low = ends["low"]
    span = ends["high"] - low
    if span == 0:  # all scores are alike, and the bins still need a width
        span = abs(low) or 1.0
    share_of_span = f"(score - {quoting.number(low)}) / {quoting.number(span)}"
    bin_number = f"least(floor({share_of_span} * {bins}), {bins - 1})::INT"
    rows = selection.select(
        f"{bin_number} AS bin, count(*) AS nodes, count(*) FILTER (selected) AS chosen,"
        " min(rank) AS first, max(rank) AS last",
        "WHERE score IS NOT NULL GROUP BY ALL",
    )
    filled_bins = rows["bin"].to_numpy()
    nodes = np.zeros(bins, np.int64)
    nodes[filled_bins] = rows["nodes"].to_numpy()
    selected = np.zeros(bins, np.int64)
    selected[filled_bins] = rows["chosen"].to_numpy()
    ranks: list[tuple[int, int] | None] = [None] * bins
    for row in rows.to_pylist():
        ranks[row["bin"]] = (row["first"], row["last"])
    return Histogram(np.linspace(low, low + span, bins + 1), nodes, selected, ranks)


def extent(selection: Selection) -> Extent:
    row = selection.of_the_selected()
    return Extent(nodes=row["nodes"], edges=_count_edges(selection), low=row["low"], high=row["high"])


def _count_edges(selection: Selection) -> int | None:
    run = selection.run
    facts = RunFacts.of(run.manifest)
    if not facts.has_graph:
        return None
    is_selected = stored.flags_for(run, stored.selected_rows(selection))
    count = 0
    for part in stored.edges_in_parts(run):
        edges = stored.only(part, is_selected[part.targets])
        inside = is_selected[edges.sources]
        if not facts.directed:
            inside &= edges.sources <= edges.targets  # each edge is stored both ways
        count += int(inside.sum())
    return count
