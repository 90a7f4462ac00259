"""What a user can tell the reader, where its own rules would be wrong or must ask."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, fields
from typing import Any, Self

from evenhand_warehouse.errors import choose

CHOICES = {"decimal": ("point", "comma"), "dates": ("dmy", "mdy", "ymd")}


@dataclass(frozen=True)
class Conventions:
    missing: tuple[str, ...] = ()
    not_missing: tuple[str, ...] = ()
    keep_spellings: bool = False
    decimal: str | None = None
    dates: str | None = None
    sheet: str | None = None

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        options = {}
        for key, value in given.items():
            key = choose(f"{key}=", [f"{name}=" for name in NAMES], what="option", place="Python")[:-1]
            if key in CHOICES and value is not None:
                value = choose(str(value), CHOICES[key], what="choice", place=f"--{key}")
            if key.endswith("missing") and value is not None:
                several = isinstance(value, Iterable) and not isinstance(value, str)
                value = tuple(str(word).strip() for word in (value if several else [value]))
            if value is not None:
                options[key] = value
        return cls(**options)


NAMES = tuple(field.name for field in fields(Conventions))

_current = ContextVar("conventions", default=Conventions())  # noqa: B039 (it is frozen)


def current() -> Conventions:
    return _current.get()


@contextmanager
def following(given: Mapping[str, Any]) -> Iterator[None]:
    """For every input of one run."""
    token = _current.set(Conventions.of(given))
    try:
        yield
    finally:
        _current.reset(token)
