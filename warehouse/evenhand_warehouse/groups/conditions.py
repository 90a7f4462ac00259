"""A filter's conditions on attributes, turned into SQL that no text of the user's can escape from."""

import re
from collections.abc import Iterable

from evenhand_warehouse import quoting
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.values import (
    MAX_GROUPS,
    MISSING,
    advice_on_stray_words,
    distinct_values,
    find_value,
    label_of,
    parse_number,
    split_values,
    without_point_zero,
)
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run

OPERATORS = ">=|<=|!=|==|=|>|<"
PLUS_BETWEEN_NUMBERS = r"(?<![eE])\+"  # and not that of 1e+6


def to_sql(run: Run, conditions: Iterable[str], *, called: str = "") -> str:
    """Returns SQL that is true of those who meet every condition.

    Args:
        run: The run whose attributes they name.
        conditions: Such as "age>=25" and "region=north+east".
        called: What an error calls a condition that did not come from the option `where`.
    """
    parts = []
    for condition in conditions:
        place = option("where", condition)
        if called:
            place = f'{called} "{condition}"'
        parts.append(f"({_condition(run, condition, place)})")
    if not parts:
        return "true"
    return " AND ".join(parts)


def _condition(run: Run, condition: str, place: str) -> str:
    attribute, operator, text = _take_apart(run, condition, place)
    if operator in ("=", "=="):
        return _is_one_of(run, attribute, text, place)
    if operator == "!=":
        return f"NOT {_is_one_of(run, attribute, text, place)}"
    if not attribute.numeric:
        raise EvenhandError(
            f"{place}: {attribute.name} holds text, so compare it with = or !=. {advice_on_stray_words()}"
        )
    return f"{attribute.column} {operator} {quoting.number(parse_number(text, place))}"


def _take_apart(run: Run, condition: str, place: str) -> tuple[Attribute, str, str]:
    """Returns a condition's attribute, its operator, and the text after that."""
    # Known names come first, since a name such as "income>50K" may hold an operator.
    names = sorted((attribute.name for attribute in run.manifest.attributes), key=len, reverse=True)
    any_name = "|".join([*map(re.escape, names), ".+?"])
    parts = re.fullmatch(rf"\s*(?P<name>{any_name})\s*(?P<operator>{OPERATORS})(?P<text>.*)", condition, re.S)
    if not parts or not parts["text"].strip():
        raise EvenhandError(
            f'{place}: write a condition like "age>=25", "region=north+east" or "sex!={MISSING}".'
        )
    return run.attribute(parts["name"], place), parts["operator"], parts["text"].strip()


def _is_one_of(run: Run, attribute: Attribute, text: str, place: str) -> str:
    if attribute.numeric:
        labels = _numbers_named(run, attribute, text)
    elif attribute.distinct > MAX_GROUPS:
        labels = _named_among_many(run, attribute, text)
    else:
        labels = split_values(text, _labels(run, attribute), place)

    tests = []
    for label in labels:
        if label == MISSING:
            tests.append(f"{attribute.column} IS NULL")
        elif attribute.numeric:
            tests.append(f"{attribute.column} = {quoting.number(parse_number(label, place))}")
        else:
            tests.append(f"{attribute.column} = {quoting.text(label)}")
    return f"coalesce({' OR '.join(tests)}, false)"


def _labels(run: Run, attribute: Attribute) -> list[str]:
    return [*map(label_of, distinct_values(run, attribute)), MISSING]


def _numbers_named(run: Run, attribute: Attribute, text: str) -> list[str]:
    """Any number may be asked for, so the attribute's own matter only if they could be true and false."""
    labels = [MISSING]
    if attribute.distinct <= 2:
        labels = _labels(run, attribute)
    names = [name.strip() for name in re.split(PLUS_BETWEEN_NUMBERS, text)]
    return [find_value(name, labels) or name for name in names]


def _named_among_many(run: Run, attribute: Attribute, text: str) -> list[str]:
    """Of text with too many values to list, looks up only those that the names could stand for."""
    names = [text, *text.split("+")]
    wanted = ", ".join(quoting.text(without_point_zero(name)) for name in names)
    rows = run.query(rf"""
        SELECT DISTINCT {attribute.column} AS v FROM {run.scan("subjects")}
        WHERE regexp_replace(v, '\.0+$', '') IN ({wanted})
    """)
    labels = [*rows["v"].to_pylist(), MISSING]
    return [find_value(name, labels) or name for name in names]
