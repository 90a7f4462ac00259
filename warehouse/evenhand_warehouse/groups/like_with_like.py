"""What `--within` shows, in sentences."""

import math
from collections.abc import Sequence

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups import sentences
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.strength import Finding, Strength, Topic, verdict
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.groups.within import LikeWithLike, stratify


def find(table: GroupTable, unasked: Sequence[Compared]) -> list[Finding]:
    """For each group with a gap, before strata or after. `unasked` are the other tries of the findings."""
    if table.stratified is None or table.like_with_like is None:
        return []
    outcomes, held_alike = table.outcomes, table.stratified.attributes
    same = f"the same {listing(held_alike)}"
    found = _of_each_gap(outcomes, table.compared, table.like_with_like, same)
    found += _what_is_not_shown(outcomes, table.like_with_like, same)
    for crude in unasked:
        can_be_stratified = crude.measure.name == table.tested.name and not set(held_alike) & set(
            crude.cells.attributes
        )
        if can_be_stratified and crude.contrast.significant.any():
            stratified = stratify(outcomes, crude.cells, [crude.measure])
            assert stratified
            found += _of_each_gap(outcomes, crude, stratified.like_with_like(crude), same)
    return found


def _of_each_gap(outcomes: Outcomes, crude: Compared, alike: LikeWithLike, same: str) -> list[Finding]:
    compared, found = alike.compared, []
    for place in compared.surest_harm_first():
        if compared.contrast.significant[place] or crude.contrast.significant[place]:
            found.append(_finding(outcomes, alike, place, same))
    for place in crude.surest_harm_first():
        if crude.contrast.significant[place] and not compared.tested[place] and compared.tested.any():
            group = crude.cells.group(int(crude.groups[place]))
            sentence = (
                f"Too few {outcomes.nouns} with {group.description} can be compared with those with"
                f" {sentences.reference_of(crude)} who have {same}, so nothing can be said of how much of"
                " their gap is left."
            )
            found.append(Finding(sentence, Strength.UNCLEAR, Topic.LIKE_WITH_LIKE, group, crude.measure))
    return found


def _finding(outcomes: Outcomes, alike: LikeWithLike, place: int, same: str) -> Finding:
    compared = alike.compared
    measure, index = compared.measure, int(compared.groups[place])
    group, strength = compared.cells.group(index), compared.strength(place)
    p_adjusted = float(compared.contrast.p_adjusted[place])
    gap = _higher_or_lower(compared, place)
    if ratio := sentences.ratio_of(compared, place):
        gap += f": {ratio}"
    allowing_for = "all that was tried" if compared.family.strictness > 1 else ""
    said = [
        f"Compared with {outcomes.nouns} with {sentences.reference_of(compared)} who have {same}, the"
        f" {measure.words} of those with {group.description} is"
        f" {gap}{sentences.in_their_favour(compared, place)}.",
        verdict(outcomes, strength, p_adjusted, allowing_for),
        sentences.who_is_worse_off(compared, place),
    ]
    matched, members = int(alike.matched[place]), int(compared.cells[measure].count[index])
    said.append(f"It rests on {matched:,} of that group's {members:,}." if matched < members else "")
    if alike.uneven[place]:
        said.append("It is an average of gaps that differ.")
    own, other = compared.values(place)
    figures = {"size": matched, "value": own, "other_side": other, "p_adjusted": p_adjusted}
    figures["comparisons"] = len(compared.groups)
    return Finding(" ".join(filter(None, said)), strength, Topic.LIKE_WITH_LIKE, group, measure, figures)


def _higher_or_lower(compared: Compared, place: int) -> str:
    gap, low, high = sentences.at(compared.contrast.difference, place)
    size = compared.measure.show_gap
    if gap == 0:
        return f"the same (from {size(low)} lower to {size(high)} higher)"
    side, other_side = ("higher", "lower") if gap > 0 else ("lower", "higher")
    nearest, furthest = (low, high) if gap > 0 else (-high, -low)
    if nearest < 0:
        return f"{size(gap)} {side} (from {size(nearest)} {other_side} to {size(furthest)} {side})"
    return f"{size(gap)} {side} ({size(nearest).removesuffix(' points')} to {size(furthest)})"


def _what_is_not_shown(outcomes: Outcomes, alike: LikeWithLike, same: str) -> list[Finding]:
    compared = alike.compared
    if not compared.tested.any() or math.isnan(compared.worst_harm):
        sentence = (
            f"Among those with {same} there is too little to compare, so nothing can be said either way."
        )
    elif compared.contrast.significant.any():
        return []
    else:
        is_worse = "is worse than" if compared.measure.harm else "differs from"
        sentence = (
            f"Among those with {same}, no group's {compared.measure.words} {is_worse} that of"
            f" {outcomes.nouns} with {sentences.reference_of(compared)} by more than chance, on average."
        )
        if alike.uneven.any():  # then a bound on the average would reassure falsely
            sentence += " But that average hides gaps that differ, and some of them may be large."
        else:
            sentence += f" {sentences.what_is_ruled_out(compared)}"
        matched = int(alike.matched.sum())
        members = int(compared.cells[compared.measure].count[compared.groups].sum())
        if matched < members:
            sentence += f" That rests on {matched:,} of the {members:,} outside the reference group."
    return [Finding(sentence, Strength.REMARK, Topic.LIKE_WITH_LIKE)]
