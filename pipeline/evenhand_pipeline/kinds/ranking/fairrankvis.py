"""FairRankVis's cached results, turned into nodes, edges and published scores."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from evenhand_warehouse.errors import EvenhandError

FILES = ("nodes.csv", "edges.csv", "published_scores.csv")


def convert(paths: Sequence[Path], *, id_prefix: str = "") -> dict[str, bytes]:
    """Paths are named `<data>_<model>_pagerank.json`. With a prefix, row numbers replace the ids."""
    try:
        results = {path.name.split("_")[1]: json.loads(path.read_bytes()) for path in paths}
        return dict(zip(FILES, _tables(results, id_prefix), strict=True))
    except (ValueError, KeyError, TypeError) as error:
        raise EvenhandError(
            f"{paths[0].parent}: a file is not as FairRankVis published it ({error!r}). Delete"
            f" {' and '.join(path.name for path in paths)} to download again."
        ) from error


def _tables(results: dict[str, Any], id_prefix: str) -> tuple[bytes, bytes, bytes]:
    given = next(iter(results.values()))["input"]
    nodes = given["nodes"]
    ids = {key: f"{id_prefix}{row:03}" if id_prefix else key for row, key in enumerate(nodes, 1)}
    values = {
        name: [label["map"].get(str(node[name]), "") for node in nodes.values()]
        for name, label in given["labels"].items()
    }
    values = {name: column for name, column in values.items() if any(value != "" for value in column)}
    edges = ((ids[str(edge["source"])], ids[str(edge["target"])]) for edge in given["edges"].values())
    scores = {"pagerank": [given["topological_feature"]["pagerank"][key]["score"] for key in nodes]}
    for model, result in results.items():
        scores[model] = [result["output"]["res"][key]["res"] for key in nodes]
    return (
        _csv(["id", *values], zip(ids.values(), *values.values(), strict=True)),
        _csv(["source", "target"], edges),
        _csv(["id", *scores], zip(ids.values(), *scores.values(), strict=True)),
    )


def _csv(header: list[str], rows: Iterable[Sequence[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue().encode()
