"""Findings: what the evidence supports saying.

Those about the table's own groups and measure have the very figures of its rows. Whatever else is tried
unasked is held to a stricter level, so that all of it adds only one false alarm in a hundred audits.
"""

import math
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups import after_controls, estimates, like_with_like, sentences, stage_findings
from evenhand_warehouse.groups.attributes import groupable_attributes, sensitive_first
from evenhand_warehouse.groups.cells import Cells, count_cells
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping, Partition
from evenhand_warehouse.groups.reference import comparable
from evenhand_warehouse.groups.stages import stage_tables
from evenhand_warehouse.groups.strength import LARGE_RATIO, Finding, Strength, Topic, closeness, verdict
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.groups.values import MAX_GROUPS
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.store.manifest import Attribute

ALPHA_OF_THE_UNASKED = 0.01
# Every attribute that is tried takes time, and makes a gap in each of the others harder to show.
MAX_TRIED_IN_FULL = 30
TRIED_OF_A_WIDE_TABLE = 12
FEWEST_WORTH_COMPARING = 5


class _Try(NamedTuple):
    """A comparison that nobody asked for."""

    cells: Cells
    measure: Measure
    named_reference: int | None = None


def to_try_alone(table: GroupTable) -> set[str]:
    """Returns the names of the attributes whose cells `find` should be given.

    Of a wide table they are only a few. They are picked by name and place, and never by their outcomes.
    """
    manifest = table.outcomes.run.manifest
    candidates = sensitive_first(manifest, _could_be_tried(table.outcomes))
    names = [attribute.name for attribute in candidates]
    if len(names) > MAX_TRIED_IN_FULL:
        marked = [name for name in names if name in manifest.sensitive]
        names = marked + names[:TRIED_OF_A_WIDE_TABLE]
    return {*names, *table.cells.attributes}


def _could_be_tried(outcomes: Outcomes) -> list[Attribute]:
    groupable = groupable_attributes(outcomes.run.manifest)
    return [attribute for attribute in groupable if outcomes.is_tried_unasked(attribute)]


def attribute_cells(outcomes: Outcomes, names: Collection[str] | None = None) -> list[Cells]:
    """Returns the cells of each useful attribute on its own, or of those among them that are named."""
    attributes = groupable_attributes(outcomes.run.manifest)
    if names is not None:
        attributes = [attribute for attribute in attributes if attribute.name in names]
    grouping = Grouping(outcomes.run, outcomes.question)
    partitions = [grouping.in_order(attribute) for attribute in attributes]
    measures = [outcomes.default_measure, outcomes.tested, *outcomes.finding_measures]
    singles = []
    for batch in _batches(partitions):
        cells = count_cells(outcomes, batch, measures)
        singles += [cells.margin(position) for position in range(len(batch))]
    return singles


def _batches(partitions: Iterable[Partition]) -> list[list[Partition]]:
    """Lets several share a pass over the rows, for as long as they make few cells together."""
    batches: list[list[Partition]] = []
    for partition in partitions:
        if batches and _possible_cells([*batches[-1], partition]) <= MAX_GROUPS:
            batches[-1].append(partition)
        else:
            batches.append([partition])
    return batches


def _possible_cells(partitions: list[Partition]) -> int:
    return math.prod(len(partition.levels) for partition in partitions)


def find(table: GroupTable, singles: Sequence[Cells] = ()) -> list[Finding]:
    """Returns the findings, with the lead first. Those of a whole of several stages cover each stage too.

    Args:
        table: The groups that were asked about.
        singles: The cells of single attributes to try as well, as `attribute_cells` gives them. If they are
            only some of those that could be tried, a finding says so.
    """
    findings = _of_one_table(table, singles)
    if tables := stage_tables(table.outcomes):
        names = [cells.attributes[0] for cells in singles]
        of_stages = []
        for at_stage in tables:
            of_stages += _of_one_table(at_stage, attribute_cells(at_stage.outcomes, names))
        findings = stage_findings.together(table, tables, of_stages=of_stages, of_the_whole=findings)
    findings += _what_was_not_tried(table, singles)
    findings.sort(key=lambda finding: finding.order)
    if table.outcomes.asked_come_first:
        findings.sort(key=lambda finding: _is_about_other_attributes(finding, table))
    return findings + after_controls.caution(table)


