"""A gap compared again within each other attribute, and how much of it goes with each.

The comparison is the group engine's like with like. A `control` is one such comparison.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any, Self

import numpy as np

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups import sentences
from evenhand_warehouse.groups.within import LikeWithLike, Stratified
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.tally import Tally
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.why import change
from evenhand_warehouse.why.fixed import fixed_attributes
from evenhand_warehouse.why.gap import Gap
from evenhand_warehouse.why.holding import Held, as_asked, can_be_banded, divided, usual_way_to_hold
from evenhand_warehouse.why.restating import follows_the_order, pools_that_vary
from evenhand_warehouse.why.standing_out import Bearing, Uneven

MAX_TRIED = 24  # each takes a pass over the rows
MAX_PARTNERS = 3  # of the best, in the search for two that account for more together
MIN_OVERLAP = 0.5
MIN_VARIANCE_LEFT = 0.02  # inside strata, as a share of that of the outcome
MIN_CHANGE = 0.05  # as a share of the gap
LITTLE = 0.15  # likewise


class Effect(Enum):
    """What holding something alike does to a gap."""

    NARROWS = "narrows"
    REVERSES = "reverses"  # Simpson's paradox
    WIDENS = "widens"
    REVEALS = "reveals"  # the gap as a whole could be chance, and this one could not
    UNCLEAR = "no clear change"
    SETTLES = "settles the outcome"  # so it would account for any gap at all
    RESTATES = "follows the order"  # inside each pool, so it may be a result of that order
    TOO_FEW = "too few alike"


TELL_NOTHING = (Effect.SETTLES, Effect.RESTATES, Effect.TOO_FEW)


@dataclass(frozen=True)
class Control:
    """A gap among those who are alike.

    Attributes:
        gap: The gap as a whole.
        held: What is held alike.
        stratified: The groups, divided by it.
        alike: The comparison within it.
        tries: How many such comparisons were looked at, which its effect allows for.
    """

    gap: Gap
    held: Held
    stratified: Stratified
    alike: LikeWithLike
    tries: int

    @classmethod
    def of(cls, gap: Gap, held: Held, tries: int) -> Self:
        stratified = divided(gap.outcomes, gap.table.cells, held, [gap.measure])
        return cls(
            gap, held, stratified=stratified, alike=stratified.like_with_like(gap.compared), tries=tries
        )

    @property
    def left(self) -> tuple[float, float, float]:
        """The difference among those alike, and its limits."""
        return sentences.at(self.alike.compared.contrast.difference, 0)

    @property
    def ratio_left(self) -> tuple[float, float, float]:
        """The ratio among those alike, and its limits."""
        return sentences.at(self.alike.compared.contrast.ratio, 0)

    @cached_property
    def pools_that_vary(self) -> tuple[int, int]:
        """How many pools have several values of what is held alike, and how many there are."""
        return pools_that_vary(self.gap.outcomes, self.stratified.cells.margin(*self._positions))

    @property
    def p_adjusted(self) -> float:
        return float(self.alike.compared.contrast.p_adjusted[0])

    @property
    def is_significant(self) -> bool:
        """Whether what is left is more than chance."""
        return bool(self.alike.compared.contrast.significant[0])

    @property
    def matched(self) -> tuple[int, int]:
        """How many of the group, and how many of the reference, have someone to be compared with."""
        strata = self.alike.strata
        return int(strata.own.count.sum()), int(strata.other.count.sum())

    @property
    def share(self) -> float:
        """The share of the gap that goes. It is over 1 if the gap turns round, and under 0 if it widens."""
        whole = self.gap.difference[0]
        if whole == 0:
            return math.nan
        return 1 - self.left[0] / whole

    @cached_property
    def effect(self) -> Effect:
        if not self._has_overlap():
            return Effect.TOO_FEW
        if self._settles_the_outcome():
            return Effect.SETTLES
        if self._follows_the_order():
            return Effect.RESTATES
        if self.gap.could_be_chance:
            is_real = self.is_significant and self.p_adjusted * self.tries < ALPHA
            return Effect.REVEALS if is_real else Effect.UNCLEAR
        if abs(self.share) < MIN_CHANGE or self.p_of_the_change * self.tries >= ALPHA:
            return Effect.UNCLEAR
        if self.share < 0:
            return Effect.WIDENS
        if self.share > 1 and self.is_significant:
            return Effect.REVERSES
        return Effect.NARROWS

    @cached_property
    def p_of_the_change(self) -> float:
        """The p of the difference between what is left and the gap as a whole."""
        if self.gap.outcomes.are_independent:
            return change.p_of_independent_rows(self.gap, self.alike)
        return change.p_of_dependent_rows(self.gap, self.stratified)

    @cached_property
    def uneven(self) -> Uneven | None:
        """Where the gap is widest and narrowest, if rows hang together and it differs by more than chance."""
        if self.gap.outcomes.are_independent or self.effect in TELL_NOTHING:
            return None
        return Uneven.of(self.gap, self.stratified, self.alike, tries=self.tries)

    @cached_property
    def bearing(self) -> Bearing | None:
        """For such rows, how much the attribute matters, if it does a lot and yet leaves a real gap alone."""
        gap = self.gap
        if gap.outcomes.are_independent or gap.could_be_chance or self.effect is not Effect.UNCLEAR:
            return None
        if self.share >= LITTLE:  # it may well account for some, though that cannot be shown
            return None
        return Bearing.if_strong(gap, self.stratified.cells.margin(*self._positions), tries=self.tries)

    @property
    def _positions(self) -> range:
        """Those of the attributes that are held alike, in the cells of the strata."""
        return range(len(self.gap.table.cells.partitions), len(self.stratified.cells.partitions))

    def _has_overlap(self) -> bool:
        """Returns whether half of each side is compared, and for a rate half of its yeses and of its noes."""
        if not self.alike.compared.tested[0]:
            return False
        own, other = self.gap.sides
        parts_and_wholes = list(zip(self.matched, (float(own.count), float(other.count)), strict=True))
        if self.gap.measure.form in (Form.RATE, Form.RELATIVE):
            own, other = map(self.gap.by_rows, self.gap.sides)
            own_alike, other_alike = self._sides_by_rows
            yeses = float(own_alike.total.sum() + other_alike.total.sum())
            noes = float(own_alike.weight.sum() + other_alike.weight.sum()) - yeses
            all_yeses = float(own.total + other.total)
            all_noes = float(own.weight + other.weight) - all_yeses
            return _half_of_each([*parts_and_wholes, (yeses, all_yeses), (noes, all_noes)])
        return _half_of_each(parts_and_wholes)

    def _settles_the_outcome(self) -> bool:
        """Returns whether those who are alike all but share their outcome, as when a column restates it."""
        own, other = self._sides_by_rows
        both = Tally(*(first + second for first, second in zip(own.parts, other.parts, strict=True)))
        inside = np.average(np.nan_to_num(both.variance), weights=both.count - 1)
        return bool(inside < MIN_VARIANCE_LEFT * both.pooled().variance)

    def _follows_the_order(self) -> bool:
        outcomes = self.gap.outcomes
        if outcomes.pool is None:
            return False
        cells = self.stratified.cells
        return any(follows_the_order(outcomes, cells.margin(position)) for position in self._positions)

    @property
    def _sides_by_rows(self) -> tuple[Tally, Tally]:
        strata = self.alike.strata
        return self.gap.by_rows(strata.own), self.gap.by_rows(strata.other)

    def record(self) -> dict[str, Any]:
        """Returns its figures by name. Those that rest on too few are None."""
        effect = self.effect
        record: dict[str, Any] = dict.fromkeys(
            ["difference", "difference_low", "difference_high", "p_adjusted"]
        )
        if effect is not Effect.TOO_FEW:
            record = dict(zip(record, (*self.left, self.p_adjusted), strict=True))
        has_a_share = effect not in TELL_NOTHING and not self.gap.could_be_chance
        return {
            "within": self.held.name,
            **record,
            "share_of_gap": self.share if has_a_share else None,
            "effect": effect.value,
            "group_compared": self.matched[0],
            "reference_compared": self.matched[1],
        }


def _half_of_each(parts_and_wholes: Iterable[tuple[float, float]]) -> bool:
    return all(part >= MIN_OVERLAP * whole for part, whole in parts_and_wholes)


@dataclass(frozen=True)
class Controls:
    """Everything that a gap was compared within.

    Attributes:
        singles: One for each attribute, from that which accounts for most to those that cannot be told.
        together: The first of them with another, if the two account for clearly more.
        asked: The question's own attributes to compare within, if it has several.
        untried: The attributes that were not tried, by the reason as it follows "since".
    """

    singles: list[Control]
    together: Control | None
    asked: Control | None
    untried: dict[str, list[str]]

    def all(self) -> list[Control]:
        """Returns those of several attributes, and then the singles."""
        return [control for control in (self.asked, self.together, *self.singles) if control]

    def asked_about(self) -> list[Control]:
        """Returns the one that the question itself compares within, if it has any."""
        return [control for control in self.all() if control.held.attributes == control.gap.asked_within]

    def uneven(self) -> list[Control]:
        """Returns the singles between whose values the gap differs, the clearest first."""
        uneven = [control for control in self.singles if control.uneven]
        return sorted(uneven, key=lambda control: control.alike.homogeneity_p[0])

    def with_effect(self, *effects: Effect) -> list[Control]:
        return [control for control in self.singles if control.effect in effects]


def controls_of(gap: Gap, first: Sequence[Held] = (), leaving_out: Sequence[str] = ()) -> Controls:
    """Compares a gap within each other attribute, or within as many as can be tried quickly.

    Args:
        gap: What is to be accounted for.
        first: Any that a kind of audit has its own reason to try, and its own words for.
        leaving_out: Attributes that those make needless. They are tried only if the question names them.
    """
    outcomes = gap.outcomes
    asked_for = gap.asked_within
    taken = [held.attributes[0] for held in first] + [name for name in leaving_out if name not in asked_for]
    candidates, untried = _candidates(gap, asked_for, taken=taken)
    tries = len(first) + len(candidates)

    def compared_within(held: Held) -> Control:
        # What the question names was not picked from many, and is judged as the group table judges it.
        return Control.of(gap, held, 1 if held.attributes == asked_for else tries)

    singles = [compared_within(held) for held in first]
    for held in candidates:
        attribute = outcomes.run.attribute(held.attributes[0], option("within"))
        try:
            control = compared_within(held)
            may_be_banded = not held.cuts and attribute.name not in asked_for
            if may_be_banded and control.effect is Effect.TOO_FEW and can_be_banded(outcomes, attribute):
                control = compared_within(Held.in_bands(attribute.name))
        except EvenhandError:  # as when its name holds "=", which no rule for bins can spell
            untried.setdefault("they cannot be divided into bands", []).append(attribute.name)
        else:
            singles.append(control)
    singles.sort(key=_order)

    together = _best_two(singles)
    asked = None
    if len(asked_for) > 1:
        asked = compared_within(as_asked(outcomes, *asked_for))
        if together and set(together.held.attributes) == set(asked_for):
            together = None
    return Controls(singles, together, asked, untried)


def _candidates(
    gap: Gap, asked_for: Sequence[str], *, taken: Sequence[str]
) -> tuple[list[Held], dict[str, list[str]]]:
    """Returns what to hold alike, and the attributes that are passed over, by the reason."""
    outcomes = gap.outcomes
    manifest = outcomes.run.manifest

    def priority(attribute: Attribute) -> tuple[bool, bool]:
        return attribute.name not in asked_for, attribute.name not in manifest.sensitive

    fixed = {} if outcomes.are_independent else fixed_attributes(gap)
    candidates: list[Held] = []
    untried: dict[str, list[str]] = {}
    for attribute in sorted(manifest.attributes, key=priority):
        name = attribute.name
        is_constant = attribute.distinct + bool(attribute.missing) < 2
        if name in gap.table.cells.attributes or name in taken or is_constant:
            continue
        if name in asked_for:
            candidates.append(as_asked(outcomes, name))
            continue
        held = usual_way_to_hold(outcomes, attribute)
        if attribute.derived and not outcomes.derived_come_first:
            untried.setdefault("such columns may only restate the outcome", []).append(name)
        elif name in fixed:
            untried.setdefault(fixed[name], []).append(name)
        elif held is None:
            untried.setdefault(f"hardly any {outcomes.nouns} share a value", []).append(name)
        elif len(candidates) >= MAX_TRIED:
            untried.setdefault(f"the limit is {MAX_TRIED} attributes", []).append(name)
        else:
            candidates.append(held)
    return candidates, untried


def _order(control: Control) -> tuple[int, int, float]:
    effect = control.effect
    if effect in TELL_NOTHING:
        return 4 + TELL_NOTHING.index(effect), 0, 0
    interest = 0  # among those that account for nothing
    if control.bearing:
        interest = 2
    elif control.uneven and effect in (Effect.UNCLEAR, Effect.WIDENS):
        interest = 1
    if control.gap.could_be_chance:
        return (0 if effect is Effect.REVEALS else 1), -interest, control.p_adjusted
    places = {Effect.REVERSES: 0, Effect.NARROWS: 1, Effect.UNCLEAR: 2, Effect.WIDENS: 3}
    return places[Effect.UNCLEAR if interest else effect], -interest, -control.share


def _best_two(singles: Sequence[Control]) -> Control | None:
    """Returns the best control joined with one of the next few, if that accounts for clearly more."""
    if not singles or singles[0].effect is not Effect.NARROWS or not singles[0].is_significant:
        return None
    best, *others = [control for control in singles if control.effect is Effect.NARROWS]
    better = []
    for partner in others[:MAX_PARTNERS]:
        both = Control.of(best.gap, best.held.together_with(partner.held), best.tries)
        if both.effect in (Effect.NARROWS, Effect.REVERSES) and both.share >= best.share + MIN_CHANGE:
            better.append(both)
    return max(better, key=lambda control: control.share, default=None)
