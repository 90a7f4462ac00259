"""A graph as a table of nodes and a table of edges, made from networkx's graphs and scipy's matrices."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from evenhand_pipeline.reading.sources import from_objects, typed_table
from evenhand_pipeline.reading.table import Table
from evenhand_warehouse.errors import EvenhandError

# Keys of an edge's data that only identify it.
EDGE_KEYS = ("id", "source", "target", "networkx_key")


@dataclass(frozen=True)
class GraphTables:
    """A graph, as it was read.

    Attributes:
        edges: A row for each edge.
        nodes: A row for each node, with its id in the first column. None if only edges were listed.
        directed: False if the source says that every edge runs both ways.
        says_direction: False for a graph that was written out in a form which loses its direction.
    """

    edges: Table
    nodes: Table | None = None
    directed: bool = True
    says_direction: bool = True


def from_networkx(graph: Any, name: str, sha256: str | None) -> GraphTables:
    """Returns a networkx graph's tables. The data of its nodes and edges become columns.

    Args:
        graph: Any kind of networkx graph.
        name: What messages call it.
        sha256: The checksum of its file, if it came from one.
    """
    ids = {node: str(node) for node in graph}
    for text, count in Counter(ids.values()).items():
        if count > 1:
            raise EvenhandError(f'{name}: two nodes are both written "{text}". Rename one of them.')
    if not graph.number_of_edges():
        raise no_edges(name)
    return GraphTables(
        edges=_edge_table(graph, ids, name=name, sha256=sha256),
        nodes=_node_table(graph, ids, name=name, sha256=sha256),
        directed=graph.is_directed(),
    )


def from_matrix(
    matrix: Any, ids: pa.Array, *, name: str, sha256: str | None, first_index: int, directed: bool
) -> GraphTables:
    """Returns the tables of a square matrix whose rows are sources.

    Args:
        matrix: A scipy sparse matrix, or a numpy array.
        ids: The id of each row's node.
        name: What messages call it.
        sha256: The checksum of its file, if it came from one.
        first_index: The number of its first row, by which messages name an entry.
        directed: False if each entry stands for an edge both ways.
    """
    if np.issubdtype(matrix.dtype, np.complexfloating):
        raise EvenhandError(f"{name} holds complex numbers, which cannot be weights. Give real ones.")
    entries = sparse.coo_array(matrix)
    if not entries.nnz:
        raise no_edges(name)

    def place(row: int) -> str:
        return f"entry ({entries.row[row] + first_index}, {entries.col[row] + first_index})"

    columns = [ids.take(entries.row), ids.take(entries.col), pa.array(entries.data.astype(np.float64))]
    return GraphTables(
        edges=typed_table(name, ["source", "target", "weight"], columns, sha256=sha256, place=place),
        nodes=typed_table(name, ["id"], [ids]),
        directed=directed,
    )


def no_edges(name: str) -> EvenhandError:
    return EvenhandError(f"{name} has no edges. Give it at least one.")


def edge_data_columns(records: Sequence[Mapping[Any, Any]], defaults: Mapping[Any, Any]) -> dict[str, Any]:
    """Returns the edges' data as columns. As in networkx, an edge without a weight has 1."""
    columns = as_columns(records, defaults)
    for key in EDGE_KEYS:
        columns.pop(key, None)
    if "weight" in columns:
        columns["weight"] = [1 if weight is None else weight for weight in columns["weight"]]
    return columns


def as_columns(records: Sequence[Mapping[Any, Any]], defaults: Mapping[Any, Any]) -> dict[str, list[Any]]:
    """Returns a column for each key that any record has, or that has a default."""
    keys: dict[Any, None] = {}
    for record in (*records, defaults):
        keys.update(dict.fromkeys(record))
    columns = {}
    for key in keys:
        default = defaults.get(key)
        columns[str(key)] = [record.get(key, default) for record in records]
    return columns


def _node_table(graph: Any, ids: dict[Any, str], *, name: str, sha256: str | None) -> Table:
    texts = list(ids.values())
    records = [data for _, data in graph.nodes(data=True)]
    attributes = as_columns(records, graph.graph.get("node_default", {}))
    for key in ("label", "id"):
        repeats_the_id = key in attributes and [str(value) for value in attributes[key]] == texts
        if repeats_the_id:
            del attributes[key]

    def place(row: int) -> str:
        return f'node "{texts[row]}"'

    columns = [from_objects(values) for values in (texts, *attributes.values())]
    return typed_table(name, ["id", *attributes], columns, sha256=sha256, place=place)


def _edge_table(graph: Any, ids: dict[Any, str], *, name: str, sha256: str | None) -> Table:
    edges = list(graph.edges(data=True))
    sources = [ids[source] for source, _, _ in edges]
    targets = [ids[target] for _, target, _ in edges]
    data = edge_data_columns([data for _, _, data in edges], graph.graph.get("edge_default", {}))

    def place(row: int) -> str:
        return f'the edge from "{sources[row]}" to "{targets[row]}"'

    columns = [from_objects(values) for values in (sources, targets, *data.values())]
    return typed_table(name, ["source", "target", *data], columns, sha256=sha256, place=place)
