"""The table of those whom a report shows, where it has several tables and each may hide different people."""

from evenhand_warehouse.disclosure.across_tables import Hidden
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.reference import SmallReferenceError
from evenhand_warehouse.groups.table import GroupTable, group_table
from evenhand_warehouse.kind import outcomes_of


def without(outcomes: Outcomes, condition: str) -> Outcomes:
    """Returns the same outcomes, less those who meet a condition in SQL. An empty one leaves out nobody."""
    if not condition:
        return outcomes
    if outcomes.question.withheld:
        condition = f"coalesce({outcomes.question.withheld}, false) OR {condition}"
    return outcomes_of(outcomes.run, outcomes.question.but(withheld=condition))


def table_of_the_shown(outcomes: Outcomes, hidden: Hidden) -> GroupTable | None:
    """Returns the table, if anyone is left. If too few of a named reference are, the best off stands in."""
    if hidden.shows_nobody:
        return None
    shown = without(outcomes, hidden.sql)
    try:
        return group_table(shown)
    except SmallReferenceError:
        return group_table(outcomes_of(shown.run, shown.question.but(reference=None)))
