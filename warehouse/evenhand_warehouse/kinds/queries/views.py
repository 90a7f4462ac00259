"""The SQL views of many ranked lists. An id can recur, so they are joined on `query` and `id` together."""

from collections.abc import Callable

from evenhand_warehouse import quoting
from evenhand_warehouse.kinds.queries.facts import RunFacts
from evenhand_warehouse.store.manifest import Manifest


def views(manifest: Manifest, scan: Callable[[str], str]) -> dict[str, str]:
    """Returns the query behind each view. `scan` gives a stored table's name in SQL."""
    candidates = f"{scan('subjects')} POSITIONAL JOIN {scan('pools')}"
    named = f"JOIN {scan('queries')} USING (pool)"
    results = " UNION ALL ".join(
        f"""
        SELECT {quoting.text(model.label)} AS model, query, id, rank, score, tied, pool_size, relevance
        FROM (FROM {candidates} POSITIONAL JOIN {scan(model.file)}) {named}
        """
        for model in manifest.models
    )
    of_queries = RunFacts.of(manifest).of_queries
    all_attributes = queries_attributes = ""
    for attribute in manifest.attributes:
        column = f", {attribute.column} AS {quoting.identifier(attribute.name)}"
        all_attributes += column
        if attribute.name in of_queries:
            queries_attributes += column
    return {
        "subjects": f"SELECT query, id{all_attributes} FROM (FROM {candidates}) {named}",
        "results": results,
        "queries": f"SELECT DISTINCT query, pool_size{queries_attributes} FROM (FROM {candidates}) {named}",
    }


def example_queries(model: str) -> dict[str, str]:
    """Returns queries to start from, by title. `model` is a model's label, quoted for SQL."""
    return {
        "One query's list": (
            "SELECT results.rank, subjects.*\n"
            "FROM results JOIN subjects USING (query, id)\n"
            f"WHERE results.model = {model} AND query = (SELECT min(query) FROM queries)\n"
            "ORDER BY results.rank"
        ),
        "Who is most often in the top three": (
            "SELECT id, count(*) AS pools, count(*) FILTER (rank <= 3) AS in_top_three\n"
            f"FROM results\nWHERE model = {model}\n"
            "GROUP BY id\nORDER BY in_top_three DESC, id\nLIMIT 100"
        ),
        "The largest pools": "SELECT *\nFROM queries\nORDER BY pool_size DESC, query\nLIMIT 100",
    }
