"""A chart with a row for each group or value. Its axes stand at its head, and stay there as it scrolls."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from evenhand_dashboard.figures.elements import Element, per_cent, tag
from evenhand_dashboard.figures.palette import Swatch
from evenhand_dashboard.figures.ticks import round_values
from evenhand_warehouse.readable import LONGEST_CELL, shortened


@dataclass(frozen=True)
class Scale:
    """Turns values into places across a pane."""

    low: float
    high: float

    def share(self, value: float) -> float:
        """Returns how far along a value is, from 0 to 1. One beyond an end is at that end."""
        return min(max((value - self.low) / (self.high - self.low), 0), 1)

    def at(self, value: float) -> dict[str, str]:
        """Returns the style of a mark at a value."""
        return {"left": per_cent(self.share(value))}

    def between(self, first: float, second: float) -> dict[str, str]:
        """Returns the style of a mark that runs from one value to another."""
        start, end = sorted([self.share(first), self.share(second)])
        return {"left": per_cent(start), "width": per_cent(end - start)}


def axis(title: Any, scale: Scale, written: Callable[[float], str], *, most: int = 5, **more: Any) -> Element:
    """Returns the head of a pane: its title, over at most `most` round values as `written` puts them."""
    ticks = [
        tag("span", written(value), style=scale.at(value))
        for value in round_values(scale.low, scale.high, most)
    ]
    return tag(
        "div",
        tag("div", title, classes="axis-title"),
        tag("div", ticks, classes="ticks"),
        classes="axis",
        **more,
    )


def as_percentage(share: float) -> str:
    return f"{100 * share:g}%".replace("-", "−")


def chart(
    axes: Sequence[Element], rows: Iterable[Element], *, classes: str = "", corner: Any = None
) -> Element:
    """Returns a chart with a pane for each axis. `corner` stands over the rows' names."""
    head = tag("div", tag("div", corner, classes="corner"), axes, classes="chart-head")
    return tag("div", head, list(rows), classes=f"chart {classes}", style={"--panes": len(axes)})


def pane(*marks: Any, **more: Any) -> Element:
    return tag("div", marks, classes="pane", **more)


def row(name: str, *panes: Element, **more: Any) -> Element:
    """Returns a row that stands for something other than a group."""
    return tag(
        "div",
        tag("div", shortened(name, LONGEST_CELL), classes="row-name"),
        panes,
        classes="chart-row",
        **more,
    )


def group_row(swatch: Swatch, *panes: Element) -> Element:
    """Returns a group's row. A click anywhere on it follows the group."""
    return tag(
        "div", group_entry(swatch), panes, classes="chart-row", style=swatch.style, data_group=swatch.key
    )


def badge(swatch: Swatch) -> Element:
    """Returns a group's letter on its colour."""
    return tag("span", swatch.letter, classes="badge mark", style=swatch.style)


def group_entry(swatch: Swatch) -> Element:
    """Returns a group's badge and name, as a button that follows it."""
    name = shortened(swatch.label, LONGEST_CELL)
    content = [badge(swatch), tag("span", name, title=name)]
    if swatch.key is None:
        return tag("span", content, classes="entry")
    return tag("button", content, classes="entry", type="button", data_group=swatch.key, data_name=name)


def legend_of(*entries: tuple[str, str]) -> Element:
    """Returns a key to a chart's bars. Each entry is the class of a bar, and its meaning."""
    items = [tag("span", tag("i", classes=f"sample {classes}"), words) for classes, words in entries]
    return tag("div", items, classes="key")


def bars(scale: Scale, *values: tuple[str, float | None, str], **more: Any) -> Element:
    """Returns a pane of bars from zero, one above another. Each has its class, its value and its text."""
    drawn = []
    for classes, value, words in values:
        bar = tag("i", classes=f"mark sample {classes}", style={"width": per_cent(scale.share(value or 0))})
        drawn.append(tag("div", bar, tag("span", words), classes="bar"))
    return tag("div", drawn, classes="pane bars", **more)
