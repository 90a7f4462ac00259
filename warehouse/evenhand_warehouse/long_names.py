"""The names of columns that carry instructions, as a form's do: "Age (date of birth, year of birth, age)"."""

import re
from collections.abc import Collection

from evenhand_warehouse.errors import find

# A word or two in brackets, such as (GBP) or (per hour), are a unit, and part of the name.
REMARK = re.compile(r" ?\([^() ]+( [^() ]+){2,} ?\)$")


def on_one_line(name: str) -> str:
    return " ".join(name.split())


def short_name(name: str) -> str:
    """Returns a name on one line, and without a closing remark or colon."""
    return REMARK.sub("", on_one_line(name)).rstrip(": ") or name


def as_named_in(names: Collection[str], name: str) -> str:
    """Returns the one of these names, some shortened, that a user's name stands for, or else the user's."""
    return find(name, names) or find(on_one_line(name), names) or find(short_name(name), names) or name
