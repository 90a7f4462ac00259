"""Measures of many ranked lists. Their SQL reads the columns that `places.Places` provides."""

from dataclasses import replace

from evenhand_warehouse.measures import common
from evenhand_warehouse.measures.declaration import Form, Measure

SELECTED = Measure(
    "selected",
    "Top places",
    "The group's places in the top of every list. Candidates who tie share their places.",
    form=Form.COUNT,
    value="selected",
)
SELECTED_BY_CHANCE = Measure(
    "selected_by_chance",
    "By chance",
    "The places that the group's share of each pool would give it.",
    form=Form.COUNT,
    value="selected_by_chance",
)
REPRESENTATION = Measure(
    "representation",
    "Representation",
    "The group's top places, over those that its share of each pool would give it. 1 is in proportion.",
    form=Form.RELATIVE,
    value="selected",
    expected="selected_by_chance",
    harm="low",
)
IMPACT_RATIO = replace(
    common.IMPACT_RATIO,
    meaning="The group's representation over the reference group's, or else the highest. 1 is parity.",
    expected=REPRESENTATION.expected,
    undefined="no other group in its pools could take a place from it, or there is no reference",
)
SELECTION_RATE = replace(
    common.SELECTION_RATE,
    meaning="The share of the group's rows that are in the top. It is higher in smaller pools.",
)
EXPOSURE = Measure(
    "exposure",
    "Exposure",
    "The mean of 1/log₂(1 + rank) over the group's rows, in the whole of each list. It is higher in smaller"
    " pools.",
    form=Form.MEAN,
    value="exposure",
    harm="low",
    unit=True,
)
EXPOSURE_SHARE = Measure(
    "exposure_share",
    "Exposure share",
    "The group's share of the attention that the top places get, a rank being worth 1/log₂(1 + rank).",
    form=Form.SHARE,
    value="top_exposure",
    harm="low",
)
EXPOSURE_SHARE_BY_CHANCE = Measure(
    "exposure_share_by_chance",
    "Exposure by chance",
    "The share of that attention that its share of each pool would give it.",
    form=Form.SHARE,
    value="top_exposure_by_chance",
)
RELATIVE_EXPOSURE = Measure(
    "relative_exposure",
    "Relative exposure",
    "The group's attention in the top places, over what its share of each pool would give it.",
    form=Form.RELATIVE,
    value="top_exposure",
    expected="top_exposure_by_chance",
    harm="low",
)

GROUP_MEASURES = (
    SELECTED,
    SELECTED_BY_CHANCE,
    REPRESENTATION,
    IMPACT_RATIO,
    SELECTION_RATE,
    EXPOSURE,
    EXPOSURE_SHARE,
    EXPOSURE_SHARE_BY_CHANCE,
    RELATIVE_EXPOSURE,
)
# These go by the size of a group's pools, so groups are compared on their counterparts.
AGAINST_THE_POOL = {
    SELECTED.name: REPRESENTATION,
    SELECTION_RATE.name: REPRESENTATION,
    EXPOSURE.name: RELATIVE_EXPOSURE,
    EXPOSURE_SHARE.name: RELATIVE_EXPOSURE,
}
