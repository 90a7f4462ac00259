"""Reads how far each application got, in whichever of the two ways the file says it."""

from collections.abc import Collection, Sequence

from evenhand_pipeline.kinds.funnel.cells import Cells, Named, key_of
from evenhand_pipeline.kinds.funnel.doubts import note_rows
from evenhand_pipeline.kinds.funnel.journeys import AT_ODDS, NO_STAGE, NOT_KNOWN, STILL_OPEN, Journeys
from evenhand_pipeline.kinds.funnel.last_stage import read_last_stage
from evenhand_pipeline.kinds.funnel.other_columns import (
    columns_of_few_values,
    guard_against_unread_statuses,
    looks_like_statuses,
    note_unread_statuses,
)
from evenhand_pipeline.kinds.funnel.request import CONTRADICTORY, MAX_STAGES, OTHER, FunnelRequest
from evenhand_pipeline.kinds.funnel.stage_columns import read_stage_columns
from evenhand_pipeline.reading.table import Column, Table
from evenhand_pipeline.reading.yes_no import BLANK
from evenhand_warehouse.errors import EvenhandError, TooLargeError, find, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.requests.shapes import split_at_commas


def read_journeys(table: Table, request: FunnelRequest, notes: Notes) -> tuple[Journeys, list[Cells]]:
    """Returns each application's way through the stages, and the table's other columns of few values.

    Raises:
        Doubt: If the request leaves open something that the file cannot tell.
    """
    named = Named(request)
    _refuse_two_meanings(named)
    statuses = [table.column(name, "status") for name in request.status]
    if request.reached:
        reached = Cells.of(table.column(request.reached, "reached"))
        names = _with_commas_restored(request.stages, [entry.written for entry in reached.entries])
        columns = [reached.column]
    else:
        names = _with_commas_restored(request.stages, table.names)
        _refuse_values_for_columns(table, names)
        columns = [table.column(name, "stages") for name in names]
    _check_number_of_stages(names, request)
    _refuse_a_column_twice([*columns, *statuses])

    others = columns_of_few_values(table, but=[column.name for column in (*columns, *statuses)])
    if not statuses:
        statuses = _statuses_with_excluded_values(others, named, notes)
        others = [cells for cells in others if cells.column not in statuses]
    if request.reached:
        journeys = read_last_stage(reached, names, statuses, named=named, notes=notes)
    else:
        journeys = read_stage_columns(columns, statuses, named, notes)
    _check_named_values_occur(request, journeys, others, notes)
    guard_against_unread_statuses(others, journeys, notes)
    if not statuses:
        note_unread_statuses(others, journeys, named, notes)
    _check_each_stage(table, journeys, notes)
    _note_the_undecided(table, journeys, notes)
    return journeys, others


def _with_commas_restored(names: Sequence[str], known: Collection[str]) -> list[str]:
    """Joins the pieces of a name such as "Interview, final", which was split before the file was read."""
    if len(names) == 1:  # as a form's box gives "a, b"
        names = split_at_commas(names[0], known)
    by_pieces = {tuple(map(key_of, name.split(","))): name for name in known if "," in name}
    keys = [key_of(name) for name in names]
    restored = []
    start = 0
    while start < len(names):
        matches = [pieces for pieces in by_pieces if tuple(keys[start : start + len(pieces)]) == pieces]
        longest = max(matches, key=len, default=None)
        restored.append(by_pieces[longest] if longest else names[start].strip())
        start += len(longest) if longest else 1
    return restored


def _refuse_two_meanings(named: Named) -> None:
    meanings = {"exclude": named.excluded, "positive": named.positive, "negative": named.negative}
    for first, second in (("exclude", "positive"), ("exclude", "negative"), ("positive", "negative")):
        if both := meanings[first] & meanings[second]:
            raise EvenhandError(f'{option(first)} and {option(second)} both name "{min(both)}". Choose one.')


def _refuse_values_for_columns(table: Table, names: Sequence[str]) -> None:
    """Points to the column of the last stage, where the stages are its values and it was not named."""
    if any(find(name, table.names) for name in names):
        return
    for cells in columns_of_few_values(table, but=()):
        if len({entry.key for entry in cells.entries} & set(map(key_of, names))) > 1:
            raise EvenhandError(
                f"{table.name}: the stages are not its columns, but values of one. If that is the last stage"
                f" reached, add {option('reached', cells.column.name)}."
            )


