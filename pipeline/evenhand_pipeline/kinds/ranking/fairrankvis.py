"""FairRankVis's cached results, turned into nodes, edges and published scores."""

import csv
import io
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from evenhand_warehouse.errors import EvenhandError

FILES = {"nodes": "nodes.csv", "edges": "edges.csv", "scores": "published_scores.csv"}

Columns = dict[str, list[Any]]


def convert(paths: Sequence[Path], *, id_prefix: str = "") -> dict[str, bytes]:
    """Returns the content of each of `FILES`, by its name.

    Args:
        paths: One data set's results, each named `<data>_<model>_pagerank.json`.
        id_prefix: If given, a node's id is this and its row's number, in place of its account's.
    """
    try:
        results = {path.name.split("_")[1]: json.loads(path.read_bytes()) for path in paths}
        graph = next(iter(results.values()))["input"]  # each result repeats it
        ids = _ids(graph, id_prefix)
        return {
            FILES["nodes"]: _as_csv(_nodes(graph, ids)),
            FILES["edges"]: _as_csv(_edges(graph, ids)),
            FILES["scores"]: _as_csv(_scores(graph, ids, results)),
        }
    except (ValueError, KeyError, TypeError) as error:
        raise EvenhandError(
            f"{paths[0].parent}: a file is not as FairRankVis published it ({error!r}). Delete"
            f" {' and '.join(path.name for path in paths)} to download again."
        ) from error


def _ids(graph: dict[str, Any], id_prefix: str) -> dict[str, str]:
    """Returns each node's id, by its key in the results."""
    if id_prefix:
        return {key: f"{id_prefix}{row:03}" for row, key in enumerate(graph["nodes"], start=1)}
    return {key: key for key in graph["nodes"]}


def _nodes(graph: dict[str, Any], ids: dict[str, str]) -> Columns:
    columns: Columns = {"id": list(ids.values())}
    for name, label in graph["labels"].items():
        values = [label["map"].get(str(node[name]), "") for node in graph["nodes"].values()]
        if any(value != "" for value in values):
            columns[name] = values
    return columns


def _edges(graph: dict[str, Any], ids: dict[str, str]) -> Columns:
    edges = graph["edges"].values()
    return {
        "source": [ids[str(edge["source"])] for edge in edges],
        "target": [ids[str(edge["target"])] for edge in edges],
    }


def _scores(graph: dict[str, Any], ids: dict[str, str], results: Mapping[str, Any]) -> Columns:
    pagerank = graph["topological_feature"]["pagerank"]
    columns: Columns = {"id": list(ids.values()), "pagerank": [pagerank[key]["score"] for key in ids]}
    for model, result in results.items():
        columns[model] = [result["output"]["res"][key]["res"] for key in ids]
    return columns


def _as_csv(columns: Columns) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(zip(*columns.values(), strict=True))
    return text.getvalue().encode()
