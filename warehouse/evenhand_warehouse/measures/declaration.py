"""What it takes to declare a measure, and how its values are shown."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from typing import TYPE_CHECKING, Any, Literal, Self

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.wording import percent, probability, rounded

if TYPE_CHECKING:
    from evenhand_warehouse.statistics.intervals import Estimate

UNDEFINED = "–"
NOISE = 1e-12
SMALLEST_RATIO = 0.0001  # a smaller one is shown as 0.00, and never as 5e-08


class Form(Enum):
    """How a measure adds up over a group."""

    COUNT = "count"  # the sum of `value`
    RATE = "rate"  # the mean of a yes or no
    MEAN = "mean"
    MEDIAN = "median"  # it can be tested, but it takes the rows themselves and not their totals
    RELATIVE = "relative"  # the sum of `value` over that of `expected`, both from 0 to 1
    SHARE = "share"  # the group's sum over everyone's
    RATIO = "ratio"  # the group's rate over the reference group's
    DERIVED = "derived"  # a formula over the rates or means that are its parts
    WHOLE = "whole"  # it needs every subject's value at once, so the kind of audit works it out
    P_VALUE = "p_value"  # of a comparison
    STANDARD_SCORE = "standard_score"  # a comparison's gap over its standard error
    SUMMARY = "summary"  # one figure for the audit, not for a group


@dataclass(frozen=True)
class Measure:
    """A figure that an audit reports, for each group or in its summary.

    Attributes:
        name: Its field in results, and its name in options and rules.
        title: Its heading in a table.
        meaning: What it is, in a sentence or two for the reader.
        form: How it adds up over a group.
        value: SQL for one subject's value. Null leaves the subject out of the denominator. A rate or mean
            that has no SQL cannot be had in this audit.
        harm: Which end is the worse, or None if neither is.
        undefined: Why a group may have no value, as it follows "since".
        signed: Whether it is a change or an error, which is shown with its sign and has no ratio.
        proportion: Whether it is shown as a percentage, as rates and shares always are.
        points: Whether it is a difference of two percentages, shown in points.
        unit: Whether it is a mean of values from 0 to 1, which its interval may not leave.
        parts: The rates or means that a derived measure is made of.
        formula: Makes a derived measure's estimate from the tallies of its parts.
        gap_in_tested: Whether it is the gap between groups in whichever measure the question tests.
        of_fairness: False for a summary measure that models must not be compared on as their fairness.
        no_rule_because: If a gate must refuse any rule on it, why, and what to write instead.
        expected: For a relative measure, or a ratio of one, SQL for what a subject would get by chance.
        among: If that goes by sets of rows inside a pool, and not by the whole pool, SQL for a set's number.
        design_effect: How many subjects are worth one independent value, where they share what is measured.
        never_negative: Whether it is a mean of values from 0 up, below which its interval may not go.
        seldom_negative: Whether only a few values are under 0, as corrections in a payroll are.
        decimals: For an amount, such as a price, how many are shown. It is always written out in full.
        of_percentages: Whether that amount is a percentage, whether it is held as 0.045 or as 4.5.
        phrase: Its name inside a sentence, if that is not its title. It may hold users' text.
        shared_out: Whether it is a rate toward which a subject can count as a fraction.
    """

    name: str
    title: str
    meaning: str
    form: Form
    value: str = ""
    harm: Literal["low", "high"] | None = None
    undefined: str = "nobody in the group counts toward it"
    signed: bool = False
    proportion: bool = False
    points: bool = False
    unit: bool = False
    parts: tuple["Measure", ...] = ()
    formula: Callable[..., "Estimate"] | None = None
    gap_in_tested: bool = False
    of_fairness: bool = True
    no_rule_because: str = ""
    expected: str = ""
    among: str = ""
    design_effect: float = 1
    never_negative: bool = False
    seldom_negative: bool = False
    decimals: int | None = None
    of_percentages: bool = False
    phrase: str = ""
    shared_out: bool = False

    @property
    def testable(self) -> bool:
        return self.form in (Form.RATE, Form.MEAN, Form.MEDIAN, Form.RELATIVE)

    @property
    def goes_by_per_cent(self) -> bool:
        """Whether it is an amount from 0 up, so that a gap in it can be said as so many per cent.

        That cannot be said of a rate of interest, where "8% higher" would be taken for 8 points.
        """
        is_from_0_up = self.never_negative or self.seldom_negative
        return self.decimals is not None and is_from_0_up and not self.signed and not self.of_percentages

    @property
    def is_an_amount_in_per_cent(self) -> bool:
        """Whether it is a rate of interest or the like, which unlike a share may be over 100%."""
        return self.decimals is not None and self.percentage

    @property
    def bounded(self) -> bool:
        """Whether each subject's value lies from 0 to 1."""
        return self.unit or self.form in (Form.RATE, Form.RATIO, Form.RELATIVE)

    @property
    def percentage(self) -> bool:
        """Whether it is shown times 100, as per cent or as points."""
        return self.points or self.proportion or self.form in (Form.RATE, Form.SHARE)

    @property
    def words(self) -> str:
        """Its name inside a sentence."""
        if self.phrase:
            return self.phrase
        starts_with_a_name = self.title.partition(" ")[0].endswith("'s")
        if self.title.isupper() or starts_with_a_name:
            return self.title
        return self.title[0].lower() + self.title[1:]

    def refuse_a_median(self, purpose: str) -> None:
        """Raises `EvenhandError` if it is one. `purpose` is what needs totals, as it follows "cannot be"."""
        if self.form is Form.MEDIAN:
            raise EvenhandError(
                f"{option('measure', self.name)}: a median cannot be {purpose}, since the medians of parts"
                f" do not add up to that of the whole. Choose a mean with {option('measure')}."
            )

    def merit(self, value: float) -> float:
        """Returns a value with its sign set so that higher is better."""
        if self.harm == "high":
            return -value
        return value

    def as_difference(self) -> Self:
        """Returns the measure of one value minus another: signed, and in points if values are percentages."""
        return replace(self, signed=True, points=self.percentage)

    def show(self, value: float | None) -> str:
        """Returns a value as every table prints it."""
        return self._with_unit(self.show_bare(value))

    def show_bare(self, value: float | None) -> str:
        """Returns a value without the word "points", for beside one that has it."""
        if value is None or math.isnan(value):
            return UNDEFINED
        size = self._size(abs(value))
        if value < 0 and size.strip("0."):  # what rounds to nothing has no sign
            return f"−{size}"
        if value > 0 and self.signed:
            return f"+{size}"
        return size

    def show_limits(self, low: float | None, high: float | None) -> str:
        """Returns an interval, or nothing if it has no lower limit. One with no upper limit is open above."""
        if low is None or math.isnan(low):
            return ""
        if low == -math.inf and high == math.inf:
            return "no interval"
        if high is None or high == math.inf:
            return f"{self.show_bare(low)} or more"
        return f"{self.show_bare(low)} to {self.show_bare(high)}"

    def show_estimate(self, value: float | None, low: float | None, high: float | None) -> str:
        """Returns a value, with any interval in brackets."""
        limits = self.show_limits(low, high)
        if not limits:
            return self.show(value)
        return f"{self.show(value)} ({limits})"

    def show_with_limits(self, fields: Mapping[str, Any], name: str | None = None) -> str:
        """Like `show_estimate`, from a row's fields. `name` is the field's, if not the measure's own."""
        if not name:
            name = self.name
        return self.show_estimate(fields.get(name), fields.get(f"{name}_low"), fields.get(f"{name}_high"))

    def show_with_spread(self, fields: Mapping[str, Any]) -> str:
        """Returns a value from a row's fields, ± its standard deviation if the row has `<name>_sd`."""
        value = fields[self.name]
        deviation = fields.get(f"{self.name}_sd")
        if deviation is None:
            return self.show(value)
        either_way = self.show_bare(deviation).removeprefix("+").removesuffix("%")
        return self._with_unit(f"{self.show_bare(value)} ± {either_way}")

    def show_gap(self, gap: float) -> str:
        """Returns the size of a difference between two values, without its sign."""
        return replace(self, points=self.percentage).show(abs(gap)).removeprefix("+")

    def show_bare_gap(self, gap: float) -> str:
        """Like `show_gap`, without the word "points"."""
        return replace(self, points=self.percentage).show_bare(abs(gap)).removeprefix("+")

    def _with_unit(self, figure: str) -> str:
        if self.points and figure != UNDEFINED:
            return f"{figure} points"
        return figure

    def _size(self, size: float) -> str:
        if math.isinf(size):
            return "∞"
        if self.form is Form.COUNT:
            return f"{size:,.1f}".removesuffix(".0")
        if self.form is Form.P_VALUE:
            return probability(size)
        if self.form is Form.STANDARD_SCORE:
            return _standard_score(size)
        if self.percentage:
            shown = _percentage(size) if self.decimals is None else f"{_amount(100 * size, self.decimals)}%"
            return shown.removesuffix("%") if self.points else shown
        if self.form in (Form.RATIO, Form.RELATIVE):
            return _ratio(size)
        if self.decimals is not None:
            return _amount(size, self.decimals)
        if self.signed:
            return _change(size)
        if 0.999 < size < 1 - NOISE:  # 1 would claim that nothing differs
            return "0.999"
        return rounded(size, zeros=size != int(size))


