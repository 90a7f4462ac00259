"""The SQL views of a ranking audit."""

from collections.abc import Callable

from evenhand_warehouse import quoting
from evenhand_warehouse.store.manifest import Manifest


def views(manifest: Manifest, scan: Callable[[str], str]) -> dict[str, str]:
    """Returns the query behind each view. `scan` gives a stored table's name in SQL."""
    ids = f"(SELECT id FROM {scan('subjects')})"
    positions = " UNION ALL ".join(
        f"SELECT {quoting.text(model.label)} AS model, id, score, rank, tied FROM {ids} POSITIONAL JOIN"
        f" {scan(model.file)}"
        for model in manifest.models
    )
    # Stored edges name nodes by their rows.
    numbered = f"({ids} POSITIONAL JOIN range({manifest.subjects}) AS numbers(node))"
    edges = f"""
        SELECT sources.id AS source, targets.id AS target, weight
        FROM {scan("edges")} AS stored
        JOIN {numbered} AS sources ON sources.node = stored.source
        JOIN {numbered} AS targets ON targets.node = stored.target
    """
    return {"positions": positions, "edges": edges}


def example_queries(model: str) -> dict[str, str]:
    """Returns queries to start from, by title. `model` is a model's label, quoted for SQL."""
    return {
        "The top ten": f"SELECT id, score\nFROM positions\nWHERE model = {model}\nORDER BY rank\nLIMIT 10"
    }
