"""How few people a mark may stand for, where its place would tell of their own amounts."""

from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.report.options import DEFAULT_SUPPRESS

FEW_PEOPLE = DEFAULT_SUPPRESS


def fewest_to_draw() -> int:
    """An analyst may list individuals, so nothing is kept from one. A link cannot lower it for a viewer."""
    return 1 if visitor().is_analyst else FEW_PEOPLE
