"""Results go to standard output; progress, notes and warnings go to standard error."""

import shlex
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from evenhand.cli.flags import Format
from evenhand_pipeline import progress
from evenhand_warehouse.readable import escaped, readable

if TYPE_CHECKING:
    from evenhand import Rows

LOG_EVERY_SECONDS = 3


def say(message: str) -> None:
    print(readable(message), file=sys.stderr, flush=True)


def show(rows: "Rows", output: Format) -> None:
    if output is Format.CSV:
        text = rows.to_csv()
        if sys.stdout.isatty():  # a file or a pipe gets the exact text
            text = "\n".join(escaped(line) for line in text.split("\n"))
        sys.stdout.write(text)
    elif output is Format.JSON:
        print(rows.to_json())
    else:
        print(rows._text(None))
    sys.stdout.flush()
    for line in rows._asides(output.value):
        say(line)


@contextmanager
def showing_progress() -> Iterator[None]:
    display = _bar if sys.stderr.isatty() else _log
    with display() as listener, progress.reporting_to(listener):
        yield


@contextmanager
def _bar() -> Iterator[progress.Listener]:
    from rich import progress as rich
    from rich.console import Console

    columns = (
        rich.SpinnerColumn(),
        rich.TextColumn("{task.description}", markup=False),
        rich.TextColumn("{task.fields[done]}"),
        rich.TimeElapsedColumn(),
    )
    with rich.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=None, done="")

        def listen(step: str, done: float | None) -> None:
            bar.update(task, description=readable(step), done=_percentage(done))

        yield listen


def _percentage(done: float | None) -> str:
    if done is None:
        return ""
    return f"{done:.0%}"


@contextmanager
def _log() -> Iterator[progress.Listener]:
    """Where there is no terminal: a line now and then, so that quick commands print none."""
    latest = ""
    finished = threading.Event()

    def listen(step: str, done: float | None) -> None:
        nonlocal latest
        latest = f"{step}… {_percentage(done)}".rstrip()

    def write() -> None:
        written = ""
        while not finished.wait(LOG_EVERY_SECONDS):
            if latest != written:
                written = latest
                say(written)

    writer = threading.Thread(target=write, daemon=True)
    writer.start()
    try:
        yield listen
    finally:
        finished.set()
        writer.join()


def suggest(*commands: Sequence[object]) -> None:
    """What to type next, quoted for this system's shell."""
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    say("Next: " + ", or ".join(join(["evenhand", *map(str, words)]) for words in commands))
