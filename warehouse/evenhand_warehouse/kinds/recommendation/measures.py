"""Measures of a recommender. The pipeline stores each user's value under the measure's name."""

from dataclasses import replace

from evenhand_warehouse.measures.common import GAP
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option

NDCG = Measure(
    "ndcg",
    "NDCG",
    "How high the user's held-out items stand in their list, from 0 for none there to 1 for all at the top.",
    form=Form.MEAN,
    value="ndcg",
    harm="low",
    unit=True,
)
MRR = Measure(
    "mrr",
    "MRR",
    "1 over the rank of the first held-out item in the list, or 0.",
    form=Form.MEAN,
    value="mrr",
    harm="low",
    unit=True,
)
HIT_RATE = Measure(
    "hit_rate",
    "Hit rate",
    "The share of users with a held-out item in their list.",
    form=Form.RATE,
    value="hit_rate",
    harm="low",
)
AUC = Measure(
    "auc",
    "AUC",
    "The chance that a held-out item scores above another of the user's candidates. 50% is a coin's.",
    form=Form.MEAN,
    value="auc",
    harm="low",
    undefined="it needs scores beyond the list, for nine in ten held-out items",
    proportion=True,
    unit=True,
)
DIVERSITY = Measure(
    "diversity",
    "Diversity",
    "1 minus how much the categories of two items in a list overlap, on average.",
    form=Form.MEAN,
    value="diversity",
    harm="low",
    undefined=f"it needs two listed items with categories ({option('categories')})",
    unit=True,
)
POPULARITY = Measure(
    "popularity",
    "Popularity",
    "The mean percentage of all interactions that a listed item has.",
    form=Form.MEAN,
    value="popularity",
    undefined="no member has a list",
)
POPULARITY_LIFT = Measure(
    "popularity_lift",
    "Popularity lift",
    "The list's popularity minus that of the user's own history. Above 0, they are pushed toward the"
    " popular.",
    form=Form.MEAN,
    value="popularity_lift",
    undefined="no member has both a list and a history",
    signed=True,
)
RECALL = Measure(
    "recall",
    "Recall",
    "The share of the user's held-out items that are in their list.",
    form=Form.MEAN,
    value="recall",
    harm="low",
    proportion=True,
    unit=True,
)
PRECISION = Measure(
    "precision",
    "Precision",
    "The share of the places in the user's list that have a held-out item.",
    form=Form.MEAN,
    value='"precision"',
    harm="low",
    proportion=True,
    unit=True,
)
MAP = Measure(
    "map",
    "MAP",
    "Mean average precision: the precision down to each held-out item, which is 0 for one not in the list.",
    form=Form.MEAN,
    value='"map"',
    harm="low",
    unit=True,
)
NOVELTY = Measure(
    "novelty",
    "Novelty",
    "How little known the listed items are, in bits: 1 if half of the users have each, and 2 if a quarter.",
    form=Form.MEAN,
    value="novelty",
    harm="low",
    undefined="no member has a list",
)
NOT_IN_EARLY_RUNS = (RECALL, PRECISION, MAP, NOVELTY)
GROUP_MEASURES = (NDCG, MRR, HIT_RATE, AUC, DIVERSITY, POPULARITY, POPULARITY_LIFT, *NOT_IN_EARLY_RUNS)

WORST_GROUP = Measure(
    "worst_group",
    "Worst group",
    "The lowest group's value on the measure tested.",
    form=Form.SUMMARY,
    harm="low",
    no_rule_because="it has no interval. Put the rule on the measure itself, which judges every group",
)
COVERAGE = Measure(
    "coverage",
    "Coverage",
    "The share of items listed for anyone.",
    form=Form.SUMMARY,
    harm="low",
    proportion=True,
)
GINI = Measure(
    "gini",
    "Item Gini",
    "How unevenly items are listed, from 0 for all alike to 1 for one item only.",
    form=Form.SUMMARY,
    harm="high",
)
PROVIDER_GINI = Measure(
    "provider_gini", "Provider Gini", "The same for the providers' exposure.", form=Form.SUMMARY, harm="high"
)
TAIL_EXPOSURE = Measure(
    "tail_exposure",
    "Tail exposure",
    "The share of exposure that goes to the least popular items, which have a fifth of all interactions.",
    form=Form.SUMMARY,
    harm="low",
    proportion=True,
)
OF_ITEMS = (COVERAGE, GINI, PROVIDER_GINI, TAIL_EXPOSURE)
SUMMARY_MEASURES = (*GROUP_MEASURES, GAP, WORST_GROUP, *OF_ITEMS)

# Of groups of items, or of providers. Their SQL reads each one's shares of the whole catalogue.
EXPOSURE_SHARE = Measure(
    "exposure_share",
    "Exposure",
    "Their share of all places in lists, a higher place counting more. Its interval allows only for which"
    " users were sampled, while that of a group's ratio allows for which items happen to be in the group.",
    form=Form.WHOLE,
    harm="low",
    undefined="no list has an item of the catalogue",
    proportion=True,
)
CATALOGUE_SHARE = Measure(
    "catalogue_share",
    "Catalogue",
    "Their share of the items.",
    form=Form.WHOLE,
    value="catalogue_share",
    proportion=True,
)
DEMAND_SHARE = Measure(
    "demand_share",
    "Demand",
    "Their share of the same users' history.",
    form=Form.WHOLE,
    value="demand_share",
    proportion=True,
)
CATALOGUE_RATIO = Measure(
    "catalogue_ratio",
    "Exposure against the catalogue",
    "Their share of exposure over their share of the items. 1 is in proportion.",
    form=Form.RELATIVE,
    value="exposure_share",
    expected="catalogue_share",
    harm="low",
    undefined="no list has an item of the catalogue",
)
DEMAND_RATIO = Measure(
    "demand_ratio",
    "Exposure against demand",
    "Their share of exposure over their share of the users' history. 1 is in proportion.",
    form=Form.RELATIVE,
    value="exposure_share",
    expected="demand_share",
    harm="low",
    undefined="nobody chose any of these items, or no list has an item of the catalogue",
)
LISTED_ITEMS = replace(COVERAGE, form=Form.RATE, value="listed")
LISTED_PROVIDERS = Measure(
    "provider_coverage",
    "Provider coverage",
    "The share of providers that have an item listed for anyone.",
    form=Form.RATE,
    value="listed",
    harm="low",
)
SHARES_AND_RATIOS = (EXPOSURE_SHARE, CATALOGUE_SHARE, DEMAND_SHARE, CATALOGUE_RATIO, DEMAND_RATIO)
ITEM_MEASURES = (*SHARES_AND_RATIOS, LISTED_ITEMS)
PROVIDER_MEASURES = (*SHARES_AND_RATIOS, LISTED_PROVIDERS)
USERS_NDCG = replace(NDCG, title="Users' NDCG", form=Form.SUMMARY, value="", of_fairness=False)
