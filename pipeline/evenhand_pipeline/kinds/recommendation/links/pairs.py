"""Finds the two people of each link in a table, with or without a header."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.kinds.recommendation.columns import USUAL_NAMES, column_if_here
from evenhand_pipeline.kinds.recommendation.judgements import checked_grades, stated_judgements
from evenhand_pipeline.kinds.recommendation.request import RecommendRequest
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.graphs.ends import (
    SOURCES,
    TARGETS,
    refuse_stray_header,
    starts_with_an_edge,
    with_first_line,
)
from evenhand_pipeline.reading.missing import is_missing
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.wording import counted

PEOPLE = ("person", "person_id", *USUAL_NAMES["id"])
ID_NAMES = ("id", "node", "node_id", "nodeid", "node id", "vertex", *PEOPLE)
# The usual names of the two ends. They go in pairs, since "user" is one end only beside "friend".
USUAL_ENDS = (
    (SOURCES, TARGETS),
    (("user1", "user_1", "user_a"), ("user2", "user_2", "user_b")),
    (("person1", "person_1", "person_a"), ("person2", "person_2", "person_b")),
    (("id1", "id_1"), ("id2", "id_2")),
    ((*PEOPLE, "id"), ("friend", "friend_id", "friendid", "contact", "contact_id", "follows")),
)
SUGGESTED = ("suggestion", "suggested", "suggested_id", "candidate", "candidate_id", *USUAL_NAMES["item"])
STRENGTHS = ("weight", "sign", "rating")  # in a signed network, a row under 0 is of two enemies


@dataclass(frozen=True)
class Pairs:
    """The rows of a table that are links, and the ids at their two ends."""

    table: Table
    sources: pa.Array
    targets: pa.Array


def usual_ends(table: Table) -> tuple[Column, Column] | None:
    """Returns the two columns whose names say that they are the ends of links, if there are such."""
    for source_names, target_names in USUAL_ENDS:
        source = table.usual_column(source_names)
        target = table.usual_column(target_names)
        if source and target:
            return source, target
    return None


def people_in_lists(table: Table, request: RecommendRequest) -> tuple[pa.Array, pa.Array]:
    """Returns, for each row of another system's suggestions, who was served and who was suggested."""
    served = table.usual_column(name for name in (request.source, request.id, *PEOPLE, "id") if name)
    suggested = table.usual_column(name for name in (request.target, *SUGGESTED) if name)
    ends = (served, suggested) if served and suggested else usual_ends(table)
    if ends is None:
        raise EvenhandError(
            f"{table.name} needs a column called person and one called suggestion. Rename two of:"
            f" {listing(table.names)}."
        )
    return casts.as_ids(ends[0], "person"), casts.as_ids(ends[1], "suggestion")


def read_pairs(table: Table, request: RecommendRequest, known_ids: pa.Array, notes: Notes) -> Pairs:
    """Finds the ends by the request's names for them, by their usual names, or by their order.

    Args:
        table: A row for each link.
        request: It may name the source, the target and the time.
        known_ids: The people who are known already, who help to tell a header from a link.
        notes: Gains a note for each guess.
    """
    if len(table.names) < 2:
        raise EvenhandError(
            f"{table.name} has one column, and a link needs two people. Separate them with a comma or a tab."
        )
    ends = _named_ends(table, request) or usual_ends(table)
    if ends is None:
        table, ends = _ends_by_order(table, request, known_ids, notes)
    if not len(table):
        raise EvenhandError(f"{table.name} has a header and no links. Give it at least one.")
    refuse_stray_header(table, *ends)

    taken = {column.index for column in (*ends, column_if_here(table, "time", request)) if column}
    spare = [column for column in table.columns if column.name and column.index not in taken]
    table = _only_links(table, spare, notes)
    source, target = (table.columns[end.index] for end in ends)
    return Pairs(table, _people_in(source, known_ids), _people_in(target, known_ids))


def _people_in(end: Column, known_ids: pa.Array) -> pa.Array:
    """A word such as NULL would become one person, and a common friend of everyone who has it."""
    ids = casts.as_ids(end, "person")
    distinct = ids.unique()
    for word in distinct.filter(is_missing(distinct, may_be_codes=False)).to_pylist():
        if pc.index(known_ids, word).as_py() < 0:
            raise end.table.fault(
                pc.index(ids, word).as_py(),
                f'"{word}" seems to stand for nobody. Remove such rows, or if it is an id, list it in'
                f" {option('users')}.",
            )
    return ids


def _named_ends(table: Table, request: RecommendRequest) -> tuple[Column, Column] | None:
    """The names are those of the links. A second file may have the usual ones instead."""
    if request.source is None and request.target is None:
        return None
    has_a_chosen_name = table.usual_column(name for name in (request.source, request.target) if name)
    if not has_a_chosen_name and request.test is not None and usual_ends(table):
        return None
    source = table.column(request.source, "source") if request.source else table.usual_column(SOURCES)
    target = table.column(request.target, "target") if request.target else table.usual_column(TARGETS)
    if source is None or target is None or source.index == target.index:
        raise _no_ends(table)
    return source, target


def _ends_by_order(
    table: Table, request: RecommendRequest, known_ids: pa.Array, notes: Notes
) -> tuple[Table, tuple[Column, Column]]:
    """Returns the table, with its first line as a row if that is a link, and its first two columns."""
    has_no_header = table.untyped and (request.no_header or starts_with_an_edge(table, known_ids))
    if has_no_header:
        if not request.no_header:  # or else the reader has done it
            table = with_first_line(table, notes)
        notes.add(f"{table.name} has no header, so its first two columns were taken for the two people.")
        return table, (table.columns[0], table.columns[1])

    time = column_if_here(table, "time", request)
    columns = [
        column for column in table.columns if column.name and not (time and time.index == column.index)
    ]
    if len(columns) != 2:
        raise _no_ends(table)
    source, target = columns
    notes.add(f'{table.name}: "{source.name}" and "{target.name}" were taken for the two people.')
    return table, (source, target)


def _no_ends(table: Table) -> EvenhandError:
    return EvenhandError(
        f"{table.name}: say which two columns hold the people, with {option('source')} and"
        f" {option('target')}, from: {listing(name for name in table.names if name)}."
    )


def _only_links(table: Table, spare: list[Column], notes: Notes) -> Table:
    """Leaves out the rows that a label or a sign says are no links, and names the columns not read."""
    verdicts = stated_judgements(spare)
    if not verdicts:
        verdicts = [column for column in spare if column.name.casefold() in STRENGTHS][:1]
    if unread := [column.name for column in spare if column not in verdicts]:
        notes.add(
            f"{table.name}: a row counts as one link, whatever it has in {listing(unread, 5)}.",
            advice=f"If such a column holds times, name it with {option('time')}. If it says which rows are"
            " links, call it label.",
        )
    if not verdicts:
        return table

    [verdict] = verdicts
    grades = checked_grades(verdict)
    is_link = ~(grades <= 0)  # a blank stays one
    if not is_link.any():
        raise EvenhandError(
            f"{verdict.where}: every row has 0 or less, so none is a link. Rename the column."
        )
    if len(set(grades[grades > 0])) > 1:
        notes.add(f"{verdict.where}: all links count alike, whatever their {verdict.name}.")
    if is_link.all():
        return table
    notes.add(
        f"{verdict.where}: {counted(int((~is_link).sum()), 'row')} with 0 or less left out, as no link."
    )
    return table.keeping(pa.array(is_link.nonzero()[0]))
