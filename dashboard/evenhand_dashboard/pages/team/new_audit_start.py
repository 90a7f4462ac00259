"""Where a new audit starts: a place to drop a file, and the quieter ways in."""

from collections.abc import Iterable, Sequence
from typing import Any

from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.pages import parts
from evenhand_dashboard.pages.team import fields
from evenhand_dashboard.pages.team.entries import NAME, WHOLE
from evenhand_dashboard.pages.team.filled_form import DATASET
from evenhand_dashboard.state import View
from evenhand_dashboard.workshop import DROPPED, Form
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.store.uploads import LARGEST_UPLOAD, Upload

MAX_UPLOADS_LISTED = 8


def first_step(
    view: View, uploads: Sequence[Upload], forms: Iterable[Form], *, message: str | None
) -> list[Any]:
    """Returns the page before a file is chosen. `message` says what was wrong with the last one."""
    name = view.text(NAME)
    zone = tag(
        "section",
        tag("h2", "Drop a file here"),
        tag("p", "It will be audited as ", tag("b", shortened(name)), ".") if name else None,
        tag("p", "A spreadsheet with a row for each person: who they are, and what was decided."),
        fields.upload_button(DROPPED, "Choose a file", about="the data to audit", classes="primary"),
        fields.upload_status(),
        fields.fault(message, "dropped"),
        tag(
            "p",
            f"Excel, CSV, Parquet and others, up to {LARGEST_UPLOAD // 10**6} MB. A network's links or a"
            " shop's purchases will do too. The file stays on this server.",
            classes="note",
        ),
        classes="drop-zone",
        data_drop=True,
    )
    return [zone, tag("div", _earlier_uploads(view, uploads), _other_ways(list(forms)), classes="pair")]


def _earlier_uploads(view: View, uploads: Sequence[Upload]) -> Element | None:
    if not uploads:
        return None
    links = [_link_to_upload(view, upload) for upload in uploads]
    older = None
    if older_links := links[MAX_UPLOADS_LISTED:]:
        summary = tag("summary", f"{len(older_links):,} older")
        older = tag("details", summary, tag("ul", older_links, classes="uploads"), classes="folded")
    return fields.card(
        "Or use an earlier upload", tag("ul", links[:MAX_UPLOADS_LISTED], classes="uploads"), older
    )


def _link_to_upload(view: View, upload: Upload) -> Element:
    link = tag("a", upload.name, href=view.changed({DROPPED: upload.id, WHOLE: None}).link)
    return tag("li", link, tag("span", parts.when(upload.created), classes="note"))


def _other_ways(forms: Sequence[Form]) -> Element:
    ways: dict[str, dict[str, str]] = {"Public data": {}, "Generate data": {}, "The full form": {}}
    for form in forms:
        way = "Generate data" if form.generates else "The full form"
        ways[way][form.title] = parts.link_to("new", form=form.name)
        for field in form.fields:
            if field.name == DATASET:
                for key in field.choices:
                    ways["Public data"].setdefault(key, parts.link_to("new", form=form.name, dataset=key))
    rows = []
    for way, links in ways.items():
        if links:
            rows += [tag("dt", way), tag("dd", [tag("a", words, href=href) for words, href in links.items()])]
    return fields.card("Other ways to start", tag("dl", rows, classes="ways"))
