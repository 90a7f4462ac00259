"""The SQL views of a recommendation audit."""

from collections.abc import Callable

from evenhand_warehouse import quoting
from evenhand_warehouse.store.manifest import Manifest


def views(manifest: Manifest, scan: Callable[[str], str]) -> dict[str, str]:
    ids = f"(SELECT id FROM {scan('subjects')})"
    users = f"(FROM {ids} POSITIONAL JOIN range({manifest.subjects}) r(subject))"
    named = f"JOIN {users} USING (subject) JOIN {scan('items')} USING (item_row)"
    facets = "".join(
        f", {column} AS {quoting.identifier(name)}" for name, column in manifest.facts["facets"].items()
    )
    outcomes, lists = [], []
    for model in manifest.models:
        start = f"SELECT {quoting.text(model.label)} AS model"
        outcomes.append(f"{start}, * FROM {ids} POSITIONAL JOIN {scan(model.file)} WHERE ndcg IS NOT NULL")
        lists.append(f"{start}, id, rank, item FROM {scan(model.facts['lists'])} {named}")
    return {
        "outcomes": " UNION ALL ".join(outcomes),
        "lists": " UNION ALL ".join(lists),
        "items": f"SELECT item, interactions{facets} FROM {scan('items')} WHERE interactions IS NOT NULL",
        "training": f"SELECT id, item FROM {scan('history')} {named}",
        "held_out": f"SELECT id, item FROM {scan('held_out')} {named}",
    }


def own_examples(manifest: Manifest, model: str) -> dict[str, str]:
    return {
        "The items listed most": (
            f"SELECT item, count(*) AS lists\nFROM lists\nWHERE model = {model}\nGROUP BY item\n"
            "ORDER BY count(*) DESC, item\nLIMIT 20"
        )
    }
