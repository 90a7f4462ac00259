"""What a view of a ranking asks of the warehouse."""

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.ranking.figures.group_shift import Cohort
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kinds.ranking import scores
from evenhand_warehouse.kinds.ranking.clusters import readable_delta
from evenhand_warehouse.kinds.ranking.mapping import MAX_SINGLE_NODES, RankMapping, rank_mapping
from evenhand_warehouse.kinds.ranking.nodes import Nodes, details
from evenhand_warehouse.kinds.ranking.selection import Selection

MIN_BINS = 2
DEFAULT_BINS = 30
MAX_BINS = 200


def selection(analysis: Analysis) -> Selection:
    outcomes = analysis.outcomes
    if not isinstance(outcomes, Selection):
        raise EvenhandError(f"{analysis.run.entry.audit} is not a ranking, so it has no such view.")
    return outcomes


def extent(analysis: Analysis) -> scores.Extent:
    return analysis.remember_for_any_groups("extent", lambda: scores.extent(selection(analysis)))


def bins(analysis: Analysis) -> int:
    return analysis.view.whole("bins", MIN_BINS, MAX_BINS) or DEFAULT_BINS


def histogram(analysis: Analysis) -> scores.Histogram:
    count = bins(analysis)
    return analysis.remember_for_any_groups(
        ("histogram", count), lambda: scores.histogram(selection(analysis), count)
    )


def delta(analysis: Analysis) -> float:
    """Returns the widest span of scores in a cluster: the user's, or one at which clusters fit on screen."""
    chosen = analysis.view.number("delta", 0)
    if chosen is not None:
        return chosen
    return analysis.remember_for_any_groups("delta", lambda: readable_delta(selection(analysis)))


def mapping(analysis: Analysis) -> RankMapping:
    return analysis.hold(
        "mapping", lambda: rank_mapping(selection(analysis), analysis.table.cells, delta(analysis))
    )


def cohort(analysis: Analysis) -> Cohort:
    """Returns the nodes whose moves make the shift, with who they are if they are few enough to show."""
    if selection(analysis).cohort == "either":
        mapped = mapping(analysis)
        return Cohort(mapped.nodes, mapped.details)
    cells = analysis.table.cells
    nodes = Nodes.where(selection(analysis), cells, "in_cohort")
    if len(nodes) > 2 * MAX_SINGLE_NODES:
        return Cohort(nodes, None)
    return Cohort(nodes, details(selection(analysis), cells, "in_cohort"))


def no_such_node(analysis: Analysis, node: str) -> str:
    if analysis.question.where:
        return f"No node that the filter keeps has the id “{node}”."
    return f"No node has the id “{node}”."
