"""The forms that start a job: an audit of any kind, an experiment, or a generated data set."""

from collections.abc import Sequence
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Dash, Input, Output, State, callback_context, dcc, html, no_update

from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.pages import parts
from evenhand_dashboard.pages.panels import aria, explain
from evenhand_dashboard.pages.team import data, fields
from evenhand_dashboard.pages.team.fields import COLUMNS, FILES
from evenhand_dashboard.state import View
from evenhand_dashboard.workshop import Field, Form, Sample, Values, Workshop, listed
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.uploads import Upload


def layout(store: Store, workshop: Workshop, view: View) -> Any:
    """Given a job, the form starts as that job's was."""
    forms, earlier = workshop.forms, view.whole("job", 1, 10**12)
    job = None if earlier is None else store.jobs.get(earlier)
    name = job.request["form"] if job else view.text("form") or next(iter(forms))
    form, values = (
        forms[choose(name, forms, what="form", place="New audit")],
        job.request["values"] if job else {},
    )
    uploads = data.choices(store)
    files = [
        fields.box(field, _kept(field, values.get(field.name), [each["value"] for each in uploads]), uploads)
        if field.kind in FILES
        else fields.box(field, values.get(field.name))
        for field in form.fields
        if field.kind in FILES or field.name == "sheet" or (field.name == "dataset" and field.choices)
    ]
    used = {key for field in form.fields if field.kind in FILES for key in listed(values.get(field.name))}
    gone = used - {each["value"] for each in uploads}
    about_name = (
        "Its files are kept under this."
        if form.generates
        else "Letters, digits, _ and -. If an audit has this name, the run joins its history."
    )
    start = [
        dmc.TextInput(id="job-name", label="Name", value=job.name if job else "", size="xs"),
        html.Button("Generate" if form.generates else "Run", id="start", className="primary"),
    ]
    return parts.page(
        "Generate data" if form.generates else "New audit",
        form.purpose,
        *[parts.failure("A file that this job used has been removed. Restore it, or choose another.")]
        * bool(gone),
        *([parts.card("Files", html.Div(files, className="fields wide"))] if files else []),
        dcc.Loading(html.Div(id="previews", className="stack"), delay_show=400, color="#22508f"),
        parts.card(
            "Options" if form.generates else "Columns and options", html.Div(id="options", className="stack")
        ),
        *([_models(workshop, form, values)] if form.about_models else []),
        parts.card(
            "Start",
            html.Div(start, className="row start"),
            html.P(about_name, className="note"),
            html.Div(id="refusal"),
        ),
        dcc.Store(id="form", data={"name": form.name, "values": values}),
        dcc.Store(id="recognised"),
        tools=[_kinds(list(forms.values()), form)],
    )


def _kinds(forms: Sequence[Form], current: Form) -> Any:
    links = [
        html.A(
            form.title,
            href=parts.link_to("new", form=form.name),
            **aria(current=str(form == current).lower()),
        )
        for form in forms
        if form.generates == current.generates
    ]
    return html.Nav(links, className="kinds", **aria(label="Kinds"))


def _models(workshop: Workshop, form: Form, values: Values) -> Any:
    chooser = dmc.MultiSelect(
        id="models-chosen",
        label="Models to run, in order",
        data=[model["name"] for model in workshop.models(form)],
        value=list(values.get("models", ())),
        searchable=True,
        size="xs",
    )
    help = f"{form.about_models} Open a model to set its parameters; 0.1|0.5 tries each value."
    return parts.card(
        "Models", chooser, html.P(help, className="note"), html.Div(id="parameters", className="stack")
    )


def _kept(field: Field, value: Any, offered: Sequence[str]) -> Any:
    kept = [each for each in listed(value) if each in offered]
    return kept if field.kind.endswith("s") else next(iter(kept), None)


def _sent() -> dict[str, Any]:
    """The form's boxes, from among a callback's inputs and states."""
    groups = (*callback_context.inputs_list, *callback_context.states_list)
    boxes = [box for group in groups if isinstance(group, list) for box in group]
    values = {
        box["id"].get("field") or box["id"]["tick"]: box.get("value")
        for box in boxes
        if "model" not in box["id"]
    }
    models: dict[str, dict[str, Any]] = {}
    for box in (box for box in boxes if "model" in box["id"]):
        models.setdefault(box["id"]["model"], {})[box["id"]["parameter"]] = box.get("value")
    return values | ({"models": models} if models else {})


def _samples(
    store: Store, workshop: Workshop, values: Values, roles: Sequence[str]
) -> list[tuple[str, Upload, Sample]]:
    uploads = {upload.id: upload for upload in store.uploads.all()}
    return [
        (role, uploads[key], workshop.sample(uploads[key], role, values.get("sheet") or None))
        for role in roles
        for key in listed(values.get(role))
        if key in uploads
    ]


