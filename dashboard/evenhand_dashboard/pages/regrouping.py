"""The rules in force, and the editor of an attribute's bins, merges and order."""

import re
from typing import Any

import dash_mantine_components as dmc
from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.elements import Element, as_trees, tag
from evenhand_dashboard.pages import filtering, rule_editing
from evenhand_dashboard.pages.controls import label_of
from evenhand_dashboard.pages.panels import aria
from evenhand_dashboard.pages.rule_editing import attempt, button, text_box
from evenhand_dashboard.state import Changes, View
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.partitions import Level, Partition
from evenhand_warehouse.readable import LONGEST_CELL, shortened
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run

# Each value of these options is shown as a chip, which removes it.
SHOWN_AS_CHIPS = ("where", "bin", "merge", "binary", "order", "reference")
NAMING_VALUES = re.compile(r"(?P<attribute>[^=]*[^=<>!])(?P<negated>!?)==?(?P<values>.+)", re.S)
MAX_OFFERED = rule_editing.MAX_OFFERED
MAX_ORDERED = 60  # the link names every one


def editor(run: Run) -> Any:
    """Returns the chips of the rules in force, and the editors that make more."""
    bins = [text_box("bin-rule", label_of("bin"), "such as 25,45"), button("apply-bin", "Bin")]
    about_bins = html.P("Type the edges, q4 for quartiles, or none.", className="note")
    values = dmc.MultiSelect(
        id="merge-values",
        label=label_of("merge"),
        placeholder="Values to merge",
        data=[],
        value=[],
        searchable=True,
        limit=MAX_OFFERED,
        size="xs",
    )
    merge = [text_box("merge-name", "New name", "optional"), button("apply-merge", "Merge")]
    of_attribute = [
        html.Div([html.Div(bins, className="row"), about_bins], id="binning"),
        html.Div(id="ordering"),  # assets/ordering.js fills it
        html.Div([values, html.Div(merge, className="row")], className="stack"),
    ]
    return html.Div(
        [
            html.Div(id="rules", className="rules"),
            *filtering.editor(run),
            rule_editing.attribute_chooser(run, "regrouped", "Bin, merge or order"),
            html.Div(of_attribute, id="merging", className="stack rule-editor", hidden=True),
            dcc.Store(id="grouping-rules", data=""),
            dcc.Store(id="order-shown"),
        ],
        className="stack rule-editors",
    )


def rule_chips(view: View) -> list[Any]:
    chips = []
    for name in SHOWN_AS_CHIPS:
        chips += [_chip(view, name, rule) for rule in view.texts(name)]
    return chips


def _chip(view: View, name: str, rule: str) -> Any:
    without = view.changed({name: [other for other in view.texts(name) if other != rule]})
    if name == "bin":
        without = without.changed({"reference": None, **_without_names_of_bins(view, _attribute_of(rule))})
    removal = f"Remove {label_of(name).lower()} {shortened(rule, LONGEST_CELL)}"
    remove = html.A("×", href=without.link, **aria(label=removal))
    return html.Span([html.Span(shortened(_in_words(name, rule), LONGEST_CELL)), remove], className="chip")


def _in_words(name: str, rule: str) -> str:
    if name == "order":
        return f"{label_of(name)} of {_attribute_of(rule)}"
    if name != "where":
        return f"{label_of(name)}: {rule}"
    parts = NAMING_VALUES.fullmatch(rule)
    if not parts:
        return f"Only {rule}"
    lead = "Without" if parts["negated"] else "Only"
    return f"{lead} {parts['attribute'].strip()}: {parts['values']}"


def _attribute_of(rule: str) -> str:
    return rule.partition("=")[0].strip()


def _without_names_of_bins(view: View, attribute: str) -> Changes:
    """Returns the changes that drop an attribute's merges and order, which cannot outlive its bins."""
    return {name: _rules_of_others(view, name, attribute) for name in ("merge", "binary", "order")}


def _rules_of_others(view: View, name: str, attribute: str) -> list[str]:
    """Returns an option's rules for every attribute but this one."""
    return [rule for rule in view.texts(name) if _attribute_of(rule).casefold() != attribute.casefold()]


