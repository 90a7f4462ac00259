"""The error that users see, and the look-up that words its commonest case."""

import difflib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from evenhand_warehouse.messages import worded
from evenhand_warehouse.readable import LONGEST_CELL, readable, shortened

MAX_CHOICES = 30

_rewording: ContextVar[Callable[[str], str]] = ContextVar("rewording", default=str)


@contextmanager
def rewording_errors(reword: Callable[[str], str]) -> Iterator[None]:
    """Passes each line of any error that is shown meanwhile through `reword`, as a server does for paths."""
    token = _rewording.set(reword)
    try:
        yield
    finally:
        _rewording.reset(token)


def reworded(line: str) -> str:
    """Returns a line of an error as the present surface may show it."""
    return _rewording.get()(line)


class EvenhandError(Exception):
    """Bad input or usage. The message says where, what, and what to do.

    Each argument is one line of it. A line break within a line is a value's, and is shown as an escape.

    Attributes:
        lines: Those lines, with their options not yet named for any surface. Wrap an error by these.
    """

    def __init__(self, *lines: str) -> None:
        super().__init__(*(worded(str(line)) for line in lines))
        self.lines = tuple(str(line) for line in lines)

    def __str__(self) -> str:
        return "\n".join(readable(reworded(line)) for line in self.lines)


class TooLargeError(EvenhandError):
    """Work that would not finish, or not fit in memory."""


def listing(names: Iterable[object], max_named: int = 12) -> str:
    """Returns names joined for a message. After the first `max_named`, the rest are only counted."""
    all_names = list(names)
    text = ", ".join(shortened(str(name), LONGEST_CELL) for name in all_names[:max_named])
    if len(all_names) > max_named:
        text += f" and {len(all_names) - max_named:,} more"
    return text


def joined(names: Iterable[object], last: str = "and") -> str:
    """Returns all the names as a sentence has them: "grade, site and tenure"."""
    *others, final = names
    if not others:
        return listing([final])
    return f"{listing(others, len(others))} {last} {listing([final])}"


def find(name: str, known: Iterable[str]) -> str | None:
    """Returns the known name that is spelled exactly so, or else the first in another letter case."""
    names = list(known)
    if name in names:
        return name
    for other in names:
        if other.casefold() == name.casefold():
            return other
    return None


def choose(name: str, known: Iterable[str], *, what: str, place: str) -> str:
    """Like `find`, but refuses an unknown name and lists the choices.

    Args:
        name: What the user wrote.
        known: The names to choose from.
        what: What one of them is, as it follows "there is no".
        place: Where the user wrote it, with which the error starts.
    """
    names = list(known)
    match = find(name, names)
    if match is not None:
        return match
    message = f'{place}: there is no {what} "{name}".'
    if close := difflib.get_close_matches(name, names, n=1):
        message += f' Did you mean "{close[0]}"?'
    if not names:
        raise EvenhandError(f"{message} There is none to choose from.")
    raise EvenhandError(f"{message} Choose from: {listing(names, MAX_CHOICES)}.")
