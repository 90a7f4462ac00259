"""Measures that several kinds of audit have. Those of groups read a column called `selected`."""

from evenhand_warehouse.measures.declaration import Form, Measure

SELECTION_RATE = Measure(
    "selection_rate",
    "Selection rate",
    "The share of the group that is selected.",
    form=Form.RATE,
    value="selected",
    harm="low",
)
IMPACT_RATIO = Measure(
    "impact_ratio",
    "Impact ratio",
    "The group's selection rate over the reference group's, or else the highest. 1 is parity.",
    form=Form.RATIO,
    value="selected",
    harm="low",
    undefined="no group that can be the reference has anyone selected",
)
GAP = Measure(
    "gap",
    "Gap",
    "The highest group minus the lowest, on the measure tested.",
    form=Form.SUMMARY,
    harm="high",
    gap_in_tested=True,
)
