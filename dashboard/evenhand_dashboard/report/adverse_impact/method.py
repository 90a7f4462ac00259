"""How the document's figures were made, and what they cannot show."""

from evenhand_dashboard.report import method as of_any_report
from evenhand_dashboard.report.adverse_impact.analysis import Analysis
from evenhand_dashboard.report.document import Section
from evenhand_dashboard.report.words import series
from evenhand_warehouse.disclosure import four_fifths
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.sentences import the_same

STANDARD_DEVIATIONS = (
    "The gap between the two rates, over how far chance alone would typically move it. Below 0, the group"
    " fared worse than the reference. The Supreme Court has noted that in large samples a difference of more"
    " than two or three standard deviations makes chance a suspect explanation: Castaneda v. Partida, 430"
    " U.S. 482, 496 n.17 (1977); Hazelwood School District v. United States, 433 U.S. 299, 308 n.14 (1977)."
    " Those cases set a group against its share of a population, and these tables set it against another"
    " group."
)
SHORTFALL = (
    "How many more of the group would have had the favourable outcome, had the group and the reference shared"
    " the same number of such outcomes in proportion to their sizes. Below 0, it had more than that share. It"
    " is arithmetic, and identifies nobody who should have been selected."
)
EXACT_TEST = (
    "Fisher's exact test, two-sided: how often chance alone would give so large a gap between these two"
    " groups, taken by themselves. Among few people it is a better guide than standard deviations."
)
STAGES = (
    "A stage's rate is of those who came to it and were decided there. The whole process's rate is of all who"
    " entered and have a final decision. Each stage is tested as well as the whole, since one can hide"
    " another. In Connecticut v. Teal, 457 U.S. 440 (1982), the Supreme Court held that a favourable bottom"
    " line is no defence, under Title VII, to a claim that a pass-or-fail step had a disparate impact."
)
STEPS = (
    "The file gives the last stage that each application reached. So each table is of the step from one stage"
    " to the next, and those who did not make it were rejected at the first of the two."
)
NO_LEGAL_CONCLUSION = (
    "This document reports statistics. It draws no legal conclusion, does not say that any law is met or"
    " broken, and is not legal advice."
)


def method(analysis: Analysis) -> Section:
    outcomes = analysis.everyone.outcomes
    facts = [("Groups", _groups(outcomes)), ("Reference group", _reference(outcomes))]
    if outcomes.stages:
        facts.append(("Stages", f"{STEPS} {STAGES}" if outcomes.came_from else STAGES))
    facts += [
        ("Ratio", _ratio(outcomes)),
        ("Four fifths", _four_fifths(outcomes)),
        ("Shortfall", SHORTFALL),
        ("Standard deviations", STANDARD_DEVIATIONS),
        ("Exact test", _exact_test(outcomes)),
        ("Adjusted p", _adjusted_p(outcomes)),
        ("Intervals", _intervals(outcomes)),
    ]
    if outcomes.question.within:
        facts.append(("Like with like", _like_with_like(outcomes)))
    return Section("Method", facts=facts)


def limits(analysis: Analysis) -> Section:
    outcomes = analysis.everyone.outcomes
    question = outcomes.question
    alike = "It takes no account of qualifications or experience."
    if question.within:
        alike = f"It allows for {series(question.within)} where it says so, and for nothing else."
    bullets = [
        f"A gap does not show its cause, or anyone's intent. This analysis compares rates. {alike}",
        "It does not ask whether the procedure is related to the job, is needed by the business, or has an"
        " alternative with a smaller gap.",
        "A gap that could be chance is not shown to be chance. Where the numbers are small, a large gap can"
        " go undetected, and the intervals say how large.",
        _what_is_not_examined(analysis),
        "The data was taken as it was supplied. The software cannot tell whether it is complete or accurate,"
        " and it has nothing on those who never applied.",
        "Those who have no decision, or whose group is not known, may differ from the rest. Had they been"
        " counted, the figures could be different.",
    ]
    if analysis.references:
        bullets.append(
            "Chance is tested against the named reference group only. Two of the other groups could differ"
            " from each other by more than chance, and that would not be reported."
        )
    if outcomes.stages:
        bullets.append(
            "Those at a later stage are the ones whom the earlier stages let through. The groups there need"
            " not be alike, even if they were at the start."
        )
    if outcomes.unit is None:
        bullets.append(
            "Each row is taken to be a different person. If the same people appear many times, the evidence"
            " is weaker than the tests say."
        )
    if not question.within:
        bullets.append(
            "Each table pools everyone in it. Where groups apply for different jobs, pooling can make a gap,"
            " or hide one."
        )
    return Section("Limits", bullets=[*bullets, NO_LEGAL_CONCLUSION])


