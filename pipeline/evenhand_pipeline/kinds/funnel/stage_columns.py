"""Reads a file that has a column for each stage.

An application gets past every stage up to its last yes. What follows that yes says how it ended: a no is a
rejection, and a blank is no decision. Whatever follows the first no is ignored, but for another yes.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from evenhand_pipeline.kinds.funnel.cells import Cells, Named
from evenhand_pipeline.kinds.funnel.doubts import (
    Contradictions,
    UnexplainedBlanks,
    lines_of,
    note_rows,
)
from evenhand_pipeline.kinds.funnel.journeys import AT_ODDS, NOT_KNOWN, STILL_OPEN, Journeys, Reasons
from evenhand_pipeline.kinds.funnel.stage_values import note_words, refuse_unclear, senses_in
from evenhand_pipeline.kinds.funnel.statuses import Statuses
from evenhand_pipeline.kinds.funnel.words import Sense
from evenhand_pipeline.reading.table import Column
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Flags

# A stage is taken to be optional if, of those with a blank there and a later result, one in so many passed.
MAX_REJECTED_PER_SKIPPER = 20


def read_stage_columns(
    columns: Sequence[Column], status_columns: Sequence[Column], named: Named, notes: Notes
) -> Journeys:
    """Returns each application's way through the stages that these columns are for."""
    statuses = Statuses(columns[0].table, status_columns, named)
    return _Reader([Cells.of(column) for column in columns], statuses, named, notes).journeys()


