"""The SQL tab: an editor, the views that it can read, and the result."""

import json
from typing import Any

import dash_ag_grid as dag
import dash_mantine_components as dmc
import flask
from dash import Dash, Input, Output, dcc, html

from evenhand_dashboard.auth.guard import refusal
from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.pages import parts, sharing
from evenhand_dashboard.pages.group_panels import warning_notes
from evenhand_dashboard.pages.panels import GRID_OPTIONS, aria, explain, popover
from evenhand_dashboard.pages.readable_text import with_readable_text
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
from evenhand_warehouse.wording import counted

ROW_HEIGHT = 26
MIN_ROWS_HIGH = 2
MAX_ROWS_HIGH = 15
MAX_AUDITS = 30  # whose views are listed


def layout(store: Store, run: Run, view: View) -> Any:
    if not visitor().is_analyst:
        return parts.page(
            "SQL", "Only analysts may run queries. Whoever runs this server can change your role."
        )
    sidebar = [_examples_card(store, run, view), _saved_card(store), _views_card(store, run)]
    result = html.Div(html.Div(id="result", className="stack"), className="body")
    main = [_query_card(view), parts.card("Result", result, dcc.Store(id="asked"))]
    columns = [html.Div(sidebar, className="column"), html.Div(main, className="column")]
    return html.Div(columns, className="audit-page sql")


def _examples_card(store: Store, run: Run, view: View) -> Any:
    earlier = [entry for entry in store.catalog.history(run.entry.audit) if entry.number < run.entry.number]
    previous = earlier[-1] if earlier else None
    links = [
        html.Li(html.A(title, href=view.changed({"sql": sql}).link, className="example"))
        for title, sql in examples(run, previous).items()
    ]
    return parts.card("Examples", html.Ul(links, className="entries"))


def _saved_card(store: Store) -> Any:
    queries = [saved for saved in store.views.all() if sharing.is_query(saved)]
    if not queries:
        return parts.card("Saved queries", html.P("None yet.", className="note"))
    return parts.card("Saved queries", sharing.listed(queries))


def _query_card(view: View) -> Any:
    editor = dmc.Textarea(
        id="editor",
        value=view.text("sql") or "",
        placeholder="Write a query in DuckDB's SQL, or click an example. Ctrl+Enter runs it.",
        autosize=True,
        minRows=7,
        maxRows=18,
        inputProps={"spellCheck": False},
        **aria(label="Query"),
    )
    buttons = [
        parts.button("Run", style="primary", sql="grid"),
        parts.button("Download CSV", style="secondary", sql="csv"),
        parts.button("Download Parquet", style="secondary", sql="parquet"),
        popover(html.Button("Save", className="secondary"), sharing.saving("query")),
    ]
    limits = html.P(str(Limits()), className="note")
    return parts.card("Query", editor, html.Div(buttons, className="toolbar"), limits)


def _views_card(store: Store, run: Run) -> Any:
    reference = run.entry.reference
    how = f'Any run is a schema, as in "{reference}".subjects, and a name alone is its latest run.'
    content = [
        html.P(f"Of {reference}:", className="note"),
        *_views_of(run),
        html.P(how, className="note"),
    ]
    others = [entry for entry in store.latest() if entry != run.entry]
    for entry in others[:MAX_AUDITS]:
        try:
            described = _views_of(store.open(entry), prefix=f"{quoting.identifier(entry.audit)}.")
        except EvenhandError as error:
            described = [parts.failure(str(error))]
        content.append(html.Details([html.Summary(entry.audit), *described]))
    return parts.card("Views", *content, id="schemas")


def _views_of(run: Run, prefix: str = "") -> list[Any]:
    """Returns the name of each of a run's views, which opens to show its columns."""
    described = []
    for name, columns in views.columns(run).items():
        types = [(shortened(column), sql_type.lower()) for column, sql_type in columns.items()]
        described.append(html.Details([html.Summary(html.Code(prefix + name)), parts.definitions(types)]))
    return described


def _result(answer: Answer) -> list[Any]:
    with answer.file:
        columns = json.load(answer.file)
    cuts = warning_notes([f"The result was cut short. {cut}" for cut in answer.cuts])
    note = html.Div([html.P(f"{counted(answer.rows, 'row')}."), *cuts], className="note")
    return [with_readable_text(note), _grid(columns)]


def _grid(columns: list[dict[str, Any]]) -> Any:
    # Fields are numbered, since the grid would take a dot in a name for a path.
    fields = [f"c{number}" for number in range(len(columns))]
    definitions = [
        {
            "field": field,
            "headerName": column["name"],
            "headerTooltip": column["name"],
            "tooltipField": field,
            "cellDataType": False,
            "minWidth": 110,
            "flex": 1,
            "valueFormatter": {"function": "sqlValue(params)"},
        }
        for field, column in zip(fields, columns, strict=True)
    ]
    values = [column["values"] for column in columns]
    rows = [dict(zip(fields, row, strict=True)) for row in zip(*values, strict=True)]
    options = {"rowHeight": ROW_HEIGHT, "headerHeight": ROW_HEIGHT + 6, "enableCellTextSelection": True}
    rows_high = min(max(len(rows), MIN_ROWS_HIGH), MAX_ROWS_HIGH)
    return dag.AgGrid(
        columnDefs=definitions,
        rowData=rows,
        dashGridOptions=GRID_OPTIONS | options,
        style={"height": ROW_HEIGHT * (rows_high + 2), "width": "100%"},
    )


def register(app: Dash, store: Store) -> None:
    queries = Queries(store)

    def ask(view: View, form: Delivery) -> Answer:
        home = store.entries(view.text("audit") or "")[-1]
        return queries.run(view.text("sql") or "", form, home, visitor().name)

    @app.callback(Output("result", "children"), Input("query", "data"), Input("asked", "data"))
    def run_query(query: str, _: Any) -> Any:
        view = View.from_query(query)
        if not view.text("sql"):
            return html.P("Run a query to see its rows.", className="note")
        try:
            return _result(ask(view, "grid"))
        except Exception as error:
            return html.Pre(explain(error), className="failure", role="alert")

    def download_query(form: Delivery) -> flask.Response:
        try:
            answer = ask(View.from_query(flask.request.get_data(as_text=True)), form)
        except EvenhandError as error:
            return refusal(400, str(error))
        response = flask.send_file(answer.file, as_attachment=True, download_name=f"query.{form}")
        response.headers["X-Cut-Short"] = " ".join(answer.cuts)
        return response

    app.server.add_url_rule("/query.<any(csv, parquet):form>", view_func=download_query, methods=["POST"])
