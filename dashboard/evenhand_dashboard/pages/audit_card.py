"""An audit's card on Home."""

from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.gap_bars import gap_bars
from evenhand_dashboard.pages import parts
from evenhand_dashboard.pages.leads import Lead
from evenhand_dashboard.state import View
from evenhand_warehouse.store.catalog import Entry


def audit_card(entry: Entry, lead: Lead | None) -> Element:
    """Returns a card of four rows, which line up with its neighbours'. Without a lead it waits for one."""
    title_id = f"audit-{entry.id}"
    return tag(
        "article",
        _header(entry, lead, title_id),
        _finding(lead, title_id),
        _about(lead),
        _footer(entry),
        classes="card audit",
        aria_labelledby=title_id,
        aria_busy=None if lead else "true",
        data_run=entry.id,
    )


def _header(entry: Entry, lead: Lead | None, title_id: str) -> Element:
    link = tag("a", entry.audit, href=View((("audit", entry.audit),)).link)
    facts = [entry.kind.capitalize()]
    verdict = None
    if lead:
        verdict = tag("span", lead.verdict.words, classes=f"tag {lead.verdict.tone}")
        facts += lead.sizes
    return tag("header", tag("h2", link, id=title_id), verdict, tag("p", " · ".join(facts), classes="note"))


def _finding(lead: Lead | None, title_id: str) -> Element:
    if lead is None:
        return tag("div", "Working out its finding…", classes="finding waiting note")
    evidence = None
    if lead.evidence:
        evidence = [" ", tag("a", "See the evidence", href=lead.evidence, aria_describedby=title_id)]
    if lead.gap is None:
        above = tag("p", lead.sentence, classes="no-chart")
        below = lead.caution
    else:
        # The sentence has the chart's numbers and its link, so a keyboard or a screen reader needs only that.
        above = tag(
            "a", gap_bars(lead.gap), href=lead.evidence, classes="gap", tabindex=-1, aria_hidden="true"
        )
        below = lead.sentence
    return tag("div", above, tag("p", below, evidence, classes="gist"), classes="finding")


def _about(lead: Lead | None) -> Element:
    lines = []
    if lead and lead.measured:
        lines = [tag("p", f"Measured: {lead.measured}."), tag("p", lead.origin, classes="credit")]
    return tag("div", lines, classes="note")


def _footer(entry: Entry) -> Element:
    ran = [f"Run {entry.number}, ", tag("time", parts.when(entry.created), datetime=entry.created)]
    if entry.author:
        ran.append(f", by {entry.author}")
    remove = None
    if visitor().is_analyst:
        remove = parts.button("Remove", about=entry.audit, action="remove", kind="run", key=entry.audit)
    return tag("footer", tag("p", ran, classes="note"), remove, classes="split")
