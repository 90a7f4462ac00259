"""Makes the text of a page's components readable, whatever users' values or mentions of options it holds."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from evenhand_warehouse.readable import LONGEST_CELL, readable, shortened

VERBATIM = (html.Pre, html.Code)  # commands and queries, which people copy
CELLS = (html.Td, html.Th, html.A)
# Beside `children`, these hold text that people read or hear.
TEXT_PROPERTIES = ("title", "aria-label", "label", "description", "placeholder")


def with_readable_text(content: Any, *, in_cell: bool = False) -> Any:
    """Applies `readable` to text, a component or a list of them. Components are changed in place."""
    if isinstance(content, str) and in_cell:
        return shortened(content, LONGEST_CELL)
    if isinstance(content, str):
        return readable(content)
    if isinstance(content, list | tuple):
        return [with_readable_text(part, in_cell=in_cell) for part in content]
    if isinstance(content, Component) and not isinstance(content, VERBATIM):
        _make_readable(content)
    return content


def _make_readable(component: Any) -> None:
    if getattr(component, "children", None) is not None:
        component.children = with_readable_text(component.children, in_cell=isinstance(component, CELLS))
    for name in TEXT_PROPERTIES:
        if value := getattr(component, name, None):
            setattr(component, name, with_readable_text(value))
