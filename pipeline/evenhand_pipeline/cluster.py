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
CONNECT_SECONDS, WORKERLESS_SECONDS = 10, 60

_ONE_AT_A_TIME = threading.Lock()
_current: ContextVar["Cluster | None"] = ContextVar("cluster", default=None)


class WorkerDiedError(EvenhandError):
    """A task ended every worker that tried it."""


class Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self.address = address

    def share(self, value: Any) -> Any:
        """As a task, and not scattered, so that the scheduler can make it again when a worker dies."""
        import cloudpickle

        own = _modules_in(Path.cwd())  # the workers cannot import those
        for module in own:
            cloudpickle.register_pickle_by_value(module)
        try:
            return self.submit(cloudpickle.loads, cloudpickle.dumps(value))
        except (TypeError, pickle.PicklingError) as error:
            raise EvenhandError(
                f"{option('scheduler', self.address)}: a model cannot be sent there ({error}). Run it without"
                f" {option('scheduler')}."
            ) from error
        finally:
            for module in own:
                cloudpickle.unregister_pickle_by_value(module)

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # that the task is large
            return self._client.submit(function, *arguments, key=f"evenhand-{uuid.uuid4().hex}")

    def finishing(self, futures: Sequence[Any]) -> Iterator[Any]:
        """Each as it ends. Dask itself would wait for ever on a cluster with no worker left."""
        from distributed import wait

        waiting, last_seen = set(futures), time.monotonic()
        while waiting:
            try:
                done, waiting = wait(waiting, timeout=2, return_when="FIRST_COMPLETED")
                yield from done
                last_seen = time.monotonic()
            except TimeoutError:
                if self._client.nthreads():
                    last_seen = time.monotonic()
                elif time.monotonic() - last_seen > WORKERLESS_SECONDS:
                    raise EvenhandError(
                        f"{option('scheduler', self.address)} has no worker. Start one."
                    ) from None

    def result(self, future: Any) -> Any:
        from distributed import KilledWorker

        try:
            return next(self.finishing([future])).result()
        except KilledWorker as error:
            raise WorkerDiedError(
                f"{option('scheduler', self.address)}: a task ended every worker that tried it. Give them more memory."
            ) from error
        except ImportError as error:
            raise EvenhandError(
                f"{option('scheduler', self.address)}: a worker lacks {error.name}. Install it there."
            ) from error

    def require_this_version(self) -> None:
        found = self._client.run(version, "evenhand", on_error="return")
        if others := [worker for worker, theirs in found.items() if theirs != version("evenhand")]:
            raise EvenhandError(
                f"{option('scheduler', self.address)}: the worker {others[0]} lacks evenhand {version('evenhand')}."
                " Install it there."
            )


def current() -> Cluster | None:
    return _current.get()


@contextmanager
def using(address: str | None) -> Iterator[None]:
    if address is None:
        yield
        return
    extras.require("dask", option("scheduler"))
    from distributed import Client
    from distributed.comm import CommClosedError, resolve_address

    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # its faults are reported here
    try:
        resolve_address(address)  # a client made from a malformed one hangs as it is collected
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise EvenhandError(
            f"{option('scheduler', address)} cannot be reached. Start it, or give an address like tcp://host:8786."
        ) from error
    token = _current.set(cluster := Cluster(client, address))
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


def mapped(function: Callable[[Any], T], items: Sequence[Any], *, threads: bool) -> Iterator[T]:
    """In order. `threads` says whether one process may run several at once."""
    if cluster := current():
        shared = cluster.share(function)
        return map(
            cluster.result, [cluster.submit(_call if threads else alone, shared, item) for item in items]
        )
    return local_threads().map(function, items) if threads else map(function, items)


@cache
def local_threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(min(os.cpu_count() or 1, 8))


if hasattr(os, "register_at_fork"):  # a forked process has the pool, but none of its threads
    os.register_at_fork(after_in_child=local_threads.cache_clear)


def _call(function: Callable[..., T], *arguments: Any) -> T:
    return function(*arguments)


def alone(function: Callable[..., T], *arguments: Any) -> T:
    """For work that sets the process's own state, such as its seeds, on a worker with several threads."""
    with _ONE_AT_A_TIME:
        return function(*arguments)


def _modules_in(folder: Path) -> list[Any]:
    files = (
        (module, vars(module).get("__file__"))
        for module in list(sys.modules.values())
        if isinstance(module, ModuleType)
    )
    return [
        module
        for module, file in files
        if file
        and Path(file).is_relative_to(folder)
        and not Path(file).is_relative_to(sys.base_prefix)
        and not ("site-packages" in file or module.__name__.startswith(("evenhand", "__m")))
    ]
