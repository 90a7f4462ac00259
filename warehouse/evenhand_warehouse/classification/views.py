"""The SQL views of a classification audit."""

from collections.abc import Callable

from evenhand_warehouse import quoting
from evenhand_warehouse.store.manifest import Manifest

MODEL_FACTS = {"threshold": "DOUBLE", "strictly_above": "BOOLEAN"}


def views(manifest: Manifest, scan: Callable[[str], str]) -> dict[str, str]:
    predictions = " UNION ALL ".join(
        f"SELECT {quoting.text(model.label)} AS model, id, label, score, prediction, weight"
        f" FROM (SELECT id FROM {scan('subjects')}) POSITIONAL JOIN {scan('truth')} POSITIONAL JOIN"
        f" {scan(model.file)}"
        for model in manifest.models
    )
    return {"predictions": predictions}
