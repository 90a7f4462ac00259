"""Jobs: what waits, what runs and how each ended."""

import hashlib
from collections.abc import Collection
from typing import Any

from dash import Dash, Input, Output, State, dcc, html, no_update

from evenhand_dashboard.pages import parts
from evenhand_dashboard.pages.panels import aria
from evenhand_dashboard.state import View
from evenhand_dashboard.workshop import Workshop
from evenhand_warehouse.messages import worded
from evenhand_warehouse.store.catalog import Entry
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.jobs import UNFINISHED, Job

POLL_MILLISECONDS = 1000


def layout(view: View) -> Any:
    return parts.page(
        "Jobs",
        "Jobs run one at a time, and go on if you close this tab.",
        html.Div("Loading…", id="jobs", className="stack"),
        dcc.Interval(id="poll", interval=POLL_MILLISECONDS),
        dcc.Store(id="watched", data={"job": view.text("job")}),
        tools=[parts.new_audit_link()],
    )


def _card(job: Job, next_steps: list[Any], log: str | None) -> Any:
    """Returns a job's card. `log` is None unless the reader has asked to see it."""
    message = worded(job.message or "It starts when the jobs before it have ended.")
    message_style = "failure" if job.state == "failed" else ""
    outcome = [
        html.Span(job.state, className=f"state {job.state}"),
        html.P(message, className=message_style),
        *next_steps,
    ]
    content: list[Any] = [
        html.P(f"Job {job.id}, started by {job.author} on {parts.when(job.created)}", className="note"),
        html.Div(outcome, className="outcome"),
    ]
    if job.state == "running":
        content.append(_progress(job))
    if log is not None:
        content.append(html.Pre(worded(log) or "Nothing has been logged.", className="log", tabIndex=0))
    return parts.card(job.name, *content, tools=_tools(job, shows_log=log is not None), id=f"job-{job.id}")


def _progress(job: Job) -> Any:
    properties = aria(label=f"Progress of {job.name}")
    if job.done is not None:  # with no value, the bar shows only that work goes on
        properties["value"] = str(job.done)
    return html.Progress(max="1", **properties)


def _tools(job: Job, *, shows_log: bool) -> list[Any]:
    if shows_log:
        log_link = html.A("Hide the log", href=parts.link_to("jobs"))
    else:
        log_link = html.A("Show the log", href=parts.link_to("jobs", job=job.id))
    action = "cancel" if job.state in UNFINISHED else "remove"
    return [
        log_link,
        html.A("Edit and run again", href=parts.link_to("new", job=job.id)),
        parts.button(action.capitalize(), about=job.name, action=action, kind="job", key=job.id),
    ]


def _next_steps(job: Job, entries: list[Entry], generators: Collection[str]) -> list[Any]:
    """Returns links to what a job has made. `generators` are the names of the forms that generate data."""
    if job.state == "done" and job.request["form"] in generators:
        return [parts.new_audit_link("Use it in a new audit")]
    links = []
    for entry in entries:
        if entry.job == job.id:
            view = View((("audit", entry.reference),))
            links.append(html.A(f"Open {entry.audit}", href=view.link, className="primary"))
    return links


def register(app: Dash, store: Store, workshop: Workshop) -> None:
    generators = {form.name for form in workshop.forms.values() if form.generates}

    @app.callback(
        Output("jobs", "children"),
        Output("watched", "data"),
        Input("poll", "n_intervals"),
        State("watched", "data"),
    )
    def draw(_: int, watched: dict[str, Any]) -> tuple[Any, Any]:
        jobs = store.jobs.recent()
        entries = store.catalog.entries()
        logs = {job.id: store.jobs.log(job.id) for job in jobs if str(job.id) == watched["job"]}
        digest = hashlib.sha256(repr((jobs, entries, logs)).encode()).hexdigest()
        if digest == watched.get("digest"):
            return no_update, no_update
        cards = [_card(job, _next_steps(job, entries, generators), logs.get(job.id)) for job in jobs]
        if not cards:
            cards = [html.Div("No job has been started yet.", className="card")]
        return cards, watched | {"digest": digest}
