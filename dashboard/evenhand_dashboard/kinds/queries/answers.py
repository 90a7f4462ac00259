"""What several of the page's panels need of a view."""

from evenhand_dashboard.analysis import Analysis
from evenhand_warehouse.kinds.queries import by_query
from evenhand_warehouse.kinds.queries.outcomes import Results


def results(analysis: Analysis) -> Results:
    outcomes = analysis.outcomes
    assert isinstance(outcomes, Results)
    return outcomes


def skews(analysis: Analysis) -> by_query.Skews:
    return by_query.skews(results(analysis), analysis.table.cells)
