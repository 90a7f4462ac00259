"""Measures of an amount. Their SQL reads `amount`."""

from evenhand_warehouse.measures.declaration import Form, Measure

MEAN = Measure(
    "mean",
    "Mean",
    "The sum of the group's amounts over its size.",
    form=Form.MEAN,
    value="amount",
    harm="low",
    undefined="no member's amount is known",
)
GROUP_MEASURES = (MEAN,)
