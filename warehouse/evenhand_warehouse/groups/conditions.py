"""`--where`: conditions on attributes, turned into SQL that no text of the user's can escape from."""

import re
from collections.abc import Iterable

from evenhand_warehouse import quoting
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.values import (
    MAX_GROUPS,
    MISSING,
    distinct_values,
    label_of,
    parse_number,
    split_values,
)
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run

OPERATOR = r"\s*(>=|<=|!=|==|=|>|<)(.*)"


def to_sql(run: Run, conditions: Iterable[str], *, called: str = "") -> str:
    """Returns SQL that is true of those who meet every condition.

    `called` is what an error calls a condition that did not come from the option `where`.
    """
    parts = []
    for condition in conditions:
        place = f'{called} "{condition}"' if called else option("where", condition)
        parts.append(f"({_condition(run, condition, place)})")
    return " AND ".join(parts) or "true"


def _condition(run: Run, condition: str, place: str) -> str:
    # Known names come first, since a name such as "income>50K" may hold an operator.
    names = sorted((attribute.name for attribute in run.manifest.attributes), key=len, reverse=True)
    parts = re.fullmatch(rf"\s*({'|'.join([*map(re.escape, names), '.+?'])}){OPERATOR}", condition, re.S)
    if not parts or not parts[3].strip():
        raise EvenhandError(
            f'{place}: write a condition like "age>=25", "region=north+east" or "sex!={MISSING}".'
        )
    attribute, operator, text = run.attribute(parts[1], place), parts[2], parts[3].strip()
    if operator in ("=", "==", "!="):
        matches = f"coalesce({_is_one_of(run, attribute, text, place)}, false)"
        return f"NOT {matches}" if operator == "!=" else matches
    if not attribute.numeric:
        raise EvenhandError(f"{place}: {attribute.name} holds text, so compare it with = or !=.")
    return f"{attribute.column} {operator} {quoting.number(parse_number(text, place))}"


def _is_one_of(run: Run, attribute: Attribute, text: str, place: str) -> str:
    if attribute.numeric:
        values = [value.strip() for value in re.split(r"(?<![eE])\+", text)]
    elif attribute.distinct > MAX_GROUPS:
        values = [text, *text.split("+")]
    else:
        values = split_values(text, [*map(label_of, distinct_values(run, attribute)), MISSING], place)

    def equals(value: str) -> str:
        if value == MISSING:
            return f"{attribute.column} IS NULL"
        literal = quoting.number(parse_number(value, place)) if attribute.numeric else quoting.text(value)
        return f"{attribute.column} = {literal}"

    return " OR ".join(map(equals, values))
