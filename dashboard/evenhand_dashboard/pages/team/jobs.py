"""Jobs: what waits, what runs and how each ended."""

import hashlib
from typing import Any

from dash import Dash, Input, Output, State, dcc, html, no_update

from evenhand_dashboard.pages import parts
from evenhand_dashboard.pages.panels import aria
from evenhand_dashboard.state import View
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
        tools=[html.A("New audit", href=parts.link_to("new"), className="primary")],
    )


def _card(job: Job, runs: list[Entry], log: str | None) -> Any:
    busy, named = job.state in UNFINISHED, {"about": job.name, "kind": "job", "key": str(job.id)}
    tools = [
        html.A("Show the log", href=parts.link_to("jobs", job=job.id))
        if log is None
        else html.A("Hide the log", href=parts.link_to("jobs")),
        html.A("Edit and run again", href=parts.link_to("new", job=job.id)),
        parts.button("Cancel", action="cancel", **named)
        if busy
        else parts.button("Remove", action="remove", **named),
    ]
    onward = [
        html.A(f"Open {e.audit}", href=View((("audit", e.reference),)).link, className="primary")
        for e in runs
    ]
    if job.state == "done" and job.request["form"].startswith("generate"):
        onward = [html.A("Use it in a new audit", href=parts.link_to("new"), className="primary")]
    amount: dict[str, Any] = {} if job.done is None else {"value": str(job.done)}
    said = job.message or "It starts when the jobs before it have ended."
    return parts.card(
        job.name,
        html.P(f"Job {job.id}, started by {job.author} on {parts.when(job.created)}", className="note"),
        html.Div(
            [
                html.Span(job.state, className=f"state {job.state}"),
                html.P(said, className="failure" if job.state == "failed" else ""),
                *onward,
            ],
            className="outcome",
        ),
        *[html.Progress(max="1", **amount, **aria(label=f"Progress of {job.name}"))]
        * (job.state == "running"),
        *([] if log is None else [html.Pre(log or "Nothing has been logged.", className="log", tabIndex=0)]),
        tools=tools,
        id=f"job-{job.id}",
    )


def register(app: Dash, store: Store) -> None:
    @app.callback(
        Output("jobs", "children"),
        Output("watched", "data"),
        Input("poll", "n_intervals"),
        State("watched", "data"),
    )
    def draw(_: int, watched: dict[str, Any]) -> tuple[Any, Any]:
        jobs, entries = store.jobs.recent(), store.catalog.entries()
        logs = {job.id: store.jobs.log(job.id) for job in jobs if str(job.id) == watched["job"]}
        digest = hashlib.sha256(repr((jobs, entries, logs)).encode()).hexdigest()
        if digest == watched.get("digest"):
            return no_update, no_update
        cards = [_card(job, [e for e in entries if e.job == job.id], logs.get(job.id)) for job in jobs]
        return cards or html.Div("No job has been started yet.", className="card"), watched | {
            "digest": digest
        }
