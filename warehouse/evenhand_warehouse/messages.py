"""Notes, warnings and errors that name options without knowing where they will be shown.

The code that raises an error cannot know whether its reader typed `--min-size`, passed `min_size=` or filled
in a box. So it writes `option("min_size")` into its text, and each surface says how options are named there.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import NamedTuple

# Unicode sets these noncharacters aside for a program's own marks, so no text in any language holds them.
_START, _VALUE, _END = "\ufdd0", "\ufdd1", "\ufdd2"
_MENTION = re.compile(f"{_START}(\\w+)(?:{_VALUE}([^{_END}]*))?{_END}")
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]?\d+)?")


class Mention(NamedTuple):
    """An option that a message names."""

    name: str  # as Python's keyword has it
    value: str | None


Naming = Callable[[Mention], str]


def option(name: str, value: object = None) -> str:
    """Returns a mention of an option, to be put in the text of a message.

    Args:
        name: The option's field, such as "min_size".
        value: Any value to show with it, as in `--min-size 0`.
    """
    if value is None:
        return f"{_START}{name}{_END}"
    return f"{_START}{name}{_VALUE}{value}{_END}"


def as_keyword(mention: Mention) -> str:
    """Names an option as Python does: `min_size=0`, `method="dpso"` or `by=`."""
    if mention.value is None:
        return f"{mention.name}="
    if _NUMBER.fullmatch(mention.value):
        return f"{mention.name}={mention.value}"
    return f'{mention.name}="{mention.value}"'


def as_key(mention: Mention) -> str:
    """Names an option as a TOML file does: `min_size = 0`, or `by`."""
    if mention.value is None:
        return mention.name
    return as_keyword(mention).replace("=", " = ", 1)


_naming: ContextVar[Naming] = ContextVar("naming", default=as_keyword)


@contextmanager
def naming_options(naming: Naming) -> Iterator[None]:
    """Sets how options are named in whatever is shown meanwhile. Without it, they are named as in Python."""
    token = _naming.set(naming)
    try:
        yield
    finally:
        _naming.reset(token)


def worded(text: str) -> str:
    """Returns the text with each option that it mentions named for the present surface."""
    if _START not in text:
        return text
    naming = _naming.get()
    return _MENTION.sub(lambda found: naming(Mention(found[1], found[2])), text)


def mentions(text: str) -> list[Mention]:
    """Returns the options that a text names, in order."""
    return [Mention(found[1], found[2]) for found in _MENTION.finditer(text)]


@dataclass(frozen=True)
class Message:
    """A note on how an audit was built.

    Attributes:
        text: What was found or decided.
        advice: What whoever built the audit can do about it. A report's readers are not shown this.
        private: Whether it tells of outcomes that a report may have to hide.
    """

    text: str
    advice: str = ""
    private: bool = False

    @property
    def options(self) -> list[str]:
        """The names of the options that it mentions."""
        return [mention.name for mention in mentions(self.text + self.advice)]

    def __str__(self) -> str:
        return worded(f"{self.text} {self.advice}".rstrip())


class Notes:
    """Gathers a run's notes in order, and keeps each once."""

    def __init__(self, messages: Iterable[Message] = ()) -> None:
        self._messages = dict.fromkeys(messages)

    def __iter__(self) -> Iterator[Message]:
        return iter(self._messages)

    def __len__(self) -> int:
        return len(self._messages)

    def add(self, text: str, *, advice: str = "", private: bool = False) -> None:
        """Adds one note. The arguments are those of `Message`."""
        self._messages[Message(text, advice, private)] = None

    def extend(self, messages: Iterable[Message]) -> None:
        self._messages.update(dict.fromkeys(messages))

    def lead_with(self, messages: Iterable[Message]) -> None:
        """Puts these notes before those that are here already."""
        self._messages = dict.fromkeys([*messages, *self._messages])
