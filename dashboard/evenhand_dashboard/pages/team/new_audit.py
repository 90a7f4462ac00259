"""The forms that start a job: one for each way to build an audit, and one for each generator of data."""

from collections.abc import Iterable
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Dash, Input, Output, State, callback_context, dcc, html, no_update

from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.figures.theme import ACCENT
from evenhand_dashboard.pages import parts
from evenhand_dashboard.pages.panels import aria, explain
from evenhand_dashboard.pages.readable_text import with_readable_text
from evenhand_dashboard.pages.team import data, fields
from evenhand_dashboard.pages.team.fields import DATASET, FILES, SHEET
from evenhand_dashboard.pages.team.filled_form import FilledForm
from evenhand_dashboard.state import View
from evenhand_dashboard.workshop import Form, Values, Workshop, listed
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.store.folder import Store

MAX_JOB_NUMBER = 10**12


def layout(store: Store, workshop: Workshop, view: View) -> Any:
    """Lays out the form that a link names. If it names a job, the form starts as that job's was."""
    forms = workshop.forms
    form_name = view.text("form") or next(iter(forms))
    job_name = ""
    values = {}
    if job_number := view.whole("job", 1, MAX_JOB_NUMBER):
        job = store.jobs.get(job_number)
        form_name = job.request["form"]
        job_name = job.name
        values = job.request["values"]
    form = forms[choose(form_name, forms, what="form", place="New audit")]
    job_name = view.text("name") or job_name
    values = values | _values_in(view, form)

    if form.generates:
        title = "Generate data"
        options_title = "Options"
    else:
        title = "New audit"
        options_title = "Columns and options"
    cards = [
        *_files(store, form, values),
        dcc.Loading(html.Div(id="previews", className="stack"), delay_show=400, color=ACCENT),
        parts.card(options_title, html.Div(id="options", className="stack")),
    ]
    if form.about_models:
        cards.append(_models(workshop, form, values))
    cards.append(_start(form, job_name))
    stores = [dcc.Store(id="form", data={"name": form.name, "values": values}), dcc.Store(id="recognised")]
    return parts.page(title, form.purpose, *cards, *stores, tools=[_other_forms(forms.values(), form)])


def _values_in(view: View, form: Form) -> dict[str, Any]:
    """Returns what a link fills in."""
    values: dict[str, Any] = {}
    for field in form.fields:
        if not (texts := view.texts(field.name)):
            continue
        if field.kind in fields.SEVERAL_CHOICES:
            values[field.name] = list(texts)
        elif field.kind == "tick":
            values[field.name] = view.switch(field.name)
        else:
            values[field.name] = "\n".join(texts)
    if models := view.texts("models"):
        values["models"] = {model: {} for model in models}
    return values


def _files(store: Store, form: Form, values: Values) -> list[Any]:
    """Returns the card that chooses what is read, if the form reads anything."""
    uploads = data.choices(store)
    upload_ids = [upload["value"] for upload in uploads]
    boxes = []
    chosen_ids = []
    for field in form.fields:
        value = values.get(field.name)
        if field.kind in FILES:
            chosen_ids += listed(value)
            boxes.append(fields.box(field, fields.still_offered(field, value, upload_ids), uploads))
        elif field.name == SHEET or (field.name == DATASET and field.choices):
            boxes.append(fields.box(field, value))

    content = []
    if not set(chosen_ids) <= set(upload_ids):
        content.append(
            parts.failure("A file that this job used has been removed. Restore it, or choose another.")
        )
    if boxes:
        content.append(parts.card("Files", html.Div(boxes, className="fields wide")))
    return content


def _models(workshop: Workshop, form: Form, values: Values) -> Any:
    chooser = dmc.MultiSelect(
        id="models-chosen",
        label="Models to run, in order",
        data=[model["name"] for model in workshop.models(form)],
        value=list(values.get("models", ())),
        searchable=True,
        size="xs",
    )
    advice = f"{form.about_models} Open a model to set its parameters; 0.1|0.5 tries each value."
    return parts.card(
        "Models", chooser, html.P(advice, className="note"), html.Div(id="parameters", className="stack")
    )


