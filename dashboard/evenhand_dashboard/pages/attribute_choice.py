"""The Attributes panel: what makes a group, with a bar that says which attributes are worth a look."""

from collections.abc import Callable, Sequence
from typing import Any

import dash_mantine_components as dmc
from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages import controls, regrouping
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.asking import attribute_names
from evenhand_warehouse.groups.cells import Cells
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

    def bars(analysis: Analysis) -> dict[str, Bar]:
        by_attribute = dict.fromkeys(attribute_names(analysis.run), NO_BAR)
        for cells in analysis.single_attributes:
            by_attribute[cells.attributes[0]] = bar(analysis, cells)
        return by_attribute

    def numbers(analysis: Analysis) -> list[dict[str, Any]]:
        return [{"attribute": attribute, "value": value} for attribute, (value, _) in bars(analysis).items()]

    return Panel(
        name=name,
        title="Attributes",
        help=[*help, GROUPING_HELP],
        draw=lambda analysis: _draw(bars(analysis)),
        numbers=numbers,
        form="content",
        role="choice",
    )


def _draw(bars: dict[str, Bar]) -> Drawn:
    if not bars:
        return Drawn(None, "This audit has no attributes. Build it again with some, to compare groups.")
    longest = max(length or 0 for length, _ in bars.values()) or 1
    rows = []
    for attribute, (length, figure) in bars.items():
        tooltip = f"{attribute}: {figure}"
        if length is None:
            tooltip = f"{attribute}: too few or too many values to compare"
        share = (length or 0) / longest
        track = html.Div(html.Div(style={"width": f"{share:.1%}"}), className="track")
        rows.append(html.Div([track, html.Span(figure)], className="divergence", title=tooltip))
    return Drawn(rows)


def card(choice: Panel, run: Run, about_bars: Any) -> Any:
    """Lays out a panel from `panel`, with a tick for each attribute and `about_bars` below them."""
    names = attribute_names(run)
    if not names:
        return choice.card()
    boxes = [dmc.Checkbox(value=name, label=html.Span(name, title=name), size="xs") for name in names]
    ticks = dmc.CheckboxGroup(
        boxes, id=controls.control("by"), value=[], label=controls.label_of("by"), size="xs"
    )
    return choice.card(beside=ticks, below=[about_bars, regrouping.editor(run)])
