"""The SQL views of many ranked lists."""

from collections.abc import Callable

from evenhand_warehouse import quoting
from evenhand_warehouse.store.manifest import Manifest


def views(manifest: Manifest, scan: Callable[[str], str]) -> dict[str, str]:
    """Returns the query behind each view. `scan` gives a stored table's name in SQL."""
    results = " UNION ALL ".join(
        f"""
        SELECT {quoting.text(model.label)} AS model, query, id, rank, score, tied, pool_size, relevance
        FROM (FROM {scan("subjects")} POSITIONAL JOIN {scan("pools")} POSITIONAL JOIN {scan(model.file)})
        JOIN {scan("queries")} USING (pool)
        """
        for model in manifest.models
    )
    return {"results": results}
