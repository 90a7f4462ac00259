"""A folder of audits."""

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from evenhand._api.audit import Audit
from evenhand._api.declared import WarehouseBuilders
from evenhand._results.rows import Rows, from_records
from evenhand_pipeline.builder import Builder
from evenhand_pipeline.building import build
from evenhand_warehouse.readable import escaped, readable
from evenhand_warehouse.store.folder import Store

logger = logging.getLogger("evenhand")


def _make_readable(record: logging.LogRecord) -> bool:
    """Rewrites a record for whichever terminal or log it reaches, and lets it pass."""
    record.msg, record.args = readable(record.getMessage()), ()
    return True


logger.addFilter(_make_readable)


def open(folder: str | os.PathLike[str] | None = None) -> "Warehouse":
    """Opens a warehouse. Its first audit creates it.

    Args:
        folder: Where it is; else where EVENHAND_WAREHOUSE says, else ./audits.
    """
    return Warehouse(folder)


class Warehouse(WarehouseBuilders):
    """Builds audits, keeps every run of them, and answers SQL.

    Args:
        folder: Where it is; else where EVENHAND_WAREHOUSE says, else ./audits.
    """

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self._store = Store(folder)
        self.folder: Path = self._store.folder

    def __repr__(self) -> str:
        return f"<evenhand warehouse at {escaped(str(self.folder))}>"

    def __getitem__(self, name: str) -> Audit:
        """Returns an audit's latest run for `"name"`, and its second for `"name@2"`."""
        return Audit(self._store, self._store.run(name))

    def __iter__(self) -> Iterator[str]:
        return (audit["name"] for audit in self._store.audits())

    def __contains__(self, name: str) -> bool:
        entries = self._store.catalog.entries()
        return any(name.lower() in (entry.audit.lower(), entry.reference.lower()) for entry in entries)

    def remove(self, name: str) -> Sequence[str]:
        """Hides runs until `restore`, and returns their names.

        Args:
            name: An audit, for all its runs, or one run as `"name@2"`.
        """
        entries = self._store.entries(name)
        self._store.trash.remove_runs(entries, "the warehouse's owner")
        return [entry.reference for entry in entries]

    def restore(self, name: str) -> Sequence[str]:
        """Undoes `remove`, and returns the names of the runs that are back.

        Args:
            name: An audit, for all its removed runs, or one run as `"name@2"`.
        """
        return self._store.trash.restore_runs(name)

    def list(self, *, removed: bool = False) -> Rows:
        """Returns a row for each audit.

        Args:
            removed: List instead each run, upload, view and job that was removed and not purged.
        """
        if removed:
            return Rows(from_records([asdict(each) for each in self._store.trash.all()], ["kind", "name"]))
        return Rows(from_records(self._store.audits(), ["name", "kind"]))

    def verify(self) -> Rows:
        """Checks every stored file against its hash. It returns a row for each fault, if any."""
        from evenhand_warehouse.store.verifying import Fault, faults

        records = [asdict(fault) for fault in faults(self._store)]
        return Rows(from_records(records, [field.name for field in fields(Fault)]))

    def sql(self, query: str) -> Rows:
        """Runs a query over the stored audits.

        Args:
            query: In DuckDB's SQL. Each audit is a schema of views, such as `name.subjects`.
        """
        from evenhand_warehouse.sql import views

        return Rows(views.query(self._store, query))

    def _build(self, builder: Builder[Any], name: str, given: Mapping[str, Any]) -> Sequence[Audit]:
        runs = build(self._store, builder, name, given)
        return [Audit(self._store, run) for run in runs]
