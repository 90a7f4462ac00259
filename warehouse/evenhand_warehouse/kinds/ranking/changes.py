"""Findings on who gains and who loses from the base to the model: in rank, and in places in the selection."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.strength import Finding, Strength, Topic, verdict
from evenhand_warehouse.kinds.ranking.measures import BASE_SELECTED, SELECTED, SHIFT
from evenhand_warehouse.kinds.ranking.moves import Moves, count_moves
from evenhand_warehouse.kinds.ranking.ranks import SelectedRanks
from evenhand_warehouse.measures.common import SELECTION_RATE
from evenhand_warehouse.statistics import intervals
from evenhand_warehouse.statistics.contrasts import Contrast
from evenhand_warehouse.statistics.families import Family
from evenhand_warehouse.statistics.intervals import ALPHA, Estimate
from evenhand_warehouse.statistics.pairs import TwoMeans
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, Tally, divide
from evenhand_warehouse.wording import counted, p_is

GAIN = 1
LOSS = -1
NOISE = 1e-9


@dataclass(frozen=True)
class _Change:
    """One kind of change, tested against 0 for each group.

    Attributes:
        estimate: Each group's change, with its interval.
        p_adjusted: Each group's p-value, allowing for the number of comparisons. NaN where it is untested.
        comparisons: That number.
    """

    estimate: Estimate
    p_adjusted: Floats
    comparisons: int

    def limits_of(self, group: int) -> tuple[float, float, float]:
        """Returns a group's change, and the low and high ends of its interval."""
        estimate = self.estimate
        return float(estimate.value[group]), float(estimate.low[group]), float(estimate.high[group])

    def strength(self, group: int) -> Strength:
        if self.p_adjusted[group] < ALPHA:
            return Strength.HEADLINE
        return Strength.UNCLEAR

    def worth_saying(self, groups: Integers, doubt: Floats) -> list[int]:
        """Returns the groups whose change is more than chance, or else the first with least `doubt`."""
        largest_first = -np.abs(self.estimate.value[groups])
        in_order: list[int] = groups[np.lexsort((largest_first, doubt[groups]))].tolist()
        beyond_chance = [group for group in in_order if self.strength(group) is Strength.HEADLINE]
        if beyond_chance:
            return beyond_chance
        return in_order[:1]

    def verdict(self, selection: SelectedRanks, group: int) -> str:
        if np.isnan(self.p_adjusted[group]):
            return "That is too few to tell from chance."
        allowing_for = ""
        if self.comparisons > 1:
            allowing_for = f"the {self.comparisons:,} groups"
        return verdict(selection, self.strength(group), float(self.p_adjusted[group]), allowing_for)

    def figures(self, group: int) -> dict[str, float]:
        return {"p_adjusted": float(self.p_adjusted[group]), "comparisons": self.comparisons}


def findings(selection: SelectedRanks, cells: Cells) -> list[Finding]:
    """Returns findings on the groups that gain and lose rank, and then on those that lose and gain places."""
    eligible = cells.eligible(selection.question.min_size)
    if selection.model == selection.base or len(cells.sizes) < 2 or not eligible.any():
        return []
    moves = count_moves(selection, cells)
    writer = _Writer(selection, cells, moves)
    results = []

    in_rank = _change_in_rank(moves.ranks, eligible)
    for side in (GAIN, LOSS):
        moves_that_way = side * moves.ranks.mean > NOISE
        others_move_further = side * in_rank.estimate.value < 0  # to rise by less than them is no gain
        movers = eligible & moves_that_way & ~others_move_further
        for group in in_rank.worth_saying(cells.by_precedence(movers), doubt=_inconsistency(moves.ranks)):
            results.append(writer.on_rank(in_rank, group))

    in_places = _change_in_places(moves.places, eligible)
    for side in (LOSS, GAIN):
        movers = eligible & (side * in_places.estimate.value > NOISE)
        for group in in_places.worth_saying(cells.by_precedence(movers), doubt=in_places.p_adjusted):
            results.append(writer.on_places(in_places, group))
    return results


def _change_in_rank(gains: Tally, eligible: Flags) -> _Change:
    """Tests each group's mean move against that of the rest of the cohort.

    It is not set against 0, since a cohort that is picked by rank moves as a whole, whoever is in it.
    """
    others = gains.everyone_else()
    tested = eligible & (gains.count > 1) & (others.count > 1)
    comparisons = int(tested.sum())
    if np.count_nonzero(gains.count) == 2:  # each against the other is one test
        comparisons = 1
    contrast = Contrast.of(TwoMeans.of(gains, others), Family(comparisons + 1, all_pairs=False))
    return _Change(contrast.difference, np.where(tested, contrast.p_adjusted, np.nan), comparisons)


def _inconsistency(gains: Tally) -> Floats:
    """Returns how little each group agrees in its move: Student's p, but no less than a sign test's."""
    with np.errstate(divide="ignore", invalid="ignore"):
        t = np.abs(gains.mean) / np.sqrt(gains.variance / gains.count)
    students_p = 2 * special.stdtr(gains.count - 1, -t)
    p_if_all_signs_agree = 2 * 0.5**gains.count
    return np.asarray(np.fmax(students_p, p_if_all_signs_agree))


