"""Reads a stored graph into arrays. A node is known here by the number of its stored row."""

from collections.abc import Iterator

import numpy as np

from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.kinds.ranking.why.flows import Edges
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers
from evenhand_warehouse.store.run import Run


def edges_in_parts(run: Run) -> Iterator[Edges]:
    """Yields the edges a stored part at a time, which bounds the memory. A graph of one part is kept."""

    def read(part: int) -> Edges:
        table = run.query(f"SELECT source, target, weight FROM {run.scan('edges', part)}")
        return Edges(*(column.to_numpy() for column in table.columns))

    parts = len(run.manifest.tables["edges"])
    if parts == 1:
        yield run.remember("edges as arrays", lambda: read(0))
    else:
        yield from map(read, range(parts))


def only(edges: Edges, wanted: Flags) -> Edges:
    places = np.flatnonzero(wanted)
    return Edges(edges.sources[places], edges.targets[places], edges.weights[places])


def flags_for(run: Run, rows: Integers) -> Flags:
    """Returns whether each node is one of these."""
    flags = np.zeros(run.manifest.subjects, bool)
    flags[rows] = True
    return flags


def total_weights(run: Run) -> Floats:
    """Returns the weight of each node's edges to and from others."""

    def compute() -> Floats:
        totals = np.zeros(run.manifest.subjects)
        for part in edges_in_parts(run):
            edges = only(part, part.sources != part.targets)
            totals += np.bincount(edges.sources, edges.weights, len(totals))
            totals += np.bincount(edges.targets, edges.weights, len(totals))
        return totals

    return run.remember("total weights", compute)


def ranks(selection: Selection) -> Floats:
    """Returns each node's rank under the model, or NaN."""
    run = selection.run
    sql = f"SELECT rank::DOUBLE AS rank FROM {run.scan(selection.model.file)}"
    return run.remember(sql, lambda: np.asarray(run.query(sql)["rank"].to_numpy()))


def kept(selection: Selection) -> Flags:
    """Returns whether the filter keeps each node."""
    run = selection.run
    sql = f"SELECT coalesce({selection.condition}, false) AS kept FROM {run.scan('subjects')}"
    return run.remember(sql, lambda: np.asarray(run.query(sql)["kept"].to_numpy(), bool))


def selected_rows(selection: Selection) -> Integers:
    """Returns the selected nodes that the filter keeps, best first."""
    rank = ranks(selection)
    rows = np.flatnonzero((selection.first <= rank) & (rank <= selection.last) & kept(selection))
    return rows[np.argsort(rank[rows])]
