"""Graphs as Python holds them: networkx's graphs and views of edges, scipy's matrices, and tuples."""

import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import pyarrow as pa
from scipy import sparse

from evenhand_pipeline.reading.graphs import tables
from evenhand_pipeline.reading.graphs.ends import SOURCES, TARGETS
from evenhand_pipeline.reading.graphs.tables import GraphTables
from evenhand_pipeline.reading.sources import from_objects, typed_table
from evenhand_pipeline.reading.subjects import row_numbers
from evenhand_pipeline.reading.table import Table
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option

LIST_NAME = "the list of edges"
TABLE_OF_NODES = {"edges": "nodes", "links": "users", "test": "users"}  # by the option that takes a graph


def read_object(source: Any, node_ids: pa.Array, role: str) -> GraphTables | None:
    """Returns the graph that an object is, or None if it is no graph and may be a table.

    Args:
        source: What the user gave as the edges.
        node_ids: The ids in the node table, which a matrix's rows follow. Empty if there is no such table.
        role: The option that gave it.
    """
    if sparse.issparse(source):
        return _from_matrix(source, node_ids, role)
    networkx = sys.modules.get("networkx")  # nobody holds one of its objects without having imported it
    if networkx and isinstance(source, networkx.Graph):
        return tables.from_networkx(source, "the graph", None)
    if networkx and _is_view_of_edges(source, networkx.reportviews):
        return _from_view(source, networkx.reportviews)
    if isinstance(source, zip):
        source = list(source)
    if not isinstance(source, list | tuple):
        return None
    if not source:
        raise tables.no_edges(LIST_NAME)
    if hasattr(source[0], "_asdict"):  # named tuples, whose first field may be a frame's index
        return GraphTables(_table_of(tables.as_columns([edge._asdict() for edge in source], {})))
    if isinstance(source[0], list | tuple):
        return GraphTables(_from_tuples(source), says_direction=False)
    return None


def _from_matrix(matrix: Any, node_ids: pa.Array, role: str) -> GraphTables:
    size = matrix.shape[0]
    if matrix.shape != (size, size) or len(node_ids) not in (0, size):
        raise EvenhandError(
            f"{option(role)}: the matrix has shape {matrix.shape}. Give a square one, with a row for each"
            f" row of {option(TABLE_OF_NODES[role])}."
        )
    if not len(node_ids):
        node_ids = row_numbers(size, start=0)
    return tables.from_matrix(matrix, node_ids, name="the matrix", sha256=None, first_index=0, directed=True)


def _is_view_of_edges(source: Any, views: Any) -> bool:
    return isinstance(source, views.OutEdgeView | views.OutEdgeDataView)


def _from_view(view: Any, views: Any) -> GraphTables:
    """Reads `G.edges` or `G.edges(data=…)`, whose class tells whether G is directed."""
    if isinstance(view, views.OutMultiEdgeView):
        view = view()  # without the keys, which would pass for weights
    if isinstance(view, views.OutMultiEdgeDataView) and view.keys:
        raise EvenhandError(f"{LIST_NAME} holds a multigraph's keys. Leave out keys=True.")
    edges = list(view)
    if not edges:
        raise tables.no_edges(LIST_NAME)
    undirected = isinstance(view, views.EdgeView | views.EdgeDataView | views.MultiEdgeDataView)
    return GraphTables(_from_tuples(edges), directed=not undirected)


def _from_tuples(edges: Sequence[Any]) -> Table:
    """Reads pairs, and triples that end in a weight or in a dictionary of the edge's data."""
    records = []
    for row, edge in enumerate(edges, start=1):
        if not isinstance(edge, list | tuple) or len(edge) not in (2, 3):
            raise EvenhandError(
                f"{LIST_NAME}, row {row}: give (source, target), or (source, target, weight)."
            )
        records.append(_data_of(edge))
    first_source, first_target = edges[0][:2]
    if str(first_source).casefold() in SOURCES and str(first_target).casefold() in TARGETS:
        raise EvenhandError(f"{LIST_NAME}, row 1: this looks like a header. Remove it.")
    if _ends_in_keys(edges):
        raise EvenhandError(
            f"{LIST_NAME} seems to hold a multigraph's keys, which count from 0 and are no weights. Give the"
            " graph itself, or G.edges."
        )
    ends = {"source": [_as_id(edge[0]) for edge in edges], "target": [_as_id(edge[1]) for edge in edges]}
    return _table_of(ends | tables.edge_data_columns(records, {}))


def _ends_in_keys(edges: Sequence[Any]) -> bool:
    """Says whether each edge ends in the number of earlier ones between its nodes, as in `list(G.edges)`."""
    earlier: Counter[tuple[str, str]] = Counter()
    for edge in edges:
        ends = (str(edge[0]), str(edge[1]))
        if len(edge) < 3 or not isinstance(edge[2], int) or edge[2] != earlier[ends]:
            return False
        earlier[ends] += 1
    return True


def _data_of(edge: Sequence[Any]) -> Mapping[Any, Any]:
    if len(edge) == 2:
        return {}
    if isinstance(edge[2], Mapping):
        return edge[2]
    return {"weight": edge[2]}


def _as_id(node: Any) -> Any:
    """Returns a node as text. Numbers and None are left for the reader, which takes 1.0 for 1."""
    if node is None or isinstance(node, Real):
        return node
    return str(node)


def _table_of(columns: Mapping[str, list[Any]]) -> Table:
    return typed_table(LIST_NAME, list(columns), [from_objects(values) for values in columns.values()])
