"""Finds the columns that only restate how far an application got, such as a rejection's reason.

A gap between their groups is no news, and would crowd out those that are.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
import pyarrow as pa

from evenhand_pipeline.kinds.funnel.cells import Cells, key_of
from evenhand_pipeline.kinds.funnel.journeys import NOT_KNOWN, Journeys
from evenhand_pipeline.kinds.funnel.other_columns import looks_like_statuses
from evenhand_pipeline.reading.refusals import words_of_a_name
from evenhand_pipeline.reading.table import Table
from evenhand_pipeline.usual_prompts import is_personal, usable_columns
from evenhand_warehouse.errors import listing
from evenhand_warehouse.messages import Notes
from evenhand_warehouse.statistics.tally import Flags

OUTCOME_WORDS = {
    *("disposition", "decision", "outcome", "rejected", "rejection", "hired", "offer", "offered"),
    *("withdrew", "withdrawn", "withdrawal"),
}
OF_THE_PAST = {"previous", "previously", "prior", "before", "former"}
# With so many expected by chance, none turn up once in 20,000 times.
MIN_EXPECTED = 10


def restating_attributes(
    attributes: Mapping[str, pa.Array],
    journeys: Journeys,
    *,
    tables: Iterable[Table],
    others: Sequence[Cells],
    sensitive: Collection[str],
    notes: Notes,
) -> frozenset[str]:
    """Returns the names of the attributes that follow from the outcome, and notes them.

    Args:
        attributes: All of them.
        journeys: How far each application got.
        tables: Those that the attributes come from.
        others: The table's columns of few values, other than those of stages and statuses.
        sensitive: The attributes that the user has asked about, which are never passed over.
        notes: Is told.
    """
    table = journeys.columns[0].table
    by_values = {cells.column.name for cells in others if _holds_outcomes(cells, journeys)}
    personal = {*sensitive, *_personal_columns(tables)}
    restating = []
    for name, values in attributes.items():
        is_tied = _is_known_only_for_some_outcomes(values, journeys)
        if name in personal:
            if is_tied:
                notes.add(
                    f"{name} is known only for some outcomes, such as for those who got past a stage, so the"
                    " rates of its groups can mislead."
                )
        elif is_tied or name in by_values or _is_named_for_an_outcome(name):
            restating.append(name)
    if restating:
        notes.add(
            f"{table.name}: what follows from how far an application got is not searched for gaps unless it"
            f" is asked for: {listing(restating)}."
        )
    return frozenset(restating)


def _personal_columns(tables: Iterable[Table]) -> list[str]:
    return [column.name for table in tables for column in usable_columns(table) if is_personal(column)]


def _is_named_for_an_outcome(name: str) -> bool:
    words = set(words_of_a_name(name).split())
    return bool(words & OUTCOME_WORDS) and not words & OF_THE_PAST


def _holds_outcomes(cells: Cells, journeys: Journeys) -> bool:
    stages = {key_of(name) for name in (journeys.start or "", *journeys.stages)}
    return looks_like_statuses(cells) or len(stages & {entry.key for entry in cells.entries}) > 1


def _is_known_only_for_some_outcomes(values: pa.Array, journeys: Journeys) -> bool:
    """Says whether a column is filled in only beyond a stage, as an interview's score is, or short of it."""
    if not values.null_count:
        return False
    placed = journeys.got_past != NOT_KNOWN
    known: Flags = values.is_valid().to_numpy(zero_copy_only=False)[placed]
    got_past = journeys.got_past[placed]
    for stage in range(len(journeys.stages)):
        beyond = got_past > stage
        for side in (beyond, ~beyond):
            if not (known & side).any() and known.sum() * np.mean(side) >= MIN_EXPECTED:
                return True
    return False
