"""The dashboard's form of `trade_off`: it fits any width, and hides no model behind another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evenhand_dashboard.figures.elements import Element, per_cent, tag
from evenhand_dashboard.figures.model_badges import model_badge, model_entry, style_of
from evenhand_dashboard.figures.model_marks import BETTER
from evenhand_dashboard.figures.rows import Scale, legend_of
from evenhand_dashboard.figures.ticks import round_values, tick_text, title_of
from evenhand_dashboard.figures.trade_off import Summary, limits_of, range_of
from evenhand_warehouse.gate.remedy import Remedy
from evenhand_warehouse.gate.rule_words import limit_in_words, rule_in_words
from evenhand_warehouse.groups.comparison import Comparison, flags_in
from evenhand_warehouse.groups.rules import Rule
from evenhand_warehouse.measures.declaration import Measure

# In pixels. Marks that stand apart in the narrowest chart do so in any, since only its width changes.
HEIGHT = 280
NARROWEST = 250
MARK_ROOM = 22
MAX_TICKS = 5


@dataclass(frozen=True)
class _Axis:
    measure: Measure
    scale: Scale

    def share(self, summary: Summary) -> float:
        return self.scale.share(summary[self.measure.name])

    def title(self, classes: str) -> Element:
        return tag("div", tag("b", title_of(self.measure)), BETTER[self.measure.harm], classes=classes)

    def ticks(self) -> list[tuple[str, str]]:
        """Returns the place and the text of each."""
        values = round_values(self.scale.low, self.scale.high, MAX_TICKS)
        return [(per_cent(self.scale.share(value)), tick_text(self.measure, value)) for value in values]


def frontier_chart(
    compared: Comparison, *, x: Measure, y: Measure, order: Sequence[str] = (), remedy: Remedy | None = None
) -> Element:
    """Returns a mark for each model that has both measures, and their legend.

    Args:
        compared: The models.
        x: The measure across the chart.
        y: The measure up it.
        order: Numbers the models, where other charts beside this one have more of them.
        remedy: Any choice among them. Its rules are drawn, and those that it rules out are hollow.
    """
    order = order or list(compared.summaries)
    rules = remedy.rules if remedy else []
    drawn = drawable(compared, x=x, y=y)
    across = _Axis(x, Scale(*range_of(x, drawn.values(), rules)))
    up = _Axis(y, Scale(*range_of(y, drawn.values(), rules)))
    points = {model: (across.share(summary), up.share(summary)) for model, summary in drawn.items()}
    height, lifts = set_apart(points)
    on_frontier = compared.frontier(y, x)

    marks = []
    for model, summary in drawn.items():
        style = style_of(model, order) | {"--lift": f"{lifts[model]}px"}
        marks.append(
            tag("div", _intervals(summary, across, up), style=style, data_chosen=model, classes="reach")
        )
        tip = [model, *(f"{each.title}: {each.show_with_limits(summary)}" for each in (y, x))]
        marks.append(
            tag(
                "div",
                model_badge(model, order, hollow=bool(remedy and remedy.is_ruled_out(model))),
                classes="point best" if remedy and model == remedy.best else "point",
                style=style | _at(*points[model]),
                tip=[*tip, *flags_in(summary), *_misses(model, remedy)],
                data_chosen=model,
            )
        )
    field = tag(
        "div",
        _grid(across, up),
        [_limit(rule, across, up) for rule in rules],
        _joined([point for model, point in points.items() if on_frontier[model]]),
        marks,
        classes="frontier-field",
        style={"height": f"{height}px"},
    )
    plot = tag("div", up.title("axis-title y"), field, across.title("axis-title x"))
    legend = _legend(drawn, order, remedy, has_frontier=sum(map(bool, on_frontier.values())) > 1)
    return tag("div", plot, legend, classes="frontier")


def drawable(compared: Comparison, *, x: Measure, y: Measure) -> dict[str, Summary]:
    """Returns the summaries that have a figure for both axes."""
    return {
        model: summary
        for model, summary in compared.summaries.items()
        if summary[x.name] is not None and summary[y.name] is not None
    }


def set_apart(points: Mapping[str, tuple[float, float]]) -> tuple[int, dict[str, int]]:
    """Returns a height for the chart, and how far above its point each mark must stand to cover no other.

    Args:
        points: Each one's place across and up, from 0 to 1.
    """
    height = HEIGHT
    while (lifts := _lifts(points, height)) is None:
        height += HEIGHT // 4
    return height, lifts


def _lifts(points: Mapping[str, tuple[float, float]], height: int) -> dict[str, int] | None:
    """Returns the least lift of each mark, or None if a chart of this height has no room for one."""
    nearest_first = sorted(range(-height, height, 2), key=abs)
    taken: list[tuple[float, float]] = []
    lifts = {}
    for model, (across, up) in points.items():
        x = across * NARROWEST
        y = up * height
        in_the_way = [other_y for other_x, other_y in taken if abs(other_x - x) < MARK_ROOM]
        for lift in nearest_first:
            is_free = all(abs(other_y - y - lift) >= MARK_ROOM for other_y in in_the_way)
            if is_free and 0 <= y + lift <= height:
                break
        else:
            return None
        lifts[model] = lift
        taken.append((x, y + lift))
    return lifts


def _at(across: float, up: float) -> dict[str, str]:
    return {"left": per_cent(across), "bottom": per_cent(up)}


def _upright(scale: Scale, first: float, second: float) -> dict[str, str]:
    """Like `Scale.between`, up the chart."""
    lying = scale.between(first, second)
    return {"bottom": lying["left"], "height": lying["width"]}


def _intervals(summary: Summary, across: _Axis, up: _Axis) -> list[Element]:
    """Returns a model's intervals, and the point that its mark is tied to if that had to move aside."""
    at = _at(across.share(summary), up.share(summary))
    return [
        tag("i", classes="lying", style=at | across.scale.between(*limits_of(across.measure, summary))),
        tag("i", classes="upright", style=at | _upright(up.scale, *limits_of(up.measure, summary))),
        tag("i", classes="tie", style=at),
        tag("i", classes="exact", style=at),
    ]


