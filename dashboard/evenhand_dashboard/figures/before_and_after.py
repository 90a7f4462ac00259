"""Each group's gap from the reference, unadjusted and after controls, one above the other."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from evenhand_dashboard.figures import rows
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.palette import Palette
from evenhand_dashboard.figures.theme import padded_range
from evenhand_dashboard.figures.ticks import tick_text
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.controls.controlled import Controlled
from evenhand_warehouse.groups.sentences import goes_by_ratio
from evenhand_warehouse.measures import comparison
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.wording import p_is

UNADJUSTED = "Unadjusted"
ADJUSTED = "After controls"
# How far from parity the axis reaches for an interval, against the furthest dot. A wider one runs off.
REACH = 3
LEAST_REACH_OF_A_RATIO = 0.05
PER_CENT = Measure("per_cent", "Gap", "The ratio minus 1.", Form.MEAN, signed=True, proportion=True)


class Line(NamedTuple):
    """One of a group's two comparisons."""

    name: str
    compared: Compared
    place: int

    def of(self, estimate: Estimate) -> tuple[float, ...]:
        return tuple(float(figures[self.place]) for figures in estimate)


@dataclass(frozen=True)
class GapAxis:
    """What the gaps are drawn as: ratios where findings go by those, and else differences."""

    tested: Measure
    of_ratios: bool

    @classmethod
    def of(cls, before: Compared, after: Compared) -> Self:
        has_ratios = [
            np.isfinite(each.ratio.value[np.isfinite(each.contrast.difference.value)]).all()
            for each in (before, after)
        ]
        return cls(before.measure, all(has_ratios) and goes_by_ratio(before.measure))

    @property
    def in_per_cent(self) -> bool:
        """Whether a ratio of 0.97 is written −3.0%, as findings put a gap in an amount."""
        return self.of_ratios and self.tested.goes_by_per_cent

    @property
    def measure(self) -> Measure:
        if self.in_per_cent:
            return PER_CENT
        return comparison.RATIO if self.of_ratios else comparison.difference_in(self.tested)

    @property
    def parity(self) -> float:
        return 1 if self.of_ratios and not self.in_per_cent else 0

    def title(self, reference: str) -> str:
        if self.in_per_cent:
            return f"{self.tested.title}, above or below that of {shortened(reference)}"
        if self.of_ratios:
            return f"{self.tested.title}, as a ratio to that of {shortened(reference)}"
        unit = ", in points" if self.tested.percentage else ""
        return f"{self.tested.title}, minus that of {shortened(reference)}{unit}"

    def tick(self, value: float) -> str:
        sign = "+" if self.measure.signed and value > 0 else ""
        return sign + tick_text(self.measure, value)

    def estimate(self, line: Line) -> tuple[float, ...]:
        if self.in_per_cent:
            return tuple(ratio - 1 for ratio in line.of(line.compared.ratio))
        return line.of(line.compared.ratio if self.of_ratios else line.compared.contrast.difference)

    def ends(self, lines: Sequence[Line]) -> list[float]:
        """Returns the ends of an axis that has parity, every dot, and all but the widest intervals."""
        estimates = np.array([self.estimate(line) for line in lines]).reshape(-1, 3)
        offsets = estimates - self.parity
        furthest = np.nanmax(np.abs(offsets[:, 0]), initial=LEAST_REACH_OF_A_RATIO if self.of_ratios else 0)
        near = estimates[np.abs(offsets) <= REACH * furthest]
        return padded_range([self.parity, *near.tolist()], 0.08)


def lines_of(before: Compared, after: Compared, place: int) -> list[Line]:
    return [Line(UNADJUSTED, before, place), Line(ADJUSTED, after, place)]


def before_and_after(
    before: Compared, controlled: Controlled, places: Sequence[int], palette: Palette
) -> Element:
    """Returns a row for the group at each of these places of the comparison."""
    assert before.reference is not None
    gaps = GapAxis.of(before, controlled.compared)
    lines = {place: lines_of(before, controlled.compared, place) for place in places}
    scale = rows.Scale(*gaps.ends([line for pair in lines.values() for line in pair]))
    drawn = []
    for place, pair in lines.items():
        swatch = palette.swatches[before.groups[place]]
        parts = [_line(line, controlled, gaps=gaps, scale=scale) for line in pair]
        drawn.append(rows.group_row(swatch, tag("div", parts, classes="gap-lines")))
    title = tag("b", gaps.title(palette.swatches[before.reference].label))
    axis = rows.axis(title, scale, gaps.tick, most=6)
    return rows.chart([axis], drawn, classes="before-after")


def _line(line: Line, controlled: Controlled, *, gaps: GapAxis, scale: rows.Scale) -> Element:
    value, low, high = gaps.estimate(line)
    name = tag("span", line.name, classes="line-name")
    group = line.compared.group(line.place).label
    if np.isnan(value):
        reason = controlled.no_figure.get(line.place, "one side has too few values")
        nothing = rows.pane(tag("span", "no figure", classes="nothing"))
        return tag("div", name, nothing, classes="gap-line", tip=[group, f"No figure, since {reason}."])

    marks = [tag("i", classes="benchmark", style=scale.at(gaps.parity))]
    if not np.isnan(low + high):
        marks.append(tag("i", classes="interval mark", style=scale.between(low, high)))
    hollow = "" if line.compared.contrast.significant[line.place] else "hollow"
    marks.append(tag("i", classes=f"dot mark {hollow}", style=scale.at(value)))
    limits = tag("small", gaps.measure.show_limits(low, high))
    figures = tag("span", tag("b", gaps.measure.show_bare(value)), " ", limits, classes="line-figures")
    classes = "gap-line unadjusted" if line.name == UNADJUSTED else "gap-line"
    return tag("div", name, rows.pane(marks), figures, classes=classes, tip=[group, *_in_words(line)])


def _in_words(line: Line) -> list[str]:
    compared = line.compared
    difference = comparison.difference_in(compared.measure)
    words = [line.name, f"Difference: {difference.show_estimate(*line.of(compared.contrast.difference))}"]
    if np.isfinite(compared.ratio.value[line.place]):
        words.insert(1, f"Ratio: {comparison.RATIO.show_estimate(*line.of(compared.ratio))}")
    if compared.tested[line.place]:
        verdict = "More than chance" if compared.contrast.significant[line.place] else "Could be chance"
        words.append(f"{verdict} ({p_is(compared.contrast.p_adjusted[line.place])})")
    return words
