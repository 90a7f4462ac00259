"""Reads how relevant the candidates are, from a column of the log or from qrels.

As in trec_eval, whoever was not judged for a query is not relevant to it, a query with no judgement at all is
left out of the measures of relevance, and an ideal list holds even those whom no model returned.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from evenhand_pipeline.kinds.queries import trec
from evenhand_pipeline.kinds.queries.columns import GRADES, HEADER_NAMES, IDS, QUERIES, SCORES
from evenhand_pipeline.kinds.queries.log import Log, Relevance
from evenhand_pipeline.kinds.queries.pools import PERSON_BITS, Numbers, pair_keys
from evenhand_pipeline.kinds.queries.request import QueriesRequest
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.numbering import numbered
from evenhand_pipeline.reading.sources import stream_of
from evenhand_pipeline.reading.spool import Spool, batches_for_a_spool, spooled
from evenhand_pipeline.reading.subjects import examples
from evenhand_pipeline.reading.table import Column, Place, Table
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.store.manifest import Input
from evenhand_warehouse.wording import counted, exact


def relevance_in_log(log: Log, grades: Floats, *, file: str, place: Place) -> Relevance:
    """Checks a log's own column of relevance, in which NaN is a blank."""
    is_negative = grades < 0
    if is_negative.any():
        row = int(is_negative.argmax())
        grade = exact(float(grades[row]))
        raise EvenhandError(
            f"{file}, {place(row)}: the relevance {grade} is negative. Give grades from 0 up, where 0 is not"
            f" relevant. If it stands for no judgement, give {option('missing', grade)}."
        )
    is_judged = np.logical_or.reduceat(~np.isnan(grades), log.pools.starts[:-1])
    of_row = _with_unjudged_settled(log, grades, is_judged=is_judged, file=file)
    return Relevance(of_row=of_row, unreturned_pool=np.empty(0, np.int32), unreturned_grade=np.empty(0))


def read_qrels(log: Log, request: QueriesRequest) -> tuple[Relevance, Input]:
    with spooled(_batches(request.qrels)) as spool:
        relevance = _relevance_from(spool, log, request)
    log.notes.extend(spool.head.notes)
    return relevance, spool.as_input("qrels")


def _batches(source: Any) -> Iterable[Table]:
    stream = stream_of(source, "qrels")
    layout = trec.layout_of(stream)
    if stream is None or layout is None:
        return batches_for_a_spool(stream or source, "qrels", HEADER_NAMES)
    if layout is trec.RUN:
        raise EvenhandError(
            f"{stream.name} is a TREC run, and not judgements. Give it to {option('results')}, and give"
            f" {option('qrels')} lines of: {', '.join(trec.QRELS.names)}."
        )
    return trec.trec_batches(stream, layout)


def _relevance_from(spool: Spool, log: Log, request: QueriesRequest) -> Relevance:
    head = spool.head
    query_column = _column(head, "query", [request.query, *QUERIES])
    id_column = _column(head, "id", [request.id, *IDS])
    grade_column = _column(head, "relevance", [*GRADES, *SCORES])
    if not spool.rows:
        raise EvenhandError(f"{head.name} has no rows. Give at least one judgement.")
    pool, queries = _numbered_after(log.queries, spool.whole(query_column), "query")
    person, _ = _numbered_after(log.ids.values, spool.whole(id_column), "id")
    grades = casts.as_numbers(spool.whole(grade_column), "relevance", "Fix it, or remove the row.")
    grades = _without_negatives(grades, head, log)
    keys, grades = _each_pair_once(pair_keys(pool, person), grades, head)

    judged_pool = (keys >> PERSON_BITS).astype(np.int32)
    is_of_the_log = judged_pool < len(log.pools)
    of_row, was_returned = _matched(log, keys, grades)
    if not was_returned.any():
        raise EvenhandError(
            f"{head.name} judges none of the candidates that were returned for its queries. Queries and ids"
            " must be spelled alike in both files; check that they are of the same collection."
        )
    if len(queries) > len(log.pools):
        others = queries[len(log.pools) :]
        log.notes.add(
            f"{head.name} judges {counted(len(others), 'query', 'queries')} with no results, left out of"
            f" every measure: {examples(others)}."
        )
    is_missed = is_of_the_log & ~was_returned & (grades > 0)
    if is_missed.any():
        log.notes.add(
            f"{head.name} has {counted(int(is_missed.sum()), 'relevant candidate')} whom no model"
            " returned for the query. NDCG's ideal list counts them, as trec_eval's does. They are in no"
            " pool, so no group's figures show that they were left out."
        )
    is_judged = np.bincount(judged_pool[is_of_the_log], minlength=len(log.pools)) > 0
    return Relevance(
        of_row=_with_unjudged_settled(log, of_row, is_judged=is_judged, file=head.name),
        unreturned_pool=judged_pool[is_missed],
        unreturned_grade=grades[is_missed],
    )


