"""The same comparison inside strata: among subjects who are alike in other attributes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.cells import Cells, Group, count_cells, distinct_rows, key_columns
from evenhand_warehouse.groups.clustered import Design
from evenhand_warehouse.groups.clustered_strata import ClusteredStrata
from evenhand_warehouse.groups.clusters import Clusters, clusters_of
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.measured import are_few, measured_in
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.groups.people import effective_tally, person_totals
from evenhand_warehouse.groups.sums import Summand
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics import homogeneity
from evenhand_warehouse.statistics.across_strata import PeopleInStrata
from evenhand_warehouse.statistics.contrasts import Contrast
from evenhand_warehouse.statistics.dependent_pairs import TwoDependent
from evenhand_warehouse.statistics.effective_sizes import PersonTotals
from evenhand_warehouse.statistics.families import Family
from evenhand_warehouse.statistics.intervals import ALPHA, Estimate
from evenhand_warehouse.statistics.significance import holm_against_the_rest
from evenhand_warehouse.statistics.stratified import Strata
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, Tally


@dataclass(frozen=True)
class LikeWithLike:
    """A table's comparison, made again inside strata. Its arrays follow `compared.groups`.

    Attributes:
        matched: How many members have someone to be compared with.
        agreement: The test of whether a group's gap is the same in every stratum.
        hidden: The groups whose figure a report withholds, since it would tell of a few who are measured.
    """

    compared: Compared
    strata: Strata
    matched: Floats
    agreement: homogeneity.Agreement
    hidden: Flags

    @property
    def homogeneity_p(self) -> Floats:
        """That test's p-value, corrected for the number of groups as the comparison is."""
        family = Family(self.compared.family.groups, all_pairs=False, strictness=self.compared.cells.looks)
        return family.adjusted(self.agreement.p_value)

    @property
    def uneven(self) -> Flags:
        """The groups whose gap differs between strata by more than chance."""
        return self.homogeneity_p < ALPHA


@dataclass(frozen=True)
class AgainstTheRest:
    """Each group against everyone else, or against a named reference, inside strata.

    Attributes:
        ratio: For a rate, it is that of the favourable outcome.
        unmatched: How many members are in strata with nobody to compare with.
        reversed: Whether strata turn the gap round, by more than chance.
    """

    ratio: Estimate
    difference: Floats
    p_value: Floats
    p_adjusted: Floats
    unmatched: Floats
    reversed: Flags


