"""Findings on what is left of a gap after controls. A `crude` comparison is the one without them."""

import math

from evenhand_warehouse.groups import sentences
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.controls.controlled import Controlled
from evenhand_warehouse.groups.like_with_like import higher_or_lower
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.strength import Finding, Strength, Topic, verdict
from evenhand_warehouse.groups.table import GroupTable

CAUTION = (
    "A control may itself be shaped by bias, so the part of a gap that goes with the controls is not shown to"
    " be fair. Nor is what is left proof of discrimination: it may come from something that was not measured."
)


def find(table: GroupTable) -> list[Finding]:
    """Returns a finding for each group that has a gap, before controls or after."""
    if table.controlled is None or not table.compared.tested.any():
        return []
    crude = table.compared
    compared = table.controlled.compared
    findings = []
    for place in compared.surest_harm_first():
        if compared.contrast.significant[place] or crude.contrast.significant[place]:
            findings.append(_finding(table.outcomes, crude, table.controlled, place))
    if compared.tested.any() and not compared.contrast.significant.any():
        findings.append(_remark(_no_gap(table.outcomes, table.controlled)))
    for place in crude.surest_harm_first():
        if not compared.tested[place]:
            findings.append(_no_figure(table.outcomes, table.controlled, place))
    return findings


def caution(table: GroupTable) -> list[Finding]:
    """Returns what no figure after controls can show, if there is such a figure."""
    if table.controlled is None or not table.controlled.compared.tested.any():
        return []
    return [_remark(CAUTION)]


def _remark(sentence: str) -> Finding:
    return Finding(sentence, Strength.REMARK, Topic.AFTER_CONTROLS)


def _finding(outcomes: Outcomes, crude: Compared, controlled: Controlled, place: int) -> Finding:
    compared = controlled.compared
    group = compared.group(place)
    strength = compared.strength(place)
    figures = compared.figures(place, size=int(controlled.sizes[compared.groups[place]]))
    gist = (
        f"After controls for {controlled.words}, and against {outcomes.nouns} with"
        f" {sentences.reference_of(compared)}, the {compared.measure.words} of those with {group.description}"
        f" is {_gap(controlled, place)}{sentences.in_their_favour(compared, place)}."
    )
    allowing_for = sentences.EVERY_STAGE if outcomes.looks > 1 else ""
    parts = [
        gist,
        verdict(outcomes, strength, figures["p_adjusted"], allowing_for=allowing_for),
        sentences.who_is_worse_off(compared, place),
        _before(crude, controlled, place),
        _among_the_same(outcomes, crude, controlled, place),
    ]
    return Finding(
        sentences.paragraph(parts),
        strength,
        Topic.AFTER_CONTROLS,
        group=group,
        measure=compared.measure,
        figures=figures,
    )


def _goes_by_per_cent(controlled: Controlled) -> bool:
    return controlled.log or controlled.compared.measure.goes_by_per_cent


def _gap(controlled: Controlled, place: int) -> str:
    """Returns a gap with its interval."""
    compared = controlled.compared
    if _goes_by_per_cent(controlled):
        return sentences.in_per_cent(*sentences.at(compared.ratio, place)) or higher_or_lower(compared, place)
    gap = higher_or_lower(compared, place)
    if in_words := sentences.ratio_of(compared, place):
        gap += f": {in_words}"
    return gap


def _bare_gap(controlled: Controlled, *, ratio: float, difference: float) -> str:
    """Returns a gap with no interval, as in "3.0% lower"."""
    if difference == 0:
        return "the same"
    if _goes_by_per_cent(controlled) and math.isfinite(ratio):
        return sentences.lower_or_higher(ratio)
    return f"{controlled.compared.measure.show_gap(difference)} {'higher' if difference > 0 else 'lower'}"


def _crude_gap(crude: Compared, controlled: Controlled, place: int) -> str:
    ratio = float(crude.ratio.value[place])
    return _bare_gap(controlled, ratio=ratio, difference=float(crude.pair.gap[place]))


def _before(crude: Compared, controlled: Controlled, place: int) -> str:
    compared = controlled.compared
    sentence = f"Before controls it is {_crude_gap(crude, controlled, place)}"
    if not crude.contrast.significant[place]:
        return f"{sentence}, which could be chance."
    if compared.contrast.significant[place] and crude.pair.gap[place] * compared.pair.gap[place] < 0:
        return f"{sentence}, so the gap reverses."
    return f"{sentence}."


def _among_the_same(outcomes: Outcomes, crude: Compared, controlled: Controlled, place: int) -> str:
    """Gives the gap that the controls start from, if logs or who is left out have already changed it."""
    ratio, difference = (float(figures[place]) for figures in controlled.same_people)
    causes = []
    if controlled.left_out_of(place):
        causes.append(f"among only the {outcomes.nouns} in the fit")
    if controlled.log:
        causes.append("in logs, where the highest amounts count for less")
    if not causes or math.isnan(difference):
        return ""
    gap = _bare_gap(controlled, ratio=ratio, difference=difference)
    if not controlled.left_out_of(place) and gap == _crude_gap(crude, controlled, place):
        return ""
    return f"Taken {', and '.join(causes)}, it is {gap} before controls."


def _no_gap(outcomes: Outcomes, controlled: Controlled) -> str:
    compared = controlled.compared
    is_worse = sentences.is_worse_than_the_reference(outcomes, compared)
    among = "" if compared.tested.all() else ", among those that have a figure"
    opening = f"After controls for {controlled.words}, no group's {is_worse}{among}."
    parts = [opening, sentences.what_is_ruled_out(compared)]
    if any(controlled.left_out_of(place) for place in range(len(compared.groups))):
        parts.append(f"That rests on {controlled.rests_on}, and says nothing of those who are left out.")
    if controlled.weaknesses:
        parts.append(f"But it shows little, since {', and '.join(controlled.weaknesses)}.")
    return sentences.paragraph(parts)


def _no_figure(outcomes: Outcomes, controlled: Controlled, place: int) -> Finding:
    compared = controlled.compared
    group = compared.group(place)
    reason = controlled.no_figure.get(place, "there is too little to compare")
    sentence = (
        f"Nothing can be said of the gap after controls for {outcomes.nouns} with {group.description}, since"
        f" {reason}."
    )
    return Finding(sentence, Strength.UNCLEAR, Topic.AFTER_CONTROLS, group=group, measure=compared.measure)
