"""What accounts for a gap, in sentences. They say what a gap goes with, and never what caused it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.like_with_like import higher_or_lower
from evenhand_warehouse.groups.sentences import paragraph, the_same
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures.comparison import RATIO
from evenhand_warehouse.why import remarks
from evenhand_warehouse.why.controls import LITTLE, Control, Controls, Effect
from evenhand_warehouse.why.gap import Gap, why_no_gap
from evenhand_warehouse.why.holding import Held
from evenhand_warehouse.wording import counted, p_is

CONTROLS = "controls"
MAX_NAMED = 4
MAX_UNEVEN = 2
NEARLY_ALL = 0.9
COULD_BE_CHANCE = "This gap could be chance, so the figures support no explanation of it."
CAUTION = (
    "“Goes with” is not “is caused by”, and does not make a gap fair: what is held alike may itself carry"
    " discrimination, or stand in for the group."
)


class Claim(NamedTuple):
    """A sentence or two, and the name of the figures that they rest on: the strata of `held`, if any.

    One about the gap at a single stage has that as `at_stage`.
    """

    sentence: str
    evidence: str = ""
    held: Held | None = None
    at_stage: Gap | None = None


@dataclass(frozen=True)
class Conclusion:
    """The answer to "What accounts for the gap?".

    Attributes:
        headline: The answer in one sentence.
        gap: What it is about. None if no groups can be compared.
        claims: What the answer rests on, beside the gap itself.
        caution: How not to read it.
    """

    headline: str
    gap: Gap | None = None
    claims: Sequence[Claim] = ()
    caution: str = ""

    def sentences(self) -> list[str]:
        """Returns it all in order, as a terminal prints it."""
        lines = [self.headline, *(claim.sentence for claim in self.claims), self.caution]
        if self.gap:
            lines.insert(0, self.gap.sentence)
        return [line for line in lines if line]


def without_a_gap(table: GroupTable) -> Conclusion:
    return Conclusion(why_no_gap(table))


def conclude(gap: Gap, controls: Controls) -> Conclusion:
    """Says how much of a gap goes with the other attributes."""
    evidence = CONTROLS if controls.singles else ""
    claims = [Claim(sentence, evidence) for sentence in sentences_on(gap, controls)]
    caution = (
        CAUTION if controls.with_effect(Effect.NARROWS, Effect.REVERSES) or controls.asked_about() else ""
    )
    if caution:
        claims += _what_stands_out(controls)
    else:  # no attribute accounts for anything, so these are the news
        claims = _what_stands_out(controls) + claims
    if aside := _what_its_kind_adds(gap):
        claims.insert(0, Claim(aside))
    return Conclusion(_headline(gap, controls), gap, claims, caution)


def _what_its_kind_adds(gap: Gap) -> str:
    """Returns what follows the gap's finding. Rivals in a pool may differ in merit, which is no attribute."""
    if gap.outcomes.pool is None or gap.could_be_chance:
        return ""
    return gap.outcomes.aside(gap.table.cells, gap.measure, gap.row)


def _what_stands_out(controls: Controls) -> list[Claim]:
    claims = [
        Claim(remarks.where_it_is_uneven(control), CONTROLS, control.held)
        for control in controls.uneven()[:MAX_UNEVEN]
    ]
    at_least = {control.bearing.at_least: control for control in controls.singles if control.bearing}
    if at_least:
        strongest = at_least[max(at_least)]
        claims.append(Claim(remarks.matters_but_accounts_for_nothing(strongest), CONTROLS, strongest.held))
    return claims


def _headline(gap: Gap, controls: Controls) -> str:
    nouns = gap.outcomes.nouns
    if gap.could_be_chance:
        if revealing := controls.with_effect(Effect.REVEALS):
            same = the_same(revealing[0].held.name)
            return f"As a whole this gap could be chance, but one appears among {nouns} with {same}."
        if uneven := controls.uneven():
            return f"As a whole this gap could be chance, but it differs with {uneven[0].held.topic}."
        return COULD_BE_CHANCE
    if not controls.singles:
        return "There is no other attribute to compare within, so the gap cannot be accounted for here."
    best = controls.singles[0]
    if best.effect is Effect.REVERSES:
        return f"The gap reverses among {nouns} with {the_same(best.held.name)}."
    if best.effect is Effect.NARROWS:
        return _how_much_goes(best)
    if best.effect is Effect.SETTLES:
        return f"The outcome is all but settled by {best.held.topic}, which leaves nothing to compare."
    if best.effect is Effect.RESTATES:
        return "No attribute that could be tried accounts for the gap, unless it restates the outcome."
    if best.effect is Effect.TOO_FEW:
        return "The two groups have too little in common to tell what the gap goes with."
    if uneven := controls.uneven():
        return (
            "No attribute that could be tried accounts for a clear part of the gap. It is wider among"
            f" {remarks.wider_among(uneven[0])} than elsewhere."
        )
    if controls.with_effect(Effect.SETTLES):
        return "Apart from what settles the outcome, no attribute accounts for a clear part of the gap."
    return "No attribute that could be tried accounts for a clear part of the gap."


