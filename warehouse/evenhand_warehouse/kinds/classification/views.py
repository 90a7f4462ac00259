"""The SQL views of a classification audit."""

from collections.abc import Callable

from evenhand_warehouse import quoting
from evenhand_warehouse.kinds.classification.facts import RunFacts
from evenhand_warehouse.persons import PERSON_ID
from evenhand_warehouse.store.manifest import Manifest


def views(manifest: Manifest, scan: Callable[[str], str]) -> dict[str, str]:
    """Returns the query behind each view. `scan` gives a stored table's name in SQL."""
    queries = {"predictions": _predictions(manifest, scan)}
    if experiment := RunFacts.of(manifest).experiment:
        dataset = quoting.text(experiment.dataset)
        queries["trials"] = f"SELECT * EXCLUDE (audit) FROM {scan('trials')} WHERE dataset = {dataset}"
    return queries


def _predictions(manifest: Manifest, scan: Callable[[str], str]) -> str:
    people = f"(SELECT id FROM {scan('subjects')}) POSITIONAL JOIN {scan('truth')}"
    person = f", {PERSON_ID} AS person" if RunFacts.of(manifest).persons else ""
    if not manifest.models:  # every one failed, so the view has its columns and no rows
        columns = f"'' AS model, id, label, weight AS score, label AS prediction, weight{person}"
        return f"SELECT {columns} FROM {people} LIMIT 0"
    return " UNION ALL ".join(
        f"SELECT {quoting.text(model.label)} AS model, id, label, score, prediction, weight{person}"
        f" FROM {people} POSITIONAL JOIN {scan(model.file)}"
        for model in manifest.models
    )


def example_queries(manifest: Manifest) -> dict[str, str]:
    if not RunFacts.of(manifest).is_experiment:
        return {}
    return {"The slowest trials": "SELECT *\nFROM trials\nWHERE split = 'test'\nORDER BY fit_seconds DESC"}
