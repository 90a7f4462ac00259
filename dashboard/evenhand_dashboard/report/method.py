"""The paragraphs of a report that say how its intervals and tests were made."""

from evenhand_dashboard.report.controls_method import after_controls
from evenhand_warehouse.disclosure import four_fifths
from evenhand_warehouse.disclosure.margins import impact_ratio_among
from evenhand_warehouse.groups.adverse_impact import favourable_rate
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.measures.declaration import Form

ONE_COMPARISON = (
    "Each table compares its groups with one reference group. A group's ratio, difference, p-value and"
    " finding all come from that one comparison. The intervals and p allow for the number of groups in the"
    " table, so where groups are treated alike, about one table in twenty will still have a finding. A"
    " finding on another measure than the one tested is held to a stricter level."
)
INDEPENDENT_ROWS = (
    "A rate has Wilson's interval. Two rates are compared by their mid-p limits, combined by Zou and Donner's"
    " method, and by the exact mid-p test. A mean has Student's interval, and two means are compared by the"
    " more cautious of Welch's and Student's methods."
)
WEIGHTED_MEANS = "The error of a weighted mean comes from leaving out each row in turn (HC3)."
MEDIANS = (
    "A median is the least value at which half of the weight is reached; at exactly half, it is the mean of"
    " that and the next. It has Hettmansperger and Sheather's interval, and two medians' limits are combined"
    " by Zou and Donner's method."
)
OPEN_MEDIANS = "That of under 12 people is left open, since it would tell their least and greatest."
FROM_VARIANCES_TO_LIMITS = (
    "Where each row's value lies from 0 to 1, a variance is turned into limits by Korn and Graubard's"
    " effective sample size. Two groups' limits are combined by Zou and Donner's method, and checked by a"
    " t-test and, for such values, by the mid-p test of two counts that are as precise."
)
LIKE_WITH_LIKE = (
    "A like-with-like figure is an average over those who are alike, with Mantel and Haenszel's weights. Its"
    " shuffles are only among those who are alike."
)
ADVERSE_IMPACT = (
    "The adverse-impact tests set each group against the same reference, on the favourable outcome. The"
    " shortfall is the group's size times the two groups' pooled rate, less its favourable outcomes. Standard"
    " deviations are the pooled two-sample z, and the exact test is Fisher's, two-sided. They take one pair"
    " of groups alone, so that they can be checked with any other tool, and no finding rests on them."
)
ADVERSE_IMPACT_WITHIN = (
    "Inside strata, the odds ratio is Mantel and Haenszel's, with Robins, Breslow and Greenland's interval."
    " Its test is Cochran, Mantel and Haenszel's, with no continuity correction, or the exact conditional"
    " test where few outcomes could have differed. A conditional score test asks whether the strata agree."
)
WHAT_A_FINDING_SHOWS = (
    "A finding shows a gap. It does not show its cause, and the absence of one does not show that groups are"
    " treated alike. A dash is a figure that is undefined, which is not the same as 0."
)


def paragraphs(outcomes: Outcomes) -> list[str]:
    """Returns the method by which these outcomes are compared."""
    intervals = [INDEPENDENT_ROWS]
    if not outcomes.are_independent:
        intervals = _for_dependent_rows(outcomes)
        if outcomes.question.within and not outcomes.people_recur:
            intervals.append(LIKE_WITH_LIKE)
        if outcomes.pool:
            intervals.append(
                f"A summary figure that is an average over the {outcomes.pool_nouns} has Student's interval"
                f" over them. That allows for which {outcomes.pool_nouns} there were, and takes the"
                f" {outcomes.nouns} as given."
            )
    if outcomes.weight and outcomes.linearised and outcomes.are_independent:
        intervals.append(WEIGHTED_MEANS)
    if any(measure.form is Form.MEDIAN for measure in outcomes.measures):
        intervals.append(f"{MEDIANS} {OPEN_MEDIANS}" if outcomes.question.private_under > 1 else MEDIANS)
    method = [ONE_COMPARISON, *intervals, *after_controls(outcomes), WHAT_A_FINDING_SHOWS]
    if ratio := impact_ratio_among(outcomes.measures):
        guideline = four_fifths.METHOD
        if ratio.expected:
            guideline += (
                " It was written for selection rates. Here each group's rate is first set against what its"
                " share of each pool would give it, and the impact ratio compares those."
            )
        method.append(guideline)
    if favourable_rate(outcomes):
        method.append(ADVERSE_IMPACT)
        if outcomes.question.within:
            method.append(ADVERSE_IMPACT_WITHIN)
    return [paragraph for paragraph in method if paragraph]


