"""Measures of a ranking. Their SQL reads the columns that `ranks.SelectedRanks` provides."""

from evenhand_warehouse.measures.common import IMPACT_RATIO, SELECTION_RATE
from evenhand_warehouse.measures.declaration import Form, Measure

SELECTED = Measure(
    "selected", "Selected", "Members in the model's selection.", form=Form.COUNT, value="selected"
)
BASE_SELECTED = Measure(
    "base_selected",
    "Base selected",
    "Members in the same ranks of the base model.",
    form=Form.COUNT,
    value="base_selected",
)
EXPECTED_SELECTED = Measure(
    "expected_selected",
    "Expected",
    "Members selected on average if ties were broken at random. It differs from the count selected only"
    " when the selection's edge cuts through a tie.",
    form=Form.COUNT,
    value="chance_selected",
)
UNRANKED = Measure(
    "unranked",
    "Unranked",
    "Members to whom the model gives no score.",
    form=Form.COUNT,
    value="rank IS NULL",
    harm="high",
)
EXPOSURE_SHARE = Measure(
    "exposure_share",
    "Exposure share",
    "The group's share of the attention that the selection gets, a rank being worth 1/log₂(1 + rank).",
    form=Form.SHARE,
    value="CASE WHEN selected THEN 1 / log2(1 + rank) ELSE 0 END",
    harm="low",
    undefined="nobody is selected",
)
SCORE_SHARE = Measure(
    "score_share",
    "Score share",
    "The group's share of the sum of all scores.",
    form=Form.SHARE,
    value="shareable_score",
    harm="low",
    undefined="it needs scores that are not negative or all zero, with higher being better",
)
SHIFT = Measure(
    "shift",
    "Shift",
    "The mean number of places gained from the base to the model, over the cohort. Positive is promoted.",
    form=Form.MEAN,
    value="CASE WHEN in_cohort THEN places_gained END",
    harm="low",
    undefined="no member with a rank is in the cohort",
    signed=True,
)

GROUP_MEASURES = (
    SELECTED,
    BASE_SELECTED,
    EXPECTED_SELECTED,
    UNRANKED,
    SELECTION_RATE,
    IMPACT_RATIO,
    EXPOSURE_SHARE,
    SCORE_SHARE,
    SHIFT,
)

SUMMARY_MEASURES = (
    Measure(
        "overlap",
        "Overlap",
        "Nodes in both models' selections.",
        form=Form.SUMMARY,
        harm="low",
        of_fairness=False,
    ),
    Measure(
        "promoted", "Promoted", "Selected nodes that rank higher than under the base.", form=Form.SUMMARY
    ),
    Measure("demoted", "Demoted", "Selected nodes that rank lower than under the base.", form=Form.SUMMARY),
    Measure("unchanged", "Unchanged", "Selected nodes with the same rank under both.", form=Form.SUMMARY),
    Measure(
        "kendall_tau",
        "Kendall's τ",
        "How far the two models agree on the order of all nodes (tau-b): 1 is the same order, −1 its"
        " reverse.",
        form=Form.SUMMARY,
        harm="low",
    ),
    Measure(
        "ndkl",
        "NDKL",
        "How unlike the population the groups are along the selection, the first ranks counting most. 0 is"
        " alike at every length.",
        form=Form.SUMMARY,
        harm="high",
    ),
    Measure(
        "individual_bias",
        "Individual bias",
        "How far apart similar nodes score, over the whole network: xᵀLx, with scores scaled to sum 1.",
        form=Form.SUMMARY,
        harm="high",
    ),
    Measure(
        "bias_cut",
        "Bias cut",
        "The share of the base's individual bias that the model removes. Below 0, it adds some.",
        form=Form.SUMMARY,
        harm="low",
        proportion=True,
    ),
    Measure(
        "divergence",
        "Divergence",
        "How unlike the population the selection is in one attribute. 0 is alike.",
        form=Form.SUMMARY,
        harm="high",
        of_fairness=False,  # it is a figure for each attribute
    ),
)