@dataclass(frozen=True)
class Stratified:
    """A table's groups, each divided into strata.

    Attributes:
        attributes: Those that make a stratum.
        cells: One for each stratum of each group.
        group: The row in the table of each of those cells.
        stratum: The number of each one's stratum.
        private_under: No figure may rest on fewer subjects on either side.
        measured: For a report, each cell's members who have the main measures, if only some can.
    """

    attributes: tuple[str, ...]
    cells: Cells
    group: Integers
    stratum: Integers
    private_under: int
    measured: Integers | None = None
    _known_strata: dict[tuple[Summand, float, int | None], Strata] = field(default_factory=dict, init=False)

    def name_of(self, stratum: int) -> Group:
        """Returns the values that make a stratum."""
        first_cell = int(np.argmax(self.stratum == stratum))
        values = self.cells.group(first_cell).values
        return Group(self.attributes, values[-len(self.attributes) :])

    def members_by_stratum(self, row: int) -> Floats:
        """Returns how many members the group in a row of the table has in each stratum."""
        members = np.where(self.group == row, self.cells.members, 0)
        return np.bincount(self.stratum, members).astype(float)

    def within_reach(self, measure: Measure, reference: int | None) -> Floats:
        """Returns for each group both sides' total, in the strata where it has others to compare with."""
        strata = self._strata(self.cells[measure], reference)
        return strata.add(strata.own.total + strata.other.total)

    def tally(self, measure: Measure) -> Tally:
        """Returns each cell's totals. Where people recur, its effective size goes by them."""
        if not self.cells.people_recur:
            return self.cells[measure]
        totals = self._person_totals[Summand.of(measure, self.cells.weight)]
        return effective_tally(self.cells, measure, totals.effective_sizes())

    def matched(self, measure: Measure, compared: Compared) -> Strata:
        """Sets the groups of a comparison beside its reference, in each stratum that has both."""
        strata = self._strata_to_test(measure, compared.reference)
        return self._without_the_private(strata, compared.reference).only(compared.groups)

    def like_with_like(self, compared: Compared) -> LikeWithLike:
        """Makes a comparison again, with the same groups and reference."""
        strata = self.matched(compared.measure, compared)
        if self.cells.clustered and not self.cells.people_recur:
            clustered = self._clustered(compared.measure, compared.reference)
            pair = clustered.averaged(strata, compared.groups)
            remade = compared.remade(pair, _unless_nothing_varies(pair))
            agreement = clustered.agreement(strata, compared.groups)
        elif compared.measure.form is Form.RATE:
            strata = strata.without(_shut_out(strata, compared.pair.gap))
            remade = compared.remade(strata.as_rates(), strata.rates_p())
            agreement = homogeneity.of_rates(strata)
        else:
            means = strata.as_means()
            remade = compared.remade(means, means.test())
            agreement = homogeneity.of_means(strata)
        hidden = self._few_are_measured(
            self._strata_to_test(compared.measure, compared.reference), compared.reference
        )
        matched = strata.add(strata.own.count)
        return LikeWithLike(
            remade, strata, matched=matched, agreement=agreement, hidden=hidden[compared.groups]
        )

    def against_the_rest(self, measure: Measure, reference: int | None) -> AgainstTheRest:
        """Compares each group with the reference in that row, or else with everyone else."""
        by_group = self.cells[measure].added_up(self.group)
        other_side = by_group.everyone_else() if reference is None else by_group[reference]
        crude_gap = by_group.mean - other_side.mean

        strata = self._strata_to_test(measure, reference)
        unmatched = by_group.count - strata.add(strata.own.count)
        strata = self._without_the_private(strata, reference)
        family = _against_the_rest(strata, has_reference=reference is not None, looks=self.cells.looks)
        if self.cells.clustered and not self.cells.people_recur:
            pair = self._clustered(measure, reference).averaged(strata, np.arange(strata.comparisons))
            contrast = Contrast.of(pair, family, _unless_nothing_varies(pair))
            p_value = contrast.p_value
            ratio = np.where(np.isnan(p_value) | measure.signed, np.nan, contrast.ratio)
        elif measure.form is Form.RATE:
            strata = strata.without(_shut_out(strata, crude_gap))
            p_value = strata.rates_p()
            ratio = _ratio_of_rates(strata, measure, p_value, family=family)
        else:
            p_value = strata.normal_p(rates=False)
            ratio = _ratio_of_means(strata, measure)
        difference = strata.difference()

        if reference is not None:
            unmatched[reference] = 0
            if np.isfinite(difference).any():
                ratio[:, reference] = np.nan if measure.signed else 1
                difference[reference] = 0
        p_adjusted = holm_against_the_rest(p_value, by_group, looks=self.cells.looks)
        return AgainstTheRest(
            ratio=Estimate(*ratio),
            difference=difference,
            p_value=p_value,
            p_adjusted=p_adjusted,
            unmatched=unmatched,
            reversed=(crude_gap * difference < 0) & (p_adjusted < ALPHA),
        )

    @cached_property
    def _clusters(self) -> dict[Summand, Clusters]:
        summands = dict.fromkeys(Summand.of(measure, self.cells.weight) for measure in self.cells.measures)
        return clusters_of(self.cells, list(summands))

    def _clustered(self, measure: Measure, reference: int | None) -> ClusteredStrata:
        width = len(self.cells.partitions)
        design = Design(self.cells, measure, held=range(width - len(self.attributes), width))
        clusters = self._clusters[design.summand]
        return ClusteredStrata(design, clusters, group=self.group, stratum=self.stratum, reference=reference)

    def _without_the_private(self, strata: Strata, reference: int | None) -> Strata:
        smaller_side = np.minimum(strata.add(strata.own.count), strata.add(strata.other.count))
        rows = self.cells.clustered
        if rows and rows.member and self.private_under > 1:
            smaller_side = self._members_on_the_smaller_side(rows, strata, reference)
        return strata.without((smaller_side < self.private_under) | self._few_are_measured(strata, reference))

    def _few_are_measured(self, strata: Strata, reference: int | None) -> Flags:
        few = np.zeros(strata.comparisons, bool)
        if self.measured is None:
            return few
        for row in np.unique(strata.comparison):
            shared = strata.stratum[strata.comparison == row]
            is_matched = np.isin(self.stratum, shared)
            is_own = self.group == row
            is_other = ~is_own if reference is None else self.group == reference
            counts = [self.measured[is_matched & side].sum() for side in (is_own, is_other)]
            if len(shared) == 1:  # the whole gap, less the gap in that stratum, tells of everyone outside it
                counts.append(self.measured[~is_matched & (is_own | is_other)].sum())
            few[row] = are_few(np.array(counts), self.private_under).any()
        return few

    def _members_on_the_smaller_side(
        self, rows: Observations, strata: Strata, reference: int | None
    ) -> Floats:
        """Counts one who is in several strata once. A count is exact only up to `private_under`."""
        enough = min(self.private_under, rows.size)
        columns = f"{key_columns(self.cells.partitions)}, list(DISTINCT {rows.member})[:{enough}] AS members"
        table = rows.run.query(f"SELECT *, unnest(members) AS one FROM ({rows.sql(columns, 'GROUP BY ALL')})")
        cell = self.cells.locate(table)
        member = np.asarray(table["one"])
        group = self.group[cell]

        counts = np.zeros(strata.comparisons)
        for row in np.unique(strata.comparison):
            is_matched = np.isin(self.stratum[cell], strata.stratum[strata.comparison == row])
            is_other = group != row if reference is None else group == reference
            counts[row] = min(len(np.unique(member[is_matched & side])) for side in (group == row, is_other))
        return counts

    @cached_property
    def _person_totals(self) -> dict[Summand, PersonTotals]:
        return person_totals(self.cells, [measure for measure in self.cells.measures if measure.testable])

    def _strata_to_test(self, measure: Measure, reference: int | None) -> Strata:
        """Where people recur, each cell is worth what its people are, and those in several count for less."""
        summand = Summand.of(measure, self.cells.weight)
        key = (summand, measure.design_effect, reference)
        if key not in self._known_strata:
            strata = self._strata(self.tally(measure), reference)
            if self.cells.people_recur:
                totals = self._person_totals[summand]
                people = PeopleInStrata.of(totals, group_of_cell=self.group, stratum_of_cell=self.stratum)
                strata = people.allowed_for(strata, reference)
            self._known_strata[key] = strata
        return self._known_strata[key]

    def _strata(self, tally: Tally, reference: int | None) -> Strata:
        """Sets each cell beside the reference's in its stratum, or else beside the rest of its stratum."""
        rivals = tally
        if reference is not None:
            is_the_reference = self.group == reference
            rivals = tally.map(lambda part: part * is_the_reference)
        # A cell is never its own other side.
        other_side = rivals.added_up(self.stratum)[self.stratum] - rivals
        groups = int(self.group.max()) + 1
        return Strata.matched(tally, other_side, comparison=self.group, stratum=self.stratum, of=groups)


