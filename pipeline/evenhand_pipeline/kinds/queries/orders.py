"""Checks a model's ranks or scores, and notes what follows from their gaps and ties."""

import re
from dataclasses import dataclass

import numpy as np

from evenhand_pipeline.kinds.queries.columns import RANKS
from evenhand_pipeline.kinds.queries.log import Ranking
from evenhand_pipeline.kinds.queries.pools import Pools
from evenhand_pipeline.kinds.queries.positions import Positions
from evenhand_pipeline.reading import casts, conventions
from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.table import Column, Place
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Flags, Floats
from evenhand_warehouse.wording import counted, exact

NAMED_AS_RANKS = re.compile(rf"(?i)(^|[_ -])({'|'.join(RANKS)})$")
NAMED_AS_SCORES = re.compile(r"(?i)(^|[_ -])score$")
MIN_POOL_TO_TELL = 3  # in smaller ones, scores are too easily 1 and 2


def numbers_or_blanks(column: Column, role: str) -> Floats:
    """Returns a column's numbers, with NaN for those that are missing."""
    remedy = f"Fix it, or give it to {option('missing')} if it means that there is none."
    numbers = casts.as_numbers(column, role, remedy, allow_blank=True)
    codes = [float(word) for word in conventions.current().missing if re.match(NUMBER, word)]
    if codes:  # such as -1, in a table that has types
        numbers = np.where(np.isin(numbers, codes), np.nan, numbers)
    if np.isnan(numbers).all():
        raise EvenhandError(f"{column.where} is empty. Fill it in, or give {option(role)} another column.")
    return numbers


