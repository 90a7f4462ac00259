"""Uploads: sending a file, and seeing how it is read."""

from collections.abc import Sequence
from typing import Any

import flask
from dash import html

from evenhand_dashboard.auth.guard import refusal
from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.pages import parts
from evenhand_dashboard.pages.group_panels import warning_notes
from evenhand_dashboard.pages.tables import plain_table
from evenhand_dashboard.pages.team import things
from evenhand_dashboard.state import View
from evenhand_dashboard.workshop import Sample, Workshop
from evenhand_warehouse.errors import EvenhandError, listing, reworded
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.uploads import LARGEST_UPLOAD, Upload
from evenhand_warehouse.wording import counted, rounded

MAX_COLUMNS_SHOWN = 20  # the others are only named, so that a wide file opens as quickly as a narrow one
MAX_COLUMNS_NAMED = 100


def _preview(upload: Upload, sample: Sample) -> Any:
    """Returns a card that shows how an upload is read."""
    if sample.fault:
        return parts.card(upload.name, parts.failure(reworded(sample.fault)))
    rows = [row[:MAX_COLUMNS_SHOWN] for row in sample.rows]
    table = plain_table(sample.names[:MAX_COLUMNS_SHOWN], rows, prose=True)
    start = html.A("Start an audit", href=parts.link_to("new", file=upload.id), className="secondary")
    return parts.card(
        upload.name,
        html.Div(table, className="sideways", tabIndex=0),
        html.Div(_notes_on(upload, sample), className="note"),
        tools=[start],
    )


def _notes_on(upload: Upload, sample: Sample) -> list[Any]:
    rows = counted(sample.size, "row")
    blank_cells = "Blank cells"
    if sample.cut_short:
        blank_cells += f" in the first {rows}"
        rows = f"Over {rows}"
    notes = [html.P(f"{rows}, {counted(len(sample.names), 'column')}. {upload.origin}")]
    if others := sample.names[MAX_COLUMNS_SHOWN:]:
        notes.append(html.P(f"The other columns are {listing(others, MAX_COLUMNS_NAMED)}."))
    warnings = list(sample.notes)
    counts = zip(sample.names, sample.blanks, strict=True)
    if blanks := [f"{name} ({count:,})" for name, count in counts if count]:
        warnings.append(f"{blank_cells}: {listing(blanks)}.")
    return notes + warning_notes(warnings)


def layout(store: Store, workshop: Workshop, view: View) -> Any:
    uploads = store.uploads.all()
    opened = [upload for upload in uploads if upload.id == view.text("file")]
    previews = [_preview(upload, workshop.sample(upload)) for upload in opened]
    tools = []
    if generators := [form for form in workshop.forms.values() if form.generates]:
        href = parts.link_to("new", form=generators[0].name)
        tools.append(html.A("Generate data", href=href, className="secondary"))
    tools.append(parts.button("Upload a file", style="primary", upload="", limit=LARGEST_UPLOAD))
    return parts.page(
        "Data",
        "A file is kept under its name, for any analyst to use in a new audit. It may be up to"
        f" {LARGEST_UPLOAD // 10**6} MB. Click one to see how it is read.",
        *previews,
        _list_of(uploads),
        tools=tools,
    )


def _list_of(uploads: Sequence[Upload]) -> Any:
    if not uploads:
        return things.none_yet(
            "Nothing has been uploaded yet", "Upload a spreadsheet or another file of data."
        )
    return things.listed([_row(upload) for upload in uploads])


def _row(upload: Upload) -> Any:
    facts = f"{_size_of(upload)}, added by {upload.author} on {parts.when(upload.created)}. {upload.origin}"
    return things.row(
        [html.A(upload.name, href=parts.link_to("data", file=upload.id))],
        html.P(facts, className="note"),
        tools=[parts.button("Remove", about=upload.name, action="remove", kind="upload", key=upload.id)],
    )


def _size_of(upload: Upload) -> str:
    if upload.size < 10**3:
        return counted(upload.size, "byte")
    if upload.size < 10**6:
        return f"{rounded(upload.size / 1e3, 1)} kB"
    return f"{rounded(upload.size / 1e6, 1)} MB"


def register(server: flask.Flask, store: Store) -> None:
    @server.post("/upload")
    def upload() -> flask.Response:
        request = flask.request
        request.max_content_length = LARGEST_UPLOAD + 1
        try:
            kept = store.uploads.add(request.args.get("name", ""), request.stream, visitor().name)
        except EvenhandError as error:
            return refusal(400, str(error))
        return flask.jsonify(id=kept.id, name=kept.name)
