"""Findings: what the evidence supports saying.

Those about the table's own groups and measure have the very figures of its rows. Whatever else is tried
unasked is held to a stricter level, so that all of it adds only one false alarm in a hundred audits.
"""

import math
from collections.abc import Sequence

from evenhand_warehouse.groups import attributes, estimates, like_with_like, sentences
from evenhand_warehouse.groups.cells import Cells, count_cells
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping, Partition
from evenhand_warehouse.groups.reference import comparable
from evenhand_warehouse.groups.strength import (
    LARGE_RATIO,
    Finding,
    Strength,
    Topic,
    closeness,
    verdict,
)
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.groups.values import MAX_GROUPS
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.statistics.intervals import ALPHA

ALPHA_OF_THE_UNASKED = 0.01


def attribute_cells(outcomes: Outcomes) -> list[Cells]:
    """The cells of each useful attribute on its own."""
    grouping = Grouping(outcomes.run, outcomes.question)
    measures = [outcomes.default_measure, outcomes.tested, *outcomes.finding_measures]
    # Several share a pass over the rows, for as long as they make few cells together.
    batches: list[list[Partition]] = []
    for partition in map(grouping.of, attributes.groupable_attributes(outcomes.run.manifest)):
        if not batches or math.prod(len(p.levels) for p in (*batches[-1], partition)) > MAX_GROUPS:
            batches.append([])
        batches[-1].append(partition)
    counted_together = (count_cells(outcomes, batch, measures) for batch in batches)
    return [cells.margin(place) for cells in counted_together for place in range(len(cells.partitions))]


def find(table: GroupTable, singles: Sequence[Cells] = ()) -> list[Finding]:
    """About the table's groups, and those of each attribute in `singles`. The lead comes first."""
    outcomes, unasked = table.outcomes, _unasked(table, singles)
    gaps = _real_gaps(outcomes, table.compared)
    for compared in unasked:
        gaps += _real_gaps(outcomes, compared, allowing_for="all that was tried")
    gaps += _what_is_not_shown(outcomes, table.compared)
    found = [*gaps, *like_with_like.find(table, unasked), *outcomes.changes(table.cells)]
    return sorted(found, key=lambda finding: finding.order)


def _unasked(table: GroupTable, singles: Sequence[Cells]) -> list[Compared]:
    """The table's groups on the other measures, and each single attribute on all of them."""
    outcomes, asked = table.outcomes, set(table.cells.attributes)
    measures = sorted(outcomes.finding_measures, key=lambda measure: measure.name != table.tested.name)
    tries = [
        (table.cells, table.reference, measure) for measure in measures if measure.name != table.tested.name
    ]
    for cells in sorted(singles, key=lambda cells: cells.attributes[0] not in asked):
        is_worth_trying = cells.attributes[0] in asked or outcomes.is_tried_unasked(
            cells.partitions[0].attribute
        )
        if is_worth_trying and set(cells.attributes) != asked:
            tries += [(cells, None, measure) for measure in measures]
    strictness = len(tries) * ALPHA / ALPHA_OF_THE_UNASKED
    return [
        Compared.of(cells, measure, min_size=outcomes.question.min_size, named=named, strictness=strictness)
        for cells, named, measure in tries
    ]


def _real_gaps(outcomes: Outcomes, compared: Compared, allowing_for: str = "") -> list[Finding]:
    """One for every group that differs from the reference by more than chance, the harmed first."""
    real = [place for place in compared.surest_harm_first() if compared.contrast.significant[place]]
    return [_finding(outcomes, compared, place, allowing_for) for place in real]


def _what_is_not_shown(outcomes: Outcomes, compared: Compared) -> list[Finding]:
    """What is ruled out if no harm was found, and the largest gap that chance could have made."""
    if not compared.tested.any():
        return [Finding(_nothing_to_compare(outcomes, compared), Strength.REMARK, Topic.GAP)]
    said, significant = [], compared.contrast.significant
    if not significant.any():
        others = f"{outcomes.nouns} with {sentences.reference_of(compared)}"
        is_worse = "is worse than" if compared.measure.harm else "differs from"
        lead = f"No group's {compared.measure.words} {is_worse} that of {others} by more than chance."
        sentence = f"{lead} {sentences.what_is_ruled_out(compared)}"
        _, least_gap, _ = estimates.gap(compared.cells, compared.measure, outcomes.question.min_size)
        if least_gap > 0:
            sentence += (
                " Two of the other groups do differ from each other by more than chance. Choose one of them"
                " as the reference to see that."
            )
        said.append(Finding(sentence, Strength.REMARK, Topic.GAP))
    unclear = [
        place
        for place in compared.surest_harm_first()
        if not significant[place] and compared.harm[place] > 0 and _is_large(compared, place)
    ]
    return said + [_finding(outcomes, compared, place) for place in unclear[:1]]


def _is_large(compared: Compared, place: int) -> bool:
    measure, (own, other) = compared.measure, compared.values(place)
    if measure.signed:
        return False
    if measure.form is Form.RATE and measure.harm == "high" and closeness(1 - own, 1 - other) < LARGE_RATIO:
        return True
    return closeness(own, other) < LARGE_RATIO


def _finding(outcomes: Outcomes, compared: Compared, place: int, allowing_for: str = "") -> Finding:
    cells, measure, group = compared.cells, compared.measure, int(compared.groups[place])
    strength, p_adjusted = compared.strength(place), float(compared.contrast.p_adjusted[place])
    said = [
        sentences.both_sides(outcomes, compared, place),
        verdict(outcomes, strength, p_adjusted, allowing_for),
    ]
    if strength is Strength.UNCLEAR:
        said.append(f"There are too few {outcomes.nouns} to tell.")
    else:
        said += filter(
            None, [sentences.who_is_worse_off(compared, place), outcomes.aside(cells, measure, group)]
        )
    own, other = compared.values(place)
    figures = {
        "size": float(cells[measure].count[group]),
        "value": own,
        "other_side": other,
        "p_adjusted": p_adjusted,
        "comparisons": len(compared.groups),
    }
    return Finding(" ".join(said), strength, Topic.GAP, cells.group(group), measure, figures)


def _nothing_to_compare(outcomes: Outcomes, compared: Compared) -> str:
    if not outcomes.run.manifest.attributes:
        return "This audit has no attributes, so there are no groups to compare."
    measure = compared.measure
    if comparable(compared.cells, measure, outcomes.question.min_size).sum() < 2:
        return (
            f"No two groups are large enough to compare on the {measure.words}, so nothing can be said either"
            " way."
        )
    if compared.reference is None:
        return (
            "Nobody knows who is in any of the groups, so none is the reference. Choose one to compare them."
        )
    return (
        f"The reference group has too few members who count toward the {measure.words}, so nothing is"
        " compared. Choose another."
    )
