"""Turns a list of links into `Friendships`: matches its people, and holds some links out whole."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from evenhand_pipeline import progress
from evenhand_pipeline.kinds.recommendation import splits
from evenhand_pipeline.kinds.recommendation.catalogue import Catalogue, in_natural_order
from evenhand_pipeline.kinds.recommendation.links.friendships import Friendships
from evenhand_pipeline.kinds.recommendation.links.holding_out import hold_out_links
from evenhand_pipeline.kinds.recommendation.links.pairs import ID_NAMES, Pairs, read_pairs
from evenhand_pipeline.kinds.recommendation.links.vectors import read_vectors
from evenhand_pipeline.kinds.recommendation.request import RecommendRequest
from evenhand_pipeline.kinds.recommendation.scored import pair_keys
from evenhand_pipeline.kinds.recommendation.tables import read_rows
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.graphs.ends import refuse_ids_off_by_one
from evenhand_pipeline.reading.graphs.reading import read_graph
from evenhand_pipeline.reading.subjects import Subjects
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.kinds.recommendation.facets import RESERVED_NAMES
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers
from evenhand_warehouse.wording import counted


@dataclass(frozen=True)
class _Links:
    """Distinct links, sorted, each with its lower-numbered person first, and the time of its first row."""

    ends: Integers
    times: Floats | None

    @property
    def keys(self) -> Integers:
        return pair_keys(self.ends[:, 0], self.ends[:, 1])

    def matrix(self, chosen: Flags, size: int) -> Any:
        """Returns a sparse array of people × people, with a 1 in both directions for each chosen link."""
        first, second = self.ends[chosen].T
        one_way = sparse.csr_array((np.ones(len(first)), (first, second)), shape=(size, size))
        return sparse.csr_array(one_way + one_way.T)


def read_friendships(request: RecommendRequest, notes: Notes) -> Friendships:
    """Reads the links, and any people, held-out links and vectors."""
    people = Subjects("person", notes, plural="people")
    tables: dict[str, Table] = {}
    if request.users is not None:
        tables["users"] = read_rows(request.users, "users")
        _admit(people, tables["users"], _id_column(tables["users"], request.id), notes)
    profiled_ids = people.ids

    progress.report("Matching people")
    pairs = {}
    numbers = {}
    for role in ("links", "test"):
        if getattr(request, role) is not None:
            pairs[role] = _read_links(role, request, people, notes)
            tables[role] = pairs[role].table
            numbers[role] = people.admit(tables[role].name, pairs[role].sources, pairs[role].targets)

    # People are numbered by their ids, so that the order of a file changes no random draw.
    order = in_natural_order(people.ids)
    renumbered = np.argsort(order)
    ids = people.ids.take(order)
    attributes = {name: values.take(order) for name, values in people.attributes.items()}

    progress.report("Holding links out")
    split, times = splits.choose_split(tables["links"], request, notes)
    links = _distinct_links(tables["links"], renumbered[numbers["links"]], times, notes)
    if "test" in tables:
        test = _distinct_links(tables["test"], renumbered[numbers["test"]], None, notes)
        is_held_out = _also_in_the_test(links, test, tables, notes)
        held_out = test.matrix(np.ones(len(test.ends), bool), len(ids))
    else:
        is_held_out = _hold_out(links, tables["links"], request.seed, notes)
        held_out = links.matrix(is_held_out, len(ids))

    friendships = Friendships(
        users=ids,
        attributes=attributes,
        profiled=len(profiled_ids),
        catalogue=Catalogue(ids, _as_facets(attributes)),
        training=links.matrix(~is_held_out, len(ids)),
        held_out=held_out,
        spending=None,
        split=split,
        inputs=[table.as_input(role) for role, table in tables.items()],
    )
    for table in reversed(tables.values()):
        notes.lead_with(table.notes)
    if request.embeddings is None:
        return friendships
    vectors, source = read_vectors(request, friendships, profiled_ids, notes)
    return replace(friendships, vectors=vectors, inputs=[*friendships.inputs, source])


def _id_column(users: Table, chosen: str | None) -> Column:
    """Returns the column of a table of people that holds their ids."""
    if chosen:
        return users.column(chosen, "id")
    if column := users.usual_column(ID_NAMES):
        return column
    raise EvenhandError(
        f"{users.name}: no column is called id. Name the one that holds the people's ids with"
        f" {option('id')}, from: {listing(name for name in users.names if name)}."
    )


def _admit(people: Subjects, table: Table, key: Column, notes: Notes) -> None:
    [places] = people.admit(table.name, casts.as_unique_ids(key))
    others = [column for column in table.columns if column.index != key.index]
    people.describe(places, read_attributes(others, notes))


def _read_links(role: str, request: RecommendRequest, people: Subjects, notes: Notes) -> Pairs:
    """Reads a table or a graph. The nodes of a graph join `people`, with any attributes that they have."""
    source = getattr(request, role)
    if isinstance(source, np.ndarray):
        source = _as_columns(source, role)
    graph = read_graph(source, people.ids, role)
    if graph.nodes is not None and role == "links":
        key = graph.nodes.columns[0]
        refuse_ids_off_by_one(graph.nodes.name, key.values, people.ids, "users")
        _admit(people, graph.nodes, key, notes)
    return read_pairs(graph.edges, request, people.ids, notes)


def _as_columns(array: Any, role: str) -> dict[str, Any]:
    """Takes a row for each link, or the two rows of PyTorch Geometric's `edge_index`."""
    if array.ndim != 2 or 2 not in array.shape:
        raise EvenhandError(
            f"{option(role)}: the array has shape {array.shape}. Give two columns of ids, or a matrix of"
            " people × people as a scipy sparse array."
        )
    sources, targets = array.T if array.shape[1] == 2 else array
    return {"source": sources, "target": targets}


