"""Findings: what the evidence supports saying, corrected for everything that was tried."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evenhand_warehouse.groups import attributes, estimates
from evenhand_warehouse.groups.cells import Cells, Group, count_cells
from evenhand_warehouse.groups.like_with_like import like_with_like
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping, Partition
from evenhand_warehouse.groups.strength import LARGE_RATIO, NEGLIGIBLE_RATIO, Strength, other_side, verdict
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.groups.values import MOST_GROUPS
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics.contrasts import ratio_interval
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.significance import holm
from evenhand_warehouse.statistics.tally import Floats, Tally, divide
from evenhand_warehouse.wording import counted, p_is


@dataclass(frozen=True)
class Finding:
    """One group against the reference, or against the other groups together."""

    group: Group
    measure: Measure
    own: Tally
    other: Tally
    others: str  # who the other side is
    everyone: Tally  # small and incomplete groups too
    p_value: float
    p_adjusted: float
    strength: Strength

    @property
    def harmed(self) -> bool:
        return bool(self.own.mean < self.other.mean) == (self.measure.harm != "high")


@dataclass(frozen=True)
class Findings:
    outcomes: Outcomes
    found: list[Finding]  # the strongest first, and one for each set of attributes and measure
    comparisons: int
    like_with_like: Sequence[str] = ()

    def sentence(self, finding: Finding) -> str:
        said = verdict(self.outcomes, finding.strength, finding.p_adjusted)
        if finding.p_value < ALPHA <= finding.p_adjusted:
            said = (
                f"Tested alone that would stand out ({p_is(finding.p_value)}), but among"
                f" {self.comparisons:,} comparisons there are too few people to tell it from chance."
            )
        return f"{self.outcomes.describe(finding)} {said}"

    @property
    def otherwise(self) -> str:
        """What to say when nothing was found."""
        if not self.outcomes.run.manifest.attributes:
            return "This audit has no attributes, so there are no groups to compare."
        if not self.comparisons:
            return "No two groups are large enough to compare, so nothing can be said either way."
        return (
            f"No group stands out from chance in {counted(self.comparisons, 'comparison')}. That does not"
            " show that groups are treated alike."
        )

    def sentences(self) -> list[str]:
        found = [self.sentence(finding) for finding in self.found] or [self.otherwise]
        return [*found, *self.like_with_like]


def parity(measure: Measure, own: Floats, other: Floats) -> Floats:
    """The smaller over the larger. Where a high rate harms, the favourable side counts too."""
    if measure.signed:  # a change has no ratio, so any that is more than chance is reported
        return np.zeros(np.shape(own))
    sides = (
        [(own, other), (1 - own, 1 - other)]
        if measure.form is Form.RATE and measure.harm == "high"
        else [(own, other)]
    )
    ratios = [
        divide(np.minimum(abs(a), abs(b)) * np.sign(a * b), np.maximum(abs(a), abs(b))) for a, b in sides
    ]
    return np.asarray(np.min(ratios, axis=0))


def strength_of(ratio: float, *, detected: bool) -> Strength | None:
    if detected:
        return Strength.HEADLINE if ratio < NEGLIGIBLE_RATIO else Strength.SMALL
    return Strength.UNCLEAR if ratio < LARGE_RATIO else None


def attribute_cells(outcomes: Outcomes) -> list[Cells]:
    """The cells of each useful attribute on its own."""
    grouping = Grouping(outcomes.run, outcomes.question)
    measures = [outcomes.default_measure, outcomes.tested, *outcomes.finding_measures]
    # Several share a pass over the rows, for as long as they make few cells together.
    batches: list[list[Partition]] = []
    for partition in map(grouping.of, attributes.useful(outcomes.run.manifest)):
        if not batches or math.prod(len(p.levels) for p in (*batches[-1], partition)) > MOST_GROUPS:
            batches.append([])
        batches[-1].append(partition)
    counted_together = (count_cells(outcomes, batch, measures) for batch in batches)
    return [cells.margin(place) for cells in counted_together for place in range(len(cells.partitions))]


def find(table: GroupTable, singles: Sequence[Cells] = ()) -> Findings:
    """Tests the table's groups, and those of each attribute in `singles`."""
    outcomes, asked = table.outcomes, set(table.cells.attributes)
    tried = [(table.cells, table.reference)] + [
        (cells, None)
        for cells in singles
        if set(cells.attributes) != asked
        and (cells.attributes[0] in asked or outcomes.could_be_news(cells.partitions[0].attribute))
    ]
    batches = [
        _Batch.of(outcomes, *where, measure) for where in tried for measure in outcomes.finding_measures
    ]
    p_values = np.concatenate([batch.p_values for batch in batches])
    comparisons = int(np.count_nonzero(~np.isnan(p_values)))
    adjusted = np.split(holm(p_values), np.cumsum([len(batch.groups) for batch in batches])[:-1])
    tail = ALPHA / 2 / max(comparisons, 1)
    leading = [batch.leading(p, tail) for batch, p in zip(batches, adjusted, strict=True)]
    found = sorted(
        filter(None, leading),
        key=lambda f: (
            f.strength,
            not asked.issuperset(f.group.attributes),
            not f.harmed,
            f.measure.name != outcomes.tested.name,
            f.p_value,
        ),
    )
    # Among many tries some gap is always large by luck, so only the one asked about is mentioned.
    kept = [
        f
        for f in found
        if f.strength < Strength.UNCLEAR
        or (set(f.group.attributes), f.measure.name) == (asked, outcomes.tested.name)
    ]
    return Findings(
        outcomes, kept, comparisons, like_with_like(table, tried, {f.group.attributes for f in kept})
    )


@dataclass(frozen=True)
class _Batch:
    """The comparisons that one set of attributes offers on one measure."""

    cells: Cells
    measure: Measure
    groups: list[int]
    own: Tally
    other: Tally
    others: str
    p_values: Floats

    @classmethod
    def of(cls, outcomes: Outcomes, cells: Cells, reference: int | None, measure: Measure) -> "_Batch":
        # Small and incomplete groups stand on neither side, so they cannot make a gap.
        tally = cells[measure]
        eligible = cells.eligible(outcomes.question.min_size)
        groups = [int(group) for group in np.flatnonzero(eligible) if group != reference]
        own = tally[groups]
        other = own.everyone_else() if reference is None else tally[[reference] * len(groups)]
        others = other_side(cells, reference, whole=not tally.count[~eligible].any())
        return cls(cells, measure, groups, own, other, others, estimates.p_values(measure, own, other))

    def leading(self, p_adjusted: Floats, tail: float) -> Finding | None:
        detected = p_adjusted < ALPHA
        if self.measure.form is Form.RATE:
            low, high = ratio_interval(self.own, self.other, tail)
            detected &= (low > 1) | (high < 1)
        ratios, everyone = (
            parity(self.measure, self.own.mean, self.other.mean),
            self.cells[self.measure].pooled(),
        )
        findings = [
            Finding(
                self.cells.group(group),
                self.measure,
                self.own[place],
                self.other[place],
                self.others,
                everyone,
                float(self.p_values[place]),
                float(p_adjusted[place]),
                strength,
            )
            for place, group in enumerate(self.groups)
            if (strength := strength_of(ratios[place], detected=detected[place])) is not None
            and (detected[place] or not self.measure.signed)
        ]
        return min(findings, key=lambda f: (f.strength, not f.harmed, f.p_value), default=None)