def _change_in_places(changes: Tally, eligible: Flags) -> _Change:
    """Tests each group's change in selection rate, by the interval that the gate uses against the base."""
    comparisons = int(eligible.sum())
    family = Family(comparisons + 1, all_pairs=False)
    estimate = intervals.paired_rates(changes, 1, family.tail)
    # The interval is normal about its centre, so its half width gives the standard error.
    centre = (estimate.high + estimate.low) / 2
    half_width = (estimate.high - estimate.low) / 2
    p_value = 2 * special.ndtr(special.ndtri(family.tail) * divide(np.abs(centre), half_width))
    return _Change(estimate, family.adjusted(p_value), comparisons)


@dataclass(frozen=True)
class _Writer:
    """Puts one group's change into sentences."""

    selection: SelectedRanks
    cells: Cells
    moves: Moves

    def on_rank(self, change: _Change, group: int) -> Finding:
        """Returns a tested finding if the move is more than chance, and else only describes it."""
        members = self.moves.ranks[group]
        others = self.moves.ranks.everyone_else()[group]
        if change.strength(group) is Strength.HEADLINE:
            sentence = self._tested_move(change, group)
            strength = Strength.HEADLINE
        else:
            sentence = self._described_move(change, group)
            strength = Strength.REMARK
        figures = {
            "size": float(members.count),
            "value": float(members.mean),
            "other_side": float(others.mean),
        }
        return Finding(
            sentence=sentence,
            strength=strength,
            topic=Topic.CHANGE,
            group=self.cells.group(group),
            measure=SHIFT,
            figures=figures | change.figures(group),
        )

    def _tested_move(self, change: _Change, group: int) -> str:
        others = self.moves.ranks.everyone_else()[group]
        return (
            f"{self._who_moves(group)} rank: they move {self._mean_move(group)}. {self._rests_on(group)}."
            f" The other {int(others.count):,} move {SHIFT.show(float(others.mean))}: a difference of"
            f" {SHIFT.show_estimate(*change.limits_of(group))}. {change.verdict(self.selection, group)}"
        )

    def _described_move(self, change: _Change, group: int) -> str:
        others = self.moves.ranks.everyone_else()[group]
        movement = self._mean_move(group)
        if others.count:
            movement += f" (the rest: {SHIFT.show(float(others.mean))})"
        doubt = "which is too few to tell from chance"
        if not np.isnan(change.p_adjusted[group]):
            doubt = f"and could be chance ({p_is(float(change.p_adjusted[group]))})"
        return f"{self._who_moves(group)} rank most steadily: {movement}. {self._rests_on(group)}, {doubt}."

    def _who_moves(self, group: int) -> str:
        verb = "gain" if self.moves.ranks[group].mean > 0 else "lose"
        return f"{self._opening}, nodes with {self.cells.group(group).description} {verb}"

    def _mean_move(self, group: int) -> str:
        members = self.moves.ranks[group]
        in_the_table = self.cells[SHIFT][group]
        movement = f"{SHIFT.show(float(members.mean))} places on average"
        if members.count != in_the_table.count or not np.isclose(members.mean, in_the_table.mean):
            movement += ", with tied places shared out"
        return movement

    def _rests_on(self, group: int) -> str:
        return f"That rests on {counted(int(self.moves.ranks[group].count), 'node')}{self._of_the_cohort}"

    def on_places(self, change: _Change, group: int) -> Finding:
        selection = self.selection
        value, low, high = change.limits_of(group)
        size = int(self.cells.sizes[group])
        before = int(self.cells[BASE_SELECTED].total[group])
        after = int(self.cells[SELECTED].total[group])
        pushed_out = int(self.moves.pushed_out[group])
        brought_in = int(self.moves.brought_in[group])
        leaving = "pushed out" if selection.first == 1 else "gone"
        their_rate = "Their selection rate"
        if not np.isclose(value * size, after - before):
            their_rate = "With tied places shared out, their selection rate"
        sentences = [
            f"{self._opening}, the {size:,} nodes with {self.cells.group(group).description} go from"
            f" {before:,} to {counted(after, 'place')} in {selection.name}, with {pushed_out:,} {leaving} and"
            f" {brought_in:,} new.",
            f"{their_rate} changes by {SELECTION_RATE.as_difference().show_estimate(value, low, high)}.",
        ]
        if selection.default_measure.harm == "high":
            sentences.append("To have more places there is worse.")
        sentences.append(change.verdict(selection, group))
        return Finding(
            sentence=" ".join(sentences),
            strength=change.strength(group),
            topic=Topic.CHANGE,
            group=self.cells.group(group),
            measure=SELECTION_RATE,
            figures={"size": float(size), "value": value} | change.figures(group),
        )

    @property
    def _opening(self) -> str:
        return f"From {self.selection.base.label} to {self.selection.model.label}"

    @property
    def _of_the_cohort(self) -> str:
        selection = self.selection
        if selection.cohort == "either":
            return f" in {selection.name} of either model"
        if selection.cohort == "selected":
            return f" in {selection.name} of {selection.model.label}"
        return ""
