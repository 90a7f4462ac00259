"""Where a builder's drafts become runs."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from evenhand_pipeline import progress
from evenhand_warehouse.readable import without_controls
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.store.writing import Draft

logger = logging.getLogger("evenhand")


class Destination:
    """An audit in a warehouse, to which a builder is about to add a run.

    Attributes:
        store: The warehouse.
        name: The audit's name.
        origin: What to say of where the data came from, if the draft does not say.
        runs: What has been published so far.
    """

    def __init__(self, store: Store, name: str, *, command: Sequence[str], origin: str = "") -> None:
        self.store = store
        self.name = name
        self.origin = origin
        self.runs: list[Run] = []
        self._command = list(command)

    def publish(self, draft: Draft, name: str | None = None) -> Run:
        """Stores a draft as a run of the audit, or of the one called `name`, and logs its notes."""
        progress.report("Storing the run")
        notes = [
            replace(note, text=without_controls(note.text), advice=without_controls(note.advice))
            for note in draft.provenance.notes
        ]
        origin = draft.provenance.origin or self.origin
        provenance = replace(draft.provenance, command=self._command, notes=notes, origin=origin)
        run = self.store.publish(name or self.name, replace(draft, provenance=provenance))
        for note in notes:
            logger.warning("Note: %s", note)
        self.runs.append(run)
        return run
