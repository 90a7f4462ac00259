"""A limit on a measure, such as `impact_ratio>=0.8`."""

import operator
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.groups.values import parse_number
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option

SIGNS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
RULE = re.compile(r"\s*(?P<measure>\w+?)(?P<end>_low|_high|)\s*(?P<sign><=|>=|<|>)(?P<limit>.+)")
TRUSTED_DECIMALS = 12


@dataclass(frozen=True)
class Rule:
    """A limit on a measure.

    Attributes:
        text: The rule as it was written.
        end: "_low" or "_high" if the limit is on that end of the interval, and else empty.
        sign: One of `SIGNS`.
    """

    text: str
    measure: Measure
    end: str
    sign: str
    limit: float

    @classmethod
    def parse(cls, text: str, measures: Iterable[Measure], place: str = "") -> Self:
        """Reads a rule on one of the measures. `place` is how an error names it, if not by its own text."""
        if not place:
            place = option("require", text)
        parts = RULE.fullmatch(text)
        if not parts:
            raise EvenhandError(
                f'{place}: write a rule like "impact_ratio>=0.8", with >=, <=, > or <. In a'
                " shell, put it in quotes."
            )
        known = {measure.name: measure for measure in measures}
        measure = known[choose(parts["measure"], known, what="measure", place=place)]
        limit = _limit(parts["limit"].strip(), measure, place)
        return cls(text=text.strip(), measure=measure, end=parts["end"], sign=parts["sign"], limit=limit)

    def value_in(self, fields: Mapping[str, Any]) -> float | None:
        """Returns the figure that the limit is on."""
        return fields.get(self.measure.name + self.end)

    def allows(self, value: float | None) -> bool:
        """Returns whether a value meets the rule. An undefined one never does."""
        if value is None:
            return False
        # Rounding noise must decide nothing: 0.55 − 0.5 is 0.05.
        excess = round(value - self.limit, TRUSTED_DECIMALS)
        return bool(SIGNS[self.sign](excess, 0))


def _limit(text: str, measure: Measure, place: str) -> float:
    limit = parse_number(text.removesuffix("%"), place)
    if text.endswith("%"):
        is_count_or_change = measure.form is Form.COUNT or measure.signed
        if is_count_or_change and not measure.percentage:
            raise EvenhandError(f"{place}: {measure.name} is no share. Leave out the %.")
        if measure.decimals is not None and not measure.percentage:
            raise EvenhandError(
                f"{place}: {measure.name} is in the amount's own units. For a gap in per cent, put the rule"
                " on ratio: ratio>=0.95 allows 5% less."
            )
        limit /= 100
    if measure.is_an_amount_in_per_cent:
        if limit and not text.endswith("%"):  # 0.25 could mean a quarter of a point, or 25 points
            raise EvenhandError(
                f"{place}: these amounts are percentages. Write the limit with its % sign, as 0.25% for a"
                " quarter of a point."
            )
    elif measure.percentage and abs(limit) > 1:
        raise EvenhandError(f"{place}: {measure.name} is a share. Write {limit / 100:g}, or {limit:g}%.")
    return limit
