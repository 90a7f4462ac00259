"""Everything that a ranking audit is given, read and lined up by node."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from evenhand_pipeline import progress
from evenhand_pipeline.kinds.ranking import node_tables
from evenhand_pipeline.kinds.ranking.edges import Edges, read_edges
from evenhand_pipeline.kinds.ranking.graph import Graph, Links
from evenhand_pipeline.kinds.ranking.node_tables import IDS
from evenhand_pipeline.kinds.ranking.request import RankRequest
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.graphs.ends import refuse_ids_off_by_one
from evenhand_pipeline.reading.graphs.reading import read_graph
from evenhand_pipeline.reading.graphs.tables import GraphTables
from evenhand_pipeline.reading.subjects import Positions, Subjects, id_column, row_numbers
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError, choose, find, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Flags, Floats
from evenhand_warehouse.store.manifest import Input
from evenhand_warehouse.wording import counted


@dataclass(frozen=True, kw_only=True)
class Network:
    """An audit's inputs. Every array is in the order of `ids`.

    Attributes:
        ids: Every node that any input names.
        own_attributes: The attributes that the inputs give.
        degrees: The attributes that are worked out from the graph.
        graph: None if there are only ready scores.
        scores: The ready scores by their model's label, with NaN where a node has none.
        inputs: What was read, for the run's provenance.
    """

    ids: pa.Array
    own_attributes: dict[str, pa.Array]
    degrees: dict[str, pa.Array]
    graph: Graph | None
    scores: dict[str, Floats]
    inputs: list[Input]

    @property
    def attributes(self) -> dict[str, pa.Array]:
        return self.own_attributes | self.degrees

    def attribute(self, name: str, place: str) -> tuple[str, pa.Array]:
        """Returns an attribute's own spelling and its values. `place` is where the user named it."""
        name = choose(name, self.attributes, what="attribute", place=place)
        return name, self.attributes[name]


class _ListedScores(NamedTuple):
    """A column of scores, and the position of each row's node."""

    positions: Positions
    values: Floats


def read_network(request: RankRequest, notes: Notes) -> Network:
    """Reads the request's nodes, edges and scores, and adds to `notes` whatever had to be decided."""
    request = node_tables.with_shared_index_as_id(request, notes)
    return _NetworkReader(request, notes).read()


