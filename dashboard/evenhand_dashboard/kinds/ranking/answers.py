"""What a view of a ranking asks of the warehouse."""

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.ranking.figures.group_shift import Cohort
from evenhand_dashboard.kinds.ranking.figures.rank_mapping import Spotlight
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kinds.ranking import scores
from evenhand_warehouse.kinds.ranking.clusters import readable_delta
from evenhand_warehouse.kinds.ranking.mapping import MAX_SINGLE_NODES, RankMapping, rank_mapping
from evenhand_warehouse.kinds.ranking.nodes import Nodes, details
from evenhand_warehouse.kinds.ranking.selection import Selection

DEFAULT_BINS, MAX_BINS = 30, 200


def selection(analysis: Analysis) -> Selection:
    if not isinstance(outcomes := analysis.outcomes, Selection):
        raise EvenhandError(f"{analysis.run.entry.audit} is not a ranking, so it has no such view.")
    return outcomes


def extent(analysis: Analysis) -> scores.Extent:
    return analysis.remember("extent", lambda: scores.extent(selection(analysis)))


def bins(analysis: Analysis) -> int:
    return analysis.view.whole("bins", 2, MAX_BINS) or DEFAULT_BINS


def histogram(analysis: Analysis) -> scores.Histogram:
    return scores.histogram(selection(analysis), bins(analysis))


def delta(analysis: Analysis) -> float:
    if (chosen := analysis.view.number("delta", 0)) is not None:
        return chosen
    return analysis.remember("delta", lambda: readable_delta(selection(analysis)))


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
    return Cohort(nodes, details(*asked) if len(nodes) <= 2 * MAX_SINGLE_NODES else None)
