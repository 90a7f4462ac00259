"""The error that users see, and the look-up that words its commonest case."""

import difflib
from collections.abc import Iterable

from evenhand_warehouse.messages import worded
from evenhand_warehouse.readable import LONGEST_CELL, readable, shortened


class EvenhandError(Exception):
    """Bad input or usage. The message says where, what, and what to do.

    Each argument is one line of it. A line break within a line is a value's, and is shown as an escape.
    """

    def __init__(self, *lines: str) -> None:
        super().__init__(*(worded(str(line)) for line in lines))
        self.lines = tuple(str(line) for line in lines)  # with their options not yet named for any surface

    def __str__(self) -> str:
        return "\n".join(readable(line) for line in self.lines)


class TooLargeError(EvenhandError):
    """Work that would not finish, or not fit in memory."""


def listing(names: Iterable[object], most: int = 12) -> str:
    """Names joined for a message, cut short when there are many."""
    every = list(names)
    shown = [shortened(str(name), LONGEST_CELL) for name in every[:most]]
    rest = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(shown) + rest


def find(name: str, known: Iterable[str]) -> str | None:
    """The first known name spelled exactly so, or else in another letter case."""
    names = list(known)
    if name in names:
        return name
    return next((other for other in names if other.casefold() == name.casefold()), None)


def choose(name: str, known: Iterable[str], *, what: str, place: str) -> str:
    """Like `find`, but refuses an unknown name and lists the choices."""
    names = list(known)
    found = find(name, names)
    if found is not None:
        return found
    close = difflib.get_close_matches(name, names, n=1)
    hint = f' Did you mean "{close[0]}"?' if close else ""
    choices = f"Choose from: {listing(names, 30)}." if names else "There is none to choose from."
    raise EvenhandError(f'{place}: there is no {what} "{name}".{hint} {choices}')