def _is_about_other_attributes(finding: Finding, table: GroupTable) -> bool:
    return finding.group is not None and not set(finding.group.attributes) <= set(table.cells.attributes)


def _of_one_table(table: GroupTable, singles: Sequence[Cells]) -> list[Finding]:
    outcomes = table.outcomes
    unasked = _unasked(table, singles)
    findings = _real_gaps(outcomes, table.compared)
    for compared in unasked:
        findings += _real_gaps(outcomes, compared, allowing_for=sentences.ALL_THAT_WAS_TRIED)
    findings += _what_is_not_shown(outcomes, table.compared)
    findings += [Finding(each, Strength.REMARK, Topic.GAP) for each in outcomes.cautions(table.compared)]
    findings += like_with_like.find(table, unasked)
    findings += after_controls.find(table)
    findings += [each for each in outcomes.changes(table.cells) if not _is_said(each, findings, table.cells)]
    return [stage_findings.placed(finding, outcomes) for finding in findings]


def _is_said(remark: Finding, findings: Sequence[Finding], cells: Cells) -> bool:
    """Returns whether it is a remark on all the groups, on a measure in which one of them has a finding."""
    if remark.group is not None or remark.measure is None:
        return False
    return any(
        finding.measure == remark.measure and finding.group and finding.group.attributes == cells.attributes
        for finding in findings
    )


def _unasked(table: GroupTable, singles: Sequence[Cells]) -> list[Compared]:
    """Compares the table's groups on the other measures, and each single attribute on all of them."""
    outcomes = table.outcomes
    tested = [measure for measure in outcomes.finding_measures if measure.name == table.tested.name]
    untested = [measure for measure in outcomes.finding_measures if measure.name != table.tested.name]
    tries = [_Try(table.cells, measure, table.reference) for measure in untested]
    for cells in _worth_trying(table, singles):
        tries += [_Try(cells, measure) for measure in (*tested, *untested)]

    strictness = len(tries) * ALPHA / ALPHA_OF_THE_UNASKED  # Bonferroni
    return [
        Compared.of(cells, measure, min_size=outcomes.question.min_size, named=named, strictness=strictness)
        for cells, measure, named in tries
    ]


def _worth_trying(table: GroupTable, singles: Sequence[Cells]) -> list[Cells]:
    """Returns the table's own attributes if it has several, and then the others that the kind would try."""
    of_the_table = []
    others = []
    for cells in singles:
        attribute = cells.partitions[0].attribute
        if attribute.name not in table.cells.attributes:
            if table.outcomes.is_tried_unasked(attribute):
                others.append(cells)
        elif len(table.cells.attributes) > 1:
            of_the_table.append(cells)
    return of_the_table + others


def _real_gaps(outcomes: Outcomes, compared: Compared, allowing_for: str = "") -> list[Finding]:
    """Returns one for every group that differs from the reference by more than chance, the harmed first."""
    places = [place for place in compared.surest_harm_first() if compared.contrast.significant[place]]
    return [_finding(outcomes, compared, place, allowing_for=allowing_for) for place in places]


def _what_is_not_shown(outcomes: Outcomes, compared: Compared) -> list[Finding]:
    """Says what is ruled out if no gap was found, and names the first large gap that could be chance."""
    if not compared.tested.any():
        return [Finding(_nothing_to_compare(outcomes, compared), Strength.REMARK, Topic.GAP)]
    findings = []
    significant = compared.contrast.significant
    if not significant.any():
        findings.append(Finding(_no_gap(outcomes, compared), Strength.REMARK, Topic.GAP))
    for place in compared.surest_harm_first():
        if not significant[place] and compared.harm[place] > 0 and _is_large(compared, place):
            findings.append(_finding(outcomes, compared, place))
            break
    return findings


def _what_was_not_tried(table: GroupTable, singles: Sequence[Cells]) -> list[Finding]:
    if not singles:
        return []
    names = {attribute.name for attribute in _could_be_tried(table.outcomes)}
    tried = [cells.attributes[0] for cells in singles if cells.attributes[0] in names]
    untried = len(names) - len(tried)
    if not untried:
        return []
    sentence = (
        f"Of {len(names):,} attributes, only {len(tried):,} were tried for a gap: {listing(tried, 3)}."
        f" Nothing is known here of the other {untried:,}. Group by one to test it, or cover them all in"
        f" Search, with {option('depth', 1)}."
    )
    return [Finding(sentence, Strength.REMARK, Topic.GAP)]