def _percentage(share: float) -> str:
    if 0 < share < 0.01:  # with one digit, two rates would not give the ratio that stands beside them
        return percent(share)
    return f"{share:.1%}"


def _amount(size: float, decimals: int) -> str:
    last_place = 10.0**-decimals
    if last_place / 1000 < size < last_place:  # a limit that is clear of 0 must not read as 0
        return rounded(size, 1)
    # A median often ends in a half, which Python would round to even and a spreadsheet rounds up.
    return f"{size + last_place * 1e-6:,.{decimals}f}"


def _change(size: float) -> str:
    if 0 < size < 1:
        return rounded(size, 2, zeros=True)
    return f"{size:,.1f}"


def _standard_score(size: float) -> str:
    """It is never rounded up to two or three, which courts have taken as marks."""
    if f"{size:.2f}" in ("2.00", "3.00") and size < round(size) - NOISE:
        size -= 0.005
    return f"{size:,.2f}"


def _ratio(ratio: float) -> str:
    """A ratio is never rounded onto four fifths from below, or onto parity, since verdicts turn on those."""
    if SMALLEST_RATIO <= ratio < 0.01:
        return rounded(ratio, 1)
    for mark in (0.8, 1.0):
        if mark - 0.005 <= ratio < mark - NOISE:
            return f"{min(ratio, mark - 0.001):.3f}"
    if 1 + NOISE < ratio <= 1.005:
        return f"{max(ratio, 1.001):.3f}"
    return f"{ratio:,.2f}"
