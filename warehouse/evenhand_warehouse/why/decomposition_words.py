"""A decomposition in sentences. What is left is never called discrimination, nor what is explained fair."""

import math

from evenhand_warehouse.errors import joined
from evenhand_warehouse.groups.after_controls import CAUTION
from evenhand_warehouse.groups.sentences import at_its_stage, lower_or_higher, paragraph
from evenhand_warehouse.measures.comparison import RATIO
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.messages import option
from evenhand_warehouse.why.conclusion import Claim, Conclusion
from evenhand_warehouse.why.controls import LITTLE
from evenhand_warehouse.why.decomposition import Bounded, Part, Split, what_a_fit_needs
from evenhand_warehouse.wording import counted, percent

WATERFALL = "waterfall"
MAX_PARTS_TOLD = 4
NEARLY_ALL = 0.9
OFFSETS = 0.25
IN_LOGS = (
    "Gaps are in log points, since those add up and percentages do not. One log point is about 1%: −10 is"
    " 9.5% lower, and −50 is 39% lower."
)


def conclude(split: Split) -> Conclusion:
    """Says how much of a gap the controls account for, and how much is left."""
    claims = []
    if whole := _the_gap_that_is_split(split):
        claims.append(Claim(whole))
    claims += [Claim(_what_is_left(split), WATERFALL), Claim(_together(split))]
    claims += [Claim(sentence) for sentence in _of_the_parts(split)]
    if other := beside_the_group_table(split):
        claims.append(Claim(other))
    if split.gap.outcomes.stages:
        claims.append(Claim(f"Each stage can have a gap of its own. To split one, use {option('stage')}."))
    headline = _headline(split)
    if split.leaves_some_out:
        headline = f"Among those who have {what_a_fit_needs(split.log)}, {headline[0].lower()}{headline[1:]}"
    return Conclusion(at_its_stage(split.gap.outcomes, headline), split.gap, claims, CAUTION)


def offset_each_other(parts: list[float]) -> bool:
    """Returns whether they run both ways, and the lesser side is more than a trifle."""
    lesser, greater = sorted([sum(max(part, 0) for part in parts), -sum(min(part, 0) for part in parts)])
    return lesser > OFFSETS * greater


def _headline(split: Split) -> str:
    left = split.unexplained
    share = split.share_of(split.explained)
    if share is None:
        gap = "The gap in logs" if split.log and not split.gap.could_be_chance else "The gap"
        if left.is_clear:
            return f"{gap} could be chance before controls, but after them it is more than chance."
        return f"{gap} could be chance, both before and after controls."
    if left.is_clear and share > 1:
        return "The controls account for more than the whole gap: after them it runs the other way."
    if not split.explained.is_clear:
        if offset_each_other([part.figure.value for part in _told_apart(split) if part.figure.is_clear]):
            return (
                "The controls pull in opposite directions, and together account for no clear part of the gap."
            )
        if left.is_clear and share >= LITTLE:
            return (
                f"The controls may account for about {percent(share)} of the gap, though that could be"
                " chance. The rest is left unexplained."
            )
        if left.is_clear:
            return "Taken as a whole, the controls account for no clear part of the gap."
        return "The figures cannot tell how much of the gap the controls account for."
    if share < 0:
        return "Together the controls account for none of the gap: after them it is wider."
    if left.is_clear:
        return (
            f"The controls account for about {percent(share)} of the gap, and the rest is left unexplained."
        )
    if share < NEARLY_ALL:
        return f"The controls account for about {percent(share)} of the gap, and the rest could be chance."
    if max(left.low / split.difference.value, left.high / split.difference.value) > 0.5:
        return "The controls may account for all of the gap, though over half of it could be left."
    return "The controls account for all or most of the gap."