def _how_much_goes(control: Control) -> str:
    topic = control.held.topic
    share = control.share
    if control.is_significant and share < LITTLE:
        return (
            f"Little of the gap is shown to go with any one attribute. The most is {share:.0%}, with {topic}."
        )
    if control.is_significant:
        rest = "the rest" if share < NEARLY_ALL else "a little"
        return f"About {share_in_words(control)} of the gap goes with {topic}, and {rest} remains."
    if share < NEARLY_ALL:
        return f"About {share:.0%} of the gap goes with {topic}, and the rest could be chance."
    _, low, high = control.left
    whole = control.gap.difference[0]
    if max(low / whole, high / whole) > 0.5:
        return f"All of the gap may go with {topic}, though over half of it could be left."
    return f"All or most of the gap goes with {topic}."


def sentences_on(gap: Gap, controls: Controls) -> list[str]:
    """Returns what the comparisons within other attributes show, the most telling first."""
    sentences = [what_is_left(control) for control in controls.asked_about()]
    if gap.could_be_chance:
        sentences += _of_a_gap_that_could_be_chance(gap, controls)
    else:
        sentences += _of_a_real_gap(gap, controls)
    return [sentence for sentence in dict.fromkeys(sentences) if sentence]


def _of_a_real_gap(gap: Gap, controls: Controls) -> list[str]:
    sentences = []
    narrowing = controls.with_effect(Effect.REVERSES, Effect.NARROWS)
    if narrowing:
        sentences.append(what_is_left(narrowing[0]))
    elif unclear := controls.with_effect(Effect.UNCLEAR):
        sentences.append(_no_clear_change(gap, unclear))
    sentences.append(paragraph([_the_next_best(narrowing[1:]), _two_together(controls.together)]))
    # Of an uneven gap, the strata say more than their average.
    if widening := [control for control in controls.with_effect(Effect.WIDENS) if not control.uneven]:
        widest = widening[-1]
        size = gap.measure.show_gap(widest.left[0])
        if gap.is_relative:
            size = f"a ratio of {RATIO.show(widest.ratio_left[0])}"
        sentences.append(f"The gap is wider among those with {the_same(widest.held.name)}: {size}.")
    if settling := controls.with_effect(Effect.SETTLES):
        sentences.append(what_is_left(settling[0]))
    if restating := controls.with_effect(Effect.RESTATES):
        sentences.append(what_is_left(restating[0]))
    unknown = controls.with_effect(Effect.TOO_FEW)
    if hidden := [control for control in unknown if control.alike.hidden.any()]:
        sentences.append(f"What goes with {_names(hidden)} is hidden, since it would tell of a few people.")
    if too_few := [control for control in unknown if not control.alike.hidden.any()]:
        sentences.append(
            f"The two groups overlap too little in {_names(too_few)} to tell how much of the gap goes with"
            f" {'it' if len(too_few) == 1 else 'each'}."
        )
    return sentences


def _of_a_gap_that_could_be_chance(gap: Gap, controls: Controls) -> list[str]:
    revealing = controls.with_effect(Effect.REVEALS)
    if not revealing:
        limits = gap.measure.as_difference().show_bare(gap.difference[1])
        limits += f" to {gap.measure.as_difference().show(gap.difference[2])}"
        figure = "difference"
        if gap.is_relative:
            figure, limits = "ratio", f"{RATIO.show(gap.ratio[1])} to {RATIO.show(gap.ratio[2])}"
        return [f"That does not show that the two fare alike: the {figure} could be anything from {limits}."]
    first, *others = revealing
    if not others:
        return [what_is_left(first)]
    return [what_is_left(first), f"A gap also appears within each of: {_names(others)}."]


