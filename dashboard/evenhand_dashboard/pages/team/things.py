"""The lists of the Data, Jobs and Removed pages. A row wraps where a table would be cut off."""

from collections.abc import Sequence
from typing import Any

from dash import html


def row(heading: Sequence[Any], *content: Any, tools: Sequence[Any] = (), **properties: Any) -> Any:
    """Returns one row.

    Args:
        heading: Its name, and then any tags.
        *content: What is said of it.
        tools: Its links and buttons.
        **properties: Those of its element, such as an id.
    """
    name, *tags = heading
    header = html.Header([html.H2(name), *tags])
    return html.Li([header, *content, html.Div(tools, className="thing-tools")], **properties)


def listed(rows: Sequence[Any]) -> Any:
    return html.Ul(rows, className="card things")


def none_yet(title: str, advice: str) -> Any:
    """Returns what stands in the place of an empty list."""
    return html.Div([html.H2(title), html.P(advice)], className="none-yet")
