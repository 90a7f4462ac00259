"""Home: every audit, with its leading finding. assets/home.js asks for the list, and then for its leads."""

from collections.abc import Collection, Mapping
from typing import Any
from uuid import uuid4

import flask
from dash import ClientsideFunction, Dash, Input, dcc, html

from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.figures.elements import Element, as_trees, tag
from evenhand_dashboard.pages import parts, sharing
from evenhand_dashboard.pages.audit_card import audit_card
from evenhand_dashboard.pages.audit_list import SORTS, VERDICTS, Listing, Wanted
from evenhand_dashboard.pages.leads import Lead, Leads
from evenhand_dashboard.pages.panels import aria, data, popover
from evenhand_dashboard.state import View
from evenhand_warehouse.exporting import to_csv
from evenhand_warehouse.store.catalog import Entry
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.wording import counted

HELP = (
    "Each card has the finding that its audit's latest run opens on: the first gap between groups that is"
    " more than chance. The dark bar is the group that it is about, and the pale bar is the reference group."
    " Figures in brackets are 95% intervals.",
    "A gap that could be chance is never shown here. “No gap beyond chance” does not show that groups are"
    " treated alike: there may be too few people to tell. Nor does a gap show its cause.",
    "A card is of one model and one way of making groups. Open the audit to try the others.",
)
FIRST_STEPS = {
    "Drop a file": "A spreadsheet of decisions, scores, rankings or recommendations, and who they were for.",
    "Answer a few questions": "You see its first rows, and are asked only what the file does not tell.",
    "Read the findings": "Who comes off worse, whether that is more than chance, and a report to hand on.",
}
CSV_COLUMNS = (
    *("audit", "kind", "run", "created", "subjects", "verdict", "finding"),
    *("measure", "group", "value", "reference", "reference_value"),
)


def layout(store: Store) -> Any:
    if not store.latest():
        return _empty()
    drawing = uuid4().hex  # tells this page from the last
    content = [
        html.Div(id="audit-tools", role="search"),
        html.Div(id="audit-list", **aria(busy="true"), **data(drawing=drawing)),
        dcc.Store(id="home-drawing", data=drawing),
    ]
    if saved := sharing.visible(store):
        content.append(parts.card("Saved views", sharing.listed(saved), id="saved-views"))
    help_button = html.Button("?", className="help", **aria(label="How to read the audits"))
    tools = [popover(help_button, [html.P(paragraph) for paragraph in HELP])]
    if visitor().is_analyst:
        tools.append(parts.new_audit_link())
    lead = "Which groups come off worse in each audit, and whether that is more than chance."
    return html.Div(parts.page("Audits", lead, *content, tools=tools), id="audits")


def _empty() -> Any:
    if not visitor().is_analyst:
        return parts.page("No audits yet", "An analyst can add one.")
    steps = [html.Li([html.B(step), html.P(words)]) for step, words in FIRST_STEPS.items()]
    invitation = [
        html.H2("Find out who comes off worse"),
        html.P("All it takes is a file that you already have."),
        parts.new_audit_link("Start with a file"),
        html.Ol(steps),
    ]
    return parts.page(
        "No audits yet",
        "Each audit will be listed here, with what it found.",
        html.Section(invitation, className="card invitation"),
    )


def _tools(wanted: Wanted, kinds: Collection[str]) -> list[Element]:
    """Returns the controls. Each says which parameter it sets."""
    search = tag("input", type="search", placeholder="Name, model or author", data_sets="find")
    findings = {name: verdict.words for name, verdict in VERDICTS.items()}
    return [
        tag("label", tag("span", "Search", classes="label"), search),
        _select("kind", "Kind", {"": "Any kind"} | {kind: kind.capitalize() for kind in kinds}, wanted.kind),
        _select("finding", "Finding", {"": "Any finding"} | findings, wanted.finding),
        _select("sort", "Sort by", SORTS, wanted.sort),
    ]


def _select(name: str, label: str, choices: Mapping[str, str], chosen: str) -> Element:
    options = [tag("option", title, value=value) for value, title in choices.items()]
    select = tag("select", options, data_sets=name, id=f"audits-{name}", data_value=chosen)
    return tag("div", Element("label", {"class": "label", "for": f"audits-{name}"}, [label]), select)


