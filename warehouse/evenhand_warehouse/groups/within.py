"""`--within`: the same contrast among people who are alike in other attributes."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.cells import Cells, count_cells, distinct_rows
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics.contrasts import reference_tail
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.statistics.stratified import Strata
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, Tally

WITHIN_RATIO = Measure(
    "within_ratio",
    "Like with like",
    "The ratio on the measure tested, inside strata and then averaged (Mantel–Haenszel). For a rate it is"
    " that of the favourable outcome, so under 1 is worse.",
    Form.RATIO,
    undefined="no stratum has someone to compare with, the other side's value is 0, or a mean is not above 0",
)


def within_difference(tested: Measure) -> Measure:
    meaning = f"The difference in {tested.words}, inside strata and then averaged."
    return replace(tested, name="within_difference", title=WITHIN_RATIO.title, meaning=meaning, signed=True)


@dataclass(frozen=True)
class Adjusted:
    """For each group."""

    ratio: Estimate
    difference: Floats
    p_value: Floats
    unmatched: Floats  # members in strata with nobody to compare with
    reversed: Flags


@dataclass(frozen=True)
class Stratified:
    attributes: tuple[str, ...]
    measure: Measure
    tally: Tally  # an entry for each stratum of each group
    group: Integers
    stratum: Integers

    def within_reach(self) -> Floats:
        """For each group, everyone's total in the strata where it has members and others to compare with."""
        strata = self.tally.added_up(self.stratum)[self.stratum]
        return np.bincount(self.group, strata.total * (strata.count > self.tally.count)).astype(float)

    def adjusted(self, reference: int | None, among: Flags) -> Adjusted:
        """Against the reference, or else the rest of the groups in `among`."""
        others = among[self.group] if reference is None else self.group == reference
        totals = self.tally.map(lambda part: part * others).added_up(self.stratum)[self.stratum]
        other = totals - self.tally.map(lambda part: part * others)
        strata = Strata(self.tally, other, self.group, len(among))
        rates, difference = self.measure.form is Form.RATE, strata.difference()
        flipped = rates and self.measure.harm == "high"
        favourable = (
            Strata(self.tally.complement(), other.complement(), self.group, len(among)) if flipped else strata
        )
        ratio = np.array(favourable.ratio(reference_tail(len(among) - (reference is not None))))
        if not rates:
            ratio[0 if self.measure.signed else 1 :] = np.nan
            ratio[0, np.minimum(*strata.means()) <= 0] = np.nan
        whole = self.tally.added_up(self.group)
        crude = whole.mean - (whole.everyone_else() if reference is None else whole[reference]).mean
        unmatched = whole.count - strata.add(self.tally.count)
        if reference is not None:
            ratio[:, reference], difference[reference], unmatched[reference] = (
                np.nan if self.measure.signed else 1,
                0,
                0,
            )
        p_value = 2 * special.ndtr(-np.abs(strata.z(rates=rates)))
        return Adjusted(Estimate(*ratio), difference, p_value, unmatched, crude * difference < -1e-18)


def stratify(outcomes: Outcomes, cells: Cells, measure: Measure | None = None) -> Stratified | None:
    run, question, measure = outcomes.run, outcomes.question, measure or outcomes.tested
    attributes = list(dict.fromkeys(run.attribute(name, "--within") for name in question.within))
    if not attributes:
        return None
    for attribute in attributes:
        if attribute.name in cells.attributes:
            raise EvenhandError(
                f"--within: {attribute.name} makes the groups, so it cannot also be held alike. Choose"
                f" another."
            )
    # Wide bins would leave unlike people in one stratum, so only the user may choose them.
    strata = [Grouping(run, question).of(attribute, bin_unasked=False) for attribute in attributes]
    fine = count_cells(outcomes, [*cells.partitions, *strata], [measure], most=None)
    group, stratum = (distinct_rows(codes)[1] for codes in np.hsplit(fine.codes, [len(cells.partitions)]))
    return Stratified(tuple(a.name for a in attributes), measure, fine[measure], group, stratum)
