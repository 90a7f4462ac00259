"""Options as the words of a command, for messages in a terminal and for the commands that repeat a run."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import Any

from evenhand_warehouse.messages import Mention, Naming
from evenhand_warehouse.requests.option import Declared
from evenhand_warehouse.requests.request import Request
from evenhand_warehouse.requests.shapes import several

NEEDS_NO_QUOTES = re.compile(r"[\w.,:/-]+")


def naming_by_flags(options: Iterable[Declared] = ()) -> Naming:
    """Returns a way to name options as flags. `options` supply the flags that are not their field's name."""
    flags = {declared.name: declared.flag for declared in options}

    def as_flag(mention: Mention) -> str:
        flag = flags.get(mention.name, "--" + mention.name.replace("_", "-"))
        if mention.value is None:
            return flag
        if NEEDS_NO_QUOTES.fullmatch(mention.value):
            return f"{flag} {mention.value}"
        return f'{flag} "{mention.value}"'

    return as_flag


def flags_of(request: Request) -> list[str]:
    """Returns the flags that make this request again.

    Files go by their names alone, and what only Python can give stands in angle brackets.
    """
    words = []
    options = request.options()
    for name, value in request.given().items():
        declared = options[name]
        if not declared.option.recorded or value is None or value is False:
            continue
        if value is True:
            words.append(declared.flag)
            continue
        for text in _texts(declared, value):
            if text.startswith("-"):  # or it would be taken for a flag
                words.append(f"{declared.flag}={text}")
            else:
                words += [declared.flag, text]
    return words


def _texts(declared: Declared, value: Any) -> list[str]:
    """Returns a word for each time that the flag is given."""
    if declared.shape.control == "file":
        return [_file_name(value)]
    if declared.shape.control == "files":
        return [_file_name(table) if name is None else _in_python(name) for name, table in value]
    texts = [_text(each) for each in several(value)]
    if declared.shape.commas and texts:
        return [",".join(f'"{text}"' if "," in text else text for text in texts)]
    return texts


def _text(value: Any) -> str:
    if isinstance(value, str | int | float):
        return str(value)
    if isinstance(value, Mapping):
        return _in_python("dict")
    return _in_python(getattr(value, "__name__", type(value).__name__))


def _file_name(source: Any) -> str:
    if not isinstance(source, str | os.PathLike):
        return _in_python(type(source).__name__)
    # An upload is kept under a generated name, and has its own as `name`.
    return PurePath(getattr(source, "name", source)).name


def _in_python(what: str) -> str:
    return f"<{what}, given in Python>"
