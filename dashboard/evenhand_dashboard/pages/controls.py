"""Controls. Each is named after the URL parameter that it sets; assets/state.js does the setting."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, ClientsideFunction, Dash, Input, Output, State

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.state import View
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.requests.option import Declared
from evenhand_warehouse.requests.shapes import several
from evenhand_warehouse.store.folder import Store

# For each control, the properties that show the view: {"model": {"value": "inform"}}.
Settings = dict[str, dict[str, Any]]


def control(name: str) -> dict[str, str]:
    return {"control": name}


def select(name: str, label: str, choices: Mapping[str, str] | Sequence[str], **options: Any) -> Any:
    titles = choices if isinstance(choices, Mapping) else {choice: choice for choice in choices}
    data = [{"value": value, "label": title} for value, title in titles.items()]
    wide = {"width": "max-content", "position": "bottom-start"}
    return dmc.Select(
        id=control(name),
        label=label,
        data=data,
        allowDeselect=False,
        comboboxProps=wide,
        size="xs",
        **options,
    )


def number(name: str, label: str, *, whole: bool = True, **options: Any) -> Any:
    """Applied on Enter or on leaving the box, so that half a number is never asked about."""
    shared = {"id": control(name), "label": label, "debounce": True, "size": "xs", **options}
    if not whole:  # a NumberInput would turn 1e-4 into 14
        return dmc.TextInput(**shared)
    return dmc.NumberInput(hideControls=True, allowDecimal=False, clampBehavior="none", **shared)


def switch(name: str, label: str) -> Any:
    return dmc.Switch(id={"switch": name}, label=label, checked=False, size="xs", withThumbIndicator=False)


def for_option(declared: Declared) -> Any:
    """Returns the usual control for an option of a question."""
    name, label = declared.name, declared.option.label
    if declared.choices:
        return select(name, label, declared.choices)
    if declared.value_type is bool:
        return switch(name, label)
    return number(name, label, whole=declared.value_type is int)


def showing(declared: Declared, value: Any) -> dict[str, Any]:
    """Returns the properties with which that control shows a value."""
    if declared.value_type is bool:
        return {"checked": value}
    if declared.value_type is int and value is not None:
        return {"value": value}
    return {"value": ",".join(str(each) for each in several(value))}


def slider_settings(stops: Sequence[float], value: float | Sequence[float]) -> dict[str, Any]:
    """A slider moves along uneven stops, so that rank 10 is as easy to reach as rank 10,000."""
    values = list(value) if isinstance(value, Sequence) else [value]
    stops = sorted({*stops, *values})
    places = [stops.index(each) for each in values]
    return {"stops": stops, "max": max(len(stops) - 1, 1), "value": places if len(values) > 1 else places[0]}


def register(app: Dash, store: Store, settings: Callable[[Analysis], Settings]) -> None:
    @app.callback(Output("settings", "data"), Input("query", "data"))
    def resolve_settings(query: str) -> Settings:
        view = View.from_query(query)
        # A broken link still gets working controls, as near to it as can be.
        for attempt in (view, view.changed({"reference": None, "within": None}), view.reset()):
            try:
                return settings(Analysis(store, attempt))
            except EvenhandError:
                continue
        return {}

    def in_browser(function: str, *inputs: Input | State) -> None:
        app.clientside_callback(ClientsideFunction("evenhand", function), *inputs, prevent_initial_call=True)

    in_browser(
        "showSettings",
        Input("settings", "data"),
        State("drawing", "data"),
        State({"control": ALL}, "id"),
        State({"switch": ALL}, "id"),
    )
    in_browser(
        "controlChanged",
        Input({"control": ALL}, "value"),
        Input({"switch": ALL}, "checked"),
        State("drawing", "data", allow_optional=True),
    )
    in_browser("applyChanges", Input("changes", "data"))
    in_browser("pointClicked", Input({"figure": ALL}, "clickData"))
    in_browser("pointHovered", Input({"figure": ALL}, "hoverData"))
