"""A model's scores as a whole: their histogram, and what a range of them selects."""

from dataclasses import dataclass

import numpy as np

from evenhand_warehouse import quoting
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.statistics.tally import Floats, Integers


@dataclass(frozen=True)
class Histogram:
    edges: Floats
    nodes: Integers
    selected: Integers


@dataclass(frozen=True)
class Extent:
    """What the selection holds."""

    nodes: int
    edges: int | None  # between selected nodes; None without a graph
    low: float | None
    high: float | None


def histogram(selection: Selection, bins: int) -> Histogram:
    ends = selection.select("coalesce(min(score), 0) AS low, coalesce(max(score), 0) AS high").to_pylist()[0]
    low, span = ends["low"], (ends["high"] - ends["low"]) or abs(ends["low"]) or 1.0
    place = (
        f"least(floor((score - {quoting.number(low)}) / {quoting.number(span)} * {bins}), {bins - 1})::INT"
    )
    rows = selection.select(
        f"{place} AS bin, count(*) AS nodes, count(*) FILTER (selected) AS chosen",
        "WHERE score IS NOT NULL GROUP BY ALL",
    )
    nodes, selected = np.zeros((2, bins), np.int64)
    nodes[rows["bin"].to_numpy()] = rows["nodes"].to_numpy()
    selected[rows["bin"].to_numpy()] = rows["chosen"].to_numpy()
    return Histogram(np.linspace(low, low + span, bins + 1), nodes, selected)


def ranks_between(selection: Selection, low: float, high: float) -> tuple[int, int]:
    """The first and last rank of the nodes that score from `low` to `high`."""
    ends = selection.select(
        "min(rank) AS first, max(rank) AS last",
        f"WHERE score BETWEEN {quoting.number(low)} AND {quoting.number(high)}",
    ).to_pylist()[0]
    if ends["first"] is None:
        raise EvenhandError("No node scores in that range. Drag across at least one bar.")
    return ends["first"], ends["last"]


def extent(selection: Selection) -> Extent:
    run, facts = selection.run, selection.run.manifest.facts
    found = selection.select("count(*) AS nodes, min(score) AS low, max(score) AS high", "WHERE selected")
    edges = None
    if "edges" in facts:
        sql = f"""
            WITH chosen AS (
                SELECT node FROM ({selection.everyone})
                POSITIONAL JOIN range({run.manifest.subjects}) AS n(node)
                WHERE selected AND {selection.condition}
            )
            SELECT count(*) AS edges FROM {run.scan("edges")}
            WHERE source IN (FROM chosen) AND target IN (FROM chosen)
                AND {"true" if facts["directed"] else "source <= target"}
        """
        edges = run.query(sql)["edges"][0].as_py()
    return Extent(edges=edges, **found.to_pylist()[0])
