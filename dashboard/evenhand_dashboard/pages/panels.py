"""A panel: a titled view with its help, its numbers as CSV, and its own way of failing."""

import hashlib
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import dash_ag_grid as dag
import dash_mantine_components as dmc
import flask
from dash import ALL, Dash, Input, Output, State, dcc, html, no_update
from plotly.io.json import to_json_plotly

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.theme import CONFIG, Figure
from evenhand_dashboard.pages.downloads import attachment
from evenhand_dashboard.pages.readable_text import with_readable_text
from evenhand_dashboard.state import View
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.exporting import to_csv
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.store.folder import Store

logger = logging.getLogger("evenhand")

Medium = Literal["figure", "content", "grid"]
HIDDEN = {"display": "none"}
# A digest of what is drawn spares redrawing it. A dcc.Store would keep it from one page to the next.
UNDRAWN: dict[str, Any] = {"data-digest": ""}
GRID_ROW, GRID_HEADER, GRID_ROWS = 38, 48, 12
GRID_OPTIONS = {
    "rowHeight": GRID_ROW,
    "headerHeight": GRID_HEADER,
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
    body: Any  # a figure, components, or a grid's columns and rows; None when there is nothing to show
    note: Any = None


@dataclass(frozen=True)
class Panel:
    name: str
    title: str
    help: Sequence[str]
    draw: Callable[[Analysis], Drawn]
    numbers: Callable[[Analysis], list[dict[str, Any]]]
    form: Medium = "figure"
    role: str = ""  # a class for the style sheet, where kinds of audit have a panel each

    def card(
        self,
        *,
        tools: Sequence[Any] = (),
        above: Sequence[Any] = (),
        beside: Any = None,
        below: Sequence[Any] = (),
    ) -> Any:
        title = f"{self.name}-title"
        download = html.A(
            "CSV",
            href=f"numbers/{self.name}.csv",
            className="download",
            title=f"Download the numbers of {self.title}",
        )
        return html.Section(
            [
                html.Header(
                    [html.H2(self.title, id=title), _help(self), html.Div(tools, className="tools"), download]
                ),
                *above,
                html.Div(
                    [beside, self._body()], className="body", tabIndex=0 if self.form == "figure" else None
                ),
                html.Div("Loading…", id={self.form: self.name, "part": "note"}, className="note", **UNDRAWN),
                *below,
            ],
            id=self.name,
            className=f"card {self.role}",
            **aria(labelledby=title),
        )

    def _body(self) -> Any:
        own: Any = {self.form: self.name}
        if self.form == "figure":
            config: Any = CONFIG | {"doubleClick": False}
            return dcc.Graph(id=own, config=config, responsive=True, clear_on_unhover=True, style=HIDDEN)
        if self.form == "grid":
            events = {name: ["gridEvent(params)"] for name in ("cellClicked", "cellKeyDown")}
            options = {
                "dashGridOptions": GRID_OPTIONS,
                "getRowId": "params.data.key",
                "eventListeners": events,
            }
            return dag.AgGrid(
                id=own, rowClassRules={"followed": "params.data.followed"}, style=HIDDEN, **options
            )
        return html.Div(id=own)


def aria(**attributes: str) -> dict[str, Any]:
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
    if isinstance(error, EvenhandError):
        return str(error)
    logger.error("A view failed", exc_info=error)
    return "This view failed. The server's log has the details."


def _figure_properties(figure: Figure | None) -> list[Any]:
    return [no_update, HIDDEN] if figure is None else [figure, {"height": figure["layout"]["height"]}]


def _grid_properties(grid: tuple[list[Any], list[Any]] | None) -> list[Any]:
    if grid is None:
        return [no_update, no_update, HIDDEN]
    columns, rows = grid
    columns = [column | {"headerName": shortened(column["headerName"])} for column in columns]
    height = GRID_ROW * min(len(rows), GRID_ROWS) + GRID_HEADER + 4
    return [columns, rows, {"height": height, "width": "100%"}]


def register(app: Dash, store: Store, panels: Mapping[str, Panel]) -> None:
    def draw(query: str, name: str) -> Drawn:
        try:
            drawn = panels[name].draw(Analysis(store, View.from_query(query)))
        except Exception as error:  # one failed view must not blank the page
            return Drawn(None, html.P(explain(error), className="failure"))
        body = with_readable_text(drawn.body) if panels[name].form == "content" else drawn.body
        return Drawn(body, with_readable_text(drawn.note))

    def add_callback(form: Medium, properties: Sequence[str], values: Callable[[Any], Sequence[Any]]) -> None:
        # One request for all the panels of a form: each answer costs the browser a layout of the page.
        @app.callback(
            *(Output({form: ALL}, name) for name in properties),
            Output({form: ALL, "part": "note"}, "children"),
            Output({form: ALL, "part": "note"}, "data-digest"),
            Input("query", "data"),
            State({form: ALL}, "id"),
            State({form: ALL, "part": "note"}, "data-digest"),
        )
        def redraw(query: str, ids: list[dict[str, str]], digests: list[str | None]) -> list[list[Any]]:
            answers = []
            for own, shown in zip(ids, digests, strict=True):
                drawn = draw(query, own[form])
                digest = hashlib.sha256(to_json_plotly(drawn.body).encode()).hexdigest()
                body = [no_update] * len(properties) if digest == shown else values(drawn.body)
                answers.append([*body, drawn.note, digest])
            return [[answer[place] for answer in answers] for place in range(len(properties) + 2)]

    add_callback("figure", ["figure", "style"], _figure_properties)
    add_callback("grid", ["columnDefs", "rowData", "style"], _grid_properties)
    add_callback("content", ["children"], lambda body: [body])

    def download(name: str) -> flask.Response:
        if name not in panels:
            flask.abort(404)
        try:
            view = View.from_query(flask.request.query_string.decode(errors="replace"))
            rows = panels[name].numbers(analysis := Analysis(store, view))
        except EvenhandError as error:
            return flask.Response(str(error), 400, mimetype="text/plain")
        content = to_csv(list(rows[0]) if rows else [], rows, for_spreadsheet=True)
        headers = attachment(analysis.run, analysis.question, f"{name}.csv")
        return flask.Response(content, mimetype="text/csv", headers=headers)

    app.server.add_url_rule("/numbers/<name>.csv", "numbers", download)
