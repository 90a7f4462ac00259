"""The arguments and flags that belong to the command line alone."""

from enum import StrEnum
from typing import Annotated, Any

import typer


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def flag(name: str, metavar: str | None, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help)


AuditName = Annotated[
    str, typer.Argument(metavar="NAME", help="An audit's latest run, or NAME@2 for its second.")
]
NewName = Annotated[
    str, typer.Argument(metavar="NAME", help="The audit. If it exists, this adds a run to it.")
]
NewFolder = Annotated[str, typer.Argument(metavar="DIR", help="Where to write the files.")]
Folder = Annotated[
    str | None, flag("--warehouse", "DIR", "The warehouse; else EVENHAND_WAREHOUSE, else ./audits.")
]
Output = Annotated[Format, flag("--format", None, "How to print the result.")]
Port = Annotated[int | None, flag("--port", "N", "The port; else 8050, or a free one if that is taken.")]
NoBrowser = Annotated[bool, flag("--no-browser", None, "Do not open a browser.")]
