"""Pajek's networks, which networkx reads a section at a time.

Given a whole file, networkx takes all links to be of the first section's kind, and merges vertices that
share a label.
"""

import io
import re
from dataclasses import dataclass, field
from typing import Any

from evenhand_pipeline.reading.files import File, as_utf8
from evenhand_pipeline.reading.graphs.markup import named_by_label, read_as
from evenhand_pipeline.reading.graphs.tables import GraphTables, from_networkx
from evenhand_warehouse.errors import EvenhandError, TooLargeError
from evenhand_warehouse.messages import Notes

OPENING = re.compile(r"(?i)(\s*%[^\r\n]*[\r\n])*+\s*\*(network|vertices)\b")
VERTICES = re.compile(r"(?i)\*vertices\s+(\d+)(\s+\d+)?")
# Two vertices, and then any weight with whatever follows it. networkx would take a bad weight for 1.
LINK = re.compile(r"(?i)\d+\s+\d+(\s+[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?(\s.*)?)?")
LINK_TYPES = {"*arcs": "Directed", "*edges": "Undirected"}  # as Gephi's column of types has them
LAYOUT = {"id", "x", "y", "shape"}  # what networkx says of a vertex that is no attribute of it
SHAPES = {"ellipse", "box", "diamond", "triangle", "cross", "empty"}
MAX_VERTICES = 5_000_000  # a file of three lines can declare any number


@dataclass(frozen=True)
class _Section:
    heading: str
    line_number: int
    lines: dict[int, str] = field(default_factory=dict)  # by their numbers

    @property
    def keyword(self) -> str:
        return self.heading.split()[0].lower()


def read_pajek(file: File) -> GraphTables:
    """Reads *Vertices, and any *Arcs and *Edges. Labels are the ids if each vertex has its own."""
    import networkx as nx

    notes = Notes()
    sections = _sections(file.name, as_utf8(file, notes).decode())
    graph = nx.MultiDiGraph()
    with read_as(file, "Pajek"):
        for section in sections:
            if section.keyword == "*vertices" and not len(graph):
                _add_vertices(graph, section, file.name)
            elif section.keyword in LINK_TYPES:
                _add_links(graph, section, file.name)
            elif section.keyword != "*network" or section.lines:
                raise EvenhandError(
                    f'{file.name}, line {section.line_number}: "{section.heading}" cannot be read here. Save'
                    " one network, as *Vertices with *Arcs or *Edges."
                )
    tables = from_networkx(named_by_label(graph), file.name, file.sha256)
    tables.edges.notes.extend(notes)
    return tables


def _sections(name: str, text: str) -> list[_Section]:
    sections: list[_Section] = []
    for number, written in enumerate(io.StringIO(text, newline=None), start=1):
        line = written.strip()
        if not line or line.startswith("%"):
            continue
        if line.startswith("*"):
            sections.append(_Section(line, number))
        elif sections:
            sections[-1].lines[number] = line
        else:
            raise EvenhandError(f"{name}, line {number}: a Pajek file starts with *Vertices. Add that line.")
    return sections


def _add_vertices(graph: Any, section: _Section, name: str) -> None:
    """Adds the vertices 1 to n. Only those that have a label need a line."""
    declared = VERTICES.fullmatch(section.heading)
    if declared is None:
        raise EvenhandError(f"{name}, line {section.line_number}: give their number, like *Vertices 34.")
    count = int(declared[1])
    if count > MAX_VERTICES:
        raise TooLargeError(
            f"{name} declares {count:,} vertices, and the limit is {MAX_VERTICES:,}. Give an edge list."
        )
    graph.add_nodes_from(str(vertex) for vertex in range(1, count + 1))
    for number, line in section.lines.items():
        vertex = line.split()[0]
        _require_vertex(graph, vertex, f"{name}, line {number}")
        if graph.nodes[vertex]:
            raise EvenhandError(f"{name}, line {number}: vertex {vertex} is listed twice. Keep one line.")
        if line != vertex:
            graph.nodes[vertex].update(_attributes_of(line))


def _attributes_of(line: str) -> dict[str, str]:
    """Returns the label on a vertex's line, and any pairs of a key and a value that follow its shape."""
    import networkx as nx

    [(label, data)] = nx.parse_pajek(["*vertices 1", line]).nodes(data=True)
    if SHAPES & data.keys():  # after three coordinates, networkx pairs the words wrongly
        return {"label": label}
    attributes = {key: value for key, value in data.items() if key not in LAYOUT}
    return attributes | {"label": label}


def _add_links(graph: Any, section: _Section, name: str) -> None:
    import networkx as nx

    for number, line in section.lines.items():
        place = f"{name}, line {number}"
        if not LINK.fullmatch(line):
            raise EvenhandError(f"{place}: give the numbers of two vertices and any weight, like 1 2 0.5.")
        for vertex in line.split()[:2]:
            _require_vertex(graph, vertex, place)
    # With no vertices declared, networkx knows them by their numbers.
    links = nx.parse_pajek(["*vertices 0", "*arcs", *section.lines.values()])
    for source, target, weight in links.edges(data="weight", default=1.0):
        graph.add_edge(source, target, weight=weight, type=LINK_TYPES[section.keyword])


def _require_vertex(graph: Any, vertex: str, place: str) -> None:
    if vertex not in graph:
        raise EvenhandError(
            f"{place}: there is no vertex {vertex}, since *Vertices declares {len(graph):,}. Number them"
            " from 1."
        )
