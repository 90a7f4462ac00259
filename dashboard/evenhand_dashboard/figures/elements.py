"""Views made of plain HTML and SVG, which assets/elements.js shows far sooner than Plotly or Dash would."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evenhand_warehouse.readable import LONGEST_CELL, readable, shortened

# A text, or an element's name, attributes and children.
Tree = str | tuple[str, dict[str, str], list["Tree"]]

VERBATIM = ("pre", "code")  # commands and queries, which people copy
CELLS = ("td", "th", "a")
READ_BY_PEOPLE = ("title", "aria-label", "data-name")


@dataclass(frozen=True, slots=True)
class Element:
    name: str
    attributes: dict[str, Any]
    children: Sequence[Any]

    def to_plotly_json(self) -> Tree:
        """Lets Dash's and Plotly's encoders write it."""
        return as_trees(self)[0]


def tag(
    name: str,
    /,
    *children: Any,
    classes: str = "",
    style: Mapping[str, object] | None = None,
    tip: Iterable[str] = (),
    **attributes: Any,
) -> Element:
    """Returns an element.

    Args:
        name: Such as "div" or "svg".
        *children: Texts, elements, Dash's `html` components, and lists of any of them. None is left out.
        classes: Its classes in the style sheet.
        style: Its own properties of CSS.
        tip: The lines of its tooltip, of which the first is the heading.
        **attributes: Any others, with `_` for `-`. One that is None or False is left out.
    """
    written = {key.replace("_", "-"): value for key, value in attributes.items()}
    if classes:
        written["class"] = classes
    if style:
        written["style"] = _css(style)
    if lines := [shortened(line, LONGEST_CELL) for line in tip]:
        written["data-tip"] = "\n".join(lines)
    return Element(name, written, children)


def per_cent(share: float) -> str:
    """Returns a share of a width or a height, as CSS takes it."""
    return f"{100 * share:.2f}%"


def as_trees(content: Any, parent: str = "") -> list[Tree]:
    """Returns content as the browser takes it, with its text made readable.

    Args:
        content: Anything that `tag` takes as a child.
        parent: The name of the element that holds it.
    """
    if content is None or content == "":
        return []
    if isinstance(content, list | tuple):
        trees: list[Tree] = []
        for part in content:
            trees += as_trees(part, parent)
        return trees
    if not isinstance(content, Element) and hasattr(content, "to_plotly_json"):
        content = _from_component(content)
    if isinstance(content, Element):
        return [(content.name, _as_texts(content.attributes), as_trees(content.children, content.name))]
    if parent in VERBATIM:
        return [str(content)]
    if parent in CELLS:
        return [shortened(str(content), LONGEST_CELL)]
    return [readable(str(content))]


def _from_component(component: Any) -> Element:
    """Returns one of Dash's components as an element. Notebooks use figures, so Dash is not imported here."""
    described = component.to_plotly_json()
    if described["namespace"] != "dash_html_components":
        raise TypeError(f"A panel cannot draw a {described['type']}. Put controls in its card.")
    properties = dict(described["props"])
    children = properties.pop("children", None)
    attributes = {"class": properties.pop("className", None)}
    if style := properties.pop("style", None):
        attributes["style"] = _css(style)
    for name, value in properties.items():
        attributes[name.lower()] = value
    return Element(described["type"].lower(), attributes, [children])


def _css(style: Mapping[str, object]) -> str:
    declarations = []
    for name, value in style.items():
        dashed = re.sub("[A-Z]", lambda capital: f"-{capital[0].lower()}", name)
        declarations.append(f"{dashed}:{value}")
    return ";".join(declarations)


def _as_texts(attributes: Mapping[str, Any]) -> dict[str, str]:
    texts = {}
    for name, value in attributes.items():
        if value is None or value is False:
            continue
        if value is True:
            texts[name] = ""
        elif name in READ_BY_PEOPLE:
            texts[name] = readable(str(value))
        else:
            texts[name] = str(value)
    return texts
