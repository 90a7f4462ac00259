"""What a user can tell the reader, where its own rules would be wrong or must ask."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import AfterValidator

from evenhand_warehouse.requests.option import RARE, Option
from evenhand_warehouse.requests.request import Request
from evenhand_warehouse.requests.shapes import Texts


def _trimmed(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(word.strip() for word in words)


Words = Annotated[Texts, AfterValidator(_trimmed)]
DateOrder = Literal["dmy", "mdy", "ymd"]
DATES = Option("Order of dates", "Whether the day, the month or the year comes first.", box=RARE)


class Conventions(Request):
    """How to read an audit's files. Every builder's request has these options."""

    sheet: Annotated[
        str | None, Option("Sheet", "The sheet to read, if a workbook has several.", metavar="NAME")
    ] = None
    no_header: Annotated[
        bool,
        Option(
            "The files have no header",
            "The first row of each is data, and the columns are called column 1, column 2 and so on.",
            box=RARE,
        ),
    ] = False
    missing: Annotated[
        Words, Option("Also missing", "Words to read as missing too.", metavar="WORD", box=RARE)
    ] = ()
    not_missing: Annotated[
        Words,
        Option(
            "Not missing",
            "Words to read as values, such as NA or a refusal to answer.",
            metavar="WORD",
            box=RARE,
        ),
    ] = ()
    decimal: Annotated[
        Literal["point", "comma"] | None,
        Option("Decimal mark", "The decimal mark, where a file leaves doubt.", box=RARE),
    ] = None
    keep_spellings: Annotated[
        bool,
        Option("Letter case tells values apart", "Values that differ in letter case stay apart.", box=RARE),
    ] = False
    # A request that reads times declares this again, to list it.
    dates: Annotated[DateOrder | None, replace(DATES, listed=False)] = None


_current: ContextVar[Conventions | None] = ContextVar("conventions", default=None)


def current() -> Conventions:
    """Returns the conventions that are being followed, or else the defaults."""
    return _current.get() or Conventions()


@contextmanager
def following(conventions: Conventions) -> Iterator[None]:
    """Applies the conventions to every input that is read meanwhile."""
    token = _current.set(conventions)
    try:
        yield
    finally:
        _current.reset(token)
