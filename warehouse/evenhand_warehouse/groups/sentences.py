"""A comparison in words."""

import math
from dataclasses import replace

from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.measures.comparison import RATIO
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.wording import counted

ONE_SIDED = "(That bound is one-sided, so it is tighter than the table's intervals.)"


def goes_by_ratio(measure: Measure) -> bool:
    """Whether a gap is best said as a ratio. One of amounts would mislead if they were logarithms."""
    return measure.form is Form.RATE or measure.unit


def reference_of(compared: Compared) -> str:
    assert compared.reference is not None
    return compared.cells.group(compared.reference).description


def both_sides(outcomes: Outcomes, compared: Compared, place: int) -> str:
    """The two groups, their sizes and their values, and then the gap with its interval."""
    measure, group = compared.measure, int(compared.groups[place])
    tally, description = compared.cells[measure], compared.cells.group(group).description
    members = counted(int(tally.count[group]), outcomes.noun, outcomes.nouns)
    own, other = map(measure.show, compared.values(place))
    others = f"{int(tally.count[compared.reference]):,} with {reference_of(compared)}"
    words = outcomes.rate_words(measure)
    if words is None:
        sides = f"The {measure.words} is {own} for {members} with {description}, against {other} for {others}"
    elif words.among:
        sides = (
            f"Of {members} with {description} {words.among}, {own} {words.outcome} (the {measure.words}),"
            f" against {other} of {others}"
        )
    else:
        sides = f"Of {members} with {description}, {own} {words.outcome}, against {other} of {others}"
    gap = ratio_of(compared, place) or difference_of(compared, place)
    upshot = in_their_favour(compared, place)
    if measure.harm and compared.harm[place] > 0 and measure.name != outcomes.default_measure.name:
        upshot = ", to their disadvantage"  # which way an error rate hurts is not plain
    return f"{sides}: {gap}{upshot}."


def ratio_of(compared: Compared, place: int) -> str:
    """Nothing, where a difference says it better."""
    ratio = at(compared.ratio, place)
    if not goes_by_ratio(compared.measure) or math.isnan(ratio[0]):
        return ""
    return f"a ratio of {RATIO.show_estimate(*ratio)}"


def difference_of(compared: Compared, place: int) -> str:
    shown = compared.measure.as_difference().show_estimate(*at(compared.contrast.difference, place))
    return f"a difference of {shown}"


def in_their_favour(compared: Compared, place: int) -> str:
    return ", in their favour" if compared.harm[place] < 0 else ""


def who_is_worse_off(compared: Compared, place: int) -> str:
    """Says so if it is the reference, which a reader would take for the group that does well."""
    if compared.contrast.significant[place] and compared.harm[place] < 0:
        return f"So it is those with {reference_of(compared)} who are worse off."
    return ""


def what_is_ruled_out(compared: Compared) -> str:
    """How large a gap the evidence still allows."""
    measure, ratio, harm = compared.measure, compared.worst_ratio, compared.worst_harm
    tested = compared.groups[compared.tested]
    if len(tested) == 1:
        subject = (
            f"the {measure.words} of those with {compared.cells.group(int(tested[0])).description} is not"
        )
    else:
        subject = f"no group that was compared with them has {_with_article(measure)}"
    side = {"low": "below", "high": "above", None: "from"}[measure.harm]
    if harm <= 0 and measure.harm:
        return f"With 95% confidence, {subject} {side} theirs. {ONE_SIDED}"
    if goes_by_ratio(measure) and ratio == 0:
        return f"But no size of gap is ruled out: some group's {measure.words} could be as low as 0."
    if goes_by_ratio(measure) and ratio:
        bound = f"{side} {RATIO.show(ratio)} times theirs"
    else:
        bound = f"more than {replace(measure, signed=False).show_gap(harm)} {side} theirs"
    return f"With 95% confidence, {subject} {bound}. A gap up to that size could be hiding. {ONE_SIDED}"


def at(estimate: Estimate, place: int) -> tuple[float, float, float]:
    return float(estimate.value[place]), float(estimate.low[place]), float(estimate.high[place])


def _with_article(measure: Measure) -> str:
    # Initials are read out, and the names of these letters start with a vowel.
    vowels = "AEFHILMNORSX" if measure.words.isupper() else "aeiou"
    return f"{'an' if measure.words[0] in vowels else 'a'} {measure.words}"
