"""A comparison in words. `place` is a group's index among those that are compared."""

import math
import re
from dataclasses import replace

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.measures.comparison import RATIO
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.wording import counted

ONE_SIDED = "(That bound is one-sided, so it is tighter than the table's intervals.)"
ALL_THAT_WAS_TRIED = "all that was tried"
EVERY_STAGE = "every stage being tested"
NOT_A_NOUN = re.compile(r"shown|seen|[a-z]{3,}ed|(is|has|was)[_ ].+", re.IGNORECASE)
PER_CENT = Measure("per_cent", "Per cent", "A gap as a share of the reference's value.", Form.SHARE)
HARMFUL_SIDE = {"low": "below", "high": "above", None: "from"}


def goes_by_ratio(measure: Measure) -> bool:
    """Returns whether a gap is best said as a ratio. One of predictions misleads if they are logarithms."""
    return measure.bounded or measure.goes_by_per_cent


def too_much_is_missing(outcomes: Outcomes, cells: Cells) -> str:
    """Names the attribute that is most often missing, if missing values leave no two groups to compare."""
    min_size = outcomes.question.min_size
    set_aside = cells.members[cells.incomplete].sum()
    if cells.eligible(min_size).sum() > 1 or set_aside < max(min_size, 1):
        return ""
    missing = {}
    for position, name in enumerate(cells.attributes):
        values = cells.margin(position)
        missing[name] = int(values.sizes[values.incomplete].sum())
    name = max(missing, key=lambda each: missing[each])
    return (
        f"The value of {name} is missing for {missing[name]:,} of"
        f" {outcomes.rows_in_words(int(cells.sizes.sum()))}, and a group with a missing value is not"
        f" compared. Choose other attributes with {option('by')}."
    )


def the_same(*attributes: str) -> str:
    """Returns what those who are alike share, as in "the same region" or "the same value of “shown”"."""
    names = listing(attributes)
    if len(attributes) == 1 and NOT_A_NOUN.fullmatch(names):
        return f"the same value of “{names}”"
    return f"the same {names}"


def reference_of(compared: Compared) -> str:
    """Returns the reference as it follows "those with"."""
    assert compared.reference is not None
    return compared.cells.group(compared.reference).description


def both_sides(outcomes: Outcomes, compared: Compared, place: int) -> str:
    """Returns a sentence with the two groups, their sizes and values, and the gap with its interval."""
    measure = compared.measure
    gap = per_cent_of(compared, place) or ratio_of(compared, place) or difference_of(compared, place)
    upshot = in_their_favour(compared, place)
    if measure.harm and compared.harm[place] > 0 and not _harm_is_plain(outcomes, measure):
        upshot = ", to their disadvantage"
    return f"{_sizes_and_values(outcomes, compared, place)}: {gap}{upshot}."


def _harm_is_plain(outcomes: Outcomes, measure: Measure) -> bool:
    """It is not plain which way an error rate hurts, nor that more of an amount does."""
    if measure.decimals is not None:
        return measure.harm == "low"
    return measure.name == outcomes.default_measure.name


def _sizes(outcomes: Outcomes, compared: Compared, place: int) -> tuple[str, str]:
    """Returns what the group's value is of, and the reference's. Where people recur, a rate is of rows."""
    assert compared.reference is not None
    members = compared.members(place)
    reference_members = compared.members_in(compared.reference)
    sides = [int(compared.groups[place]), compared.reference]
    rows, reference_rows = (int(count) for count in compared.cells.counts(compared.measure)[sides])
    people = counted(members, outcomes.noun, outcomes.nouns)
    if not outcomes.people_recur or (rows, reference_rows) == (members, reference_members):
        return people, f"{reference_members:,}"
    reference_people = counted(reference_members, outcomes.noun, outcomes.nouns)
    return f"{outcomes.rows_in_words(rows)} from {people}", f"{reference_rows:,} from {reference_people}"


def _sizes_and_values(outcomes: Outcomes, compared: Compared, place: int) -> str:
    measure = compared.measure
    members, reference_members = _sizes(outcomes, compared, place)
    group = f"{members} with {compared.group(place).description}"
    reference = f"{reference_members} with {reference_of(compared)}"
    value, reference_value = map(measure.show, compared.values(place))

    words = outcomes.rate_words(measure)
    if words is None:
        return f"The {measure.words} is {value} for {group}, against {reference_value} for {reference}"
    if measure.form is Form.RELATIVE:
        return (
            f"The {group} got {value} times {words.outcome}, and the {reference} got {reference_value} times"
        )
    if words.among:
        return (
            f"Of {group} {words.among}, {value} {words.outcome} (the {measure.words}), against"
            f" {reference_value} of {reference}"
        )
    return f"Of {group}, {value} {words.outcome}, against {reference_value} of {reference}"


def ratio_of(compared: Compared, place: int) -> str:
    """Returns "a ratio of …" with its interval, or nothing where a difference says it better."""
    ratio, low, high = at(compared.ratio, place)
    if not goes_by_ratio(compared.measure) or math.isnan(ratio):
        return ""
    return f"a ratio of {RATIO.show_estimate(ratio, low, high)}"


