"""The Attributes panel: what makes a group, with a bar that says which attributes are worth a look."""

from collections.abc import Callable, Sequence
from typing import Any

from dash import html

from evenhand_dashboard.analysis import COUNTED_TOGETHER, Analysis
from evenhand_dashboard.figures.elements import Element, per_cent, tag
from evenhand_dashboard.pages import controls, regrouping
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.asking import attribute_names
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.store.run import Run

GROUPING_HELP = (
    "A number with over 20 values is cut at its quartiles until you bin it. An edge belongs to the bin above"
    " it. A filter narrows who is counted, and changes nobody's outcome."
)

# A bar's length, and the figure beside it.
Bar = tuple[float | None, str]
NO_BAR: Bar = (None, "–")


def panel(name: str, help: Sequence[str], bar: Callable[[Analysis, Cells], Bar]) -> Panel:
    """Returns an Attributes panel.

    Args:
        name: The panel's id.
        help: The paragraphs that explain its bars.
        bar: Gives an attribute's bar, from the groups that it makes alone.
    """

    def bars(analysis: Analysis, names: Sequence[str]) -> dict[str, Bar]:
        by_attribute = dict.fromkeys(names, NO_BAR)
        for cells in analysis.alone(by_attribute):
            by_attribute[cells.attributes[0]] = bar(analysis, cells)
        return by_attribute

    def numbers(analysis: Analysis) -> list[dict[str, Any]]:
        every_bar = bars(analysis, attribute_names(analysis.run))
        return [{"attribute": attribute, "value": value} for attribute, (value, _) in every_bar.items()]

    return Panel(
        name=name,
        title="Attributes",
        help=[*help, GROUPING_HELP],
        draw=lambda analysis: _draw(analysis, bars(analysis, _listed(analysis))),
        numbers=numbers,
        form="content",
        role="choice",
        holds_controls=True,
    )


def _listed(analysis: Analysis) -> list[str]:
    """Returns the attributes that get a row: all if asked, or else the first few and the ticked."""
    names = attribute_names(analysis.run)
    if analysis.view.switch("all_attributes"):
        return names
    ticked = analysis.table.cells.attributes
    return [name for place, name in enumerate(names) if place < COUNTED_TOGETHER or name in ticked]


def _draw(analysis: Analysis, bars: dict[str, Bar]) -> Drawn:
    if not bars:
        return Drawn(None, "This audit has no attributes. Build it again with some, to compare groups.")
    longest = max(length or 0 for length, _ in bars.values()) or 1
    ticked = analysis.table.cells.attributes
    of_pools = analysis.outcomes.of_pools
    rows = [
        _row(name, bar, longest=longest, ticked=ticked, is_of_pools=name in of_pools)
        for name, bar in bars.items()
    ]
    body = tag("div", rows, role="group", aria_label=controls.label_of("by"))
    return Drawn(body, _link_to_more_or_fewer(analysis, len(bars)))


def _row(name: str, bar: Bar, *, longest: float, ticked: Sequence[str], is_of_pools: bool) -> Element:
    length, figure = bar
    tip = [name, figure]
    if length is None and is_of_pools:
        tip = [
            name,
            "It is the same for all of a pool. Tick it with another, filter by it, or compare within it.",
        ]
    elif length is None:
        tip = [name, "Too few or too many values to compare"]
    order = ticked.index(name) if name in ticked else len(ticked)
    box = tag("input", type="checkbox", value=name, checked=name in ticked, data_order=order)
    track = tag("div", tag("div", style={"width": per_cent((length or 0) / longest)}), classes="track")
    return tag(
        "div",
        tag("label", box, tag("span", shortened(name))),
        tag("div", track, tag("span", figure), classes="divergence"),
        classes="attribute",
        tip=tip,
    )


def _link_to_more_or_fewer(analysis: Analysis, listed: int) -> Any:
    count = len(attribute_names(analysis.run))
    if listed < count:
        return html.A(
            f"Show all {count:,} attributes", href=analysis.view.changed({"all_attributes": "1"}).link
        )
    if count > COUNTED_TOGETHER and analysis.view.switch("all_attributes"):
        return html.A("Show fewer", href=analysis.view.changed({"all_attributes": None}).link)
    return None


def card(choice: Panel, run: Run, about_bars: Any) -> Any:
    """Lays out a panel from `panel`, with `about_bars` below its ticks."""
    names = attribute_names(run)
    if not names:
        return choice.card()
    above = [html.P(controls.label_of("by"), className="label")]
    if len(names) > COUNTED_TOGETHER:
        finder = controls.select(
            "another_attribute",
            controls.label_of("by"),
            {name: shortened(name) for name in names},
            placeholder=f"Find among {len(names):,}",
            searchable=True,
            limit=regrouping.MAX_OFFERED,
        )
        above = [finder]
    return choice.card(above=above, below=[about_bars, regrouping.editor(run)])
