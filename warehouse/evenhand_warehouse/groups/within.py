"""`--within`: the same comparison among people who are alike in other attributes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.cells import Cells, Group, count_cells, distinct_rows
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics import homogeneity
from evenhand_warehouse.statistics.contrasts import Contrast
from evenhand_warehouse.statistics.families import Family
from evenhand_warehouse.statistics.intervals import ALPHA, Estimate
from evenhand_warehouse.statistics.significance import holm_against_the_rest
from evenhand_warehouse.statistics.stratified import Strata
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, Tally


@dataclass(frozen=True)
class LikeWithLike:
    """A table's comparison, made again inside strata. Its arrays follow `compared.groups`."""

    compared: Compared
    strata: Strata
    matched: Floats  # members who have someone to be compared with
    agreement: homogeneity.Agreement

    @property
    def homogeneity_p(self) -> Floats:
        """Corrected for the number of groups, as the comparison is."""
        return Family(self.compared.family.groups, all_pairs=False).adjusted(self.agreement.p_value)

    @property
    def uneven(self) -> Flags:
        return self.homogeneity_p < ALPHA


@dataclass(frozen=True)
class AgainstTheRest:
    """Each group against everyone else, or against a named reference, inside strata."""

    ratio: Estimate  # of the favourable outcome
    difference: Floats
    p_value: Floats
    p_adjusted: Floats
    unmatched: Floats  # members in strata with nobody to compare with
    reversed: Flags


@dataclass(frozen=True)
class Stratified:
    attributes: tuple[str, ...]
    cells: Cells  # one for each stratum of each group
    group: Integers
    stratum: Integers
    private_under: int  # no figure may rest on fewer people on either side

    def name_of(self, stratum: int) -> Group:
        whole = self.cells.group(int(np.argmax(self.stratum == stratum)))
        return Group(self.attributes, whole.values[-len(self.attributes) :])

    def within_reach(self, measure: Measure, reference: int | None) -> Floats:
        """For each group, both sides' total in the strata where it has members and others to compare with."""
        strata = self._strata(self.cells[measure], reference)
        return strata.add(strata.own.total + strata.other.total)

    def like_with_like(self, compared: Compared) -> LikeWithLike:
        measure = compared.measure
        tally, is_rate = self.cells[measure], measure.form is Form.RATE
        strata = self._without_the_private(self._strata(tally, compared.reference)).only(compared.groups)
        if is_rate:
            strata = strata.without(_shut_out(strata, compared.pair.gap))
            remade = compared.remade(strata.as_rates(), strata.rates_p())
        else:
            means = strata.as_means()
            remade = compared.remade(means, means.test())
        agreement = homogeneity.of_rates(strata) if is_rate else homogeneity.of_means(strata)
        return LikeWithLike(remade, strata, strata.add(strata.own.count), agreement)

    def against_the_rest(self, measure: Measure, reference: int | None) -> AgainstTheRest:
        tally, is_rate = self.cells[measure], measure.form is Form.RATE
        whole, strata = tally.added_up(self.group), self._strata(tally, reference)
        crude = whole.mean - (whole.everyone_else() if reference is None else whole[reference]).mean
        unmatched = whole.count - strata.add(strata.own.count)
        strata = self._without_the_private(strata)
        if is_rate:
            strata = strata.without(_shut_out(strata, crude))
        difference = strata.difference()
        p_value = strata.rates_p() if is_rate else strata.normal_p(rates=False)
        if is_rate:
            favourable = strata.complement() if measure.harm == "high" else strata
            # Two groups are one comparison. More, against the rest, are one each.
            groups = len(crude) if reference is not None or len(crude) == 2 else len(crude) + 1
            ratio = np.array(
                Contrast.of(favourable.as_rates(), Family(groups, all_pairs=False), p_value).ratio
            )
            ratio[:, np.isnan(ratio[0])] = np.nan
        else:
            ratio = _bare_ratio_of_means(strata, measure)
        if reference is not None:
            unmatched[reference] = 0
            if np.isfinite(difference).any():
                ratio[:, reference], difference[reference] = np.nan if measure.signed else 1, 0
        p_adjusted = holm_against_the_rest(p_value, whole)
        turned = (crude * difference < 0) & (p_adjusted < ALPHA)
        return AgainstTheRest(Estimate(*ratio), difference, p_value, p_adjusted, unmatched, turned)

    def _without_the_private(self, strata: Strata) -> Strata:
        fewest = np.minimum(strata.add(strata.own.count), strata.add(strata.other.count))
        return strata.without(fewest < self.private_under)

    def _strata(self, tally: Tally, reference: int | None) -> Strata:
        """Each group beside the reference, or else beside everyone else."""
        on_the_other_side = np.ones(len(self.group), bool) if reference is None else self.group == reference
        others = tally.map(lambda part: part * on_the_other_side)
        other = others.added_up(self.stratum)[self.stratum] - others
        groups = int(self.group.max()) + 1
        return Strata.matched(tally, other, comparison=self.group, stratum=self.stratum, of=groups)


def _shut_out(strata: Strata, crude_gap: Floats) -> Flags:
    """The comparisons that have a gap, but whose strata hold only noes or only yeses.

    All who make the gap are then among the unmatched, and "no gap is left" would rest on none of them.
    """
    yeses = strata.add(strata.own.total + strata.other.total)
    everyone = strata.add(strata.own.weight + strata.other.weight)
    all_alike = (yeses == 0) | np.isclose(yeses, everyone, rtol=1e-12, atol=0)
    return np.asarray(all_alike & (crude_gap != 0))


def _bare_ratio_of_means(strata: Strata, measure: Measure) -> Floats:
    own, other = strata.averaged(strata.own.mean), strata.averaged(strata.other.mean)
    ratio = np.full((3, strata.comparisons), np.nan)
    defined = (own > 0) & (other > 0) & (not measure.signed)
    ratio[0, defined] = own[defined] / other[defined]
    return ratio


def stratify(outcomes: Outcomes, cells: Cells, measures: Sequence[Measure]) -> Stratified | None:
    run, question = outcomes.run, outcomes.question
    attributes = list(dict.fromkeys(run.attribute(name, option("within")) for name in question.within))
    if not attributes:
        return None
    for attribute in attributes:
        if attribute.name in cells.attributes:
            raise EvenhandError(
                f"{option('within')}: {attribute.name} makes the groups, so it cannot also be held alike. Choose"
                f" another."
            )
    # Wide bins would leave unlike people in one stratum, so only the user may choose them.
    strata = [Grouping(run, question).of(attribute, bin_unasked=False) for attribute in attributes]
    fine = count_cells(outcomes, [*cells.partitions, *strata], measures, most=None)
    group, stratum = (distinct_rows(codes)[1] for codes in np.hsplit(fine.codes, [len(cells.partitions)]))
    return Stratified(tuple(a.name for a in attributes), fine, group, stratum, question.private_under)
