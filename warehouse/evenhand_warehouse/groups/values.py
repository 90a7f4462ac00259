"""An attribute's values: their order, their labels, and how options name them."""

import math
import re
from collections.abc import Collection, Sequence
from typing import Any

from evenhand_warehouse.errors import MAX_CHOICES, EvenhandError, TooLargeError, choose, find, listing
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import exact

MISSING = "(missing)"
MAX_GROUPS = 5_000
MAX_STRATA = 500_000

# How Python, numpy and pandas write a missing value.
NAMES_OF_MISSING = (MISSING, "None", "nan", "<NA>", "NaT")
TRUTH_AS_NUMBER = {"true": "1", "false": "0"}
WHOLE_WITH_A_POINT = re.compile(r"(-?(?:0|[1-9][0-9]*))\.0+")

DASHES = re.compile("[-\u2010-\u2015\u2212]")
SPACED_DASH = re.compile(rf"\s*{DASHES.pattern}\s*")
THOUSANDS_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9]{3}(?![0-9]))")
WITH_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?")

Value = str | float


def label_of(value: Value) -> str:
    """Returns a stored value as groups and options spell it."""
    if isinstance(value, str):
        return value
    return exact(value)


def natural_order(text: str) -> tuple[list[str | int], str]:
    """Returns a key that sorts "team 2" before "team 10", and the lowest bin first."""
    if re.fullmatch(r"under [-+0-9.e]+", text):
        return [], text
    # The split gives words and digits by turns.
    parts: list[str | int] = list(re.split(r"([0-9]{1,18})", text.casefold()))
    parts[1::2] = [int(digits) for digits in parts[1::2]]
    return parts, text


def distinct_values(run: Run, attribute: Attribute, *, limit: int = MAX_GROUPS) -> list[Value]:
    """Returns the values that an attribute has, in order. Missing is not among them."""
    if attribute.distinct > limit:
        remedy = "Choose another attribute."
        if attribute.numeric:
            remedy = f"Give it bins with {option('bin')}."
        raise TooLargeError(
            f"{attribute.name} has {attribute.distinct:,} values, and the limit is {limit:,}. {remedy}"
        )
    return run.remember(("values", attribute.column), lambda: _ordered_values(run, attribute))


def _ordered_values(run: Run, attribute: Attribute) -> list[Any]:
    values = attribute.values
    if not values:
        sql = f"SELECT DISTINCT {attribute.column} AS v FROM {run.scan('subjects')} WHERE v IS NOT NULL"
        values = tuple(run.query(sql)["v"].to_pylist())
    if attribute.order is not None:
        present = set(values)
        return [value for value in attribute.order if value in present]
    if attribute.numeric or len(values) > MAX_GROUPS:  # so many are strata, which are shown in another order
        return sorted(values)
    return sorted(values, key=natural_order)


def find_value(name: str, labels: Collection[str]) -> str | None:
    """Returns the label that a user's name for a value stands for, or None.

    A label that is spelled so, in any letter case, comes first. Otherwise `1.0` names `1` and `1` names
    `1.0`; `True` and `1` name each other, as do `False` and `0`, if the attribute has no other values; and
    `None` or `nan` names `MISSING`, if that is among the labels. Any dash stands for any other, and the
    commas of thousands may be left out.
    """
    spelled_so = find(name, labels)
    if spelled_so is not None:
        return spelled_so
    if name in NAMES_OF_MISSING:
        return find(MISSING, labels)

    plain_form = _as_typed
    if all(_as_0_or_1(label) in ("0", "1", MISSING) for label in labels):
        plain_form = _as_0_or_1
    wanted = plain_form(name)
    matches = [label for label in labels if plain_form(label) == wanted]
    if len(matches) != 1:
        return None
    return matches[0]


def choose_value(name: str, labels: Collection[str], *, what: str, place: str) -> str:
    """Like `find_value`, but refuses a name that stands for no label. The keywords are those of `choose`."""
    label = find_value(name, labels)
    if label is not None:
        return label
    if name in NAMES_OF_MISSING:
        raise EvenhandError(
            f"{place}: those with a missing value stay a group apart, and cannot be named here. Choose from:"
            f" {listing(labels, MAX_CHOICES)}."
        )
    return choose(name, labels, what=what, place=place)


def without_point_zero(name: str) -> str:
    """Returns `1` for `1.0`, `1+2` for `1.0+2.0`, and any other name as it is."""
    if ".0" not in name:
        return name
    pieces = name.split("+")
    for index, piece in enumerate(pieces):
        if whole := WHOLE_WITH_A_POINT.fullmatch(piece):
            pieces[index] = whole[1]
    return "+".join(pieces)


def _as_typed(name: str) -> str:
    """Returns a name without what a keyboard makes hard to copy: "25–45" and "25 - 45" are both "25-45"."""
    name = " ".join(name.casefold().split())
    return without_point_zero(THOUSANDS_COMMA.sub("", SPACED_DASH.sub("-", name)))


def _as_0_or_1(name: str) -> str:
    return TRUTH_AS_NUMBER.get(name.casefold(), without_point_zero(name))


def split_option(run: Run, place: str, rule: str, example: str) -> tuple[Attribute, str]:
    """Takes `attribute=rest` apart.

    Args:
        run: The run whose attribute it names.
        place: The option, as an error names it.
        rule: What the user wrote.
        example: What an error offers in its place.
    """
    name, equals, rest = rule.partition("=")
    if not equals or not rest.strip():
        raise EvenhandError(f"{place}: write it like {example}.")
    return run.attribute(name.strip(), place), rest.strip()


def split_values(text: str, known: Collection[str], place: str) -> list[str]:
    """Returns the known labels that `a+b` names, or refuses."""
    names = split_names(text.split("+"), known)
    return [choose_value(name, known, what="value", place=place) for name in names]


def split_names(pieces: Sequence[str], known: Collection[str], joiner: str = "+") -> list[str]:
    """Returns the names in a text that was split at every `joiner`.

    The longest that is known wins, since "65+" holds a plus itself. A piece that is not known stands alone.
    """
    most_pieces = 1 + max((label.count(joiner) for label in known), default=0)
    names = []
    while pieces:
        length = min(len(pieces), most_pieces)
        while length > 1 and find_value(joiner.join(pieces[:length]).strip(), known) is None:
            length -= 1
        names.append(joiner.join(pieces[:length]).strip())
        pieces = pieces[length:]
    return names


def parse_number(text: str, place: str) -> float:
    """Returns the finite number that a text spells, or refuses it."""
    number = number_in(text)
    if number is None:
        raise EvenhandError(f'{place}: "{text.strip()}" is not a number. Write one like 25 or 0.5.')
    return number


def number_in(text: str) -> float | None:
    """Returns the finite number that a text spells, also as tables show it: 1,200 or −3. Else None."""
    text = DASHES.sub("-", text.strip())
    if WITH_THOUSANDS.fullmatch(text):
        text = text.replace(",", "")
    try:
        number = float(text)
    except ValueError:
        return None
    if not math.isfinite(number):
        return None
    return number


def advice_on_stray_words() -> str:
    """Returns a sentence for someone who took an attribute of text for one of numbers."""
    return f"If it is numbers but for a few words, build the audit again with those in {option('missing')}."