def _grid(across: _Axis, up: _Axis) -> list[Element]:
    lines = []
    for place, words in across.ticks():
        lines.append(tag("div", tag("span", words), classes="grid-x", style={"left": place}))
    for place, words in up.ticks():
        lines.append(tag("div", tag("span", words), classes="grid-y", style={"bottom": place}))
    return lines


def _limit(rule: Rule, across: _Axis, up: _Axis) -> Element | None:
    """Shades what a rule forbids, if it is on an axis."""
    side = "above" if rule.sign.startswith("<") else "below"
    if rule.measure == across.measure:
        scale = across.scale
        style = scale.between(rule.limit, scale.high if side == "above" else scale.low)
        direction = "x"
    elif rule.measure == up.measure:
        scale = up.scale
        style = _upright(scale, rule.limit, scale.high if side == "above" else scale.low)
        direction = "y"
    else:
        return None
    half = "early" if scale.share(rule.limit) < 0.5 else "late"  # its label goes where there is room
    label = tag("span", f"Rule: {limit_in_words(rule)}")
    return tag("div", label, classes=f"forbidden {direction} {side} {half}", style=style)


def _joined(points: Sequence[tuple[float, float]]) -> Element:
    path = " ".join(f"{100 * across:.2f},{100 - 100 * up:.2f}" for across, up in sorted(points))
    line = tag("polyline", points=path)
    return tag("svg", line, viewBox="0 0 100 100", preserveAspectRatio="none", aria_hidden="true")


def _misses(model: str, remedy: Remedy | None) -> list[str]:
    if remedy is None:
        return []
    return [f"Misses the rule: {rule_in_words(rule)}" for rule in remedy.missed_by(model)]


def roles_of(model: str, remedy: Remedy | None) -> list[Element]:
    """Returns the tags that say what a model is in a choice."""
    if remedy is None:
        return []
    roles = []
    if model == remedy.best:
        roles.append(tag("span", "Best", classes="tag good"))
    if model == remedy.choice.nearest:
        roles.append(tag("span", "Nearest", classes="tag warning"))
    if model == remedy.base:
        roles.append(tag("span", "Base", classes="tag"))
    return roles


def _legend(
    drawn: Mapping[str, Summary], order: Sequence[str], remedy: Remedy | None, *, has_frontier: bool
) -> Element:
    entries: list[Any] = []
    for model in drawn:
        is_out = bool(remedy and remedy.is_ruled_out(model))
        why = None
        if is_out:
            why = tag("small", "misses a rule" if _misses(model, remedy) else "set aside")
        entries.append(tag("li", model_entry(model, order, hollow=is_out), roles_of(model, remedy), why))
    meanings = []
    if has_frontier:
        meanings.append(("joined", "The frontier"))
    if remedy and any(remedy.is_ruled_out(model) for model in drawn):
        meanings.append(("ring", "Ruled out"))
    return tag("div", tag("ul", entries), legend_of(*meanings), classes="models")
