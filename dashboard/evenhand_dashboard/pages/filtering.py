"""The filter's editor. It offers an attribute's values as the view shows them, and writes the condition."""

from collections.abc import Collection
from typing import Any

import dash_mantine_components as dmc
from dash import ClientsideFunction, Dash, Input, Output, State, ctx, dcc, html, set_props

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages import rule_editing
from evenhand_dashboard.pages.rule_editing import MAX_OFFERED, attempt, button, text_box
from evenhand_dashboard.state import View
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.bins import bin_labels
from evenhand_warehouse.groups.cells import count_cells
from evenhand_warehouse.groups.conditions import take_apart
from evenhand_warehouse.groups.partitions import Partition
from evenhand_warehouse.groups.values import MISSING, number_in
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run

MAX_TICKS = 30  # more values than this are found by typing


def editor(run: Run) -> list[Any]:
    """Returns the list of attributes, and the editor that it opens."""
    ticks = dmc.CheckboxGroup([], id="filter-ticks", label="Values", value=[], size="xs")
    among_many = dmc.MultiSelect(
        id="filter-values",
        label="Values",
        placeholder="Type to find them",
        data=[],
        value=[],
        searchable=True,
        limit=MAX_OFFERED,
        size="xs",
    )
    limits = [text_box("filter-from", "Or from", "any"), text_box("filter-under", "To under", "any")]
    buttons = [button("filter-keep", "Keep only", "primary"), button("filter-leave", "Leave out")]
    typed = [text_box("where-rule", "Condition", "such as age>=25"), button("apply-where", "Add")]
    parts = [
        html.Div(ticks, id="filter-few"),
        html.Div(among_many, id="filter-many"),
        html.Div(limits, id="filter-range", className="row"),
        html.Div(buttons, className="choices"),
        html.P(id="filter-refusal", className="note failure", role="alert"),
        html.Details([html.Summary("Type a condition"), html.Div(typed, className="row")]),
    ]
    return [
        rule_editing.attribute_chooser(run, "filtered", "Filter by"),
        html.Div(parts, id="filtering", className="stack rule-editor", hidden=True),
        dcc.Store(id="filter-offer", data=""),
    ]


def _on_other_attributes(store: Store, view: View, name: str) -> list[str]:
    """Returns the view's conditions, without those on one attribute."""
    run = Analysis(store, view).run
    others = []
    for condition in view.texts("where"):
        attribute, _, _ = take_apart(run, condition, condition)
        if attribute.name != name:
            others.append(condition)
    return others


def offered(store: Store, view: View, name: str) -> dict[str, int]:
    """Returns an attribute's values as shown, each with how many members the other conditions leave it."""
    analysis = Analysis(store, view.changed({"where": _on_other_attributes(store, view, name)}))
    partition = analysis.grouping.in_order(analysis.run.attribute(name, ""))
    cells = count_cells(analysis.outcomes, [partition], [], max_groups=None)
    sizes = {}
    for index, size in enumerate(cells.members):
        [label] = cells.group(index).values
        sizes[label or MISSING] = int(size)
    return sizes


def stored_names(partition: Partition, labels: Collection[str]) -> list[str]:
    """Returns what a condition calls some shown values. A merged one is spelled out, to outlast its merge."""
    names = []
    for level in partition.levels:
        if level.label in labels:
            names += partition.labels_joined_in(level)
    if MISSING in labels:
        names.append(MISSING)
    return names


def range_named(low: str, high: str) -> list[str]:
    """Returns the label of the range between two typed numbers, of which either or both may be empty."""
    edges = []
    for typed in filter(None, (low, high)):
        edge = number_in(typed)
        if edge is None:
            raise EvenhandError(f"“{typed}” is not a number. Write one like 25 or 0.5.")
        edges.append(edge)
    if not edges:
        return []
    if edges != sorted(set(edges)):
        raise EvenhandError("The second number must be above the first.")
    labels = bin_labels(edges)
    if not low:
        return [labels[0]]
    return [labels[1]]


