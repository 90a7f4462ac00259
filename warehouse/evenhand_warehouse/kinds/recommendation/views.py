"""The SQL views of a recommendation audit."""

from collections.abc import Callable

from evenhand_warehouse import quoting
from evenhand_warehouse.kinds.recommendation.facts import ModelFacts, RunFacts
from evenhand_warehouse.store.manifest import Manifest


def views(manifest: Manifest, scan: Callable[[str], str]) -> dict[str, str]:
    """Returns the query behind each view. `scan` gives a stored table's name in SQL."""
    ids = f"(SELECT id FROM {scan('subjects')})"
    numbered_ids = f"(FROM {ids} POSITIONAL JOIN range({manifest.subjects}) r(subject))"
    # Stored tables hold the row numbers of users and items, and views show their ids.
    join_ids = f"JOIN {numbered_ids} USING (subject) JOIN {scan('items')} USING (item_row)"

    # A person with no held-out link is still suggested to others, and so has outcomes.
    who_counts = "true" if RunFacts.of(manifest).links else "ndcg IS NOT NULL"
    outcomes = []
    lists = []
    for model in manifest.models:
        select = f"SELECT {quoting.text(model.label)} AS model"
        outcomes.append(f"{select}, * FROM {ids} POSITIONAL JOIN {scan(model.file)} WHERE {who_counts}")
        lists.append(f"{select}, id, rank, item FROM {scan(ModelFacts.of(model).lists)} {join_ids}")

    item_columns = ["item", "interactions"]
    for facet, column in RunFacts.of(manifest).facets.items():
        item_columns.append(f"{column} AS {quoting.identifier(facet)}")
    return {
        "outcomes": " UNION ALL ".join(outcomes),
        "lists": " UNION ALL ".join(lists),
        "items": f"SELECT {', '.join(item_columns)} FROM {scan('items')} WHERE interactions IS NOT NULL",
        "training": f"SELECT id, item FROM {scan('history')} {join_ids}",
        "held_out": f"SELECT id, item FROM {scan('held_out')} {join_ids}",
    }


def example_queries(model: str) -> dict[str, str]:
    """Returns queries to start from, by title. `model` is a model's label, quoted for SQL."""
    return {
        "The items listed most": (
            f"SELECT item, count(*) AS lists\nFROM lists\nWHERE model = {model}\nGROUP BY item\n"
            "ORDER BY count(*) DESC, item\nLIMIT 20"
        )
    }
