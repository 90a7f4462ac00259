"""Finds the sources, targets, weights and directions in a table of edges, with or without a header."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.kinds.ranking.request import RankRequest
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.graphs.ends import (
    SOURCES,
    TARGETS,
    refuse_stray_header,
    starts_with_an_edge,
    with_first_line,
)
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Flags, Floats

WEIGHTS = ("weight", "weights")
DIRECTIONS = {"directed", "undirected"}  # the values of Gephi's column Type


@dataclass(frozen=True)
class Edges:
    """A table of edges, with the columns that were found in it.

    Attributes:
        table: The table. If it had no header, its first line is now a row.
        sources: The id at which each edge starts.
        targets: The id at which each edge ends.
        weights: None if every edge counts 1.
        both_ways: Which edges the table calls undirected. None if it has no column for that.
    """

    table: Table
    sources: pa.Array
    targets: pa.Array
    weights: Floats | None
    both_ways: Flags | None


def read_edges(table: Table, request: RankRequest, known_ids: pa.Array, notes: Notes) -> Edges:
    """Finds a table's columns by the request's names for them, by their usual names, or by their order.

    Args:
        table: A row for each edge.
        request: It may name the source, target and weight.
        known_ids: The nodes that are known already, which help to tell a header from an edge.
        notes: Gains a note for each guess.
    """
    if len(table.names) < 2:
        raise EvenhandError(
            f"{table.name} has one column, and an edge needs a source and a target. Separate them with a"
            " comma or a tab."
        )
    source = _find_column(table, request.source, role="source", usual_names=SOURCES)
    target = _find_column(table, request.target, role="target", usual_names=TARGETS)
    weight = _find_column(table, request.weight, role="weight", usual_names=WEIGHTS)
    if source is None and target is None:
        may_be_bare = weight is None and table.untyped
        headless = may_be_bare and (request.no_header or starts_with_an_edge(table, known_ids))
        if headless:
            if not request.no_header:  # or else the reader has done it
                table = with_first_line(table, notes)
            weight = _weights_without_header(table, notes)
        source, target = _ends_by_order(table, weight, notes, headless=headless)
    if source is None:
        raise _lacks_an_end(table, "source")
    if target is None or target.index == source.index:
        raise _lacks_an_end(table, "target")
    if not len(table):
        raise EvenhandError(f"{table.name} has a header and no edges. Give it at least one.")

    direction = _direction_column(table, notes)
    if weight is None:
        _note_unused_columns(table, [source, target, direction], notes)
    source_ids = casts.as_ids(source, "source")
    target_ids = casts.as_ids(target, "target")
    refuse_stray_header(table, source, target)
    weights = casts.as_weights(weight) if weight else None
    both_ways = _undirected_rows(direction) if direction else None
    return Edges(table=table, sources=source_ids, targets=target_ids, weights=weights, both_ways=both_ways)


def _find_column(
    table: Table, chosen: str | None, *, role: str, usual_names: tuple[str, ...]
) -> Column | None:
    if chosen:
        return table.column(chosen, role)
    return table.usual_column(usual_names)


def _lacks_an_end(table: Table, end: str) -> EvenhandError:
    names = [name for name in table.names if name]
    return EvenhandError(
        f"{table.name}: it has no {end} column of its own. Name the two ends with {option('source')} and"
        f" {option('target')}, from: {listing(names)}."
    )


def _weights_without_header(table: Table, notes: Notes) -> Column | None:
    if len(table.names) == 3:
        notes.add(f"{table.name} has no header, so column 3 is taken for the weight.")
        return table.columns[2]
    notes.add(f"{table.name} has no header.")
    return None


def _ends_by_order(
    table: Table, weight: Column | None, notes: Notes, *, headless: bool
) -> tuple[Column | None, Column | None]:
    """Returns the first two columns but for the weight, unless a header names others that could be ends."""
    candidates = _named_columns(table, but=[weight])
    if len(candidates) < 2 or (len(candidates) > 2 and not headless):
        return None, None
    source, target = candidates[:2]
    notes.add(f'{table.name}: edges were taken to run from "{source.name}" to "{target.name}".')
    return source, target


def _named_columns(table: Table, *, but: list[Column | None]) -> list[Column]:
    taken = {column.index for column in but if column}
    return [column for column in table.columns if column.name and column.index not in taken]


def _note_unused_columns(table: Table, used: list[Column | None], notes: Notes) -> None:
    unused = [column.name for column in _named_columns(table, but=used)]
    if unused:
        notes.add(
            f"{table.name}: every edge has weight 1.",
            advice=f"To weigh them by a column ({listing(unused, 5)}), name it with {option('weight')}.",
        )


def _direction_column(table: Table, notes: Notes) -> Column | None:
    """Returns Gephi's column Type, if it says Directed or Undirected wherever it is filled in."""
    column = table.usual_column(["type"])
    if column is None or not pa.types.is_string(column.values.type):
        return None
    values = set(_normalised(column.values.unique()).to_pylist()) - {None, ""}
    if values and values <= DIRECTIONS:
        return column
    if "undirected" in values:
        notes.add(f"{column.where} holds other values than Directed and Undirected, so it sets no direction.")
    return None


def _undirected_rows(direction: Column) -> Flags:
    is_undirected = pc.equal(_normalised(direction.values), "undirected").fill_null(False)
    flags: Flags = is_undirected.to_numpy(zero_copy_only=False)
    return flags


def _normalised(words: pa.Array) -> pa.Array:
    return pc.utf8_lower(pc.utf8_trim_whitespace(words))
