"""Home: every audit, with its leading finding."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages.panels import explain
from evenhand_dashboard.state import View
from evenhand_warehouse.store.catalog import Entry
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.wording import counted


def layout(store: Store) -> Any:
    entries = sorted(store.latest(), key=lambda entry: entry.created, reverse=True)
    if not entries:
        return html.Div(_empty(), className="home")
    lead = html.P("Open an audit to see which groups come off worse, and whether that is more than chance.")
    return html.Div([html.H1("Audits"), lead, *(_card(store, entry) for entry in entries)], className="home")


def when(entry: Entry) -> str:
    return f"{entry.created[:10]} {entry.created[11:16]} UTC"


def _card(store: Store, entry: Entry) -> Any:
    view = View((("audit", entry.audit),))
    size = counted(entry.subjects, "subject")
    try:
        analysis = Analysis(store, view)
        size = counted(entry.subjects, analysis.outcomes.noun, analysis.outcomes.nouns)
        about = [
            html.P(analysis.findings.sentences()[0], className="lead"),
            html.P(
                f"That is for {analysis.outcomes.title}. {analysis.run.manifest.provenance.origin}",
                className="note",
            ),
        ]
    except Exception as error:  # one damaged run must not hide the others
        about = [html.P(explain(error), className="failure")]
    facts = {
        "Kind": entry.kind,
        "Size": size,
        "Models": ", ".join(entry.models),
        "Last run": f"{when(entry)} (run {entry.number})",
    }
    return html.Article(
        [
            html.Div([html.H2(html.A(entry.audit, href=view.link)), *about]),
            html.Dl([part for name, value in facts.items() for part in (html.Dt(name), html.Dd(value))]),
        ],
        className="card audit",
    )


def _empty() -> list[Any]:
    return [
        html.H1("No audits yet"),
        html.P("Build one in a terminal, in the folder where the server was started, and reload this page."),
        html.Div(
            [
                html.H2("Try generated data"),
                html.Pre("evenhand demo --no-serve"),
                html.H2("Rank your own graph"),
                html.Pre("evenhand rank follows --edges edges.csv --nodes nodes.csv"),
                html.H2("Audit decisions that were already made"),
                html.Pre("evenhand classify hiring --data applicants.csv --prediction hired"),
                html.H2("Test a recommender"),
                html.Pre("evenhand recommend shop --interactions purchases.csv --users users.csv"),
            ],
            className="card",
        ),
    ]
