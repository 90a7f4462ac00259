"""Everything that a ranking audit is given, read and lined up by node."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from evenhand_pipeline import progress
from evenhand_pipeline.kinds.ranking import graph_sources
from evenhand_pipeline.kinds.ranking.edges import SOURCES, EdgeColumns, read_edges
from evenhand_pipeline.kinds.ranking.graph import Graph
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.sources import read_table
from evenhand_pipeline.reading.subjects import Positions, Subjects, id_column, row_numbers
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError, choose, find, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.store.manifest import Input
from evenhand_warehouse.wording import counted

IDS = ("id", "node", "node_id", "nodeid", "node id", "vertex", "user_id", "userid", "user")


@dataclass(frozen=True)
class Sources:
    """Paths or objects, and how to read them."""

    edges: Any = None
    nodes: Any = None
    scores: Sequence[tuple[str | None, Any]] = ()  # each table with its name, if it is given one
    id: str | None = None
    edge_columns: EdgeColumns = field(default_factory=EdgeColumns)
    score_columns: tuple[str, ...] = ()
    undirected: bool = False
    ascending: bool = False


@dataclass(frozen=True)
class Network:
    ids: pa.Array
    own_attributes: dict[str, pa.Array]
    degrees: dict[str, pa.Array]
    graph: Graph | None
    scores: dict[str, Floats]  # NaN where a node has none
    inputs: list[Input]

    @property
    def attributes(self) -> dict[str, pa.Array]:
        return self.own_attributes | self.degrees

    def attribute(self, name: str, place: str) -> tuple[str, pa.Array]:
        name = choose(name, self.attributes, what="attribute", place=place)
        return name, self.attributes[name]


def read_network(sources: Sources, notes: Notes) -> Network:
    return _Reading(sources, notes).network()


class _Reading:
    def __init__(self, sources: Sources, notes: Notes) -> None:
        self.sources = sources
        self.notes = notes
        self.subjects = Subjects("node", notes)
        self.inputs: list[Input] = []
        self.tables: list[Table] = []
        self.numbered = False  # the node table has no ids of its own

    def network(self) -> Network:
        sources = self.sources
        if sources.nodes is not None:
            self._read_nodes()
        edges = self._read_edges() if sources.edges is not None else None
        listed = self._read_all_scores()
        size = len(self.subjects)
        graph = Graph.from_edges(size, *edges[:3], directed=edges[3]) if edges else None
        scores = {}
        for name, (positions, values) in listed.items():
            scores[name] = np.full(size, np.nan)
            scores[name][positions] = values
            if unscored := int(np.isnan(scores[name]).sum()):
                self.notes.add(f"{name} has no score for {counted(unscored, 'node')}, left unranked.")
        attributes = self.subjects.attributes
        degrees = {}
        for name, values in graph.degrees().items() if graph else ():
            while find(name, attributes):  # such as a university degree
                name = f"graph_{name}"
                self.notes.add(f"The nodes have an attribute of that name, so the graph's is {name}.")
            degrees[name] = pa.array(values)
        self.notes.lead_with(note for table in self.tables for note in table.notes)
        return Network(self.subjects.ids, attributes, degrees, graph, scores, self.inputs)

    def _table(self, source: Any, role: str) -> Table:
        table = read_table(source, role, IDS)
        if not len(table):
            raise EvenhandError(f"{table.name} has no rows. Give it one for each node, below a header.")
        if (
            table.untyped
            and len(table.names) > 1
            and all(re.match(NUMBER, name) for name in table.names[1:])
            and not table.usual_column(IDS)
        ):
            raise table.fault(-1, "this looks like data. Add a header above it, such as id,score.")
        self._record(table, role)
        return table

    def _record(self, table: Table, role: str) -> None:
        self.tables.append(table)
        self.inputs.append(table.as_input(role))

    def _add_nodes(self, table: Table, key: Column | None, ids: pa.Array, skip: list[Column]) -> Positions:
        [positions] = self.subjects.admit(table.name, ids)
        used = [column.index for column in (key, *skip) if column]
        attributes = read_attributes([c for c in table.columns if c.index not in used], self.notes)
        self.subjects.describe(positions, attributes)
        return positions

    def _read_nodes(self) -> None:
        table = self._table(self.sources.nodes, "nodes")
        key = id_column(table, self.sources.id, IDS, self.notes)
        by_position = sparse.issparse(self.sources.edges)
        if key is None and self.sources.edges is not None and not by_position:
            key = self._first_column_as_id(table)
        self.numbered = key is None
        ids = casts.as_unique_ids(key) if key else row_numbers(len(table), start=0 if by_position else 1)
        self._add_nodes(table, key, ids, [])

    def _first_column_as_id(self, table: Table) -> Column:
        """Row numbers could match the edges' ids by accident, or one row off."""
        key = table.columns[0]
        if pc.count_distinct(key.values).as_py() < len(table):
            raise EvenhandError(
                f"{table.name}: no column is called id. Name the one that holds the nodes' ids with {option('id')},"
                f" from: {listing(table.names)}."
            )
        self.notes.add(
            f'{table.name}: "{key.name}" was taken for the id. Choose another with {option("id")}.'
        )
        return key

    def _read_edges(self) -> tuple[Positions, Positions, Floats | None, bool]:
        source, directed = self.sources.edges, not self.sources.undirected
        is_matrix = sparse.issparse(source)
        graph = (
            graph_sources.read_matrix(source, self.subjects.ids)
            if is_matrix
            else graph_sources.read_graph(source)
        )
        if graph:
            self._add_nodes(graph.nodes, graph.nodes.columns[0], graph.nodes.values[0], [])
            directed = directed and graph.directed
        table = graph.edges if graph else read_table(source, "edges", SOURCES)
        edges = read_edges(table, self.sources.edge_columns, self.subjects.ids, self.notes)
        self._record(edges.table, "edges")
        progress.report("Matching ids")
        sources, targets = self.subjects.admit(table.name, edges.sources, edges.targets)
        return sources, targets, edges.weights, directed

    def _read_all_scores(self) -> dict[str, tuple[Positions, Floats]]:
        """Among several files, one with a single model gives it the file's name."""
        listed: dict[str, tuple[Positions, Floats]] = {}
        for name, source in self.sources.scores:
            table = self._table(source, "scores")
            if not name and len(self.sources.scores) > 1 and PurePath(table.name).suffix:
                name = PurePath(re.sub(r"\.(gz|bz2|xz|zip)$", "", table.name)).stem
            found = self._read_scores(table)
            for column, scores in found.items():
                label = column if not name else name if len(found) == 1 else f"{name} {column}"
                if find(label, listed):
                    raise EvenhandError(
                        f'{table.name}: another model is called "{label}". Rename a file, or in Python give'
                        " a dictionary by name."
                    )
                listed[label] = scores
        return listed

    def _read_scores(self, table: Table) -> dict[str, tuple[Positions, Floats]]:
        # --id may be meant for the node table alone.
        chosen = self.sources.id
        if (
            chosen
            and self.sources.nodes is not None
            and not find(chosen, table.names)
            and table.usual_column(IDS)
        ):
            chosen = None
        key = id_column(table, chosen, IDS, self.notes)
        if key is None and len(self.subjects) and not (self.numbered and len(table) == len(self.subjects)):
            raise EvenhandError(
                f"{table.name}: no column is called id, so its rows cannot be matched to the nodes. Name the"
                f" column with {option('id')}, from: {listing(table.names)}."
            )
        if key and self.numbered and self.sources.edges is None:
            raise EvenhandError(
                f"{table.name} has ids and the node table has none, so they cannot be matched. Give both a"
                f" column of the same name, and name it with {option('id')}."
            )
        ids = (
            casts.as_unique_ids(key)
            if key
            else self.subjects.ids
            if self.numbered
            else row_numbers(len(table))
        )
        columns = [table.column(name, "score") for name in dict.fromkeys(self.sources.score_columns)]
        columns = columns or [c for c in table.columns if c.name and (key is None or c.index != key.index)]
        if not columns:
            raise EvenhandError(f"{table.name} has ids and no scores. Add a column for each model.")
        if key is None:
            models = listing(column.name for column in columns)
            self.notes.add(f"{table.name} has no id, so its rows are numbered. Its models are: {models}.")
        ranks = [column.name for column in columns if column.name.casefold() in ("rank", "position")]
        if ranks and not self.sources.score_columns and not (self.sources.ascending and len(columns) == 1):
            raise EvenhandError(
                f'{table.name}: "{ranks[0]}" looks like ranks, in which lower is better. Name the score'
                f" columns with {option('score')}, or use it alone with {option('score', ranks[0])} {option('ascending')}."
            )
        positions = self._add_nodes(table, key, ids, columns)
        scores: dict[str, tuple[Positions, Floats]] = {}
        for column in columns:
            if find(column.name, scores):
                self.notes.add(f"{column.where}: the name is repeated, so only the first is used.")
            else:
                scores[column.name] = positions, _as_scores(column)
        return scores


def _as_scores(column: Column) -> Floats:
    remedy = (
        "Fix it, or leave it empty for an unranked node. If the column is no score, name those that are with"
        f" {option('score')}."
    )
    scores = casts.as_numbers(column, f"{column.name} score".removeprefix("score "), remedy, allow_blank=True)
    if np.isnan(scores).all():
        raise EvenhandError(
            f"{column.where} is empty. Remove it, or name the score columns with {option('score')}."
        )
    return scores
