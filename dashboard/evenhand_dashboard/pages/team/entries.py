"""A new audit's entries as its link holds them, so that a reload loses none and any page can fill them in."""

from typing import Any

from evenhand_dashboard.state import View
from evenhand_dashboard.workshop import DROPPED, Entries, Field, Form, Values, Workshop, listed
from evenhand_warehouse.errors import choose
from evenhand_warehouse.requests.prompts import ANSWER_PREFIX
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.jobs import Job

MAX_JOB_NUMBER = 10**12
SEVERAL = ("files", "columns", "choices")
MODELS = "models"
NAME = "name"
WHOLE = "whole"


def job_in(view: View, store: Store) -> Job | None:
    """Returns the job that the form starts from, if the link names one."""
    number = view.whole("job", 1, MAX_JOB_NUMBER)
    return store.jobs.get(number) if number else None


def form_in(view: View, store: Store, workshop: Workshop) -> Form | None:
    """Returns the form that the link names, or None if it leaves that to the questions."""
    job = job_in(view, store)
    name = job.request["form"] if job else view.text("form")
    if name is None:
        return None
    forms = workshop.forms
    return forms[choose(name, forms, what="form", place="New audit")]


def entries_in(view: View, store: Store, workshop: Workshop) -> Entries:
    """Returns what the link holds. A parameter that is there, but empty, clears what a job had."""
    form = form_in(view, store, workshop)
    dropped = view.text(DROPPED) or ""
    if form is None:
        answers = earlier_answers(store, view.text(NAME) or "") | {
            name.removeprefix(ANSWER_PREFIX): view.texts(name)
            for name, _ in view.pairs
            if name.startswith(ANSWER_PREFIX)
        }
        # Which form it will be is not known yet, and a field that it lacks is never read.
        values: dict[str, Any] = {}
        for each in workshop.forms.values():
            if not each.generates:
                values = _values_in(view, each, {}) | values
        return Entries(dropped=dropped, values=values, answers=answers, whole=view.switch(WHOLE))

    job = job_in(view, store)
    earlier = dict(job.request["values"]) if job else {}
    if dropped and form.files:
        earlier[form.files[0].name] = dropped
    return Entries(form=form.name, values=_values_in(view, form, earlier), whole=view.switch(WHOLE))


def earlier_answers(store: Store, audit: str) -> dict[str, tuple[str, ...]]:
    """Returns what was answered for an audit's latest job, so that its next run means the same.

    A file that was given as an answer is left out, since the next run is of other data.
    """
    answers = store.jobs.last_request(audit).get("answers", {})
    uploads = {upload.id for upload in store.uploads.all()}
    return {key: tuple(texts) for key, texts in answers.items() if uploads.isdisjoint(texts)}


def link_to_form(form: Form, name: str, values: Values) -> str:
    """Returns the link that opens a form with these values."""
    changes: dict[str, Any] = {"page": "new", "form": form.name, NAME: name}
    for field in form.fields:
        value = values.get(field.name)
        if value is True:
            changes[field.name] = "1"
        elif value or value == []:
            changes[field.name] = [str(each) for each in listed(value)] or ""
    for model, parameters in (values.get(MODELS) or {}).items():
        changes.setdefault(MODELS, []).append(model)
        changes |= {parameter_name(model, key): typed for key, typed in parameters.items() if typed}
    return View().changed(changes).link


def parameter_name(model: str, parameter: str) -> str:
    """Returns the name in a link of a model's parameter."""
    return f"model.{model}.{parameter}"


def _values_in(view: View, form: Form, earlier: Values) -> dict[str, Any]:
    given = dict(view.pairs)
    values = dict(earlier)
    for field in form.fields:
        if field.name in given:
            values[field.name] = _value_in(view, field)
    if form.about_models and (MODELS in given or MODELS in earlier):
        earlier_models = earlier.get(MODELS) or {}
        chosen = view.texts(MODELS) if MODELS in given else earlier_models
        values[MODELS] = {}
        for model in chosen:
            prefix = parameter_name(model, "")
            typed = {
                name.removeprefix(prefix): text for name, text in given.items() if name.startswith(prefix)
            }
            values[MODELS][model] = earlier_models.get(model, {}) | typed
    return values


def _value_in(view: View, field: Field) -> Any:
    texts = view.texts(field.name)
    if field.kind in SEVERAL:
        return list(dict.fromkeys(texts))
    if field.kind == "lines":
        return [line.strip() for line in "\n".join(texts).splitlines() if line.strip()]
    if field.kind == "words":
        return " ".join(texts).split()
    if field.kind == "tick":
        return view.switch(field.name)
    return view.text(field.name)
