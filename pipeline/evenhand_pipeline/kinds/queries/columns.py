"""Finds the columns of a log, by the user's choice or by their usual names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from evenhand_pipeline.kinds.queries.request import QueriesRequest
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError, find, listing
from evenhand_warehouse.messages import Notes, option


def _id_names(*nouns: str) -> tuple[str, ...]:
    return tuple(f"{noun}{ending}" for noun in nouns for ending in ("_id", "id", " id", "-id"))


# In the order of preference. A query's id comes before its words, which two searches may share.
QUERIES = (
    *_id_names("query", "q", "search", "srch"),
    "query",
    "search",
    *_id_names("topic", "list", "request", "job", "requisition"),
    "topic",
)
# A user comes last, since that is as often the one who searched.
IDS = (
    "id",
    *_id_names("candidate", "applicant", "person", "doc", "document", "corpus", "item", "product", "seller"),
    *("docno", "candidate", "applicant", "person", "doc", "document"),
    *_id_names("user"),
    "user",
)
RANKS = ("rank", "position")
SCORES = ("score",)
GRADES = ("relevance", "rel", "grade", "label")
HEADER_NAMES = (*QUERIES, *IDS)
LIKE_AN_ID = re.compile(r"(?i:(^|[_ -])(id|uuid|name|email)$)|[a-z]I[dD]$")


@dataclass(frozen=True, kw_only=True)
class LogColumns:
    """The columns of a log that are not attributes. `left_out` has a score that only repeats the rank."""

    query: Column
    id: Column | None
    ranks: list[Column]
    scores: list[Column]
    relevance: Column | None
    left_out: list[Column]

    @property
    def indices(self) -> set[int]:
        columns = [self.query, self.id, self.relevance, *self.ranks, *self.scores, *self.left_out]
        return {column.index for column in columns if column}


def find_columns(table: Table, request: QueriesRequest, *, subjects_id: str | None) -> LogColumns:
    """Returns a log's columns. `subjects_id` is the name of the ids in any table of candidates."""
    ranks = [table.column(name, "rank") for name in request.rank]
    scores = [table.column(name, "score") for name in request.score]
    query = _query_column(table, request.query)
    left_out: list[Column] = []
    if not ranks and not scores:
        ranks, scores, left_out = _usual_model(table)
    relevance = None
    if request.relevance is not None:
        relevance = table.column(request.relevance, "relevance")
    ids = _id_column(table, request.id, subjects_id=subjects_id, query=query)

    # Relevance may serve as a score too: that is the ideal ranker.
    others = [("query", query), ("id", ids), *(("rank", column) for column in ranks)]
    _require_distinct([*others, *(("score", column) for column in scores)])
    _require_distinct([*others, ("relevance", relevance)])
    return LogColumns(query=query, id=ids, ranks=ranks, scores=scores, relevance=relevance, left_out=left_out)


def usual_column(table: Table, usual_names: Sequence[str], role: str, notes: Notes) -> Column | None:
    """Returns the column with the first of these names, and notes the choice if the table has several."""
    column = table.usual_column(usual_names)
    rivals = [name for name in table.names if name.casefold() in usual_names]
    if column and len(set(rivals)) > 1:
        rivals.remove(column.name)
        notes.add(
            f"{column.where} was taken for the {role}, and not {listing(rivals)}.",
            advice=f"Choose another with {option(role)}.",
        )
    return column


def _query_column(table: Table, chosen: str | None) -> Column:
    if chosen is not None:
        return table.column(chosen, "query")
    if column := usual_column(table, QUERIES, "query", table.notes):
        return column
    raise EvenhandError(
        f"{table.name} has no column called query, and is not a TREC run. Name the column that tells one list"
        f" from another with {option('query')}, from: {listing(table.names)}."
    )


def _id_column(table: Table, chosen: str | None, *, subjects_id: str | None, query: Column) -> Column | None:
    # The ids of two files may have different names, so the chosen one may be that of the other file.
    if chosen is not None and (find(chosen, table.names) or not find(chosen, [subjects_id or ""])):
        return table.column(chosen, "id")
    # Any other column of numbers could match the candidates' ids by accident.
    if subjects_id and subjects_id.casefold() != query.name.casefold() and find(subjects_id, table.names):
        return table.column(subjects_id, "id")
    usual_names = [name for name in IDS if name != query.name.casefold()]
    return usual_column(table, usual_names, "id", table.notes)


def _usual_model(table: Table) -> tuple[list[Column], list[Column], list[Column]]:
    """Returns the ranks, the scores and what is left out, where the user has named none."""
    score = table.usual_column(SCORES)
    rank_names = [name for name in table.names if name.casefold() in RANKS]
    if len(rank_names) > 1 or not (rank_names or score):
        raise EvenhandError(
            f"{table.name}: it is not clear which column orders the candidates. Name each model's with"
            f" {option('rank')} or {option('score')}, from: {listing(table.names)}."
        )
    scores = [score] if score else []
    if not rank_names:
        return [], scores, []
    if score:
        table.notes.add(
            f"{table.name}: the order is that of {rank_names[0]}, and {score.name} was left out.",
            advice=f"To audit the order of the scores, give {option('score', score.name)}.",
        )
    return [table.column(rank_names[0], "rank")], [], scores


def _require_distinct(columns: Sequence[tuple[str, Column | None]]) -> None:
    roles: dict[int, str] = {}
    for role, column in columns:
        if column is None:
            continue
        if column.index not in roles:
            roles[column.index] = role
        elif roles[column.index] == role:
            raise EvenhandError(f"{column.where} is given to {option(role)} twice. Name each model once.")
        else:
            raise EvenhandError(
                f"{column.where} cannot be both the {roles[column.index]} and the {role}. Give another column"
                f" to {option(roles[column.index])} or {option(role)}."
            )
