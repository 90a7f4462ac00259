"""Jobs: what waits, what runs and how each ended."""

import hashlib
from collections.abc import Collection, Sequence
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html, no_update

from evenhand_dashboard.auth.server_paths import without_paths
from evenhand_dashboard.pages import parts
from evenhand_dashboard.pages.panels import aria
from evenhand_dashboard.pages.readable_text import with_readable_text
from evenhand_dashboard.pages.team import things
from evenhand_dashboard.state import View
from evenhand_dashboard.workshop import Workshop
from evenhand_warehouse.messages import worded
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.jobs import UNFINISHED, Job, Product

POLL_MILLISECONDS = 1000
TONES = {"running": "active", "cancelling": "warning", "done": "good", "failed": "failure"}


def layout(view: View) -> Any:
    return parts.page(
        "Jobs",
        "Jobs run one at a time, and go on if you close this tab.",
        html.Div("Loading…", id="jobs", className="stack"),
        dcc.Interval(id="poll", interval=POLL_MILLISECONDS),
        dcc.Store(id="watched", data={"job": view.text("job")}),
        dcc.Store(id="made"),
        tools=[parts.new_audit_link()],
    )


def _row(store: Store, job: Job, products: Sequence[Product], *, generates: bool, log: str | None) -> Any:
    """Returns a job's row.

    Args:
        store: The warehouse.
        job: The job.
        products: What it made.
        generates: Whether it makes data, and not an audit.
        log: Its log, if it is the one that the reader watches.
    """
    state = html.Span(job.state.capitalize(), className=f"tag {TONES.get(job.state, '')}")
    style = "outcome failure" if job.state == "failed" else "outcome"
    message = html.P(_lines(_outcome(store, job, products)), className=style)
    started = f"Job {job.id}, started by {job.author} on {parts.when(job.created)}."
    if log is not None and job.state in UNFINISHED and not generates:
        started += " The audit opens here when it is ready."
    content: list[Any] = [message, html.P(started, className="note")]
    if job.state == "running":
        content.append(_progress(job))
    if log is not None:
        text = log or "Nothing has been logged."
        content.append(html.Pre(text, className="log", tabIndex=0, role="log", **aria(label="Log")))
    tools = [*_next_steps(job, products, generates=generates), *_tools(job, is_watched=log is not None)]
    return things.row([job.name, state], *content, tools=tools, id=f"job-{job.id}")


def _lines(text: str) -> list[Any]:
    return [html.Span(line) for line in text.split("\n")]


def _outcome(store: Store, job: Job, products: Sequence[Product]) -> str:
    """Returns what is true of a job now, which may not be what it said as it ended."""
    if not products:
        return without_paths(store, job.message) or "It starts when the jobs before it have ended."
    sentences = []
    for product in products:
        noun = "audit" if product.kind == "run" else "file"
        fate = "is ready"
        if product.removed:
            fate = f"was removed by {product.removed_by} on {parts.when(product.removed)}"
        sentences.append(f"Its {noun}, {product.name}, {fate}.")
    return "\n".join(sentences)


def _progress(job: Job) -> Any:
    properties = aria(label=f"Progress of {job.name}")
    if job.done is not None:  # with no value, the bar shows only that work goes on
        properties["value"] = str(job.done)
    return html.Progress(max="1", **properties)


def _tools(job: Job, *, is_watched: bool) -> list[Any]:
    if is_watched:
        log_link = html.A("Hide the log", href=parts.link_to("jobs"))
    else:
        words = "Watch" if job.state in UNFINISHED else "Show the log"
        log_link = html.A(words, href=parts.link_to("jobs", job=job.id))
    action = "cancel" if job.state in UNFINISHED else "remove"
    return [
        log_link,
        html.A("Edit and run again", href=parts.link_to("new", job=job.id)),
        parts.button(action.capitalize(), about=job.name, action=action, kind="job", key=job.id),
    ]


def _next_steps(job: Job, products: Sequence[Product], *, generates: bool) -> list[Any]:
    """Returns the way to what a job has made."""
    if generates:
        all_are_removed = products and all(product.removed for product in products)
        if job.state != "done" or all_are_removed:
            return []
        return [html.A("Use it in a new audit", href=parts.link_to("new"), className="secondary")]
    steps = []
    for run in products:
        if run.removed:
            restores = {"action": "restore", "kind": run.kind, "key": run.name}
            steps.append(parts.button("Restore", style="secondary", about=run.name, **restores))
        else:
            label = aria(label=f"Open {run.name}")
            steps.append(html.A("Open", href=_link_to(run), className="secondary", **label))
    return steps


def _link_to(run: Product) -> str:
    return View((("audit", run.name),)).link


def _audit_made(products: Sequence[Product]) -> str | None:
    for product in products:
        if product.kind == "run" and not product.removed:
            return _link_to(product)
    return None


def _drawn(store: Store, generators: Collection[str], watched: dict[str, Any]) -> tuple[Any, Any, Any]:
    """Returns the list, what to remember for the next poll, and the link of any audit to open."""
    jobs = store.jobs.recent()
    products = store.jobs.products(jobs)
    in_sight = next((job for job in jobs if str(job.id) == watched["job"]), None)
    log = store.jobs.log(in_sight.id) if in_sight else ""
    digest = hashlib.sha256(repr((jobs, products, log)).encode()).hexdigest()
    if digest == watched.get("digest"):
        return no_update, no_update, no_update

    is_unfinished = in_sight is not None and in_sight.state in UNFINISHED
    made = None
    # A job that had ended before the reader came stays in sight, or Back could never return here.
    if in_sight and watched.get("is_unfinished") and not is_unfinished:
        made = _audit_made(products[in_sight.id])
    rows = []
    for job in jobs:
        shown_log = worded(without_paths(store, log)) if job is in_sight else None
        generates = job.request["form"] in generators
        rows.append(_row(store, job, products[job.id], generates=generates, log=shown_log))
    content = things.none_yet("No job has been started yet", "A new audit shows here while it is worked out.")
    if rows:
        content = with_readable_text(things.listed(rows))
    return content, watched | {"digest": digest, "is_unfinished": is_unfinished}, made or no_update


def register(app: Dash, store: Store, workshop: Workshop) -> None:
    generators = {form.name for form in workshop.forms.values() if form.generates}

    @app.callback(
        Output("jobs", "children"),
        Output("watched", "data"),
        Output("made", "data"),
        Input("poll", "n_intervals"),
        State("watched", "data"),
    )
    def draw(_: int, watched: dict[str, Any]) -> tuple[Any, Any, Any]:
        return _drawn(store, generators, watched)

    open_it = ClientsideFunction("evenhand", "visit")
    app.clientside_callback(open_it, Input("made", "data"), prevent_initial_call=True)
