"""The columns that compare a group with its reference, in any kind of audit."""

from dataclasses import replace

from evenhand_warehouse.measures.declaration import Form, Measure

NOT_COMPARED = "the group is not compared, being small or incomplete, or there is no group to compare it with"
UNMATCHED = "too few of its members have anyone alike to be compared with"

# These two are shown in the units of the measure tested, so functions below make them.
DIFFERENCE = "difference"
ADJUSTED_DIFFERENCE = "adjusted_difference"

RATIO = Measure(
    "ratio",
    "Ratio",
    "The group's value on the measure tested, over the reference group's. 1 is parity.",
    form=Form.RATIO,
    undefined="the reference's value is 0, or a value can be below 0",
)
P_VALUE = Measure(
    "comparison_p_adjusted",
    "p",
    "How often chance alone would put some group this far from the reference. It is under 0.05 just when the"
    " intervals of the ratio and the difference leave out parity.",
    form=Form.P_VALUE,
    undefined=NOT_COMPARED,
)
ADJUSTED_RATIO = Measure(
    "adjusted_ratio",
    "Ratio, like with like",
    "That ratio among those who are alike in the attributes that you compare within, averaged by Mantel and"
    " Haenszel's method.",
    form=Form.RATIO,
    undefined=UNMATCHED,
)
ADJUSTED_P_VALUE = Measure(
    "adjusted_ratio_p_value",
    "p, like with like",
    "The test of that comparison.",
    form=Form.P_VALUE,
    undefined=UNMATCHED,
)
RATIO_AFTER_CONTROLS = replace(
    ADJUSTED_RATIO,
    title="Ratio after controls",
    meaning="What the group got, over what it would get on the reference's terms with the same controls.",
    undefined="what it would get on the reference's terms is not above 0, or a value can be below 0",
)
P_VALUE_AFTER_CONTROLS = replace(
    ADJUSTED_P_VALUE, title="p after controls", meaning="The test of the gap that is left after the controls."
)
ODDS_RATIO_AFTER_CONTROLS = Measure(
    "adjusted_odds_ratio",
    "Odds ratio after controls",
    "The group's odds over the reference's, from a logistic regression on the controls and the groups. It is"
    " further from 1 than a ratio of rates, and no finding rests on it.",
    form=Form.RATIO,
    undefined="the group and the controls foretell too many outcomes for certain (separation), as when all"
    " of one side have the same outcome",
)
WITHIN_RATIO = Measure(
    "within_ratio",
    "Like with like",
    "The ratio on the measure tested against everyone else, or a named reference, inside strata and then"
    " averaged. For a rate it is that of the favourable outcome, so under 1 is worse.",
    form=Form.RATIO,
    undefined="no stratum has someone to compare with, the other side's value is 0, or a mean is not above 0",
)


def difference_in(tested: Measure) -> Measure:
    """Returns the column of differences from the reference."""
    return replace(
        tested.as_difference(),
        name=DIFFERENCE,
        title="Difference",
        phrase="",
        meaning="The group's value on the measure tested, minus the reference group's.",
        form=Form.SUMMARY,
        undefined=NOT_COMPARED,
    )


def adjusted_difference_in(tested: Measure) -> Measure:
    """Returns the column of like-with-like differences from the reference."""
    return replace(
        difference_in(tested),
        name=ADJUSTED_DIFFERENCE,
        title="Difference, like with like",
        meaning="That difference among those who are alike in the attributes that you compare within.",
        undefined=UNMATCHED,
    )


def difference_after_controls_in(tested: Measure) -> Measure:
    """Returns the column of differences from the reference after controls."""
    return replace(
        adjusted_difference_in(tested),
        title="Difference after controls",
        meaning="What the group got, minus what it would get on the reference group's terms with the same"
        " controls.",
    )
