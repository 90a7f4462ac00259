"""Checks a whole warehouse, and changes nothing."""

from collections.abc import Iterator
from dataclasses import dataclass

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.database import CatalogError
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run, sha256_of


@dataclass(frozen=True)
class Fault:
    kind: str
    name: str
    fault: str


def faults(store: Store) -> Iterator[Fault]:
    """Removed things are checked too, since they can be restored."""
    folders = {path.name for path in store.folder.glob("runs/*") if path.is_dir()} - store.unfinished.names()
    if not store.folder.exists():
        raise EvenhandError(f"{store.folder} does not exist. Name the warehouse with {option('warehouse')}.")
    try:
        if folders and not store.database.rows("SELECT 1"):
            raise CatalogError("it is missing or empty, though there are runs")
        said = [line for (line,) in store.database.rows("PRAGMA integrity_check") if line != "ok"]
        yield from (Fault("catalog", store.database.path.name, line) for line in said)
        entries = store.catalog.entries(removed_too=True)
        uploads = store.database.rows("SELECT id, name, sha256 FROM uploads")
        folders -= {run_id for (run_id,) in store.database.rows("SELECT id FROM runs")}
    except CatalogError as error:
        yield Fault("catalog", store.database.path.name, str(error))
        return
    for entry in entries:
        try:
            run = Run(entry, store.folder / "runs" / entry.id)
            for name in run.manifest.files:
                run.check_hash(name)
        except EvenhandError as error:
            yield Fault(
                "run", entry.reference, str(error).partition("damaged: ")[2].partition(". Restore")[0]
            )
    for key, name, sha256 in uploads:
        if sha256_of(store.uploads.folder / key) != sha256:
            yield Fault("upload", name, f"{store.uploads.folder / key} is not the file that was stored")
    for name in sorted(folders):
        yield Fault("folder", f"runs/{name}", "the catalog does not list it, and may be older than the runs")