def _no_gap(outcomes: Outcomes, compared: Compared) -> str:
    opening = "Before controls, no" if outcomes.question.controls else "No"
    sentence = (
        f"{opening} group's {sentences.is_worse_than_the_reference(outcomes, compared)}."
        f" {sentences.what_is_ruled_out(compared)}"
    )
    _, lower_limit, _ = estimates.gap(compared.cells, compared.measure, outcomes.question.min_size)
    if lower_limit > 0:
        sentence += (
            " Two of the other groups do differ from each other by more than chance. Choose one of them"
            " as the reference to see that."
        )
    return sentences.paragraph([sentence, _reference_is_behind(compared)])


def _reference_is_behind(compared: Compared) -> str:
    """One extreme amount makes a group's mean so unsure that a group far below it becomes the reference."""
    if not (compared.family.all_pairs and compared.measure.goes_by_per_cent):
        return ""
    ahead = [place for place in compared.surest_harm_first() if compared.harm[place] < 0]
    place = min(ahead, key=lambda each: compared.harm[each], default=None)
    if place is None or not _is_large(compared, place):
        return ""
    value, of_the_reference = map(compared.measure.show, compared.values(place))
    return (
        f"But the reference itself is far behind those with {compared.group(place).description}:"
        f" {of_the_reference} against {value}. That could be chance. Name those as the reference to see it."
    )


def _is_large(compared: Compared, place: int) -> bool:
    """Returns whether a gap is beyond four fifths, in the value or else in the share spared a harm."""
    measure = compared.measure
    if measure.signed:
        return False
    value, other_side = compared.values(place)
    if closeness(value, other_side) < LARGE_RATIO:
        return True
    is_rate_of_a_harm = measure.form is Form.RATE and measure.harm == "high"
    return is_rate_of_a_harm and closeness(1 - value, 1 - other_side) < LARGE_RATIO


def _finding(outcomes: Outcomes, compared: Compared, place: int, *, allowing_for: str = "") -> Finding:
    strength = compared.strength(place)
    figures = compared.figures(place, size=float(compared.members(place)))
    if outcomes.looks > 1 and not allowing_for:
        allowing_for = sentences.EVERY_STAGE
    gist = sentences.both_sides(outcomes, compared, place)
    if outcomes.question.controls and compared.measure.name != outcomes.tested.name:
        gist = f"Before controls, {gist[0].lower()}{gist[1:]}"
    parts = [gist, verdict(outcomes, strength, figures["p_adjusted"], allowing_for=allowing_for)]
    if strength is Strength.UNCLEAR:
        parts.append(f"There are too few {outcomes.nouns} to tell.")
    else:
        parts.append(sentences.who_is_worse_off(compared, place))
        parts.append(outcomes.aside(compared.cells, compared.measure, int(compared.groups[place])))
    assert compared.reference is not None
    return Finding(
        sentences.paragraph(parts),
        strength,
        Topic.GAP,
        group=compared.group(place),
        measure=compared.measure,
        figures=figures,
        reference=compared.cells.group(compared.reference),
        gist=gist,
    )


def _nothing_to_compare(outcomes: Outcomes, compared: Compared) -> str:
    if not outcomes.run.manifest.attributes:
        return "This audit has no attributes, so there are no groups to compare."
    measure = compared.measure
    min_size = outcomes.question.min_size
    if comparable(compared.cells, measure, min_size).sum() < 2:
        if outcomes.pool and compared.cells.eligible(min_size).sum() > 1:
            return "No two large groups compete for the same places, so nothing can be said either way."
        if missing := sentences.too_much_is_missing(outcomes, compared.cells):
            return f"No two groups can be compared, so nothing can be said either way. {missing}"
        too_small = (
            f"No two groups are large enough to compare on the {measure.words}, so nothing can be said either"
            " way."
        )
        if comparable(compared.cells, measure, FEWEST_WORTH_COMPARING).sum() < 2:
            return too_small
        return f"{too_small} To compare groups of under {min_size}, lower {option('min_size')}."
    if compared.reference is None:
        return (
            "Nobody knows who is in any of the groups, so none is the reference. Choose one to compare them."
        )
    return (
        f"The reference group has too few members who count toward the {measure.words}, so nothing is"
        " compared. Choose another."
    )
