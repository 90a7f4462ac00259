"""Findings on what is left of a gap among those who are alike in other attributes.

A `crude` comparison is the one without strata. `same` is what they share, as in "the same region".
"""

import math
from collections.abc import Sequence

from evenhand_warehouse.groups import sentences
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.strength import Finding, Strength, Topic, verdict
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.groups.within import LikeWithLike, stratify


def find(table: GroupTable, unasked: Sequence[Compared]) -> list[Finding]:
    """Returns a finding for each group that has a gap, with strata or without.

    Args:
        table: The groups that were asked about.
        unasked: The other comparisons that were tried. Those with a gap in the tested measure are stratified.
    """
    if table.stratified is None or table.like_with_like is None:
        return []
    outcomes = table.outcomes
    held_alike = table.stratified.attributes
    same = sentences.the_same(*held_alike)
    findings = _of_each_gap(outcomes, table.compared, table.like_with_like, same=same)
    findings += _what_is_not_shown(outcomes, table.like_with_like, same=same)
    for crude in unasked:
        has_a_gap = crude.measure.name == table.tested.name and crude.contrast.significant.any()
        if has_a_gap and set(held_alike).isdisjoint(crude.cells.attributes):
            stratified = stratify(outcomes, crude.cells, [crude.measure])
            assert stratified
            findings += _of_each_gap(outcomes, crude, stratified.like_with_like(crude), same=same)
    return findings


def _of_each_gap(outcomes: Outcomes, crude: Compared, alike: LikeWithLike, *, same: str) -> list[Finding]:
    compared = alike.compared
    if not compared.tested.any():
        return []
    findings = []
    for place in compared.surest_harm_first():
        if compared.contrast.significant[place] or crude.contrast.significant[place]:
            findings.append(_finding(outcomes, alike, place, same=same))
    for place in crude.surest_harm_first():
        if crude.contrast.significant[place] and not compared.tested[place]:
            findings.append(_too_few_matched(outcomes, crude, place, same=same))
    return findings


def _finding(outcomes: Outcomes, alike: LikeWithLike, place: int, *, same: str) -> Finding:
    compared = alike.compared
    group = compared.group(place)
    strength = compared.strength(place)
    matched = int(alike.matched[place])
    figures = compared.figures(place, size=matched)

    gap = higher_or_lower(compared, place)
    if ratio := sentences.ratio_of(compared, place):
        gap += f": {ratio}"
    allowing_for = ""
    if compared.family.strictness > outcomes.looks:
        allowing_for = sentences.ALL_THAT_WAS_TRIED
    elif outcomes.looks > 1:
        allowing_for = sentences.EVERY_STAGE
    parts = [
        f"Compared with {outcomes.nouns} with {sentences.reference_of(compared)} who have {same}, the"
        f" {compared.measure.words} of those with {group.description} is"
        f" {gap}{sentences.in_their_favour(compared, place)}.",
        verdict(outcomes, strength, figures["p_adjusted"], allowing_for=allowing_for),
        sentences.who_is_worse_off(compared, place),
    ]
    rows = int(compared.cells[compared.measure].count[compared.groups[place]])
    if matched < rows:
        parts.append(f"It rests on {matched:,} of that group's {_so_many(outcomes, rows)}.")
    if alike.uneven[place]:
        parts.append("It is an average of gaps that differ.")
    return Finding(
        sentences.paragraph(parts),
        strength,
        Topic.LIKE_WITH_LIKE,
        group=group,
        measure=compared.measure,
        figures=figures,
    )


def _too_few_matched(outcomes: Outcomes, crude: Compared, place: int, *, same: str) -> Finding:
    group = crude.group(place)
    sentence = (
        f"Too few {outcomes.nouns} with {group.description} can be compared with those with"
        f" {sentences.reference_of(crude)} who have {same}, so nothing can be said of how much of"
        " their gap is left."
    )
    return Finding(sentence, Strength.UNCLEAR, Topic.LIKE_WITH_LIKE, group=group, measure=crude.measure)


def higher_or_lower(compared: Compared, place: int) -> str:
    """Returns a gap with its interval, as in "3.0 points lower (1.2 to 4.8 points)"."""
    gap, low, high = sentences.at(compared.contrast.difference, place)
    size = compared.measure.show_gap
    if gap == 0:
        return f"the same (from {size(low)} lower to {size(high)} higher)"
    if gap > 0:
        side, other_side = "higher", "lower"
        nearest, furthest = low, high
    else:
        side, other_side = "lower", "higher"
        nearest, furthest = -high, -low
    if nearest < 0:
        return f"{size(gap)} {side} (from {size(nearest)} {other_side} to {size(furthest)} {side})"
    return f"{size(gap)} {side} ({compared.measure.show_bare_gap(nearest)} to {size(furthest)})"


def _what_is_not_shown(outcomes: Outcomes, alike: LikeWithLike, *, same: str) -> list[Finding]:
    compared = alike.compared
    if alike.hidden.any() and not compared.tested.any():
        sentence = f"The gap among those with {same} is hidden, so nothing can be said of it either way."
    elif not compared.tested.any() or math.isnan(compared.worst_harm):
        sentence = (
            f"Among those with {same} there is too little to compare, so nothing can be said either way."
        )
    elif compared.contrast.significant.any():
        return []
    else:
        sentence = _no_gap(outcomes, alike, same=same)
    return [Finding(sentence, Strength.REMARK, Topic.LIKE_WITH_LIKE)]


def _no_gap(outcomes: Outcomes, alike: LikeWithLike, *, same: str) -> str:
    compared = alike.compared
    is_worse = sentences.is_worse_than_the_reference(outcomes, compared)
    parts = [f"Among those with {same}, no group's {is_worse}, on average."]
    if alike.uneven.any():  # then a bound on the average would reassure falsely
        parts.append("But that average hides gaps that differ, and some of them may be large.")
    else:
        parts.append(sentences.what_is_ruled_out(compared))
    matched = int(alike.matched.sum())
    members = int(compared.cells[compared.measure].count[compared.groups].sum())
    if matched < members:
        parts.append(
            f"That rests on {matched:,} of the {_so_many(outcomes, members)} outside the reference group."
        )
    return sentences.paragraph(parts)


def _so_many(outcomes: Outcomes, rows: int) -> str:
    """Returns a number of rows, which needs its noun only if they could be mistaken for people."""
    if outcomes.member:
        return outcomes.rows_in_words(rows)
    return f"{rows:,}"
