"""The edge list that networkx writes, with a dictionary after each edge: `1 2 {'weight': 3.0}`.

networkx reads each dictionary as a literal, so nothing in the file is run.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import replace

from evenhand_pipeline.reading.files import File, as_utf8
from evenhand_pipeline.reading.graphs.tables import GraphTables, from_networkx
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Notes

# Two nodes, a delimiter and a dictionary as Python prints it. JSON has double quotes, and so is no match.
EDGE = re.compile(r"[^{]{3,}?(?P<delimiter>::|[,;|] |\W)\{(['\d].*)?\}")
# numpy prints its own numbers as np.float64(3.0) and np.True_.
NUMPY_VALUE = re.compile(r"\bnp\.(?:\w+\(([^()]*)\)|(True|False)_)")
SEPARATOR = "\x1f"


def delimiter_in(opening: str) -> str | None:
    """Returns the delimiter of a file that opens with this text, or None if it is no such edge list."""
    _, first_line = next(_lines_of(opening), (0, ""))
    if edge := EDGE.fullmatch(first_line):
        return edge["delimiter"]
    return None


def read_edge_list(file: File, delimiter: str) -> GraphTables:
    """Reads the file as directed. It does not say whether its graph was."""
    import networkx as nx

    notes = Notes()
    text = as_utf8(file, notes).decode()
    line_number = 0

    def prepared_lines() -> Iterator[str]:
        nonlocal line_number
        for number, line in _lines_of(text):
            line_number = number
            if delimiter not in line:  # networkx would skip it
                raise ValueError("no edge")
            # Only the first two delimiters part fields. Any others are inside the dictionary.
            yield NUMPY_VALUE.sub(r"\1\2", line.replace(delimiter, SEPARATOR, 2))

    try:
        graph = nx.parse_edgelist(
            prepared_lines(), comments=None, delimiter=SEPARATOR, create_using=nx.MultiDiGraph
        )
    except (TypeError, ValueError) as error:
        raise EvenhandError(
            f"{file.name}, line {line_number}: this is not two ids and a dictionary of plain values, like"
            " 1 2 {'weight': 3.0}. Fix it, or write the file with a delimiter that no id holds."
        ) from error
    tables = from_networkx(graph, file.name, file.sha256)
    tables.edges.notes.extend(notes)
    return replace(tables, says_direction=False)


def _lines_of(text: str) -> Iterator[tuple[int, str]]:
    """Yields each line that is neither blank nor a comment, after its number."""
    for number, written in enumerate(io.StringIO(text, newline=None), start=1):
        line = written.strip()
        if line and not _is_comment(line):
            yield number, line


def _is_comment(line: str) -> bool:
    if not line.startswith(("#", "%")):
        return False
    starts_with_an_id = not line[1:2].isspace() and EDGE.fullmatch(line)  # such as #python
    return not starts_with_an_id
