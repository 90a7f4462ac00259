"""Reading for a form, which looks at the same files many times, and must not wait for large ones."""

from collections.abc import Hashable, Iterable, Iterator, MutableMapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace

from evenhand_pipeline.reading.table import Table
from evenhand_warehouse.messages import Notes

MAX_CELLS = 1_000_000
MIN_ROWS = 1_000


@dataclass(frozen=True)
class Glance:
    """One look at some files.

    Attributes:
        whole: Whether even a large file is read to its end.
        tables: Those that were read already. It may be handed from one glance to the next.
        cut_short: For each file of which only the start was used, the number of those rows.
    """

    whole: bool = False
    tables: MutableMapping[Hashable, Table] = field(default_factory=dict)
    cut_short: dict[str, int] = field(default_factory=dict)

    def max_rows(self, column_count: int) -> int | None:
        """Returns how many rows of a table are read, so that a wide one takes no longer than a narrow one."""
        if self.whole:
            return None
        return max(MAX_CELLS // max(column_count, 1), MIN_ROWS)

    def start_of(self, batches: Iterable[Table]) -> list[Table]:
        """Returns the first batches of a table. If rows are left unread, each batch is marked."""
        kept: list[Table] = []
        row_count = 0
        for batch in batches:
            max_rows = self.max_rows(len(batch.names))
            if max_rows is not None and row_count + len(batch) > max_rows:
                kept.append(
                    replace(batch, values=[values[: max_rows - row_count] for values in batch.values])
                )
                return [replace(each, cut_short=True) for each in kept]
            kept.append(batch)
            row_count += len(batch)
        return kept

    def lend(self, table: Table) -> Table:
        """Returns a table that is kept, with notes of its own for the casts to add to."""
        if table.cut_short:
            self.cut_short[table.name] = len(table)
        return replace(table, notes=Notes(table.notes), learned={})


_current: ContextVar[Glance | None] = ContextVar("glance", default=None)


def current() -> Glance | None:
    """Returns the glance that is being taken, or None if files are read in earnest."""
    return _current.get()


@contextmanager
def taking(glance: Glance) -> Iterator[None]:
    """Applies the glance to every file that is read as a table meanwhile."""
    token = _current.set(glance)
    try:
        yield
    finally:
        _current.reset(token)