class _NetworkReader:
    """Gathers the nodes from one input after another, so that none is lost."""

    def __init__(self, request: RankRequest, notes: Notes) -> None:
        self.request = request
        self.notes = notes
        self.subjects = Subjects("node", notes)
        self.inputs: list[Input] = []
        self.tables: list[Table] = []
        self.nodes_are_numbered = False  # the node table has no ids of its own

    def read(self) -> Network:
        if self.request.nodes is not None:
            self._read_nodes()
        links = None
        if self.request.edges is not None:
            links = self._read_edges()
        listed_scores = self._read_all_scores()

        # Only now are all the nodes known.
        graph = None
        if links is not None:
            graph = Graph.from_links(links, len(self.subjects))
        scores = {label: self._for_every_node(label, listed) for label, listed in listed_scores.items()}
        attributes = self.subjects.attributes
        degrees = self._degrees(graph, attributes) if graph else {}
        for table in reversed(self.tables):
            self.notes.lead_with(table.notes)
        return Network(
            ids=self.subjects.ids,
            own_attributes=attributes,
            degrees=degrees,
            graph=graph,
            scores=scores,
            inputs=self.inputs,
        )

    def _record(self, table: Table, role: str) -> None:
        self.tables.append(table)
        self.inputs.append(table.as_input(role))

    def _add_nodes(self, table: Table, ids: pa.Array, used: Sequence[Column | None]) -> Positions:
        """Admits a table's nodes, with each column that is not `used` as an attribute."""
        [positions] = self.subjects.admit(table.name, ids)
        taken = {column.index for column in used if column}
        others = [column for column in table.columns if column.index not in taken]
        self.subjects.describe(positions, read_attributes(others, self.notes))
        return positions

    def _read_nodes(self) -> None:
        table = node_tables.read_node_table(self.request.nodes, "nodes")
        self._record(table, "nodes")
        key = id_column(table, self.request.id, IDS, self.notes)
        has_matrix = sparse.issparse(self.request.edges)
        if key is None and self.request.edges is not None and not has_matrix:
            key = node_tables.first_column_as_id(table, self.notes)
        self.nodes_are_numbered = key is None
        if key:
            ids = casts.as_unique_ids(key)
        elif has_matrix:
            ids = row_numbers(len(table), start=0)
        else:
            ids = row_numbers(len(table))
        self._add_nodes(table, ids, [key])

    def _read_edges(self) -> Links:
        graph = read_graph(self.request.edges, self.subjects.ids)
        if graph.nodes is not None:
            key = graph.nodes.columns[0]
            refuse_ids_off_by_one(graph.nodes.name, key.values, self.subjects.ids, "nodes")
            self._add_nodes(graph.nodes, key.values, [key])
        edges = read_edges(graph.edges, self.request, self.subjects.ids, self.notes)
        self._record(edges.table, "edges")
        progress.report("Matching ids")
        sources, targets = self.subjects.admit(edges.table.name, edges.sources, edges.targets)
        weights = edges.weights
        if weights is None:
            weights = np.ones(len(sources))
        return Links(
            sources=sources, targets=targets, weights=weights, both_ways=self._both_ways(graph, edges)
        )

    def _both_ways(self, graph: GraphTables, edges: Edges) -> Flags:
        """Returns which edges are undirected, by the word of the user, the graph or the edges' own rows."""
        table = edges.table
        if self.request.undirected or not graph.directed:
            return np.ones(len(table), bool)
        if edges.both_ways is not None:
            undirected = int(edges.both_ways.sum())
            if 0 < undirected < len(table):
                self.notes.add(
                    f"{table.name} calls {undirected:,} of its {len(table):,} edges undirected. Each of those"
                    " was read as an edge each way."
                )
            return edges.both_ways
        if not graph.says_direction:
            self.notes.add(
                f"{table.name}: each edge was taken to run from its first node to its second.",
                advice=f"If the graph is undirected, say so with {option('undirected')}.",
            )
        return np.zeros(len(table), bool)

    def _degrees(self, graph: Graph, attributes: dict[str, pa.Array]) -> dict[str, pa.Array]:
        degrees = {}
        for name, values in graph.degrees().items():
            while find(name, attributes):  # such as a university degree
                name = f"graph_{name}"
                self.notes.add(f"The nodes have an attribute of that name, so the graph's is {name}.")
            degrees[name] = pa.array(values)
        return degrees

    def _read_all_scores(self) -> dict[str, _ListedScores]:
        """Returns the scores of every table, by label. Among several files, a model goes by its file."""
        by_label: dict[str, _ListedScores] = {}
        for name, source in self.request.scores:
            table = node_tables.read_node_table(source, "scores")
            self._record(table, "scores")
            if not name and len(self.request.scores) > 1:
                name = node_tables.name_of_file(table)
            by_column = self._read_scores(table)
            for column, scores in by_column.items():
                label = _label(name, column, alone=len(by_column) == 1)
                if find(label, by_label):
                    raise EvenhandError(
                        f'{table.name}: another model is called "{label}". Rename a file, or in Python give'
                        " a dictionary by name."
                    )
                by_label[label] = scores
        return by_label

    def _read_scores(self, table: Table) -> dict[str, _ListedScores]:
        key = self._id_of_scores(table)
        if key:
            ids = casts.as_unique_ids(key)
        elif self.nodes_are_numbered:
            ids = self.subjects.ids
        else:
            ids = row_numbers(len(table))
        columns = node_tables.score_columns(table, key, self.request)
        if key is None:
            models = listing(column.name for column in columns)
            self.notes.add(f"{table.name} has no id, so its rows are numbered. Its models are: {models}.")
        positions = self._add_nodes(table, ids, [key, *columns])
        by_column: dict[str, _ListedScores] = {}
        for column in columns:
            if find(column.name, by_column):
                self.notes.add(f"{column.where}: the name is repeated, so only the first is used.")
            else:
                by_column[column.name] = _ListedScores(positions, node_tables.as_scores(column))
        return by_column

    def _id_of_scores(self, table: Table) -> Column | None:
        """Returns a table's column of ids, or None if its rows can be matched to the nodes by order."""
        chosen = self.request.id
        has_node_table = self.request.nodes is not None
        if chosen and has_node_table and not find(chosen, table.names) and table.usual_column(IDS):
            chosen = None  # it was meant for the node table alone
        key = id_column(table, chosen, IDS, self.notes)
        follows_the_nodes = self.nodes_are_numbered and len(table) == len(self.subjects)
        if key is None and len(self.subjects) and not follows_the_nodes:
            raise EvenhandError(
                f"{table.name}: no column is called id, so its rows cannot be matched to the nodes. Name the"
                f" column with {option('id')}, from: {listing(table.names)}."
            )
        if key and self.nodes_are_numbered and self.request.edges is None:
            raise EvenhandError(
                f"{table.name} has ids and the node table has none, so they cannot be matched. Give both a"
                f" column of the same name, and name it with {option('id')}."
            )
        return key

    def _for_every_node(self, label: str, listed: _ListedScores) -> Floats:
        scores = np.full(len(self.subjects), np.nan)
        scores[listed.positions] = listed.values
        if unscored := int(np.isnan(scores).sum()):
            self.notes.add(f"{label} has no score for {counted(unscored, 'node')}, left unranked.")
        return scores


def _label(table_name: str | None, column: str, *, alone: bool) -> str:
    """Returns the label of a column of scores. One that is `alone` in a named table takes that name."""
    if not table_name:
        return column
    if alone:
        return table_name
    return f"{table_name} {column}"
