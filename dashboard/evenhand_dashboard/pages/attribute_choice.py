"""The Attributes panel: what makes a group, with a bar that says which attributes are worth a look."""

from collections.abc import Callable, Sequence
from typing import Any

import dash_mantine_components as dmc
from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages import controls, regrouping
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.store.run import Run

GROUPING_HELP = (
    "A number with over 20 values is cut at its quartiles until you bin it. An edge belongs to the bin above"
    " it. A filter narrows who is counted, and changes nobody's outcome."
)


def panel(
    name: str, help: Sequence[str], bar: Callable[[Analysis, Cells], tuple[float | None, str]]
) -> Panel:
    """`bar` gives an attribute's length of bar, and the figure beside it."""

    def bars(analysis: Analysis) -> dict[str, tuple[float | None, str]]:
        found = {cells.attributes[0]: bar(analysis, cells) for cells in analysis.single_attributes}
        return {a.name: found.get(a.name, (None, "–")) for a in analysis.run.manifest.attributes}

    def draw(analysis: Analysis) -> Drawn:
        if not (values := bars(analysis)):
            return Drawn(None, "This audit has no attributes. Build it again with some, to compare groups.")
        widest = max(value or 0 for value, _ in values.values()) or 1
        rows = [
            html.Div(
                [
                    html.Div(html.Div(style={"width": f"{(value or 0) / widest:.1%}"}), className="track"),
                    html.Span(figure),
                ],
                className="divergence",
                title=f"{attribute}: {'too few or too many values to compare' if value is None else figure}",
            )
            for attribute, (value, figure) in values.items()
        ]
        return Drawn(rows)

    def numbers(analysis: Analysis) -> list[dict[str, Any]]:
        return [{"attribute": attribute, "value": value} for attribute, (value, _) in bars(analysis).items()]

    return Panel(name, "Attributes", [*help, GROUPING_HELP], draw, numbers, "content", role="choice")


def card(choice: Panel, run: Run, about_bars: Any) -> Any:
    boxes = [
        dmc.Checkbox(value=a.name, label=html.Span(a.name, title=a.name), size="xs")
        for a in run.manifest.attributes
    ]
    if not boxes:
        return choice.card()
    ticks = dmc.CheckboxGroup(boxes, id=controls.control("by"), value=[], label="Group by", size="xs")
    return choice.card(beside=ticks, below=[about_bars, regrouping.editor(run)])
