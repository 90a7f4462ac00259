"""What it takes to declare a measure."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from typing import TYPE_CHECKING, Any, Literal, Self

from evenhand_warehouse.wording import percent, probability, rounded

if TYPE_CHECKING:
    from evenhand_warehouse.statistics.intervals import Estimate

UNDEFINED = "–"
NOISE = 1e-12


class Form(Enum):
    """How a measure adds up over a group."""

    COUNT = "count"  # the sum of `value`
    RATE = "rate"  # the mean of a yes or no
    MEAN = "mean"
    SHARE = "share"  # the group's sum over everyone's
    RATIO = "ratio"  # the group's rate over the reference group's
    DERIVED = "derived"  # a formula over the rates or means that are its parts
    WHOLE = "whole"  # it needs every subject's value at once, so the kind of audit works it out
    P_VALUE = "p_value"  # of a comparison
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
    points: bool = False  # a difference of two percentages, shown in points
    unit: bool = False  # a mean of values from 0 to 1, which its interval may not leave
    parts: tuple["Measure", ...] = ()
    formula: Callable[..., "Estimate"] | None = None  # of the parts' tallies

    @property
    def testable(self) -> bool:
        return self.form in (Form.RATE, Form.MEAN)

    @property
    def percentage(self) -> bool:
        """Whether it is shown times 100, as per cent or as points."""
        return self.points or self.proportion or self.form in (Form.RATE, Form.SHARE)

    @property
    def words(self) -> str:
        """Its name inside a sentence."""
        return self.title if self.title.isupper() else self.title[0].lower() + self.title[1:]

    def as_difference(self) -> Self:
        """The measure of one value minus another: signed, and in points where values are percentages."""
        return replace(self, signed=True, points=self.percentage)

    def show(self, value: float | None) -> str:
        """A value as every table prints it."""
        figure = self.show_bare(value)
        return f"{figure} points" if self.points and figure != UNDEFINED else figure

    def show_limits(self, low: float | None, high: float | None) -> str:
        """An interval, or nothing if it has no lower limit. One with no upper limit is open above."""
        if low is None or math.isnan(low):
            return ""
        if high is None or high == math.inf:
            return f"{self.show_bare(low)} or more"
        return f"{self.show_bare(low)} to {self.show_bare(high)}"

    def show_estimate(self, value: float | None, low: float | None, high: float | None) -> str:
        limits = self.show_limits(low, high)
        return f"{self.show(value)} ({limits})" if limits else self.show(value)

    def show_with_limits(self, fields: Mapping[str, Any], name: str | None = None) -> str:
        name = name or self.name
        return self.show_estimate(fields.get(name), fields.get(f"{name}_low"), fields.get(f"{name}_high"))

    def show_with_spread(self, fields: Mapping[str, Any]) -> str:
        value, spread = fields[self.name], fields.get(f"{self.name}_sd")
        if spread is None:
            return self.show(value)
        either_way = self.show_bare(spread).removeprefix("+").removesuffix("%")
        return f"{self.show_bare(value)} ± {either_way}{' points' if self.points else ''}"

    def show_gap(self, gap: float) -> str:
        """The size of a difference between two values."""
        return replace(self, points=self.percentage).show(abs(gap)).removeprefix("+")

    def show_bare(self, value: float | None) -> str:
        """A value without the word "points", for beside one that has it."""
        if value is None or math.isnan(value):
            return UNDEFINED
        if value < 0:
            return f"−{self._size(-value)}"
        return f"+{self._size(value)}" if self.signed and value > 0 else self._size(abs(value))

    def _size(self, size: float) -> str:
        if math.isinf(size):
            return "∞"
        if self.form is Form.COUNT:
            return f"{size:,.1f}".removesuffix(".0")
        if self.form is Form.P_VALUE:
            return probability(size)
        if self.percentage:
            figure = f"{size:.1%}" if size == 0 or size >= 0.001 else percent(size)
            return figure.removesuffix("%") if self.points else figure
        if self.form is Form.RATIO:
            return _ratio(size)
        if self.signed:
            return f"{size:,.1f}" if size == 0 or size >= 1 else rounded(size, 2, zeros=True)
        if 0.999 < size < 1 - NOISE:  # 1 would claim that nothing differs
            return "0.999"
        return rounded(size, zeros=size != int(size))


def _ratio(ratio: float) -> str:
    """Never rounded onto four fifths from below, or onto parity, since verdicts turn on those."""
    if 0 < ratio < 0.01:
        return rounded(ratio, 1)
    for mark in (0.8, 1.0):
        if mark - 0.005 <= ratio < mark - NOISE:
            return f"{min(ratio, mark - 0.001):.3f}"
    if 1 + NOISE < ratio <= 1.005:
        return f"{max(ratio, 1.001):.3f}"
    return f"{ratio:,.2f}"
