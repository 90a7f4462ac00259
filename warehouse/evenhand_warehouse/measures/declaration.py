"""What it takes to declare a measure."""

from dataclasses import dataclass
from enum import Enum
from typing import Literal

from evenhand_warehouse.wording import percent, rounded


class Form(Enum):
    """How a measure adds up over a group."""

    COUNT = "count"  # the sum of `value`
    RATE = "rate"  # the mean of a yes or no
    MEAN = "mean"
    SHARE = "share"  # the group's sum over everyone's
    RATIO = "ratio"  # the group's rate over the reference group's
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

    @property
    def testable(self) -> bool:
        return self.form in (Form.RATE, Form.MEAN)

    def show(self, value: float | None) -> str:
        """A value as every table prints it."""
        if value is None:
            return "–"
        match self.form:
            case Form.COUNT:
                return f"{value:,.1f}".removesuffix(".0")
            case Form.RATE | Form.SHARE:
                return f"{value:.1%}" if value == 0 or value >= 0.001 else percent(value)
            case Form.RATIO:
                return f"{value:.2f}" if value == 0 or value >= 0.01 else rounded(value, 1)
        if self.signed:
            return (
                (f"{value:+,.1f}" if abs(value) >= 0.1 else f"{value:+.2f}").replace("-", "−")
                if value
                else "0.0"
            )
        return rounded(value)
