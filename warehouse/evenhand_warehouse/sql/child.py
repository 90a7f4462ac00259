"""The process of one query.

Its task comes as JSON on standard input, and the result leaves on standard output. The last line on standard
error is its report, as JSON: either `rows` and `cuts`, or the lines of a `refusal`.
"""

import json
import os
import re
import sys
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.sql.deliveries import deliver
from evenhand_warehouse.sql.limits import Limits
from evenhand_warehouse.sql.startup import do_without_pandas

MEGABYTE = 10**6
GRACE_SECONDS = 2  # in which the server stops the query itself, and can say why
MAX_ERROR_LENGTH = 2000
# DuckDB and Arrow have no one type of error for this.
OUT_OF_MEMORY = re.compile(r"^Out of Memory|bad_alloc|malloc")


def confine(limits: Limits) -> None:
    """Limits this process's time and memory. It ends on time even if the server dies first."""
    threading.Timer(limits.seconds + GRACE_SECONDS, os._exit, [1]).start()
    if sys.platform == "linux":
        import resource

        max_bytes = limits.megabytes * MEGABYTE
        os.nice(10)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (max_bytes, max_bytes))


def answer(task: dict[str, Any], limits: Limits) -> dict[str, Any]:
    """Runs the task's query, writes its result, and returns the report."""
    from evenhand_warehouse.sql import views
    from evenhand_warehouse.store.catalog import Entry
    from evenhand_warehouse.store.run import Run

    entries = {entry["id"]: Entry(**entry) for entry in task["entries"]}
    max_rows = limits.shown_rows if task["form"] == "grid" else limits.saved_rows
    with views.answering(
        task["sql"],
        entries=list(entries.values()),
        open_run=lambda entry: Run(entry, Path(task["folder"], entry.id)),
        home=entries[task["home"]],
        threads=2,
        memory_limit=f"{limits.megabytes * 3 // 4}MB",  # the rest is for Python and Arrow
    ) as result:
        table = views.distinct_names(result.limit(max_rows + 1).to_arrow_table())

    cuts = []
    if table.num_rows > max_rows:
        cuts.append(f"There are more rows than these first {max_rows:,}.")
        table = table.slice(0, max_rows)
    blocks, other_cuts = deliver(table, task["form"], limits)
    _write_out(blocks, limits)
    return {"rows": table.num_rows, "cuts": cuts + other_cuts}


def _write_out(blocks: Iterable[bytes], limits: Limits) -> None:
    size = 0
    for block in blocks:
        size += sys.stdout.buffer.write(block)
        if size > limits.saved_megabytes * MEGABYTE:
            raise EvenhandError(f"The result is over {limits.saved_megabytes:,} MB. Ask for less of it.")
    sys.stdout.buffer.flush()


def _refusal(error: Exception, limits: Limits) -> list[str]:
    """Returns the lines that tell the asker why the query failed."""
    if isinstance(error, EvenhandError):
        return list(error.lines)
    if isinstance(error, MemoryError) or OUT_OF_MEMORY.search(str(error)):
        return [limits.too_large]
    return f"The query failed. {str(error)[:MAX_ERROR_LENGTH]}".split("\n")


def main() -> None:
    task = json.load(sys.stdin)
    limits = Limits(**task["limits"])
    confine(limits)
    do_without_pandas()
    try:
        report = answer(task, limits)
    except Exception as error:
        report = {"refusal": _refusal(error, limits)}
    print(f"\n{json.dumps(report)}", file=sys.stderr, flush=True)
    os._exit(0)  # without waiting for the timer


if __name__ == "__main__":
    main()
