"""Reads the files of a request into one log."""

from dataclasses import replace
from typing import Any, NamedTuple

from evenhand_pipeline.kinds.queries import trec
from evenhand_pipeline.kinds.queries.columns import HEADER_NAMES, find_columns
from evenhand_pipeline.kinds.queries.grades import read_qrels
from evenhand_pipeline.kinds.queries.log import Log
from evenhand_pipeline.kinds.queries.people import People
from evenhand_pipeline.kinds.queries.remarks_on_pools import remark_on_pools
from evenhand_pipeline.kinds.queries.request import QueriesRequest
from evenhand_pipeline.kinds.queries.table_log import TableLog
from evenhand_pipeline.kinds.queries.trec_log import RunFile, log_of_runs
from evenhand_pipeline.reading.files import Stream
from evenhand_pipeline.reading.sources import stream_of
from evenhand_pipeline.reading.spool import batches_for_a_spool, spooled
from evenhand_warehouse.errors import EvenhandError, find, listing
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.manifest import Input


class _Results(NamedTuple):
    """What `results` gave, and any table of candidates, which is not yet joined to it."""

    log: Log
    name: str
    inputs: list[Input]
    people: People | None


def read_inputs(request: QueriesRequest) -> tuple[Log, list[Input]]:
    """Returns the log, and what a run records of the files."""
    log, name, inputs, people = _read_results(request)
    if people:
        log = people.describe(log, file=name)
        inputs.append(people.input)
    if request.qrels is not None:
        relevance, qrels = read_qrels(log, request)
        log = replace(log, relevance=relevance)
        inputs.append(qrels)
    remark_on_pools(log, whole_pools=request.whole_pools)
    return log, inputs


def _read_results(request: QueriesRequest) -> _Results:
    runs = []
    for label, source in request.results:
        stream = stream_of(source, "results")
        layout = trec.layout_of(stream)
        if stream and layout is trec.RUN:
            runs.append((label, stream))
        elif stream and layout is trec.QRELS and not (request.rank or request.score):
            raise EvenhandError(
                f"{stream.name} has no header, and looks like qrels. Give those to {option('qrels')}, and"
                f" give {option('results')} a TREC run or a table with a header."
            )
        elif len(request.results) == 1:
            return _read_table(stream or source, request)
        else:
            raise EvenhandError(
                f"{option('results')} takes several files only if each is a TREC run. Join them into one"
                " table, with a column of ranks or scores for each model."
            )
    return _read_runs(runs, request)


def _read_table(source: Any, request: QueriesRequest) -> _Results:
    with spooled(batches_for_a_spool(source, "results", HEADER_NAMES)) as spool:
        head = spool.head
        if not spool.rows:
            raise EvenhandError(f"{head.name} has no rows. Give a row for each candidate of each query.")
        people = None
        if request.subjects is not None:
            people = People.read(request.subjects, request.id, in_log=head.names)
        columns = find_columns(head, request, subjects_id=people.id_name if people else None)
        if columns.id is None and (people or request.qrels is not None):
            raise EvenhandError(
                f"{head.name} has no column called id, by which to find its candidates in"
                f" {option('subjects' if people else 'qrels')}. Name one with {option('id')}, from:"
                f" {listing(head.names)}."
            )
        if people:
            people.check_join(columns, was_chosen=request.id is not None)
        return _Results(TableLog(spool, columns).read(), head.name, [spool.as_input("results")], people)


def _read_runs(runs: list[tuple[str | None, Stream]], request: QueriesRequest) -> _Results:
    name = listing([stream.name for _, stream in runs], 3)
    people = None
    if request.subjects is not None:
        people = People.read(request.subjects, request.id, in_log=())
    names_of_ids = ["id", people.id_name] if people else ["id"]
    chosen = {
        "rank": request.rank,
        "score": request.score,
        "query": request.query,
        "relevance": request.relevance,
        "id": request.id and not find(request.id, names_of_ids),
    }
    for role, given in chosen.items():
        if given:
            raise EvenhandError(
                f"{name}: a TREC run has no columns to choose. Its scores order it, its tag names the model,"
                f" and relevance comes from {option('qrels')}. Leave out {option(role)}."
            )

    files = []
    inputs = []
    for label, stream in runs:
        with spooled(trec.trec_batches(stream, trec.RUN)) as spool:
            files.append(RunFile.read(spool, label))
            inputs.append(spool.as_input("results"))
    return _Results(log_of_runs(files), name, inputs, people)
