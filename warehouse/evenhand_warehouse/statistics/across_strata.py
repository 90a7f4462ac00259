"""How much less a comparison inside strata shows, where the same people are in many of the strata."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from evenhand_warehouse.statistics.effective_sizes import (
    ROUNDING,
    PersonTotals,
    Shares,
    likeness_of,
    likeness_of_a_rate,
)
from evenhand_warehouse.statistics.overlaps import widening_of_a_gap
from evenhand_warehouse.statistics.stratified import Strata
from evenhand_warehouse.statistics.tally import NOISE, Flags, Floats, Integers, divide


@dataclass(frozen=True)
class _Side:
    """One side of one comparison. It has an entry for each person in each of its cells.

    Attributes:
        person: The number of each entry's person.
        share: Its share of the side's average over the strata.
        mean: Its own mean.
        surprise: That, less the mean of the others on both sides of its stratum.
        leverage: Its share of both sides of its stratum.
    """

    person: Integers
    share: Floats
    mean: Floats
    surprise: Floats
    leverage: Floats

    def pulls(self, people: int = 0) -> Floats:
        """Returns how far each person pulls the side's average."""
        return np.bincount(self.person, self.share * self.surprise, people).astype(float)

    def design_effect(self, *, is_a_rate: bool) -> float:
        """Returns how many times more the average varies than if each entry were of another person."""
        entries = np.bincount(self.person)
        if entries.max() == 1:
            return 1.0
        is_here = entries > 0
        shares = Shares(
            mean=np.zeros(int(is_here.sum()), np.int64),
            means=1,
            share=np.bincount(self.person, self.share).astype(float)[is_here],
            squares=np.bincount(self.person, self.share**2).astype(float)[is_here],
        )
        # A surprise holds the others' luck as well as the entry's own. That inflates its square, which is
        # corrected here, and drops out of its product with the person's surprise in another stratum.
        squared_pulls = (self.share * self.surprise) ** 2
        apart = squared_pulls @ (1 - self.leverage)
        together = apart + np.sum(self.pulls() ** 2) - squared_pulls.sum()
        observed = shares.if_independent * divide(apart, max(together, apart))

        mean_of_person = np.bincount(self.person, self.mean) / np.maximum(entries, 1)
        squares_within = np.sum((self.mean - mean_of_person[self.person]) ** 2)
        within_people = squares_within / (len(self.person) - is_here.sum())
        within_strata = np.mean(self.surprise**2 * (1 - self.leverage), keepdims=True)
        likeness = likeness_of(within_people, within_strata)
        if is_a_rate:
            likeness = likeness_of_a_rate(likeness, self.share @ self.mean, rows=shares.if_independent)
        size = shares.effective_sizes(observed=observed, likeness=likeness)
        return float(shares.if_independent[0] / size[0])


@dataclass(frozen=True)
class PeopleInStrata:
    """Each person's totals in each cell, where a cell is one stratum of one group.

    Attributes:
        person: The number of each entry's person.
        group: That of its group.
        stratum: That of its stratum.
        mean: The mean of its rows.
        weight: Their weight, which is above 0.
        is_a_rate: Whether each row is a yes or a no.
    """

    person: Integers
    group: Integers
    stratum: Integers
    mean: Floats
    weight: Floats
    is_a_rate: bool

    @classmethod
    def of(cls, totals: PersonTotals, *, group_of_cell: Integers, stratum_of_cell: Integers) -> Self:
        counts = totals.weight > 0
        cell = totals.cell[counts]
        return cls(
            person=totals.person[counts],
            group=group_of_cell[cell],
            stratum=stratum_of_cell[cell],
            mean=totals.total[counts] / totals.weight[counts],
            weight=totals.weight[counts],
            is_a_rate=totals.is_a_rate,
        )

    def allowed_for(self, strata: Strata, reference: int | None) -> Strata:
        """Returns the strata with each side's design effect.

        Args:
            strata: With a comparison for each group, numbered as the groups are.
            reference: The group that they are compared with, or None for the rest of their stratum.
        """
        if np.bincount(self.person).max(initial=0) <= 1:
            return strata
        effects = np.ones((2, strata.comparisons))
        for group, entries in enumerate(strata.entries_of(np.ones(len(strata.comparison), bool))):
            if len(entries):
                is_own = self.group == group
                is_other = ~is_own if reference is None else self.group == reference
                own, other = self._sides(strata, entries, is_own=is_own, is_other=is_other)
                effects[:, group] = self._design_effects(own, other)
        return replace(strata, design_effects=effects)

    def _sides(self, strata: Strata, entries: Integers, *, is_own: Flags, is_other: Flags) -> list[_Side]:
        """Returns the two sides of the comparison that has these entries of the strata."""
        entry_of_stratum = np.full(self.stratum.max() + 1, -1)
        entry_of_stratum[strata.stratum[entries]] = entries
        sides = []
        for is_on_it, of_the_side in ((is_own, strata.own), (is_other, strata.other)):
            chosen = np.flatnonzero(is_on_it)
            chosen = chosen[entry_of_stratum[self.stratum[chosen]] >= 0]
            entry = entry_of_stratum[self.stratum[chosen]]
            both_weight = strata.own.weight[entry] + strata.other.weight[entry]
            both_mean = (strata.own.total[entry] + strata.other.total[entry]) / both_weight
            residual = self.mean[chosen] - both_mean
            residual[np.abs(residual) < NOISE * np.abs(both_mean)] = 0
            leverage = self.weight[chosen] / both_weight
            side = _Side(
                person=self.person[chosen],
                share=strata.shares[entry] * self.weight[chosen] / of_the_side.weight[entry],
                mean=self.mean[chosen],
                surprise=residual / np.maximum(1 - leverage, ROUNDING),
                leverage=leverage,
            )
            sides.append(side)
        return sides

    def _design_effects(self, own: _Side, other: _Side) -> Floats:
        """Returns each side's design effect, which allows for anyone who is on both."""
        people = int(self.person.max()) + 1
        pulls = own.pulls(people)
        other_pulls = other.pulls(people)
        widening = widening_of_a_gap(pulls @ other_pulls, pulls @ pulls, other_pulls @ other_pulls)
        return widening * [side.design_effect(is_a_rate=self.is_a_rate) for side in (own, other)]