class _Reader:
    def __init__(self, stages: list[Cells], statuses: Statuses, named: Named, notes: Notes) -> None:
        self.stages = stages
        self.names = [cells.column.name for cells in stages]
        self.table = stages[0].column.table
        self.statuses = statuses
        self.named = named
        self.notes = notes
        self.senses = np.array([senses_in(cells, named) for cells in stages])  # by stage and row
        self.yes: Flags = self.senses == Sense.YES
        self.no: Flags = self.senses == Sense.NO
        self.got_past = np.zeros(len(self.table), np.int16)
        for stage, passed in enumerate(self.yes):
            self.got_past[passed] = stage + 1
        self.reasons = Reasons(len(self.table))

    def journeys(self) -> Journeys:
        refuse_unclear(self.stages, self.senses)
        self._refuse_wrong_order()
        self._follow_hires()
        self._set_aside_contradictions()
        unfinished = (self.got_past < len(self.stages)) & ~self.reasons.undecided
        self.statuses.refuse_unnamed(unfinished=unfinished, unexplained=unfinished & ~self.no.any(axis=0))
        for stage in range(len(self.stages)):
            self._settle(stage)
        skipped = (np.arange(len(self.stages))[:, None] < self.got_past) & ~self.yes
        self._note_skips(skipped)
        note_words(self.stages, self.senses, self.notes)
        journeys = Journeys(
            stages=self.names,
            got_past=self.got_past,
            skipped=skipped,
            reasons=self.reasons,
            read=[*self.stages, *self.statuses.read],
        )
        self.statuses.note_the_overruled(journeys, self.notes)
        return journeys

    # ---- What cannot be read

    def _refuse_wrong_order(self) -> None:
        """Refuses a pair of stages whose every row would make sense if they changed places."""
        for first, second in combinations(range(len(self.stages)), 2):
            only_second = self.yes[second] & ~self.yes[first] & (self.senses[first] != Sense.SKIPPED)
            only_first = self.yes[first] & ~self.yes[second]
            failed_first_alone = self.no[first] & (self.senses[second] == Sense.BLANK)
            if not only_second.any() or not self.yes[first].any():
                continue
            if only_first.any() or failed_first_alone.any():
                continue
            raise EvenhandError(
                f"{self.table.name}: the stages seem to be in the wrong order. Everyone who passed"
                f" {self.names[first]} also passed {self.names[second]}, but some passed {self.names[second]}"
                f" and not {self.names[first]} ({lines_of(self.table, only_second)}).",
                f"Put {option('stages')} in the order in which applicants meet them, with"
                f" {self.names[second]} before {self.names[first]}. If the order is right, correct those"
                ' rows, or write "skipped" where a stage was not needed.',
            )

    def _follow_hires(self) -> None:
        """Passes at the last stage those who came to it, and whose status says that they were chosen."""
        last = len(self.stages) - 1
        is_left_blank = self.statuses.are(Sense.YES) & (self.senses[last] == Sense.BLANK)
        is_chosen = self.statuses.are(Sense.YES) & self.statuses.chosen
        hired = (self.got_past == last) & (is_left_blank | is_chosen)
        self.yes[last] |= hired
        self.no[last] &= ~hired
        self.got_past[hired] = last + 1
        note_rows(
            self.notes, self.table, hired, f"had no yes in {self.names[last]}, and were passed by the status"
        )

    def _set_aside_contradictions(self) -> None:
        first_no = np.where(self.no.any(axis=0), self.no.argmax(axis=0), len(self.stages))
        contradictions = Contradictions(self.table, self.named, self.notes)
        contradictions.add(
            first_no < self.got_past,
            "passed a stage after failing an earlier one",
            describe=lambda row: (
                f"{self._cell(self.got_past[row] - 1, row)}, though the earlier stage"
                f" {self._cell(first_no[row], row)}."
            ),
            remedy=f"Correct the file, or check the order of {option('stages')}.",
        )
        contradictions.add(
            self.statuses.are(Sense.YES) & (self.got_past < len(self.stages)) & ~contradictions.rows,
            "had the status of a hire without passing the stages",
            describe=lambda row: (
                f"{self.statuses.quoted(row)}, though {self._cell(self.got_past[row], row)}."
            ),
            remedy="Correct the file.",
        )
        self.reasons.give(contradictions.rows, AT_ODDS)
        self.got_past[contradictions.rows] = NOT_KNOWN
        note_rows(
            self.notes,
            self.table,
            self.statuses.are(Sense.NO) & (self.got_past == len(self.stages)),
            f"had the status of a rejection after passing {self.names[-1]}, and were counted as passing",
            advice=f"If a later stage rejected them, add it to {option('stages')}.",
        )

    def _cell(self, stage: int, row: int) -> str:
        return f"{self.names[stage]} is {self.stages[stage].quoted(row)}"

    # ---- How each application ended

    def _settle(self, stage: int) -> None:
        """Of those who came to a stage and did not pass it, moves on the skippers and marks the undecided."""
        senses = self.senses[stage]
        here = self.got_past == stage
        skipping = here & (senses == Sense.SKIPPED)
        blank = here & (senses == Sense.BLANK)
        has_later_result = blank & (self.senses[stage + 1 :] >= Sense.NO).any(axis=0)
        if self._has_noes(stage) and self._is_optional(stage, has_later_result):
            skipping |= has_later_result
        if stage == len(self.stages) - 1:  # only a yes is a hire
            blank |= skipping
        else:
            self.got_past[skipping] += 1
            here &= ~skipping
            blank &= ~skipping

        self.statuses.give_reasons(here, self.reasons)
        self.reasons.give_their_own(here & (senses == Sense.EXCLUDED), self.stages[stage])
        for later in range(stage + 1, len(self.stages)):  # some files write Withdrew only in the last column
            self.reasons.give_their_own(blank & (self.senses[later] == Sense.EXCLUDED), self.stages[later])
        note_rows(
            self.notes,
            self.table,
            here & self.no[stage] & self.reasons.undecided,
            f"had a no in {self.names[stage]}, and were left out there because of the status",
        )
        blank &= ~self.reasons.undecided
        note_rows(
            self.notes,
            self.table,
            blank & self.statuses.are(Sense.NO),
            f"had no result in {self.names[stage]}, and were counted as rejected there because of the status",
        )
        self._settle_blanks(stage, blank & ~self.statuses.are(Sense.NO))

    def _has_noes(self, stage: int) -> bool:
        """Says whether a column marks any rejection of those who came to it. If not, a blank may be one."""
        return bool((self.no[stage] & (self.got_past == stage)).any())

    def _is_optional(self, stage: int, has_later_result: Flags) -> bool:
        """Says whether a blank before a later no is a skip. Some files write no for all but the hires."""
        passed_later = (self.got_past > stage) & (self.senses[stage] == Sense.BLANK)
        return bool(MAX_REJECTED_PER_SKIPPER * passed_later.sum() >= has_later_result.sum())

    def _settle_blanks(self, stage: int, blank: Flags) -> None:
        if not blank.any():
            return
        name = self.names[stage]
        has_noes = self._has_noes(stage)
        if not has_noes and self.named.blank_is_no:
            self.notes.add(f"{self.stages[stage].column.where}: a blank was counted as a rejection.")
            return
        if not has_noes and not self.named.blank_is_open and not self.statuses.are(Sense.NO).any():
            why = "It marks only those who passed, so without the blanks its rate would be 100%."
            raise UnexplainedBlanks(self.stages[stage].column, blank, why)
        self.reasons.give(blank, STILL_OPEN)
        note_rows(
            self.notes,
            self.table,
            blank & self.no[stage + 1 :].any(axis=0),
            f"had no result in {name} and a no at a later stage, and were taken to be still open at {name}",
            advice=f'If they were rejected at {name}, write no there. If they skipped it, write "skipped".',
        )

    # ---- Notes

    def _note_skips(self, skipped: Flags) -> None:
        for name, rows in zip(self.names, skipped, strict=True):
            note_rows(self.notes, self.table, rows, f"skipped {name}, and were not counted in its rate")
