"""One run of an audit, and the questions that it answers."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from evenhand._api.declared import AuditVerbs
from evenhand._verbs.verb import Verb
from evenhand_warehouse.readable import readable
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted


class Audit(AuditVerbs):
    """One run of an audit. Get one from a `Warehouse`, by building it or as `warehouse["name"]`.

    Attributes:
        name: The audit's name.
        kind: The kind of audit.
        run: This run's number, from 1.
        subjects: How many people, nodes or users it has.
        models: The labels of its models.
        attributes: The names of the attributes that groups can be made of.
        notes: What was decided while its inputs were read.
    """

    def __init__(self, store: Store, run: Run) -> None:
        self._store = store
        self._run = run
        self.name: str = run.entry.audit
        self.kind: str = run.entry.kind
        self.run: int = run.entry.number
        self.subjects: int = run.entry.subjects
        self.models: list[str] = list(run.entry.models)
        self.attributes: list[str] = [attribute.name for attribute in run.manifest.attributes]
        self.notes: list[str] = [str(note) for note in run.manifest.provenance.notes]

    def __repr__(self) -> str:
        return readable(
            f"<{self.kind} audit {self._run.entry.reference}: {counted(self.subjects, 'subject')};"
            f" models {', '.join(self.models)}; attributes {', '.join(self.attributes) or 'none'}>"
        )

    def export(self, folder: str | os.PathLike[str]) -> dict[str, Path]:
        """Writes each of the run's SQL views as Parquet. They hold a row for each person.

        Args:
            folder: Where to write them. No file there is overwritten.

        Returns:
            Each file's path, by the name of its view.
        """
        from evenhand_pipeline.datasets.saving import save_files
        from evenhand_warehouse.sql.views import as_parquet

        views = as_parquet(self._store, self._run)
        paths = save_files(Path(folder), {f"{name}.parquet": content for name, content in views.items()})
        return dict(zip(views, paths, strict=True))

    def _ask(self, verb: Verb[Any], given: Mapping[str, Any]) -> Any:
        return verb.ask(self._store, self._run, given)