def _distinct_links(table: Table, rows: Integers, times: Floats | None, notes: Notes) -> _Links:
    """Joins the rows that name the same two people. `rows` has their sources, and then their targets."""
    kept = np.flatnonzero(rows[0] != rows[1])
    if loops := rows.shape[1] - len(kept):
        notes.add(
            f"{table.name}: {counted(loops, 'row links', 'rows link')} a person to themselves: left out."
        )
    if not len(kept):
        raise EvenhandError(f"{table.name} has no link between two people. Give it some.")
    if times is not None:
        kept = kept[np.argsort(times[kept], kind="stable")]
    sources, targets = rows[:, kept]
    ends = np.column_stack([np.minimum(sources, targets), np.maximum(sources, targets)])
    _, firsts = np.unique(pair_keys(ends[:, 0], ends[:, 1]), return_index=True)

    directions = len(np.unique(pair_keys(sources, targets)))
    if repeats := len(kept) - directions:
        notes.add(
            f"{table.name}: {counted(repeats, 'row repeats', 'rows repeat')} a link, which counts once."
        )
    _note_directions(table, links=len(firsts), both_ways=directions - len(firsts), notes=notes)
    return _Links(ends[firsts], None if times is None else times[kept][firsts])


def _note_directions(table: Table, *, links: int, both_ways: int, notes: Notes) -> None:
    if both_ways == links:
        return
    if not both_ways:
        notes.add(f"{table.name} lists each link in one direction, and each was taken to run both ways.")
        return
    notes.add(
        f"{table.name}: {links - both_ways:,} of its {counted(links, 'link')} are listed in one direction"
        " only, as follows are. Each was taken for a friendship that runs both ways. So nobody is offered"
        " their own followers, and a held-out follow counts as found in the suggestions of either person.",
        advice="To audit mutual follows alone, remove the others.",
    )


def _hold_out(links: _Links, table: Table, seed: int, notes: Notes) -> Flags:
    is_held_out = hold_out_links(links.ends, links.times, seed)
    if not is_held_out.any():
        raise EvenhandError(
            f"{table.name}: there are too few links to hold any out, since everyone keeps one. Give more, or"
            f" {option('test')}."
        )
    notes.add(
        f"{int(is_held_out.sum()):,} of {counted(len(is_held_out), 'link')} were held out, each in both"
        " directions."
    )
    return is_held_out


def _also_in_the_test(links: _Links, test: _Links, tables: dict[str, Table], notes: Notes) -> Flags:
    is_in_both = np.isin(links.keys, test.keys)
    if is_in_both.all():
        raise EvenhandError(
            f"{option('test')} has every link of {tables['links'].name}, which leaves nothing to learn from."
            " Give it only those that were held out."
        )
    if count := int(is_in_both.sum()):
        notes.add(
            f"{counted(count, 'held-out link is', 'held-out links are')} in {tables['links'].name} too, in"
            " one direction or both, and so taken out of it. A model that was trained elsewhere on that file"
            " has seen them, which flatters its accuracy."
        )
    return is_in_both


def _as_facets(attributes: dict[str, pa.Array]) -> dict[str, pa.Array]:
    """A re-ranker names those whom it moves up by the same attributes as those whom it serves."""
    return {name: values for name, values in attributes.items() if name.casefold() not in RESERVED_NAMES}
