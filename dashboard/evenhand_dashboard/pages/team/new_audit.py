"""New audit: from a dropped file, by way of questions or a form, to a job.

The link holds all that has been entered. assets/new_audit.js sends it here after each change, and shows the
page that comes back.
"""

import re
import threading
from dataclasses import dataclass, replace
from itertools import count
from typing import Any
from uuid import uuid4

import flask
from dash import ClientsideFunction, Dash, Input, dcc, html

from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.figures.elements import as_trees, tag
from evenhand_dashboard.labels import naming_by_labels
from evenhand_dashboard.pages import parts
from evenhand_dashboard.pages.panels import aria, data, explain
from evenhand_dashboard.pages.team import fields
from evenhand_dashboard.pages.team.entries import (
    MODELS,
    NAME,
    WHOLE,
    earlier_answers,
    entries_in,
    form_in,
    job_in,
    link_to_form,
)
from evenhand_dashboard.pages.team.filled_form import DATASET, FilledForm, preview
from evenhand_dashboard.pages.team.new_audit_start import first_step
from evenhand_dashboard.pages.team.new_audit_summary import summary
from evenhand_dashboard.pages.team.prompts import prompts_card
from evenhand_dashboard.state import View
from evenhand_dashboard.workshop import ANYWHERE, DROPPED, Entries, Form, Review, Workshop, listed
from evenhand_warehouse.asking import question_options
from evenhand_warehouse.errors import EvenhandError, TooLargeError
from evenhand_warehouse.messages import naming_options
from evenhand_warehouse.store.folder import Store

MAX_PROPOSED_NAME = 40

_queueing = threading.Lock()


def layout(store: Store, workshop: Workshop, view: View) -> Any:
    """Returns the heading, and the place that the browser fills."""
    form = form_in(view, store, workshop)
    drawing = uuid4().hex  # tells this page from the last
    content = [
        html.Div(
            id="new-audit", key=drawing, className="column", **aria(busy="true"), **data(drawing=drawing)
        ),
        dcc.Store(id="new-audit-opened", data=drawing),
    ]
    if form is None:
        lead = "Give it your data. It shows what it makes of the file, and asks only what it cannot tell."
        return parts.page("New audit", lead, *content)
    links = [
        parts.nav_link(other.title, _link_to_another(other, view), current=other == form)
        for other in workshop.forms.values()
        if other.generates == form.generates
    ]
    title = "Generate data" if form.generates else "New audit"
    return parts.page(
        title, form.purpose, *content, tools=[html.Nav(links, className="forms", **aria(label="Kinds"))]
    )


def _link_to_another(form: Form, view: View) -> str:
    """Returns the link to a form, which keeps the public data set if that form takes it too."""
    dataset = view.text(DATASET)
    if any(field.name == DATASET and dataset in field.choices for field in form.fields):
        return parts.link_to("new", form=form.name, dataset=dataset)
    return parts.link_to("new", form=form.name)


