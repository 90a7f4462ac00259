"""Graph files, networkx graphs and sparse matrices, turned into the tables that the reader checks."""

import io
import os
import sys
import warnings
from collections import Counter
from dataclasses import dataclass
from typing import Any
from xml.parsers import expat

import numpy as np
import pyarrow as pa
from scipy import sparse

from evenhand_pipeline import progress
from evenhand_pipeline.reading import files
from evenhand_pipeline.reading.sources import from_objects, typed_table
from evenhand_pipeline.reading.subjects import row_numbers
from evenhand_pipeline.reading.table import Table
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Notes

FORMATS = {".graphml": "GraphML", ".gml": "GML", ".gexf": "GEXF"}


@dataclass(frozen=True)
class GraphTables:
    nodes: Table  # its first column is the id
    edges: Table
    directed: bool


def read_graph(source: Any) -> GraphTables | None:
    """None when the source is not a graph file or a networkx graph."""
    if isinstance(source, str | os.PathLike):
        if not files.name_of(source).lower().removesuffix(".gz").endswith(tuple(FORMATS)):
            return None
        progress.report(f"Reading {files.name_of(source)}")
        file = files.load(source, "edges")
        return _tables(_parse(file), file.name, file.sha256)
    networkx = sys.modules.get("networkx")
    return _tables(source, "the graph", None) if networkx and isinstance(source, networkx.Graph) else None


def read_matrix(matrix: Any, ids: pa.Array) -> GraphTables:
    """Rows are sources. They follow `ids`, or are numbered from 0 when there are none."""
    size = matrix.shape[0]
    if matrix.shape != (size, size) or len(ids) not in (0, size):
        raise EvenhandError(
            f"edges: the matrix has shape {matrix.shape}. Give a square one, with a row for each row of"
            f" nodes."
        )
    ids = ids if len(ids) else row_numbers(size, start=0)
    entries = sparse.coo_array(matrix)
    columns = [ids.take(entries.row), ids.take(entries.col), pa.array(entries.data.astype(np.float64))]

    def place(row: int) -> str:
        return f"entry ({entries.row[row]}, {entries.col[row]})"

    edges = typed_table("the matrix", ["source", "target", "weight"], columns, place=place)
    return GraphTables(typed_table("the matrix", ["id"], [ids]), edges, directed=True)


def _parse(file: files.File) -> Any:
    import networkx as nx

    try:
        with warnings.catch_warnings(action="ignore"):
            if file.suffix == ".gml":
                return _named_by_label(nx.parse_gml(files.as_utf8(file, Notes()).decode(), label=None))
            _refuse_repeated_nodes(file)
            return (nx.read_gexf if file.suffix == ".gexf" else nx.read_graphml)(io.BytesIO(file.content))
    except EvenhandError:
        raise
    except Exception as error:  # networkx lets many kinds through
        raise EvenhandError(
            f"{file.name} cannot be read as {FORMATS[file.suffix]}: {error}. Fix that, or give an edge list."
        ) from error


def _named_by_label(graph: Any) -> Any:
    """GML's ids are only numbers, so labels name the nodes wherever each has its own."""
    import networkx as nx

    labels = dict(graph.nodes(data="label"))
    named = None not in labels.values() and len(set(labels.values())) == len(labels)
    return nx.relabel_nodes(graph, labels) if named else graph


def _refuse_repeated_nodes(file: files.File) -> None:
    # networkx would merge them in silence.
    parser, lines = expat.ParserCreate(), dict[str | None, int]()

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag.rpartition(":")[2] != "node":
            return
        node = attributes.get("id")
        if node in lines:
            raise EvenhandError(
                f'{file.name}, line {parser.CurrentLineNumber}: the id "{node}" is also on line'
                f" {lines[node]}. Keep one node for each id."
            )
        lines[node] = parser.CurrentLineNumber

    parser.StartElementHandler = start
    parser.Parse(file.content, True)


def _tables(graph: Any, name: str, sha256: str | None) -> GraphTables:
    ids = {node: str(node) for node in graph}
    if clashes := [text for text, count in Counter(ids.values()).items() if count > 1]:
        raise EvenhandError(f'{name}: two nodes are both written "{clashes[0]}". Rename one of them.')
    listed = list(graph.edges(data=True))
    if not listed:
        raise EvenhandError(f"{name} has no edges. Give it at least one.")
    names = list(ids.values())
    node_data = _columns([data for _, data in graph.nodes(data=True)], graph.graph.get("node_default", {}))
    for key in ("label", "id"):
        if key in node_data and list(map(str, node_data[key])) == names:
            del node_data[key]
    edge_data = _columns([data for *_, data in listed], graph.graph.get("edge_default", {}))
    for key in ("id", "source", "target", "networkx_key"):
        edge_data.pop(key, None)
    if "weight" in edge_data:  # as in networkx, an edge without a weight has 1
        edge_data["weight"] = [1 if weight is None else weight for weight in edge_data["weight"]]
    ends = {"source": [ids[edge[0]] for edge in listed], "target": [ids[edge[1]] for edge in listed]}
    nodes = typed_table(
        name,
        ["id", *node_data],
        [from_objects(values) for values in (names, *node_data.values())],
        sha256,
        lambda row: f'node "{names[row]}"',
    )
    edges = typed_table(
        name,
        [*ends, *edge_data],
        [from_objects(values) for values in (ends | edge_data).values()],
        sha256,
        lambda row: f'the edge from "{ends["source"][row]}" to "{ends["target"][row]}"',
    )
    return GraphTables(nodes, edges, graph.is_directed())


def _columns(records: list[dict[Any, Any]], defaults: dict[Any, Any]) -> dict[str, list[Any]]:
    keys = dict.fromkeys(key for record in (*records, defaults) for key in record)
    return {str(key): [record.get(key, defaults.get(key)) for record in records] for key in keys}
