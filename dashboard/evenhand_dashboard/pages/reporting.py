"""The Report button: the view as one file."""

import threading
from typing import Any

import dash_mantine_components as dmc
import flask
from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.auth.guard import refusal
from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.pages import parts
from evenhand_dashboard.pages.downloads import attachment
from evenhand_dashboard.pages.panels import explain, popover
from evenhand_dashboard.report import files
from evenhand_dashboard.report.options import DEFAULT_SUPPRESS, ReportOptions
from evenhand_dashboard.state import View
from evenhand_warehouse.disclosure.hiring import sex_and_race
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kind import kind_of
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run


def menu(run: Run) -> Any:
    hiring = dmc.Checkbox(
        label="Hiring-audit tables, by sex and race",
        description="Only what New York's Local Law 144 asks for: no other attribute, findings or strata.",
        id="hiring",
        size="xs",
    )
    all_categories = dmc.Checkbox(
        label="In those tables, switch the 2% rule off",
        description="Categories under 2% of applicants then get a ratio, and can be the reference.",
        id="all_categories",
        size="xs",
    )
    counts_selections = kind_of(run).counts_selections(run.manifest)
    boxes = [
        html.P("One file with findings, figures and method, for the ticked attributes and this view."),
        *([hiring, all_categories] if counts_selections else []),
        *[dmc.Checkbox(label="Add a row for each individual", id="individuals", size="xs")]
        * visitor().is_analyst,
        dmc.TextInput(
            label="Suppress: hide the outcomes of groups under",
            description="Others may be hidden with them, so a report's ratios can differ from this page's."
            " For a private copy, as for counsel, give 0.",
            name="suppress",
            value=str(DEFAULT_SUPPRESS),
            size="xs",
        ),
        html.Div(
            [
                parts.button("Download HTML", style="primary", report="html"),
                parts.button("Download a workbook", style="secondary", report="xlsx"),
            ],
            className="toolbar",
        ),
    ]
    return popover(html.Button("Report", className="plain"), boxes)


def register(server: flask.Flask, store: Store) -> None:
    writers = threading.Semaphore(2)  # the other threads are for pages

    @server.get("/report.<any(html, xlsx):suffix>")
    def report(suffix: str) -> flask.Response:
        view = View.from_query(flask.request.query_string.decode(errors="replace"))
        if not writers.acquire(blocking=False):
            return refusal(429, "The server is busy with other reports. Try again in a moment.")
        try:
            analysis = Analysis(store, view)
            run, question = analysis.run, analysis.question
            given = view.given(ReportOptions.options().values()) | {"output": f"report.{suffix}"}
            if view.switch("hiring"):  # the menu's tick
                given["template"] = "hiring"
                question = question.without_groups().but(by=sex_and_race(run) or question.by)
            options = ReportOptions.of(given)
            if options.individuals and not visitor().is_analyst:
                return refusal(403, "Only an analyst may list individuals.")
            written, _ = files.written(run, question, options)
        except EvenhandError as error:
            return refusal(400, explain(error))
        finally:
            writers.release()
        # The copy for counsel must not be taken for the one to publish.
        private = "-PRIVATE" * (options.individuals or options.suppress < DEFAULT_SUPPRESS)
        headers = attachment(run, question, f"{options.template}{private}.{suffix}")
        return flask.Response(written, mimetype="application/octet-stream", headers=headers)
