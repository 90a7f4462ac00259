"""Reads an upload in a process of its own, so that no file can stall the server or use up its memory."""

import json
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

from evenhand_dashboard.workshop import Sample
from evenhand_pipeline.reading import conventions
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.readable import shortened

SECONDS = 60
ROWS, COLUMNS, CHARACTERS, VALUES = 5, 2_000, 60, 20


def sample_of(name: str, path: Path, role: str, sheet: str | None) -> Sample:
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=json.dumps([name, str(path), role, sheet]).encode(),
            capture_output=True,
            timeout=SECONDS,
        )
        return Sample(**json.loads(child.stdout))
    except (subprocess.TimeoutExpired, ValueError):
        raise EvenhandError(
            f"{name} could not be read within {SECONDS} seconds. Try again, or save it as Parquet."
        ) from None


def _read(name: str, path: Path, role: str) -> Sample:
    import pyarrow as pa
    import pyarrow.compute as pc

    from evenhand_pipeline.kinds.ranking.edges import SOURCES
    from evenhand_pipeline.kinds.ranking.graph_sources import read_graph
    from evenhand_pipeline.kinds.recommendation.columns import ALL_USUAL, read_rows
    from evenhand_pipeline.reading.files import Alias
    from evenhand_pipeline.reading.sources import read_table

    def few(values: pa.Array) -> list[str]:
        distinct = [] if pa.types.is_nested(values.type) else values.unique().drop_null()
        return (
            sorted({str(value.as_py()).strip() for value in distinct} - {""})
            if len(distinct) <= VALUES
            else []
        )

    def blanks(values: pa.Array) -> int:
        is_text = pa.types.is_string(values.type)
        spaces = pc.sum(pc.equal(pc.utf8_trim_whitespace(values), "")).as_py() if is_text else 0
        return int(values.null_count + (spaces or 0))

    upload = Alias(name, path)
    graph = read_graph(upload)
    table = (
        graph.nodes
        if graph
        else read_rows(upload, f"--{role}")
        if role == "interactions"
        else read_table(upload, f"--{role}", (*ALL_USUAL, *SOURCES))
    )
    columns = table.values[:COLUMNS]
    rows = [
        ["" if value is None else shortened(str(value), CHARACTERS) for value in row]
        for row in zip(*(values[:ROWS].to_pylist() for values in columns), strict=True)
    ]
    notes = [*table.notes, *["This is a graph, and these are its nodes."] * bool(graph)]
    return Sample(
        table.names[:COLUMNS], rows, len(table), list(map(few, columns)), notes, list(map(blanks, columns))
    )


if __name__ == "__main__":
    name, path, role, sheet = json.load(sys.stdin)
    try:
        with conventions.following({"sheet": sheet}):
            found = _read(name, Path(path), role)
    except EvenhandError as error:
        found = Sample(fault=str(error))
    json.dump(asdict(found), sys.stdout)
