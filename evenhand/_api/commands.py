"""A call in Python, as the words of the command that does the same."""

import os
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import Any

from evenhand._api import options
from evenhand_pipeline.reading.files import name_of

FILES = {"edges", "nodes", "scores", "data", "attributes", "test", "spec"} | {
    "interactions",
    "users",
    "items",
    "lists",
}
JOINED = {"sensitive", "drop", "categorical", "seeds", "fractions"}
RULES = {"bin": ",", "sweep": ",", "merge": "+", "binary": "+"}
NO_EFFECT = {"self", "name", "jobs", "reading", "scheduler"}


def command(verb: str, name: str, given: Mapping[str, Any]) -> list[str]:
    """Files go by their names alone. What only Python can give stands in angle brackets."""
    words = ["evenhand", verb, name]
    for option, value in {**given, **given.get("reading", {})}.items():
        if option in NO_EFFECT or value is None or value is False:
            continue
        flag = "--" + {"models": "model", "datasets": "dataset"}.get(option, option).replace("_", "-")
        if isinstance(value, Iterator):  # the run needs it, and it can be read only once
            value = _in_python(value)
        if value is True and option != "positive":
            words.append(flag)
            continue
        for text in _texts(option, value):
            words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return words


def _texts(option: str, value: Any) -> list[str]:
    if option in FILES:
        return [
            PurePath(name_of(each)).name if isinstance(each, str | os.PathLike) else _in_python(each)
            for each in (value if isinstance(value, list | tuple) else [value])
        ]
    if option in JOINED:
        names = [f'"{name}"' if "," in name else name for name in options.names(value)]
        return [",".join(names)] * bool(names)
    if option in RULES:
        return list(options.rules(value, RULES[option]))
    if option in ("models", "datasets"):
        one = isinstance(value, Mapping) or hasattr(value, "fit")
        return [
            m if isinstance(m, str) else _in_python(m) for m in ([value] if one else options.several(value))
        ]
    return [str(each) for each in options.several(value)]


def _in_python(value: Any) -> str:
    return f"<{getattr(value, '__name__', type(value).__name__)}, given in Python>"