@dataclass
class NewAudit:
    """The page at one link."""

    store: Store
    workshop: Workshop
    view: View
    entries: Entries
    review: Review

    @classmethod
    def at(cls, store: Store, workshop: Workshop, view: View, *, is_starting: bool) -> "NewAudit":
        entries = entries_in(view, store, workshop)
        page = cls(store, workshop, view, entries, Review(form=entries.form, values=dict(entries.values)))
        if not (entries.dropped or entries.values or is_starting):  # nothing is wrong with an empty page
            workshop.get_ready()
            return page
        page.check(is_starting=is_starting)
        return page

    @property
    def form(self) -> Form | None:
        return self.workshop.forms.get(self.review.form)

    @property
    def name(self) -> str:
        """What the user has typed, or else the name of the job that this starts from, or else a proposal."""
        if NAME in dict(self.view.pairs):
            return (self.view.text(NAME) or "").strip()
        if job := job_in(self.view, self.store):
            return job.name
        return self._proposed_name()

    def check(self, *, is_starting: bool) -> None:
        """Reviews the entries. Before a start, large files are read to their end."""
        try:
            self.review = self.workshop.review(self.entries)
            if is_starting and self.review.cut_short and not self.review.open_prompts:
                whole = replace(self.entries, whole=True)
                self.review = self.workshop.review(whole)
                self.entries = whole
        except TooLargeError as error:
            self._do_without_reading(str(error), is_starting=is_starting)
        if self.form and (self.name or is_starting):
            try:
                self.workshop.check_name(self.form, self.name)
            except EvenhandError as error:
                self.review.faults[NAME] = str(error)

    def _do_without_reading(self, message: str, *, is_starting: bool) -> None:
        """A job has no limit on its time, so what could not be read here may still be started."""
        if is_starting and self.form:
            return
        if self.entries.form:
            self.review.faults[ANYWHERE] = f"{message} You can also start it unchecked."
        else:
            self.review.faults[DROPPED] = f"{message} The full form can start it unchecked."

    def start(self) -> int | None:
        """Queues the job and returns its number, or else adds to the review why not."""
        form = self.form
        if form is None or not self.review.is_ready:
            return None
        names = [*(field.name for field in form.fields), MODELS]
        values = {
            name: self.review.values[name] for name in names if self.review.values.get(name) is not None
        }
        request: dict[str, Any] = {"form": form.name, "values": values}
        if self.entries.answers:
            request["answers"] = {key: list(texts) for key, texts in self.entries.answers.items()}
        name, author = self.name, visitor().name
        try:
            self.workshop.check(form, name, values)
            with _queueing:
                for job in self.store.jobs.unfinished():  # it was sent twice
                    if (job.name, job.author, job.request) == (name, author, request):
                        return job.id
                return self.store.jobs.add(name, request, author)
        except EvenhandError as error:
            self.review.faults[ANYWHERE] = str(error)
            return None

    def content(self) -> list[Any]:
        uploads = self.store.uploads.all()
        if not self.entries.form and not self.review.prompts:
            message = next(iter(self.review.faults.values()), None)
            return first_step(self.view, uploads, self.workshop.forms.values(), message=message)
        form = self.form
        filled = None
        if form:
            models = self.workshop.models(form)
            filled = FilledForm(
                form=form, review=self.review, typed=self.entries.values, uploads=uploads, models=models
            )
        if filled and self.entries.form:
            guided = tag("a", "Start from a file instead", href=parts.link_to("new"))
            return [self._beside_summary(filled.cards(), footer=None if filled.form.generates else guided)]
        return self._questions(filled)

    def _questions(self, filled: FilledForm | None) -> list[Any]:
        another = fields.upload_button(DROPPED, "Use another file", about="the data to audit")
        dropped = [file for file in self.review.files if file.upload.id == self.entries.dropped][:1]
        others = [file for file in self.review.files if file not in dropped]
        first_rows: Any = another
        for file in dropped:
            first_rows = filled.preview(file, another) if filled else preview(file, {}, another)
        top = tag("div", first_rows, fields.upload_status(), id="dropped", data_drop=True)

        cards: list[Any] = [prompts_card(self.review)]
        footer = None
        if filled:
            cards.append(filled.what_no_question_covers())
            cards += [filled.preview(file) for file in others]
            href = link_to_form(filled.form, self.name, self.review.values)
            footer = tag("a", "Open these answers in the full form", href=href)
        return [top, self._beside_summary(cards, footer=footer)]

    def _beside_summary(self, cards: list[Any], *, footer: Any) -> Any:
        generates = bool(self.form and self.form.generates)
        about_name = "Letters, digits, _ and -."
        if generates:
            about_name = "Its files are kept under this."
        elif self.name and self.store.catalog.history(self.name):
            about_name = "An audit has this name already, so this run will join its history."
            if not self.entries.form and earlier_answers(self.store, self.name):
                about_name += (
                    " Questions that it was asked before have the same answers, until you change them."
                )
        card = summary(
            self.review,
            generates=generates,
            name=self.name,
            about_name=about_name,
            is_whole=self.entries.whole,
            footer=footer,
        )
        return tag("div", tag("div", cards, classes="column"), card, classes="beside-summary")

    def _proposed_name(self) -> str:
        """Returns a name after the first file or data set, which no audit has yet."""
        dropped_first = sorted(self.review.files, key=lambda file: file.upload.id != self.entries.dropped)
        sources = [file.upload.name for file in dropped_first] + listed(self.review.values.get(DATASET))
        if not sources:
            return ""
        words = re.findall("[a-z0-9]+", str(sources[0]).lstrip(".").partition(".")[0].lower())
        stem = "_".join(words)[:MAX_PROPOSED_NAME].rstrip("_") or "audit"
        for number in count(1):
            name = stem if number == 1 else f"{stem}_{number}"
            if self._is_free(name):
                break
        return name

    def _is_free(self, name: str) -> bool:
        try:
            self.store.catalog.check_name(name, "")  # every audit is of some other kind than none
        except EvenhandError:
            return False
        return True


def respond(store: Store, workshop: Workshop, view: View, *, is_starting: bool) -> dict[str, Any]:
    """Returns the link to a job that was started, or else the page, with any changes to make to its link."""
    page = NewAudit.at(store, workshop, view, is_starting=is_starting)
    if is_starting and (job := page.start()):
        return {"visit": parts.link_to("jobs", job=job)}
    options = list(page.form.options) if page.form else []
    options += question_options().values()
    for form in workshop.forms.values():
        options += form.options
    with naming_options(naming_by_labels(options)):
        content = as_trees(page.content())
    return {"content": content, "changes": {WHOLE: "1"} if page.entries.whole else {}}


def register(app: Dash, store: Store, workshop: Workshop) -> None:
    app.clientside_callback(
        ClientsideFunction("evenhand", "newAuditOpened"),
        Input("new-audit-opened", "data", allow_optional=True),
        Input("page", "children"),
    )

    def new_audit_page() -> flask.Response:
        view = View.from_query(flask.request.get_data(as_text=True))
        try:
            return flask.jsonify(respond(store, workshop, view, is_starting="start" in flask.request.args))
        except Exception as error:
            return flask.jsonify(failure=explain(error))

    app.server.add_url_rule("/new-audit", view_func=new_audit_page, methods=["POST"])
