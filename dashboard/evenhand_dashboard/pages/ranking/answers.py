"""What a view of a ranking asks of the warehouse."""

import math

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.group_shift import Cohort
from evenhand_dashboard.figures.rank_mapping import Spotlight
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.ranking import scores
from evenhand_warehouse.ranking.clusters import cluster_starts
from evenhand_warehouse.ranking.mapping import MOST_SINGLE_NODES, RankMapping, rank_mapping
from evenhand_warehouse.ranking.nodes import Nodes, details
from evenhand_warehouse.ranking.selection import Selection

DEFAULT_BINS, MOST_BINS = 30, 200
READABLE_CLUSTERS = 7
ROUND_NUMBERS = (1, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6, 8)


def selection(analysis: Analysis) -> Selection:
    if not isinstance(outcomes := analysis.outcomes, Selection):
        raise EvenhandError(f"{analysis.run.entry.audit} is not a ranking, so it has no such view.")
    return outcomes


def extent(analysis: Analysis) -> scores.Extent:
    return analysis.remember("extent", lambda: scores.extent(selection(analysis)))


def bins(analysis: Analysis) -> int:
    return analysis.view.whole("bins", 2, MOST_BINS) or DEFAULT_BINS


def histogram(analysis: Analysis) -> scores.Histogram:
    return scores.histogram(selection(analysis), bins(analysis))


def round_numbers(least: float, most: float) -> list[float]:
    powers = range(math.floor(math.log10(least)), math.ceil(math.log10(most)) + 1)
    return [
        n
        for power in powers
        for digits in ROUND_NUMBERS
        if least <= (n := float(f"{digits}e{power}")) <= most
    ]


def span(analysis: Analysis) -> float:
    """Of the selected scores, or a stand-in where they are all alike."""
    found = extent(analysis)
    return (found.high or 0) - (found.low or 0) or abs(found.high or 0) or 1.0


def delta(analysis: Analysis) -> float:
    if (chosen := analysis.view.number("delta", 0)) is not None:
        return chosen
    return analysis.remember("delta", lambda: _readable_delta(analysis))


def _readable_delta(analysis: Analysis) -> float:
    """The first round number from a fifteenth of the span up at which the clusters fit on screen."""
    ranked = selection(analysis).select("score", "WHERE selected ORDER BY rank")["score"].to_numpy()
    candidates = round_numbers(span(analysis) / 15, span(analysis) * 2)
    return next(d for d in candidates if len(cluster_starts(ranked, d)) <= READABLE_CLUSTERS)


def mapping(analysis: Analysis) -> RankMapping:
    return rank_mapping(selection(analysis), analysis.table.cells, delta(analysis))


def spotlight(analysis: Analysis) -> Spotlight:
    view = analysis.view
    column, _, rank = (view.text("cluster") or "").partition(":")
    cluster = (column, int(rank)) if column in ("base", "model") and rank.isdecimal() else None
    return Spotlight(view.switch("promoted"), view.switch("demoted"), cluster, view.text("node"))


def cohort(analysis: Analysis) -> Cohort:
    asked = selection(analysis), analysis.table.cells, "in_cohort"
    nodes = Nodes.where(*asked)
    return Cohort(nodes, details(*asked) if len(nodes) <= 2 * MOST_SINGLE_NODES else None)