def _the_gap_that_is_split(split: Split) -> str:
    """Returns sentences on it, if it is not the very gap of the group table."""
    among = ""
    if split.leaves_some_out:
        own, other = split.rows
        among = (
            f"What follows rests on those who have {what_a_fit_needs(split.log)}:"
            f" {split.gap.outcomes.rows_in_words(own)} in this group, and {other:,} in the reference group."
        )
    gap = split.units.estimate(*split.difference)
    if split.difference.is_clear == split.gap.could_be_chance:
        gap += ", which is more than chance" if split.difference.is_clear else ", which could be chance"
    if split.log:
        own_mean, other_mean = (split.gap.measure.show(math.exp(mean)) for mean in split.means)
        in_logs = (
            f"Logs compare geometric means, on which a few very high amounts weigh less: {own_mean} against"
            f" {other_mean}. That is {_so_much_lower(split.difference.value)}, or a gap of {gap}."
        )
        return paragraph([among, in_logs])
    return f"{among} Among them the difference is {gap}." if among else ""


def _so_much_lower(in_logs: float) -> str:
    return lower_or_higher(math.exp(in_logs))


def _direction(value: float) -> str:
    return "lower" if value < 0 else "higher"


def _together(split: Split) -> str:
    explained = split.explained
    subject = "the controls" if len(split.parts) > 1 else split.parts[0].names[0]
    if explained.value == 0:
        return f"Nothing of the gap goes with {subject}."
    return (
        f"From {subject} alone, it would be expected to be"
        f" {_how_much(split, explained)}{'' if explained.is_clear else ', which could be chance'}."
    )


def _how_much(split: Split, figure: Bounded) -> str:
    """Returns such as "3.1 points lower (2.2 to 4.0)"."""
    return f"{split.units.size(figure.value)} {_direction(figure.value)} ({_limits(split, figure)})"


def _limits(split: Split, figure: Bounded) -> str:
    """Returns those of a figure's size, with no signs."""
    low, high = (split.units.bare(abs(limit)).removeprefix("+") for limit in (figure.low, figure.high))
    if not figure.is_clear:
        return f"from {low} lower to {high} higher"
    return f"{high} to {low}" if figure.value < 0 else f"{low} to {high}"


def _what_is_left(split: Split) -> str:
    left = split.unexplained
    verdict = "What is left is more than chance." if left.is_clear else "What is left could be chance."
    if left.value == 0:
        return f"After controls, the gap in the {split.units.subject} is {split.units.estimate(*left)}."
    sentence = f"After controls, this group's {split.units.subject} is {_how_much(split, left)}"
    if split.log:
        sentence += (
            f". That is {_so_much_lower(left.value)}, or a ratio of {RATIO.show(math.exp(left.value))}"
        )
    elif whole := split.difference.value:
        sentence += f", against {split.units.size(whole)} {_direction(whole)} before them"
    return f"{sentence}. {verdict}"


def _of_the_parts(split: Split) -> list[str]:
    """Returns a sentence for each part that is more than chance, the largest first, and one for the rest."""
    if len(split.parts) == 1:
        return []
    parts = _told_apart(split)
    clear = [part for part in parts if part.figure.is_clear]
    clear.sort(key=lambda part: -abs(part.figure.value))
    sentences = [_of_one_part(split, part) for part in clear[:MAX_PARTS_TOLD]]
    if smaller := clear[MAX_PARTS_TOLD:]:
        sentences.append(f"Smaller parts go with {joined([_name_of(part) for part in smaller])}.")
    if unclear := [part for part in parts if not part.figure.is_clear]:
        names = joined([_name_of(part) for part in unclear], "or")
        sentences.append(f"No part that is more than chance goes with {names}.")
    return sentences


def _told_apart(split: Split) -> list[Part]:
    """Returns the parts, with those that are entangled as one."""
    parts = [part for part in split.parts if part.is_determined]
    return [*parts, split.entangled] if split.entangled else parts


def _name_of(part: Part) -> str:
    if len(part.names) == 1:
        return joined(part.names)
    return f"{joined(part.names)} taken together"


