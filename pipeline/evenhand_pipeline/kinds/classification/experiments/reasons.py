"""Words why a trial failed, or what it warned of.

The text is made in a worker, stored with the trial, and later shown on every surface. So it names an option
in words that hold on all of them.
"""

import re
import traceback
import warnings
from collections.abc import Iterable
from pathlib import Path

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Mention, naming_options, worded

MAX_CHARACTERS = 500
MAX_LINES = 3
MAX_WARNINGS = 3
NOT_THE_USERS_FILE = re.compile(r"evenhand_pipeline|[/\\]lib[/\\]|^<|\.pyx$", re.IGNORECASE)
UNHELPFUL = (DeprecationWarning, PendingDeprecationWarning, FutureWarning, ImportWarning, ResourceWarning)


def failure_text(error: BaseException) -> str:
    """Returns our own refusal as it is, or else the gist of an error and its place in the user's code."""
    with naming_options(_in_plain_words):
        if isinstance(error, EvenhandError):
            return str(error)
        return f"{type(error).__name__}: {_gist(worded(str(error)))}{_place_in_users_code(error)}"


def warning_text(caught: Iterable[warnings.WarningMessage]) -> str | None:
    """Returns the first lines of the first few distinct warnings, if there are any that help."""
    first_lines = []
    for warning in caught:
        first_line = str(warning.message).strip().partition("\n")[0]
        if first_line and not issubclass(warning.category, UNHELPFUL):
            first_lines.append(first_line)
    distinct = list(dict.fromkeys(first_lines))
    with naming_options(_in_plain_words):
        return worded(" ".join(distinct[:MAX_WARNINGS])) or None


def _in_plain_words(mention: Mention) -> str:
    words = f"the option “{mention.name.replace('_', ' ')}”"
    if mention.value is None:
        return words
    return f"{words} set to {mention.value}"


def _gist(message: str) -> str:
    """Returns a message on one line. Of a long one, only the first and last lines are kept."""
    lines = [line.strip() for line in message.strip().splitlines()]
    if len(lines) <= MAX_LINES:
        return " ".join(lines)[:MAX_CHARACTERS]
    return " … ".join(dict.fromkeys([lines[0], lines[-1]]))[:MAX_CHARACTERS]


def _place_in_users_code(error: BaseException) -> str:
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not NOT_THE_USERS_FILE.search(frame.filename):
            return f" (at {Path(frame.filename).name}, line {frame.lineno})"
    return ""
