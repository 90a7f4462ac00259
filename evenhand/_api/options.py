"""Python's forms of an option, turned into the command line's."""

import csv
import functools
import inspect
import operator
import os
import re
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import Any, TypedDict, TypeVar, cast

from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.question import Question

Texts = str | Iterable[str]
Rules = Texts | Mapping[str, Any]
Method = TypeVar("Method", bound=Callable[..., Any])


class Asking(TypedDict, total=False):
    """The options of grouping and selection, which every question takes."""

    where: Rules | None
    bin: Rules | None
    merge: Rules | None
    binary: Rules | None
    min_size: int
    threshold: float | None
    base: str | None
    top: int | None
    ranks: str | tuple[int, int] | None
    cohort: str


class Reading(TypedDict, total=False):
    """How to read an audit's files, which every kind takes."""

    missing: Texts | None
    not_missing: Texts | None
    keep_spellings: bool
    decimal: str | None
    dates: str | None
    sheet: str | None


def also_taking(shared: type) -> Callable[[Method], Method]:
    """For a method whose `**` takes the options of `shared`: refuses any other, and lists its own."""

    def guard(method: Method) -> Method:
        own = [p.name for p in inspect.signature(method).parameters.values() if p.kind is not p.VAR_KEYWORD]
        known = [f"{name}=" for name in (*own[1:], *shared.__annotations__)]

        @functools.wraps(method)
        def guarded(*arguments: Any, **given: Any) -> Any:
            for name in given:
                if (meant := choose(f"{name}=", known, what="option", place=method.__name__)) != f"{name}=":
                    raise EvenhandError(f"{method.__name__}: {name}= is spelled {meant}.")
            return method(*arguments, **given)

        return cast(Method, guarded)

    return guard


def question(asked: Asking) -> Question:
    top, ranks, threshold = asked.get("top"), asked.get("ranks"), asked.get("threshold")
    return Question(
        where=rules(asked.get("where"), "+"),
        bin=rules(asked.get("bin"), ","),
        merge=rules(asked.get("merge"), "+"),
        binary=rules(asked.get("binary"), "+"),
        min_size=whole(asked.get("min_size", Question.min_size), "min_size"),
        threshold=number(threshold, "threshold"),
        base=asked.get("base"),
        top=None if top is None else whole(top, "top"),
        ranks=None if ranks is None else ":".join(map(str, several(ranks))),
        cohort=asked.get("cohort", Question.cohort),
    )


def several(value: Any) -> tuple[Any, ...]:
    if value is None:
        return ()
    return (value,) if isinstance(value, str) or not isinstance(value, Iterable) else tuple(value)


def names(value: Texts | None, known: Iterable[str] = ()) -> tuple[str, ...]:
    """A string is split at its commas, except within quotes or a known name. A list's members stay whole."""
    if isinstance(value, str) and re.search(r'(^|,)"[^"]*,', value):
        return tuple(next(csv.reader([value])))
    if isinstance(value, str):
        whole_names = [rf"\s*{re.escape(name)}(?=,|$)" for name in known if "," in name]
        return tuple(filter(None, map(str.strip, re.findall("|".join([*whole_names, "[^,]+"]), value))))
    return tuple(map(str, several(value)))


def rules(value: Rules | None, joiner: str) -> tuple[str, ...]:
    """`{"age": [25, 45]}` is `age=25,45`."""
    if isinstance(value, Mapping):
        return tuple(f"{name}={joiner.join(map(str, several(rule)))}" for name, rule in value.items())
    return several(value)


def whole(value: Any, name: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise EvenhandError(f"{name}={value!r}: give a whole number.") from None


def number(value: Any, name: str) -> float | None:
    if not isinstance(value, Real | None):
        raise EvenhandError(f"{name}={value!r}: give a number.")
    return None if value is None else float(value)


def named_tables(value: Any) -> list[tuple[str | None, Any]]:
    """One table, a list of them, or a dictionary of them by name. A dictionary of columns is one table."""
    if isinstance(value, Mapping) and all(
        isinstance(each, str | os.PathLike) or hasattr(each, "columns") for each in value.values()
    ):
        return [(str(name), table) for name, table in value.items()]
    return [
        (None, table)
        for table in (value if isinstance(value, list | tuple) else [] if value is None else [value])
    ]


def one(value: Any, flag: str) -> str | None:
    if len(given := several(value)) > 1:
        raise EvenhandError(f"{flag} is given {len(given)} values, and takes one.")
    return str(given[0]) if given else None


def columns(value: Any, name: str) -> tuple[str, ...]:
    """Names of columns, which it is easy to mistake for the columns themselves."""
    if getattr(value, "dtype", None) is not None or not all(isinstance(each, str) for each in several(value)):
        raise EvenhandError(f"{name}=: give the name of a column of data=, not a {type(value).__name__}.")
    return several(value)


def models(value: Any) -> list[Any]:
    """One model, a list of them, or a dictionary of them by label. One with a `name` is a single model."""
    if isinstance(value, Mapping) and "name" not in value:
        return [
            {**(model if isinstance(model, Mapping) else {"name": model}), "label": label}
            for label, model in value.items()
        ]
    return [value] if isinstance(value, Mapping) or hasattr(value, "fit") else list(several(value))
