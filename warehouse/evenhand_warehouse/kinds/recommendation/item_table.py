"""Formats the groups of items."""

from evenhand_warehouse.groups.values import MISSING
from evenhand_warehouse.kinds.recommendation.items import ItemGroups
from evenhand_warehouse.kinds.recommendation.measures import ITEM_MEASURES
from evenhand_warehouse.messages import option
from evenhand_warehouse.tables.table import (
    Cell,
    Column,
    Note,
    Table,
    count_cell,
    estimate_cell,
    measure_column,
)

ABOUT_RATIOS = "A ratio is the share of exposure over that of the catalogue, or of demand. Intervals are 95%."
ABOUT_TESTS = f"To test these gaps against chance, ask `groups` with {option('side', 'items')}."


def format_items(groups: ItemGroups) -> Table:
    """Returns a row for each group of items: how many it has, and its shares and ratios."""
    names = [Cell(row["value"], row["value"] or MISSING) for row in groups.rows]
    columns = [
        Column(groups.facet, groups.facet, names),
        Column("items", "Items", [count_cell(row["items"]) for row in groups.rows]),
    ]
    for measure in ITEM_MEASURES:
        columns.append(measure_column(measure, [estimate_cell(measure, row) for row in groups.rows]))
    return Table(columns, [Note(ABOUT_RATIOS), Note(ABOUT_TESTS)])