def _start(form: Form, job_name: str) -> Any:
    if form.generates:
        verb = "Generate"
        about_name = "Its files are kept under this."
    else:
        verb = "Run"
        about_name = "Letters, digits, _ and -. If an audit has this name, the run joins its history."
    name_box = dmc.TextInput(id="job-name", label="Name", value=job_name, size="xs")
    return parts.card(
        "Start",
        html.Div([name_box, html.Button(verb, id="start", className="primary")], className="row start"),
        html.P(about_name, className="note"),
        html.Div(id="refusal"),
    )


def _other_forms(forms: Iterable[Form], current: Form) -> Any:
    """Returns links to the forms that build audits, or that generate data, as the current one does."""
    links = []
    for form in forms:
        if form.generates == current.generates:
            href = parts.link_to("new", form=form.name)
            links.append(parts.nav_link(form.title, href, current=form == current))
    return html.Nav(links, className="kinds", **aria(label="Kinds"))


def _boxes_of(part: Any) -> dict[str, Any]:
    return {"field": ALL, "part": part}


def register(app: Dash, store: Store, workshop: Workshop) -> None:
    # The callbacks read these through `fields.sent_values`, which knows which box each value is from.
    boxes = (State(_boxes_of(ALL), "value"), State({"tick": ALL}, "checked"))
    parameters = State({"model": ALL, "parameter": ALL}, "value")

    def filled(opened: dict[str, Any], values: Values) -> FilledForm:
        return FilledForm(store=store, workshop=workshop, form=workshop.forms[opened["name"]], values=values)

    @app.callback(
        Output("options", "children"),
        Output("recognised", "data"),
        Input("form", "data"),
        Input(_boxes_of("file"), "value"),
        State("recognised", "data"),
        *boxes,
    )
    def draw_options(
        opened: dict[str, Any], _files: Any, recognised_before: dict[str, str] | None, *_: Any
    ) -> tuple[Any, Any]:
        current = filled(opened, opened["values"] | fields.sent_values())
        try:
            recognised = workshop.recognise(current.form, current.values)
        except EvenhandError as error:
            return parts.failure(str(error)), no_update
        if recognised_before is None:
            recognised_before = recognised
        return with_readable_text(current.options(recognised, recognised_before)), recognised

    @app.callback(
        Output("previews", "children"),
        Output(_boxes_of("value"), "data"),
        Input("form", "data"),
        Input(_boxes_of("column"), "value"),
        *boxes,
    )
    def draw_previews(opened: dict[str, Any], *_: Any) -> tuple[list[Any], list[Any]]:
        current = filled(opened, fields.sent_values())
        _previews, value_boxes = callback_context.outputs_list
        return current.previews(), [current.choices_for(box["id"]["field"]) for box in value_boxes]

    @app.callback(
        Output("parameters", "children"), Input("models-chosen", "value"), State("form", "data"), parameters
    )
    def draw_parameters(chosen: list[str], opened: dict[str, Any], _: Any) -> Any:
        known = {model["name"]: model for model in workshop.models(workshop.forms[opened["name"]])}
        typed = opened["values"].get("models", {}) | fields.sent_values().get("models", {})
        models = [fields.parameters(known[name], typed.get(name, {})) for name in chosen if name in known]
        return with_readable_text(models)

    @app.callback(
        Output("refusal", "children"),
        Output("destination", "data"),
        Input("start", "n_clicks"),
        State("form", "data"),
        State("job-name", "value"),
        State("models-chosen", "value", allow_optional=True),
        *boxes,
        parameters,
        running=[(Output("start", "disabled"), True, False)],
        prevent_initial_call=True,
    )
    def start(
        clicks: int | None, opened: dict[str, Any], name: str, models: list[str] | None, *_: Any
    ) -> Any:
        if not clicks:
            return no_update, no_update
        name = str(name or "").strip()
        try:
            form = workshop.forms[opened["name"]]
            values = fields.sent_values()
            typed = values.get("models", {})
            values["models"] = {model: typed.get(model, {}) for model in models or ()}
            workshop.check(form, name, values)
            job = store.jobs.add(name, {"form": form.name, "values": values}, visitor().name)
        except Exception as error:
            return parts.failure(explain(error)), no_update
        return None, parts.link_to("jobs", job=job)
