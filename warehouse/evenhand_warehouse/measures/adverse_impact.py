"""The adverse-impact tests. Each sets a group against its reference, on the favourable outcome."""

from evenhand_warehouse.measures.comparison import NOT_COMPARED
from evenhand_warehouse.measures.declaration import Form, Measure

NONE_IN_THE_REFERENCE = "nobody in the reference group has the favourable outcome"
TWO_SIDED = "the test is two-sided, so a group that fares better would fail it too"
NO_INFORMATION = "no stratum has members of both groups with different outcomes, or too few to show"

SHORTFALL = Measure(
    "shortfall",
    "Shortfall",
    "How many more of the group would have had the favourable outcome, had it and the reference group shared"
    " those outcomes in proportion to their sizes. Below 0, the group had more than that share.",
    form=Form.COUNT,
    harm="high",
    undefined=NOT_COMPARED,
)
Z = Measure(
    "z",
    "Standard deviations",
    "The gap between the group's rate and the reference group's, in standard deviations (the pooled"
    " two-sample z). Below 0, the group fares worse. Chance alone gives 2 or more, either way, about one time"
    " in twenty.",
    form=Form.STANDARD_SCORE,
    harm="low",
    undefined=NOT_COMPARED,
)
FISHER_P = Measure(
    "fisher_p_value",
    "Exact test (p)",
    "How often chance alone would give a gap this large, either way, between these two groups taken by"
    " themselves (Fisher's exact test, two-sided). Among few people, it is surer than standard deviations.",
    form=Form.P_VALUE,
    undefined=NOT_COMPARED,
    no_rule_because=f'{TWO_SIDED}. Write "z>=-2" or "impact_ratio>=0.8"',
)
WITHIN_ODDS_RATIO = Measure(
    "within_odds_ratio",
    "Odds ratio",
    "The group's odds of the favourable outcome over the reference group's in the same stratum, pooled by"
    " Mantel and Haenszel's method. 1 is parity. It is not a ratio of rates, so four fifths does not apply.",
    form=Form.RATIO,
    harm="low",
    undefined="no stratum has both a member of the group without the favourable outcome and a member of the"
    " reference group with it, or too few to show",
    no_rule_because='its interval makes no allowance for the number of groups. Write "within_ratio>=0.8"',
)
WITHIN_SHORTFALL = Measure(
    "within_shortfall",
    "Summed shortfall",
    "The shortfalls of all the strata, added up. A surplus in one offsets a shortfall in another.",
    form=Form.COUNT,
    harm="high",
    undefined=NO_INFORMATION,
)
MANTEL_HAENSZEL_P = Measure(
    "mantel_haenszel_p_value",
    "Mantel–Haenszel test (p)",
    "How often chance alone would give a summed shortfall this large, either way, between these two groups"
    " taken by themselves. Where the numbers are small, it is the exact form of the test.",
    form=Form.P_VALUE,
    undefined=NO_INFORMATION,
    no_rule_because=f'{TWO_SIDED}. Write "within_ratio>=0.8"',
)

OVERALL = (SHORTFALL, Z, FISHER_P)
WITHIN = (WITHIN_ODDS_RATIO, WITHIN_SHORTFALL, MANTEL_HAENSZEL_P)
ALL = (*OVERALL, *WITHIN)
