"""Home: every audit, with its leading finding."""

from typing import Any

from dash import Dash, html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.pages import parts, sharing
from evenhand_dashboard.pages.group_panels import unbroken
from evenhand_dashboard.pages.panels import explain
from evenhand_dashboard.state import View
from evenhand_dashboard.workshop import Workshop
from evenhand_warehouse.store.catalog import Entry
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.wording import counted


def layout(store: Store, workshop: Workshop, view: View) -> Any:
    entries = sorted(store.latest(), key=lambda entry: entry.created, reverse=True)
    if not entries:
        return _empty(workshop)
    cards = [_card(store, entry) for entry in entries]
    if saved := sharing.visible(store):
        cards.append(parts.card("Saved views", sharing.listed(saved), id="saved-views"))
    tools = []
    if visitor().is_analyst:
        tools.append(parts.new_audit_link())
    return parts.page(
        "Audits",
        "Open an audit to see which groups come off worse, and whether that is more than chance.",
        *cards,
        tools=tools,
    )


def _card(store: Store, entry: Entry) -> Any:
    view = View((("audit", entry.audit),))
    size = counted(entry.subjects, "subject")
    model_noun = "model"
    try:
        analysis = Analysis(store, view)
        size = counted(entry.subjects, analysis.outcomes.noun, analysis.outcomes.nouns)
        model_noun = analysis.outcomes.model_noun
        summary = _summary(analysis)
    except Exception as error:  # one damaged run must not hide the others
        summary = [html.P(explain(error), className="failure")]
    facts = {
        "Kind": entry.kind,
        "Size": size,
        f"{model_noun.capitalize()}s": ", ".join(entry.models),
        "Last run": f"{parts.when(entry.created)} (run {entry.number})",
    }
    heading: list[Any] = [html.H2(html.A(entry.audit, href=view.link))]
    if visitor().is_analyst:
        heading.append(
            parts.button("Remove", about=entry.audit, action="remove", kind="run", key=entry.audit)
        )
    text = html.Div([html.Div(heading, className="split"), *summary])
    return html.Article([text, parts.definitions(facts.items())], className="card audit")


def _summary(analysis: Analysis) -> list[Any]:
    origin = analysis.run.manifest.provenance.origin
    return [
        html.P(unbroken(analysis.findings[0].sentence), className="lead"),
        html.P(f"Measured: {analysis.outcomes.title}. {origin}", className="note"),
    ]


def _empty(workshop: Workshop) -> Any:
    if not visitor().is_analyst:
        return parts.page("No audits yet", "An analyst can add one.")
    terminal: list[Any] = [
        html.Summary("Or use a terminal, in the folder where the server was started"),
        html.H2("Try generated data."),
        html.Pre("evenhand demo --no-serve"),
    ]
    for form in workshop.forms.values():
        if not form.generates:
            terminal += [html.H2(form.purpose), html.Pre(f"evenhand {form.name} --help")]
    return parts.page(
        "No audits yet",
        "Choose New audit, and upload a spreadsheet or another file of your data.",
        html.Details(terminal, className="card"),
        tools=[parts.new_audit_link()],
    )


def register(app: Dash, store: Store) -> None:
    """Adds what the page asks the server for."""
