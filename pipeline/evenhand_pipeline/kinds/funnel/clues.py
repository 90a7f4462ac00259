"""What a dropped file suggests about its stages. These only ever make proposals."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from evenhand_pipeline.kinds.funnel.cells import Cells, Entry
from evenhand_pipeline.kinds.funnel.request import MAX_STAGES
from evenhand_pipeline.kinds.funnel.restating import OF_THE_PAST
from evenhand_pipeline.kinds.funnel.words import (
    Sense,
    is_offer_or_later,
    sense_at_a_stage,
    sense_of_a_status,
    usual_place,
)
from evenhand_pipeline.reading.table import Table
from evenhand_pipeline.reading.yes_no import BLANK
from evenhand_pipeline.usual_prompts import is_named_with, is_personal, usable_columns
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.statistics.tally import Flags

STAGE_WORDS = {"stage", "step", "milestone", "phase"}
MAX_VALUES_OF_STAGES = 2 * MAX_STAGES
MIN_SHARE = 0.9  # of the rows, for which a pattern must hold
MIN_SHARE_AT_STAGES = 0.6  # the others may say Withdrew


class Results(NamedTuple):
    """Who passed and who failed, going by a column that may be a stage's."""

    name: str
    yes: Flags
    no: Flags


def likely_stage_columns(table: Table) -> list[str]:
    """Returns the columns that seem to be stages in their likely order, or none unless there are two."""
    found: list[Results] = []
    for column in usable_columns(table):
        is_a_stage = usual_place(column.name) is not None or is_named_with(column, STAGE_WORDS)
        if not is_a_stage or is_personal(column) or is_named_with(column, OF_THE_PAST):
            continue
        try:
            results = _results_in(Cells.of(column))
        except EvenhandError:  # it has too many values
            continue
        # The date of a hire only repeats "Hired".
        if results and not any(np.array_equal(results.yes, other.yes) for other in found):
            found.append(results)
    if not 2 <= len(found) <= MAX_STAGES:
        return []
    by_size = sorted(found, key=lambda results: -results.yes.sum())
    by_name = sorted(by_size, key=lambda results: usual_place(results.name) or 0)
    ordered = min(found, by_name, by_size, key=_misfits)
    if not _narrows(ordered):
        return []
    return [results.name for results in ordered]


def _results_in(cells: Cells) -> Results | None:
    senses = cells.each(lambda entry: Sense.BLANK if entry.key == BLANK else sense_at_a_stage(entry.key))
    yes = senses == Sense.YES
    has_numbers = any(entry.is_number and entry.key not in ("0", "1") for entry in cells.entries)
    if has_numbers or np.mean(senses != Sense.UNKNOWN) < MIN_SHARE or not yes.any() or yes.all():
        return None
    return Results(cells.column.name, yes, senses == Sense.NO)


def _misfits(order: Sequence[Results]) -> tuple[int, int]:
    """Counts the passes that follow a failure, and then those that follow no pass."""
    pairs = list(combinations(order, 2))
    return (
        sum(int((earlier.no & later.yes).sum()) for earlier, later in pairs),
        sum(int((~earlier.yes & later.yes).sum()) for earlier, later in pairs),
    )


def _narrows(order: Sequence[Results]) -> bool:
    """Says whether those who pass a stage have not failed the one before, and have passed some other."""
    follow = all(np.mean(~earlier.no[later.yes]) >= MIN_SHARE for earlier, later in pairwise(order))
    pairs = combinations(order, 2)
    return follow and any(np.mean(earlier.yes[later.yes]) >= MIN_SHARE for earlier, later in pairs)


def likely_last_stage(columns: Sequence[Cells]) -> Cells | None:
    """Returns the column most of whose rows name one of several usual stages."""
    for cells in sorted(columns, key=lambda cells: not is_named_with(cells.column, STAGE_WORDS)):
        if len(cells.entries) > MAX_VALUES_OF_STAGES:
            continue
        stages = [entry for entry in stage_values(cells) if usual_place(entry.written) is not None]
        places = {usual_place(entry.written) for entry in stages}
        if len(places) < 3:
            continue
        if is_named_with(cells.column, STAGE_WORDS):
            return cells
        has_a_hire = any(sense_of_a_status(entry.key) is Sense.YES for entry in stages)
        if has_a_hire and sum(entry.rows for entry in stages) >= MIN_SHARE_AT_STAGES * len(cells.codes):
            return cells
    return None


def stage_values(cells: Cells) -> list[Entry]:
    """Returns the values that may be stages, in their likely order.

    One with no usual name goes before the first at which fewer stopped, and before any offer.
    """
    entries = sorted(filter(_may_be_a_stage, cells.entries), key=lambda entry: -entry.rows)
    usual = [entry for entry in entries if usual_place(entry.written) is not None]
    ordered = sorted(usual, key=lambda entry: usual_place(entry.written) or 0)
    for entry in entries:
        if entry in usual:
            continue
        later = [
            place
            for place, other in enumerate(ordered)
            if place and (other.rows < entry.rows or is_offer_or_later(other.written))
        ]
        ordered.insert(min(later, default=len(ordered)), entry)
    return ordered


def _may_be_a_stage(entry: Entry) -> bool:
    return entry.key != BLANK and (
        sense_of_a_status(entry.key) in (Sense.UNKNOWN, Sense.YES) or entry.key == "new"
    )
