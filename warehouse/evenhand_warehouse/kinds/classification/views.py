"""The SQL views of a classification audit."""

from collections.abc import Callable

from evenhand_warehouse import quoting
from evenhand_warehouse.store.manifest import Manifest


def views(manifest: Manifest, scan: Callable[[str], str]) -> dict[str, str]:
    people = f"(SELECT id FROM {scan('subjects')}) POSITIONAL JOIN {scan('truth')}"
    predictions = " UNION ALL ".join(
        f"SELECT {quoting.text(model.label)} AS model, id, label, score, prediction, weight"
        f" FROM {people} POSITIONAL JOIN {scan(model.file)}"
        for model in manifest.models
    )
    none = (
        f"SELECT '' AS model, id, label, weight AS score, label AS prediction, weight FROM {people} LIMIT 0"
    )
    found = {"predictions": predictions or none}
    if experiment := manifest.facts.get("experiment"):
        own = quoting.text(experiment["dataset"])
        found["trials"] = f"SELECT * EXCLUDE (audit) FROM {scan('trials')} WHERE dataset = {own}"
    return found


def own_examples(manifest: Manifest, model: str) -> dict[str, str]:
    slowest = "SELECT *\nFROM trials\nWHERE split = 'test'\nORDER BY fit_seconds DESC"
    return {"The slowest trials": slowest} if manifest.is_experiment else {}
