"""An attribute's values: their order, their labels, and how options name them."""

import math
import re
from collections.abc import Collection
from typing import Any

from evenhand_warehouse.errors import EvenhandError, TooLargeError, choose, find
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import exact

MISSING = "(missing)"
MAX_GROUPS = 5_000

Value = str | float


def label_of(value: Value) -> str:
    return value if isinstance(value, str) else exact(value)


def natural_order(text: str) -> tuple[list[str | int], str]:
    """Sorts "team 2" before "team 10", and the lowest bin first."""
    if re.fullmatch(r"under [-+0-9.e]+", text):
        return [], text
    parts = re.split(r"([0-9]{1,18})", text.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], text


def distinct_values(run: Run, attribute: Attribute) -> list[Value]:
    if attribute.distinct > MAX_GROUPS:
        remedy = f"Give it bins with {option('bin')}." if attribute.numeric else "Choose another attribute."
        raise TooLargeError(
            f"{attribute.name} has {attribute.distinct:,} values, and the limit is {MAX_GROUPS:,}. {remedy}"
        )

    def fetch() -> list[Value]:
        sql = f"SELECT DISTINCT {attribute.column} AS v FROM {run.scan('subjects')} WHERE v IS NOT NULL"
        values: list[Any] = list(attribute.values or run.query(sql)["v"].to_pylist())
        if attribute.order is not None:
            present = set(values)
            return [value for value in attribute.order if value in present]
        values.sort(key=None if attribute.numeric else natural_order)
        return values

    return run.remember(("values", attribute.column), fetch)


def split_option(run: Run, flag: str, option: str, example: str) -> tuple[Attribute, str]:
    """Takes `attribute=rest` apart."""
    name, equals, rest = option.partition("=")
    if not equals or not rest.strip():
        raise EvenhandError(f'{flag} "{option}": write it like {flag} {example}.')
    return run.attribute(name.strip(), f'{flag} "{option}"'), rest.strip()


def split_values(text: str, known: Collection[str], place: str) -> list[str]:
    """The known values in `a+b`. The longest match wins, since a value such as "65+" holds a plus itself."""
    pieces, found = text.split("+"), []
    while pieces:
        for end in range(len(pieces), 1, -1):
            if find("+".join(pieces[:end]).strip(), known) is not None:
                break
        else:
            end = 1
        found.append(choose("+".join(pieces[:end]).strip(), known, what="value", place=place))
        pieces = pieces[end:]
    return found


def parse_number(text: str, place: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise EvenhandError(f'{place}: "{text.strip()}" is not a number. Write one like 25 or 0.5.')
    return number
