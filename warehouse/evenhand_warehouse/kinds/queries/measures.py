"""Measures of many ranked lists. Their SQL reads the columns that `places.Places` provides."""

from dataclasses import replace

import numpy as np

from evenhand_warehouse.measures import common
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.statistics.tally import Tally, divide

SET_OF_PEERS = "coalesce(peers + 1, 0)"  # those who have none have no value either
OF_THE_POOLS = "it goes by the pools, and not by a model's order, so no rule on it could judge the model"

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
    no_rule_because=f"{OF_THE_POOLS}. Put the rule on representation",
)
UNRANKED = Measure(
    "unranked",
    "Unranked",
    "The group's rows to which the model gives no rank.",
    form=Form.COUNT,
    value="rank IS NULL",
    harm="high",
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
    undefined="every order of its pools would give it the same places, or there is no reference",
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
    no_rule_because=f"{OF_THE_POOLS}. Put the rule on relative_exposure",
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
    UNRANKED,
    REPRESENTATION,
    IMPACT_RATIO,
    SELECTION_RATE,
    EXPOSURE,
    EXPOSURE_SHARE,
    EXPOSURE_SHARE_BY_CHANCE,
    RELATIVE_EXPOSURE,
)

EXPOSURE_FOR_RELEVANCE = Measure(
    "exposure_for_relevance",
    "Exposure for equal relevance",
    "The group's attention in the top places, over what equally relevant candidates in the same pools get on"
    " average. 1 is the same. A candidate with no such equal is left out.",
    form=Form.RELATIVE,
    value="CASE WHEN peers IS NOT NULL THEN top_exposure END",
    expected="top_exposure_of_peers",
    among=SET_OF_PEERS,
    harm="low",
    undefined="none of its candidates is as relevant as another who is in the top of the same list",
)
PAIRWISE_ACCURACY = Measure(
    "pairwise_accuracy",
    "Pairwise accuracy",
    "The share of a pool's less relevant candidates whom a member is ranked above, on average over the"
    " group's rows, in the whole of each list. A tie counts half. It is higher for more relevant candidates.",
    form=Form.MEAN,
    value="pairs_won",
    harm="low",
    undefined="none of its candidates is more relevant than another in the same pool",
    proportion=True,
    unit=True,
)
RELATIVE_PAIRWISE_ACCURACY = Measure(
    "relative_pairwise_accuracy",
    "Relative pairwise accuracy",
    "The group's pairwise accuracy, over that of equally relevant candidates in the same pools. 1 is the"
    " same.",
    form=Form.RELATIVE,
    value="CASE WHEN peers IS NOT NULL THEN pairs_won END",
    expected="pairs_won_by_peers",
    among=SET_OF_PEERS,
    harm="low",
    undefined="none of its candidates has both an equally relevant and a less relevant one in the same pool",
)


def _ratio_of_totals(top: Tally, bottom: Tally) -> Estimate:
    no_limit = np.full(len(top.total), np.nan)
    return Estimate(divide(top.total, bottom.total), no_limit, no_limit)


EXPOSURE_PER_RELEVANCE = Measure(
    "exposure_per_relevance",
    "Exposure per unit of relevance",
    "The group's exposure in the whole of each list, over its relevance. It differs between groups that"
    " differ in relevance, even under a ranker that goes by relevance alone.",
    form=Form.DERIVED,
    parts=(
        replace(EXPOSURE, value="CASE WHEN relevance IS NOT NULL THEN exposure END"),
        replace(EXPOSURE, value="relevance"),
    ),
    formula=_ratio_of_totals,
    undefined="none of its candidates is relevant",
    no_rule_because=f"it has no interval to judge it by. Put the rule on {EXPOSURE_FOR_RELEVANCE.name}",
)
WITH_RELEVANCE = (
    EXPOSURE_FOR_RELEVANCE,
    PAIRWISE_ACCURACY,
    RELATIVE_PAIRWISE_ACCURACY,
    EXPOSURE_PER_RELEVANCE,
)
AMONG_EQUALS = (EXPOSURE_FOR_RELEVANCE, RELATIVE_PAIRWISE_ACCURACY)

# These go by the size of a group's pools, or by its relevance, so groups are compared on their counterparts.
AGAINST_THE_POOL = {
    SELECTED.name: REPRESENTATION,
    SELECTION_RATE.name: REPRESENTATION,
    EXPOSURE.name: RELATIVE_EXPOSURE,
    EXPOSURE_SHARE.name: RELATIVE_EXPOSURE,
    PAIRWISE_ACCURACY.name: RELATIVE_PAIRWISE_ACCURACY,
    EXPOSURE_PER_RELEVANCE.name: EXPOSURE_FOR_RELEVANCE,
}

LOWEST_IMPACT_RATIO = Measure(
    "lowest_impact_ratio",
    "Lowest impact ratio",
    "The lowest group's representation over the highest's. 1 is parity.",
    form=Form.RATIO,
    harm="low",
)
NDKL = Measure(
    "ndkl",
    "NDKL",
    "How unlike its own pool the groups are along the top of a list, the first places counting most, on"
    " average over the queries. Even a random order is above 0, so read it beside its level by chance.",
    form=Form.SUMMARY,
    harm="high",
)
NDKL_BY_CHANCE = Measure(
    "ndkl_by_chance",
    "NDKL by chance",
    "The NDKL that the same pools would have on average in a random order.",
    form=Form.SUMMARY,
    no_rule_because=f"{OF_THE_POOLS}. Put the rule on ndkl",
)
MIN_SKEW = Measure(
    "min_skew",
    "MinSkew",
    "In each list, the logarithm of top places over places by chance, for the group that is lowest on that;"
    " then the average over the queries. 0 is in proportion, and −0.69 is half. A group with no place counts"
    " as having half a place, or half its due if that is less.",
    form=Form.SUMMARY,
    harm="low",
)
MIN_SKEW_BY_CHANCE = Measure(
    "min_skew_by_chance",
    "MinSkew by chance",
    "The MinSkew that the same pools would have on average in a random order.",
    form=Form.SUMMARY,
    no_rule_because=f"{OF_THE_POOLS}. Put the rule on min_skew",
)
NDCG = Measure(
    "ndcg",
    "NDCG",
    "How relevant the top of a list is, the first places counting most, on average over the queries. 1 is the"
    " best order of the whole pool.",
    form=Form.SUMMARY,
    harm="low",
    of_fairness=False,
)
TOP_KEPT = Measure(
    "top_kept",
    "Top kept",
    "The share of the first model's top places that go to the same candidates, on average over the queries."
    " It says how much changes, and not whether the lists are better.",
    form=Form.SUMMARY,
    harm="low",
    proportion=True,
    of_fairness=False,
)
SUMMARY_MEASURES = (LOWEST_IMPACT_RATIO, NDKL, NDKL_BY_CHANCE, MIN_SKEW, MIN_SKEW_BY_CHANCE, NDCG, TOP_KEPT)
