"""The dashboard's form of `item_shares`, whose axis stays in sight however many rows it has."""

from typing import NamedTuple

from evenhand_dashboard.figures import rows
from evenhand_dashboard.figures.elements import Element
from evenhand_dashboard.kinds.recommendation.figures.item_shares import ROOM_FOR_FIGURES, rows_in_sight
from evenhand_warehouse.groups.values import MISSING
from evenhand_warehouse.kinds.recommendation.items import ItemGroups
from evenhand_warehouse.kinds.recommendation.measures import CATALOGUE_SHARE, DEMAND_SHARE, EXPOSURE_SHARE
from evenhand_warehouse.measures.declaration import Measure


class Series(NamedTuple):
    measure: Measure
    name: str
    fill: str  # the class of its bars


EXPOSURE_AND_ITS_YARDSTICKS = (
    Series(EXPOSURE_SHARE, EXPOSURE_SHARE.title, "solid"),
    Series(DEMAND_SHARE, DEMAND_SHARE.title, "hatched"),
    Series(CATALOGUE_SHARE, CATALOGUE_SHARE.title, "pale"),
)


def item_bars(groups: ItemGroups, *series: Series) -> Element:
    """Returns a row for each group of items, with a bar for each series."""
    shown = rows_in_sight(groups)
    longest = 0.0
    for each in series:
        longest = max(longest, *(row[each.measure.name] or 0 for row in shown))
    scale = rows.Scale(0, (longest or 1) * ROOM_FOR_FIGURES)
    drawn = []
    for row in shown:
        name = row["value"] or MISSING
        values = [(fill, row[measure.name], measure.show(row[measure.name])) for measure, _, fill in series]
        tip = [name, *(f"{each.name}: {each.measure.show_with_limits(row)}" for each in series)]
        drawn.append(rows.row(name, rows.bars(scale, *values, tip=tip)))
    key = rows.legend_of(*((each.fill, each.name) for each in series))
    return rows.chart([rows.axis("Share", scale, rows.as_percentage)], drawn, corner=key)
