"""A histogram for each group on one axis, with its median and its mean."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from evenhand_dashboard.figures import rows
from evenhand_dashboard.figures.elements import Element, per_cent, tag
from evenhand_dashboard.figures.palette import Palette, Swatch
from evenhand_dashboard.figures.ticks import tick_text
from evenhand_dashboard.kinds.amounts.histograms import Histograms
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.kinds.amounts.measures import MEAN
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.wording import percent

# In pixels: the height that the rows share, and the least and the most that one gets.
HEIGHT = 200
ROW_HEIGHTS = (30, 64)


def bins(histograms: Histograms) -> Iterator[tuple[float | None, float | None]]:
    """Yields the ends of each column of the shares. The first and the last are open at one end."""
    ends = [None, *histograms.edges.tolist(), None]
    return pairwise(ends)


def in_full(amount: float) -> str:
    return f"{amount:,.12g}".replace("-", "−")


def in_short(amount: float, furthest: float) -> str:
    """Returns a round amount as an axis writes it, in units that suit the axis's `furthest` from 0."""
    for size, letter in ((1e9, "bn"), (1e6, "m"), (1e3, "k")):
        if amount and furthest >= 10 * size:
            return in_full(amount / size) + letter
    return in_full(amount)


@dataclass(frozen=True)
class Distributions:
    """Draws them.

    Attributes:
        median: The median that is marked: everyone's, or that of those who receive any.
        mean: Likewise.
    """

    table: GroupTable
    histograms: Histograms
    median: Measure
    mean: Measure

    def chart(self, palette: Palette, axis_title: str) -> Element:
        groups = palette.rows()
        least, most = ROW_HEIGHTS
        height = min(max(HEIGHT // len(groups), least), most)
        axes = [rows.axis(tag("b", axis_title), self._scale, self._tick, most=7)]
        classes = "distributions"
        if self.histograms.zeros is not None:
            axes.insert(0, tag("div", "Have none", classes="figure-heading"))
            classes += " with-zeros"
        axes += [_heading(self.median, "median"), _heading(self.mean, "mean")]
        drawn = [self._row(group, palette.swatches[group]) for group in groups]
        return tag("div", rows.chart(axes, drawn, classes=classes), style={"--row-height": f"{height}px"})

    def _tick(self, amount: float) -> str:
        if self.mean.percentage:
            return tick_text(self.mean, amount)
        return in_short(amount, furthest=max(abs(self._scale.low), abs(self._scale.high)))

    @cached_property
    def _scale(self) -> rows.Scale:
        """It has room for one more bar at each end where some amounts lie beyond the bins."""
        edges, shares = self.histograms.edges, self.histograms.shares
        width = edges[1] - edges[0]
        return rows.Scale(edges[0] - width * shares[:, 0].any(), edges[-1] + width * shares[:, -1].any())

    def _row(self, group: int, swatch: Swatch) -> Element:
        zeros = self.histograms.zeros
        panes = [] if zeros is None else [tag("div")]
        if self.histograms.withheld[group]:
            return rows.group_row(swatch, *panes, _nothing("too few people to draw"))
        fields = self.table.rows[group].fields
        if zeros is not None and fields[MEAN.name] is not None:
            panes = [_zeros(float(zeros[group]), swatch)]
        if fields[self.mean.name] is None:
            return rows.group_row(swatch, *panes, _nothing(self.mean.undefined))

        marks = [
            *self._bars(group, swatch),
            *self._benchmark(),
            tag("i", classes="mark middle", style=self._scale.at(fields[self.median.name])),
            tag("i", classes="mark average", style=self._scale.at(fields[self.mean.name])),
        ]
        if fields["small"]:
            members = self.table.cells.members[group]
            marks.append(tag("span", f"Small group: {members:,.0f}", classes="small-group"))
        figures = [_figure(measure, fields, swatch) for measure in (self.median, self.mean)]
        return rows.group_row(swatch, *panes, rows.pane(marks), *figures)

    def _bars(self, group: int, swatch: Swatch) -> Iterator[Element]:
        shares = self.histograms.shares[group]
        scale = self._scale
        for share, (start, end) in zip(shares, bins(self.histograms), strict=True):
            if not share:
                continue
            is_open = start is None or end is None
            place = scale.between(scale.low if start is None else start, scale.high if end is None else end)
            bar = tag(
                "i",
                classes="mark sample hatched" if is_open else "mark sample",
                style={"height": per_cent(share / shares.max())},
            )
            tip = [swatch.label, f"{percent(share)} have {_in_words(self.mean, start, end)}"]
            yield tag("span", bar, classes="bin", style=place, tip=tip)

    def _benchmark(self) -> list[Element]:
        reference = self.table.compared.reference
        if reference is None or self.histograms.withheld[reference]:
            return []
        median = self.table.rows[reference].fields[self.median.name]
        if median is None:
            return []
        return [tag("i", classes="benchmark", style=self._scale.at(median))]


def _heading(measure: Measure, mark: str) -> Element:
    return tag("div", tag("i", classes=f"{mark}-key"), measure.title, classes="figure-heading")


def _figure(measure: Measure, fields: dict[str, Any], swatch: Swatch) -> Element:
    tip = [swatch.label, f"{measure.title}: {measure.show_with_limits(fields)}", f"Size: {fields['size']:,}"]
    name = tag("small", f"{measure.title} ")  # for a narrow window, which has no headings over these
    return tag("div", name, measure.show(fields[measure.name]), classes="row-figure", tip=tip)


def _zeros(share: float, swatch: Swatch) -> Element:
    bar = tag("div", tag("i", classes="mark sample", style={"width": per_cent(share)}), classes="track")
    return tag("div", percent(share), bar, classes="zeros", tip=[swatch.label, f"{percent(share)} have 0"])


def _nothing(why: str) -> Element:
    return rows.pane(tag("span", why, classes="nothing"))


def _in_words(measure: Measure, start: float | None, end: float | None) -> str:
    if end is None:
        assert start is not None
        return f"{tick_text(measure, start)} or more"
    if start is None:
        return f"under {tick_text(measure, end)}"
    return f"{tick_text(measure, start)} to under {tick_text(measure, end)}"