def _groups(outcomes: Outcomes) -> str:
    return (
        f"A group with fewer than {outcomes.question.min_size:,} {outcomes.nouns} in a table has its counts"
        " and its rate there, but is not compared. The same holds for those who gave no answer."
    )


def _reference(outcomes: Outcomes) -> str:
    surest = (
        "the group with the best rate once its size is allowed for, so that a small group's luck does not set"
        " the standard"
    )
    if outcomes.question.reference is None:
        return f"Each table compares its groups with {surest}."
    return (
        "Each table compares its groups with the one that the scope names. Where none is named, or too few of"
        f" that one are in the table, it is {surest}."
    )


def _ratio(outcomes: Outcomes) -> str:
    if outcomes.adverse:
        return (
            "The group's rate of the harmful outcome over the reference group's. Above 1, the group fared"
            " worse. Every other test is of the favourable outcome, which is to be spared."
        )
    return "The group's rate over the reference group's. Below 1, the group fared worse."


def _four_fifths(outcomes: Outcomes) -> str:
    text = (
        "The impact ratio is a group's rate of the favourable outcome over the best rate of any group that is"
        f" compared, whichever is the reference. {four_fifths.METHOD}"
    )
    if outcomes.adverse:
        text += " Where a harm is rare, this ratio stays near 1 even if one group suffers it far more often."
    return text


def _exact_test(outcomes: Outcomes) -> str:
    if outcomes.unit is None:
        return EXACT_TEST
    return (
        f"{EXACT_TEST} People recur here, so it and the standard deviations go by the smaller, effective"
        " numbers that the rows are worth. A tool that took the plain counts would overstate the evidence."
    )


def _adjusted_p(outcomes: Outcomes) -> str:
    among = "the groups of its table"
    if outcomes.looks > 1:
        among += f", and for there being {outcomes.looks} tables: one for each stage, and one for the whole"
    return (
        "The more comparisons are made, the likelier it is that chance alone gives one a small p. The"
        f" adjusted p allows for {among}. Where the results chose the reference, it allows for that choice"
        " too, and so can be larger than with the same reference named beforehand."
        " A gap is called unlikely to be chance when this is under 0.05."
        " Where groups are treated alike, that still happens about once in twenty analyses of one attribute."
        " No allowance is made for the number of attributes. Standard deviations and the exact test are not"
        " adjusted."
    )


def _intervals(outcomes: Outcomes) -> str:
    lead = (
        "The range under a ratio is its 95% confidence interval, with the same allowance as the adjusted p."
        " A dash is a figure that is undefined, which is not the same as 0."
    )
    method = (
        "The adjusted p starts from the exact mid-p test, which is a little less cautious than Fisher's, and"
        " the interval from mid-p limits that are combined by Zou and Donner's method."
    )
    if outcomes.are_independent:
        return f"{lead} {method}"
    return f"{lead} {method} {of_any_report.effective_sizes(outcomes)}"


def _like_with_like(outcomes: Outcomes) -> str:
    return (
        f"Those with {the_same(*outcomes.question.within)} make one stratum. Each group is compared with the"
        " reference inside each stratum, and the results are pooled by Mantel and Haenszel's method. A"
        " stratum without both groups adds nothing. The odds ratio is not a ratio of rates, so four fifths"
        " does not apply to it. A surplus in one stratum offsets a shortfall in another, so a further test"
        " asks whether the strata agree: under 0.05, they do not. Among many strata, chance alone makes some"
        " look bad."
    )


def _what_is_not_examined(analysis: Analysis) -> str:
    attributes = analysis.everyone.outcomes.question.by
    if len(attributes) == 1:
        return f"Only {attributes[0]} is examined. Nothing is said of any other attribute."
    return (
        f"Only {series(attributes)} are examined, each by itself. A gap for a combination of them, or by any"
        " other attribute, could be missed."
    )
