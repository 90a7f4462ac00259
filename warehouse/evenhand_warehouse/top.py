"""The option `top`: so many first places, or a share of a list such as 5%."""

import re
from fractions import Fraction
from typing import Annotated, Any

from pydantic import BeforeValidator

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.option import Option
from evenhand_warehouse.requests.shapes import Shape

COUNT = re.compile(r"\+?([0-9]{1,15})(\.0*)?")
PERCENTAGE = re.compile(r"([0-9]{1,3}(\.[0-9]{1,6})?|\.[0-9]{1,6}) ?%")


def _as_top(value: Any) -> int | str | None:
    if value is None:
        return None
    text = str(value).strip()
    if (count := COUNT.fullmatch(text)) and int(count[1]) >= 1:
        return int(count[1])
    if (percentage := PERCENTAGE.fullmatch(text)) and 0 < Fraction(percentage[1]) <= 100:
        return f"{float(percentage[1]):f}".rstrip("0").removesuffix(".") + "%"
    raise EvenhandError(
        f"{option('top', text)}: give a whole number of 1 or more, like 10, or a share of the list, like 5%."
    )


Top = Annotated[
    int | str | None,
    BeforeValidator(_as_top),
    Shape("K|P%", int | str, "text"),
    Option("Top", "Select so many first places of a ranked list, or a share such as 5%, rounded up."),
]


def share_of(top: str) -> Fraction:
    """Returns the exact share that a top such as "5%" stands for."""
    return Fraction(top.removesuffix("%")) / 100


def places_in(top: int | str, size: int) -> int:
    """Returns how many places a top asks for in a list of some size."""
    if isinstance(top, int):
        return top
    share = share_of(top)
    return -(-size * share.numerator // share.denominator)


def places_sql(top: int | str, size_sql: str) -> str:
    """Returns the same as SQL."""
    if isinstance(top, int):
        return str(top)
    share = share_of(top)
    return f"(({size_sql})::BIGINT * {share.numerator} + {share.denominator - 1}) // {share.denominator}"
