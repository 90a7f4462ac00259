"""A limit on a measure, such as `demographic_parity_difference<=0.05`."""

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


@dataclass(frozen=True)
class Rule:
    text: str
    measure: Measure
    end: str  # "_low" or "_high" puts the limit on that end of the interval
    sign: str
    limit: float

    @classmethod
    def parse(cls, text: str, measures: Iterable[Measure], place: str = "") -> Self:
        place, known = place or option("require", text), {measure.name: measure for measure in measures}
        parts = re.fullmatch(r"\s*(\w+?)(_low|_high)?\s*(<=|>=|<|>)(.+)", text)
        if not parts:
            raise EvenhandError(f'{place}: write a rule like "impact_ratio>=0.8", in quotes.')
        measure = known[choose(parts[1], known, what="measure", place=place)]
        written = parts[4].strip()
        limit = parse_number(written.removesuffix("%"), place) / (100 if written.endswith("%") else 1)
        if (
            written.endswith("%")
            and (measure.form is Form.COUNT or measure.signed)
            and not measure.percentage
        ):
            raise EvenhandError(f"{place}: {measure.name} is no share. Leave out the %.")
        if measure.percentage and abs(limit) > 1:
            raise EvenhandError(f"{place}: {measure.name} is a share. Write 0.05, or 5%.")
        return cls(text.strip(), measure, parts[2] or "", parts[3], limit)

    def value_in(self, fields: Mapping[str, Any]) -> float | None:
        return fields.get(self.measure.name + self.end)

    def allows(self, value: float | None) -> bool:
        """An undefined value meets no rule. Rounding noise decides nothing: 0.55 − 0.5 is 0.05."""
        return value is not None and bool(SIGNS[self.sign](round(value - self.limit, 12), 0))
