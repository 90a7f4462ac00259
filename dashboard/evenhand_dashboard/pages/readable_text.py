"""Makes the text of a page's components readable, whatever users' values it holds."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from evenhand_warehouse.readable import LONGEST_CELL, readable, shortened

VERBATIM = (html.Pre, html.Code)  # commands and queries, which people copy
CELLS = (html.Td, html.Th, html.A)


def with_readable_text(content: Any, *, in_cell: bool = False) -> Any:
    """Returns text, a component or a list of them, with controls escaped and long values shortened."""
    if isinstance(content, str):
        return shortened(content, LONGEST_CELL) if in_cell else readable(content)
    if isinstance(content, list | tuple):
        return [with_readable_text(part, in_cell=in_cell) for part in content]
    if isinstance(content, Component) and not isinstance(content, VERBATIM):
        parent: Any = content
        if getattr(parent, "children", None) is not None:
            parent.children = with_readable_text(parent.children, in_cell=isinstance(content, CELLS))
    return content