def stratify(outcomes: Observations, cells: Cells, measures: Sequence[Measure]) -> Stratified | None:
    """Counts the groups of `cells` again in the question's strata. Returns None if it has none."""
    run = outcomes.run
    question = outcomes.question
    attributes = list(dict.fromkeys(run.attribute(name, option("within")) for name in question.within))
    if not attributes:
        return None
    for measure in measures:
        measure.refuse_a_median(f"compared with {option('within')}")
    for attribute in attributes:
        if attribute.name in cells.attributes:
            raise EvenhandError(
                f"{option('within')}: {attribute.name} makes the groups, so it cannot also be held alike."
                " Choose another."
            )
    grouping = Grouping(run, question)
    partitions = [grouping.as_strata(attribute) for attribute in attributes]
    finer = count_cells(outcomes, [*cells.partitions, *partitions], measures, max_groups=None)
    _, group = distinct_rows(finer.codes[:, : len(cells.partitions)])
    _, stratum = distinct_rows(finer.codes[:, len(cells.partitions) :])
    return Stratified(
        attributes=tuple(attribute.name for attribute in attributes),
        cells=finer,
        group=group,
        stratum=stratum,
        private_under=question.private_under,
        measured=measured_in(outcomes, finer) if outcomes.measured and question.private_under > 1 else None,
    )


def _shut_out(strata: Strata, crude_gap: Floats) -> Flags:
    """Returns the comparisons that have a gap, but whose strata hold only noes or only yeses.

    All who make the gap are then among the unmatched, and "no gap is left" would rest on none of them.
    """
    yeses = strata.add(strata.own.total + strata.other.total)
    everyone = strata.add(strata.own.weight + strata.other.weight)
    all_alike = (yeses == 0) | np.isclose(yeses, everyone, rtol=1e-12, atol=0)
    return np.asarray(all_alike & (crude_gap != 0))


def _unless_nothing_varies(pair: TwoDependent) -> Floats:
    """Returns the p-values, but for comparisons whose strata leave nothing that could have differed."""
    return np.where(pair.variance > 0, pair.test(), np.nan)


def _against_the_rest(strata: Strata, *, has_reference: bool, looks: int) -> Family:
    """Two groups are one comparison. More, against the rest, are one each, as if the rest were one more."""
    groups = strata.comparisons
    if not has_reference and groups != 2:
        groups += 1
    return Family(groups, all_pairs=False, strictness=looks)


def _ratio_of_rates(strata: Strata, measure: Measure, p_value: Floats, *, family: Family) -> Floats:
    """Returns three rows: the ratios of the favourable outcome, and their lower and upper limits."""
    favourable = strata.complement() if measure.harm == "high" else strata
    ratio = np.array(Contrast.of(favourable.as_rates(), family, p_value).ratio)
    ratio[:, np.isnan(ratio[0])] = np.nan
    return ratio


def _ratio_of_means(strata: Strata, measure: Measure) -> Floats:
    """Returns the same three rows for a mean, whose limits are undefined."""
    ratio = np.full((3, strata.comparisons), np.nan)
    if measure.signed:
        return ratio
    group_means = strata.averaged(strata.own.mean)
    other_means = strata.averaged(strata.other.mean)
    defined = (group_means > 0) & (other_means > 0)
    ratio[0, defined] = group_means[defined] / other_means[defined]
    return ratio
