"""Takes jobs from the catalog one at a time, and gives each a worker process."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import filelock

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.jobs import Jobs

POLL_SECONDS = 0.3
RETRY_SECONDS = 30
WORKER = (sys.executable, "-P", "-X", "utf8", "-m", "evenhand._jobs.worker")
STOPPED = "The server stopped while this ran, and nothing was stored. Run it again."
DIED = "Its worker died, perhaps for lack of memory, and nothing was stored. The log may say more."

logger = logging.getLogger("evenhand")


@contextmanager
def supervising(store: Store) -> Iterator[None]:
    """Runs the warehouse's jobs in the background, until the block ends."""
    stop = threading.Event()
    thread = threading.Thread(target=_watch, args=(store, stop), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def _watch(store: Store, stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            if store.jobs.unfinished():
                store.jobs.folder.mkdir(exist_ok=True)
                # Of two servers on one warehouse, only one runs jobs at a time.
                with suppress(filelock.Timeout), filelock.FileLock(store.jobs.folder / "lock", timeout=0):
                    _work_through(store, stop)
        except (EvenhandError, OSError) as error:
            logger.warning("Warning: jobs cannot be run just now. %s", error)
            stop.wait(RETRY_SECONDS)
        stop.wait(POLL_SECONDS)


def _work_through(store: Store, stop: threading.Event) -> None:
    jobs = store.jobs
    for job in jobs.unfinished():
        if job.state != "waiting":  # this process holds the lock, so nobody is running it
            jobs.finish(job.id, "failed", STOPPED)
    for job in jobs.unfinished():
        if not stop.is_set() and jobs.start(job.id):
            command = [*WORKER, str(store.folder), str(job.id)]
            _run(command, jobs, job.id, stop)
            # This changes nothing if the worker has already said how the job ended.
            jobs.finish(job.id, "failed", STOPPED if stop.is_set() else DIED)


def _run(command: list[str], jobs: Jobs, job_id: int, stop: threading.Event) -> None:
    with (
        jobs.log_path(job_id).open("ab") as log,
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=log, stderr=log, start_new_session=True
        ) as worker,
    ):
        try:
            while worker.poll() is None and not stop.wait(POLL_SECONDS):
                if any(job.id == job_id and job.state == "cancelling" for job in jobs.unfinished()):
                    break
        finally:
            end_with_its_children(worker.pid)


def end_with_its_children(worker: int) -> None:
    """Kills a worker, and any processes that its builder has started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(worker)], capture_output=True)
    else:
        with suppress(ProcessLookupError):
            os.killpg(worker, signal.SIGKILL)