def _list(view: View, wanted: Wanted, listing: Listing, *, leads: Mapping[str, Lead]) -> list[Any]:
    download = tag("a", "CSV", href="audits.csv", classes="download", title="Download these audits' findings")
    status = tag("p", _status(wanted, listing))
    cards = [audit_card(entry, leads.get(entry.id)) for entry in listing.shown]
    if not cards and not listing.unplaced:
        show_all = tag("a", "Show all audits", href="?")
        cards = [tag("p", "No audit matches. ", show_all, classes="card nothing-listed")]
    return [
        tag("div", status, download if listing.entries else None, classes="split count"),
        tag("div", cards, classes="audits"),
        _pager(view, listing),
    ]


def _status(wanted: Wanted, listing: Listing) -> list[Any]:
    count = counted(len(listing.entries), "audit")
    if listing.pages > 1:
        count = f"{listing.start + 1:,} to {listing.start + len(listing.shown):,} of {count}"
    if not listing.unplaced:
        return [tag("span", f"{count}.", role="status")]
    if wanted.finding:
        count += " so far"
    waiting = counted(len(listing.unplaced), "audit's finding is", "audits' findings are")
    upshot = "more may match" if wanted.finding else "the order may change"
    done = listing.candidates - len(listing.unplaced)
    progress = tag("progress", value=done, max=listing.candidates, aria_label="Findings worked out")
    return [tag("span", f"{count}.", role="status"), f" {waiting} not worked out yet, so {upshot}.", progress]


def _pager(view: View, listing: Listing) -> Element | None:
    def step(words: str, page: int) -> Element:
        # One that leads nowhere is still the same element, so that the keyboard keeps its place.
        nearest = min(max(page, 1), listing.pages)
        link = view.changed({"list_page": str(nearest) if nearest > 1 else None}).link
        return tag("a", words, href=link, classes="secondary", aria_disabled=str(page != nearest).lower())

    if listing.pages == 1:
        return None
    place = tag("span", f"Page {listing.page:,} of {listing.pages:,}")
    steps = [step("Previous", listing.page - 1), place, step("Next", listing.page + 1)]
    return tag("nav", steps, classes="pager", aria_label="Pages of audits")


def _record(entry: Entry, lead: Lead) -> dict[str, Any]:
    record: dict[str, Any] = dict.fromkeys(CSV_COLUMNS)
    record |= {
        "audit": entry.audit,
        "kind": entry.kind,
        "run": entry.number,
        "created": entry.created,
        "subjects": entry.subjects,
        "verdict": lead.verdict.words,
        "finding": lead.sentence,
    }
    if lead.gap:
        record |= vars(lead.gap) | {"measure": lead.gap.measure.name}
    return record


def register(app: Dash, store: Store) -> None:
    """Adds what the page asks the server for."""
    leads = Leads(store)

    def draw() -> flask.Response:
        """Answers with the list. `_lead` names runs to work out first, and `_sweep` asks for any others."""
        asked = View.from_query(flask.request.query_string.decode(errors="replace"))
        view = asked.changed(dict.fromkeys(["_lead", "_sweep", "_opening"]))
        latest = store.latest()
        kinds = _kinds(latest)
        wanted = Wanted.of(view, kinds)
        if asked.switch("_opening"):
            leads.forget_failures()
        by_id = {entry.id: entry for entry in latest}
        leads.work_out(by_id[run_id] for run_id in asked.texts("_lead") if run_id in by_id)
        if asked.switch("_sweep"):
            leads.sweep(Listing.of(latest, wanted, leads.known(latest)).unplaced)
        known = leads.known(latest)
        listing = Listing.of(latest, wanted, known)
        return flask.jsonify(
            tools=as_trees(_tools(wanted, kinds)),
            list=as_trees(_list(view, wanted, listing, leads=known)),
            sweeping=bool(listing.unplaced),
        )

    def download() -> flask.Response:
        view = View.from_query(flask.request.query_string.decode(errors="replace"))
        latest = store.latest()
        wanted = Wanted.of(view, _kinds(latest))
        known = leads.of_all([entry for entry in latest if wanted.matches(entry)])
        records = [_record(entry, known[entry.id]) for entry in Listing.of(latest, wanted, known).entries]
        headers = {"Content-Disposition": 'attachment; filename="audits.csv"'}
        content = to_csv(list(CSV_COLUMNS), records, for_spreadsheet=True)
        return flask.Response(content, mimetype="text/csv", headers=headers)

    app.server.add_url_rule("/audits.json", "audits", draw)
    app.server.add_url_rule("/audits.csv", "audits_csv", download)
    app.clientside_callback(
        ClientsideFunction("evenhand", "homeOpened"),
        Input("home-drawing", "data", allow_optional=True),
        Input("page", "children"),
    )


def _kinds(latest: list[Entry]) -> list[str]:
    return sorted({entry.kind for entry in latest})
