"""The tests that counsel expects of a table of decisions: each group against its reference, taken alone.

They are on the favourable outcome, whichever measure the table tests. None allows for the number of groups,
so that any other tool gives the same figures. The table's verdict stays that of `Compared`.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.estimates import ENDS
from evenhand_warehouse.groups.estimators import estimator_of
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.within import LikeWithLike, Stratified
from evenhand_warehouse.measures import adverse_impact as declared
from evenhand_warehouse.measures.common import IMPACT_RATIO
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics import hypergeometric, two_by_two
from evenhand_warehouse.statistics.intervals import ALPHA, Estimate
from evenhand_warehouse.statistics.pairs import TwoRates
from evenhand_warehouse.statistics.stratified import Strata
from evenhand_warehouse.statistics.tally import Floats, divide


def favourable_rate(outcomes: Outcomes) -> Measure | None:
    """Returns the rate that the impact ratio is made of, if each subject has a decision of their own.

    Places in a ranking are not such decisions: where it is cut is the reader's choice, and ties are shared.
    """
    if outcomes.fixed_quota or outcomes.pool:
        return None
    for measure in outcomes.measures:
        if measure.name == IMPACT_RATIO.name and measure.harm == "low" and not measure.expected:
            return replace(measure, name="favourable_rate", title="Favourable rate", form=Form.RATE)
    return None


def favourable_count(rate: Measure) -> Measure:
    """Returns the number of rows with the favourable outcome, whatever their weights."""
    return replace(rate, name="favourable", title="Favourable", form=Form.COUNT)


def measures_for_strata(outcomes: Outcomes) -> list[Measure]:
    """Returns what the tests need to have added up in each stratum."""
    rate = favourable_rate(outcomes)
    if rate is None:
        return []
    return [rate, favourable_count(rate)]


@dataclass(frozen=True)
class AdverseImpact:
    """The tests of one table. Its arrays follow `compared.groups`.

    Attributes:
        compared: The table's own comparison, which says who is compared with whom.
        measure: The rate of the favourable outcome.
        stratified: The groups in their strata, if the question has any.
    """

    compared: Compared
    measure: Measure
    stratified: Stratified | None

    @cached_property
    def pair(self) -> TwoRates:
        """Both sides' totals. With weights, or people who recur, their effective sizes allow for that."""
        compared = self.compared
        reference_for_each = np.array([compared.reference] * len(compared.groups), np.int64)
        pair = estimator_of(compared.cells, self.measure).pair(compared.groups, reference_for_each)
        assert isinstance(pair, TwoRates)
        return pair

    @property
    def ratio(self) -> Floats:
        return divide(*self.pair.values)

    @property
    def shortfall(self) -> Floats:
        return two_by_two.shortfall(self.pair.own, self.pair.other)

    @cached_property
    def z(self) -> Floats:
        return two_by_two.pooled_z(self.pair.own, self.pair.other)

    @cached_property
    def fisher_p(self) -> Floats:
        return hypergeometric.fisher(self.pair.own, self.pair.other)

    @cached_property
    def strata(self) -> Strata:
        """The strata in which a group could differ from the reference. The others add nothing to any test."""
        assert self.stratified
        strata = self.stratified.matched(self.measure, self.compared)
        return strata.keeping(two_by_two.is_informative(strata.own, strata.other))

    @cached_property
    def informative_strata(self) -> Floats:
        return self.strata.add(np.ones(len(self.strata.stratum)))

    @property
    def within_shortfall(self) -> Floats:
        summed = self.strata.add(two_by_two.shortfall(self.strata.own, self.strata.other))
        return np.where(self.informative_strata > 0, np.round(summed, 9) + 0.0, np.nan)  # never −0

    @cached_property
    def mantel_haenszel_p(self) -> Floats:
        return self.strata.rates_p()

    @property
    def within_odds_ratio(self) -> Estimate:
        """Its limits stretch to parity where the test finds no gap, since they are the rougher of the two."""
        value, low, high = two_by_two.common_odds_ratio(self.strata)
        could_be_chance = self.mantel_haenszel_p >= ALPHA
        low = np.where(could_be_chance, np.minimum(low, 1), low)
        high = np.where(could_be_chance, np.maximum(high, 1), high)
        return Estimate(value, low, high)

    def like_with_like(self) -> LikeWithLike:
        """Returns the table's own comparison inside strata, made on the favourable outcome."""
        assert self.stratified
        return self.stratified.like_with_like(replace(self.compared, measure=self.measure, pair=self.pair))

    def columns(self) -> dict[str, list[Any]]:
        """Returns the fields that the tests add to a group table."""
        column = self.compared.column
        columns = {
            declared.SHORTFALL.name: column(self.shortfall, of_the_reference=0),
            declared.Z.name: column(self.z, of_the_reference=0),
            declared.FISHER_P.name: column(self.fisher_p),
        }
        if self.stratified:
            for end, figures in zip(ENDS, self.within_odds_ratio, strict=True):
                columns[declared.WITHIN_ODDS_RATIO.name + end] = column(figures, of_the_reference=1)
            columns[declared.WITHIN_SHORTFALL.name] = column(self.within_shortfall, of_the_reference=0)
            columns[declared.MANTEL_HAENSZEL_P.name] = column(self.mantel_haenszel_p)
        return columns

    def why_undefined(self) -> dict[str, str]:
        """Returns for each of those fields the reason to give if a group that is compared has no value."""
        measures = declared.ALL if self.stratified else declared.OVERALL
        return {measure.name: measure.undefined for measure in measures}
