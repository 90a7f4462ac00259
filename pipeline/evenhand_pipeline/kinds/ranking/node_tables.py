"""The tables that have a row for each node: that of attributes, and those of ready scores."""

import re
import sys
from pathlib import PurePath
from typing import Any

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from evenhand_pipeline.kinds.ranking.request import RankRequest
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.bare_tables import starts_with_a_person
from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.sources import read_table
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Floats

IDS = ("id", "node", "node_id", "nodeid", "node id", "vertex", "user_id", "userid", "user")
RANKS = ("rank", "position")


def read_node_table(source: Any, role: str) -> Table:
    """Reads the table of nodes or one of scores, and refuses it if it lacks rows or a header."""
    table = read_table(source, role, IDS)
    if not len(table):
        raise EvenhandError(f"{table.name} has no rows. Give it one for each node, below a header.")
    names_are_numbers = len(table.names) > 1 and all(re.match(NUMBER, name) for name in table.names[1:])
    if table.untyped and names_are_numbers and not table.usual_column(IDS):
        raise table.fault(-1, "this looks like data. Add a header above it, such as id,score.")
    if role == "nodes" and not table.usual_column(IDS) and starts_with_a_person(table):
        table.notes.add(f"{table.name} has no header, so its first row was read as a node.")
        return table.headless()
    return table


def first_column_as_id(table: Table, notes: Notes) -> Column:
    """Returns the first column, if it can be the id. Row numbers could match the edges' ids by accident."""
    key = table.columns[0]
    if pc.count_distinct(key.values).as_py() < len(table):
        raise EvenhandError(
            f"{table.name}: no column is called id. Name the one that holds the nodes' ids with"
            f" {option('id')}, from: {listing(table.names)}."
        )
    notes.add(
        f'{table.name}: "{key.name}" was taken for the id.', advice=f"Choose another with {option('id')}."
    )
    return key


def with_shared_index_as_id(request: RankRequest, notes: Notes) -> RankRequest:
    """Returns the request with the index of its pandas frames named id, if nodes and scores share one.

    In one table alone, unnamed numbers may only count the rows. Shared, they say which row is which. A
    table of edges may still name nodes by something else, so with one the user must say what the id is.
    """
    edges_name_nodes = request.edges is not None and not sparse.issparse(request.edges)
    if edges_name_nodes or request.id or not request.scores:
        return request
    scores = [source for _, source in request.scores]
    frames = [request.nodes, *scores]
    if not all(_has_only_unnamed_numbers(frame) for frame in frames):
        return request
    if all(_is_in_row_order(frame) for frame in frames):
        return request
    if not all(_describes_the_same_nodes(frame, request.nodes) for frame in scores):
        return request
    notes.add("The nodes and their scores were matched by the index that their frames share.")
    named_scores = tuple((name, frame.rename_axis("id")) for name, frame in request.scores)
    return request.but(nodes=request.nodes.rename_axis("id"), scores=named_scores)


def _has_only_unnamed_numbers(source: Any) -> bool:
    """Returns whether it is a frame or a series with nothing for an id but an unnamed index of numbers."""
    pandas = sys.modules.get("pandas")
    if pandas is None or not isinstance(source, pandas.DataFrame | pandas.Series):
        return False
    if any(str(name).casefold() in IDS for name in _columns_of(source)):
        return False
    index = source.index
    return bool(index.names == [None] and index.dtype.kind in "iu" and index.is_unique)


def _is_in_row_order(frame: Any) -> bool:
    """Returns whether it is a frame whose index is 0, 1, 2 and so on, which the reader takes for none."""
    return bool(frame.ndim == 2 and np.array_equal(frame.index, np.arange(len(frame))))


def _describes_the_same_nodes(scores: Any, nodes: Any) -> bool:
    """Returns whether both have the same index, in any order, and agree by it in the columns of both."""
    if not scores.index.sort_values().equals(nodes.index.sort_values()):
        return False
    shared = [name for name in _columns_of(scores) if name in _columns_of(nodes)]
    return all(scores[name].reindex(nodes.index).equals(nodes[name]) for name in shared)


def _columns_of(frame: Any) -> list[Any]:
    return list(getattr(frame, "columns", ()))


def name_of_file(table: Table) -> str | None:
    """Returns the name of a table's file without its folder and endings, or None if it had no file."""
    if not PurePath(table.name).suffix:
        return None
    return PurePath(re.sub(r"\.(gz|bz2|xz|zip)$", "", table.name)).stem


def score_columns(table: Table, key: Column | None, request: RankRequest) -> list[Column]:
    """Returns the columns that the request names as scores, or else all but the id, which is `key`."""
    if request.score:
        return [table.column(name, "score") for name in dict.fromkeys(request.score)]
    columns = [column for column in table.columns if column.name]
    if key:
        columns = [column for column in columns if column.index != key.index]
    if not columns:
        raise EvenhandError(f"{table.name} has ids and no scores. Add a column for each model.")
    ranks = [column.name for column in columns if column.name.casefold() in RANKS]
    meant_as_ranks = request.ascending and len(columns) == 1
    if ranks and not meant_as_ranks:
        raise EvenhandError(
            f'{table.name}: "{ranks[0]}" looks like ranks, in which lower is better. Name the score columns'
            f" with {option('score')}, or use it alone with {option('score', ranks[0])} and"
            f" {option('ascending')}."
        )
    return columns


def as_scores(column: Column) -> Floats:
    """Returns a column's numbers, with NaN for a node that has no score."""
    remedy = (
        "Fix it, or leave it empty for an unranked node. If the column is no score, name those that are with"
        f" {option('score')}."
    )
    role = "score" if column.name == "score" else f"{column.name} score"
    scores = casts.as_numbers(column, role, remedy, allow_blank=True)
    if np.isnan(scores).all():
        raise EvenhandError(
            f"{column.where} is empty. Remove it, or name the score columns with {option('score')}."
        )
    return scores
