"""A form's boxes, and reading back what they hold."""

from collections.abc import Mapping, Sequence
from typing import Any

import dash_mantine_components as dmc
from dash import callback_context, html

from evenhand_dashboard.pages import controls
from evenhand_dashboard.pages.team import data
from evenhand_dashboard.workshop import Field, listed

FILES = ("file", "files")
COLUMNS = ("column", "columns")
SEVERAL_CHOICES = ("files", "columns", "choices")
ONE_CHOICE = ("file", "column", "choice", "value")
# Options that every builder has, and that say with its files what is read.
SHEET = "sheet"
DATASET = "dataset"
HELP_BELOW: Any = ["label", "input", "description"]
# An option's help holds on every surface, so it cannot say how a box takes several values.
HOW_TO_GIVE_SEVERAL = {"lines": "Put each on its own line.", "words": "Put spaces between them."}


def box(field: Field, value: Any, choices: Sequence[Any] = (), *, clearable: bool = True) -> Any:
    """Returns a field's box.

    Args:
        field: What the box is for.
        value: What it holds at first.
        choices: What it offers, where the field has no choices of its own.
        clearable: Whether a choice, once made, can be taken back.
    """
    shared: dict[str, Any] = {"label": field.label, "description": _help_of(field), "size": "xs"}
    if field.kind == "tick":
        return dmc.Checkbox(id={"tick": field.name}, checked=value is True, className="tick", **shared)

    part = _part_of(field)
    shared["id"] = {"field": field.name, "part": part}
    shared["placeholder"] = field.usual
    shared["inputWrapperOrder"] = HELP_BELOW
    if field.kind == "lines":
        return dmc.Textarea(value=value or "", autosize=True, **shared)
    if field.kind not in (*SEVERAL_CHOICES, *ONE_CHOICE):
        return dmc.TextInput(value=value or "", debounce=part == "file", **shared)

    shared["data"] = list(choices or field.choices)
    shared["searchable"] = True
    shared["nothingFoundMessage"] = "Nothing to choose"
    if field.kind in SEVERAL_CHOICES:
        chooser = dmc.MultiSelect(value=value or [], **shared)
    else:
        clearing = controls.clearable(field.label) | {"clearable": clearable}
        chooser = dmc.Select(value=value or None, allowDeselect=False, **clearing, **shared)
    if field.kind in FILES:
        return html.Div([chooser, data.upload_button("Upload", field.name, field.label)], className="row")
    return chooser


def _help_of(field: Field) -> str | None:
    if field.kind in HOW_TO_GIVE_SEVERAL:
        return f"{field.help} {HOW_TO_GIVE_SEVERAL[field.kind]}"
    return field.help or None


def _part_of(field: Field) -> str:
    """Returns the part of a box's id by which callbacks pick it.

    A change to a "file" redraws the options. A change to a "column" redraws the previews, and what each
    "value" offers.
    """
    if field.kind in FILES or field.name == SHEET:
        return "file"
    if field.kind in COLUMNS:
        return "column"
    if field.kind == "value":
        return "value"
    return "other"


def still_offered(field: Field, value: Any, offered: Sequence[str]) -> Any:
    """Returns a box's value without whatever the box no longer offers."""
    kept = [chosen for chosen in listed(value) if chosen in offered]
    if field.kind in SEVERAL_CHOICES:
        return kept
    return kept[0] if kept else None


def parameters(model: Mapping[str, Any], values: Mapping[str, Any]) -> Any:
    """Returns a model's description, which opens to show a box for each of its parameters."""
    boxes = [
        dmc.TextInput(
            id={"model": model["name"], "parameter": parameter["name"]},
            label=parameter["name"],
            description=parameter["meaning"],
            placeholder=parameter["default"] or "",
            value=values.get(parameter["name"], ""),
            inputWrapperOrder=HELP_BELOW,
            size="xs",
        )
        for parameter in model["parameters"]
    ]
    title: list[Any] = [html.B(model["name"]), " ", model["description"]]
    if not boxes:
        return html.P(title, className="model")
    content = [html.Summary(title), html.Div(boxes, className="fields")]
    return html.Details(content, className="model", open=any(values.values()))


def sent_values() -> dict[str, Any]:
    """Returns what the boxes hold, from among the running callback's inputs and states."""
    boxes = []
    for argument in (*callback_context.inputs_list, *callback_context.states_list):
        if isinstance(argument, list):  # all the boxes that match a pattern
            boxes += argument
    values: dict[str, Any] = {}
    for sent in boxes:
        box_id = sent["id"]
        if "model" in box_id:
            models = values.setdefault("models", {})
            models.setdefault(box_id["model"], {})[box_id["parameter"]] = sent.get("value")
        elif "tick" in box_id:
            values[box_id["tick"]] = sent.get("value")
        else:
            values[box_id["field"]] = sent.get("value")
    return values
