"""Measures that several kinds of audit have. Their SQL reads a column called `selected`."""

from evenhand_warehouse.measures.declaration import Form, Measure

SELECTION_RATE = Measure(
    "selection_rate",
    "Selection rate",
    "The share of the group that is selected.",
    Form.RATE,
    "selected",
    harm="low",
)
IMPACT_RATIO = Measure(
    "impact_ratio",
    "Impact ratio",
    "The group's selection rate over the reference group's, or else the highest. 1 is parity.",
    Form.RATIO,
    "selected",
    harm="low",
    undefined="no group that can be the reference has anyone selected",
)
GAP = Measure(
    "gap", "Gap", "The highest group minus the lowest, on the measure tested.", Form.SUMMARY, harm="high"
)
