"""Tells which kind of graph a user gave, and reads it."""

import os
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import pyarrow as pa

from evenhand_pipeline import progress
from evenhand_pipeline.reading import files
from evenhand_pipeline.reading.formats import format_of
from evenhand_pipeline.reading.graphs import edge_list, markup, matrix_market, objects, pajek
from evenhand_pipeline.reading.graphs.ends import SOURCES
from evenhand_pipeline.reading.graphs.tables import GraphTables
from evenhand_pipeline.reading.sources import read_table
from evenhand_pipeline.reading.text import Text
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Notes

OPENING_BYTES = 100_000  # enough to tell a format by
READERS_BY_SUFFIX: dict[str, Callable[[files.File], GraphTables]] = {
    ".graphml": markup.read_graphml,
    ".gexf": markup.read_gexf,
    ".gml": markup.read_gml,
    ".mtx": matrix_market.read_matrix_market,
}


def read_graph(source: Any, node_ids: pa.Array, role: str = "edges") -> GraphTables:
    """Reads whatever a user gave as the edges: a graph's file, one of Python's objects, or a table.

    Args:
        source: A path or an object.
        node_ids: The ids in the node table, which a matrix's rows follow. Empty if there is no such table.
        role: The option that gave it.
    """
    if isinstance(source, str | os.PathLike):
        progress.report(f"Reading {files.name_of(source)}")
        source = files.load(source, role)  # once, since it may be a pipe
        graph = read_graph_file(source)
    else:
        graph = objects.read_object(source, node_ids, role)
    if graph is None:
        return GraphTables(read_table(source, role, SOURCES))
    return graph


def read_graph_file(file: files.File) -> GraphTables | None:
    """Returns the graph in a file of one of the graph formats, or None for any other file."""
    if file.suffix in READERS_BY_SUFFIX:
        return READERS_BY_SUFFIX[file.suffix](file)
    opening = _opening(file.as_stream())
    if matrix_market.BANNER.match(opening):
        return matrix_market.read_matrix_market(file)
    text = opening.decode()
    if pajek.OPENING.match(text):
        return pajek.read_pajek(file)
    if delimiter := edge_list.delimiter_in(text):
        return edge_list.read_edge_list(file, delimiter)
    return None


def _opening(stream: files.Stream) -> bytes:
    """Returns the first lines of a text file in UTF-8, and nothing of any other file."""
    if format_of(stream) == "delimited":
        for block in Text(stream.name, stream.open, Notes()).blocks(OPENING_BYTES):
            return block.content
    return b""


@lru_cache(maxsize=8)
def graph_in_file(upload: files.Alias, role: str) -> GraphTables | None:
    """Returns the graph in an upload of one of the graph formats. An upload never changes, so it is kept."""
    if _opens_like_a_table(files.stream(upload, role)):
        return None
    return read_graph_file(files.load(upload, role))


def _opens_like_a_table(stream: files.Stream) -> bool:
    """Says whether a file's start shows it to be in no graph format, which spares loading a large one."""
    if stream.suffix in READERS_BY_SUFFIX:
        return False
    with stream.open() as opened:
        opening = opened.read(OPENING_BYTES)
    try:
        return read_graph_file(files.File(stream.name, stream.suffix, opening, "")) is None
    except EvenhandError:  # a graph's file that is cut short
        return False
