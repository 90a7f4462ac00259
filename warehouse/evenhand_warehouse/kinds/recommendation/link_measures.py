"""Measures of suggestions of people: who gets good ones, who is in them, and whether they stay in a group."""

from dataclasses import replace

from evenhand_warehouse.kinds.recommendation import measures
from evenhand_warehouse.measures.declaration import Form, Measure

NONE_HELD_OUT = "no member has a held-out link"
COUNTED_TWICE = " Its interval allows for each link counting for two people."
NONE_SUGGESTED = "no member has both a held-out link and a suggestion"


def _of_people(measure: Measure, meaning: str) -> Measure:
    return replace(measure, meaning=meaning, undefined=NONE_SUGGESTED)


def _of_links_found(measure: Measure, meaning: str, undefined: str = NONE_HELD_OUT) -> Measure:
    """A held-out link is found or missed by both of its people, who are often in one group.

    Taken as independent, they raised 13% false alarms between two like groups that keep to themselves.
    """
    return replace(measure, meaning=meaning + COUNTED_TWICE, undefined=undefined, design_effect=2)


JUDGED = Measure(
    "judged",
    "With a held-out link",
    "The members who have a held-out link. Only their suggestions can be judged right or wrong.",
    form=Form.COUNT,
    value="ndcg IS NOT NULL",
)
NDCG = _of_links_found(
    measures.NDCG,
    "How high a person's held-out friends stand in their suggestions, from 0 for none there to 1 for all at"
    " the top.",
)
MRR = _of_links_found(measures.MRR, "1 over the rank of the first held-out friend in the suggestions, or 0.")
HIT_RATE = _of_links_found(
    measures.HIT_RATE, "The share of people with a held-out friend in their suggestions."
)
AUC = _of_links_found(
    measures.AUC,
    "The chance that a held-out friend scores above a stranger. 50% is a coin's.",
    "it needs scores beyond the suggestions, for nine in ten held-out links",
)
RECALL = _of_links_found(
    measures.RECALL, "The share of a person's held-out friends who are suggested to them."
)
PRECISION = _of_links_found(
    measures.PRECISION, "The share of the places in a list that have a held-out friend."
)
MAP = _of_links_found(
    measures.MAP, "The mean of the precision down to each held-out friend, or 0 if not suggested."
)
POPULARITY = _of_people(
    measures.POPULARITY, "The mean percentage of all friendships that a suggested person has."
)
POPULARITY_LIFT = _of_people(
    measures.POPULARITY_LIFT, "The popularity of a person's suggestions minus that of their friends."
)
NOVELTY = _of_people(
    measures.NOVELTY,
    "How little known the suggested people are, in bits: 1 if each is a friend of half of the people.",
)
OF_ONES_OWN_LIST = (NDCG, MRR, HIT_RATE, AUC, RECALL, PRECISION, MAP, POPULARITY, POPULARITY_LIFT, NOVELTY)

NO_SUGGESTIONS = "the model suggests nobody"
EXPOSURE = Measure(
    "exposure",
    "Exposure",
    "How often and how high a person is suggested to others, where the average person has 1. Everyone counts,"
    " with a held-out link or without.",
    form=Form.MEAN,
    value="exposure",
    harm="low",
    never_negative=True,
    undefined=NO_SUGGESTIONS,
)
TIMES_SUGGESTED = Measure(
    "times_suggested",
    "Times suggested",
    "To how many others a person is suggested.",
    form=Form.MEAN,
    value="times_suggested",
    harm="low",
    never_negative=True,
)
COVERAGE = Measure(
    "coverage",
    "Coverage",
    "The share of people who are suggested to anyone.",
    form=Form.RATE,
    value="times_suggested > 0",
    harm="low",
)
OF_BEING_SUGGESTED = (EXPOSURE, TIMES_SUGGESTED, COVERAGE)

NO_OWN_GROUP = "the group is not known or is the only one, or no member has both a friend and a suggestion"
OWN_GROUP_FRIENDS = Measure(
    "own_group_friends",
    "Friends in own group",
    "The share of a person's present friends who are in their own group, of those whose group is known.",
    form=Form.WHOLE,
    undefined=NO_OWN_GROUP,
    proportion=True,
)
OWN_GROUP_SUGGESTIONS = Measure(
    "own_group_suggestions",
    "Suggestions in own group",
    "The same share of the people who are suggested to them.",
    form=Form.WHOLE,
    undefined=NO_OWN_GROUP,
    proportion=True,
)
OWN_GROUP_EXCESS = Measure(
    "own_group_excess",
    "Own-group excess",
    "The share of a person's suggestions that are in their own group, minus that share of their friends."
    " Above 0, suggestions stay within the group more than friendships do. Its interval allows for the"
    " number of groups, and for people who are suggested to many.",
    form=Form.WHOLE,
    harm="high",
    undefined=NO_OWN_GROUP,
    signed=True,
    points=True,
)
OWN_GROUP_P = Measure(
    "own_group_p_adjusted",
    "p of the own-group excess",
    "The test of whether that excess is 0, allowing for the number of groups.",
    form=Form.WHOLE,
    undefined="the group is not tested",
    no_rule_because="a p-value says nothing of the size of a gap. Put the rule on own_group_excess",
)
OF_ONES_OWN_GROUP = (OWN_GROUP_FRIENDS, OWN_GROUP_SUGGESTIONS, OWN_GROUP_EXCESS, OWN_GROUP_P)

GROUP_MEASURES = (JUDGED, *OF_ONES_OWN_LIST, *OF_BEING_SUGGESTED, *OF_ONES_OWN_GROUP)
GINI = replace(
    measures.GINI,
    title="Gini of suggestions",
    meaning="How unevenly people are suggested, from 0 for all alike to 1 for one person only.",
)