def _for_dependent_rows(outcomes: Outcomes) -> list[str]:
    """Returns how intervals are made where people recur, or compete in pools."""
    if outcomes.people_recur:
        return [
            effective_sizes(outcomes),
            f"With those effective sizes, the usual methods apply. {INDEPENDENT_ROWS}",
        ]
    return [_design(outcomes), f"{_accounts_of_chance(outcomes)} {FROM_VARIANCES_TO_LIMITS}"]


def effective_sizes(outcomes: Outcomes) -> str:
    """Says how the rows of people who recur are counted."""
    noun = outcomes.noun
    rows = outcomes.row_nouns
    paragraph = (
        f"One {noun} can have many {rows}, which are not independent. Rates and means are of {rows}, but a"
        f" group is large or small by its number of {outcomes.nouns}. How far chance could move a figure is"
        f" reckoned by leaving each {noun} out in turn (the cluster jackknife, with Bell and McCaffrey's"
        f" degrees of freedom). That gives an effective size: the number of independent {rows} that would be"
        f" as precise. It is lowered where few {outcomes.nouns} have the outcome, and is never above the"
        f" number of {rows}."
    )
    if outcomes.question.within:
        paragraph += (
            f" A like-with-like figure also allows for the same {noun} being in several of the comparisons"
            " that it averages."
        )
    return paragraph


def _design(outcomes: Outcomes) -> str:
    """Says which rows hang together, and what follows from that."""
    sentences = []
    if outcomes.pool:
        pool = outcomes.pool_noun
        sentences.append(
            f"The {outcomes.nouns} of one {pool} compete for the same places, so a group is judged against"
            f" its share of them. Who becomes one of a {pool}'s {outcomes.nouns} is not judged."
        )
    if outcomes.unit is None:
        sentences.append(
            f"Every row is taken for a different {outcomes.noun}. If the same ones do recur, the intervals"
            " are too narrow."
        )
    elif outcomes.member:
        sentences.append(
            f"One {outcomes.noun} can have many rows, which are not independent. So the tests keep them"
            f" together, and a group is large or small by its number of {outcomes.nouns}."
        )
    if outcomes.unit_noun != outcomes.noun:
        sentences.append(
            f"The {outcomes.nouns} of one {outcomes.unit_noun} are not independent, so the tests keep them"
            " together."
        )
    return " ".join(sentences)


def _accounts_of_chance(outcomes: Outcomes) -> str:
    """Lists the variances that the engine works out for such rows."""
    accounts = ["its variance over every way to shuffle the groups among the rows"]
    if outcomes.has_whole_pools and outcomes.tested.expected:
        accounts = [f"{accounts[0]} of each {outcomes.pool_noun}"]
    if outcomes.pool:
        accounts.append(f"how much it varies from one {outcomes.pool_noun} to another (a sandwich variance)")
    if outcomes.unit:
        unit = outcomes.unit_noun
        accounts += [
            f"its variance when the shuffle keeps each {unit}'s rows together",
            f"how much it moves when each {unit} is left out in turn (the cluster jackknife, with Student's"
            " t)",
        ]
    return (
        f"How far chance could move a figure is reckoned in {len(accounts)} ways: {'; '.join(accounts)}."
        " A group's intervals and p are the most cautious of those."
    )
