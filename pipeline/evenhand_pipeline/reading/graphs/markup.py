"""GraphML, GEXF and GML, which networkx reads."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.parsers import expat

from evenhand_pipeline.reading.files import File, as_utf8
from evenhand_pipeline.reading.graphs.tables import GraphTables, from_networkx
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Notes

# All up to the bracket that opens the graph: the first that is in no string and no comment.
GML_OPENING = re.compile(r'\A(?:"[^"]*"|#[^\n]*|[^"#\[])*+\[')


def read_graphml(file: File) -> GraphTables:
    import networkx as nx

    with read_as(file, "GraphML"):
        _refuse_repeated_nodes(file)
        graph = nx.read_graphml(io.BytesIO(file.content))
    return from_networkx(graph, file.name, file.sha256)


def read_gexf(file: File) -> GraphTables:
    import networkx as nx

    with read_as(file, "GEXF"):
        _refuse_repeated_nodes(file)
        graph = nx.read_gexf(io.BytesIO(file.content))
    return from_networkx(graph, file.name, file.sha256)


def read_gml(file: File) -> GraphTables:
    import networkx as nx

    text = as_utf8(file, Notes()).decode()
    # networkx refuses a repeated edge unless the file declares a multigraph, which other tools do not.
    as_multigraph = GML_OPENING.sub(r"\g<0> multigraph 1 ", text)
    with read_as(file, "GML"):
        graph = named_by_label(nx.parse_gml(as_multigraph, label=None))
    return from_networkx(graph, file.name, file.sha256)


@contextmanager
def read_as(file: File, format_name: str) -> Iterator[None]:
    """Turns whatever a library raises meanwhile into a refusal of the file. They let many kinds through."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except EvenhandError:
        raise
    except Exception as error:
        cause = str(error).rstrip(".")
        raise EvenhandError(
            f"{file.name} cannot be read as {format_name}: {cause}. Fix that, or give an edge list."
        ) from error


def named_by_label(graph: Any) -> Any:
    """Returns the graph with labels in place of its nodes' numbers, if each node has a label of its own."""
    import networkx as nx

    labels = dict(graph.nodes(data="label"))
    distinct = set(labels.values())
    if None in distinct or len(distinct) < len(labels):
        return graph
    return nx.relabel_nodes(graph, labels)


def _refuse_repeated_nodes(file: File) -> None:
    """Refuses two nodes with one id, which networkx would merge in silence."""
    parser = expat.ParserCreate()
    line_of: dict[str | None, int] = {}

    def on_element(tag: str, attributes: dict[str, str]) -> None:
        if tag.rpartition(":")[2] != "node":
            return
        node = attributes.get("id")
        if node in line_of:
            raise EvenhandError(
                f'{file.name}, line {parser.CurrentLineNumber}: the id "{node}" is also on line'
                f" {line_of[node]}. Keep one node for each id."
            )
        line_of[node] = parser.CurrentLineNumber

    parser.StartElementHandler = on_element
    parser.Parse(file.content, True)
