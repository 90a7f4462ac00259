"""What it takes to declare a measure."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Any, Literal

from evenhand_warehouse.wording import percent, rounded

if TYPE_CHECKING:
    from evenhand_warehouse.statistics.intervals import Estimate


class Form(Enum):
    """How a measure adds up over a group."""

    COUNT = "count"  # the sum of `value`
    RATE = "rate"  # the mean of a yes or no
    MEAN = "mean"
    SHARE = "share"  # the group's sum over everyone's
    RATIO = "ratio"  # the group's rate over the reference group's
    DERIVED = "derived"  # a formula over the rates or means that are its parts
    WHOLE = "whole"  # it needs every subject's value at once, so the kind of audit works it out
    SUMMARY = "summary"  # one figure for the audit, not for a group


@dataclass(frozen=True)
class Measure:
    name: str
    title: str
    meaning: str
    form: Form
    value: str = ""  # SQL over a subject's outcomes; null leaves the subject out of the denominator
    harm: Literal["low", "high"] | None = None
    undefined: str = "nobody in the group counts toward it"
    signed: bool = False  # a change, shown with its sign
    proportion: bool = False  # shown as a percentage, as rates and shares always are
    unit: bool = False  # a mean of values from 0 to 1, which its interval may not leave
    parts: tuple["Measure", ...] = ()
    formula: Callable[..., "Estimate"] | None = None  # of the parts' tallies

    @property
    def testable(self) -> bool:
        return self.form in (Form.RATE, Form.MEAN)

    @property
    def percentage(self) -> bool:
        return self.proportion or self.form in (Form.RATE, Form.SHARE)

    @property
    def words(self) -> str:
        """Its name inside a sentence."""
        return self.title if self.title.isupper() else self.title[0].lower() + self.title[1:]

    def show_with_limits(self, fields: Mapping[str, Any], name: str | None = None) -> str:
        value, low, high = (fields.get((name or self.name) + end) for end in ("", "_low", "_high"))
        return self.show(value) + ("" if low is None else f" ({self.show(low)} to {self.show(high)})")

    def show_with_spread(self, fields: Mapping[str, Any]) -> str:
        spread = fields.get(f"{self.name}_sd")
        return self.show(fields[self.name]) + (
            "" if spread is None else f" ± {self.show(spread).removeprefix('+')}"
        )

    def show_gap(self, gap: float) -> str:
        return self.show(abs(gap)).removeprefix("+").replace("%", " points")

    def show(self, value: float | None) -> str:
        """A value as every table prints it."""
        if value is None or math.isnan(value):
            return "–"
        size = abs(value)
        if math.isinf(size):
            figure = "∞"
        elif self.form is Form.COUNT:
            figure = f"{size:,.1f}".removesuffix(".0")
        elif self.percentage:
            figure = f"{size:.1%}" if size == 0 or size >= 0.001 else percent(size)
        elif self.form is Form.RATIO and 0.795 <= size < 0.8 - 1e-12:  # never rounded up to four fifths
            figure = f"{min(size, 0.799):.3f}"
        elif self.form is Form.RATIO:
            figure = f"{size:.2f}" if size == 0 or size >= 0.01 else rounded(size, 1)
        elif self.signed:
            figure = f"{size:,.1f}" if size == 0 or size >= 1 else rounded(size, 2, zeros=True)
        elif 0.999 < size < 1 - 1e-12:  # 1 would claim that nothing differs
            figure = "0.999"
        else:
            figure = rounded(size, zeros=size != int(size))
        return ("−" if value < 0 else "+" if value > 0 and self.signed else "") + figure
