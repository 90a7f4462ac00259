"""Home: every audit, with its leading finding."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.pages import parts, sharing
from evenhand_dashboard.pages.group_panels import unbroken
from evenhand_dashboard.pages.panels import explain
from evenhand_dashboard.state import View
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.catalog import Entry
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.wording import counted

NEW = html.A("New audit", href=parts.link_to("new"), className="primary")


def layout(store: Store) -> Any:
    entries = sorted(store.latest(), key=lambda entry: entry.created, reverse=True)
    if not entries:
        return _empty()
    saved = sharing.visible(store)
    return parts.page(
        "Audits",
        "Open an audit to see which groups come off worse, and whether that is more than chance.",
        *(_card(store, entry) for entry in entries),
        *([parts.card("Saved views", sharing.listed(saved), id="saved-views")] if saved else []),
        tools=[NEW] * visitor().is_analyst,
    )


def _card(store: Store, entry: Entry) -> Any:
    view = View((("audit", entry.audit),))
    size, model_noun = counted(entry.subjects, "subject"), "model"
    try:
        analysis = Analysis(store, view)
        size = counted(entry.subjects, analysis.outcomes.noun, analysis.outcomes.nouns)
        model_noun = analysis.outcomes.model_noun
        about = [
            html.P(unbroken(analysis.findings[0].sentence), className="lead"),
            html.P(
                f"Measured: {analysis.outcomes.title}. {analysis.run.manifest.provenance.origin}",
                className="note",
            ),
        ]
    except Exception as error:  # one damaged run must not hide the others
        about = [html.P(explain(error), className="failure")]
    facts = {
        "Kind": entry.kind,
        "Size": size,
        f"{model_noun.capitalize()}s": ", ".join(entry.models),
        "Last run": f"{parts.when(entry.created)} (run {entry.number})",
    }
    remove = parts.button("Remove", about=entry.audit, action="remove", kind="run", key=entry.audit)
    heading = [html.H2(html.A(entry.audit, href=view.link)), *[remove] * visitor().is_analyst]
    return html.Article(
        [
            html.Div([html.Div(heading, className="split"), *about]),
            html.Dl([part for name, value in facts.items() for part in (html.Dt(name), html.Dd(value))]),
        ],
        className="card audit",
    )


def _empty() -> Any:
    if not visitor().is_analyst:
        return parts.page("No audits yet", "An analyst can add one.")
    commands = {
        "Try generated data": f"evenhand demo {option('no_serve')}",
        "Rank your own graph": f"evenhand rank follows {option('edges')} edges.csv {option('nodes')} nodes.csv",
        "Audit decisions that were already made": (
            f"evenhand classify hiring {option('data')} people.csv {option('prediction')} hired"
        ),
        "Test a recommender": f"evenhand recommend shop {option('interactions')} purchases.csv {option('users')} users.csv",
    }
    return parts.page(
        "No audits yet",
        "Choose New audit, and upload a spreadsheet of decisions, a graph or a recommender's interactions.",
        html.Details(
            [
                html.Summary("Or use a terminal, in the folder where the server was started"),
                *(part for title, words in commands.items() for part in (html.H2(title), html.Pre(words))),
            ],
            className="card",
        ),
        tools=[NEW],
    )
