"""What is said of several stages together, beside each one's own findings."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups import across_stages, estimates, sentences
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.stages import AtStage, groups_at_stages, worst_stages
from evenhand_warehouse.groups.strength import Finding, Strength, Topic, closeness
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures.comparison import RATIO
from evenhand_warehouse.wording import about, counted

NO_EXCUSE = "That does not undo the gap at a single stage: those whom it stopped had no later chance."


def placed(finding: Finding, outcomes: Outcomes) -> Finding:
    """Returns a finding that says which stage it is about, if there are several."""
    if not outcomes.stage_words:
        return finding
    return replace(
        finding,
        sentence=sentences.at_its_stage(outcomes, finding.sentence),
        gist=sentences.at_its_stage(outcomes, finding.gist),
        stage=outcomes.stage,
    )


def together(
    whole: GroupTable, tables: Sequence[GroupTable], *, of_stages: list[Finding], of_the_whole: list[Finding]
) -> list[Finding]:
    """Returns the findings of every stage, and then those of the whole.

    Args:
        whole: The groups over all stages.
        tables: The same at each stage.
        of_stages: The stages' own findings. Of those that claim no gap, one remark takes the place.
        of_the_whole: The whole's own findings.
    """
    at_stages = groups_at_stages(tables)
    worst = worst_stages(at_stages)
    claims = [finding for finding in of_stages if finding.strength is not Strength.REMARK]
    findings = []
    for finding in sorted(claims, key=lambda each: _rank(each, whole, at_stages)):
        loss = worst.get(finding.group) if finding.group else None
        if loss and finding.topic is Topic.GAP and finding.stage == loss.stage:
            finding = _followed_by(finding, what_it_costs(loss))
        findings.append(_followed_by(finding, _after_an_earlier_loss(finding, at_stages)))

    for finding in of_the_whole:
        if worst and _reassures(finding, whole, worst=list(worst.values())):
            finding = _followed_by(finding, NO_EXCUSE)
        findings.append(finding)
    remarks = [
        _between_other_groups(tables),
        _without_a_gap(whole, tables),
        _not_compared(whole, tables),
        _other_references(whole, tables),
    ]
    return findings + [Finding(remark, Strength.REMARK, Topic.GAP) for remark in remarks if remark]


def _rank(finding: Finding, whole: GroupTable, at_stages: Sequence[AtStage]) -> tuple[float, ...]:
    """The groups that were asked for come first, then plain harms, and among those the widest gaps."""
    is_unasked = finding.group is None or finding.group.attributes != whole.cells.attributes
    if not finding.figures:
        return is_unasked, True, 1
    value = finding.figures["value"]
    other_side = finding.figures["other_side"]
    is_plain_harm = value < other_side and not _after_an_earlier_loss(finding, at_stages)
    return is_unasked, not is_plain_harm, closeness(value, other_side)


def _after_an_earlier_loss(finding: Finding, at_stages: Sequence[AtStage]) -> str:
    """Warns that the side which does better at a stage was thinned out more at an earlier one."""
    if finding.reference is None or finding.strength is Strength.UNCLEAR:
        return ""
    is_favoured = finding.figures["value"] > finding.figures["other_side"]
    better_off = finding.group if is_favoured else finding.reference
    return thinned_out(better_off, at_stages, before=finding.stage)


def thinned_out(group: Group | None, at_stages: Sequence[AtStage], *, before: str | None) -> str:
    """Returns a caution on a group's good result at a stage, if it had a real loss at an earlier one."""
    for earlier in takewhile(lambda each: each.stage != before, at_stages):
        if earlier.row.group == group and earlier.is_a_real_loss:
            stage = across_stages.got_past(earlier.table.outcomes)
            return sentences.need_not_be_alike(earlier.row.group, stage)
    return ""


def _followed_by(finding: Finding, sentence: str) -> Finding:
    return replace(finding, sentence=sentences.paragraph([finding.sentence, sentence]))


def _reassures(finding: Finding, whole: GroupTable, *, worst: Sequence[AtStage]) -> bool:
    """Returns whether a finding on the whole could be read as clearing a group that a stage loses."""
    if finding.topic is not Topic.GAP:
        return False
    if finding.group is None:
        return _is_even_with_the_reference(whole)
    is_favoured = finding.figures["value"] > finding.figures["other_side"]
    return is_favoured and finding.group in [loss.row.group for loss in worst]


