"""Small parts that the pages outside an audit's panels share."""

from collections.abc import Sequence
from typing import Any

from dash import html

from evenhand_dashboard.state import View


def link_to(page: str, **parameters: object) -> str:
    """Returns the address of a page outside any audit."""
    pairs = [(name, str(value)) for name, value in parameters.items()]
    return View((("page", page), *pairs)).link


def nav_link(title: str, href: str, *, current: bool, **properties: Any) -> Any:
    """Returns one of a row of links, of which the `current` one is marked."""
    properties["aria-current"] = "true" if current else "false"
    return html.A(title, href=href, **properties)


def new_audit_link(words: str = "New audit") -> Any:
    return html.A(words, href=link_to("new"), className="primary")


def when(moment: str) -> str:
    """Returns an ISO 8601 time in UTC as people read it, to the minute."""
    return f"{moment[:10]} {moment[11:16]} UTC"


def button(words: str, *, style: str = "plain", about: str = "", **data: Any) -> Any:
    """Returns a button that assets/team.js acts on.

    Args:
        words: What it says.
        style: Its class in the style sheet.
        about: Tells a screen reader which of many like buttons it is.
        **data: Its data attributes, which say what it does.
    """
    attributes: dict[str, Any] = {f"data-{name}": str(value) for name, value in data.items()}
    if about:
        attributes["aria-label"] = f"{words} {about}"
    return html.Button(words, className=style, type="button", **attributes)


def card(title: str, *content: Any, tools: Sequence[Any] = (), **properties: Any) -> Any:
    header = html.Header([html.H2(title), html.Div(tools, className="tools")])
    return html.Section([header, *content], className="card", **properties)


def page(title: str, lead: str, *content: Any, tools: Sequence[Any] = ()) -> Any:
    heading = html.Div([html.H1(title), *tools], className="split heading")
    return html.Div([heading, html.P(lead), *content], className="home")


def failure(message: str) -> Any:
    return html.P(message, className="failure", role="alert")
