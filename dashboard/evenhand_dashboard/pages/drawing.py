"""Serves the panels: what they show for a view, which assets/panels.js asks for, and their numbers as CSV."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import flask
from dash import html
from plotly.io.json import to_json_plotly

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.auth.guard import refusal
from evenhand_dashboard.figures.elements import as_trees
from evenhand_dashboard.figures.theme import CONFIG
from evenhand_dashboard.pages import regrouping
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.downloads import attachment
from evenhand_dashboard.pages.few_people import refuse_a_list_of_amounts
from evenhand_dashboard.pages.mending import Mended, mend
from evenhand_dashboard.pages.panels import (
    GRID_HEADER_HEIGHT,
    GRID_ROW_HEIGHT,
    GRID_ROWS,
    Drawn,
    Panel,
    explain,
)
from evenhand_dashboard.state import View
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.exporting import to_csv
from evenhand_warehouse.messages import mentions
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.store.folder import Store

SettingsOf = Callable[[Analysis], Settings]
SCROLL_BAR_HEIGHT = 16


def register(server: flask.Flask, store: Store, panels: Mapping[str, Panel], settings_of: SettingsOf) -> None:
    """Adds the routes. `settings_of` says what the controls show for a view."""

    def draw() -> flask.Response:
        asked = _requested_view()
        wanted = [panels[name] for name in asked.texts("_panel") if name in panels]
        view = asked.changed({"_panel": None, "_settings": None, "_unlinked": None})
        view = replace(view, unlinked=frozenset((asked.text("_unlinked") or "").split(",")))
        answer: dict[str, Any] = {"panels": {}}
        try:
            mended = mend(store, view)
            analysis = Analysis(store, mended.view)
            refuse_a_list_of_amounts(analysis)
        except Exception as error:
            answer |= _refused(store, view, error, settings_of)
        else:
            answer["panels"] = {panel.name: _drawn(panel, analysis) for panel in wanted}
            if asked.switch("_settings"):
                answer |= _accepted(store, mended, settings_of)
        return flask.Response(to_json_plotly(answer), mimetype="application/json")

    def download(name: str) -> flask.Response:
        if name not in panels:
            flask.abort(404)
        try:
            analysis = Analysis(store, _requested_view())
            refuse_a_list_of_amounts(analysis)
            rows = panels[name].numbers(analysis)
        except EvenhandError as error:
            return refusal(400, str(error))
        columns = list(rows[0]) if rows else []
        content = to_csv(columns, rows, for_spreadsheet=True)
        headers = attachment(analysis.run, analysis.question, f"{name}.csv")
        return flask.Response(content, mimetype="text/csv", headers=headers)

    server.add_url_rule("/panels.json", "panels", draw)
    server.add_url_rule("/numbers/<name>.csv", "numbers", download)


def _requested_view() -> View:
    return View.from_query(flask.request.query_string.decode(errors="replace"))


def _drawn(panel: Panel, analysis: Analysis) -> dict[str, Any]:
    try:
        drawn = panel.draw(analysis)
        body = _body(panel, drawn.body)
    except Exception as error:  # one failed view must not blank the page
        drawn = Drawn(None, html.P(explain(error), className="failure"))
        body = None
    note = as_trees(drawn.note)
    if body is not None:
        state = "drawn"
    elif panel.holds_controls:
        state = "controls-only"
    elif note:
        state = "one-line"
    else:
        state = "nothing"
    return {"body": body, "note": note, "state": state, "pending": drawn.pending, "partial": drawn.partial}


def _body(panel: Panel, body: Any) -> Any:
    if body is None:
        return None
    if panel.form == "content":
        return as_trees(body)
    if panel.form == "figure":
        return body | {"config": CONFIG | {"doubleClick": False}}
    columns, rows = body
    columns = [column | {"headerName": shortened(column["headerName"])} for column in columns]
    height = GRID_ROW_HEIGHT * min(len(rows), GRID_ROWS) + GRID_HEADER_HEIGHT + SCROLL_BAR_HEIGHT
    return {"columns": columns, "rows": rows, "height": height}


def _accepted(store: Store, mended: Mended, settings_of: SettingsOf) -> dict[str, Any]:
    alert = None
    if mended.note:
        alert = html.P(mended.note, className="alert")
    return {
        "settings": _nearest_settings(store, [mended.view, mended.view.reset()], settings_of),
        "rules": as_trees(regrouping.rule_chips(mended.view)),
        "alert": as_trees(alert),
        "refused": False,
        "dropped": mended.dropped,
        "kept": {name: mended.view.texts(name) for name in mended.dropped},
    }


def _refused(store: Store, view: View, error: Exception, settings_of: SettingsOf) -> dict[str, Any]:
    """Returns one message for the page, and controls that still work. Those at fault are marked."""
    message = explain(error)
    at_fault = []
    if isinstance(error, EvenhandError):
        at_fault = [mention.name for mention in mentions("".join(error.lines)) if mention.value is not None]
    settings = _nearest_settings(store, [view.changed(dict.fromkeys(at_fault)), view.reset()], settings_of)
    for name in at_fault:
        if settings.get(name, {}).keys() & {"declared", "number"}:
            settings[name] = settings[name] | {"error": "This cannot be used. The message above says why."}
    start_again = html.A("Start again", href=view.reset().link, className="reset")
    return {
        "settings": settings,
        "rules": as_trees(regrouping.rule_chips(view)),
        "alert": as_trees(html.P([message, " ", start_again], className="alert failure")),
        "refused": True,
        "dropped": [],
    }


def _nearest_settings(store: Store, views: list[View], settings_of: SettingsOf) -> Settings:
    """Returns the settings of the first of these views that has any."""
    for view in views:
        try:
            return settings_of(Analysis(store, view))
        except EvenhandError:
            continue
    return {}
