"""Where work runs: on this machine's threads, or on a Dask cluster. The work itself is the same code."""

import logging
import os
import pickle
import sys
import threading
import time
import uuid
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from importlib.metadata import version
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from evenhand_pipeline import extras
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option

T = TypeVar("T")
CONNECT_SECONDS = 10
POLL_SECONDS = 2
MAX_SECONDS_WITHOUT_WORKERS = 60
MAX_THREADS = 8

_ONE_AT_A_TIME = threading.Lock()
_current: ContextVar["Cluster | None"] = ContextVar("cluster", default=None)


class WorkerDiedError(EvenhandError):
    """A task ended every worker that tried it."""


class Cluster:
    """A connection to a Dask scheduler, whose faults are worded for the user."""

    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self._place = option("scheduler", address)
        self.address = address

    def share(self, value: Any) -> Any:
        """Sends a value once, and returns a future that tasks can take in its place.

        It goes as a task, and is not scattered, so that the scheduler can make it again when a worker dies.
        """
        import cloudpickle

        local_modules = _modules_in(Path.cwd())  # the workers cannot import those
        for module in local_modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            return self.submit(cloudpickle.loads, cloudpickle.dumps(value))
        except (TypeError, pickle.PicklingError) as error:
            raise EvenhandError(
                f"{self._place}: a model cannot be sent there ({error}). Run it without"
                f" {option('scheduler')}."
            ) from error
        finally:
            for module in local_modules:
                cloudpickle.unregister_pickle_by_value(module)

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Starts a task, and returns its future."""
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # that the task is large
            return self._client.submit(function, *arguments, key=f"evenhand-{uuid.uuid4().hex}")

    def finishing(self, futures: Sequence[Any]) -> Iterator[Any]:
        """Yields each future as it ends. Dask itself would wait for ever on a cluster with no worker."""
        from distributed import wait

        waiting = set(futures)
        worker_last_seen = time.monotonic()
        while waiting:
            try:
                done, waiting = wait(waiting, timeout=POLL_SECONDS, return_when="FIRST_COMPLETED")
                yield from done
                worker_last_seen = time.monotonic()
            except TimeoutError:
                if self._client.nthreads():
                    worker_last_seen = time.monotonic()
                elif time.monotonic() - worker_last_seen > MAX_SECONDS_WITHOUT_WORKERS:
                    raise EvenhandError(f"{self._place} has no worker. Start one.") from None

    def result(self, future: Any) -> Any:
        """Waits for a task, and returns what it returned."""
        from distributed import KilledWorker

        try:
            return next(self.finishing([future])).result()
        except KilledWorker as error:
            raise WorkerDiedError(
                f"{self._place}: a task ended every worker that tried it. Give them more memory."
            ) from error
        except ImportError as error:
            raise EvenhandError(f"{self._place}: a worker lacks {error.name}. Install it there.") from error

    def require_this_version(self) -> None:
        """Refuses a cluster where any worker has another version of evenhand, or none."""
        ours = version("evenhand")
        for worker, theirs in self._client.run(version, "evenhand", on_error="return").items():
            if theirs != ours:
                raise EvenhandError(
                    f"{self._place}: the worker {worker} lacks evenhand {ours}. Install it there."
                )


def current() -> Cluster | None:
    """Returns the cluster in use, or None if work runs on this machine."""
    return _current.get()


@contextmanager
def using(address: str | None) -> Iterator[None]:
    """Runs work on the Dask scheduler at this address meanwhile, or on this machine if there is none."""
    if address is None:
        yield
        return
    extras.require("dask", option("scheduler"))
    from distributed.comm import CommClosedError

    client = _connect(address)
    cluster = Cluster(client, address)
    token = _current.set(cluster)
    try:
        with client.as_current():
            cluster.require_this_version()
            yield
    except (CommClosedError, CancelledError, OSError) as error:
        if client.status == "running" and not isinstance(error, CommClosedError | CancelledError):
            raise  # a fault of this machine's
        raise EvenhandError(
            f"{option('scheduler', address)} was lost, and nothing was stored. Run it again."
        ) from error
    finally:
        _current.reset(token)
        with suppress(OSError):
            client.close()


def _connect(address: str) -> Any:
    from distributed import Client
    from distributed.comm import resolve_address

    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # its faults are reported here
    try:
        resolve_address(address)  # a client made from a malformed one hangs as it is collected
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise EvenhandError(
            f"{option('scheduler', address)} cannot be reached. Start it, or give an address like"
            " tcp://host:8786."
        ) from error


def mapped(function: Callable[[Any], T], items: Sequence[Any], *, threads: bool) -> Iterator[T]:
    """Calls a function on each item, on the cluster in use or else here, and gives the results in order.

    Args:
        function: The work. It is sent to a cluster once, with all that it refers to.
        items: The argument of each call.
        threads: Whether one process may run several calls at once.
    """
    if cluster := current():
        shared_function = cluster.share(function)
        caller = _call if threads else alone
        futures = [cluster.submit(caller, shared_function, item) for item in items]
        return map(cluster.result, futures)
    if threads:
        return local_threads().map(function, items)
    return map(function, items)


@cache
def local_threads() -> ThreadPoolExecutor:
    """Returns this process's one pool of threads."""
    return ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS))


if hasattr(os, "register_at_fork"):  # a forked process has the pool, but none of its threads
    os.register_at_fork(after_in_child=local_threads.cache_clear)


def _call(function: Callable[..., T], *arguments: Any) -> T:
    return function(*arguments)


def alone(function: Callable[..., T], *arguments: Any) -> T:
    """Runs one such call at a time in a process: for work that sets its state, such as its seeds."""
    with _ONE_AT_A_TIME:
        return function(*arguments)


def _modules_in(folder: Path) -> list[ModuleType]:
    """Returns the user's own modules that were imported from a folder."""
    modules = []
    for module in list(sys.modules.values()):
        if not isinstance(module, ModuleType):
            continue
        file = vars(module).get("__file__")
        if not file or not Path(file).is_relative_to(folder):
            continue
        is_installed = Path(file).is_relative_to(sys.base_prefix) or "site-packages" in file
        is_this_program = module.__name__.startswith(("evenhand", "__main__", "__mp_main__"))
        if not is_installed and not is_this_program:
            modules.append(module)
    return modules
