"""Serves the panels: draws them whenever the view changes, and sends their numbers as CSV."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import flask
from dash import ALL, Dash, Input, Output, State, html, no_update
from plotly.io.json import to_json_plotly

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.auth.guard import refusal
from evenhand_dashboard.figures.theme import Figure
from evenhand_dashboard.pages.downloads import attachment
from evenhand_dashboard.pages.panels import (
    GRID_HEADER_HEIGHT,
    GRID_ROW_HEIGHT,
    GRID_ROWS,
    HIDDEN,
    Drawn,
    Medium,
    Panel,
    explain,
)
from evenhand_dashboard.pages.readable_text import with_readable_text
from evenhand_dashboard.state import View
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.exporting import to_csv
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.store.folder import Store


def _figure_values(figure: Figure | None) -> list[Any]:
    if figure is None:
        return [no_update, HIDDEN]
    return [figure, {"height": figure["layout"]["height"]}]


def _grid_values(grid: tuple[list[Any], list[Any]] | None) -> list[Any]:
    if grid is None:
        return [no_update, no_update, HIDDEN]
    columns, rows = grid
    columns = [column | {"headerName": shortened(column["headerName"])} for column in columns]
    height = GRID_ROW_HEIGHT * min(len(rows), GRID_ROWS) + GRID_HEADER_HEIGHT + 4
    return [columns, rows, {"height": height, "width": "100%"}]


def register(app: Dash, store: Store, panels: Mapping[str, Panel]) -> None:
    def draw(query: str, name: str) -> Drawn:
        try:
            drawn = panels[name].draw(Analysis(store, View.from_query(query)))
        except Exception as error:  # one failed view must not blank the page
            return Drawn(None, html.P(explain(error), className="failure"))
        body = drawn.body
        if panels[name].form == "content":
            body = with_readable_text(body)
        return Drawn(body, with_readable_text(drawn.note))

    def add_callback(form: Medium, properties: Sequence[str], values_of: Callable[[Any], list[Any]]) -> None:
        """Draws all the panels of a form in one request, since each answer costs the browser a layout."""
        bodies = {form: ALL}
        notes = {form: ALL, "part": "note"}
        outputs = [Output(bodies, name) for name in properties]
        outputs += [Output(notes, "children"), Output(notes, "data-digest")]

        @app.callback(*outputs, Input("query", "data"), State(bodies, "id"), State(notes, "data-digest"))
        def redraw(query: str, ids: list[dict[str, str]], digests: list[str | None]) -> list[list[Any]]:
            answers: list[list[Any]] = [[] for _ in outputs]  # for each output, a value for each panel
            for panel_id, shown_digest in zip(ids, digests, strict=True):
                drawn = draw(query, panel_id[form])
                digest = hashlib.sha256(to_json_plotly(drawn.body).encode()).hexdigest()
                values: list[Any] = [no_update] * len(properties)
                if digest != shown_digest:
                    values = values_of(drawn.body)
                for answer, value in zip(answers, [*values, drawn.note, digest], strict=True):
                    answer.append(value)
            return answers

    add_callback("figure", ["figure", "style"], _figure_values)
    add_callback("grid", ["columnDefs", "rowData", "style"], _grid_values)
    add_callback("content", ["children"], lambda body: [body])

    def download(name: str) -> flask.Response:
        if name not in panels:
            flask.abort(404)
        view = View.from_query(flask.request.query_string.decode(errors="replace"))
        try:
            analysis = Analysis(store, view)
            rows = panels[name].numbers(analysis)
        except EvenhandError as error:
            return refusal(400, str(error))
        columns = list(rows[0]) if rows else []
        content = to_csv(columns, rows, for_spreadsheet=True)
        headers = attachment(analysis.run, analysis.question, f"{name}.csv")
        return flask.Response(content, mimetype="text/csv", headers=headers)

    app.server.add_url_rule("/numbers/<name>.csv", "numbers", download)
