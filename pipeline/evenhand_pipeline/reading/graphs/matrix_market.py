"""MatrixMarket, which scipy reads. Rows are sources, and the nodes' ids are 1 to n, as in the file."""

import io
import re

from scipy import sparse

from evenhand_pipeline.reading.files import File, as_utf8
from evenhand_pipeline.reading.graphs.markup import read_as
from evenhand_pipeline.reading.graphs.tables import GraphTables, from_matrix
from evenhand_pipeline.reading.subjects import row_numbers
from evenhand_warehouse.errors import EvenhandError, TooLargeError
from evenhand_warehouse.messages import Notes

BANNER = re.compile(rb"%+MatrixMarket\b", re.IGNORECASE)
INTEGER_FIELD = re.compile(rb"\A([^\n]*?)\b(?:unsigned-)?integer\b", re.IGNORECASE)
MAX_NODES = 50_000_000  # a file of three lines can declare any number


def read_matrix_market(file: File) -> GraphTables:
    """Reads a square matrix. One that the file declares symmetric is an undirected graph."""
    from scipy.io import mminfo, mmread

    content = as_utf8(file, Notes())
    _refuse_commas(file.name, content)
    # Under "integer", scipy would cut 0.5 to 0 in silence.
    content = INTEGER_FIELD.sub(rb"\1real", content)
    with read_as(file, "MatrixMarket"):
        rows, columns, entries, _, _, symmetry = mminfo(io.BytesIO(content))
        _check_size(file, rows=rows, columns=columns, entries=entries)
        matrix = mmread(io.BytesIO(content), spmatrix=False)
    is_symmetric = symmetry in ("symmetric", "hermitian")
    if is_symmetric:
        matrix = sparse.tril(matrix)  # scipy gives each edge both ways
    return from_matrix(
        matrix,
        row_numbers(rows),
        name=file.name,
        sha256=file.sha256,
        first_index=1,
        directed=not is_symmetric,
    )


def _check_size(file: File, *, rows: int, columns: int, entries: int) -> None:
    """Checks what the header declares, before any memory is set aside for it."""
    if rows != columns:
        raise EvenhandError(
            f"{file.name} has {rows:,} rows and {columns:,} columns, and a graph's matrix is square. Give it"
            " a row and a column for each node."
        )
    if rows > MAX_NODES:
        raise TooLargeError(
            f"{file.name} declares {rows:,} nodes, and the limit is {MAX_NODES:,}. Give an edge list."
        )
    if entries > len(file.content):
        raise EvenhandError(f"{file.name} declares {entries:,} entries, and has fewer. Make a new copy.")


def _refuse_commas(name: str, content: bytes) -> None:
    """Refuses a comma below the comments, since scipy would read 3,5 as 3."""
    comma = content.rfind(b",")
    if comma < 0:
        return
    line_start = content.rfind(b"\n", 0, comma) + 1
    if not content.startswith(b"%", line_start):
        line = content.count(b"\n", 0, comma) + 1
        raise EvenhandError(
            f"{name}, line {line}: it holds a comma, and MatrixMarket has none. Part numbers with"
            " spaces, and write decimals with a point."
        )
