"""A form's boxes."""

from collections.abc import Mapping, Sequence
from typing import Any

import dash_mantine_components as dmc
from dash import html

from evenhand_dashboard.pages.team import data
from evenhand_dashboard.workshop import Field

FILES, COLUMNS = ("file", "files"), ("column", "columns")
HELP_BELOW: Any = ["label", "input", "description"]


def box(field: Field, value: Any, choices: Sequence[Any] = (), *, clearable: bool = True) -> Any:
    """The id's `part` says what a change to it redraws."""
    part = (
        "file"
        if field.kind in FILES or field.name == "sheet"
        else "column"
        if field.kind in COLUMNS
        else "other"
    )
    shared: dict[str, Any] = {"label": field.label, "description": field.help or None, "size": "xs"}
    if field.kind == "tick":
        return dmc.Checkbox(id={"tick": field.name}, checked=value is True, className="tick", **shared)
    shared |= {"id": {"field": field.name, "part": "value" if field.kind == "value" else part}}
    shared |= {"placeholder": field.usual, "inputWrapperOrder": HELP_BELOW}
    offered = {
        "data": list(choices or field.choices),
        "searchable": True,
        "nothingFoundMessage": "Nothing to choose",
    }
    match field.kind:
        case "files" | "columns" | "choices":
            drawn: Any = dmc.MultiSelect(value=value or [], **offered, **shared)
        case "file" | "column" | "choice" | "value":
            clear = {"clearable": clearable, "clearButtonProps": {"aria-label": f"Clear {field.label}"}}
            drawn = dmc.Select(value=value or None, allowDeselect=False, **clear, **offered, **shared)
        case "lines":
            drawn = dmc.Textarea(value=value or "", autosize=True, **shared)
        case _:
            drawn = dmc.TextInput(value=value or "", debounce=part == "file", **shared)
    if field.kind not in FILES:
        return drawn
    return html.Div([drawn, data.upload_button("Upload", field.name, field.label)], className="row")


def parameters(model: Mapping[str, Any], values: Mapping[str, Any]) -> Any:
    boxes = [
        dmc.TextInput(
            id={"model": model["name"], "parameter": each["name"]},
            label=each["name"],
            description=each["meaning"],
            placeholder=each["default"] or "",
            value=values.get(each["name"], ""),
            inputWrapperOrder=HELP_BELOW,
            size="xs",
        )
        for each in model["parameters"]
    ]
    title: list[Any] = [html.B(model["name"]), " ", model["description"]]
    if not boxes:
        return html.P(title, className="model")
    content = [html.Summary(title), html.Div(boxes, className="fields")]
    return html.Details(content, className="model", open=any(values.values()))
