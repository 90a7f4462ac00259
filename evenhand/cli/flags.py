"""The flags that several commands share."""

from enum import StrEnum
from typing import Annotated, Any

import typer

from evenhand_warehouse.errors import EvenhandError


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def flag(name: str, metavar: str | None, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help)


def _what_if(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise EvenhandError(f'--threshold "{text}": give a number. Only `classify` takes median.') from None


AuditName = Annotated[
    str, typer.Argument(metavar="NAME", help="An audit's latest run, or NAME@2 for its second.")
]
NewName = Annotated[
    str, typer.Argument(metavar="NAME", help="The audit. If it exists, this adds a run to it.")
]
Folder = Annotated[
    str | None, flag("--warehouse", "DIR", "The warehouse; else EVENHAND_WAREHOUSE, else ./audits.")
]
Output = Annotated[Format, flag("--format", None, "How to print the result.")]
Dataset = Annotated[
    str | None, flag("--dataset", "KEY", "A public data set in place of files: see `datasets`.")
]
Sensitive = Annotated[str | None, flag("--sensitive", "A,B", "The attributes that the audit opens on.")]
Id = Annotated[str | None, flag("--id", "COL", "The column of ids.")]
Seed = Annotated[int, flag("--seed", "N", "The same seed gives the same result.")]

By = Annotated[
    list[str] | None,
    flag("--by", "A,B", "The attributes that make a group; else those that the audit opens on."),
]
Measure = Annotated[
    str | None,
    flag("--measure", "M", "The rate or mean to test, such as selection_rate, fpr, shift or ndcg."),
]
Reference = Annotated[str | None, flag("--reference", "A=X,B=Y", "The group to compare the others with.")]
Within = Annotated[list[str] | None, flag("--within", "A,B", "Also compare among those alike in these.")]
Where = Annotated[
    list[str] | None, flag("--where", "CONDITION", 'Keep only "age>=25", or region=north+east.')
]
Bin = Annotated[list[str] | None, flag("--bin", "RULE", "Cut a number: age=25,45 or age=q4 or age=none.")]
Merge = Annotated[
    list[str] | None, flag("--merge", "RULE", "Join or rename values: race=Asian+Other[:Name].")
]
Binary = Annotated[list[str] | None, flag("--binary", "RULE", "One value against the rest: race=White.")]
MinSize = Annotated[
    int, flag("--min-size", "N", "Smaller groups are shown, but set no reference or finding.")
]

Model = Annotated[str | None, flag("--model", "M", "The model to look at; else the audit's last.")]
Base = Annotated[str | None, flag("--base", "M", "The model to compare it with; else the audit's first.")]
Threshold = Annotated[
    float | None,
    typer.Option(metavar="X", help="A what-if: take scores of X or more as positive.", parser=_what_if),
]
Top = Annotated[int | None, flag("--top", "N", "Select the first N ranks; else 50.")]
Ranks = Annotated[str | None, flag("--ranks", "M:N", "Select ranks M to N instead.")]
Cohort = Annotated[str, flag("--cohort", "either|selected|all", "Whose moves make the shift.")]

Port = Annotated[int | None, flag("--port", "N", "The port; else 8050, or a free one if that is taken.")]
NoBrowser = Annotated[bool, flag("--no-browser", None, "Do not open a browser.")]

Missing = Annotated[
    list[str] | None, flag("--missing", "WORD", "Read this as missing too. Repeat it for more.")
]
NotMissing = Annotated[
    list[str] | None,
    flag("--not-missing", "WORD", "Read this, such as NA or a refusal to answer, as a value."),
]
KeepSpellings = Annotated[
    bool, flag("--keep-spellings", None, "Values that differ in letter case stay apart.")
]
Decimal = Annotated[
    str | None, flag("--decimal", "point|comma", "The decimal mark, where a file leaves doubt.")
]
Dates = Annotated[str | None, flag("--dates", "dmy|mdy|ymd", "The order of day, month and year.")]
Sheet = Annotated[str | None, flag("--sheet", "NAME", "The sheet of a workbook to read.")]
Scheduler = Annotated[
    str | None, flag("--scheduler", "ADDRESS", "Run on this Dask cluster, like tcp://host:8786.")
]
