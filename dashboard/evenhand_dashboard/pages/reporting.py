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
from evenhand_dashboard.report.options import BEYOND_THE_LAW, DEFAULT_SUPPRESS, ReportOptions
from evenhand_dashboard.state import View
from evenhand_warehouse.disclosure.hiring import sex_and_race
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kind import kind_of
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run

MAX_WRITERS = 2  # the server's other threads are for pages
TICK = {"size": "xs", "radius": "xs"}  # with the theme's corners it would pass for a radio button


def menu(run: Run) -> Any:
    """Returns the Report button, with the options that this run and this visitor can have."""
    about = "One file with findings, figures and method, for the ticked attributes and this view."
    controls: list[Any] = [html.H2("Download a report"), html.P(about, className="note"), html.Hr()]
    why = dmc.Checkbox(
        label="Say what the gap goes with",
        description="The conclusion of the Why tab, for the group that is worst off.",
        id="why",
        checked=True,
        **TICK,
    )
    controls.append(why)
    if kind_of(run).counts_selections(run.manifest):
        controls += _hiring_boxes()
    if visitor().is_analyst:
        controls.append(dmc.Checkbox(label="Add a row for each individual", id="individuals", **TICK))
    suppress = dmc.TextInput(
        label="Suppress: hide the outcomes of groups under",
        description="Others may be hidden with them, so a report's ratios can differ from this page's."
        " For a private copy, as for counsel, give 0.",
        name="suppress",
        value=str(DEFAULT_SUPPRESS),
        size="xs",
    )
    downloads = [
        parts.button("Download HTML", style="primary", report="html"),
        parts.button("Download a workbook", style="secondary", report="xlsx"),
    ]
    controls += [suppress, html.Hr(), html.Div(downloads, className="toolbar")]
    return popover(html.Button("Report", className="plain"), controls)


def _hiring_boxes() -> list[Any]:
    hiring = dmc.Checkbox(
        label="Hiring-audit tables, by sex and race",
        description="Only what New York's Local Law 144 asks for: no other attribute, findings or strata.",
        id="hiring",
        **TICK,
    )
    all_categories = dmc.Checkbox(
        label="In those tables, switch the 2% rule off",
        description="Categories under 2% of applicants then get a ratio, and can be the reference.",
        id="all_categories",
        **TICK,
    )
    return [hiring, all_categories]


def register(server: flask.Flask, store: Store) -> None:
    """Serves /report.html and /report.xlsx, whose parameters are a view's and a report's options."""
    writers = threading.Semaphore(MAX_WRITERS)

    @server.get("/report.<any(html, xlsx):suffix>")
    def report(suffix: str) -> flask.Response:
        view = View.from_query(flask.request.query_string.decode(errors="replace"))
        if not writers.acquire(blocking=False):
            return refusal(429, "The server is busy with other reports. Try again in a moment.")
        try:
            return _download(store, view, suffix)
        except EvenhandError as error:
            return refusal(400, explain(error))
        finally:
            writers.release()


def _download(store: Store, view: View, suffix: str) -> flask.Response:
    given = view.given(ReportOptions.options().values()) | {"output": f"report.{suffix}"}
    if view.switch("hiring"):  # the menu's tick, which sets aside what the page behind it has chosen
        given = {name: value for name, value in given.items() if name not in BEYOND_THE_LAW}
        given["template"] = "hiring"
    options = ReportOptions.of(given)
    if options.individuals and not visitor().is_analyst:
        return refusal(403, "Only an analyst may list individuals.")

    analysis = Analysis(store, view)
    question = _question(analysis, options)
    content, _ = files.written(analysis.run, question, options)
    name: str = options.template
    if options.individuals or options.suppress < DEFAULT_SUPPRESS:
        name += "-PRIVATE"  # the copy for counsel must not be taken for the one to publish
    headers = attachment(analysis.run, question, f"{name}.{suffix}")
    return flask.Response(content, mimetype="application/octet-stream", headers=headers)


def _question(analysis: Analysis, options: ReportOptions) -> Question:
    """Returns the view's question. The hiring tables are by sex and race, if it is clear which those are."""
    question = analysis.question
    if options.template != "hiring":
        return question
    by = sex_and_race(analysis.run) or question.by
    if analysis.view.switch("hiring"):  # the tick sets aside how the page behind it is grouped
        return question.without_groups().but(by=by)
    if analysis.view.texts("by"):  # a link that names the template does just as the command would
        return question
    return question.but(by=by)
