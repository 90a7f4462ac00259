"""Checks a whole warehouse, and changes nothing."""

from collections.abc import Iterator
from dataclasses import dataclass

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.readable import readable
from evenhand_warehouse.store.catalog import Entry
from evenhand_warehouse.store.database import CatalogError
from evenhand_warehouse.store.disk import sha256_of
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import DamagedRunError, Run


@dataclass(frozen=True)
class Fault:
    kind: str  # "catalog", "run", "upload" or "folder"
    name: str
    fault: str


def faults(store: Store) -> Iterator[Fault]:
    """Yields whatever is damaged or out of place. Removed things are checked too: they can be restored."""
    if not store.folder.exists():
        raise EvenhandError(f"{store.folder} does not exist. Name the warehouse with {option('warehouse')}.")
    # The folders are listed before the catalog is read, so that a run stored meanwhile is no stray.
    folders = {path.name for path in store.folder.glob("runs/*") if path.is_dir()}
    folders -= store.unfinished.names()
    database = store.database
    try:
        if folders and not database.rows("SELECT 1"):
            raise CatalogError("it is missing or empty, though there are runs")
        for (line,) in database.rows("PRAGMA integrity_check"):
            if line != "ok":
                yield Fault("catalog", database.path.name, line)
        entries = store.catalog.entries(removed_too=True)
        uploads = database.rows("SELECT id, name, sha256 FROM uploads")
        listed_runs = {run_id for (run_id,) in database.rows("SELECT id FROM runs")}
    except CatalogError as error:
        yield Fault("catalog", database.path.name, str(error))
        return

    for entry in entries:
        if damage := _damage_to(store, entry):
            yield Fault("run", entry.reference, damage)
    for upload_id, name, sha256 in uploads:
        path = store.uploads.folder / upload_id
        if sha256_of(path) != sha256:
            yield Fault("upload", name, f"{path} is not the file that was stored")
    for name in sorted(folders - listed_runs):
        yield Fault("folder", f"runs/{name}", "the catalog does not list it, and may be older than the runs")


def _damage_to(store: Store, entry: Entry) -> str | None:
    """Returns the first fault in a run's files. It is opened afresh, so that no earlier check is trusted."""
    try:
        run = Run(entry, store.folder / "runs" / entry.id)
        for name in run.manifest.tables:
            run.check_table(name)
    except DamagedRunError as error:
        return readable(error.fault)
    return None