def _options(
    store: Store,
    workshop: Workshop,
    form: Form,
    values: Values,
    recognised: dict[str, str],
    before: dict[str, str],
) -> list[Any]:
    boxes: dict[bool, list[Any]] = {False: [], True: []}
    for field in form.fields:
        value = values.get(field.name)
        if field.kind in COLUMNS:
            samples = _samples(store, workshop, values, field.of)
            names = list(dict.fromkeys(name for *_, sample in samples for name in sample.names if name))
            # Someone who has cleared a column that was recognised is not given it again.
            cleared = field.kind == "columns" and recognised.get(field.name) == before.get(field.name)
            value = _kept(field, value, names) or _kept(
                field, None if cleared else recognised.get(field.name), names
            )
            # Left empty, it would be recognised again, so it can be changed but not cleared.
            boxes[field.rare].append(fields.box(field, value, names, clearable=field.name not in recognised))
        elif field.kind not in FILES and field.name not in ("dataset", "sheet"):
            boxes[field.rare].append(fields.box(field, value, listed(value) if field.kind == "value" else ()))
    used = any(values.get(field.name) for field in form.fields if field.rare)
    more = html.Details([html.Summary("More options"), html.Div(boxes[True], className="fields")], open=used)
    return [html.Div(boxes[False], className="fields"), *[more] * bool(boxes[True])]


def _previews(store: Store, workshop: Workshop, form: Form, values: Values) -> list[Any]:
    cards = []
    for role, upload, sample in _samples(
        store, workshop, values, [field.name for field in form.fields if field.kind in FILES]
    ):
        roles: dict[str, list[str]] = {}
        for field in form.fields:
            if field.kind in COLUMNS and role in field.of:
                for column in listed(values.get(field.name)):
                    roles.setdefault(column, []).append(field.label)
        cards.append(data.preview(upload, sample, roles))
    return cards


def _values_of(store: Store, workshop: Workshop, form: Form, values: Values) -> list[str]:
    [positive] = (field for field in form.fields if field.kind == "value")
    columns = [column for name in positive.of for column in listed(values.get(name))]
    found = (
        value
        for *_, sample in _samples(store, workshop, values, ["data"])
        for name, distinct in zip(sample.names, sample.values, strict=True)
        for value in (distinct if name in columns else ())
    )
    spellings: dict[str, str] = {}
    for value in found:
        spellings.setdefault(value.strip().casefold(), value)
    return list(spellings.values())


def register(app: Dash, store: Store, workshop: Workshop) -> None:
    def of_part(part: Any) -> dict[str, Any]:
        return {"field": ALL, "part": part}

    boxes = (State(of_part(ALL), "value"), State({"tick": ALL}, "checked"))
    parameters = State({"model": ALL, "parameter": ALL}, "value")

    @app.callback(
        Output("options", "children"),
        Output("recognised", "data"),
        Input("form", "data"),
        Input(of_part("file"), "value"),
        State("recognised", "data"),
        *boxes,
    )
    def draw_options(
        opened: dict[str, Any], files: Any, before: dict[str, str] | None, *_: Any
    ) -> tuple[Any, Any]:
        form, values = workshop.forms[opened["name"]], opened["values"] | _sent()
        try:
            found = workshop.recognise(form, values)
        except EvenhandError as error:
            return parts.failure(str(error)), no_update
        return _options(store, workshop, form, values, found, found if before is None else before), found

    @app.callback(
        Output("previews", "children"),
        Output(of_part("value"), "data"),
        Input("form", "data"),
        Input(of_part("column"), "value"),
        *boxes,
    )
    def draw_previews(opened: dict[str, Any], *_: Any) -> tuple[list[Any], list[Any]]:
        form, values = workshop.forms[opened["name"]], _sent()
        offered = [_values_of(store, workshop, form, values) for _ in callback_context.outputs_list[1]]
        return _previews(store, workshop, form, values), offered

    @app.callback(
        Output("parameters", "children"), Input("models-chosen", "value"), State("form", "data"), parameters
    )
    def draw_parameters(chosen: list[str], opened: dict[str, Any], _: Any) -> list[Any]:
        known = {model["name"]: model for model in workshop.models(workshop.forms[opened["name"]])}
        typed = opened["values"].get("models", {}) | _sent().get("models", {})
        return [fields.parameters(known[name], typed.get(name, {})) for name in chosen if name in known]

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
        try:
            form, values, name = workshop.forms[opened["name"]], _sent(), str(name or "").strip()
            values["models"] = {model: values.get("models", {}).get(model, {}) for model in models or ()}
            workshop.check(form, name, values)
            job = store.jobs.add(name, {"form": form.name, "values": values}, visitor().name)
        except Exception as error:
            return parts.failure(explain(error)), no_update
        return None, parts.link_to("jobs", job=job)