@dataclass(frozen=True, kw_only=True)
class Order:
    """One model's ranks or scores, as a file gives them.

    Attributes:
        label: The model's name.
        file: The file's name.
        place: Says where in it a row of the log is.
        values: Each row's rank or score, or NaN.
        pools: The log's.
        notes: The run's.
    """

    label: str
    file: str
    place: Place
    values: Floats
    pools: Pools
    notes: Notes

    def as_ranks(self) -> Ranking:
        """Returns the model's lists, in which the lowest value is first."""
        positions = Positions.by(self.pools, self.values)
        self._refuse_what_is_no_rank(positions)
        self._check_gaps(positions, top_rank=self._top_rank(positions))
        self._note_ties_and_blanks(positions, "rank")
        return Ranking(label=self.label, positions=positions)

    def as_scores(self, *, may_be_ranks: bool = True) -> Ranking:
        """Returns the model's lists, in which the highest value is first."""
        positions = Positions.by(self.pools, self.values, highest_first=True)
        if may_be_ranks:
            self._check_for_ranks(positions)
        self._note_ties_and_blanks(positions, "score")
        return Ranking(label=self.label, positions=positions, scores=self.values)

    def _refuse_what_is_no_rank(self, positions: Positions) -> None:
        as_scores = f"If these are scores, with the highest first, give {option('score', self.label)}."
        is_negative = self.values < 0
        if is_negative.any():
            code = exact(float(self.values[is_negative.argmax()]))
            raise self._fault(
                is_negative,
                f"is negative. If it stands for no rank, give {option('missing', code)}. {as_scores}",
            )
        fraction = self.values % 1
        is_mean_of_a_tie = (fraction == 0.5) & (positions.tied > 1)
        is_fractional = (fraction > 0) & ~is_mean_of_a_tie
        if is_fractional.any():
            raise self._fault(is_fractional, f"is not a whole number. {as_scores} If not, give whole ranks.")

    def _top_rank(self, positions: Positions) -> int:
        """Returns 0 or 1. In some logs 0 is the first place, and in others it is no place at all."""
        is_zero = self.values == 0
        if not is_zero.any():
            return 1
        is_mostly_shared = 2 * np.count_nonzero(positions.tied[is_zero] > 1) > np.count_nonzero(is_zero)
        is_in_few_lists = 2 * self._count_queries(is_zero) < self._count_queries(positions.rank == 1)
        if is_mostly_shared or is_in_few_lists:
            raise self._fault(
                is_zero,
                f"may be the first place, or no place. If it is none, give {option('missing', 0)}. If it is"
                f" the first, count every list from 1. If these are scores, give"
                f" {option('score', self.label)}.",
            )
        self.notes.add(f"{self.file}: the ranks of {self.label} start at 0, which was read as first place.")
        return 0

    def _check_gaps(self, positions: Positions, *, top_rank: int) -> None:
        # Ties may be ranked 1, 1, 2 or 1, 1, 3 or 2, 2, 3. Only a rank past the end of its tie leaves a gap.
        last_of_tie = positions.first.astype(np.int32) + positions.tied + (top_rank - 2)
        follows_a_gap = self.values > last_of_tie
        if not follows_a_gap.any():
            return
        if NAMED_AS_SCORES.search(self.label):
            raise self._fault(
                follows_a_gap,
                f"seems to be a score, and as a rank the lowest would come first. Give"
                f" {option('score', self.label)}, or rename the column.",
            )
        row = int(follows_a_gap.argmax())
        self.notes.add(
            f"{self.file}: the ranks of {self.label} have gaps in {self._some_queries(follows_a_gap)}. The"
            f" gaps were closed, so that rank {exact(float(self.values[row]))} on {self.place(row)} counts as"
            f" place {positions.first[row]:,}. Whoever held the missing ranks is in no pool, and the audit"
            " says nothing of them.",
            advice=f"Add their rows if you can. If these are scores, give {option('score', self.label)}.",
        )

    def _check_for_ranks(self, positions: Positions) -> None:
        """Ranks that are read as scores turn every list upside down."""
        is_ranked = positions.rank > 0
        if (self.values[is_ranked] % 1).any():
            return
        upside_down = "As scores, they put the highest number first."
        remedy = f"If the lowest is first, give {option('rank', self.label)}"
        if NAMED_AS_RANKS.search(self.label):
            raise EvenhandError(
                f"{self.file}: {self.label} seems to hold ranks. {upside_down} {remedy}; if not, rename the"
                " column."
            )
        ranked = np.add.reduceat(is_ranked, self.pools.starts[:-1], dtype=np.int32)
        from_the_bottom = ranked[self.pools.of_row] - positions.rank
        offsets = (self.values - from_the_bottom)[is_ranked]
        if ranked.max() >= MIN_POOL_TO_TELL and offsets[0] in (0, 1) and (offsets == offsets[0]).all():
            self.notes.add(
                f"{self.file}: the scores of {self.label} count each query's candidates, as ranks do."
                f" {upside_down}",
                advice=f"{remedy}.",
            )

    def _note_ties_and_blanks(self, positions: Positions, role: str) -> None:
        is_tied = positions.tied > 1
        if is_tied.any():
            self.notes.add(
                f"{self.file}: {self.label} has ties in {self._some_queries(is_tied)}, first on"
                f" {self.place(int(is_tied.argmax()))}. The {np.count_nonzero(is_tied):,} candidates with the"
                f" same {role} as another share their places equally, whatever their order in the file.",
                advice="If they were shown in some order, give the ranks as shown.",
            )
        is_unranked = positions.rank == 0
        if is_unranked.any():
            self.notes.add(
                f"{self.file}: {self.label} gives no {role} to"
                f" {counted(int(is_unranked.sum()), 'candidate')}, in"
                f" {self._some_queries(is_unranked)}. They stay in their pools, and count as not shown."
            )
        if without_a_list := len(self.pools) - self._count_queries(~is_unranked):
            self.notes.add(
                f"{self.file}: {self.label} has no list at all for {without_a_list:,} of"
                f" {counted(len(self.pools), 'query', 'queries')}, and counts as showing nobody there.",
                advice="If it was never asked those, audit it in a log of its own.",
            )

    def _count_queries(self, flagged: Flags) -> int:
        return int(np.count_nonzero(np.logical_or.reduceat(flagged, self.pools.starts[:-1])))

    def _some_queries(self, flagged: Flags) -> str:
        return f"{self._count_queries(flagged):,} of {counted(len(self.pools), 'query', 'queries')}"

    def _fault(self, flagged: Flags, problem: str) -> EvenhandError:
        row = int(flagged.argmax())
        rank = exact(float(self.values[row]))
        return EvenhandError(f"{self.file}, {self.place(row)}: in {self.label}, the rank {rank} {problem}")
