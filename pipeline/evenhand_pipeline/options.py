"""Options that the requests of several kinds have."""

from typing import Annotated

from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.option import RARE, Box, Option
from evenhand_warehouse.requests.shapes import Column

AttributesSheet = Annotated[
    str | None,
    Option(
        "Sheet of attributes",
        f"The sheet that has more attributes, in {option('attributes')} or else in {option('data')}.",
        metavar="NAME",
        box=RARE,
    ),
]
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
