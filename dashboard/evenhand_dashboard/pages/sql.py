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

ROW, MAX_AUDITS = 26, 30


def layout(store: Store, run: Run, view: View) -> Any:
    if not visitor().is_analyst:
        return parts.page(
            "SQL", "Only analysts may run queries. Whoever runs this server can change your role."
        )
    earlier = [e for e in store.catalog.history(run.entry.audit) if e.number < run.entry.number]
    links = [
        html.Li(html.A(title, href=view.changed({"sql": sql}).link, className="example"))
        for title, sql in examples(run, earlier[-1] if earlier else None).items()
    ]
    saved = [each for each in store.views.all() if sharing.is_query(each)]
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
    side = [
        parts.card("Examples", html.Ul(links, className="entries")),
        parts.card(
            "Saved queries", sharing.listed(saved) if saved else html.P("None yet.", className="note")
        ),
        parts.card("Views", *_schemas(store, run), id="schemas"),
    ]
    main = [
        parts.card(
            "Query", editor, html.Div(buttons, className="toolbar"), html.P(str(Limits()), className="note")
        ),
        parts.card(
            "Result",
            html.Div(html.Div(id="result", className="stack"), className="body"),
            dcc.Store(id="asked"),
        ),
    ]
    return html.Div([html.Div(each, className="column") for each in (side, main)], className="audit-page sql")


def _schemas(store: Store, run: Run) -> list[Any]:
    def described(each: Run, prefix: str) -> list[Any]:
        return [
            html.Details(
                [
                    html.Summary(html.Code(prefix + name)),
                    html.Dl(
                        [
                            part
                            for c, kind in columns.items()
                            for part in (html.Dt(shortened(c)), html.Dd(kind.lower()))
                        ]
                    ),
                ]
            )
            for name, columns in views.columns(each).items()
        ]

    others = []
    for entry in [entry for entry in store.latest() if entry != run.entry][:MAX_AUDITS]:
        try:
            content = described(store.open(entry), f"{quoting.identifier(entry.audit)}.")
        except EvenhandError as error:
            content = [parts.failure(str(error))]
        others.append(html.Details([html.Summary(entry.audit), *content]))
    how = f'Any run is a schema, as in "{run.entry.reference}".subjects, and a name alone is its latest run.'
    return [
        html.P(f"Of {run.entry.reference}:", className="note"),
        *described(run, ""),
        html.P(how, className="note"),
        *others,
    ]


def _column_list(columns: dict[str, str]) -> Any:
    entries: list[Any] = []
    for name, kind in columns.items():
        entries += [html.Dt(shortened(name)), html.Dd(kind.lower())]
    return html.Dl(entries)


def _grid(answer: Answer) -> list[Any]:
    with answer.file:
        columns = json.load(answer.file)
    # Fields are numbered, since the grid would take a dot in a name for a path.
    definitions = [
        {
            "field": f"c{n}",
            "headerName": column["name"],
            "headerTooltip": column["name"],
            "tooltipField": f"c{n}",
        }
        | {
            "cellDataType": False,
            "minWidth": 110,
            "flex": 1,
            "valueFormatter": {"function": "sqlValue(params)"},
        }
        for n, column in enumerate(columns)
    ]
    rows = [
        {f"c{n}": value for n, value in enumerate(row)}
        for row in zip(*(c["values"] for c in columns), strict=True)
    ]
    grid = dag.AgGrid(
        columnDefs=definitions,
        rowData=rows,
        dashGridOptions=GRID_OPTIONS
        | {"rowHeight": ROW, "headerHeight": ROW + 6, "enableCellTextSelection": True},
        style={"height": ROW * (min(max(len(rows), 2), 15) + 2), "width": "100%"},
    )
    cuts = warning_notes([f"The result was cut short. {cut}" for cut in answer.cuts])
    return [html.Div([html.P(f"{counted(answer.rows, 'row')}."), *cuts], className="note"), grid]


def register(app: Dash, store: Store) -> None:
    queries = Queries(store)

    def ask(view: View, form: Delivery) -> Answer:
        home = store.entries(view.text("audit") or "")[-1]
        return queries.run(view.text("sql") or "", form, home, visitor().name)

    @app.callback(Output("result", "children"), Input("query", "data"), Input("asked", "data"))
    def run_query(query: str, _: Any) -> Any:
        view = View.from_query(query)
        try:
            return (
                _grid(ask(view, "grid"))
                if view.text("sql")
                else html.P("Run a query to see its rows.", className="note")
            )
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
