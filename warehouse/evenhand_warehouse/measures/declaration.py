"""What it takes to declare a measure."""

from dataclasses import dataclass
from enum import Enum
from typing import Literal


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

    @property
    def testable(self) -> bool:
        return self.form in (Form.RATE, Form.MEAN)