def _of_one_part(split: Split, part: Part) -> str:
    differences = f"Differences in {_name_of(part)}"
    share = split.share_of(part.figure)
    if share is None:
        return (
            f"{differences} go with this group's {split.units.subject} being {_how_much(split, part.figure)}."
        )
    size = f"{split.units.size(part.figure.value)} ({_limits(split, part.figure)})"
    if share < 0:
        return f"{differences} run against the gap, by {size}, and so hide some of it."
    how_much = "more than the whole gap" if share > 1 else f"{percent(share)} of the gap"
    return f"{differences} account for {size}: {how_much}."


def share_in_words(split: Split, figure: Bounded) -> str:
    """Returns a figure's share of the gap as a percentage, or nothing if the gap has no shares."""
    share = split.share_of(figure)
    if share is None:
        return ""
    if share < 0:
        return f"−{percent(-share)}"
    return percent(abs(share))  # 0 has no sign


def beside_the_group_table(split: Split) -> str:
    """Says why the group table has another figure or verdict for the gap after controls, if it has."""
    gap = split.gap
    controlled = gap.table.controlled
    if controlled is None:
        return ""
    place = gap.place_in_the_table
    theirs = float(controlled.compared.contrast.difference.value[place])
    if split.log:
        theirs = math.log(controlled.compared.ratio.value[place])
    if math.isnan(theirs):
        return ""
    is_clear = bool(controlled.compared.contrast.significant[place])
    verdicts_agree = is_clear == split.unexplained.is_clear
    rests_on_fewer = controlled.sizes[gap.row] < split.rows[0]
    figures_agree = split.units.bare(theirs) == split.units.bare(split.unexplained.value)
    if figures_agree and verdicts_agree and not rests_on_fewer:
        return ""

    shown = f"{split.units.bare(theirs)} {split.units.name}".strip()
    if split.log:
        shown = _so_much_lower(theirs)
    if not verdicts_agree:
        shown += ", which is more than chance" if is_clear else ", which could be chance"
    reason = "it fits the controls to all the groups at once, and this split fits them to these two alone"
    if gap.measure.form is Form.RATE:
        reason = (
            "it fits a curve to the reference group alone, and this split needs a straight line through both"
            " groups for its parts to add up"
        )
    said = [f"The group table's gap after controls is {shown}.", f"It differs because {reason}."]
    if rests_on_fewer:
        said.append("It also leaves out those unlike anyone of the reference, whom this split keeps.")
    if not verdicts_agree:
        said.append("Findings and gates go by the group table.")
    return paragraph(said)


def how_to_read(split: Split) -> list[str]:
    """Returns the notes that go with its table or its chart."""
    return [*of_any_group(split), *of_its_own(split)]


def of_any_group(split: Split) -> list[str]:
    """Returns those that hold for every group in its table."""
    notes = [
        "A gap is the group's figure less the reference group's. The parts and what is left add up to it."
    ]
    if len(split.parts) > 1:
        notes.append(
            "Each control's part is with the others held constant. Alone it could be larger or smaller."
        )
    if split.log:
        notes.append(IN_LOGS)
    comparisons = len(split.gap.table.compared.groups)
    if comparisons > 1:
        notes.append(f"The 95% intervals allow for {counted(comparisons, 'group')} being compared.")
    return notes


def of_its_own(split: Split) -> list[str]:
    figures = [split.unexplained, *(part.figure for part in split.parts)]
    notes = []
    if not split.difference.is_clear:
        notes.append("The gap could be 0, so no figure is given as a share of it.")
    elif any(figure.value * split.difference.value < 0 for figure in figures):
        notes.append("A share under 0 runs against the gap.")
    if split.entangled:
        notes.append(
            f"† {joined(split.entangled.names)} repeat each other here, so the split between them is"
            " arbitrary, and can change with their order. Go by their sum:"
            f" {split.units.estimate(*split.entangled.figure)}."
        )
    return notes