def _ticks(sizes: dict[str, int]) -> Any:
    boxes = []
    for label, size in sizes.items():
        words = [html.Span(shortened(label)), " ", html.Span(f"{size:,}", className="how-many")]
        boxes.append(dmc.Checkbox(value=label, label=words, size="xs", radius="xs"))
    return html.Div(boxes, className="offered")


def _show(store: Store, view: View, name: str) -> None:
    """Fills the editor for an attribute, with nothing chosen."""
    sizes = {}
    refusal = ""
    is_numeric = False
    try:
        is_numeric = Analysis(store, view).run.attribute(name, "").numeric
        sizes = offered(store, view, name)
    except EvenhandError as error:
        refusal = str(error)
    are_few = len(sizes) <= MAX_TICKS
    set_props("filter-few", {"hidden": not (sizes and are_few)})
    set_props("filter-many", {"hidden": are_few})
    set_props("filter-range", {"hidden": not is_numeric})
    set_props("filter-ticks", {"value": [], "children": _ticks(sizes if are_few else {})})
    set_props("filter-values", {"value": [], "data": rule_editing.choices(sizes)})
    set_props("filter-from", {"value": ""})
    set_props("filter-under", {"value": ""})
    set_props("filter-refusal", {"children": refusal})


def _conditions_with(store: Store, view: View, name: str, *, values: str, keeps: bool) -> list[str]:
    """To keep only some values replaces what was asked of that attribute. To leave some out adds to it."""
    if not values:
        raise EvenhandError("Choose one or more values first.")
    if keeps:
        return [*_on_other_attributes(store, view, name), f"{name}={values}"]
    return list(dict.fromkeys([*view.texts("where"), f"{name}!={values}"]))


def register(app: Dash, store: Store) -> None:
    app.clientside_callback(
        ClientsideFunction("evenhand", "filterOffer"),
        Output("filter-offer", "data"),
        Input("filtered", "value"),
        Input("query", "data"),
        State("filter-offer", "data"),
        prevent_initial_call=True,
    )

    @app.callback(
        Output("filtering", "hidden"),
        Input("filter-offer", "data"),
        State("filtered", "value"),
        State("query", "data"),
        prevent_initial_call=True,
    )
    def offer_values(_offer: str, attribute: str | None, query: str) -> bool:
        if attribute:
            _show(store, View.from_query(query), str(attribute))
        return not attribute

    @app.callback(
        Output("filter-refusal", "children"),
        Input("filter-keep", "n_clicks"),
        Input("filter-leave", "n_clicks"),
        State("filtered", "value"),
        State("filter-ticks", "value"),
        State("filter-values", "value"),
        State("filter-from", "value"),
        State("filter-under", "value"),
        State("query", "data"),
        prevent_initial_call=True,
    )
    def apply_values(
        _keeps: int,
        _leaves: int,
        attribute: str,
        ticked: list[str],
        found: list[str],
        low: str,
        high: str,
        query: str,
    ) -> str | None:
        view = View.from_query(query)
        name = str(attribute)
        try:
            values = range_named(str(low).strip(), str(high).strip())
            joiner = "+"
            if labels := [*ticked, *found]:
                analysis = Analysis(store, view)
                partition = analysis.grouping.in_order(analysis.run.attribute(name, ""))
                values = [*stored_names(partition, labels), *values]
                joiner = rule_editing.joiner(partition)
            keeps = ctx.triggered_id == "filter-keep"
            conditions = _conditions_with(store, view, name, values=joiner.join(values), keeps=keeps)
        except EvenhandError as error:
            return str(error)
        return attempt(store, view, {"where": conditions})

    @app.callback(
        Output("where-rule", "error"),
        Input("apply-where", "n_clicks"),
        Input("where-rule", "n_submit"),
        State("where-rule", "value"),
        State("query", "data"),
        prevent_initial_call=True,
    )
    def apply_condition(_clicks: int, _submits: int, typed: str, query: str) -> str | None:
        view = View.from_query(query)
        condition = str(typed) or " "  # a link ignores an empty value, and this must be refused
        return attempt(store, view, {"where": list(dict.fromkeys([*view.texts("where"), condition]))})
