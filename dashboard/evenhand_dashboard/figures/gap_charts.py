"""One group against its reference: the gap within each other attribute, and the two in each stratum."""

from collections.abc import Callable, Sequence
from typing import Any

from evenhand_dashboard.figures import rows
from evenhand_dashboard.figures.elements import Element, per_cent, tag
from evenhand_dashboard.figures.palette import Swatch
from evenhand_dashboard.figures.theme import padded_range
from evenhand_dashboard.figures.ticks import tick_text, title_of
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.why.conclusion import share_in_words, so_many
from evenhand_warehouse.why.controls import Control, Effect
from evenhand_warehouse.why.gap import Gap
from evenhand_warehouse.why.strata import Side, Stratum
from evenhand_warehouse.wording import percent

WORDS_FOR_EFFECTS = {
    Effect.REVERSES: "Reverses",
    Effect.WIDENS: "Widens",
    Effect.REVEALS: "A gap appears",
    Effect.UNCLEAR: "No clear change",
    Effect.SETTLES: "Settles the outcome",
    Effect.RESTATES: "May restate the outcome",
    Effect.TOO_FEW: "Cannot tell",
}

Pair = tuple[Swatch, Swatch]  # the group and its reference
Estimate = tuple[float, float, float]


def gap_within_each(
    gap: Gap, controls: Sequence[Control], swatch: Swatch, name_of: Callable[[Control], Any]
) -> Element:
    """Returns the gap as a whole over the gap within each control, with intervals.

    Args:
        gap: The gap as a whole.
        controls: One for each further row.
        swatch: How its group is drawn.
        name_of: Gives what stands at the start of a control's row.
    """
    difference = gap.measure.as_difference()
    values = [0, *gap.difference]
    for control in controls:
        if control.effect is not Effect.TOO_FEW:
            values += control.left
    scale = rows.Scale(*padded_range([value for value in values if abs(value) < float("inf")], 0.1))
    lines = [
        tag("i", classes="zero", style=scale.at(0)),
        tag("i", classes="benchmark", style=scale.at(gap.difference[0])),
    ]

    def dot(name: str, estimate: Estimate, *more_tips: str) -> Element:
        value, low, high = estimate
        marks = [
            tag("i", classes="interval", style=scale.between(low, high)),
            tag("i", classes="dot", style=scale.at(value)),
            tag("span", difference.show_bare(value), classes="value", style=scale.at(value)),
        ]
        return rows.pane(lines, marks, tip=[name, f"Gap: {difference.show_estimate(*estimate)}", *more_tips])

    whole = "Could be chance" if gap.could_be_chance else ""
    drawn = [_row("As a whole", dot("As a whole", gap.difference), _words(whole), classes="whole")]
    for control in controls:
        if control.effect is Effect.TOO_FEW:
            pane = rows.pane(tag("span", "too few are alike", classes="nothing"))
        else:
            own, other = control.matched
            pane = dot(
                f"Same {control.held.name}", control.left, f"Compared: {own:,} with {so_many(gap, other)}"
            )
        drawn.append(_row(name_of(control), pane, _words(_effect_in_words(control))))

    unit = ", in points" if difference.points else ""
    axes = [
        rows.axis(tag("b", f"Gap in {difference.words}{unit}"), scale, lambda at: tick_text(difference, at)),
        tag("div", tag("b", "Effect on it"), classes="axis-title effect"),
    ]
    chart = rows.chart(axes, drawn, classes="dots within-each", corner=_corner("Held alike"))
    return tag("div", chart, style=swatch.style)


def _effect_in_words(control: Control) -> Any:
    effect = control.effect
    if effect is Effect.NARROWS:
        return tag("b", f"Accounts for {share_in_words(control)}")
    if effect in (Effect.UNCLEAR, Effect.WIDENS) and control.uneven:
        return tag("b", "Differs by value")
    if effect is Effect.UNCLEAR and control.gap.could_be_chance:
        return "Could be chance"
    if effect in (Effect.UNCLEAR, Effect.TOO_FEW):
        return WORDS_FOR_EFFECTS[effect]
    return tag("b", WORDS_FOR_EFFECTS[effect])


def _words(content: Any) -> Element:
    return tag("div", content, classes="effect")


def _corner(title: str) -> Element:
    return tag("div", tag("b", title), classes="axis-title corner-title")


