"""The process of one job. What it writes to standard error is the job's log."""

import logging
import os
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import evenhand
from evenhand._api.audit import Audit
from evenhand._api.warehouse import Warehouse
from evenhand._jobs.arguments import in_the_forms_words
from evenhand._jobs.supervisor import STOPPED, end_with_its_children
from evenhand._jobs.workshop import Workshop
from evenhand_dashboard.workshop import Form
from evenhand_pipeline import progress
from evenhand_pipeline.own_code import refusing_import_paths
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.readable import readable
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.jobs import Job
from evenhand_warehouse.store.writing import Draft

REPORT_EVERY_SECONDS = 0.5

logger = logging.getLogger("evenhand")


class _JobsWarehouse(Warehouse):
    def __init__(self, store: Store) -> None:
        self._store = store
        self.folder = store.folder

    def _publish(self, name: str, draft: Draft, made_by: Sequence[str]) -> Audit:
        """A run of generated uploads says so."""
        hashes = {each.sha256 for each in draft.provenance.inputs}
        origins = [
            draft.provenance.origin,
            *(u.origin for u in self._store.uploads.all() if u.sha256 in hashes),
        ]
        provenance = replace(draft.provenance, origin=next(filter(None, origins), ""))
        return super()._publish(name, replace(draft, provenance=provenance), made_by)


def run(store: Store, job: Job) -> None:
    workshop = Workshop(store)
    form = workshop.forms[job.request["form"]]
    try:
        with refusing_import_paths(), progress.reporting_to(_reporter(store, job)):
            options = workshop.options(form, job.request["values"])
            if form.generates:
                message = _generate(store, job, form, options)
            else:
                getattr(_JobsWarehouse(store), form.name)(job.name, **options)
                message = "The run was stored."
        store.jobs.finish(job.id, "done", message)
    except EvenhandError as error:
        message = in_the_forms_words(form, str(error))
        for line in message.split("\n"):
            logger.error("%s", line)
        store.jobs.finish(job.id, "failed", message)
    except Exception as error:
        logger.exception("The job failed")
        store.jobs.finish(
            job.id, "failed", f"It failed with {type(error).__name__}. The log has the details."
        )


def _generate(store: Store, job: Job, form: Form, options: dict[str, Any]) -> str:
    progress.report("Generating")
    origin = f"Generated data: {form.purpose.removeprefix('Generate ')}"
    with tempfile.TemporaryDirectory() as folder:
        names = []
        for path in getattr(evenhand, form.name)(folder, **options).values():
            with path.open("rb") as file:
                names.append(store.uploads.add(f"{job.name}-{path.name}", file, job.author, origin).name)
    return f"Kept as {listing(names)}."


def _reporter(store: Store, job: Job) -> progress.Listener:
    last_step, last_time = "", 0.0

    def report(step: str, done: float | None) -> None:
        nonlocal last_step, last_time
        if step != last_step:
            logger.info("%s", step)
        if step != last_step or time.monotonic() - last_time > REPORT_EVERY_SECONDS:
            store.jobs.report(job.id, readable(step), done)
            last_step, last_time = step, time.monotonic()

    return report


def _end_with_the_server(store: Store, job_id: int, pipe: int) -> None:
    """The server holds the other end of the pipe, which closes however it dies."""
    os.read(pipe, 1)
    with suppress(EvenhandError):
        store.jobs.finish(job_id, "failed", STOPPED)
    end_with_its_children(os.getpid())
    os._exit(1)


def main(folder: str, job_id: int) -> None:
    logging.Formatter.converter = time.gmtime
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logger.setLevel(logging.INFO)
    store = Store(folder, job=job_id)
    # Not as standard input: on Windows, loading a library waits for any read of that to end.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_end_with_the_server, args=(store, job_id, pipe), daemon=True).start()
    if sys.platform != "win32":
        os.nice(10)  # readers come first
    run(store, store.jobs.get(job_id))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
