"""Commands that hand stored audits to your own SQL, or to another tool."""

from typing import Annotated

import typer

import evenhand
from evenhand.cli import flags
from evenhand.cli.console import show
from evenhand.cli.flags import Format
from evenhand_warehouse.sql.startup import do_without_pandas


def sql(
    query: Annotated[str, typer.Argument(metavar="QUERY", help='Such as "SELECT * FROM name.subjects".')],
    warehouse: flags.Folder = None,
    output: flags.Output = Format.TABLE,
) -> None:
    """Run your own SQL over the stored audits."""
    do_without_pandas()
    show(evenhand.open(warehouse).sql(query), output)


def export(name: flags.AuditName, folder: flags.NewFolder, warehouse: flags.Folder = None) -> None:
    """Write an audit's SQL views as plain Parquet. They hold a row for each person."""
    print(*evenhand.open(warehouse)[name].export(folder).values(), sep="\n")
