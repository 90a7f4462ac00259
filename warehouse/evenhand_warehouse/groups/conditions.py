"""A filter's conditions on attributes, turned into SQL that no text of the user's can escape from."""

import math
import re
from collections.abc import Iterable

from evenhand_warehouse import quoting
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups.bins import limits_in
from evenhand_warehouse.groups.partitions import Grouping, Partition
from evenhand_warehouse.groups.values import (
    MAX_GROUPS,
    MISSING,
    advice_on_stray_words,
    choose_value,
    distinct_values,
    find_value,
    label_of,
    number_in,
    parse_number,
    split_names,
    without_point_zero,
)
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run

OPERATORS = ">=|<=|!=|==|=|>|<"
NAMING_VALUES = ("=", "==", "!=")
PLUS_BETWEEN_NUMBERS = r"(?<![0-9.][eE])\+"  # and not that of 1e+6


def to_sql(run: Run, conditions: Iterable[str], *, called: str = "", question: Question | None = None) -> str:
    """Returns SQL that is true of those who meet every condition.

    Args:
        run: The run whose attributes they name.
        conditions: Such as "age>=25" and "region=north+east".
        called: What an error calls a condition that did not come from the option `where`.
        question: Its bins and merges give values further names.
    """
    parts = []
    for condition in conditions:
        place = option("where", condition)
        if called:
            place = f'{called} "{condition}"'
        parts.append(f"({_condition(run, condition, place, question or Question())})")
    if not parts:
        return "true"
    return " AND ".join(parts)


def doubts(run: Run, question: Question) -> list[str]:
    """Returns a warning for each name in a filter that is both a stored value and another, merged one."""
    warnings = []
    grouping = Grouping(run, question)
    for condition in question.where:
        attribute, operator, text = take_apart(run, condition, option("where", condition))
        regrouped = grouping.regrouped(attribute)
        if regrouped is None or operator not in NAMING_VALUES:
            continue
        stored = _stored_labels(run, attribute)
        names = _names(attribute, text, [*stored, *regrouped.labels])
        named = {label for name in names if (label := _stored_value(attribute, name, stored))}
        for level in regrouped.levels:
            joined = regrouped.labels_joined_in(level)
            if level.label and find_value(level.label, named) and not named.issuperset(joined):
                warnings.append(
                    f"In the filter, {attribute.name} “{level.label}” is the value as it is stored, and not"
                    f" the merged value of that name. For that, write {attribute.name}{operator}"
                    f"{'+'.join(joined)}."
                )
    return warnings


def _condition(run: Run, condition: str, place: str, question: Question) -> str:
    attribute, operator, text = take_apart(run, condition, place)
    if operator in NAMING_VALUES:
        regrouped = Grouping(run, question).regrouped(attribute)
        is_one_of = _is_one_of(run, attribute, text, place=place, regrouped=regrouped)
        if operator == "!=":
            return f"NOT {is_one_of}"
        return is_one_of
    if not attribute.numeric:
        raise EvenhandError(
            f"{place}: {attribute.name} holds text, so compare it with = or !=. {advice_on_stray_words()}"
        )
    return f"{attribute.column} {operator} {quoting.number(parse_number(text, place))}"


def take_apart(run: Run, condition: str, place: str) -> tuple[Attribute, str, str]:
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


def _is_one_of(run: Run, attribute: Attribute, text: str, *, place: str, regrouped: Partition | None) -> str:
    """Returns SQL for `a+b`. A name is a stored value if it can be, and else a merged value or a bin."""
    if not attribute.numeric and attribute.distinct > MAX_GROUPS:
        tests = [_is_stored_as(attribute, label) for label in _named_among_many(run, attribute, text)]
        return _any_of(tests)

    stored = _stored_labels(run, attribute)
    shown = regrouped.labels if regrouped else []
    tests = []
    for name in _names(attribute, text, [*stored, *shown]):
        label = _stored_value(attribute, name, stored)
        shown_label = find_value(name, shown)
        if label is not None:
            tests.append(_is_stored_as(attribute, label))
        elif regrouped and shown_label is not None:
            tests.append(regrouped.holds_sql(shown.index(shown_label)))
        elif attribute.numeric:
            tests.append(_is_in_bin(run, attribute, name, place=place, regrouped=regrouped))
        else:
            choices = list(dict.fromkeys([*shown, *stored]))
            tests.append(_is_stored_as(attribute, choose_value(name, choices, what="value", place=place)))
    return _any_of(tests)


def _any_of(tests: Iterable[str]) -> str:
    return f"coalesce({' OR '.join(tests)}, false)"


def _names(attribute: Attribute, text: str, known: list[str]) -> list[str]:
    if attribute.numeric:
        return split_names(re.split(PLUS_BETWEEN_NUMBERS, text), known)
    return split_names(text.split("+"), known)


def _stored_labels(run: Run, attribute: Attribute) -> list[str]:
    """Any number may be asked for, so an attribute's own matter only if they could be true and false."""
    if attribute.numeric and attribute.distinct > 2:
        return [MISSING]
    return [*map(label_of, distinct_values(run, attribute)), MISSING]


def _stored_value(attribute: Attribute, name: str, stored: list[str]) -> str | None:
    """Returns the label of the stored value that a name stands for, if it stands for one."""
    label = find_value(name, stored)
    if label is None and attribute.numeric and (number := number_in(name)) is not None:
        return label_of(number)
    return label


def _is_stored_as(attribute: Attribute, label: str) -> str:
    if label == MISSING:
        return f"{attribute.column} IS NULL"
    if attribute.numeric:
        return f"{attribute.column} = {quoting.number(float(label))}"
    return f"{attribute.column} = {quoting.text(label)}"


def _is_in_bin(run: Run, attribute: Attribute, label: str, *, place: str, regrouped: Partition | None) -> str:
    """A bin's label spells out its edges, so it means the same under other bins and in other runs."""
    limits = limits_in(label)
    if limits is None:
        advice = "Write a number like 25 or 0.5"
        if regrouped or attribute.is_amount:
            partition = regrouped or Grouping(run, Question()).of(attribute)
            advice += f", or choose from: {listing(partition.labels)}"
        raise EvenhandError(f'{place}: "{label}" is not a number or a bin. {advice}.')
    low, high = limits
    bounds = []
    if math.isfinite(low):
        bounds.append(f"{attribute.column} >= {quoting.number(low)}")
    if math.isfinite(high):
        bounds.append(f"{attribute.column} < {quoting.number(high)}")
    return f"({' AND '.join(bounds)})"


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
