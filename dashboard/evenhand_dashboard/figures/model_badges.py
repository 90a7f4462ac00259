"""The plain-element form of `model_marks`: a model's number on its colour, which a click follows."""

from collections.abc import Sequence
from typing import Any

from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.model_marks import colour_of
from evenhand_dashboard.figures.palette import ink_on
from evenhand_warehouse.readable import LONGEST_CELL, shortened


def style_of(model: str, order: Sequence[str]) -> dict[str, str]:
    colour = colour_of(order.index(model))
    return {"--colour": colour, "--on-colour": ink_on(colour)}


def model_badge(model: str, order: Sequence[str], *, hollow: bool = False) -> Element:
    """Returns a model's number. It is round, where a group's letter is square."""
    classes = "badge round mark hollow" if hollow else "badge round mark"
    return tag("span", str(order.index(model) + 1), classes=classes, style=style_of(model, order))


def model_entry(model: str, order: Sequence[str], *, hollow: bool = False) -> Element:
    """Returns a model's badge and name, as a button that follows it."""
    name = shortened(model, LONGEST_CELL)
    content: list[Any] = [model_badge(model, order, hollow=hollow), tag("span", name)]
    return tag("button", content, classes="entry", type="button", data_chosen=model, data_name=name)
