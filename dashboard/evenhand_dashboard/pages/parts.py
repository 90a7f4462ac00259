"""Small parts that the pages outside an audit's panels share."""

from collections.abc import Sequence
from typing import Any

from dash import html

from evenhand_dashboard.state import View


def link_to(page: str, **parameters: object) -> str:
    return View((("page", page), *((name, str(value)) for name, value in parameters.items()))).link


def when(moment: str) -> str:
    return f"{moment[:10]} {moment[11:16]} UTC"


def button(words: str, *, style: str = "plain", about: str = "", **data: Any) -> Any:
    """assets/team.js acts on its data. `about` tells a screen reader which of many it is."""
    attributes: dict[str, Any] = {f"data-{name}": str(value) for name, value in data.items()}
    attributes |= {"aria-label": f"{words} {about}"} if about else {}
    return html.Button(words, className=style, type="button", **attributes)


def card(title: str, *content: Any, tools: Sequence[Any] = (), **properties: Any) -> Any:
    header = html.Header([html.H2(title), html.Div(tools, className="tools")])
    return html.Section([header, *content], className="card", **properties)


def page(title: str, lead: str, *content: Any, tools: Sequence[Any] = ()) -> Any:
    heading = html.Div([html.H1(title), *tools], className="split heading")
    return html.Div([heading, html.P(lead), *content], className="home")


def failure(message: str) -> Any:
    return html.P(message, className="failure", role="alert")
