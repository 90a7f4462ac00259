"""Python's forms of an option, turned into the command line's."""

import operator
import re
from collections.abc import Iterable, Mapping
from typing import Any

from evenhand_warehouse.errors import EvenhandError

Texts = str | Iterable[str]
Rules = Texts | Mapping[str, Any]


def several(value: Any) -> tuple[Any, ...]:
    if value is None:
        return ()
    return (value,) if isinstance(value, str) or not isinstance(value, Iterable) else tuple(value)


def names(value: Texts | None, known: Iterable[str] = ()) -> tuple[str, ...]:
    """A string is split at its commas, except within a known name. A list's members are taken whole."""
    if isinstance(value, str):
        whole_names = [rf"\s*{re.escape(name)}(?=,|$)" for name in known if "," in name]
        return tuple(filter(None, map(str.strip, re.findall("|".join([*whole_names, "[^,]+"]), value))))
    return tuple(map(str, several(value)))


def rules(value: Rules | None, joiner: str) -> tuple[str, ...]:
    """`{"age": [25, 45]}` is `age=25,45`."""
    if isinstance(value, Mapping):
        return tuple(f"{name}={joiner.join(map(str, several(rule)))}" for name, rule in value.items())
    return several(value)


def rank_range(ranks: str | tuple[int, int] | None) -> str | None:
    return None if ranks is None else ":".join(map(str, several(ranks)))


def whole(value: Any, name: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise EvenhandError(f"{name}={value!r}: give a whole number.") from None
