"""Measures of a funnel. Their SQL reads `selected`: whether an application passed the stage in view."""

from dataclasses import replace

from evenhand_warehouse.measures import common
from evenhand_warehouse.measures.declaration import Form, Measure

SELECTED = Measure(
    "selected",
    "Selected",
    "Those who passed the stage, or else every stage.",
    form=Form.COUNT,
    value="selected",
)
SELECTION_RATE = replace(
    common.SELECTION_RATE,
    meaning="Of those who came to the stage and were decided, the share who passed it. For the whole, the"
    " share of all who entered and were decided who passed every stage.",
)
GROUP_MEASURES = (SELECTED, SELECTION_RATE, common.IMPACT_RATIO)