def _row(name: Any, *panes: Element, classes: str = "") -> Element:
    return tag("div", tag("div", name, classes="row-name"), panes, classes=f"chart-row {classes}")


def both_in_each(
    gap: Gap, strata: Sequence[Stratum], pair: Pair, *, title: str, share_of_total: str = ""
) -> list[Element]:
    """Returns a key, and a chart of how much of each side is in each stratum and how it fares there.

    Args:
        gap: Whose two sides they are.
        strata: One for each row.
        pair: How the two sides are drawn.
        title: What the rows are.
        share_of_total: If given, the title of one more pane, for the strata's `share_of_total`.
    """
    measure = gap.measure
    sides = [side for stratum in strata for side in (stratum.own, stratum.other)]
    shares = scale_of_bars([side.share for side in sides])
    values = scale_of_bars([side.value for side in sides])
    totals = scale_of_bars([stratum.share_of_total for stratum in strata])
    axes = [
        rows.axis(tag("b", "Share of each group"), shares, rows.as_percentage, most=3),
        rows.axis(tag("b", title_of(measure)), values, lambda value: tick_text(measure, value), most=3),
    ]
    if share_of_total:
        axes.append(rows.axis(tag("b", share_of_total), totals, rows.as_percentage, most=3))

    min_size = gap.outcomes.question.min_size
    drawn = []
    for stratum in strata:
        both = list(zip(pair, (stratum.own, stratum.other), ("", "hatched"), strict=True))
        tip = [stratum.label, *(_tip_line(swatch, side, measure) for swatch, side, _ in both)]
        share_bars = [
            bar(shares, side.share, percent(side.share), swatch=swatch, classes=fill)
            for swatch, side, fill in both
        ]
        value_bars = [
            bar(values, side.value, _value_text(side, measure, min_size), swatch=swatch, classes=fill)
            for swatch, side, fill in both
        ]
        panes = [bars(share_bars, tip=tip), bars(value_bars, tip=tip)]
        if share_of_total:
            total = stratum.share_of_total
            panes.append(bars([bar(totals, total, percent(total), classes="dark")]))
        drawn.append(rows.row(stratum.label, *panes))
    return [_key(pair), rows.chart(axes, drawn, classes="labelled-bars two-sides", corner=_corner(title))]


def _value_text(side: Side, measure: Measure, min_size: int) -> str:
    if 0 < side.members < min_size:
        return f"{measure.show_bare(side.value)}*"
    return measure.show_bare(side.value)


def _tip_line(swatch: Swatch, side: Side, measure: Measure) -> str:
    if side.value is None:
        return f"{swatch.label}: nobody"
    line = f"{swatch.label}: {measure.show(side.value)} among {side.members:,}"
    if side.members < side.count:
        line += f", with {side.count:,} rows"
    return line


def _key(pair: Pair) -> Element:
    entries = []
    for swatch, fill in zip(pair, ("", "hatched"), strict=True):
        sample = tag("i", classes=f"sample {fill}", style=swatch.style)
        entries.append(tag("span", sample, rows.group_entry(swatch)))
    return tag("div", entries, classes="pair-key")


def scale_of_bars(values: Sequence[float | None]) -> rows.Scale:
    """Returns a scale that holds zero and every value that is defined."""
    defined = [value for value in values if value is not None and abs(value) < float("inf")]
    low = min([0, *defined])
    high = max([0, *defined])
    return rows.Scale(low, high if high > low else 1)


def bar(
    scale: rows.Scale, value: float | None, words: str, *, swatch: Swatch | None = None, classes: str = ""
) -> Element:
    """Returns a bar from zero, with its figure after it. With a `swatch`, a click follows that group."""
    start, end = sorted([scale.share(0), scale.share(value or 0)])
    extent = {"marginLeft": per_cent(start), "width": per_cent(end - start)}
    content = [tag("i", classes=f"mark sample {classes}", style=extent), tag("span", words)]
    if swatch is None:
        return tag("div", content, classes="bar")
    return tag("div", content, classes="bar", style=swatch.style, data_group=swatch.key)


def bars(drawn: Sequence[Element], **more: Any) -> Element:
    """Returns a pane of bars, one above another."""
    return tag("div", list(drawn), classes="pane bars", **more)
