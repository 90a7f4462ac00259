"""Findings: what the evidence supports saying, corrected for everything that was tried."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from evenhand_warehouse.groups import attributes
from evenhand_warehouse.groups.cells import Cells, Group, count_cells
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.statistics import significance
from evenhand_warehouse.statistics.contrasts import ratio_interval
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.tally import Tally, divide
from evenhand_warehouse.wording import counted, probability

NEGLIGIBLE_RATIO = 0.95
LARGE_RATIO = 0.8


class Strength(IntEnum):
    HEADLINE = 0
    SMALL = 1  # more than chance, but within a twentieth of parity
    UNCLEAR = 2  # a large gap that chance could have made


@dataclass(frozen=True)
class Finding:
    """One group against the other groups together."""

    group: Group
    measure: Measure
    own: Tally
    other: Tally
    everyone: Tally  # small and incomplete groups too
    p_adjusted: float
    strength: Strength

    @property
    def others(self) -> str:
        whole = self.own.count + self.other.count == self.everyone.count
        return "the rest" if whole else "the rest, leaving aside small groups and missing values"

    @property
    def harmed(self) -> bool:
        return bool(self.own.mean < self.other.mean) == (self.measure.harm != "high")


@dataclass(frozen=True)
class Findings:
    outcomes: Outcomes
    found: list[Finding]  # the strongest first, and one for each set of attributes and measure
    comparisons: int

    def sentence(self, finding: Finding) -> str:
        p = probability(finding.p_adjusted)
        p = f"p {p}" if p.startswith("<") else f"p = {p}"
        verdict = {
            Strength.HEADLINE: f"{self.outcomes.chance} ({p}).",
            Strength.SMALL: f"The gap is detectable but small ({p}).",
            Strength.UNCLEAR: "There are too few people to tell that from chance.",
        }
        return f"{self.outcomes.describe(finding)} {verdict[finding.strength]}"

    @property
    def otherwise(self) -> str:
        """What to say when nothing was found."""
        if not self.comparisons:
            return "No two groups are large enough to compare, so nothing can be said either way."
        return (
            f"No group stands out from chance in {counted(self.comparisons, 'comparison')}. That does not"
            " show that groups are treated alike."
        )

    def sentences(self) -> list[str]:
        return [self.sentence(finding) for finding in self.found] or [self.otherwise]


def attribute_cells(outcomes: Outcomes) -> list[Cells]:
    """The cells of each useful attribute on its own."""
    grouping = Grouping(outcomes.run, outcomes.question)
    measures = [outcomes.default_measure, *outcomes.finding_measures]
    return [
        count_cells(outcomes, [grouping.of(attribute)], measures)
        for attribute in attributes.useful(outcomes.run.manifest)
    ]


def survey(asked: Cells, singles: Sequence[Cells]) -> list[Cells]:
    """Where to look unprompted: the groups asked about, then each attribute alone.

    Derived attributes are left out unless asked about: that nodes of high degree rank high is no news.
    """
    others = [
        cells
        for cells in singles
        if cells.attributes != asked.attributes
        and (not cells.partitions[0].attribute.derived or cells.attributes[0] in asked.attributes)
    ]
    return [asked, *others]


def find(outcomes: Outcomes, tried: Sequence[Cells]) -> Findings:
    """Tests each group of each of `tried` against everyone else. The first is the one asked about."""
    batches = [_Batch.of(outcomes, cells, m) for cells in tried for m in outcomes.finding_measures]
    p_values = np.concatenate([significance.rates_differ(batch.own, batch.other) for batch in batches])
    if not len(p_values):
        return Findings(outcomes, [], 0)
    ends = np.cumsum([len(batch.groups) for batch in batches])
    adjusted = np.split(significance.holm(p_values), ends[:-1])
    tail = ALPHA / 2 / len(p_values)
    leading = [batch.leading(p.tolist(), tail) for batch, p in zip(batches, adjusted, strict=True)]
    asked = set(tried[0].attributes)
    found = sorted(
        (finding for finding in leading if finding),
        key=lambda f: (f.strength, not asked.issuperset(f.group.attributes), not f.harmed, f.p_adjusted),
    )
    # With many attributes some gap is always large by luck, so only those asked about are mentioned.
    kept = [f for f in found if f.strength < Strength.UNCLEAR or set(f.group.attributes) == asked]
    return Findings(outcomes, kept, len(p_values))


@dataclass(frozen=True)
class _Batch:
    """The comparisons that one set of attributes offers on one measure."""

    cells: Cells
    measure: Measure
    groups: list[int]
    own: Tally
    other: Tally

    @classmethod
    def of(cls, outcomes: Outcomes, cells: Cells, measure: Measure) -> "_Batch":
        # Small and incomplete groups stand on neither side, so they cannot make a gap.
        groups = np.flatnonzero((cells[measure].count >= outcomes.question.min_size) & ~cells.incomplete)
        own = cells[measure][groups if len(groups) > 1 else []]
        return cls(cells, measure, groups[: len(own.count)].tolist(), own, own.everyone_else())

    def leading(self, p_adjusted: list[float], tail: float) -> Finding | None:
        low, high = ratio_interval(self.own, self.other, tail)
        own, other = self.own.mean, self.other.mean
        parity = divide(np.minimum(own, other), np.maximum(own, other))
        findings = []
        for place, (group, p) in enumerate(zip(self.groups, p_adjusted, strict=True)):
            if p < ALPHA and not low[place] <= 1 <= high[place]:
                strength = Strength.HEADLINE if parity[place] < NEGLIGIBLE_RATIO else Strength.SMALL
            elif parity[place] < LARGE_RATIO:
                strength = Strength.UNCLEAR
            else:
                continue
            sides = self.own[place], self.other[place], self.cells[self.measure].pooled()
            findings.append(Finding(self.cells.group(group), self.measure, *sides, p, strength))
        return min(
            findings, key=lambda f: (f.strength, not f.harmed, f.p_adjusted, -f.own.count), default=None
        )
