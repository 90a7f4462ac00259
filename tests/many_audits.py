"""A warehouse of hundreds of audits in a moment, for tests and benchmarks."""

import shutil
import uuid
from datetime import datetime, timedelta
from itertools import cycle


def multiply(store, total):
    """Copies the audits in turn until there are so many, as copy_1 and so on, each a day before the last."""
    originals = store.latest()
    with store.database.transaction() as connection:
        for number, original in zip(range(1, total - len(originals) + 1), cycle(originals)):
            run_id = uuid.uuid4().hex
            shutil.copytree(store.folder / "runs" / original.id, store.folder / "runs" / run_id)
            created = datetime.fromisoformat(originals[0].created) - timedelta(days=number)
            connection.execute(
                """
                INSERT INTO runs (id, audit, kind, number, created, subjects, models, manifest_sha256)
                SELECT ?, ?, kind, 1, ?, subjects, models, manifest_sha256 FROM runs WHERE id = ?
                """,
                [run_id, f"copy_{number}", created.strftime("%Y-%m-%dT%H:%M:%SZ"), original.id],
            )