def _column(table: Table, role: str, names: Iterable[str | None]) -> Column:
    if column := table.usual_column(name for name in names if name):
        return column
    raise EvenhandError(
        f"{table.name} has no column called {role}, but only {listing(table.names)}. Give {option('qrels')}"
        f" the columns query, id and relevance, or TREC's lines of: {', '.join(trec.QRELS.names)}."
    )


def _numbered_after(known: pa.Array, column: Column, role: str) -> tuple[Numbers, pa.Array]:
    """Numbers a column's names so that the log's keep their numbers. Refuses if it has none of those."""
    names = casts.as_ids(column, role)
    numbers, all_names = numbered([known, names])
    numbers = numbers[len(known) :]
    if numbers.min() >= len(known):
        raise EvenhandError(
            f"{column.where}: none of its values {examples(pc.unique(names))} is in the results"
            f" {examples(known)}. They must be spelled alike in both."
        )
    return numbers, all_names


def _without_negatives(grades: Floats, table: Table, log: Log) -> Floats:
    is_negative = grades < 0
    if is_negative.any():
        log.notes.add(
            f"{table.name}: a negative grade was read as 0, not relevant, in"
            f" {counted(int(is_negative.sum()), 'row')}, first on"
            f" {table.place(int(is_negative.argmax()))}."
        )
    return np.maximum(grades, 0)


def _each_pair_once(
    keys: NDArray[np.int64], grades: Floats, table: Table
) -> tuple[NDArray[np.int64], Floats]:
    """Returns the distinct keys in rising order, and their grades. Two judgements of a pair must agree."""
    order = np.argsort(keys, kind="stable")
    keys, grades = keys[order], grades[order]
    is_repeat = np.diff(keys, prepend=-1) == 0
    disagrees = is_repeat & (grades != np.roll(grades, 1))
    if disagrees.any():
        again = int(disagrees.argmax())
        raise table.fault(
            int(order[again]),
            f"this candidate has another grade for the same query on {table.place(int(order[again - 1]))}."
            " Keep one.",
        )
    return keys[~is_repeat], grades[~is_repeat]


def _matched(log: Log, keys: NDArray[np.int64], grades: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """Returns each row's grade or NaN, and whether each judgement is of some row."""
    of_row = np.empty(len(log.ids))
    was_returned = np.zeros(len(keys), bool)
    for block in log.pools.blocks():
        wanted = pair_keys(log.pools.of_row[block.rows], log.ids.index[block.rows])
        nearest = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        is_found = keys[nearest] == wanted
        of_row[block.rows] = np.where(is_found, grades[nearest], np.nan)
        was_returned[nearest[is_found]] = True
    return of_row, was_returned


def _with_unjudged_settled(log: Log, grades: Floats, *, is_judged: NDArray[np.bool_], file: str) -> Floats:
    """Gives 0 to whoever has no grade in a query that was judged. `is_judged` says which those are."""
    if not is_judged.all():
        unjudged = log.queries.filter(~is_judged)
        log.notes.add(
            f"{file} judges nobody for {len(unjudged):,} of {counted(len(log.pools), 'query', 'queries')}."
            f" The measures of relevance leave those out, and the others count them: {examples(unjudged)}."
        )
    is_taken_for_zero = np.isnan(grades) & is_judged[log.pools.of_row]
    if is_taken_for_zero.any():
        log.notes.add(
            f"{file} has no relevance for {counted(int(is_taken_for_zero.sum()), 'candidate')} of the"
            " queries that were judged. They count as not relevant, so a group that was judged less often"
            " will seem less relevant than it is."
        )
        grades = np.where(is_taken_for_zero, 0.0, grades)
    if np.nanmax(grades) == 0:
        log.notes.add(f"{file}: no candidate is relevant, so the measures of relevance say nothing.")
    return grades