def _check_number_of_stages(names: Sequence[str], request: FunnelRequest) -> None:
    if not names:
        raise EvenhandError(f"Name the stages in order with {option('stages')}.")
    if len(names) > MAX_STAGES:
        raise TooLargeError(
            f"{option('stages')} names {len(names):,} stages, and the limit is {MAX_STAGES}. Keep those at"
            " which applicants are rejected."
        )
    if request.reached and len(names) < 2:
        raise EvenhandError(
            f"{option('stages')}: give at least two values of {request.reached}, starting with the one at"
            " which everyone begins."
        )


def _refuse_a_column_twice(columns: Sequence[Column]) -> None:
    names = [column.name for column in columns]
    for name in names:
        if names.count(name) > 1:
            raise EvenhandError(
                f'The column "{name}" is named twice among {option("stages")}, {option("reached")} and'
                f" {option('status')}. Give each once."
            )


def _statuses_with_excluded_values(others: Sequence[Cells], named: Named, notes: Notes) -> list[Column]:
    found = []
    for cells in filter(looks_like_statuses, others):
        if any(entry.is_among(named.excluded - {BLANK}) for entry in cells.entries):
            found.append(cells.column)
            notes.add(
                f"{cells.column.where} was taken for the status of each application.",
                advice=f"Choose another with {option('status')}.",
            )
    return found


def _check_named_values_occur(
    request: FunnelRequest, journeys: Journeys, others: Sequence[Cells], notes: Notes
) -> None:
    """Only notes a value that is nowhere, since next month's export may well have no withdrawals."""
    searched = listing(column.name for column in journeys.columns)
    for name in ("exclude", "positive", "negative"):
        for value in getattr(request, name):
            key = key_of(value)
            if key in ("", BLANK, OTHER, CONTRADICTORY) or _having(key, journeys.read):
                continue
            absent = f'No row has "{value}" in {searched}'
            if elsewhere := _having(key, others):
                column = elsewhere[0].name
                raise EvenhandError(
                    f"{option(name)}: {absent}, but {column} has it. If that column says how an application"
                    f" ended, add {option('status', column)}."
                )
            if name == "positive" or OTHER in request.negative:  # the value that was meant may count as a no
                raise EvenhandError(f"{option(name)}: {absent}. Check its spelling.")
            notes.add(f"{absent}.", advice=f"Check its spelling in {option(name)}.")
    if request.negative and request.reached and len(journeys.read) == 1:
        raise EvenhandError(
            f"{option('negative')} names values of {option('status')}. A value of {request.reached} that is a"
            f" rejection goes in {option('stages')}, joined by + to the last stage that they reached."
        )


def _having(key: str, columns: Sequence[Cells]) -> list[Column]:
    return [cells.column for cells in columns if any(entry.is_among([key]) for entry in cells.entries)]


def _check_each_stage(table: Table, journeys: Journeys, notes: Notes) -> None:
    if journeys.reasons.undecided.all():
        raise EvenhandError(
            f"{table.name}: no application has a decision, once these are left out:"
            f" {listing(journeys.reasons.names)}. Check {option('stages')} and {option('exclude')}."
        )
    for stage, name in enumerate(journeys.stages):
        decided = journeys.decided(stage)
        if not decided.any():
            raise EvenhandError(
                f"{table.name}: nobody came to the stage {name} and had a decision there, so it has no rate."
                f" Take it out of {option('stages')}, or check their order."
            )
        if journeys.passed(stage).sum() == decided.sum():
            notes.add(f"{table.name}: nobody was rejected at {name}.", private=True)


def _note_the_undecided(table: Table, journeys: Journeys, notes: Notes) -> None:
    for code, reason in enumerate(journeys.reasons.names):
        if reason == AT_ODDS:  # which has a note of its own
            continue
        rows = journeys.reasons.codes == code
        has_no_place = journeys.got_past == NOT_KNOWN
        said = {STILL_OPEN: "no decision yet", NO_STAGE: "no stage"}.get(reason, f'"{reason}"')
        left = f"had {said}, and were left out"
        note_rows(notes, table, rows & ~has_no_place, f"{left} from the first unfinished stage on")
        note_rows(notes, table, rows & has_no_place, f"{left} of every stage")
