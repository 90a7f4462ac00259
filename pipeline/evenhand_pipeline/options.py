"""Options that the requests of several kinds have."""

from typing import Annotated

from evenhand_warehouse.requests.option import Box, Option
from evenhand_warehouse.requests.shapes import Column

DatasetKey = Annotated[
    str | None,
    Option(
        "Public data set", "A public data set, in place of files.", metavar="KEY", box=Box(control="choice")
    ),
]
Person = Annotated[
    Column,
    Option(
        "Person",
        "The column that says who each row is about, if one person can have several rows.",
        box=Box(of=("data",)),
    ),
]
Scheduler = Annotated[
    str | None,
    Option(
        "Dask scheduler",
        "Run on this Dask cluster, like tcp://host:8786.",
        metavar="ADDRESS",
        box=None,
        recorded=False,
    ),
]


def sensitive_among(*files: str) -> Option:
    """Declares the option `sensitive`, whose box offers the columns of these files."""
    return Option("Sensitive attributes", "The attributes that the audit opens on.", box=Box(of=files))
