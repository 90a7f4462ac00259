"""A panel: a titled view with its help, its numbers as CSV, and its own way of failing."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import dash_ag_grid as dag
import dash_mantine_components as dmc
from dash import dcc, html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.theme import CONFIG
from evenhand_warehouse.errors import EvenhandError

logger = logging.getLogger("evenhand")

Medium = Literal["figure", "content", "grid"]
HIDDEN = {"display": "none"}
# A digest of what is drawn spares redrawing it. A dcc.Store would keep it from one page to the next.
UNDRAWN: dict[str, Any] = {"data-digest": ""}
GRID_ROW_HEIGHT = 38
GRID_HEADER_HEIGHT = 48
GRID_ROWS = 12  # a grid with more scrolls
GRID_OPTIONS = {
    "rowHeight": GRID_ROW_HEIGHT,
    "headerHeight": GRID_HEADER_HEIGHT,
    "animateRows": False,
    "ensureDomOrder": True,  # screen readers follow the order of the elements
    "loading": False,
    "tooltipShowDelay": 300,
    "suppressMovableColumns": True,
    "suppressContentVisibilityAuto": True,  # or a table below the fold prints blank
    "suppressColumnVirtualisation": True,
    "theme": {"function": "gridTheme(themeQuartz)"},
}


@dataclass(frozen=True)
class Drawn:
    """What a panel shows for one view, and the note below it."""

    body: Any  # a figure, components, or a grid's columns and rows; None when there is nothing to show
    note: Any = None


@dataclass(frozen=True)
class Panel:
    """One card of an audit's page.

    Attributes:
        name: Its id in the page, and the name of its download.
        title: Its heading.
        help: The paragraphs behind its "?".
        draw: Gives what it shows for a view.
        numbers: Gives the rows of its download.
        form: What `draw` gives as the body.
        role: A class for the style sheet, where kinds of audit have a panel each.
    """

    name: str
    title: str
    help: Sequence[str]
    draw: Callable[[Analysis], Drawn]
    numbers: Callable[[Analysis], list[dict[str, Any]]]
    form: Medium = "figure"
    role: str = ""

    def card(
        self,
        *,
        tools: Sequence[Any] = (),
        above: Sequence[Any] = (),
        beside: Any = None,
        below: Sequence[Any] = (),
    ) -> Any:
        """Lays the panel out, still empty. `tools` go in its header, and the rest round its body."""
        title_id = f"{self.name}-title"
        download = html.A(
            "CSV",
            href=f"numbers/{self.name}.csv",
            className="download",
            title=f"Download the numbers of {self.title}",
        )
        header = html.Header(
            [html.H2(self.title, id=title_id), _help(self), html.Div(tools, className="tools"), download]
        )
        # A figure has nothing else that takes the focus, and the keyboard must be able to scroll it.
        tab_index = 0 if self.form == "figure" else None
        body = html.Div([beside, self._body()], className="body", tabIndex=tab_index)
        note = html.Div("Loading…", id={self.form: self.name, "part": "note"}, className="note", **UNDRAWN)
        return html.Section(
            [header, *above, body, note, *below],
            id=self.name,
            className=f"card {self.role}",
            **aria(labelledby=title_id),
        )

    def _body(self) -> Any:
        body_id: Any = {self.form: self.name}
        if self.form == "figure":
            config: Any = CONFIG | {"doubleClick": False}
            return dcc.Graph(id=body_id, config=config, responsive=True, clear_on_unhover=True, style=HIDDEN)
        if self.form == "grid":
            return dag.AgGrid(
                id=body_id,
                rowClassRules={"followed": "params.data.followed"},
                style=HIDDEN,
                dashGridOptions=GRID_OPTIONS,
                getRowId="params.data.key",
                eventListeners={"cellClicked": ["gridEvent(params)"], "cellKeyDown": ["gridEvent(params)"]},
            )
        return html.Div(id=body_id)


def aria(**attributes: str) -> dict[str, Any]:
    """Returns properties for screen readers, whose names cannot be written as keywords."""
    return {f"aria-{name}": value for name, value in attributes.items()}


def popover(button: Any, content: Sequence[Any]) -> Any:
    dropdown = dmc.PopoverDropdown(html.Div(content, className="prose"))
    return dmc.Popover(
        [dmc.PopoverTarget(button), dropdown],
        width=380,
        shadow="md",
        withArrow=True,
        withRoles=False,
        trapFocus=True,
        returnFocus=True,
    )


def _help(panel: Panel) -> Any:
    button = html.Button("?", className="help", **aria(label=f"How to read {panel.title}"))
    return popover(button, [html.P(paragraph) for paragraph in panel.help])


def explain(error: Exception) -> str:
    """Returns what to tell the reader of an error. One that is not theirs to mend is logged instead."""
    if isinstance(error, EvenhandError):
        return str(error)
    logger.error("A view failed", exc_info=error)
    return "This view failed. The server's log has the details."
