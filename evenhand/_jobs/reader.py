"""Reads uploads in processes of their own, so that no file can stall the server or use up its memory.

A process is kept for the next question, since it has loaded its libraries and remembers what it has read.
`reviewing.py` is what it runs.
"""

import json
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Any

from evenhand_warehouse.errors import EvenhandError, TooLargeError

MAX_SECONDS = 60
MAX_IDLE_SECONDS = 300
MAX_PROCESSES = 2


class _Process:
    """A child that answers each line of JSON with another."""

    def __init__(self, folder: Path) -> None:
        words = [sys.executable, "-P", "-m", "evenhand._jobs.reviewing", str(folder)]
        self._child = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._timer: threading.Timer | None = None
        self._has_run_out = threading.Event()
        self.end = weakref.finalize(self, _end, self._child)
        self.end_after(MAX_IDLE_SECONDS)

    def wake(self) -> bool:
        """Stops its clock, and returns whether it is still there to be asked."""
        if self._timer:
            self._timer.cancel()
            self._timer.join()
        return not self._has_run_out.is_set() and self._child.poll() is None

    def end_after(self, seconds: float) -> None:
        self.wake()
        self._timer = threading.Timer(seconds, _run_out, [self._child, self._has_run_out])
        self._timer.daemon = True
        self._timer.start()

    def ask(self, question: dict[str, Any]) -> Any:
        assert self._child.stdin
        assert self._child.stdout
        self.end_after(MAX_SECONDS)
        with suppress(OSError, ValueError):
            self._child.stdin.write(json.dumps(question).encode() + b"\n")
            self._child.stdin.flush()
            return json.loads(self._child.stdout.readline())
        if self._has_run_out.is_set():
            raise TooLargeError(
                f"The files could not be read within {MAX_SECONDS} seconds. Parquet is quicker to read."
            )
        raise EvenhandError("The files could not be read. The server's log has the details.")


def _run_out(child: subprocess.Popen[bytes], has_run_out: threading.Event) -> None:
    has_run_out.set()
    child.kill()
    child.wait()


def _end(child: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), child:  # which closes its pipes, and waits for it
        child.kill()


class Reader:
    """The processes that read one warehouse's uploads."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._idle: list[_Process] = []
        self._lock = threading.Lock()
        self._turns = threading.Semaphore(MAX_PROCESSES)

    def get_ready(self) -> None:
        """Starts a process if none is waiting and there is room for one, and does not wait for it."""
        if not self._turns.acquire(blocking=False):
            return
        try:
            self._put_back(self._take())
        finally:
            self._turns.release()

    def ask(self, question: dict[str, Any], *, is_heavy: bool = False) -> Any:
        """Returns the answer. After a heavy question the process ends, which gives its memory back."""
        with self._turns:
            process = self._take()
            try:
                answer = process.ask(question)
            except EvenhandError:
                process.end()
                raise
            if is_heavy:
                process.end()
            else:
                self._put_back(process)
            return answer

    def _take(self) -> _Process:
        with self._lock:
            while self._idle:
                process = self._idle.pop()
                if process.wake():
                    return process
                process.end()
        return _Process(self._folder)

    def _put_back(self, process: _Process) -> None:
        process.end_after(MAX_IDLE_SECONDS)
        with self._lock:
            self._idle.append(process)