def per_cent_of(compared: Compared, place: int) -> str:
    """Returns a gap in an amount as "9.1% lower (3.0% to 14.8%)", or nothing if it cannot be said so."""
    if not compared.measure.goes_by_per_cent:
        return ""
    return in_per_cent(*at(compared.ratio, place))


def in_per_cent(ratio: float, low: float, high: float) -> str:
    """The same for any ratio and its limits."""
    if not math.isfinite(ratio + low + high):
        return ""
    if math.isclose(low, high, rel_tol=1e-6):  # nothing varies
        return lower_or_higher(ratio)
    if low <= 1 <= high:
        return f"{lower_or_higher(ratio)} (from {lower_or_higher(low)} to {lower_or_higher(high)})"
    nearest, furthest = sorted([abs(low - 1), abs(high - 1)])
    return f"{lower_or_higher(ratio)} (by {PER_CENT.show(nearest)} to {PER_CENT.show(furthest)})"


def lower_or_higher(ratio: float) -> str:
    """Returns a ratio of amounts as "9.1% lower"."""
    if ratio == 1:
        return "the same"
    return f"{PER_CENT.show(abs(ratio - 1))} {'lower' if ratio < 1 else 'higher'}"


def difference_of(compared: Compared, place: int) -> str:
    """Returns "a difference of …" with its interval."""
    shown = compared.measure.as_difference().show_estimate(*at(compared.contrast.difference, place))
    return f"a difference of {shown}"


def in_their_favour(compared: Compared, place: int) -> str:
    """Returns the end of a sentence about a group that does better than the reference, or nothing."""
    if compared.harm[place] < 0:
        return ", in their favour"
    return ""


def who_is_worse_off(compared: Compared, place: int) -> str:
    """Says so if it is the reference, which a reader would take for the group that does well."""
    if compared.contrast.significant[place] and compared.harm[place] < 0:
        return f"So it is those with {reference_of(compared)} who are worse off."
    return ""


def is_worse_than_the_reference(outcomes: Outcomes, compared: Compared) -> str:
    """Returns what follows "No group's" where no gap is more than chance."""
    measure = compared.measure
    verb = "is worse than" if measure.harm else "differs from"
    return (
        f"{measure.words} {verb} that of {outcomes.nouns} with {reference_of(compared)} by more than chance"
    )


def what_is_ruled_out(compared: Compared) -> str:
    """Says how large a gap the evidence still allows."""
    measure = compared.measure
    side = HARMFUL_SIDE[measure.harm]
    subject = _none_of_the_tested(compared)
    if measure.harm and compared.worst_harm <= 0:
        return f"With 95% confidence, {subject} {side} theirs. {ONE_SIDED}"

    if math.isinf(compared.worst_harm):
        return "But the groups are so small that no size of gap is ruled out."

    ratio = compared.worst_ratio
    if ratio is None or not goes_by_ratio(measure):
        bound = f"more than {replace(measure, signed=False).show_gap(compared.worst_harm)} {side} theirs"
    elif ratio == 0:
        return f"But no size of gap is ruled out: some group's {measure.words} could be as low as 0."
    elif measure.goes_by_per_cent:
        bound = f"more than {PER_CENT.show(abs(ratio - 1))} {side} theirs"
    else:
        bound = f"{side} {RATIO.show(ratio)} times theirs"
    return f"With 95% confidence, {subject} {bound}. A gap up to that size could be hiding. {ONE_SIDED}"


def _none_of_the_tested(compared: Compared) -> str:
    if compared.tested.sum() == 1:
        group = compared.group(int(compared.tested.argmax()))
        return f"the {compared.measure.words} of those with {group.description} is not"
    return f"no group that was compared with them has {_with_article(compared.measure)}"


def at(estimate: Estimate, place: int) -> tuple[float, float, float]:
    """Returns one group's value and limits."""
    return float(estimate.value[place]), float(estimate.low[place]), float(estimate.high[place])


def at_its_stage(outcomes: Outcomes, sentence: str) -> str:
    """Returns a sentence that opens with the stage that it is about, if there are several."""
    if not sentence or not outcomes.stage_words:
        return sentence
    return f"{outcomes.stage_words}, {sentence[0].lower()}{sentence[1:]}"


def need_not_be_alike(group: Group, stage: str | None) -> str:
    """Returns the caution on a group's good result, when an earlier stage has stopped more of it."""
    return (
        f"But a smaller share of those with {group.description} had got past “{stage}”, so the two sides here"
        " need not be alike."
    )


def paragraph(sentences: list[str]) -> str:
    """Joins sentences, leaving out the empty ones."""
    return " ".join(sentence for sentence in sentences if sentence)


def _with_article(measure: Measure) -> str:
    words = measure.words
    # Initials are read out, and the names of these letters start with a vowel.
    vowels = "AEFHILMNORSX" if words.isupper() else "aeiou"
    if words[0] in vowels:
        return f"an {words}"
    return f"a {words}"
