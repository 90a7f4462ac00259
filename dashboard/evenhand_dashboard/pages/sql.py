"""The SQL tab: an editor, the views that it can read, and the result. assets/sql.js runs the queries."""

from typing import Any

import dash_ag_grid as dag
import dash_mantine_components as dmc
import flask
from dash import Dash, html

from evenhand_dashboard.auth.guard import refusal
from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.figures.elements import Element, as_trees, tag
from evenhand_dashboard.pages import parts, sharing
from evenhand_dashboard.pages.panels import GRID_OPTIONS, aria, data, explain, popover
from evenhand_dashboard.state import View
from evenhand_warehouse import quoting
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.sql import views
from evenhand_warehouse.sql.confined import Answer, Delivery, Queries
from evenhand_warehouse.sql.examples import examples
from evenhand_warehouse.sql.limits import Limits
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run

RESULT_OPTIONS = {
    "rowHeight": 28,
    "headerHeight": 32,
    "enableCellTextSelection": True,
    "tooltipShowMode": "whenTruncated",
    "suppressColumnVirtualisation": False,  # only the columns in sight are drawn
}
DELIVERIES: dict[str, tuple[Delivery, str]] = {
    "json": ("grid", "application/json"),
    "csv": ("csv", "text/csv"),
    "parquet": ("parquet", "application/octet-stream"),
}


def layout(store: Store, run: Run, view: View) -> Any:
    if not visitor().is_analyst:
        return parts.page(
            "SQL", "Only analysts may run queries. Whoever runs this server can change your role."
        )
    sidebar = [_examples_card(store, run, view)]
    if queries := [saved for saved in store.views.all() if sharing.is_query(saved)]:
        sidebar.append(parts.card("Saved queries", sharing.listed(queries)))
    sidebar.append(_views_card(run))
    main = [html.H2("Ask anything else", className="question"), _query_card(view), _result_card()]
    columns = [html.Div(sidebar, className="column sidebar"), html.Div(main, className="column")]
    return html.Div(columns, className="audit-page sql")


def _examples_card(store: Store, run: Run, view: View) -> Any:
    earlier = [entry for entry in store.catalog.history(run.entry.audit) if entry.number < run.entry.number]
    previous = earlier[-1] if earlier else None
    links = [
        html.Li(html.A(title, href=view.changed({"sql": sql}).link, className="example"))
        for title, sql in examples(run, previous).items()
    ]
    return parts.card("Examples", html.Ul(links, className="entries"))


def _query_card(view: View) -> Any:
    editor = dmc.Textarea(
        id="editor",
        value=view.text("sql") or "",
        placeholder="Write a query in DuckDB's SQL, or click an example.",
        autosize=True,
        minRows=6,
        maxRows=18,
        inputProps={"spellCheck": False},
        **aria(label="Query"),
    )
    buttons = [
        parts.button("Run", style="primary", sql="grid"),
        html.Span("or Ctrl+Enter", className="note shortcut"),
        parts.button("Download CSV", style="secondary", sql="csv"),
        parts.button("Download Parquet", style="secondary", sql="parquet"),
        popover(html.Button("Save", className="secondary"), sharing.saving("query")),
    ]
    how = [
        "A query reads the views that are listed beside it, and can change nothing.",
        str(Limits()),
        "What you type is kept in this tab of your browser. It joins the link once you run it.",
    ]
    help_button = html.Button("?", className="help", **aria(label="How to write a query"))
    header = html.Header([html.H2("Query"), popover(help_button, [html.P(paragraph) for paragraph in how])])
    return html.Section([header, editor, html.Div(buttons, className="toolbar")], className="card")


def _result_card() -> Any:
    grid = dag.AgGrid(
        id="result-grid", dashGridOptions=GRID_OPTIONS | RESULT_OPTIONS, style={"height": "100%"}
    )
    summary = html.Div(className="note", role="status", **data(summary=""))
    return parts.card("Result", summary, html.Div(grid, className="rows"), id="result")


def _views_card(run: Run) -> Any:
    """Returns the card of views. It is filled once the page is open, and another audit as it unfolds."""
    reference = run.entry.reference
    how = f'Any run is a schema, as in "{reference}".subjects, and a name alone is its latest run.'
    return parts.card("Views", html.Div(**data(views="")), html.P(how, className="note"), id="schemas")


def _views_of(run: Run, prefix: str = "") -> list[Element]:
    """Returns the name of each of a run's views, which opens to show its columns."""
    described = []
    for name, columns in views.columns(run).items():
        types = []
        for column, sql_type in columns.items():
            types += [tag("dt", shortened(column)), tag("dd", sql_type.lower())]
        described.append(tag("details", tag("summary", tag("code", prefix + name)), tag("dl", types)))
    return described


def _described(store: Store, view: View) -> list[Element]:
    """Returns the views of the audit that `other` names, or else the open run's, and the others' names."""
    if other := view.text("other"):
        run = store.run(other)
        return _views_of(run, prefix=f"{quoting.identifier(run.entry.audit)}.")
    run = store.run(view.text("audit") or "")
    others = [
        tag("details", tag("summary", entry.audit), tag("div"), data_other=entry.audit)
        for entry in store.latest()
        if entry != run.entry
    ]
    if not others:
        return _views_of(run)
    return [*_views_of(run), tag("details", tag("summary", "Other audits"), others, classes="others")]


def _sent(answer: Answer, suffix: str, mimetype: str) -> flask.Response:
    response = flask.send_file(answer.file, mimetype, as_attachment=True, download_name=f"query.{suffix}")
    response.headers["X-Cut-Short"] = " ".join(answer.cuts)
    return response


def register(app: Dash, store: Store) -> None:
    server: flask.Flask = app.server
    queries = Queries(store)

    @server.post("/query.json", defaults={"form": "json"})
    @server.post("/query.<any(csv, parquet):form>")
    def run_query(form: str) -> flask.Response:
        view = View.from_query(flask.request.get_data(as_text=True))
        delivery, mimetype = DELIVERIES[form]
        try:
            home = store.entries(view.text("audit") or "")[-1]
            answer = queries.run(view.text("sql") or "", delivery, home, visitor().name)
        except EvenhandError as error:
            # A mistake in a query is an answer to show, and a browser would log a 400 as the page's fault.
            if delivery == "grid":
                return flask.jsonify(refusal=str(error))
            return refusal(400, str(error))
        return _sent(answer, form, mimetype)

    @server.get("/views.json")
    def describe_views() -> flask.Response:
        view = View.from_query(flask.request.query_string.decode(errors="replace"))
        try:
            return flask.jsonify(as_trees(_described(store, view)))
        except Exception as error:
            return flask.jsonify(as_trees(parts.failure(explain(error))))
