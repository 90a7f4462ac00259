"""What the values in the column of one stage mean."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evenhand_pipeline.kinds.funnel.cells import Cells, Entry, Named
from evenhand_pipeline.kinds.funnel.doubts import UnnamedValues
from evenhand_pipeline.kinds.funnel.words import (
    DATE,
    Sense,
    is_a_rejection,
    sense_at_a_stage,
)
from evenhand_pipeline.reading.yes_no import IS_YES
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import Notes, option


def senses_in(cells: Cells, named: Named) -> NDArray[np.int16]:
    """Returns the `Sense` of each row's value in the column of a stage."""
    has_other_numbers = any(entry.is_number and entry.key not in IS_YES for entry in cells.entries)

    def usual_sense(key: str) -> Sense:
        if has_other_numbers and key in ("0", "1"):  # they are then codes or scores
            return Sense.UNKNOWN
        return sense_at_a_stage(key)

    return cells.each(lambda entry: named.sense_of(entry, usual_sense))


def refuse_unclear(stages: Sequence[Cells], senses: NDArray[np.int16]) -> None:
    """Refuses an empty column, and values of no known meaning. `senses` is by stage and row."""
    for cells, of_stage in zip(stages, senses, strict=True):
        if (of_stage == Sense.BLANK).all():
            raise EvenhandError(
                f"{cells.column.where} is empty, so nobody came to that stage. Take it out of"
                f" {option('stages')}."
            )
    unnamed = (senses == Sense.UNKNOWN) | (senses == Sense.UNDECIDED)
    found = [(cells, rows) for cells, rows in zip(stages, unnamed, strict=True) if rows.any()]
    if found:
        further = [entry for cells, rows in found[1:] for entry in cells.entries_in(rows)]
        raise UnnamedValues(*found[0], "stages", further=further)


def note_words(stages: Sequence[Cells], senses: NDArray[np.int16], notes: Notes) -> None:
    """Notes how anything but a plain yes or no was read."""
    for stage, cells in enumerate(stages):
        where = cells.column.where
        passes = cells.entries_in(senses[stage] == Sense.YES)
        fails = cells.entries_in(senses[stage] == Sense.NO)
        if any(entry.written == DATE for entry in passes):
            notes.add(
                f"{where}: a date was read as passing. If it is the day on which the stage was reached,"
                " the rate is of the step into that stage."
            )
        elif any(entry.key not in IS_YES for entry in (*passes, *fails)):
            notes.add(f"{where}: {_listed(passes)} was read as passing, and {_listed(fails)} as a rejection.")
        if is_a_rejection(cells.column.name) and "pass" not in cells.column.name.lower():
            notes.add(
                f"{where}: its name tells of a rejection, but a yes in it was read as passing.",
                advice="If a yes is a rejection, turn the column round.",
            )


def _listed(entries: Sequence[Entry]) -> str:
    return listing(f'"{entry.shown}"' for entry in entries) or "nothing"
