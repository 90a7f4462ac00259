"""A report's cover: what only its author knows. Nothing here is ever filled in for them."""

import datetime
import json
import os
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ValidationInfo

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.option import RARE, Option
from evenhand_warehouse.requests.request import Request
from evenhand_warehouse.requests.shapes import Shape
from evenhand_warehouse.requests.surfaces import reading_toml

MAX_LINE = 300  # characters
MAX_PARAGRAPHS = 2_500


def _as_text(value: Any, key: str) -> str:
    """Takes a date or a year as it was written. 2024.10 would lose its zero, so it needs quotation marks."""
    if isinstance(value, str):
        return value
    is_a_day = isinstance(value, datetime.date) and not isinstance(value, datetime.datetime)
    if is_a_day or (isinstance(value, int) and not isinstance(value, bool)):
        return str(value)
    raise EvenhandError(f"{option(key)} takes text. Write its value between quotation marks.")


def _no_longer_than(max_length: int, text: str, key: str) -> str | None:
    if len(text) > max_length:
        raise EvenhandError(
            f"{option(key)} has {len(text):,} characters, and a cover takes {max_length:,}. Shorten it."
        )
    return text or None


def _as_line(value: Any, info: ValidationInfo) -> str | None:
    key = str(info.field_name)
    return _no_longer_than(MAX_LINE, " ".join(_as_text(value, key).split()), key)


def _as_paragraphs(value: Any, info: ValidationInfo) -> str | None:
    """Returns a line for each paragraph. They come as a list, or with an empty line between them."""
    key = str(info.field_name)
    texts = value if isinstance(value, list | tuple) else [value]
    paragraphs: list[list[str]] = []
    for text in texts:
        paragraphs.append([])
        for line in _as_text(text, key).splitlines():
            if line.strip():
                paragraphs[-1] += line.split()
            else:
                paragraphs.append([])
    joined = "\n\n".join(" ".join(words) for words in paragraphs if words)
    return _no_longer_than(MAX_PARAGRAPHS, joined, key)


Line = Annotated[str | None, BeforeValidator(_as_line)]
Paragraphs = Annotated[str | None, BeforeValidator(_as_paragraphs), Shape("TEXT", str, "lines")]


class Cover(Request):
    """The keys of a cover. An empty one counts as not given."""

    title: Annotated[Line, Option("Title", "The document's title.")] = None
    employer: Annotated[Line, Option("Employer", "Whose decisions are audited.")] = None
    tool: Annotated[Line, Option("Tool or procedure", "What made or informed the decisions.")] = None
    auditor: Annotated[Line, Option("Auditor", "Who made the audit.")] = None
    period: Annotated[Line, Option("Period", "When the decisions were made.")] = None
    source: Annotated[
        Paragraphs, Option("Source of the data", "Where the data came from, and what it covers.")
    ] = None
    notes: Annotated[Paragraphs, Option("Notes", "Anything else that the cover should say.")] = None
    date: Annotated[Line, Option("Date of the audit", "The date that the auditor gives it.", box=RARE)] = None
    distribution_date: Annotated[
        Line,
        Option(
            "Distribution date", "For New York's summary: when the employer began to use the tool.", box=RARE
        ),
    ] = None
    justification: Annotated[
        Paragraphs,
        Option(
            "Justification",
            "For New York's summary: the auditor's reason for giving no ratio to categories under 2%.",
            box=RARE,
        ),
    ] = None

    @classmethod
    def from_keys(cls, keys: Mapping[str, Any], *, place: str | os.PathLike[str]) -> Self:
        """Checks a cover's keys. Any error starts with `place`, which is where they were written."""
        with reading_toml(place):
            return cls.of(keys)

    def filled(self) -> dict[str, str]:
        """Returns the texts that were given, by their keys."""
        return {key: text for key, text in self.given().items() if text}

    def as_toml(self) -> list[str]:
        """Returns the lines of a file that gives this cover again."""
        lines = []
        for key, text in self.filled().items():
            # JSON's strings are TOML's too, but for this one character.
            quoted = json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
            lines.append(f"{key} = {quoted}")
        return lines


def paragraphs_of(text: str | None) -> list[str]:
    """Returns the paragraphs of one of a cover's longer texts."""
    if not text:
        return []
    return text.split("\n\n")


def _as_cover(value: Any) -> Any:
    if isinstance(value, Mapping):
        return Cover.from_keys(value, place="cover")
    if not isinstance(value, str | os.PathLike | Cover):
        raise EvenhandError(f"{option('cover')}: give a file's path or a dictionary of its keys.")
    return value


# A `Cover`, or the path of its file until the verb has read that.
CoverOrFile = Annotated[
    Any, BeforeValidator(_as_cover), Shape("FILE", str | os.PathLike[str] | Mapping[str, Any], "file")
]