def what_is_left(control: Control) -> str:
    """Returns sentences on the gap among those who are alike, beside the gap as a whole."""
    gap = control.gap
    same = the_same(control.held.name)
    if control.alike.hidden.any():
        return f"The gap among those with {same} is hidden."
    if control.effect is Effect.TOO_FEW:
        return (
            f"Too few {gap.outcomes.nouns} with {same} can be compared to tell how much of the gap is left."
        )
    if control.effect is Effect.SETTLES:
        return (
            f"Those with {same} nearly always share their outcome. Either it restates the outcome, or the"
            " outcome is decided by it."
        )
    if control.effect is Effect.RESTATES:
        return _it_follows_the_order(control)
    whole = gap.difference[0]
    among_the_alike = higher_or_lower(control.alike.compared, 0)
    as_a_whole = f"{gap.measure.show_gap(whole)} {'lower' if whole < 0 else 'higher'}"
    if gap.is_relative:
        ratio, low, high = control.ratio_left
        among_the_alike = f"{RATIO.show(ratio)} times theirs ({RATIO.show_limits(low, high)})"
        as_a_whole = f"{RATIO.show(gap.ratio[0])} times"
    parts = [
        f"Compared with {gap.outcomes.nouns} with {gap.reference.description} who have {same}, this group's"
        f" {gap.measure.words} is {among_the_alike}.",
        f"As a whole it is {as_a_whole}.",
    ]
    evidence = p_is(control.p_adjusted)
    turns_round = control.left[0] * whole < 0 and not gap.could_be_chance
    if turns_round and control.is_significant:
        parts.append(
            f"So among those alike the gap runs the other way, by more than chance ({evidence}). This is"
            " known as Simpson's paradox."
        )
    elif turns_round:
        parts.append(f"So among those alike the gap leans the other way, which could be chance ({evidence}).")
    elif control.is_significant:
        parts.append(f"The gap among those alike is more than chance ({evidence}).")
    else:
        parts.append(f"The gap among those alike could be chance ({evidence}).")
    rows = int(gap.sides[0].count)
    if control.matched[0] < NEARLY_ALL * rows:
        parts.append(f"It rests on {control.matched[0]:,} of the group's {so_many(gap, rows)}.")
    if control.alike.uneven[0]:
        parts.append("It is an average of gaps that differ.")
    return paragraph(parts)


def _it_follows_the_order(control: Control) -> str:
    outcomes = control.gap.outcomes
    varying, pools = control.pools_that_vary
    columns = "column" if len(control.held.attributes) == 1 else "columns"
    names = listing(f"“{name}”" for name in control.held.attributes)
    return (
        f"In {varying:,} of the {counted(pools, outcomes.pool_noun, outcomes.pool_nouns)}, {outcomes.nouns}"
        f" differ in the {columns} {names}, and there the order nearly always follows that. It may only"
        " restate the outcome, so it is no account of the gap."
    )


def so_many(gap: Gap, rows: int) -> str:
    """Returns a number of rows, which needs its noun only if they could be mistaken for people."""
    if gap.outcomes.member:
        return gap.outcomes.rows_in_words(rows)
    return f"{rows:,}"


def _no_clear_change(gap: Gap, unclear: Sequence[Control]) -> str:
    if len(unclear) == 1:
        return what_is_left(unclear[0])
    each = f"Within each of {counted(len(unclear), 'attribute')} in turn"
    if not gap.outcomes.are_independent:
        each += f" ({listing((f'“{control.held.name}”' for control in unclear), MAX_NAMED)})"
    if gap.is_relative:
        ratios = [control.ratio_left[0] for control in unclear]
        least, most = RATIO.show(min(ratios)), RATIO.show(max(ratios))
        extent = least if least == most else f"between {least} and {most}"
        return f"{each}, the ratio is {extent}, against {RATIO.show(gap.ratio[0])} as a whole."
    difference = gap.measure.as_difference()
    gaps_left = sorted((control.left[0] for control in unclear), key=abs)
    least, most = difference.show_bare(gaps_left[0]), difference.show_bare(gaps_left[-1])
    extent = f"between {least} and {difference.show(gaps_left[-1])}"
    if least == most and not gap.outcomes.are_independent:
        extent = difference.show(gaps_left[0])
    return f"{each}, the difference is {extent}, against {difference.show(gap.difference[0])} as a whole."


def _the_next_best(controls: Sequence[Control]) -> str:
    if not controls:
        return ""
    named = ", ".join(f"{each.held.topic} ({share_in_words(each)})" for each in controls[: MAX_NAMED - 1])
    return f"Part of the gap also goes with {named}. Such shares cannot be added together."


def _two_together(both: Control | None) -> str:
    if both is None:
        return ""
    if both.effect is Effect.REVERSES:
        return f"With {both.held.topic}, the gap reverses."
    return f"With {both.held.topic}, {share_in_words(both)} of it goes."


def share_in_words(control: Control) -> str:
    """Returns how much of a gap goes with something that narrows it, or that it reverses."""
    if control.effect is Effect.REVERSES:
        return "it reverses"
    if control.share >= 1:
        return "all"
    return f"{min(control.share, 0.99):.0%}"


def _names(controls: Sequence[Control]) -> str:
    return listing((control.held.name for control in controls), MAX_NAMED)


def what_was_not_tried(controls: Controls) -> list[str]:
    """Returns a sentence for each reason that attributes were passed over."""
    return [
        f"Not tried, since {reason}: {listing(names, MAX_NAMED)}."
        for reason, names in controls.untried.items()
    ]
