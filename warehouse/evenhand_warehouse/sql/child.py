"""The process of one query. Its task comes on standard input, and its last line of errors is its report."""

import json
import os
import re
import sys
import threading
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.exporting import strict, to_csv
from evenhand_warehouse.readable import escaped, shortened
from evenhand_warehouse.sql.limits import Limits
from evenhand_warehouse.sql.startup import do_without_pandas

if TYPE_CHECKING:
    import pyarrow as pa

BATCH = 20_000


def confine(limits: Limits) -> None:
    # Ends the query even if the server dies first.
    threading.Timer(limits.seconds + 2, os._exit, [1]).start()
    if sys.platform == "linux":
        import resource

        os.nice(10)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (limits.megabytes * 10**6,) * 2)


def answer(task: dict[str, Any], limits: Limits) -> dict[str, Any]:
    from evenhand_warehouse.sql import views
    from evenhand_warehouse.store.catalog import Entry
    from evenhand_warehouse.store.run import Run

    entries = {entry["id"]: Entry(**entry) for entry in task["entries"]}
    most = limits.shown_rows if task["form"] == "grid" else limits.saved_rows
    with views.answering(
        task["sql"],
        list(entries.values()),
        lambda entry: Run(entry, Path(task["folder"], entry.id)),
        entries[task["home"]],
        threads=2,
        memory_limit=f"{limits.megabytes * 3 // 4}MB",
    ) as result:
        table = views.distinct_names(result.limit(most + 1).to_arrow_table())
    cuts = [f"There are more rows than these first {most:,}."] * (table.num_rows > most)
    table, size = table.slice(0, most), 0
    writers = {"csv": as_csv, "parquet": as_parquet}
    for block in writers[task["form"]](table) if task["form"] in writers else [as_grid(table, limits, cuts)]:
        if (size := size + sys.stdout.buffer.write(block)) > limits.saved_megabytes * 10**6:
            raise EvenhandError(f"The result is over {limits.saved_megabytes:,} MB. Ask for less of it.")
    sys.stdout.buffer.flush()
    return {"rows": table.num_rows, "cuts": cuts}


def as_grid(table: "pa.Table", limits: Limits, cuts: list[str]) -> bytes:
    longest, cut = limits.shown_characters, False

    def cell(value: Any) -> Any:
        nonlocal cut
        # A browser would round a long whole number, and JSON has no infinity.
        if value is None or (type(value) in (int, float, Decimal) and abs(value) < 2**53):
            return strict(value)
        plain = str(value) if isinstance(value, float | Decimal) else strict(value)
        text = plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)
        cut |= len(escaped(text)) > longest
        return shortened(text, longest)

    columns = [
        {"name": shortened(name, longest), "values": [cell(value) for value in table[name].to_pylist()]}
        for name in table.column_names[: limits.shown_columns]
    ]
    cuts += [f"Only the first {len(columns):,} columns are shown."] * (len(columns) < table.num_columns)
    if cut:
        cuts.append(f"Values of over {longest:,} characters are shortened.")
    return json.dumps(columns).encode()


def as_csv(table: "pa.Table") -> Iterator[bytes]:
    header = to_csv(table.column_names, [], for_spreadsheet=True)
    yield header.encode()
    for batch in table.to_batches(BATCH):
        yield to_csv(table.column_names, batch.to_pylist(), for_spreadsheet=True)[len(header) :].encode()


def as_parquet(table: "pa.Table") -> Iterator[bytes]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    sink = pa.BufferOutputStream()
    pq.write_table(table, sink)
    yield bytes(sink.getvalue())


def main() -> None:
    task = json.load(sys.stdin)
    limits = Limits(**task["limits"])
    confine(limits)
    do_without_pandas()
    try:
        report = answer(task, limits)
    except EvenhandError as error:
        report = {"refusal": str(error)}
    except Exception as error:
        short = isinstance(error, MemoryError) or re.search(r"^Out of Memory|bad_alloc|malloc", str(error))
        report = {"refusal": limits.too_large if short else f"The query failed. {str(error)[:2000]}"}
    print(f"\n{json.dumps(report)}", file=sys.stderr, flush=True)
    os._exit(0)  # without waiting for the timer


if __name__ == "__main__":
    main()
