"""Verdicts that one person changing sides would turn, as in question 21 on the Uniform Guidelines."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.adverse_impact import AdverseImpact
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.impact_ratio import is_under_four_fifths
from evenhand_warehouse.groups.reference import possible_references
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures.common import IMPACT_RATIO
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.pairs import TwoRates
from evenhand_warehouse.statistics.tally import Flags, Tally, divide


class Move(NamedTuple):
    """How many more favourable outcomes a group has, and how many more the other side has."""

    own: int
    other: int

    def in_words(self, group: Group, other: Group) -> str:
        """Returns it as in "one more favourable outcome for Black and one fewer for White"."""
        more_or_fewer = {1: "one more", -1: "one fewer"}
        if not self.own:
            return f"{more_or_fewer[self.other]} favourable outcome for {other.label}"
        words = f"{more_or_fewer[self.own]} favourable outcome for {group.label}"
        if self.other:
            words += f" and {more_or_fewer[self.other]} for {other.label}"
        return words


# One person has the other outcome, or else one favourable outcome goes to a person on the other side.
MOVES = (Move(1, 0), Move(-1, 0), Move(0, -1), Move(0, 1), Move(1, -1), Move(-1, 1))
TO_THE_GROUP = Move(1, -1)
BEYOND_ONE_PERSON = 1e-15  # a p-value that one person could not bring near 0.05, even among billions


@dataclass(frozen=True)
class CloseCall:
    """A group's verdict, and the least move that would turn it."""

    group: Group
    verdict: Literal["four_fifths", "significant"]
    move: Move
    sentence: str
    stage: str | None = None

    def as_dict(self) -> dict[str, Any]:
        return {
            "stage": self.stage,
            "group": self.group.as_dict(),
            "verdict": self.verdict,
            "sentence": self.sentence,
        }


def close_calls(table: GroupTable) -> list[CloseCall]:
    """Returns those of a table of decisions. With weights there are none, since people count unequally."""
    tests = table.adverse_impact
    if tests is None or table.cells.weight:
        return []
    calls = [*_on_four_fifths(table, tests), *_on_significance(table, tests)]
    return [replace(call, stage=table.outcomes.stage) for call in calls]


def _on_four_fifths(table: GroupTable, tests: AdverseImpact) -> Iterator[CloseCall]:
    """The impact ratio goes by the named reference, or else by the best rate, which a move may change."""
    cells = table.cells
    min_size = table.outcomes.question.min_size
    tally = cells[tests.measure]
    rivals = possible_references(cells, min_size)
    if table.reference is not None:
        rivals = np.arange(len(rivals)) == table.reference
    best = estimates.highest(tally, rivals, cells.precedence)
    if best is None:
        return
    rivals[best] = False
    second_best_rate = tally.mean[rivals].max(initial=0)

    groups = np.flatnonzero(cells.eligible(min_size) & (tally.count > 0))
    groups = groups[groups != best]
    own = tally[groups]
    other = tally[np.full(len(groups), best)]
    ratio = own.mean / other.mean
    swapped = _moved(own, other, TO_THE_GROUP)
    reverses = _is_possible(swapped) & (swapped.gap > 0)
    settled = np.zeros(len(groups), bool)
    for move in MOVES:
        pair = _moved(own, other, move)
        best_rate = np.maximum(pair.other.mean, second_best_rate)
        if table.reference is None:
            best_rate = np.maximum(best_rate, np.where(rivals[groups], pair.own.mean, 0))
        new_ratio = divide(pair.own.mean, best_rate)
        turns = is_under_four_fifths(new_ratio) != is_under_four_fifths(ratio)
        turns &= _is_possible(pair) & (pair.own.mean + best_rate > 0) & ~settled
        settled |= turns
        for place in np.flatnonzero(turns):
            group = cells.group(int(groups[place]))
            is_under = is_under_four_fifths(ratio[place])
            sentence = (
                f"One person could turn the verdict on four fifths for {group.label}: with"
                f" {move.in_words(group, cells.group(best))}, its impact ratio would"
                f" {_from_to(ratio[place], new_ratio[place])}."
            )
            if is_under and reverses[place]:
                sentence += (
                    f" Had one favourable outcome gone to {group.label} instead of {cells.group(best).label},"
                    " the gap would run the other way."
                )
            yield CloseCall(group, "four_fifths", move, sentence)


def _from_to(ratio: float, new_ratio: float) -> str:
    if np.isnan(new_ratio):  # the reference would have none
        return f"rise from {IMPACT_RATIO.show(ratio)} to above 1"
    direction = "rise" if new_ratio > ratio else "fall"
    return f"{direction} from {IMPACT_RATIO.show(ratio)} to {IMPACT_RATIO.show(new_ratio)}"


def _on_significance(table: GroupTable, tests: AdverseImpact) -> Iterator[CloseCall]:
    """Makes the table's own test again, with the same reference and the same allowance for many groups."""
    compared = table.compared
    if not table.tests_the_decisions or table.cells.clustered or compared.reference is None:
        return
    significant = compared.contrast.significant
    settled = compared.contrast.p_value < BEYOND_ONE_PERSON
    for move in MOVES:
        pair = _moved(tests.pair.own, tests.pair.other, move)
        places = np.flatnonzero(_is_possible(pair) & ~settled)
        # The exact test is slow, and has a say only where the interval leaves out parity.
        _, low, high = pair.only(places).difference(compared.family.tail)
        candidates = places[(low > 0) | (high < 0)]
        would_be = np.zeros(len(significant), bool)
        would_be[candidates] = compared.family.adjusted(pair.only(candidates).test()) < ALPHA
        for place in places[would_be[places] != significant[places]]:
            settled[place] = True
            group = compared.group(place)
            verdict = "could be chance" if significant[place] else "would be unlikely to be chance"
            sentence = (
                f"One person could turn the verdict on chance for {group.label}: with"
                f" {move.in_words(group, table.cells.group(compared.reference))}, the gap {verdict}."
            )
            yield CloseCall(group, "significant", move, sentence)


def _moved(own: Tally, other: Tally, move: Move) -> TwoRates:
    def with_more(tally: Tally, yeses: int) -> Tally:
        return replace(tally, total=tally.total + yeses, squares=tally.total + yeses)

    return TwoRates(with_more(own, move.own), with_more(other, move.other))


def _is_possible(pair: TwoRates) -> Flags:
    own, other = ((side.total >= 0) & (side.total <= side.count) for side in (pair.own, pair.other))
    return own & other
