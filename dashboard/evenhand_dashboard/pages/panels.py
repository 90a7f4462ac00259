"""A panel: a titled view with its help, its numbers as CSV, and its own way of failing."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import dash_ag_grid as dag
import dash_mantine_components as dmc
from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_warehouse.errors import EvenhandError

logger = logging.getLogger("evenhand")

Medium = Literal["figure", "content", "grid"]
GRID_ROW_HEIGHT = 38
GRID_HEADER_HEIGHT = 48
GRID_ROWS = 12  # a grid with more scrolls
GRID_OPTIONS = {
    "rowHeight": GRID_ROW_HEIGHT,
    "headerHeight": GRID_HEADER_HEIGHT,
    "animateRows": False,
    "ensureDomOrder": True,  # screen readers follow the order of the elements
    "loading": False,
    "suppressNoRowsOverlay": True,  # it is empty until it is drawn, which a screen reader would announce
    "tooltipShowDelay": 300,
    "suppressMovableColumns": True,
    "suppressContentVisibilityAuto": True,  # or a table below the fold prints blank
    "suppressColumnVirtualisation": True,
    "theme": {"function": "gridTheme(themeQuartz)"},
}


@dataclass(frozen=True)
class Drawn:
    """What a panel shows for one view.

    Attributes:
        body: A Plotly figure, plain elements, or a grid's columns and rows. With None, the card shrinks to
            its title and note, and with no note either it is hidden.
        note: What is said below the body.
        pending: Whether the browser should ask again shortly, as work goes on.
        partial: The parameters, such as "group", for which it has left some marks out. Following one of
            those draws it again.
    """

    body: Any
    note: Any = None
    pending: bool = False
    partial: tuple[str, ...] = ()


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
        follows: What it must be drawn again for when the reader follows another, such as "group".
        holds_controls: Whether its card keeps its size and controls when there is nothing to draw.
        enlarges: Whether it has a button that makes it fill the window.
    """

    name: str
    title: str
    help: Sequence[str]
    draw: Callable[[Analysis], Drawn]
    numbers: Callable[[Analysis], list[dict[str, Any]]]
    form: Medium = "figure"
    role: str = ""
    follows: tuple[str, ...] = ()
    holds_controls: bool = False
    enlarges: bool = False

    def card(self, *, tools: Sequence[Any] = (), above: Sequence[Any] = (), below: Sequence[Any] = ()) -> Any:
        """Lays the panel out, for assets/panels.js to fill. `tools` go in its header."""
        title_id = f"{self.name}-title"
        download = html.A(
            "CSV",
            href=f"numbers/{self.name}.csv",
            className="download",
            title=f"Download the numbers of {self.title}",
        )
        header = [html.H2(self.title, id=title_id), _help(self), html.Div(tools, className="tools"), download]
        if self.enlarges:
            labelled = aria(label=f"Enlarge {self.title}", pressed="false") | data(enlarges="")
            header.append(html.Button(className="enlarge", title="Enlarge", **labelled))
        note = html.Div(className="note", **data(note=""))
        return html.Section(
            [html.Header(header), *above, *self._body(), note, *below],
            id=self.name,
            className=f"card {self.role}",
            **aria(labelledby=title_id, busy="true"),
        )

    def _body(self) -> list[Any]:
        about = data(panel=self.name, form=self.form, follows=" ".join(self.follows))
        if self.form == "grid":
            grid = dag.AgGrid(
                id=f"{self.name}-grid",
                rowClassRules={"followed": "isFollowed(params)"},
                style={"height": "100%"},
                dashGridOptions=GRID_OPTIONS,
                getRowId="params.data.key",
            )
            cue = html.P("Scroll the table sideways for more columns.", className="scrolls note", hidden=True)
            return [html.P(className="filtered note"), html.Div(grid, className="body", **about), cue]
        plot = html.Div(className="plot") if self.form == "figure" else None
        # It may scroll, and hold nothing else that the keyboard can reach.
        return [html.Div(plot, className="body", tabIndex=0, **about)]


def aria(**attributes: str) -> dict[str, Any]:
    """Returns properties for screen readers, whose names cannot be written as keywords."""
    return {f"aria-{name}": value for name, value in attributes.items()}


def data(**attributes: str) -> dict[str, Any]:
    """Returns data attributes for the scripts in assets/, whose names cannot be keywords either."""
    return {f"data-{name}": value for name, value in attributes.items()}


def popover(button: Any, content: Sequence[Any]) -> Any:
    dropdown = dmc.PopoverDropdown(html.Div(content, className="prose"))
    return dmc.Popover(
        [dmc.PopoverTarget(button), dropdown],
        width="min(380px, 94vw)",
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
