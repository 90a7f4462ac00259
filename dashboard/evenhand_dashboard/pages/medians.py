"""What a tab says in place of an answer that needs a mean."""

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_warehouse.measures.declaration import Form


def is_chosen(analysis: Analysis) -> bool:
    return analysis.outcomes.tested.form is Form.MEDIAN


def way_to_the_mean(analysis: Analysis, why: str, *, link: str) -> list[str | Element]:
    """Returns the reason, and a link to the same view with the audit's usual measure."""
    address = analysis.view.changed({"measure": None}).link
    return [f"{why} ", tag("a", link, href=address)]
