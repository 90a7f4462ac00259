"""Uploads: sending a file, and seeing how it is read."""

from collections.abc import Mapping
from typing import Any

import flask
from dash import html

from evenhand_dashboard.auth.guard import refusal
from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.pages import parts
from evenhand_dashboard.pages.group_panels import warning_notes
from evenhand_dashboard.pages.readable_text import with_readable_text
from evenhand_dashboard.pages.tables import plain_table
from evenhand_dashboard.state import View
from evenhand_dashboard.workshop import Sample, Workshop
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.uploads import LARGEST_UPLOAD, Upload
from evenhand_warehouse.wording import counted, rounded

SHOWN_COLUMNS = 60


def choices(store: Store) -> list[dict[str, str]]:
    return [{"value": upload.id, "label": upload.name} for upload in store.uploads.all()]


def upload_button(words: str, field: str = "", about: str = "") -> Any:
    return parts.button(
        words, style="secondary" if field else "primary", about=about, upload=field, most=LARGEST_UPLOAD
    )


def preview(upload: Upload, sample: Sample, roles: Mapping[str, list[str]]) -> Any:
    """`roles` are what each column is taken for."""
    if sample.fault:
        return parts.card(upload.name, parts.failure(sample.fault))
    shown = sorted(
        range(len(sample.names)), key=lambda n: n >= SHOWN_COLUMNS and sample.names[n] not in roles
    )
    shown = [n for place, n in enumerate(shown) if place < SHOWN_COLUMNS or sample.names[n] in roles]
    header = [
        [sample.names[n], html.Small(", ".join(roles.get(sample.names[n], ())), className="role")]
        for n in shown
    ]
    table = plain_table(header, [[row[n] for n in shown] for row in sample.rows], prose=True)
    size = f"{counted(sample.size, 'row')}, {counted(len(sample.names), 'column')}. {upload.origin}"
    blanks = [f"{sample.names[n]} ({sample.blanks[n]:,})" for n in shown if sample.blanks[n]]
    notes = [*sample.notes, *[f"Blank cells: {listing(blanks)}."] * bool(blanks)]
    card = parts.card(
        upload.name,
        html.Div(table, className="sideways", tabIndex=0),
        html.Div([html.P(size), *warning_notes(notes)], className="note"),
    )
    return with_readable_text(card)


def layout(store: Store, workshop: Workshop, view: View) -> Any:
    uploads = store.uploads.all()
    rows = [
        [
            [html.A(upload.name, href=parts.link_to("data", file=upload.id)), html.Small(upload.origin)],
            f"{rounded(upload.size / 1e6, 2)} MB",
            upload.author,
            parts.when(upload.created),
            parts.button("Remove", about=upload.name, action="remove", kind="upload", key=upload.id),
        ]
        for upload in uploads
    ]
    table = plain_table(["File", "Size", "Added by", "When", "Remove"], rows, prose=True)
    generate = html.A(
        "Generate data", href=parts.link_to("new", form="generate_table"), className="secondary"
    )
    return parts.page(
        "Data",
        f"A file is kept under its name, for any analyst to use in a new audit. It may be up to"
        f" {LARGEST_UPLOAD // 10**6} MB. Click one to see how it is read.",
        *(
            preview(upload, workshop.sample(upload), {})
            for upload in uploads
            if upload.id == view.text("file")
        ),
        html.Div(table if rows else "Nothing has been uploaded yet.", className="card"),
        tools=[generate, upload_button("Upload a file")],
    )


def register(server: flask.Flask, store: Store) -> None:
    @server.post("/upload")
    def upload() -> flask.Response:
        request = flask.request
        request.max_content_length = LARGEST_UPLOAD + 1
        try:
            kept = store.uploads.add(request.args.get("name", ""), request.stream, visitor().name)
        except EvenhandError as error:
            return refusal(400, str(error))
        return flask.jsonify(id=kept.id, name=kept.name, choices=choices(store))