def what_it_costs(loss: AtStage) -> str:
    """Says that a stage loses most of a group, and how many more would be selected if it were even."""
    assert loss.more_passing is not None
    lead = f"This is the stage that loses most of them. At the other group's rate, {about(loss.more_passing)}"
    if loss.stage == loss.table.outcomes.stage_names[-1]:
        return f"{lead} more would have been selected."
    if loss.more_if_even is None:
        return f"{lead} more would have passed it."
    return (
        f"{lead} more would have passed it, and {about(loss.more_if_even)} more would have been selected in"
        " the end, had they fared at later stages as the rest of their group did."
    )


def _is_even_with_the_reference(table: GroupTable) -> bool:
    return bool(table.compared.tested.any() and not table.compared.contrast.significant.any())


def _any_two_differ(table: GroupTable) -> bool:
    _, lower_limit, _ = estimates.gap(table.cells, table.compared.measure, table.outcomes.question.min_size)
    return lower_limit > 0


def _shows_no_gap(table: GroupTable) -> bool:
    """Returns whether no gap is more than chance: from the reference, between others, or among the alike."""
    if table.controlled and table.controlled.compared.contrast.significant.any():
        return False
    if table.like_with_like and table.like_with_like.compared.contrast.significant.any():
        return False
    return _is_even_with_the_reference(table) and not _any_two_differ(table)


def _between_other_groups(tables: Sequence[GroupTable]) -> str:
    """Names the stages at which a reference in the middle hides a gap between those on either side."""
    stages = [
        table.outcomes.stage
        for table in tables
        if _is_even_with_the_reference(table) and _any_two_differ(table)
    ]
    if not stages:
        return ""
    place = across_stages.opening(stages, tables[0].outcomes.came_from)
    return (
        f"{place}, no group differs from the reference by more than chance, but two"
        " of the other groups do differ from each other. Choose one of them as the reference to see that."
    )


def _without_a_gap(whole: GroupTable, tables: Sequence[GroupTable]) -> str:
    """Says what is ruled out at the stages where no gap is more than chance."""
    even = [table for table in tables if _shows_no_gap(table)]
    if not even:
        return ""
    where = "at any stage"
    if len(even) < len(whole.outcomes.stage_names):
        where = across_stages.where([table.outcomes.stage for table in even], whole.outcomes.came_from)
    bounds = [
        f"{RATIO.show(table.compared.worst_ratio or 0)} {across_stages.briefly(table.outcomes)}"
        for table in even
    ]
    attributes = listing(whole.cells.attributes)  # another attribute, tried unasked, may have a gap
    return (
        f"No gap by {attributes} is more than chance {where}, but smaller gaps could be hiding. With 95%"
        f" confidence for each stage, no group's ratio to the reference is below {listing(bounds)}."
        " (Each bound is one-sided and taken alone, so it is tighter than the table's intervals.)"
    )


def _not_compared(whole: GroupTable, tables: Sequence[GroupTable]) -> str:
    outcomes = whole.outcomes
    tested = {table.outcomes.stage for table in tables if table.compared.tested.any()}
    names = [name for name in outcomes.stage_names if name not in tested]
    untested = [f"“{across_stages.label(name, outcomes.came_from)}”" for name in names]
    if not untested:
        return ""
    enough = counted(outcomes.question.min_size, outcomes.noun, outcomes.nouns)
    return (
        f"Nothing can be said either way of {listing(untested)}, since no two groups there have {enough}"
        " each and a known value."
    )


def _other_references(whole: GroupTable, tables: Sequence[GroupTable]) -> str:
    if whole.reference is None:
        return ""
    replaced = [table for table in tables if table.reference is None and table.compared.tested.any()]
    if not replaced:
        return ""
    stages = listing(f"“{across_stages.got_past(table.outcomes)}”" for table in replaced)
    return (
        f"Too few {whole.outcomes.nouns} with {sentences.reference_of(whole.compared)} came to {stages} to be"
        " the reference. The groups there are compared with the one that did best."
    )
