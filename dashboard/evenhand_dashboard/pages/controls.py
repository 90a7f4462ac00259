"""Controls. Each is named after the URL parameter that it sets; assets/controls.js does the setting."""

from collections.abc import Mapping, Sequence
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, ClientsideFunction, Dash, Input, State

from evenhand_warehouse.asking import question_options
from evenhand_warehouse.requests.option import Declared
from evenhand_warehouse.requests.shapes import several
from evenhand_warehouse.wording import exact

# For each control, the properties that show the view: {"model": {"value": "inform"}}.
# Four more keys are for controls.js alone:
#   number    what a box for a number takes, from `number_settings`
#   stops     a slider's values
#   off       what a switch puts in the link when it is off, if it puts anything
#   declared  "typed" or "chosen", on a control that `for_option` made
Settings = dict[str, dict[str, Any]]


def control(name: str) -> dict[str, str]:
    """Returns the id of the control that sets this parameter."""
    return {"control": name}


def label_of(name: str) -> str:
    """Returns the label of an option of a question, which is also what messages call it."""
    return question_options()[name].option.label


def select(name: str, label: str, choices: Mapping[str, str] | Sequence[str], **options: Any) -> Any:
    """Returns a drop-down list. `choices` are its values, or their titles by value."""
    if not isinstance(choices, Mapping):
        choices = {choice: choice for choice in choices}
    return dmc.Select(
        id=control(name),
        label=label,
        data=[{"value": value, "label": title} for value, title in choices.items()],
        allowDeselect=False,
        comboboxProps={"width": "max-content", "position": "bottom-start"},
        size="xs",
        **options,
    )


def text(name: str, label: str, **options: Any) -> Any:
    """Returns a box that is applied on Enter or on leaving it, so that half a value is never asked about."""
    return dmc.TextInput(id=control(name), label=label, debounce=True, size="xs", **options)


def number(name: str, label: str, **options: Any) -> Any:
    """Returns a box for a number. It takes any text, since one that dropped the "." of 2.5 would read 25."""
    return text(name, label, inputProps={"inputMode": "decimal"}, **options)


def number_settings(
    value: float, least: float | None = None, most: float | None = None, *, percent: bool = False
) -> dict[str, Any]:
    """Returns the settings of a box from `number`, which says so itself if it is given anything else.

    Args:
        value: What it shows. If that is an `int`, it takes whole numbers alone.
        least: The least that it takes.
        most: The most.
        percent: Whether it takes 60% for 0.6.
    """
    whole = isinstance(value, int)
    takes = {"shown": value, "whole": whole, "least": least, "most": most, "percent": percent}
    return {"value": exact(value), "number": takes}


def switch(name: str, label: str) -> Any:
    return dmc.Switch(id={"switch": name}, label=label, checked=False, size="xs", withThumbIndicator=False)


def clearable(name: str) -> dict[str, Any]:
    """Returns the options that give a drop-down list a button to clear it. Screen readers hear `name`."""
    return {"clearable": True, "clearButtonProps": {"aria-label": f"Clear {name}"}}


def for_option(declared: Declared) -> Any:
    """Returns the usual control for an option of a question."""
    name = declared.name
    label = declared.option.label
    if declared.choices and declared.default is None:
        return select(name, label, declared.choices, **clearable(label))
    if declared.choices:
        return select(name, label, declared.choices)
    if declared.shape.repeatable:
        separators = [","] if declared.shape.commas else []
        return dmc.TagsInput(id=control(name), label=label, value=[], splitChars=separators, size="xs")
    if declared.value_type is bool:
        return switch(name, label)
    if declared.value_type is int:
        return number(name, label)
    return text(name, label)


def showing(declared: Declared, value: Any) -> dict[str, Any]:
    """Returns the settings with which the control from `for_option` shows a value."""
    if declared.choices:
        return {"value": value, "declared": "chosen"}
    if declared.shape.repeatable:
        return {"value": [str(member) for member in several(value)], "declared": "typed"}
    if declared.value_type is bool:
        if declared.default:  # a link that said nothing of it would turn it on again
            return {"checked": bool(value), "off": "0"}
        return {"checked": bool(value)}
    if value is None:
        value = ""
    return {"value": str(value), "declared": "typed"}


def slider_settings(stops: Sequence[float], value: float | Sequence[float]) -> dict[str, Any]:
    """Returns the settings of a slider at one value, or at both ends of a range.

    A slider moves along uneven stops, so that rank 10 is as easy to reach as rank 10,000.
    """
    values = several(value)
    stops = sorted({*stops, *values})
    places = [stops.index(end) for end in values]
    settings: dict[str, Any] = {"stops": stops, "max": max(len(stops) - 1, 1), "value": places}
    if len(places) == 1:
        settings["value"] = places[0]
    return settings


def register(app: Dash) -> None:
    """Makes the controls change the address."""

    def in_browser(function: str, *inputs: Input | State) -> None:
        app.clientside_callback(ClientsideFunction("evenhand", function), *inputs, prevent_initial_call=True)

    in_browser(
        "controlChanged",
        Input({"control": ALL}, "value"),
        Input({"switch": ALL}, "checked"),
        State("drawing", "data", allow_optional=True),
    )
    in_browser("applyChanges", Input("changes", "data"))
