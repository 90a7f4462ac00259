"""What several of the page's panels need of a view."""

from evenhand_dashboard.analysis import Analysis
from evenhand_warehouse.kinds.funnel.thinning import Thinning


def over_all_stages(analysis: Analysis) -> Analysis:
    """Returns the same view with no stage selected."""
    view = analysis.view.changed({"stage": None})
    return analysis.hold("all stages", lambda: Analysis(analysis.store, view))


def thinning(analysis: Analysis) -> Thinning:
    whole = over_all_stages(analysis)
    return whole.remember("thinning", lambda: Thinning.of(whole.table))
