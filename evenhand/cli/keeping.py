"""Commands that look after what a warehouse keeps."""

from typing import Annotated

import typer

import evenhand
from evenhand.cli import flags
from evenhand.cli.console import say, show, showing_progress
from evenhand.cli.flags import Format, flag
from evenhand_warehouse.errors import EvenhandError, listing

Runs = Annotated[str, typer.Argument(metavar="NAME", help="An audit, or NAME@2 for its second run alone.")]


def list_audits(
    removed: Annotated[bool, flag("--removed", None, "List what was removed and not purged.")] = False,
    warehouse: flags.Folder = None,
    output: flags.Output = Format.TABLE,
) -> None:
    """List the stored audits."""
    opened = evenhand.open(warehouse)
    rows = opened.list(removed=removed)
    if len(rows) or output is not Format.TABLE:
        show(rows, output)
    elif removed:
        say(f"Nothing in {opened.folder} waits to be purged.")
    else:
        say(f"There are no audits in {opened.folder}. Try `evenhand demo`, or see `evenhand rank --help`.")


def verify(warehouse: flags.Folder = None, output: flags.Output = Format.TABLE) -> None:
    """Check every stored file against its hash, and exit with 1 if any is damaged."""
    opened = evenhand.open(warehouse)
    with showing_progress():
        faults = opened.verify()
    if len(faults) or output is not Format.TABLE:
        show(faults, output)
    if len(faults):
        say("Restore those from a backup. A damaged run spoils no other, and can be removed and built again.")
        raise typer.Exit(1)
    say(f"Everything in {opened.folder} is as it was stored.")


def remove(name: Runs, warehouse: flags.Folder = None) -> None:
    """Hide an audit or one run. Nothing is deleted until `purge`."""
    say(f"Removed {listing(evenhand.open(warehouse).remove(name))}. To undo that: evenhand restore {name}")


def restore(name: Runs, warehouse: flags.Folder = None) -> None:
    """Undo `remove`."""
    say(f"Restored {listing(evenhand.open(warehouse).restore(name))}.")


def purge(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="A removed audit or run.")] = None,
    everything: Annotated[
        bool, flag("--all", None, "Every run, upload, view and job that was removed.")
    ] = False,
    warehouse: flags.Folder = None,
) -> None:
    """Delete for good what was removed. It cannot be undone."""
    if everything == (name is not None):
        raise EvenhandError("Name a removed audit, or give --all. `evenhand list --removed` shows them.")
    store = evenhand.open(warehouse)._store
    purged = store.trash.purge(name)
    say(f"Deleted for good: {listing(each.name for each in purged) or 'nothing'}.")
    uploads = store.uploads.all()
    if purged and uploads:
        names = listing(upload.name for upload in uploads)
        say(f"Uploads stay until they are removed on the Data page: {names}.")