def _partition(store: Store, view: View, attribute: str | None) -> Partition | None:
    """Returns an attribute's values as the view shows them, or None if the view cannot say."""
    if not attribute:
        return None
    try:
        analysis = Analysis(store, view)
        return analysis.grouping.in_order(analysis.run.attribute(str(attribute), ""))
    except EvenhandError:
        return None


def _order_list(partition: Partition) -> list[Element]:
    """Returns the values as a list in which they can be dragged, or moved with buttons."""
    heading = tag("p", label_of("order"), classes="label", id="order-label")
    count = len(partition.labels)
    if count > MAX_ORDERED:
        return [heading, tag("p", f"{count:,} values are too many to order here.", classes="note")]
    if count < 2:
        return []
    items = [_order_item(partition, level) for level in partition.levels if level.label]
    reverse = tag("button", "Reverse", type="button", classes="plain", data_reverses=True)
    return [
        tag("div", heading, reverse, classes="split"),
        tag(
            "ol",
            items,
            aria_labelledby="order-label",
            data_attribute=partition.attribute.name,
            data_joiner=rule_editing.joiner(partition),
        ),
        tag("p", classes="announced", role="status"),
    ]


def _order_item(partition: Partition, level: Level) -> Element:
    # A merged value is named by its first part, so that the order outlasts the merge.
    name, *_ = [*partition.labels_joined_in(level), level.label]
    shown = shortened(level.label or "")
    up = tag("button", type="button", data_moves="up", aria_label=f"Move {shown} up")
    down = tag("button", type="button", data_moves="down", aria_label=f"Move {shown} down")
    return tag("li", tag("span", shown, title=shown), up, down, draggable="true", data_value=name)


def register(app: Dash, store: Store) -> None:
    filtering.register(app, store)
    app.clientside_callback(
        ClientsideFunction("evenhand", "groupingRules"),
        Output("grouping-rules", "data"),
        Input("query", "data"),
        State("grouping-rules", "data"),
    )
    app.clientside_callback(
        ClientsideFunction("evenhand", "showOrder"), Input("order-shown", "data"), prevent_initial_call=True
    )

    @app.callback(
        Output("merging", "hidden"),
        Output("binning", "hidden"),
        Output("merge-values", "data"),
        Output("merge-values", "value"),
        Output("order-shown", "data"),
        Input("regrouped", "value"),
        Input("grouping-rules", "data"),
        State("query", "data"),
        prevent_initial_call=True,
    )
    def offer_values(attribute: str | None, _rules: str, query: str) -> tuple[Any, ...]:
        view = View.from_query(query)
        partition = _partition(store, view, attribute)
        if partition is None:
            return True, True, [], [], None  # the editor is hidden, with nothing offered or chosen
        hides_binning = not partition.attribute.numeric
        order = {"rules": view.texts("order"), "list": as_trees(_order_list(partition))}
        return False, hides_binning, rule_editing.choices(partition.labels), [], order

    @app.callback(
        Output("bin-rule", "error"),
        Input("apply-bin", "n_clicks"),
        Input("bin-rule", "n_submit"),
        State("bin-rule", "value"),
        State("regrouped", "value"),
        State("query", "data"),
        prevent_initial_call=True,
    )
    def apply_bins(_clicks: int, _submits: int, edges: str, attribute: str, query: str) -> str | None:
        view = View.from_query(query)
        attribute = str(attribute)
        bins = [*_rules_of_others(view, "bin", attribute), f"{attribute}={edges}"]
        return attempt(store, view, {"bin": bins, **_without_names_of_bins(view, attribute)})

    @app.callback(
        Output("merge-values", "error"),
        Input("apply-merge", "n_clicks"),
        Input("merge-name", "n_submit"),
        State("merge-values", "value"),
        State("merge-name", "value"),
        State("regrouped", "value"),
        State("query", "data"),
        prevent_initial_call=True,
    )
    def apply_merge(
        _clicks: int, _submits: int, values: list[str], new_name: str, attribute: str, query: str
    ) -> str | None:
        if not values or (len(values) == 1 and not new_name):
            return "Choose two or more values, or one value and a new name."
        view = View.from_query(query)
        partition = _partition(store, view, attribute)
        joiner = rule_editing.joiner(partition) if partition else "+"
        rule = f"{attribute}={joiner.join(map(str, values))}"
        if new_name:
            rule += f":{new_name}"
        return attempt(store, view, {"merge": list(dict.fromkeys([*view.texts("merge"), rule]))})
