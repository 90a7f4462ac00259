"""The process of one job. What it writes to standard error is the job's log."""

import logging
import os
import sys
import tempfile
import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from evenhand._api.warehouse import logger
from evenhand._jobs.supervisor import STOPPED, end_with_its_children
from evenhand._jobs.workshop import Workshop
from evenhand_dashboard.auth.server_paths import without_paths
from evenhand_dashboard.labels import naming_by_labels
from evenhand_dashboard.workshop import Form, listed
from evenhand_pipeline import progress
from evenhand_pipeline.builder import builders, generators
from evenhand_pipeline.building import build
from evenhand_pipeline.own_code import refusing_import_paths
from evenhand_warehouse.errors import EvenhandError, listing, rewording_errors
from evenhand_warehouse.messages import naming_options
from evenhand_warehouse.readable import readable
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.jobs import Job

REPORT_EVERY_SECONDS = 0.5


def run(store: Store, job: Job) -> None:
    """Does a job, and records how it ended."""
    workshop = Workshop(store)
    form = workshop.forms[job.request["form"]]
    with naming_options(naming_by_labels(form.options)):
        _run(store, job, workshop, form)


def _run(store: Store, job: Job, workshop: Workshop, form: Form) -> None:
    try:
        with refusing_import_paths(), progress.reporting_to(_reporter(store, job)):
            options = workshop.checked_options(form, job.request["values"])
            work = _generate if form.generates else _build
            message = work(store, job, form, options)
        store.jobs.finish(job.id, "done", message)
    except EvenhandError as error:
        with rewording_errors(partial(without_paths, store)):
            message = str(error)
        for line in message.split("\n"):
            logger.error("%s", line)
        store.jobs.finish(job.id, "failed", message)
    except Exception as error:
        logger.exception("The job failed")
        store.jobs.finish(
            job.id, "failed", f"It failed with {type(error).__name__}. The log has the details."
        )


def _build(store: Store, job: Job, form: Form, options: dict[str, Any]) -> str:
    # A run of generated uploads says so.
    files = [field for field in form.fields if field.kind in ("file", "files")]
    keys = [key for field in files for key in listed(job.request["values"].get(field.name))]
    origins = [origin for key in keys if (origin := store.uploads.get(key).origin)]
    build(store, builders()[form.name], job.name, options, origin=origins[0] if origins else "")
    return "The run was stored."


def _generate(store: Store, job: Job, form: Form, options: dict[str, Any]) -> str:
    progress.report("Generating")
    origin = f"Generated data: {form.purpose.removeprefix('Generate ')}"
    with tempfile.TemporaryDirectory() as folder:
        generator = generators()[form.name]
        uploads = []
        for path in generator.write(generator.recipe.of(options), Path(folder)).values():
            with path.open("rb") as file:
                uploads.append(store.uploads.add(f"{job.name}-{path.name}", file, job.author, origin))
    store.jobs.record_uploads(job.id, [upload.id for upload in uploads])
    return f"Kept as {listing(upload.name for upload in uploads)}."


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
